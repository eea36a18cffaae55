package local_test

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/local"
)

func sampled(n int, f func(k float64) float64) []float64 {
	series := make([]float64, n)
	for k := range series {
		series[k] = f(float64(k))
	}
	return series
}

// scaledTo returns the system of a, scaled to the given spectral radius.
func scaledTo(radius float64, a *mat.Dense) *local.System {
	a.Scale(radius/cmplx.Abs(must(must(local.NewSystem(a)).Eigenvalues())[0]), a)
	return must(local.NewSystem(a))
}

func gaussian(n int, radius float64, seed uint64) *local.System {
	return scaledTo(radius, mat.NewDense(n, n, local.RandomState(n*n, 1000+seed)))
}

func run(s *local.System, samples int, seed uint64) *mat.Dense {
	return must(s.Simulate(local.RandomState(s.Len(), seed), samples))
}

func fit(t *testing.T, series []float64) *local.Model {
	return must(local.Fit(t.Context(), series, local.Options{}))
}

func distance(z complex128, to []complex128) float64 {
	d := math.Inf(1)
	for _, value := range to {
		d = min(d, cmplx.Abs(value-z))
	}
	return d
}

func TestOneVertexFindsTheSystem(t *testing.T) {
	for _, c := range []struct {
		samples int
		radius  float64
	}{{13, 1}, {24, 1}, {80, 0.01}, {100, 2}} {
		for seed := range uint64(20) {
			s := gaussian(6, c.radius, seed)
			states := run(s, c.samples+5, seed)
			series := states.RawRowView(0)
			m := fit(t, series[:c.samples])
			testutil.SameSpectrum(t, "eigenvalues", m.Eigenvalues, must(s.Eigenvalues()), 1e-7*c.radius)
			testutil.SameSpectrum(t, "companion", must(must(local.NewSystem(m.Companion())).Eigenvalues()),
				m.Eigenvalues, 1e-7*c.radius)
			testutil.Close(t, "trace", []float64{m.Trace()}, []float64{mat.Trace(mat.DenseCopyOf(s))}, 1e-7*c.radius)
			testutil.Close(t, "determinant", []float64{m.Determinant()}, []float64{mat.Det(s)},
				1e-7*math.Pow(c.radius, 6))
			testutil.Close(t, "prediction", must(m.Predict(5)), series[c.samples:],
				1e-8*floats.Norm(series[c.samples:], 2))
			testutil.Close(t, "hidden state", must(s.HiddenState(0, series)).Hidden, mat.Col(nil, 0, states)[1:], 1e-9)
			if slices.Contains(m.Determined, false) || m.Doubts != nil {
				t.Errorf("%v, seed %d: determined %v, doubts %q", c, seed, m.Determined, m.Doubts)
			}
		}
	}
}

func TestTwiceTheOrderIsEnoughWhenItIsKnown(t *testing.T) {
	s := gaussian(5, 1, 1)
	m := must(local.Fit(t.Context(), run(s, 10, 1).RawRowView(2), local.Options{Order: 5}))
	testutil.SameSpectrum(t, "eigenvalues", m.Eigenvalues, must(s.Eigenvalues()), 1e-8)
	if slices.Contains(m.Determined, true) || m.Doubts == nil {
		t.Errorf("no sample checks the fit, yet determined %v, doubts %q", m.Determined, m.Doubts)
	}
	other := run(s, 30, 2).RawRowView(2)
	testutil.Close(t, "another start", must(m.Continue(other[:5], 25)), other[5:], 1e-7)
}

func TestTwiceTheOrderIsEnoughByDefault(t *testing.T) {
	for seed := range uint64(40) {
		s := gaussian(4, 1, seed)
		testutil.SameSpectrum(t, fmt.Sprint("seed ", seed), fit(t, run(s, 8, seed).RawRowView(0)).Eigenvalues,
			must(s.Eigenvalues()), 1e-6)
	}
}

func TestComponentsOfAllVerticesAreEigenvectors(t *testing.T) {
	s := gaussian(6, 1, 3)
	states := run(s, 40, 3)
	m := fit(t, states.RawRowView(0))
	var components [][]complex128
	for v := range 6 {
		components = append(components, must(m.ComponentsOf(states.RawRowView(v))))
	}
	for l, value := range m.Eigenvalues {
		for i := range 6 {
			rest := value * components[i][l]
			for j := range 6 {
				rest -= complex(s.At(i, j), 0) * components[j][l]
			}
			if !(cmplx.Abs(rest) < 1e-7*cmplx.Abs(components[i][l])) {
				t.Errorf("entry %d of (A − λI)ξ is %v for λ = %v", i, rest, value)
			}
		}
	}
}

