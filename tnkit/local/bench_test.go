package local_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/tnkit/local"
)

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
