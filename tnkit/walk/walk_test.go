package walk_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/walk"
)

// graph returns a network whose first day has the links (source, target, weight)
// and whose second is empty. roles has F for a farm and R for a region.
func graph(roles string, links ...[3]float64) *temporal.Network {
	var b temporal.Builder
	for _, l := range links {
		b.Add(0, int(l[0]), int(l[1]), l[2])
	}
	net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(len(roles)), Snapshots: 2}))
	names := make([]string, len(roles))
	for i, role := range roles {
		names[i] = map[rune]string{'F': "farm", 'R': "region"}[role]
	}
	return testutil.Must(net.WithAttribute(hybrid.RoleAttribute, names))
}

func fit(t *testing.T, net *temporal.Network, opts walk.Options) *walk.Result {
	t.Helper()
	return testutil.Must(walk.Fit(t.Context(), net, opts))
}

func TestFixture(t *testing.T) {
	type answer struct {
		Pi           []float64
		Farm, Region float64
	}
	var fixture struct {
		Input struct {
			Cases []struct {
				Name  string
				Types []string
				Edges [][3]float64
			}
		}
		Expected struct {
			Cases []struct {
				Component answer `json:"lscc_renormalised"`
				Quasi     answer `json:"lscc_quasi_stationary"`
				Closed    answer `json:"closed_class"`
				Teleport  answer
			}
		}
	}
	testutil.Fixture(t, "pi_mass", &fixture)
	for i, c := range fixture.Input.Cases {
		e := fixture.Expected.Cases[i]
		for kind, want := range map[walk.Kind]answer{walk.Component: e.Component, walk.QuasiStationary: e.Quasi,
			walk.Closed: e.Closed, walk.Teleport: e.Teleport} {
			got := fit(t, graph(strings.Join(c.Types, ""), c.Edges...),
				walk.Options{Kind: kind, UniformRestart: kind == walk.Teleport})
			testutil.Close(t, fmt.Sprint(c.Name, " ", kind), append(got.Pi(0), got.Farm[0], got.Region[0]),
				append(want.Pi, want.Farm, want.Region), 1e-10)
		}
	}
}

func TestHalfRestartsOnTheLeakyTriangle(t *testing.T) {
	net := graph("FFRRF", [][3]float64{{0, 1, 1}, {1, 2, 1}, {2, 0, 1}, {2, 3, 1}, {3, 4, 1}, {4, 3, 1}}...)
	got := fit(t, net, walk.Options{Beta: 0.5, UniformRestart: true}).Pi(0)
	floats.Scale(225, got)
	testutil.Close(t, "225 π", got, []float64{33, 39, 42, 59, 52}, 1e-9)
}

func TestDeadEndsFollowTheRestartVector(t *testing.T) {
	got := fit(t, graph("FR", [3]float64{0, 1, 1}), walk.Options{Restart: map[string]float64{"0": 1}})
	testutil.Close(t, "π", got.Pi(0), []float64{1 / 1.85, 0.85 / 1.85}, 1e-11)
}

func TestLeakyComponentClosedClassAndEmptyDay(t *testing.T) {
	net := graph("FFFRR", [][3]float64{{0, 1, 1}, {1, 2, 1}, {2, 0, 1}, {2, 3, 1}, {3, 4, 1}, {4, 3, 1}}...)
	nan := math.NaN()
	component, closed := fit(t, net, walk.Options{Kind: walk.Component}), fit(t, net, walk.Options{Kind: walk.Closed})
	testutil.Close(t, "component", slices.Concat(component.Farm, component.Leak), []float64{1, nan, 1.0 / 6, nan},
		1e-11)
	testutil.Close(t, "closed class", slices.Concat(closed.Farm, closed.Leak), []float64{0, nan, 0, nan}, 1e-11)
	testutil.Close(t, "teleport", fit(t, net, walk.Options{}).Farm[1:], []float64{nan}, 0)
	if doubts := strings.Join(component.Doubts, " "); !strings.Contains(doubts, "leaks in 1 of 2") ||
		!strings.Contains(doubts, "undefined in 1 of 2") {
		t.Errorf("doubts: %s", doubts)
	}
	chain := fit(t, graph("FR", [3]float64{0, 1, 1}), walk.Options{Kind: walk.Closed})
	testutil.Close(t, "a closed class of one node", chain.Farm, []float64{nan, nan}, 0)
}