func TestDeterminedEigenvaluesAreTrue(t *testing.T) {
	for _, c := range []struct {
		n             int
		radius, noise float64
	}{{30, 1, 0}, {40, 1, 0}, {6, 1, 1e-2}, {6, 0.7, 1e-4}, {6, 1.2, 1e-3}} {
		determined, loose := 0, 0
		for seed := range uint64(8) {
			s := gaussian(c.n, c.radius, seed)
			series := run(s, max(4*c.n, 100), seed).RawRowView(0)
			floats.AddScaled(series, c.noise, local.RandomState(len(series), 100+seed))
			m := fit(t, series)
			if m.Order() > c.n {
				t.Errorf("%v, seed %d: order %d", c, seed, m.Order())
			}
			for i, value := range m.Eigenvalues {
				if !m.Determined[i] {
					loose++
				} else if determined++; distance(value, must(s.Eigenvalues())) > 0.01*c.radius {
					t.Errorf("%v, seed %d: %v ± %.1g is no eigenvalue", c, seed, value, m.Errors[i])
				}
			}
		}
		if determined < c.n || loose == 0 {
			t.Errorf("%v: %d determined, %d not", c, determined, loose)
		}
	}
}

func TestSeriesWithKnownModes(t *testing.T) {
	turn := cmplx.Rect(1, math.Pi/5)
	pair := []complex128{turn, cmplx.Conj(turn)}
	wave := func(k float64) float64 { return math.Cos(math.Pi * k / 5) }
	printed := func(format string, f func(float64) float64) func(float64) float64 {
		return func(k float64) float64 { return must(strconv.ParseFloat(fmt.Sprintf(format, f(k)), 64)) }
	}
	decay := func(k float64) float64 { return math.Pow(0.8, k) }
	random := rng.New(1, 0)
	for name, c := range map[string]struct {
		series []float64
		want   []complex128
		tol    float64
	}{
		"halving": {sampled(10, func(k float64) float64 { return math.Pow(0.5, k) }), []complex128{0.5},
			1e-12},
		"underflow": {sampled(4000, decay), []complex128{0.8}, 1e-12},
		"constant":  {[]float64{3, 3, 3}, []complex128{1}, 1e-12},
		"Fibonacci": {[]float64{0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144},
			[]complex128{math.Phi, 1 - math.Phi}, 1e-12},
		"Jordan block": {sampled(30, func(k float64) float64 { return k * decay(k) }), []complex128{0.8, 0.8},
			1e-6},
		"tiny units":    {sampled(41, func(k float64) float64 { return 1e-300 * wave(k) }), pair, 1e-12},
		"huge units":    {sampled(41, func(k float64) float64 { return 1e308 * wave(k) }), pair, 1e-12},
		"on a constant": {sampled(41, func(k float64) float64 { return 1e8 + wave(k) }), append(pair, 1), 1e-7},
		"four decimals": {sampled(41, printed("%.4f", wave)), pair, 1e-4},
		"down to zero":  {sampled(100, printed("%.6f", decay)), []complex128{0.8}, 1e-5},
		"six digits":    {sampled(100, printed("%.6g", decay)), []complex128{0.8}, 1e-5},
		"noisy": {sampled(200, func(k float64) float64 { return wave(k) + 0.1*random.NormFloat64() }),
			pair, 1e-3},
		"noisy, rounded": {sampled(100,
			printed("%.4f", func(k float64) float64 { return wave(k) + 1e-3*random.NormFloat64() })), pair, 1e-4},
		"noisy, on a constant": {sampled(200,
			func(k float64) float64 { return 1e8 + wave(k) + 0.01*random.NormFloat64() }), append(pair, 1), 1e-4},
		"long after its end": {sampled(2000, func(k float64) float64 {
			return decay(k)*wave(k) +
				1e-4*math.Sin(k*k)
		}), []complex128{0.8 * turn, 0.8 / turn}, 1e-3},
		"long": {sampled(6000, func(k float64) float64 { return wave(k) + decay(k) }),
			append(pair, 0.8), 1e-9},
	} {
		m := fit(t, c.series)
		testutil.SameSpectrum(t, name, m.Eigenvalues, c.want, c.tol)
		if slices.Contains(m.Determined, false) || cmplx.IsNaN(m.Components[0]) != (name == "Jordan block") {
			t.Errorf("%s: determined %v, components %v", name, m.Determined, m.Components)
		}
	}
}

