package pencil

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

func TestSlowRootsAreThoseOfTheFullSolver(t *testing.T) {
	for seed := range uint64(60) {
		random := rng.New(seed, 0)
		samples := make([]float64, 61+3*seed)
		for mode := range 200 {
			omega, amplitude := 0.9+1.3*random.Float64(), random.NormFloat64()/100
			if mode < 4 {
				omega = 0.6 * random.Float64()
			}
			for k := range samples {
				samples[k] += amplitude * math.Cos((float64(k)+0.5)*omega)
			}
		}
		p := New(len(samples), true)
		p.Fit(samples, 1e-12)
		slowest := func(count int) []complex128 {
			if err := p.Solve(count); err != nil || len(p.Roots) > count+1 {
				t.Fatalf("seed %d: %d roots for %d, error %v", seed, len(p.Roots), count, err)
			}
			roots := slices.DeleteFunc(slices.Clone(p.Roots),
				func(z complex128) bool { return imag(z) != 0 || real(z) > 1.001 })
			slices.SortFunc(roots, func(a, b complex128) int { return cmp.Compare(real(b), real(a)) })
			return roots[:4]
		}
		testutil.SameSpectrum(t, "slow roots", slowest(9), slowest(p.Rank), 1e-10)
	}
}
