package gof_test

import (
	"context"
	"fmt"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func ExampleFit() {
	observed, _ := generators.Persistence(generators.PersistenceOptions{Persistence: new(0.65), Seed: 1})
	for _, persistence := range []float64{0.65, 0.4} {
		model := generators.PersistenceOptions{Persistence: &persistence}
		result, _ := gof.Fit(context.Background(), observed, model.Draw, gof.Options{Replicates: 39})
		fmt.Println(persistence, "rejected:", result.Rejected)
	}
	// Output:
	// 0.65 rejected: false
	// 0.4 rejected: true
}

func ExampleDaily() {
	reciprocity := gof.Daily("reciprocated links", func(s *temporal.Snapshot) (count float64) {
		for link := range s.Edges() {
			if s.At(int(link.To), int(link.From)) != 0 {
				count++
			}
		}
		return count
	})
	observed, _ := generators.Persistence(generators.PersistenceOptions{Seed: 1})
	result, _ := gof.Fit(context.Background(), observed, gof.Rewire(observed),
		gof.Options{Replicates: 39, Statistics: []gof.Statistic{reciprocity}})
	fmt.Println(result.Checks[0].Name, "rejected:", result.Rejected)
	// Output: reciprocated links rejected: false
}

func ExampleShuffle() {
	observed, _ := generators.Persistence(generators.PersistenceOptions{Seed: 1})
	result, _ := gof.Fit(context.Background(), observed, gof.Shuffle(observed), gof.Options{Replicates: 39})
	fmt.Println("the order of the days matters:", result.Rejected)
	// Output: the order of the days matters: true
}

func ExampleMerge() {
	ctx, model := context.Background(), generators.PersistenceOptions{Days: 3}
	observed, _ := generators.Persistence(model)
	opts := gof.Options{Replicates: 20}
	first, _ := gof.Simulate(ctx, observed, model.Draw, opts, 1, 2)
	second, _ := gof.Simulate(ctx, observed, model.Draw, opts, 2, 2)

	merged, _ := gof.Merge(ctx, first, second)
	whole, _ := gof.Fit(ctx, observed, model.Draw, opts)
	_, err := gof.Merge(ctx, first)
	fmt.Println(merged.P == whole.P, err)
	// Output: true shard 2 of 2 is missing
}