// A symmetric matrix crowds its eigenvalues on a line, where neighbours merge.
func TestMergedEigenvaluesAreNotDetermined(t *testing.T) {
	for _, c := range []struct {
		n, samples, seeds int
		noise             float64
	}{{10, 60, 100, 1e-4}, {20, 100, 30, 1e-3}, {20, 80, 30, 0}, {100, 200, 5, 0}} {
		determined := 0
		for seed := range uint64(c.seeds) {
			a := mat.NewDense(c.n, c.n, local.RandomState(c.n*c.n, 1000+seed))
			a.Add(a, mat.DenseCopyOf(a.T()))
			s := scaledTo(1, a)
			series, truth := run(s, c.samples, seed).RawRowView(0), must(s.Eigenvalues())
			floats.AddScaled(series, c.noise, local.RandomState(c.samples, 500+seed))
			m := fit(t, series)
			for i, value := range m.Eigenvalues {
				if !m.Determined[i] {
					continue
				}
				if determined++; distance(value, truth) > 0.01 {
					t.Errorf("%v, seed %d: %v ± %.1g is no eigenvalue", c, seed, value, m.Errors[i])
				}
			}
		}
		if determined < c.seeds {
			t.Errorf("%v: only %d determined", c, determined)
		}
	}
}

func TestFadingModesOfALongRecordAreTrue(t *testing.T) {
	for seed := range uint64(20) {
		s := gaussian(8, 1, seed)
		series := run(s, 5000, seed).RawRowView(0)
		floats.AddScaled(series, 1e-5, local.RandomState(5000, 100+seed))
		determined := determinedOf(fit(t, series).Spectrum)
		if len(determined) == 0 || slices.ContainsFunc(determined,
			func(z complex128) bool { return distance(z, must(s.Eigenvalues())) > 0.01 }) {
			t.Errorf("seed %d: determined %v", seed, determined)
		}
	}
}

func TestSlowAndClosePeriodsUnderNoise(t *testing.T) {
	for _, c := range []struct {
		periods    []float64
		samples    int
		noise, tol float64
	}{
		{[]float64{1000}, 5000, 0.5, 1e-4}, {[]float64{600, 900}, 6000, 0.05, 2e-5},
		{[]float64{50, 51}, 3000, 0.2, 1e-4},
		{[]float64{24, 168, 8760}, 30_000, 0.3, 1e-5}, {[]float64{10}, 10_000, 3, 2e-4},
	} {
		var want []complex128
		clean := mat.NewDense(2, c.samples+100, nil)
		for _, period := range c.periods {
			want = append(want, cmplx.Rect(1, 2*math.Pi/period), cmplx.Rect(1, -2*math.Pi/period))
			clean.Apply(func(i, k int, v float64) float64 {
				return v +
					math.Cos(2*math.Pi*float64(k)/period+float64(i)+period)
			}, clean)
		}
		series := mat.NewDense(2, c.samples, local.RandomState(2*c.samples, 1))
		series.Apply(func(i, k int, v float64) float64 { return clean.At(i, k) + c.noise*v }, series)
		m := fit(t, series.RawRowView(0))
		testutil.SameSpectrum(t, fmt.Sprint(c), m.Eigenvalues, want, c.tol)
		testutil.Close(t, "prediction", must(m.Predict(100)), clean.RawRowView(0)[c.samples:], c.noise/4)
		block := must(local.FitBlock(t.Context(), series, local.BlockOptions{}))
		testutil.SameSpectrum(t, fmt.Sprint("block ", c), determinedOf(block.Spectrum), want, c.tol)
		if slices.Contains(m.Determined, false) {
			t.Errorf("%v: determined %v", c, m.Determined)
		}
	}
}

func determinedOf(s local.Spectrum) (values []complex128) {
	for i, value := range s.Eigenvalues {
		if s.Determined[i] {
			values = append(values, value)
		}
	}
	return values
}

