package local_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/tnkit/local"
)

func BenchmarkCluster(b *testing.B) {
	for _, n := range []int{30, 1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			graph := sparseBlocks(n, 1)
			for b.Loop() {
				must(local.Cluster(b.Context(), graph, local.ClusterOptions{Samples: 120}))
			}
		})
	}
}

func BenchmarkFit(b *testing.B) {
	for _, n := range []int{50, 500, 5000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			random := rng.New(1, 0)
			series := sampled(n, func(k float64) float64 { return math.Cos(0.3*k) + 0.01*random.NormFloat64() })
			for b.Loop() {
				must(local.Fit(b.Context(), series, local.Options{}))
			}
		})
	}
}

func BenchmarkLocalize(b *testing.B) {
	for _, n := range []int{12, 60, 120} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := must(local.NewSystem(weightedLaplacian(n, rng.New(1, 0))))
			for b.Loop() {
				must(local.Localize(b.Context(), s))
			}
		})
	}
}
