package magnetic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Goods go round a triangle. On the second day a third of them comes back,
// which the weighted phase sees and the sign phase does not.
func ExampleFit() {
	var b temporal.Builder
	for u := range 3 {
		b.Add(0, u, (u+1)%3, 3)
		b.Add(1, u, (u+1)%3, 3)
		b.Add(1, (u+1)%3, u, 1)
	}
	net, err := b.Build(temporal.Spec{Labels: []string{"a", "b", "c"}, Snapshots: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, opts := range []magnetic.Options{{}, {SignPhase: true}} {
		spectra, err := magnetic.Fit(context.Background(), net, opts)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.3f\n", spectra.Values)
	}
	// Output:
	// [[0.134 1.000 1.866] [0.293 0.741 1.966]]
	// [[0.134 1.000 1.866] [0.134 1.000 1.866]]
}

func ExampleDistance() {
	fmt.Printf("%.2f\n", magnetic.Distance([]float64{0, 1.5, 1.5}, []float64{0.1, 1.4}))
	// Output: 0.10
}