func TestAnOrderTooHighInventsARoot(t *testing.T) {
	s := must(local.FromRows([][]float64{{1, 1, 2}, {-1, -1.0 / 3, -1}, {-1, -5.0 / 6, -1.5}}))
	m := must(local.Fit(t.Context(), run(s, 20, 1).RawRowView(0), local.Options{Order: 3}))
	turn := cmplx.Rect(1, 2*math.Pi/3)
	testutil.SameSpectrum(t, "roots", m.Eigenvalues, []complex128{turn, cmplx.Conj(turn), 2.0 / 3}, 1e-10)
	if !slices.Equal(m.Determined, []bool{true, true, false}) {
		t.Errorf("determined %v", m.Determined)
	}
}

func TestNoiseDeterminesNothing(t *testing.T) {
	for seed := range uint64(10) {
		if m := fit(t, local.RandomState(30, seed)); slices.Contains(m.Determined, true) || m.Doubts == nil ||
			m.Bipartite() != local.Undecided {
			t.Errorf("seed %d: %+v", seed, m)
		}
		_, err := local.Fit(t.Context(), local.RandomState(150, seed), local.Options{})
		wantError(t, err, "no mode stands out")
	}
}

func TestARandomWalkHasNoPeriod(t *testing.T) {
	for seed := range uint64(10) {
		walk := local.RandomState(2000, seed)
		m := fit(t, floats.CumSum(walk, walk))
		if slices.ContainsFunc(determinedOf(m.Spectrum), func(z complex128) bool { return cmplx.Abs(z-1) > 0.01 }) ||
			m.Doubts == nil {
			t.Errorf("seed %d: determined %v, doubts %q", seed, determinedOf(m.Spectrum), m.Doubts)
		}
	}
}

func TestBipartite(t *testing.T) {
	for seed := range uint64(20) {
		random := rng.New(seed, 0)
		a := mat.NewDense(6, 6, nil)
		a.Apply(func(i, j int, _ float64) float64 { return float64((i+j)%2) * random.Float64() }, a)
		s := scaledTo(1, a)
		m := fit(t, run(s, 24, seed).RawRowView(0))
		testutil.SameSpectrum(t, "eigenvalues", m.Eigenvalues, must(s.Eigenvalues()), 1e-6)
		a.Set(0, 2, 0.1)
		if odd := fit(t, run(scaledTo(1, a), 24, seed).RawRowView(0)); m.Bipartite() != local.Symmetric ||
			odd.Bipartite() != local.Asymmetric {
			t.Errorf("seed %d: bipartite %q, with a triangle %q", seed, m.Bipartite(), odd.Bipartite())
		}
	}
	signed := must(local.FromRows([][]float64{{0, 1, 1}, {-1, 0, 1}, {-1, -1, 0}}))
	if got := fit(t, run(signed, 12, 1).RawRowView(0)).Bipartite(); got != local.Symmetric ||
		!strings.Contains(got.String(), "negative") {
		t.Errorf("the signed triangle: %q", got)
	}
}

func TestFitRefusesBadInput(t *testing.T) {
	for want, series := range map[string][]float64{"there are 0": nil, "there are 1": {1},
		"value 1": {1, math.NaN(), 2}, "zero throughout": {0, 0, 0}} {
		_, err := local.Fit(t.Context(), series, local.Options{})
		wantError(t, err, want)
	}
	growth := sampled(9, func(k float64) float64 { return math.Pow(1.5, k) })
	_, err := local.Fit(t.Context(), growth, local.Options{Order: 5})
	wantError(t, err, "1 to 4, not 5")
	_, err = fit(t, growth).Predict(2000)
	wantError(t, err, "overflows")
}

func TestTwoVerticesSeeWhatNeitherSeesAlone(t *testing.T) {
	s := scaledTo(1, mat.NewDense(5, 5, []float64{
		0, 1, 0, 0, 0,
		1, 0, 1, 0, 0,
		0, 1, 0, 1, 0,
		0, 0, 1, 0, 1,
		0, 0, 0, 1, 0,
	}))
	states := run(s, 40, 1)
	m := must(local.FitBlock(t.Context(), states.Slice(1, 3, 0, 30), local.BlockOptions{}))
	testutil.SameSpectrum(t, "determined", determinedOf(m.Spectrum), must(s.Eigenvalues()), 1e-6)
	testutil.Close(t, "prediction", flat(must(m.Predict(10))), flat(states.Slice(1, 3, 30, 40)), 1e-10)
	if m.Delays() != 3 || fit(t, states.RawRowView(1)).Order() != 4 || fit(t, states.RawRowView(2)).Order() != 3 {
		t.Errorf("%d delays", m.Delays())
	}
}

