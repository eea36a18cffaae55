package local_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// driven returns a series that standard normal innovations drive through a system
// with the given eigenvalues, after a run-in unless it has a unit root.
func driven(n int, roots []complex128, innovation func() float64) []float64 {
	const runIn = 1000
	x := make([]complex128, runIn+n)
	first := 0
	if slices.Contains(roots, 1) {
		first = runIn
	}
	for k := first; k < len(x); k++ {
		x[k] = complex(innovation(), 0)
	}
	for _, root := range roots {
		for k := 1; k < len(x); k++ {
			x[k] += root * x[k-1]
		}
	}
	return sampled(n, func(k float64) float64 { return real(x[runIn+int(k)]) })
}

// stableRoots draws the eigenvalues of an autoregression, with moduli from 0.3 to 0.99.
func stableRoots(order int, random *rand.Rand) (roots []complex128) {
	for len(roots) < order {
		modulus := 0.99 - 0.69*math.Pow(random.Float64(), 2)
		if len(roots)+1 < order && random.IntN(3) > 0 {
			z := cmplx.Rect(modulus, math.Pi*random.Float64())
			roots = append(roots, z, cmplx.Conj(z))
		} else {
			roots = append(roots, complex(math.Copysign(modulus, random.Float64()-0.3), 0))
		}
	}
	return roots
}

// process draws a series of n samples and gives its true eigenvalues.
type process func(n int, random *rand.Rand) ([]float64, []complex128)

func autoregression(order int) process {
	return func(n int, random *rand.Rand) ([]float64, []complex128) {
		roots := stableRoots(order, random)
		return driven(n, roots, random.NormFloat64), roots
	}
}

var processes = map[string]process{
	"AR1": autoregression(1), "AR2": autoregression(2), "AR3": autoregression(3), "AR6": autoregression(6),
	"walk": func(n int, random *rand.Rand) ([]float64, []complex128) {
		return driven(n, []complex128{1}, random.NormFloat64), []complex128{1}
	},
	"drift": func(n int, random *rand.Rand) ([]float64, []complex128) {
		return driven(n, []complex128{1}, func() float64 { return 0.2 + random.NormFloat64() }), []complex128{1}
	},
	"observed": func(n int, random *rand.Rand) ([]float64, []complex128) { // under white noise, and on a level
		u, roots := autoregression(2)(n, random)
		for k := range u {
			u[k] += 10 + random.NormFloat64()
		}
		return u, append(roots, 1)
	},
	"bursty": func(n int, random *rand.Rand) ([]float64, []complex128) { // with log-normal innovations
		roots := stableRoots(2, random)
		return driven(n, roots, func() float64 { return math.Exp(1.5 * random.NormFloat64()) }), append(roots, 1)
	},
}

// falseClaim fits a draw of the process. It reports whether a determined eigenvalue
// lies over 0.01 from every true one or has a period where there is none, or
// anything is said of the system as a whole.
func falseClaim(ctx context.Context, draw process, n int, seed uint64) (wrong bool, determined int) {
	series, truth := draw(n, rng.New(seed, uint64(n)))
	m, err := local.Fit(ctx, series, local.Options{})
	if err != nil { // nothing stands out
		return false, 0
	}
	oscillates := slices.ContainsFunc(truth, func(z complex128) bool { return cmplx.Phase(z) != 0 })
	for i, period := range m.Periods() {
		if m.Determined[i] {
			determined++
			wrong = wrong || distance(m.Eigenvalues[i], truth) > 0.01 || !oscillates && !math.IsNaN(period)
		}
	}
	return wrong || !math.IsNaN(m.Trace()) || m.Bipartite() != local.Undecided, determined
}

func TestNoiseDrivenSeriesGetNoFalseEigenvalue(t *testing.T) {
	wrong, all := 0, 0
	for _, draw := range processes {
		for _, n := range []int{50, 200} {
			for seed := range uint64(7) {
				all++
				if isWrong, _ := falseClaim(t.Context(), draw, n, seed); isWrong {
					wrong++
				}
			}
		}
	}
	if 100*wrong > all {
		t.Errorf("%d of %d series got a false claim", wrong, all)
	}
}

