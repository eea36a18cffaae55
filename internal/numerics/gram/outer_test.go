package gram

import (
	"fmt"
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
	for delays := range 2 {
		checkEigenpairs(t, snap.With(nonEmpty, snap.Select(snap.Of(nonEmpty), filled)), delays)
		checkEigenpairs(t, scattered(300, 2*filterOrder), delays)
	}
}

func checkEigenpairs(t *testing.T, net *temporal.Network, delays int) {
	const k = 3
	d := testutil.Must(New(net, net.Len(), true))
	req, rows := Request{Centre: true, Count: k, Delays: delays}, net.Len()-delays
	b := testutil.Must(d.Decompose(t.Context(), req))
	e := embedding{Data: d, Request: req, all: rows, used: rows}
	o := e.short()
	want, _, err := linalg.Leading(t.Context(), o.apply, o.order(), k)
	testutil.Close(t, "values, with and without the polynomial", b.Values, testutil.Must(want, err), 1e-10)
	images := mat.NewDense(rows, k, nil)
	e.operator(images, b.Scores.Dense())
	for i, value := range b.Values {
		scores := mat.Col(nil, i, b.Scores.Dense())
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

func TestTheShortOperatorIsTheEmbeddingsGramMatrix(t *testing.T) {
	const snapshots = 60
	for seed := range 40 {
		random := rng.New(2, uint64(seed))
		busy := []float64{0.1, 0.3, 1}[seed%3]
		var b temporal.Builder
		for t := range snapshots {
			if random.Float64() < busy || t == seed {
				b.Add(t, random.IntN(5), random.IntN(5), 1+random.Float64())
				b.Add(t, 0, seed%2*(t%5), 2)
			}
		}
		spec := temporal.Spec{Labels: temporal.Numbered(5), Snapshots: snapshots, Undirected: seed%4 == 0}
		net, centred := testutil.Must(b.Build(spec)), random.IntN(3) > 0
		req := Request{Delays: random.IntN(5), SkipLast: random.IntN(2) == 0, Centre: random.IntN(2) == 0}
		h, used := hankel(net, snapshots, centred, req)
		e := embedding{Data: testutil.Must(New(net, snapshots, centred)), Request: req, used: used}
		if !e.IsSparse() {
			t.Fatal("the links are not laid out as lists")
		}
		op := e.short()
		x, image := gaussian(op.order(), 11), mat.NewDense(op.order(), 11, nil)
		op.apply(image, x)
		var want mat.Dense
		want.Product(Rows(h, 0, used), Rows(h, 0, used).T(), op.expanded(x).Dense())
		what := fmt.Sprintf("seed %d, %+v", seed, req)
		testutil.Close(t, what, op.expanded(image).Dense().RawMatrix().Data, want.RawMatrix().Data, 1e-10)
		testutil.Close(t, what+": norm", []float64{frobenius(image)}, []float64{mat.Norm(&want, 2)}, 1e-10)
	}
}
