package gram

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func network(nodes, snapshots int, undirected bool, weight func(t, u, v int) float64) *temporal.Network {
	var b temporal.Builder
	for t := range snapshots {
		for u := range nodes {
			for v := range nodes {
				if w := weight(t, u, v); w != 0 && (!undirected || u <= v) {
					b.Add(t, u, v, w)
				}
			}
		}
	}
	return testutil.Must(
		b.Build(temporal.Spec{Labels: temporal.Numbered(nodes), Snapshots: snapshots, Undirected: undirected}),
	)
}

// hankel builds H from whole adjacency matrices.
func hankel(net *temporal.Network, rows int, centred bool, req Request) (h *mat.Dense, used int) {
	n := net.Nodes()
	y := mat.NewDense(rows, n*n, nil)
	for t := range rows {
		y.SetRow(t, mat.DenseCopyOf(net.Snapshot(t)).RawMatrix().Data)
	}
	if centred {
		Centre(y, rows)
	}
	used = rows - req.Delays
	h = mat.NewDense(used, n*n*(req.Delays+1), nil)
	for s := range req.Delays + 1 {
		Columns(h, s*n*n, (s+1)*n*n).Copy(Rows(y, s, s+used))
	}
	if req.SkipLast {
		used--
	}
	if req.Centre {
		Centre(h, used)
	}
	return h, used
}

func TestEveryLayoutAndRouteAgreesWithAPlainSVD(t *testing.T) {
	layouts := map[string]func(r *rand.Rand, u, v int) float64{
		"*snap.Bits":  func(r *rand.Rand, _, _ int) float64 { return float64(r.IntN(2)) },
		"*snap.Dense": func(r *rand.Rand, _, _ int) float64 { return 3 + r.NormFloat64() },
		"*snap.Sparse": func(r *rand.Rand, u, v int) float64 {
			if r.IntN(6) == 0 || u+v == 1 {
				return 1 + r.Float64()
			}
			return 0
		},
	}
	requests := []Request{
		{Centre: true},
		{SkipLast: true},
		{SkipLast: true, Centre: true},
		{SkipLast: true, Delays: 1},
		{SkipLast: true, Delays: 9},
		{SkipLast: true, Centre: true, Delays: 2},
	}
	for name, weight := range layouts {
		for i, size := range [][2]int{{15, 23}, {5, 211}, {12, 31}, {4, 70}} {
			random := rng.New(1, uint64(i))
			net := network(size[0], size[1]+2, i >= 2, func(t, u, v int) float64 {
				if i == 2 && t%16 > 10 { // a run of empty snapshots
					return 0
				}
				return weight(random, u, v)
			})
			if got := fmt.Sprintf("%T", snap.Of(net)); got != name {
				t.Fatalf("the network is stored as %s, not %s", got, name)
			}
			for j, req := range requests {
				req.Count = 3
				centred := j != 1 && j != 4
				h, used := hankel(net, size[1], centred, req)
				var svd mat.SVD
				var v, scores mat.Dense
				svd.Factorize(Rows(h, 0, used), mat.SVDThin)
				svd.VTo(&v)
				scores.Mul(h, Columns(&v, 0, 3))
				singular, norm := svd.Values(nil), mat.Norm(Rows(h, 0, used), 2)
				if req.Delays == 0 {
					checkLinkEnergies(t, net, size[1], centred)
				}
				for way := direct; way <= byProducts; way++ {
					if way == byLinks && req.Delays > 0 {
						continue
					}
					what := fmt.Sprintf("%s %v, request %d, route %d", name, size, j, way)
					d := testutil.Must(New(net, size[1], centred))
					d.forced = way
					b := testutil.Must(d.Decompose(t.Context(), req))
					if way != direct && d.factor != nil {
						t.Errorf("%s: well-conditioned data took the accurate route", what)
					}
					testutil.Close(t, what+": total", []float64{b.Total / (norm * norm)}, []float64{1}, 1e-12)
					for k, value := range b.Values {
						testutil.Close(
							t,
							what+": value",
							[]float64{math.Sqrt(value) / singular[k]},
							[]float64{1},
							1e-11,
						)
						got, want := mat.VecDenseCopyOf(b.Scores.Dense().ColView(k)), scores.ColView(k)
						got.ScaleVec(math.Copysign(1, mat.Dot(got, want)), got)
						testutil.Close(t, what+": scores", got.RawVector().Data, mat.Col(nil, 0, want), 1e-7)
					}
				}
			}
		}
	}
}

func checkLinkEnergies(t *testing.T, net *temporal.Network, rows int, centred bool) {
	y, _ := hankel(net, rows, centred, Request{})
	var want []float64
	for _, l := range net.Links() {
		series := y.ColView(int(l.From)*net.Nodes() + int(l.To))
		want = append(want, mat.Dot(series, series))
		if !net.Directed() && l.From != l.To {
			want[len(want)-1] *= 2
		}
	}
	testutil.Close(t, "link energies", testutil.Must(New(net, rows, centred)).LinkEnergies(), want, 1e-10)
}

