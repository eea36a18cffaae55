package local_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/localize"
)

func TestDependencyGraphIsTheTranspose(t *testing.T) {
	s := must(local.FromRows([][]float64{{0.5, 2, 0}, {0, 0, -1}, {0, 0, 0}}))
	graph := must(s.Graph())
	testutil.Close(t, "adjacency", flat(graph.Snapshot(0)), flat(s.T()), 0)
	testutil.Close(t, "from a sparse matrix", flat(must(local.NewSystem(graph.Snapshot(0)))), flat(s.T()), 0)
	if !slices.Equal(graph.Labels(), []string{"x1", "x2", "x3"}) || s.StronglyConnected() {
		t.Errorf("labels %v, strongly connected %v", graph.Labels(), s.StronglyConnected())
	}
}

func TestSampledODEKeepsItsRates(t *testing.T) {
	const h = 0.25
	s := must(local.SampleODE(mat.NewDense(2, 2, []float64{-0.1, 2, -2, -0.1}), h))
	series := must(s.Simulate([]float64{1, 0}, 20)).RawRowView(0)
	testutil.Close(t, "samples", series,
		sampled(20, func(k float64) float64 { return math.Exp(-0.1*h*k) * math.Cos(2*h*k) }), 1e-12)
	values := fit(t, series).Eigenvalues
	testutil.SameSpectrum(t, "rates", []complex128{cmplx.Log(values[0]) / h, cmplx.Log(values[1]) / h},
		[]complex128{-0.1 + 2i, -0.1 - 2i}, 1e-10)
}

func TestSystemsRefuseBadInput(t *testing.T) {
	second := func(_ any, err error) error { return err }
	s := must(local.FromRows([][]float64{{2, 0}, {1, 2}}))
	for want, err := range map[string]error{
		"row 1 has 1":     second(local.FromRows([][]float64{{1, 2}, {3}})),
		"2 × 3":           second(local.NewSystem(mat.NewDense(2, 3, nil))),
		"entry (0, 0)":    second(local.FromRows([][]float64{{math.Inf(1)}})),
		"positive, not 0": second(local.SampleODE(s, 0)),
		"sample more":     second(local.SampleODE(s, 1000)),
		"1 values for 2":  second(s.Simulate([]float64{1}, 5)),
		"overflows":       second(s.Simulate([]float64{1, 1}, 2000)),
		"not localizable": second(s.HiddenState(0, []float64{1, 2})),
		"needs 2 samples": second(s.HiddenState(1, []float64{1})),
		"no vertex -1":    second(s.R(-1)),
	} {
		wantError(t, err, want)
	}
}

func TestCoupledUnitsArePredictedFromOneSeries(t *testing.T) {
	for seed := range uint64(20) {
		coupled := local.RandomCoupled(seed)
		lifted := must(local.Lift(coupled.Step, coupled.Dimension(), coupled.Dictionary(), local.LiftOptions{}))
		for v, verdict := range must(localize.Localize(t.Context(), lifted.System)).Verdicts {
			if want := []int{11, 0, 0}[v%3]; verdict.Rank != want || lifted.Doubts != nil {
				t.Errorf("seed %d: %+v, want rank %d; doubts %q", seed, verdict, want, lifted.Doubts)
			}
		}
		series := must(local.Iterate(coupled.Step, local.RandomState(8, seed), 100)).RawRowView(0)
		m := must(local.Fit(t.Context(), series[:50], local.Options{Order: 12}))
		testutil.Close(t, "prediction", must(m.Continue(series[:12], 88)), series[12:], 1e-3*floats.Norm(series, 2))
	}
}

func TestLiftSaysWhatTheDictionaryMisses(t *testing.T) {
	coupled := local.RandomCoupled(1)
	short := coupled.Dictionary()[:11]
	lifted := must(local.Lift(coupled.Step, 8, short, local.LiftOptions{}))
	if len(lifted.Doubts) != 1 || floats.MaxIdx(lifted.Residuals) != 9 {
		t.Errorf("residuals %.2g, doubts %q", lifted.Residuals, lifted.Doubts)
	}
	_, err := local.Lift(coupled.Step, 8, append(short, local.Observable{Name: "again", Of: short[0].Of}),
		local.LiftOptions{})
	wantError(t, err, "span only 11")
}