func TestBlockWeightsAreTheLeastSquaresOnes(t *testing.T) {
	s := gaussian(6, 1, 2)
	states := run(s, 40, 2)
	testutil.Close(t, "all vertices", flat(must(local.FitBlock(t.Context(), states, local.BlockOptions{})).Weights),
		flat(s), 1e-9)
	for _, delays := range []int{1, 2, 3} { // only the last holds all six modes
		before := mat.NewDense(40-delays, 2*delays, nil)
		before.Apply(func(k, j int, _ float64) float64 { return states.At(j%2, k+j/2) }, before)
		var want, next mat.Dense
		if err := want.Solve(before, states.Slice(0, 2, delays, 40).T()); err != nil {
			t.Fatal(err)
		}
		m := must(local.FitBlock(t.Context(), states.Slice(0, 2, 0, 40), local.BlockOptions{Delays: delays}))
		testutil.Close(t, "weights", flat(m.Weights), flat(want.T()), 1e-8)
		next.Mul(mat.NewDense(1, 2*delays, flat(states.Slice(0, 2, 40-delays, 40).T())), &want)
		testutil.Close(t, "next sample", flat(must(m.Predict(1))), flat(&next), 1e-8)
		if (m.Doubts == nil) != (delays == 3) {
			t.Errorf("%d delays: doubts %q", delays, m.Doubts)
		}
	}
}

func FuzzFit(f *testing.F) {
	f.Add([]byte{1, 2, 4, 8, 16, 32}, 0, 1.0)
	f.Add([]byte{0, 0, 0, 0, 0, 1}, 2, 1e-300)
	f.Add([]byte{9, 0, 0, 0, 0, 0, 0, 0}, 3, 1e300)
	f.Fuzz(func(t *testing.T, data []byte, order int, rate float64) {
		series := sampled(min(len(data), 40),
			func(k float64) float64 { return float64(int8(data[int(k)])) * math.Pow(rate, k/20) })
		if m, err := local.Fit(t.Context(), series, local.Options{Order: order}); err == nil {
			if n := m.Order(); n == 0 || len(m.Eigenvalues) != n || len(m.Components) != n || len(m.Determined) != n {
				t.Errorf("%+v", m)
			}
			if next, err := m.Predict(3); err == nil && floats.HasNaN(next) {
				t.Errorf("prediction %v", next)
			}
		}
		if half := len(series) / 2; half > 0 {
			if m, err := local.FitBlock(t.Context(), mat.NewDense(2, half, series[:2*half]),
				local.BlockOptions{Delays: order}); err == nil && len(m.Eigenvalues) != 2*m.Delays() {
				t.Errorf("%+v", m)
			}
		}
		if v, err := local.Listen(series, local.Protocol{Dynamics: local.Dynamics(order)}); err == nil &&
			len(v.Label) != len(v.Components)-1 {
			t.Errorf("%+v", v)
		}
	})
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want one with %q", err, want)
	}
}

func TestRepeatedEigenvalues(t *testing.T) {
	for _, value := range []float64{0, 0.5, -0.9, 1} {
		for size := 2; size <= 3; size++ {
			jordan := mat.NewDense(size, size, nil)
			for i := range size {
				jordan.Set(i, i, value)
				if i > 0 {
					jordan.Set(i-1, i, 1)
				}
			}
			m := fit(t, run(must(local.NewSystem(jordan)), 20, 1).RawRowView(0))
			name := fmt.Sprint(value, " times ", size)
			testutil.SameSpectrum(t, name, determinedOf(m.Spectrum),
				slices.Repeat([]complex128{complex(value, 0)}, size), 1e-4)
			testutil.Close(t, name, []float64{m.Trace()}, []float64{value * float64(size)}, 1e-9)
			if want := map[bool]local.Symmetry{true: local.Symmetric,
				false: local.Asymmetric}[value == 0]; m.Bipartite() != want {
				t.Errorf("%s: bipartite %v", name, m.Bipartite())
			}
		}
	}
}
