package localize_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/localize"
)

// The middle system of Example 3.5 hides a mode from its first vertex.
func ExampleLocalize() {
	system, err := local.FromRows([][]float64{{0.5, -0.4, 0.4}, {-0.4, -0.5, 0}, {0.4, 0, -0.5}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := localize.Localize(context.Background(), system)
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range result.Verdicts {
		fmt.Printf("%s %v %.2f\n", system.Label(v.Vertex), v.Localizable, v.Hidden)
	}
	// Output:
	// x1 false [(-0.50+0.00i)]
	// x2 true []
	// x3 true []
}