// waves has one orthogonal pattern of links for each amplitude, and so those
// singular values, times √(snapshots/2).
func waves(nodes, snapshots int, offset float64, amplitudes ...float64) *temporal.Network {
	n := float64(nodes * nodes)
	return network(nodes, snapshots, false, func(t, u, v int) float64 {
		w := 0.0
		for k, a := range amplitudes {
			turn := 2 * math.Pi * float64(k+1)
			w += a * math.Cos(
				turn*float64(t)/float64(snapshots),
			) * math.Sqrt(
				2/n,
			) * math.Cos(
				turn*(float64(u*nodes+v)+0.3)/n,
			)
		}
		return offset + w
	})
}

func TestWeakDirectionsSurviveOnEveryRoute(t *testing.T) {
	for _, amplitudes := range [][]float64{{1, 0.5}, {1, 1e-5}, {1, 1e-9}, {1, 1e-4, 1e-10}} {
		for way := direct; way <= byProducts; way++ {
			d := testutil.Must(New(waves(9, 60, 0, amplitudes...), 60, true))
			d.forced = way
			b := testutil.Must(d.Decompose(t.Context(), Request{Centre: true, Count: 5}))
			if len(b.Values) != len(amplitudes) || !b.Complete {
				t.Fatalf("%v, route %d: values %v, complete %v", amplitudes, way, b.Values, b.Complete)
			}
			for k, a := range amplitudes {
				testutil.Close(
					t,
					fmt.Sprint(amplitudes, way),
					[]float64{math.Sqrt(b.Values[k] / 30)},
					[]float64{a},
					1e-14,
				)
			}
			if amplitudes[1] == 0.5 && way != direct && d.factor != nil {
				t.Errorf("route %d: exact zeros took the accurate route", way)
			}
		}
	}
}

func TestSubspaceIterationFindsWeakDirections(t *testing.T) {
	d := testutil.Must(New(waves(9, 60, 0, 1, 1e-9), 60, true))
	if err := d.compress(t.Context(), 6); err != nil {
		t.Fatal(err)
	}
	var svd mat.SVD
	svd.Factorize(d.factor, mat.SVDNone)
	testutil.Close(t, "singular values", svd.Values(nil)[:3], []float64{math.Sqrt(30), 1e-9 * math.Sqrt(30), 0}, 1e-14)
}

func TestALargeMeanCostsNoAccuracy(t *testing.T) {
	values := func(offset float64, sparse bool, way route) []float64 {
		random := rng.New(2, 0)
		net := network(9, 40, false, func(_, u, v int) float64 {
			w := float64(1 + random.IntN(9))
			if !sparse || u == v {
				return offset + w
			}
			return w * float64(random.IntN(8)/7)
		})
		if _, is := snap.Of(net).(*snap.Sparse); is != sparse {
			t.Fatalf("stored as %T", snap.Of(net))
		}
		d := testutil.Must(New(net, 40, true))
		d.forced = way
		return testutil.Must(d.Decompose(t.Context(), Request{Centre: true, Count: 3})).Values
	}
	for way := direct; way <= byProducts; way++ {
		for _, sparse := range []bool{false, true} {
			testutil.Close(
				t,
				fmt.Sprint("route ", way, sparse),
				values(1e9, sparse, way),
				values(0, sparse, direct),
				1e-8,
			)
		}
	}
}

func TestEqualSnapshotsHaveNoVariation(t *testing.T) {
	for _, w := range []float64{1, 0.1, 1e9 + 0.1} {
		for way := direct; way <= byProducts; way++ {
			d := testutil.Must(New(network(7, 30, false, func(_, _, _ int) float64 { return w }), 30, true))
			d.forced = way
			if _, err := d.Decompose(t.Context(), Request{Centre: true, Count: 2}); !errors.Is(err, ErrNoVariation) {
				t.Errorf("weight %g, route %d: %v", w, way, err)
			}
		}
	}
}

func TestWeightsWhoseSquaresDoNotExist(t *testing.T) {
	for _, unit := range []float64{1e200, 1e-200} {
		d := testutil.Must(New(network(2, 9, false, func(t, u, _ int) float64 { return unit * float64(t+u) }), 9, true))
		if _, err := d.Decompose(t.Context(), Request{Centre: true, Count: 2}); !errors.Is(err, errRange) {
			t.Errorf("unit %g: %v", unit, err)
		}
	}
}

func TestReachingNeverOverestimates(t *testing.T) {
	values := []float64{8, 4, 2, 2, 2, 1, 1}
	for _, c := range []struct {
		known int
		share float64
		want  int
	}{{7, 0.6, 2}, {7, 0.9, 5}, {3, 0.9, 5}, {2, 0.9, 3}, {3, 1, 6}, {7, 1, 7}} {
		b := Basis{Values: values[:c.known], Total: 20, Free: 7, Complete: c.known == 7}
		if got := b.Reaching(c.share); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestSearchStaysWithTheIterationWhenItCouldReachTheShare(t *testing.T) {
	const snapshots, nodes, found, needed = 4000, 60, 24, 55
	r := rng.New(1, 0)
	var b temporal.Builder
	for range 2 * snapshots {
		b.Add(r.IntN(snapshots), r.IntN(nodes), r.IntN(nodes), 1+r.ExpFloat64())
	}
	net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(nodes), Snapshots: snapshots}))
	e := testutil.Must(New(net, snapshots, true)).whole()
	if next := e.nextCount(found, needed); next <= needed || e.route(next) != byProducts {
		t.Errorf("the next count is %d, by route %d", next, e.route(next))
	}
}
