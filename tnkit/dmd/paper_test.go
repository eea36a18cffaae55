package dmd_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/dmd"
)

// roots returns the distinct roots of unity of some orders, starting with 1.
func roots(orders ...int) (distinct []complex128) {
	for _, order := range orders {
		for k := range order {
			z := cmplx.Rect(1, 2*math.Pi*float64(k)/float64(order))
			if !slices.ContainsFunc(distinct, func(other complex128) bool { return cmplx.Abs(z-other) < 1e-9 }) {
				distinct = append(distinct, z)
			}
		}
	}
	return distinct
}

func TestPaperFigure4(t *testing.T) {
	for _, cycles := range [][]int{{10}, {7, 3}, {6, 4}, {5, 5}} {
		for seed := range uint64(5) {
			net := testutil.Must(generators.Permutation(generators.PermutationOptions{Cycles: cycles, Seed: seed}))
			what, want := fmt.Sprint(cycles, seed), roots(cycles...)
			testutil.SameSpectrum(t, what+" uncentred",
				fit(t, net, dmd.Options{Centering: dmd.None, FullRank: true}).Eigenvalues, want, 1e-8)
			testutil.SameSpectrum(t, what+" by default", fit(t, net, dmd.Options{}).Eigenvalues, want[1:], 1e-8)
			testutil.SameSpectrum(t, what+" less the mean",
				fit(t, net, dmd.Options{Centering: dmd.Mean, FullRank: true}).Eigenvalues, want[1:], 1e-3)
		}
	}
}

func TestPaperFigure5(t *testing.T) {
	const seeds = 5
	largest := 0.0
	for seed := range uint64(seeds) {
		net := testutil.Must(generators.NoisySinusoid(generators.NoisySinusoidOptions{Seed: seed}))
		moduli := func(delays int) (descending []float64) {
			for _, z := range fit(t, net,
				dmd.Options{Centering: dmd.None, FullRank: true, Delays: delays}).Eigenvalues {
				descending = append(descending, cmplx.Abs(z))
			}
			slices.Sort(descending)
			slices.Reverse(descending)
			return descending
		}
		largest += moduli(0)[0] / seeds
		if delayed := moduli(10); delayed[0] >= 1.002 || delayed[2] >= 0.99 {
			t.Errorf("seed %d: the moduli with ten delays begin %v", seed, delayed[:3])
		}
		testutil.SameSpectrum(t, "rank 2",
			fit(t, net, dmd.Options{Centering: dmd.Mean, Delays: 10, Rank: 2}).Eigenvalues, pair(1, 10), 2e-3)
		testutil.SameSpectrum(t, "centred, full rank",
			fit(t, net, dmd.Options{Centering: dmd.Mean, FullRank: true}).Eigenvalues, roots(50)[1:], 1e-9)
		r := fit(t, net, dmd.Options{Delays: 10})
		testutil.SameSpectrum(t, "by default", r.Eigenvalues, pair(1, 10), 2e-3)
		if m := r.Modes[0]; !m.Rhythm || m.Stability != dmd.Steady {
			t.Errorf("seed %d: %+v", seed, m)
		}
	}
	if largest <= 1.005 {
		t.Errorf("without delays the largest modulus averages %g", largest)
	}
}
