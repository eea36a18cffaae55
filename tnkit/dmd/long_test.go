package dmd_test

import (
	"math"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/dmd"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// scattered returns a record of 100 nodes with so many links at random, in every so many snapshots.
func scattered(snapshots, every, links int) *temporal.Network {
	const nodes = 100
	random := rng.New(1, 0)
	var b temporal.Builder
	for t := 0; t < snapshots; t += every {
		for range links {
			b.Add(t, int(nodes*math.Pow(random.Float64(), 1.2)), random.IntN(nodes), 1)
		}
	}
	return testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(nodes), Snapshots: snapshots}))
}

func BenchmarkFixedRankWithDelays(b *testing.B) {
	net := scattered(20_000, 1, 20)
	for b.Loop() {
		testutil.Must(dmd.Fit(b.Context(), net, dmd.Options{Rank: 10, Delays: 24}))
	}
}
