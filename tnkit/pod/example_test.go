package pod_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/pod"
)

func ExampleFit() {
	net, err := generators.PeriodicER(generators.PeriodicEROptions{Period: 4, Snapshots: 40})
	if err != nil {
		log.Fatal(err)
	}
	result, err := pod.Fit(context.Background(), net, pod.Options{})
	if err != nil {
		log.Fatal(err)
	}
	rebuilt, err := result.Reconstruct(result.Rank())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d modes rebuild it with error %.3f from %.0f times fewer numbers\n",
		result.Rank(), rebuilt.RelativeError, rebuilt.Compression)
	// Output: 3 modes rebuild it with error 0.000 from 8 times fewer numbers
}
