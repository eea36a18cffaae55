package temporal

import (
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

func TestBuilderAgreesWithAMap(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for i, c := range []struct {
		nodes, snapshots, links int
		weighted, sorted        bool
	}{
		{1, 1, 0, false, false}, {1, 1, 5, false, false}, {2, 300, 100, true, true}, {65, 7, 9000, false, true},
		{30, 3, 110_000, true, false}, {100_000, 5000, 110_000, false, false},
	} {
		for _, undirected := range []bool{false, true} {
			random, want := rng.New(1, uint64(i)), map[[3]int]float64{}
			var b Builder
			for k := range c.links {
				at, u, v, w := random.IntN(c.snapshots), random.IntN(c.nodes), random.IntN(c.nodes), 1.0
				if c.sorted {
					at = k * c.snapshots / c.links
				}
				if c.weighted && k > c.links/2 {
					w = float64(random.IntN(5) - 2)
				}
				if b.Add(at, u, v, w); undirected {
					u, v = min(u, v), max(u, v)
				}
				want[[3]int{at, u, v}] += w
			}
			net := testutil.Must(
				b.Build(Spec{Labels: Numbered(c.nodes), Snapshots: c.snapshots, Undirected: undirected}),
			)
			got := map[[3]int]float64{}
			for at := range net.Len() {
				for l, w := range net.Snapshot(at).Edges() {
					got[[3]int{at, int(l.From), int(l.To)}] = w
				}
			}
			if !maps.Equal(got, want) || !slices.IsSortedFunc(net.Links(), Link.Compare) {
				t.Errorf("case %d, undirected %v: %d links, want %d", i, undirected, len(got), len(want))
			}
		}
	}
}

func TestSumsDoNotDependOnOrder(t *testing.T) {
	sum := func(weights ...float64) float64 {
		var b Builder
		for _, w := range weights {
			b.Add(0, 0, 0, w)
		}
		return testutil.Must(b.Build(Spec{Labels: Numbered(1), Snapshots: 1})).Snapshot(0).At(0, 0)
	}
	if a, b := sum(0.1, 0.2, 0.3), sum(0.3, 0.2, 0.1); a != b {
		t.Errorf("%v and %v", a, b)
	}
}

// sample returns random matrices and their network, with nodes a to e.
func sample(axis Axis) ([]mat.Matrix, *Network) {
	random, matrices := rng.New(2, 0), make([]mat.Matrix, 7)
	for t := range matrices {
		a := mat.NewDense(5, 5, nil)
		a.Apply(func(int, int, float64) float64 { return float64(random.IntN(2) * (random.IntN(7) - 3)) }, a)
		matrices[t] = a
	}
	net := testutil.Must(FromMatrices(Spec{Labels: strings.Split("abcde", ""), Axis: axis}, matrices))
	return matrices, testutil.Must(net.WithAttribute("team", strings.Split("xyxyz", "")))
}

func TestTransformsAgreeWithDenseArithmetic(t *testing.T) {
	a, net := sample(Axis{Start: 10, Step: 0.1, Unit: Hour})
	symmetric := testutil.Must(net.Symmetrised())
	for name, c := range map[string]struct {
		got   *Network
		shape string // nodes, their teams, snapshots, and the start of snapshot 1
		want  func(t, u, v int) float64
	}{
		"window": {testutil.Must(net.Window(2, 5)), "abcde xyxyz 3 10.3", func(t, u, v int) float64 {
			return a[t+2].At(u, v)
		}},
		"between": {testutil.Must(net.Between("10.3", "10.6")), "abcde xyxyz 3 10.4", func(t, u, v int) float64 {
			return a[t+3].At(u, v)
		}},
		"subset": {testutil.Must(net.Subset("e", "b")), "eb zy 7 10.1", func(t, u, v int) float64 {
			return a[t].At(4-3*u, 4-3*v)
		}},
		"where": {testutil.Must(net.Where("team", "x", "z")), "ace xxz 7 10.1", func(t, u, v int) float64 {
			return a[t].At(2*u, 2*v)
		}},
		"binary": {symmetric.Binary(), "abcde xyxyz 7 10.1", func(t, u, v int) float64 {
			return min(1, math.Abs(symmetric.Snapshot(t).At(u, v)))
		}},
		"coarsen": {testutil.Must(net.Coarsen(3)), "abcde xyxyz 3 10.3", func(t, u, v int) (sum float64) {
			for _, m := range a[3*t : min(7, 3*t+3)] {
				sum += m.At(u, v)
			}
			return sum
		}},
		"symmetrised": {symmetric, "abcde xyxyz 7 10.1", func(t, u, v int) float64 {
			if u == v {
				return a[t].At(u, u)
			}
			return a[t].At(u, v) + a[t].At(v, u)
		}},
	} {
		teams := strings.Join(testutil.Must(c.got.Attribute("team")), "")
		labels := strings.Join(c.got.Labels(), "")
		if shape := fmt.Sprintf("%s %s %d %s", labels, teams, c.got.Len(), c.got.Axis().Label(1)); shape != c.shape {
			t.Fatalf("%s: %s, want %s", name, shape, c.shape)
		}
		for k := range c.got.Len() {
			want := mat.NewDense(c.got.Nodes(), c.got.Nodes(), nil)
			want.Apply(func(u, v int, _ float64) float64 { return c.want(k, u, v) }, want)
			if !mat.Equal(c.got.Snapshot(k), want) {
				t.Errorf("%s: snapshot %d differs", name, k)
			}
		}
		if c.got.Equal(net) || !c.got.Equal(c.got) {
			t.Errorf("%s: Equal does not tell it from the original", name)
		}
	}
}

// The first row decides between the dense route and the builder.
func TestEveryRouteFromMatricesGivesTheSameNetwork(t *testing.T) {
	for _, undirected := range []bool{false, true} {
		for _, first := range []float64{0, 2.5} {
			matrices, _ := sample(Axis{})
			var b Builder
			for k, a := range matrices {
				a := a.(*mat.Dense)
				a.SetRow(0, []float64{0, first, first, first, first})
				if undirected {
					a.Add(a, mat.DenseCopyOf(a.T()))
					a.SetRow(0, []float64{0, first, first, first, first})
					a.SetCol(0, []float64{0, first, first, first, first})
				}
				for i, w := range a.RawMatrix().Data {
					if w != 0 && (!undirected || i/5 <= i%5) {
						b.Add(k, i/5, i%5, w)
					}
				}
			}
			spec := Spec{Labels: Numbered(5), Snapshots: len(matrices), Undirected: undirected}
			want, got := testutil.Must(b.Build(spec)), testutil.Must(FromMatrices(spec, matrices))
			views := make([]mat.Matrix, want.Len())
			for k := range views {
				views[k] = want.Snapshot(k)
			}
			if !got.Equal(want) || !slices.Equal(got.Links(), want.Links()) ||
				!testutil.Must(FromMatrices(spec, views)).Equal(want) {
				t.Errorf("undirected %v, first row of %g: the networks differ", undirected, first)
			}
			for _, w := range []float64{99, math.Inf(1)} {
				matrices[3].(*mat.Dense).Set(4, 1, w)
				if _, err := FromMatrices(spec, matrices); (err != nil) != (undirected || w > 99) {
					t.Errorf("undirected %v, first row of %g, one weight of %g: %v", undirected, first, w, err)
				}
			}
		}
	}
}

func TestDatesSurviveClockChanges(t *testing.T) {
	zone := testutil.Must(time.LoadLocation("Europe/Amsterdam"))
	axis := Axis{Unit: Day, Origin: time.Date(2019, 3, 29, 0, 0, 0, 0, zone)}
	if length := axis.Date(3).Sub(axis.Date(2)); length != 23*time.Hour || axis.Label(3) != "2019-04-01" {
		t.Errorf("31 March has %v and is followed by %s", length, axis.Label(3))
	}
	got := []int{axis.Index(axis.Date(3).Add(-1)), axis.Index(axis.Date(3)), axis.Index(axis.Date(-1))}
	if !slices.Equal(got, []int{2, 3, -1}) {
		t.Errorf("indices %v", got)
	}
	_, net := sample(axis)
	if part := testutil.Must(net.Between("31 March 2019", "2019-04-01T22:00Z")); part.Len() != 2 ||
		part.Axis().Label(0) != "2019-03-31" {
		t.Errorf("%d days from %s", part.Len(), part.Axis().Label(0))
	}
}

func TestGraphs(t *testing.T) {
	_, directed := sample(Axis{})
	for _, net := range []*Network{directed, testutil.Must(directed.Symmetrised())} {
		graphs := make([]graph.Graph, net.Len())
		for k := range graphs {
			graphs[k] = net.Snapshot(k).Graph()
		}
		again := testutil.Must(FromGraphs(Axis{}, graphs))
		for k := range graphs {
			want := mat.DenseCopyOf(net.Snapshot(k))
			for u := range net.Nodes() {
				want.Set(u, u, 0)
			}
			if again.Directed() != net.Directed() || !mat.Equal(again.Snapshot(k), want) {
				t.Errorf("directed %v: snapshot %d does not come back", net.Directed(), k)
			}
		}
	}
	plain := simple.NewUndirectedGraph()
	plain.SetEdge(simple.Edge{F: simple.Node(10), T: simple.Node(-3)})
	if net := testutil.Must(FromGraphs(Axis{}, []graph.Graph{plain})); net.Label(0) != "-3" ||
		net.Snapshot(0).At(1, 0) != 1 {
		t.Errorf("a plain graph gave %v", net)
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	a, net := sample(Axis{})
	fail := func(_ *Network, err error) error { return err }
	build := func(spec Spec, t, from int, w float64) error {
		var b Builder
		b.Add(t, from, 0, w)
		return fail(b.Build(spec))
	}
	two := Spec{Labels: []string{"a", "b"}, Snapshots: 2}
	for phrase, err := range map[string]error{
		`from "b" to "a" at time 1 has weight NaN`: build(two, 1, 1, math.NaN()),
		"snapshot 2 lies outside":                  build(two, 2, 0, 1),
		"node -1":                                  build(two, 0, -1, 1),
		`two nodes are named "a"`:                  build(Spec{Labels: []string{"a", "b", "a"}, Snapshots: 1}, 0, 0, 1),
		"needs a unit": build(Spec{
			Labels: two.Labels, Snapshots: 1, Axis: Axis{Origin: time.Now()},
		}, 0, 0, 1),
		"not symmetric": fail(FromMatrices(Spec{Undirected: true}, a)),
		"matrix 1 is 2 × 3": fail(FromMatrices(Spec{}, []mat.Matrix{
			a[0], mat.NewDense(2, 3, nil),
		})),
		"at least one matrix":  fail(FromMatrices(Spec{}, nil)),
		"≤ 7":                  fail(net.Window(3, 8)),
		"number of steps":      fail(net.Between("2019-01-01", "")),
		"from 0 to 6":          fail(net.Between("7", "")),
		`no node is named "q"`: fail(net.Subset("q")),
		`they have ["team"]`:   fail(net.Where("class", "x")),
		"not 0":                fail(net.Coarsen(0)),
	} {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	for _, size := range [][3]int{{69, 10, 2000}, {50, 20_000, 1e6}, {100_000, 365, 1e6}} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			spec, random := Spec{Labels: Numbered(size[0]), Snapshots: size[1]}, rng.New(3, 0)
			for b.Loop() {
				var builder Builder
				for range size[2] {
					builder.Add(random.IntN(size[1]), random.IntN(size[0]), random.IntN(size[0]), 1)
				}
				testutil.Must(builder.Build(spec))
			}
		})
	}
}
