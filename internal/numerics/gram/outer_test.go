package gram

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// scattered has a few random links in two snapshots out of three.
func scattered(nodes, snapshots int) *temporal.Network {
	random := rng.New(1, 0)
	var b temporal.Builder
	for t := range snapshots {
		for range 3 * min(1, t%3) {
			b.Add(t, random.IntN(nodes), random.IntN(nodes), 1+random.Float64()/10)
		}
	}
	return testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(nodes), Snapshots: snapshots}))
}

func TestALongSparseRecordGivesTrueEigenpairs(t *testing.T) {
	// With no empty snapshot and few repeats, the damped range does not begin at 0.
	nonEmpty := scattered(3000, 2*filterOrder)
	filled := testutil.Must(nonEmpty.Remaining(true, nil))
	checkEigenpairs(t, snap.With(nonEmpty, snap.Select(snap.Of(nonEmpty), filled)))
	checkEigenpairs(t, scattered(300, 2*filterOrder))
}

func checkEigenpairs(t *testing.T, net *temporal.Network) {
	const k = 3
	d := testutil.Must(New(net, net.Len(), true))
	b := testutil.Must(d.Decompose(t.Context(), Request{Centre: true, Count: k}))
	o := d.LinkSeries().outerSum(nil)
	want, _, err := linalg.Leading(t.Context(), o.apply, len(o.length), k)
	testutil.Close(t, "values, with and without the polynomial", b.Values, testutil.Must(want, err), 1e-10)
	images := d.square(b.Scores)
	for i, value := range b.Values {
		scores := mat.Col(nil, i, b.Scores)
		floats.Scale(value, scores)
		testutil.Close(t, "image", mat.Col(nil, i, images), scores, 1e-7)
	}
}

func TestRoughValuesAreLowByAFewPercentAtMost(t *testing.T) {
	net := scattered(25, 600)
	d := testutil.Must(New(net, net.Len(), true))
	exact := testutil.Must(d.Decompose(t.Context(), Request{Centre: true, Count: 10})).Values
	rough, _, err := d.Rough(t.Context(), 10)
	for _, values := range [][]float64{testutil.Must(rough, err), testutil.Must(d.RoughValues(t.Context(), 10))} {
		if floats.Div(values, exact); floats.Max(values) > 1+1e-12 || floats.Min(values) < 0.93 {
			t.Errorf("rough over exact: %.3f", values)
		}
	}
}
