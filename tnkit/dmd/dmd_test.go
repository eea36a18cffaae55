package dmd_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/dmd"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// star returns a network whose link j, from node 0 to node j, has weight(t, j).
func star(links, snapshots int, axis temporal.Axis, weight func(t float64, j int) float64) *temporal.Network {
	var b temporal.Builder
	for t := range snapshots {
		for j := range links {
			if w := weight(float64(t), j); w != 0 {
				b.Add(t, 0, j, w)
			}
		}
	}
	return testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(links), Snapshots: snapshots, Axis: axis}))
}

var steps temporal.Axis

func fit(t *testing.T, net *temporal.Network, opts dmd.Options) *dmd.Result {
	t.Helper()
	r, err := dmd.Fit(t.Context(), net, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func weights(net *temporal.Network) (all []float64) {
	for t := range net.Len() {
		n := net.Nodes()
		all = append(all, make([]float64, n*n)...)
		net.Snapshot(t).DoNonZero(func(u, v int, w float64) { all[(t*n+u)*n+v] = w })
	}
	return all
}

func pair(modulus, period float64) []complex128 {
	return []complex128{cmplx.Rect(modulus, 2*math.Pi/period), cmplx.Rect(modulus, -2*math.Pi/period)}
}

func doubts(r *dmd.Result, about string) bool {
	return strings.Contains(strings.Join(r.Doubts, " "), about)
}

func TestFixtures(t *testing.T) {
	for _, name := range []string{"dmd_centred_full_rank", "dmd_delay", "dmd_permutation"} {
		var f struct {
			Input struct {
				Snapshots [][][]float64
				Cases     []struct {
					M, Delays, Rank int
					Centre          bool
				}
			}
			Expected  struct{ Eigenvalues [][][2]float64 }
			Tolerance struct{ Absolute float64 }
		}
		testutil.Fixture(t, name, &f)
		var matrices []mat.Matrix
		for _, rows := range f.Input.Snapshots {
			matrices = append(matrices, mat.NewDense(len(rows), len(rows), slices.Concat(rows...)))
		}
		for i, c := range f.Input.Cases {
			used, opts := matrices, dmd.Options{Delays: c.Delays, Rank: c.Rank, Centering: dmd.None}
			if c.M > 0 {
				used = matrices[:c.M]
			}
			if c.Centre {
				opts.Centering = dmd.Mean
			}
			r := fit(t, testutil.Must(temporal.FromMatrices(temporal.Spec{}, used)), opts)
			testutil.SameSpectrum(t, fmt.Sprint(name, i), r.Eigenvalues, testutil.Complexes(f.Expected.Eigenvalues[i]),
				f.Tolerance.Absolute)
			if name == "dmd_centred_full_rank" && (doubts(r, "roots of unity") != c.Centre || len(r.Rhythms()) > 0) {
				t.Errorf("%s %d: doubts %q, rhythms %v", name, i, r.Doubts, r.Rhythms())
			}
		}
	}
}

func TestAgreesWithPyDMD(t *testing.T) {
	var f struct {
		Series [][]float64
		Cases  []struct {
			Delays, Rank int
			TLS          bool
			Eigenvalues  [][2]float64
			Magnitudes   [][]float64
		}
	}
	testutil.Fixture(t, "dmd_pydmd", &f)
	net := star(len(f.Series[0]), len(f.Series), steps, func(t float64, j int) float64 { return f.Series[int(t)][j] })
	for i, c := range f.Cases {
		r := fit(t, net, dmd.Options{Delays: c.Delays, Rank: c.Rank, TotalLeastSquares: c.TLS, Centering: dmd.None})
		want := testutil.Complexes(c.Eigenvalues)
		testutil.SameSpectrum(t, fmt.Sprint("case ", i), r.Eigenvalues, want, 1e-8)
		for k := 0; k < len(r.Modes) && c.Magnitudes != nil; k++ {
			same := slices.IndexFunc(want, func(z complex128) bool { return cmplx.Abs(z-r.Modes[k].Eigenvalue) < 1e-8 })
			magnitude, _, err := r.ModePolar(k + 1)
			testutil.Close(t, "exact mode", mat.Row(nil, 0, testutil.Must(magnitude, err)), c.Magnitudes[same], 1e-8)
		}
	}
}

// A pattern that noise keeps renewing has |λ| < 1 and yet does not fade.
func TestOnlyModesThatFadeAreCalledDecaying(t *testing.T) {
	for seed := range uint64(10) {
		for rate, want := range map[float64]dmd.Stability{1: dmd.Unconfirmed, 0.98: dmd.Decaying, 1.02: dmd.Growing} {
			random, noise := rng.New(seed, 0), 0.02
			if rate == 1 {
				noise = 0.5
			}
			net := star(4, 150, steps, func(t float64, j int) float64 {
				return math.Pow(rate, t)*math.Cos(2*math.Pi*t/7+float64(j)) + noise*random.NormFloat64()
			})
			m := fit(t, net, dmd.Options{Rank: 2}).Modes[0]
			if m.Stability != want || !m.Rhythm || math.IsNaN(m.HalfLife) != (want != dmd.Decaying) {
				t.Errorf("seed %d, rate %g: %+v", seed, rate, m)
			}
		}
	}
}

// mixture has a constant, a weekly cycle, a damped cycle of period 3 and a decay.
func mixture(t float64, j int) float64 {
	x := float64(j)
	damped := 3 * math.Pow(0.9, t) * math.Cos(2*math.Pi*t/3+x*x)
	return 2 + x + math.Cos(2*math.Pi*t/7+x) + damped + math.Sin(2.3*x+1)*math.Pow(0.8, t)
}

func TestExactSignalsAreKeptWholeAndContinued(t *testing.T) {
	want := slices.Concat(pair(1, 7), pair(0.9, 3), []complex128{0.8})
	for _, c := range []struct{ links, snapshots, delays int }{
		{1, 30, 4}, {1, 30, 9}, {2, 24, 2}, {5, 24, 0}, {6, 12, 0}, {40, 24, 0}, {40, 24, 3}, {40, 420, 1},
	} {
		for _, opts := range []dmd.Options{{}, {TotalLeastSquares: true}, {Centering: dmd.None}} {
			want, links := want, c.links
			if opts.Centering == dmd.None {
				want, links = append(want[:5:5], 1), links+1 // the constant needs room of its own
			}
			what := fmt.Sprint(c, opts)
			net := star(links, c.snapshots+5, steps, mixture)
			opts.Delays, opts.HoldOut = c.delays, 5
			r := fit(t, net, opts)
			testutil.SameSpectrum(t, what, r.Eigenvalues, want, 1e-8)
			week := r.Modes[slices.IndexFunc(r.Modes, func(m dmd.Mode) bool { return m.Period > 6 })]
			if !week.Rhythm && net.Len() >= 3*7 { // fewer cycles may be too few for the test
				t.Errorf("%s: the week is no rhythm: %v", what, r.Rhythms())
			}
			if slices.ContainsFunc(r.Modes, func(m dmd.Mode) bool { return m.Stability == dmd.Unconfirmed }) {
				t.Errorf("%s: an exact decay is not confirmed: %+v", what, r.Modes)
			}
			got := slices.Concat(weights(testutil.Must(r.Reconstruct())), weights(testutil.Must(r.Forecast(5))))
			testutil.Close(t, what+" weights", got, weights(net), 1e-7)
			doubted := slices.ContainsFunc(r.DoubtCodes, func(code string) bool { return code != "few_cycles" })
			if doubted || r.RelativeError > 1e-6 || !(r.HoldOut.Skill() > 1-1e-9) || r.Modes[0].Residual > 1e-8 {
				t.Errorf("%s: doubts %q, error %g, skill %g, mode %+v", what, r.Doubts, r.RelativeError,
					r.HoldOut.Skill(), r.Modes[0])
			}
		}
	}
}

func TestAWeakModeIsNotLost(t *testing.T) {
	net := star(200, 100, steps, func(t float64, j int) float64 {
		return math.Cos(2*math.Pi*t/7+float64(j)) + 1e-9*math.Cos(2*math.Pi*t/3+float64(j*j))
	})
	testutil.SameSpectrum(t, "eigenvalues", fit(t, net, dmd.Options{}).Eigenvalues, append(pair(1, 7), pair(1, 3)...),
		1e-6)
}

func TestModeAmplitudeAndPhase(t *testing.T) {
	amplitude, phase := []float64{4, 3}, []float64{0.5, 1.5}
	r := fit(t, star(2, 24, steps, func(t float64, j int) float64 {
		return 9 + amplitude[j]*math.Cos(2*math.Pi*t/7+phase[j])
	}), dmd.Options{})
	magnitude, angle, err := r.ModePolar(1)
	got := slices.Concat(mat.Row(nil, 0, testutil.Must(magnitude, err)), mat.Row(nil, 0, angle),
		[]float64{r.Modes[0].Amplitude, r.Modes[0].Energy})
	testutil.Close(t, "magnitudes, phases, amplitude, energy", got, []float64{0.8, 0.6, 0, 1, 5, 1}, 1e-9)
}

func TestPolynomialTrends(t *testing.T) {
	for _, bend := range []float64{0, 0.1} {
		net := star(4, 25, steps, func(t float64, j int) float64 {
			return float64(j*j+1) + float64(j+1)*t + bend*float64(j%2)*t*t
		})
		for _, centering := range []dmd.Centering{dmd.Affine, dmd.None} {
			r := fit(t, net, dmd.Options{Centering: centering, HoldOut: 5})
			got := slices.Concat(weights(testutil.Must(r.Reconstruct())), weights(testutil.Must(r.Forecast(5))))
			testutil.Close(t, fmt.Sprint(centering, bend), got, weights(net), 1e-5)
			if len(r.Rhythms()) > 0 {
				t.Errorf("%s: a trend has the periods %v", centering, r.Rhythms())
			}
		}
	}
}

func TestTimesAreInTheUnitOfTheAxis(t *testing.T) {
	for lambda, period := range map[float64]float64{0.5: math.NaN(), -0.5: 4} {
		net := star(1, 10, temporal.Axis{Step: 2, Unit: temporal.Day}, func(t float64, _ int) float64 {
			return math.Pow(lambda, t)
		})
		for _, centering := range []dmd.Centering{dmd.None, dmd.Affine} {
			r := fit(t, net, dmd.Options{Centering: centering})
			m := r.Modes[0]
			testutil.Close(t, "λ, growth, half-life, period, amplitude",
				[]float64{real(m.Eigenvalue), m.Growth, m.HalfLife, m.Period, m.Amplitude},
				[]float64{lambda, -math.Ln2 / 2, 2, period, 1}, 1e-9)
			if m.Stability != dmd.Decaying {
				t.Errorf("%+v", m)
			}
		}
	}
}

func TestStepsAreCountedInIntegers(t *testing.T) {
	for _, start := range []float64{0, 1} {
		r := fit(t, star(1, 3, temporal.Axis{Start: start, Step: 0.1}, func(t float64, _ int) float64 {
			return math.Pow(0.5, t)
		}), dmd.Options{Centering: dmd.None})
		forecast := testutil.Must(r.Forecast(2))
		testutil.Close(t, "reconstruction", weights(testutil.Must(r.Reconstruct())), []float64{1, 0.5, 0.25}, 1e-12)
		testutil.Close(t, "forecast and its start", append(weights(forecast), forecast.Axis().Start),
			[]float64{0.125, 0.0625, start + 0.3}, 1e-12)
	}
}

func TestAnEmptyFirstSnapshotDoesNotSilenceTheModes(t *testing.T) {
	net := star(2, 28, steps, func(t float64, j int) float64 {
		return min(t, 1) * math.Cos(2*math.Pi*(t/7-float64(j)/4))
	})
	r := fit(t, net, dmd.Options{Centering: dmd.None})
	testutil.Close(t, "period", r.Rhythms(), []float64{7}, 1e-9)
	got := weights(testutil.Must(r.Reconstruct()))
	testutil.Close(t, "reconstruction", got[4:], weights(net)[4:], 0.04)
	testutil.Close(t, "stated error", []float64{r.RelativeError},
		[]float64{floats.Distance(got, weights(net), 2) / floats.Norm(weights(net), 2)}, 1e-9)
}

func TestLinksInStepNeedADelay(t *testing.T) {
	for _, links := range []int{1, 9} {
		net := star(links, 41, steps, func(t float64, _ int) float64 { return math.Cos(2 * math.Pi * t / 10) })
		for _, centering := range []dmd.Centering{dmd.None, dmd.Affine} {
			r := fit(t, net, dmd.Options{Centering: centering})
			if !doubts(r, "fit is poor") || !doubts(r, "add delays") {
				t.Errorf("doubts without delays: %q", r.Doubts)
			}
			testutil.SameSpectrum(t, "one delay", fit(t, net, dmd.Options{Centering: centering, Delays: 1}).Eigenvalues,
				pair(1, 10), 1e-12)
		}
		if _, err := dmd.Fit(t.Context(), net, dmd.Options{Centering: dmd.None, Delays: 40}); err == nil ||
			!strings.Contains(err.Error(), "at most 39") {
			t.Errorf("forty delays: %v", err)
		}
		fit(t, net, dmd.Options{Centering: dmd.None, Delays: 39})
		fit(t, net, dmd.Options{Delays: 38})
	}
}

func TestAForecastThatOverflowsIsAnError(t *testing.T) {
	r := fit(t, star(1, 12, steps, func(t float64, _ int) float64 {
		return math.Pow(1.5, t)
	}), dmd.Options{Centering: dmd.None})
	if _, err := r.Forecast(2000); !errors.Is(err, dmd.ErrOverflow) || r.Modes[0].Stability != dmd.Growing ||
		!doubts(r, "grows") {
		t.Errorf("error %v, mode %+v, doubts %q", err, r.Modes[0], r.Doubts)
	}
}

func TestHoldOutErrorsAreThoseOfWholeMatrices(t *testing.T) {
	net := testutil.Must(generators.Sinusoids(generators.SinusoidsOptions{Nodes: 5, Snapshots: 60, Undirected: true}))
	r := fit(t, net, dmd.Options{Delays: 8, HoldOut: 10})
	alone := fit(t, testutil.Must(net.Window(0, 50)), dmd.Options{Delays: 8})
	all, mean := weights(net), make([]float64, 25)
	for t := range 50 {
		floats.AddScaled(mean, 1.0/50, all[25*t:][:25])
	}
	rms := func(forecast []float64) float64 { return floats.Distance(forecast, all[25*50:], 2) / math.Sqrt(10) }
	testutil.Close(t, "model, last, mean", []float64{r.HoldOut.Model.RMS, r.HoldOut.Last.RMS, r.HoldOut.Mean.RMS},
		[]float64{rms(weights(testutil.Must(alone.Forecast(10)))), rms(slices.Repeat(all[25*49:25*50], 10)),
			rms(slices.Repeat(mean, 10))}, 1e-9)
	if r.HoldOut.Skill() < 0.25 { // one period ago has twice the squared error of the signal itself
		t.Errorf("skill %g", r.HoldOut.Skill())
	}
}

func TestTotalLeastSquaresRemovesTheBiasTowardDecay(t *testing.T) {
	random := rng.New(1, 0)
	net := star(2, 3000, steps, func(t float64, j int) float64 {
		return math.Cos(2*math.Pi*(t/12-float64(j)/4)) + 0.3*random.NormFloat64()
	})
	testutil.SameSpectrum(t, "ordinary", fit(t, net, dmd.Options{}).Eigenvalues, pair(0.5/(0.5+0.09), 12), 0.02)
	testutil.SameSpectrum(t, "total", fit(t, net, dmd.Options{TotalLeastSquares: true}).Eigenvalues, pair(1, 12), 0.01)
}

func TestSweepFindsWhatStaysPut(t *testing.T) {
	net := testutil.Must(generators.Sinusoids(generators.SinusoidsOptions{Nodes: 12, Snapshots: 120, Spread: new(6.0)}))
	s := testutil.Must(dmd.Sweep(t.Context(), net, dmd.SweepOptions{}))
	testutil.Close(t, "periods", slices.Sorted(slices.Values([]float64{s.Clusters[0].Period, s.Clusters[1].Period})),
		[]float64{10, 20}, 0.05)
	if len(s.Fits) != 16 || s.Clusters[1].Share != 1 || s.Clusters[2].Share > 0.75 {
		t.Errorf("%d fits, clusters %+v", len(s.Fits), s.Clusters[:3])
	}
	one := s.Fits[5]
	testutil.SameSpectrum(t, "one fit", one.Eigenvalues,
		fit(t, net, dmd.Options{Delays: one.Delays, Rank: 8}).Eigenvalues, 1e-9)
	for _, opts := range []dmd.SweepOptions{{Delays: []int{1, 500}}, {Ranks: []int{0}}, {Radius: -1}} {
		if _, err := dmd.Sweep(t.Context(), net, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
}

func TestErrorsSayWhatIsNeeded(t *testing.T) {
	good, constant := star(2, 20, steps, mixture), star(2, 10, steps, func(float64, int) float64 { return 0.1 })
	for _, c := range []struct {
		want string
		net  *temporal.Network
		opts dmd.Options
	}{
		{"no variation", constant, dmd.Options{}},
		{"no variation", constant, dmd.Options{Centering: dmd.None}},
		{"before the last snapshot", star(2, 10, steps, func(t float64, _ int) float64 {
			return math.Floor(t / 9)
		}), dmd.Options{}},
		{"at least 3 snapshots", star(1, 1, steps, mixture), dmd.Options{}},
		{"needs a network", nil, dmd.Options{}},
		{"affine, mean or none", good, dmd.Options{Centering: "median"}},
		{"0 to 17 can be held out", good, dmd.Options{HoldOut: 18}},
		{"15 snapshots allow at most 12 delays", good, dmd.Options{HoldOut: 5, Delays: 13}},
		{"not -1", good, dmd.Options{Delays: -1}},
		{"only one of", good, dmd.Options{Rank: 2, Energy: 0.5}},
	} {
		if _, err := dmd.Fit(t.Context(), c.net, c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("error %v, want one about %q", err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := dmd.Fit(ctx, good, dmd.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
}

func TestTinyNetworksNeverPanic(t *testing.T) {
	for seed := range uint64(1500) {
		random := rng.New(seed, 0)
		net := star(1+random.IntN(4), 3+random.IntN(9), steps, func(float64, int) float64 {
			return float64(random.IntN(4) / 2 * (1 + int(seed%2)*random.IntN(3)))
		})
		opts := dmd.Options{
			Delays: random.IntN(3), Centering: []dmd.Centering{dmd.Affine, dmd.Mean, dmd.None}[random.IntN(3)],
			FullRank: random.IntN(2) == 0, TotalLeastSquares: random.IntN(4) == 0, HoldOut: random.IntN(2),
		}
		r, err := dmd.Fit(t.Context(), net, opts)
		if err != nil {
			continue
		}
		got := weights(testutil.Must(r.Reconstruct()))
		if floats.HasNaN(got) || !(r.RelativeError < 1.001) {
			t.Errorf("seed %d: error %g, reconstruction %v", seed, r.RelativeError, got)
		}
		for k := range r.Modes {
			if re, _, err := r.ModeMatrix(k + 1); err != nil || math.IsNaN(mat.Sum(re)) {
				t.Errorf("seed %d: mode %d is not finite: %v", seed, k+1, err)
			}
		}
	}
}