// BenchmarkFalseEigenvalues measures the share of series with a false claim. Each
// iteration draws a new series.
func BenchmarkFalseEigenvalues(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(processes)) {
		for _, n := range []int{30, 100, 300, 1000, 10_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				wrong, determined := 0, 0
				for seed := uint64(100); b.Loop(); seed++ {
					isWrong, count := falseClaim(b.Context(), processes[name], n, seed)
					determined += count
					if isWrong {
						wrong++
					}
				}
				b.ReportMetric(100*float64(wrong)/float64(b.N), "%false")
				b.ReportMetric(float64(determined)/float64(b.N), "determined")
			})
		}
	}
}

func TestAnAutoregressionIsFittedAsOne(t *testing.T) {
	m := fit(t, must(netio.LoadSeries("testdata/autoregression.txt", netio.SeriesOptions{})).Columns[0])
	if m.Order() != 1 || !m.Driven || m.Determined[0] || !(cmplx.Abs(m.Eigenvalues[0]-0.9) < m.Errors[0]) {
		t.Errorf("eigenvalues %v ± %v, determined %v", m.Eigenvalues, m.Errors, m.Determined)
	}
	if !math.IsNaN(m.Trace()) || !math.IsNaN(m.Determinant()) || m.Bipartite() != local.Undecided {
		t.Errorf("trace %g, determinant %g, bipartite %v", m.Trace(), m.Determinant(), m.Bipartite())
	}
	last, phi := m.Series[len(m.Series)-1], m.Weights[0]
	testutil.Close(t, "prediction", must(m.Predict(2)), []float64{phi * last, phi * phi * last}, 1e-12)
	three := must(local.Fit(t.Context(), m.Series, local.Options{Order: 3}))
	testutil.Close(t, "weights at order 3", three.Weights, []float64{0, 0, 0.9}, 0.2)
}

func TestALongDrivenSeriesDeterminesItsEigenvalues(t *testing.T) {
	roots := []complex128{cmplx.Rect(0.95, 0.5), cmplx.Rect(0.95, -0.5), -0.94}
	m := fit(t, driven(100_000, roots, rng.New(1, 0).NormFloat64))
	testutil.SameSpectrum(t, "determined", determinedOf(m.Spectrum), roots, 0.01)
	testutil.Close(t, "periods", m.Periods(), []float64{4 * math.Pi, 4 * math.Pi, 2}, 0.1)
}

func TestALineIsFoundUnderAWalk(t *testing.T) {
	for seed := range uint64(3) {
		series := driven(2000, []complex128{1}, rng.New(seed, 0).NormFloat64)
		floats.Add(series, sampled(2000, func(k float64) float64 { return math.Cos(2 * math.Pi * k / 7) }))
		if m := fit(t, series); !hasPeriod(m.Spectrum, 7, 0.01) {
			t.Errorf("seed %d: periods %v, determined %v", seed, m.Periods(), m.Determined)
		}
	}
}

// shiftingCounts returns bursty counts whose level jumps at a few random times, and
// that rise and fall by the given share with the given period.
func shiftingCounts(n int, period, depth float64, random *rand.Rand) []float64 {
	const jumps, burst = 5, 0.7
	level := 3.0
	return sampled(n, func(k float64) float64 {
		if random.IntN(n) < jumps {
			level = 3 * math.Exp(burst*random.NormFloat64())
		}
		rate := level * math.Exp(burst*random.NormFloat64()) * (1 + depth*math.Cos(2*math.Pi*k/period))
		return distuv.Poisson{Lambda: rate, Src: random}.Rand()
	})
}

// shiftingClaims fits such counts. It reports whether a period other than the true
// one is determined, and whether that one is.
func shiftingClaims(ctx context.Context, n int, period, depth float64, seed uint64) (wrong, right bool) {
	m := must(local.Fit(ctx, shiftingCounts(n, period, depth, rng.New(seed, uint64(n))), local.Options{}))
	for i, found := range m.Periods() {
		if m.Determined[i] && !math.IsNaN(found) {
			cycles := math.Abs(float64(n)/found - float64(n)/period) // by which they differ in the record
			wrong, right = wrong || depth == 0 || cycles > 1, right || depth > 0 && cycles <= 1
		}
	}
	return wrong, right
}

func TestChangesOfLevelAreNoCycles(t *testing.T) {
	for seed := range uint64(6) {
		if wrong, _ := shiftingClaims(t.Context(), 3000, 1, 0, seed); wrong {
			t.Errorf("seed %d: a period is determined", seed)
		}
	}
	if _, right := shiftingClaims(t.Context(), 3000, 100, 0.6, 0); !right {
		t.Error("a slow cycle was lost among changes of level")
	}
	few := sampled(2000, func(k float64) float64 { return math.Cos(2 * math.Pi * k / 600) })
	floats.AddScaled(few, 0.3, driven(2000, []complex128{0.6}, rng.New(1, 0).NormFloat64))
	if m := fit(t, few); !hasPeriod(m.Spectrum, 600, 20) {
		t.Errorf("three cycles on a steady level give the periods %.0f, determined %v", m.Periods(), m.Determined)
	}
}