// denseTeleport solves (I − (1 − β)Pᵀ) x = v on the whole matrix, and scales x to sum 1.
func denseTeleport(a mat.Matrix, opts walk.Options) []float64 {
	n, _ := a.Dims()
	system, restart := mat.NewDense(n, n, nil), slices.Repeat([]float64{1}, n)
	for u := range n {
		row := mat.Row(nil, u, a)
		for v, w := range row {
			if u == v && !opts.SelfLoops {
				row[v] = 0
			} else if opts.Unweighted && w != 0 {
				row[v] = 1
			}
		}
		out := floats.Sum(row)
		for v, w := range row {
			if w > 0 {
				system.Set(v, u, -(1-opts.Beta)*w/out)
			}
		}
		system.Set(u, u, system.At(u, u)+1)
		if !opts.UniformRestart {
			restart[u] = out
		}
	}
	var x mat.VecDense
	if err := x.SolveVec(system, mat.NewVecDense(n, restart)); err != nil {
		panic(err)
	}
	x.ScaleVec(1/mat.Sum(&x), &x)
	return x.RawVector().Data
}

func TestIdleFarmsHaveNoMassAndNoShare(t *testing.T) {
	idle := fit(t, graph("FFFFFFRR", [3]float64{6, 7, 5}, [3]float64{0, 0, 9}), walk.Options{})
	testutil.Close(t, "idle farms", []float64{idle.Farm[0], idle.FarmShare[0]}, []float64{0, 0}, 0)
	// The restarts fall 1 : 9 on the farm and the first region, and each sends 0.85 of its mass on.
	busy := fit(t, graph("FFFFFFRR", [3]float64{0, 7, 1}, [3]float64{6, 7, 9}), walk.Options{})
	testutil.Close(t, "one farm", []float64{busy.Farm[0], busy.FarmShare[0]}, []float64{0.1 / 1.85, 0.05}, 1e-12)
}

func TestTeleportMatchesADenseSolve(t *testing.T) {
	for seed := range uint64(200) {
		r := rng.New(seed, 0)
		n := 2 + r.IntN(30)
		var b temporal.Builder
		b.Add(0, 0, 1, 1)
		for range r.IntN(4 * n) {
			b.Add(0, r.IntN(n), r.IntN(n), math.Exp(3*r.NormFloat64()))
		}
		net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(n), Snapshots: 1,
			Undirected: seed&1 != 0}))
		opts := walk.Options{Beta: []float64{0.15, 1, 1e-3, 0.6, 0.02}[seed%5], SelfLoops: seed&2 != 0,
			Unweighted: seed&4 != 0}
		opts.UniformRestart = seed&8 != 0
		got := fit(t, net, opts)
		testutil.Close(t, fmt.Sprint("seed ", seed), got.Pi(0), denseTeleport(net.Snapshot(0), opts), 1e-10)
		testutil.Close(t, "the mean of one snapshot", got.MeanPi(), got.Pi(0), 1e-14)
		if !math.IsNaN(got.Farm[0]) {
			t.Fatalf("a network without farms has farm mass %g", got.Farm[0])
		}
	}
}

// A long ring and a long path have closed forms, and mix slowly.
func TestSlowChainsAreSolvedAccurately(t *testing.T) {
	const n = 600
	var cycle, drift [][3]float64
	want := make([]float64, n)
	for i := 0.0; i < n; i++ {
		cycle = append(cycle, [3]float64{i, math.Mod(i+1, n), 1 + i})
		if i+1 < n {
			drift = append(drift, [3]float64{i, i + 1, 1.01}, [3]float64{i + 1, i, 1})
		}
		want[int(i)] = 2.01 * math.Pow(1.01, i-1) // detailed balance
	}
	want[0], want[n-1] = 1, math.Pow(1.01, n-2)
	floats.Scale(1/floats.Sum(want), want)
	roles := strings.Repeat("F", n)
	testutil.Close(t, "cycle", fit(t, graph(roles, cycle...), walk.Options{Kind: walk.Closed}).Pi(0),
		slices.Repeat([]float64{1.0 / n}, n), 1e-12)
	testutil.Close(t, "drift", fit(t, graph(roles, drift...), walk.Options{Kind: walk.Closed}).Pi(0), want, 1e-12)

	// Two pairs exchange walkers once in 1e14 steps, three times as readily one way.
	pairs := graph("FFRR", [][3]float64{{0, 1, 1}, {1, 0, 1}, {2, 3, 5}, {3, 2, 5}, {1, 2, 3e-14}, {3, 0, 5e-14}}...)
	testutil.Close(t, "faint links", fit(t, pairs, walk.Options{Kind: walk.Component}).Farm[:1], []float64{0.25}, 1e-10)
}

