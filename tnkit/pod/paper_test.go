package pod_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	g "github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/pod"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// These tests repeat the examples of "Eigendecompositions of temporal networks".
// Their ranges come from an independent implementation in NumPy.

// eachSeed runs check for the first five seeds, with a function that decomposes a generator's result.
func eachSeed(t *testing.T, opts pod.Options, check func(seed uint64, fit func(*temporal.Network, error) *pod.Result)) {
	for seed := range uint64(5) {
		check(seed, func(net *temporal.Network, err error) *pod.Result {
			return testutil.Must(pod.Fit(t.Context(), testutil.Must(net, err), opts))
		})
	}
}

func planeEnergy(r *pod.Result) float64 { return 100 * (r.Energy[0] + r.Energy[1]) }

func significantModes(r *pod.Result) int {
	return floats.Count(func(value float64) bool { return value > 1e-10*r.Eigenvalues[0] }, r.Eigenvalues)
}

func TestPaperPeriodicBlocks(t *testing.T) {
	eachSeed(t, pod.Options{FullSpectrum: true}, func(seed uint64, fit func(*temporal.Network, error) *pod.Result) {
		for _, period := range []int{3, 5, 10, 20} {
			r := fit(g.PeriodicER(g.PeriodicEROptions{Period: period, Seed: seed}))
			if got := significantModes(r); got != period-1 {
				t.Errorf("seed %d: period %d gives %d modes", seed, period, got)
			}
			for s := period; s < r.Network.Len(); s++ {
				testutil.Close(
					t,
					"coordinates a period apart",
					r.Coordinates.RawRowView(s),
					r.Coordinates.RawRowView(s-period),
					1e-8,
				)
			}
		}
	})
}

func TestPaperFigure1(t *testing.T) {
	eachSeed(t, pod.Options{}, func(seed uint64, fit func(*temporal.Network, error) *pod.Result) {
		for lcm, periods := range map[int][]float64{20: {20, 10}, 12: {6, 4}} {
			r := fit(g.Sinusoids(g.SinusoidsOptions{Periods: periods, Seed: seed}))
			if e := planeEnergy(r); e < 79 || e > 82 {
				t.Errorf("seed %d, periods %v: the plane holds %.1f%%", seed, periods, e)
			}
			meanSquare := (r.Eigenvalues[0] + r.Eigenvalues[1]) / float64(r.Network.Len())
			for i, msd := range testutil.Must(r.Displacement(pod.DisplacementOptions{})).MSD[:lcm] {
				if gap := msd / meanSquare; i+1 == lcm && gap >= 0.01 || i+1 < lcm && gap <= 0.1 {
					t.Errorf("seed %d, periods %v: the gap at lag %d is %.3g", seed, periods, i+1, gap)
				}
			}
			noiseless := g.SinusoidsOptions{Periods: periods, Noise: new(0.0), Seed: seed}
			if got := significantModes(fit(g.Sinusoids(noiseless))); got != 2 {
				t.Errorf("seed %d, periods %v: rank %d without noise", seed, periods, got)
			}
		}
	})
}

func TestPaperFigure2(t *testing.T) {
	eachSeed(t, pod.Options{Rank: 2}, func(seed uint64, fit func(*temporal.Network, error) *pod.Result) {
		darn := func(order int) float64 { return planeEnergy(fit(g.DARN(g.DARNOptions{Order: order, Seed: seed}))) }
		logistic := g.LogisticOptions{Seed: seed}
		chaos := fit(g.Logistic(logistic))
		for name, c := range map[string]struct{ got, low, high float64 }{
			"white":       {planeEnergy(fit(g.WhiteER(g.WhiteEROptions{Seed: seed}))), 2.4, 2.9},
			"random walk": {planeEnergy(fit(g.RandomWalk(g.RandomWalkOptions{Seed: seed}))), 41, 58},
			"DARN(1)":     {darn(1), 8.8, 12.5},
			"DARN(12)":    {darn(12), 13.5, 22},
			"logistic":    {planeEnergy(chaos), 77, 85},
		} {
			if c.got < c.low || c.got > c.high {
				t.Errorf("seed %d, %s: the plane holds %.2f%%, want %g to %g", seed, name, c.got, c.low, c.high)
			}
		}
		if first := darn(1); darn(4) <= first || darn(12) <= first || darn(50) >= first {
			t.Errorf("seed %d: the energy must first rise with the order and then fall", seed)
		}
		a := testutil.Must(chaos.Coordinate(1))
		if correlation := stat.Correlation(a, logistic.Orbit(), nil); math.Abs(correlation) <= 0.98 {
			t.Errorf("seed %d: mode 1 and the logistic map correlate by %.3f", seed, correlation)
		}
		if r2 := parabolaFit(t, a[:len(a)-1], a[1:]); r2 <= 0.9 {
			t.Errorf("seed %d: a parabola explains %.3f of the return map", seed, r2)
		}
	})
}

// parabolaFit returns the R² of the least-squares parabola.
func parabolaFit(t *testing.T, x, y []float64) float64 {
	powers := mat.NewDense(len(x), 3, nil)
	for i, v := range x {
		powers.SetRow(i, []float64{1, v, v * v})
	}
	var coefficients, fitted mat.VecDense
	if err := coefficients.SolveVec(powers, mat.NewVecDense(len(y), y)); err != nil {
		t.Fatal(err)
	}
	fitted.MulVec(powers, &coefficients)
	return stat.RSquaredFrom(fitted.RawVector().Data, y, nil)
}

func TestPaperFigure3(t *testing.T) {
	eachSeed(t, pod.Options{Rank: 2}, func(seed uint64, fit func(*temporal.Network, error) *pod.Result) {
		d := testutil.Must(fit(g.Life(g.LifeOptions{Seed: seed})).Displacement(pod.DisplacementOptions{}))
		if d.From != 10 || d.To != 100 || !(d.Exponent > 1.1) || len(d.Doubts) != 1 {
			t.Errorf(
				"seed %d: exponent %.2f over lags %d to %d, with doubts %q",
				seed,
				d.Exponent,
				d.From,
				d.To,
				d.Doubts,
			)
		}
	})
}
