package dmd

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// rareBursts has bursts of a few snapshots, among empty ones. In each, one node calls
// three others in turn, and some random links fade.
func rareBursts(nodes, snapshots, bursts int) *temporal.Network {
	random := rng.New(4, 0)
	var b temporal.Builder
	for range bursts {
		start := random.IntN(snapshots - 3)
		for t := range 3 {
			b.Add(start+t, 0, t, float64(9-t))
		}
		for range 3 {
			from, to, weight := random.IntN(nodes), random.IntN(nodes), 1+random.ExpFloat64()
			for t := range 3 {
				b.Add(start+t, from, (to+t/2)%nodes, weight/float64(1+t))
			}
		}
	}
	return testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(nodes), Snapshots: snapshots}))
}

// weightsOf returns every weight of a network, with a row per snapshot.
func weightsOf(net *temporal.Network) *snap.Dense {
	out := snap.NewDense(net.Len(), len(net.Links()))
	var buf snap.Buffer
	for t := range net.Len() {
		index, weight := snap.Of(net).Row(t, &buf)
		for e, j := range index {
			out.Values(t)[j] = weight[e]
		}
	}
	return out
}

func TestRunsOfEmptySnapshotsGiveTheFitOfDenseStorage(t *testing.T) {
	net := rareBursts(12, 9000, 150)
	dense := snap.With(net, weightsOf(net))
	for _, opts := range []Options{
		{}, {Rank: 5}, {Rank: 4, Delays: 3}, {Rank: 4, Delays: 1, Centering: Mean}, {Rank: 3, Centering: None},
		{Energy: 0.2, HoldOut: 50}, {Rank: 4, TotalLeastSquares: true},
	} {
		what := fmt.Sprintf("%+v", opts)
		got, want := testutil.Must(Fit(t.Context(), net, opts)), testutil.Must(Fit(t.Context(), dense, opts))
		if runs, _ := got.shapes.Stored.Dims(); runs > net.Len()/4 && !opts.TotalLeastSquares {
			t.Errorf("%s: the shapes have %d rows", what, runs)
		}
		figures := func(r *Result) (all []float64) {
			for _, m := range r.Modes {
				all = append(all, real(m.Eigenvalue), imag(m.Eigenvalue), m.Amplitude, m.Energy, m.Residual)
			}
			all = append(all, weightsOf(testutil.Must(r.Forecast(3))).Data...)
			return append(all, r.RelativeError, r.Energy)
		}
		testutil.Close(t, what, figures(got), figures(want), 1e-7)

		// The record is longer than a block of powers, and the error comes from their products.
		testutil.Close(t, what+": error", []float64{got.RelativeError}, []float64{misfitOf(got)}, 1e-10)
	}
}

// A link that is never followed by another gives an eigenvalue 0, whose mode is only a rounding error.
func TestRelativeErrorIsThatOfTheReconstructionWhenModesVanish(t *testing.T) {
	for seed := range uint64(40) {
		random := rng.New(seed, 0)
		var b temporal.Builder
		for _, at := range []int{0, random.IntN(2), random.IntN(30)} {
			b.Add(at, random.IntN(4), random.IntN(4), 1+random.ExpFloat64())
			b.Add(at, random.IntN(4), random.IntN(4), 1+random.ExpFloat64())
		}
		net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(4), Snapshots: 30}))
		for _, centering := range []Centering{Affine, Mean, None} {
			got := testutil.Must(Fit(t.Context(), net, Options{FullRank: true, Centering: centering}))
			what := fmt.Sprint(seed, " ", centering)
			testutil.Close(t, what, []float64{got.RelativeError}, []float64{misfitOf(got)}, 1e-5)
		}
	}
}

// misfitOf returns the relative error of a directed network's reconstruction, from its weights.
func misfitOf(r *Result) float64 {
	rebuilt, data := weightsOf(testutil.Must(r.Reconstruct())), weightsOf(r.Network)
	var misfit mat.Dense
	fitted := mat.NewDense(r.Len(), data.Links, data.Data[:r.Len()*data.Links])
	misfit.Sub(mat.NewDense(r.Len(), data.Links, rebuilt.Data), fitted)
	if r.Options.Centering != None {
		fitted.Apply(func(_, j int, w float64) float64 { return w - r.data.Mean()[j] }, fitted)
	}
	return mat.Norm(&misfit, 2) / mat.Norm(fitted, 2)
}