// On an undirected network the default walk's distribution is that of the
// strengths. In so large a chain rounding makes the flows drift in every sweep.
func TestALongTwoWayChainSettles(t *testing.T) {
	const n = 100_000
	var b temporal.Builder
	r, want := rng.New(1, 0), make([]float64, n)
	for i := range n - 1 {
		weight := float64(1 + r.IntN(120))
		b.Add(0, i, i+1, weight)
		want[i], want[i+1] = want[i]+weight, weight
	}
	floats.Scale(1/floats.Sum(want), want)
	net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(n), Snapshots: 1, Undirected: true}))
	testutil.Close(t, "π", fit(t, net, walk.Options{}).Pi(0), want, 1e-14)
}

func TestUnitsOfWeightDoNotMatter(t *testing.T) {
	for _, kind := range []walk.Kind{walk.Teleport, walk.Component, walk.QuasiStationary} {
		var masses []float64
		for _, u := range []float64{1, 1e-300, 4e307} {
			net := graph("FRRF", [][3]float64{{0, 1, u}, {1, 0, 2 * u}, {1, 2, 3 * u}, {2, 0, u}, {2, 3, 4 * u}}...)
			masses = append(masses, fit(t, net, walk.Options{Kind: kind}).Farm[0])
		}
		if !(floats.Max(masses)-floats.Min(masses) < 1e-10) || floats.HasNaN(masses) {
			t.Errorf("%s: farm masses %v", kind, masses)
		}
	}
}

func TestTiesGoToTheHeaviestComponent(t *testing.T) {
	got := fit(t, graph("FFRR", [][3]float64{{0, 1, 1}, {1, 0, 1}, {2, 3, 2}, {3, 2, 1}}...),
		walk.Options{Kind: walk.Component})
	if got.Farm[0] != 0 || !strings.Contains(strings.Join(got.Doubts, " "), "share the largest size") {
		t.Errorf("farm mass %g, doubts %q", got.Farm[0], got.Doubts)
	}
}

func TestFitSaysWhatIsWrong(t *testing.T) {
	if _, err := walk.Fit(t.Context(), nil, walk.Options{}); err == nil {
		t.Error("a walk on no network is no error")
	}
	net := graph("FR", [3]float64{0, 1, -2})
	for want, opts := range map[string]walk.Options{
		`from "0" to "1" at time 0 has weight -2`: {},
		`not "lazy"`:            {Kind: "lazy"},
		`(0, 1], not 1.5`:       {Beta: 1.5},
		`never restarts`:        {Kind: walk.Closed, Beta: 0.1},
		`not both`:              {UniformRestart: true, Restart: map[string]float64{"0": 1}},
		`cannot restart at "z"`: {Restart: map[string]float64{"z": 1}},
		`add up to 0`:           {Restart: map[string]float64{"0": 0}},
	} {
		if _, err := walk.Fit(t.Context(), net, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func ExampleFit() {
	// Three farms in a ring leak into two regions that trade with each other.
	var b temporal.Builder
	for _, link := range [][2]int{{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 4}, {4, 3}} {
		b.Add(0, link[0], link[1], 1)
	}
	net, _ := b.Build(temporal.Spec{Labels: []string{"F1", "F2", "F3", "R1", "R2"}, Snapshots: 1})
	net, _ = hybrid.Mark(net, "R0", 3)

	for _, kind := range []walk.Kind{walk.Teleport, walk.Component, walk.Closed} {
		result, _ := walk.Fit(context.Background(), net, walk.Options{Kind: kind})
		fmt.Printf("%s: farm mass %.3f, leak %.3f\n", kind, result.Farm[0], result.Leak[0])
	}
	// Output:
	// teleport: farm mass 0.301, leak 0.000
	// component: farm mass 1.000, leak 0.167
	// closed: farm mass 0.000, leak 0.000
}
