package dmd_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/dmd"
)

func ExampleFit() {
	net, err := generators.NoisySinusoid(generators.NoisySinusoidOptions{Period: 10})
	if err != nil {
		log.Fatal(err)
	}
	result, err := dmd.Fit(context.Background(), net, dmd.Options{Delays: 5, HoldOut: 10})
	if err != nil {
		log.Fatal(err)
	}
	mode := result.Modes[0]
	fmt.Printf("rank %d, period %.1f, %s, forecast skill %.2f\n", result.Rank(), mode.Period, mode.Stability,
		result.HoldOut.Skill())
	// Output: rank 2, period 10.0, steady, forecast skill 0.47
}

func ExampleSweep() {
	net, err := generators.NoisySinusoid(generators.NoisySinusoidOptions{Period: 10})
	if err != nil {
		log.Fatal(err)
	}
	sweep, err := dmd.Sweep(context.Background(), net, dmd.SweepOptions{Delays: []int{2, 5, 10}, Ranks: []int{2, 6}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("period %.1f in %.0f%% of %d fits\n", sweep.Clusters[0].Period, 100*sweep.Clusters[0].Share,
		len(sweep.Fits))
	// Output: period 10.0 in 100% of 6 fits
}