// BenchmarkChangesOfLevel measures how often counts whose level jumps get a false
// period, and how often a true one of 100 steps is found.
func BenchmarkChangesOfLevel(b *testing.B) {
	for _, depth := range []float64{0, 0.6} {
		b.Run(fmt.Sprint("depth ", depth), func(b *testing.B) {
			var wrongs, rights float64
			for seed := uint64(100); b.Loop(); seed++ {
				wrong, right := shiftingClaims(b.Context(), 1000<<(seed%4), 100, depth, seed)
				if wrong {
					wrongs++
				}
				if right {
					rights++
				}
			}
			b.ReportMetric(100*wrongs/float64(b.N), "%false")
			b.ReportMetric(100*rights/float64(b.N), "%found")
		})
	}
}

func hasPeriod(s local.Spectrum, period, tolerance float64) bool {
	for i, found := range s.Periods() {
		if s.Determined[i] && math.Abs(found-period) < tolerance {
			return true
		}
	}
	return false
}

func TestTheBusiestSendersKeepADay(t *testing.T) {
	path := testutil.Data(t, "snap/email-Eu-core-temporal.txt.gz")
	mail, _, err := netio.Load(t.Context(), path, netio.Options{Layout: "snap", Bin: "1h"})
	if err != nil {
		t.Fatal(err)
	}
	counts, totals := mat.NewDense(mail.Nodes(), mail.Len(), nil), make([]float64, mail.Nodes())
	for hour := range mail.Len() {
		for link, w := range mail.Snapshot(hour).Edges() {
			counts.RawRowView(int(link.From))[hour] += w
			totals[link.From] -= w
		}
	}
	senders := make([]int, len(totals))
	floats.Argsort(totals, senders)
	for _, sender := range senders[:2] {
		if m := fit(t, counts.RawRowView(sender)); !hasPeriod(m.Spectrum, 24, 0.05) {
			t.Errorf("sender %s: periods %.2f, determined %v", mail.Label(sender), m.Periods(), m.Determined)
		}
	}
}

func TestSeveralDrivenSeries(t *testing.T) {
	const n = 100_000
	a, random := mat.NewDense(2, 2, []float64{0.8, 0.4, -0.4, 0.9}), rng.New(1, 0)
	series := must(local.Iterate(func(x []float64) []float64 {
		return []float64{0.8*x[0] + 0.4*x[1] + 1 + random.NormFloat64(), -0.4*x[0] + 0.9*x[1] + random.NormFloat64()}
	}, []float64{0, 0}, n))
	m := must(local.FitBlock(t.Context(), series, local.BlockOptions{}))
	testutil.Close(t, "weights", flat(m.Weights), flat(a), 0.01)
	testutil.SameSpectrum(t, "determined", determinedOf(m.Spectrum), must(must(local.NewSystem(a)).Eigenvalues()), 0.01)
	x, y := series.At(0, n-1), series.At(1, n-1)
	testutil.Close(t, "prediction", flat(must(m.Predict(1))), []float64{0.8*x + 0.4*y + 1, -0.4*x + 0.9*y}, 0.05)
}

func TestNilMatricesAreErrors(t *testing.T) {
	var none *mat.Dense
	for _, a := range []mat.Matrix{nil, none, none.T(), (*local.System)(nil), (*temporal.Snapshot)(nil)} {
		_, err := local.NewSystem(a)
		wantError(t, err, "nil")
		_, err = local.SampleODE(a, 1)
		wantError(t, err, "nil")
		_, err = local.FitBlock(t.Context(), a, local.BlockOptions{})
		wantError(t, err, "nil")
	}
}

func TestAShortNoisySeriesIsNotInterpolated(t *testing.T) {
	for seed := range uint64(10) {
		series := sampled(30, func(k float64) float64 { return math.Cos(0.7 * k) })
		floats.AddScaled(series, 0.05, local.RandomState(30, seed))
		want := []complex128{cmplx.Rect(1, 0.7), cmplx.Rect(1, -0.7)}
		testutil.SameSpectrum(t, fmt.Sprint("seed ", seed), fit(t, series).Eigenvalues, want, 0.01)
	}
}
