package local_test

import (
	"math/cmplx"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/localize"
)

func must[T any](v T, err error) T { return testutil.Must(v, err) }

func flat(a mat.Matrix) []float64 { return mat.DenseCopyOf(a).RawMatrix().Data }

func TestLocalizabilityFixture(t *testing.T) {
	var f struct {
		Input struct {
			Cases []struct {
				Name   string
				Matrix [][]float64
			}
		}
		Expected struct {
			Cases []struct {
				R           [][]float64 `json:"r_at_vertex_0"`
				Rank        []int       `json:"rank_r"`
				Localizable []bool
				Strong      bool      `json:"strongly_connected"`
				Polynomial  []float64 `json:"characteristic_polynomial"`
			}
		}
	}
	testutil.Fixture(t, "localizability", &f)
	for i, c := range f.Input.Cases {
		t.Run(c.Name, func(t *testing.T) {
			want, s := f.Expected.Cases[i], must(local.FromRows(c.Matrix))
			testutil.Close(t, "R", flat(must(s.R(0))), slices.Concat(want.R...), 1e-10)
			result := must(localize.Localize(t.Context(), s))
			if s.StronglyConnected() != want.Strong ||
				result.Everywhere() == slices.Contains(want.Localizable, false) || !result.Exact {
				t.Errorf("strongly connected %v, everywhere %v, exact %v",
					s.StronglyConnected(), result.Everywhere(), result.Exact)
			}
			states := must(s.Simulate(local.RandomState(s.Len(), 1), 4*s.Len()))
			for v, got := range result.Verdicts {
				if got.Rank != want.Rank[v] || got.Localizable != want.Localizable[v] ||
					got.Hautus != got.Localizable || got.Staircase != got.Localizable {
					t.Errorf("%+v, want rank %d", got, want.Rank[v])
				}
				model := must(local.Fit(t.Context(), states.RawRowView(v), local.Options{}))
				testutil.SameSpectrum(t, "seen and hidden", slices.Concat(model.Eigenvalues, got.Hidden),
					must(s.Eigenvalues()), 1e-4)
				if got.Localizable {
					testutil.Close(t, "polynomial", model.Polynomial(), want.Polynomial, 1e-10)
				}
			}
		})
	}
}

func TestLocalSpectrumFixture(t *testing.T) {
	var f struct {
		Input struct {
			Matrix     [][]float64
			X0, Signal []float64
		}
		Expected struct {
			Weights, B              []float64
			Eigenvalues, Amplitudes [][2]float64
			Trace, Determinant      float64
			R                       [][]float64
			Hidden                  []float64 `json:"hidden_state"`
		}
	}
	testutil.Fixture(t, "local_spectrum", &f)
	want, s := f.Expected, must(local.FromRows(f.Input.Matrix))
	testutil.Close(t, "signal", must(s.Simulate(f.Input.X0, len(f.Input.Signal))).RawRowView(0), f.Input.Signal, 1e-12)
	m := must(local.Fit(t.Context(), f.Input.Signal, local.Options{}))
	testutil.Close(t, "weights", m.Weights, want.Weights, 1e-8)
	testutil.Close(t, "trace and determinant", []float64{m.Trace(), m.Determinant()},
		[]float64{want.Trace, want.Determinant}, 1e-8)
	for i, value := range testutil.Complexes(want.Eigenvalues) {
		at := slices.IndexFunc(m.Eigenvalues, func(z complex128) bool { return cmplx.Abs(z-value) < 1e-8 })
		if at < 0 || !m.Determined[at] || !(cmplx.Abs(m.Components[at]-testutil.Complexes(want.Amplitudes)[i]) < 1e-8) {
			t.Errorf("eigenvalue %v with amplitude %v is not in %+v", value, want.Amplitudes[i], m)
		}
	}
	recovery := must(s.HiddenState(0, f.Input.Signal))
	testutil.Close(t, "R", flat(must(s.R(0))), slices.Concat(want.R...), 1e-8)
	testutil.Close(t, "b", recovery.B, want.B, 1e-8)
	testutil.Close(t, "hidden state", recovery.Hidden, want.Hidden, 1e-8)
}

func TestNonlinearLiftFixture(t *testing.T) {
	var f struct {
		Input struct {
			Alpha, Beta, Gamma []float64
			Epsilon            float64
			Coupling, X0       [][]float64
		}
		Expected struct {
			Matrix [][]float64 `json:"lifted_matrix"`
			Rank   []int       `json:"rank_r"`
			Signal []float64
		}
	}
	testutil.Fixture(t, "nonlinear_lift", &f)
	var units []local.Unit
	for i, alpha := range f.Input.Alpha {
		units = append(units, local.Unit{Alpha: alpha, Beta: f.Input.Beta[i], Gamma: f.Input.Gamma[i]})
	}
	want, coupled := f.Expected, must(local.NewCoupled(units, must(local.FromRows(f.Input.Coupling)), f.Input.Epsilon))
	signal := must(local.Iterate(coupled.Step, slices.Concat(f.Input.X0...), 80)).RawRowView(0)
	testutil.Close(t, "signal", signal, want.Signal, 1e-10)
	lifted := must(local.Lift(coupled.Step, coupled.Dimension(), coupled.Dictionary(), local.LiftOptions{}))
	testutil.Close(t, "lifted matrix", flat(lifted.System), slices.Concat(want.Matrix...), 1e-10)
	for v, verdict := range must(localize.Localize(t.Context(), lifted.System)).Verdicts {
		if verdict.Rank != want.Rank[v] {
			t.Errorf("%+v, want rank %d", verdict, want.Rank[v])
		}
	}
	m := must(local.Fit(t.Context(), signal[:50], local.Options{Order: 12}))
	testutil.Close(t, "from the start", must(m.Continue(signal[:12], 68)), signal[12:], 1e-4)
	testutil.Close(t, "from the end", must(m.Predict(30)), signal[50:], 1e-8)
}
