package magnetic_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

type link struct {
	from, to int
	weight   float64
}

// network has a directed snapshot for each list of links.
func network(n int, snapshots ...[]link) *temporal.Network {
	var b temporal.Builder
	for t, links := range snapshots {
		for _, l := range links {
			b.Add(t, l.from, l.to, l.weight)
		}
	}
	return testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(n), Snapshots: len(snapshots)}))
}

func fit(net *temporal.Network, opts magnetic.Options) *magnetic.Result {
	return testutil.Must(magnetic.Fit(context.Background(), net, opts))
}

func cycle(first, n int) (links []link) {
	for i := range n {
		links = append(links, link{first + i, first + (i+1)%n, 1})
	}
	return links
}

// cycleSpectrum is that of n links with the phase theta.
func cycleSpectrum(n int, theta float64) (values []float64) {
	for k := range n {
		values = append(values, 1-math.Cos(theta+2*math.Pi*float64(k)/float64(n)))
	}
	slices.Sort(values)
	return values
}

func randomLinks(r *rand.Rand, n, count int) (links []link) {
	for range count {
		links = append(links, link{r.IntN(n), r.IntN(n), float64(1 + r.IntN(4))})
	}
	return links
}

// definition computes a whole spectrum from the formula, in the real form of
// twice the order, which has every eigenvalue twice.
func definition(snapshot mat.Matrix, opts magnetic.Options) []float64 {
	a := mat.DenseCopyOf(snapshot)
	a.Apply(func(u, v int, w float64) float64 {
		if u == v && !opts.SelfLoops {
			return 0
		}
		if opts.Unweighted {
			return math.Ceil(min(w, 1))
		}
		return w
	}, a)
	n, _ := a.Dims()
	degree, idle := make([]float64, n), 0
	for u := range n {
		if degree[u] = mat.Sum(a.RowView(u)) + mat.Sum(a.ColView(u)); degree[u] == 0 && !opts.AllNodes {
			idle++
		}
	}
	l := mat.NewSymDense(2*n, nil)
	for u := range n {
		for v := range n {
			var entry complex128
			if sum := a.At(u, v) + a.At(v, u); sum > 0 {
				turn := (a.At(u, v) - a.At(v, u)) / sum
				if opts.SignPhase && turn != 0 {
					turn /= math.Abs(turn)
				}
				entry = -cmplx.Rect(sum/math.Sqrt(degree[u]*degree[v]), 2*math.Pi**opts.Charge*turn)
			}
			if u == v && degree[u] > 0 {
				entry++
			}
			l.SetSym(u, v, real(entry))
			l.SetSym(n+u, n+v, real(entry))
			l.SetSym(n+u, v, imag(entry))
		}
	}
	var eigen mat.EigenSym
	eigen.Factorize(l, false)
	twice, values := eigen.Values(nil), []float64{}
	for i := idle; i < n; i++ {
		values = append(values, twice[2*i])
	}
	return values
}

func TestFixture(t *testing.T) {
	var f struct {
		Input struct {
			Cases []struct {
				Name      string
				Adjacency [][]float64
				Q         float64
			}
		}
		Expected struct {
			Cases []struct {
				Isolated int
				Weighted []float64 `json:"weighted_phase"`
				Sign     []float64 `json:"sign_phase"`
			}
		}
		Tolerance struct{ Absolute float64 }
	}
	if testutil.Fixture(t, "magnetic", &f); len(f.Input.Cases) == 0 {
		t.Fatal("no cases")
	}
	for i, c := range f.Input.Cases {
		var links []link
		for u, row := range c.Adjacency {
			for v, w := range row {
				links = append(links, link{u, v, w})
			}
		}
		net, want, tol := network(len(c.Adjacency), links), f.Expected.Cases[i], f.Tolerance.Absolute
		opts := magnetic.Options{Charge: &c.Q, KeepZeros: true}
		testutil.Close(t, c.Name, fit(net, opts).Values[0], want.Weighted, tol)
		opts.SignPhase = true
		testutil.Close(t, c.Name+", sign", fit(net, opts).Values[0], want.Sign, tol)
		opts.SignPhase, opts.AllNodes = false, true
		testutil.Close(t, c.Name+", all nodes", fit(net, opts).Values[0],
			append(make([]float64, want.Isolated), want.Weighted...), tol)
	}
}

func TestTrianglesByHand(t *testing.T) {
	oneWay := network(3, cycle(0, 3))
	twoWay := network(3, []link{{0, 1, 3}, {1, 2, 3}, {2, 0, 3}, {1, 0, 1}, {2, 1, 1}, {0, 2, 1}})
	rounded := network(3, []link{{0, 1, 0.1}, {0, 1, 0.2}, {1, 0, 0.3}, {1, 2, 0.3}, {2, 1, 0.3}, {2, 0, 0.3},
		{0, 2, 0.3}})
	for name, c := range map[string]struct {
		net   *temporal.Network
		opts  magnetic.Options
		theta float64
	}{
		"one way":             {oneWay, magnetic.Options{}, math.Pi / 2},
		"no charge":           {oneWay, magnetic.Options{Charge: new(0.0)}, 0},
		"a third":             {oneWay, magnetic.Options{Charge: new(1.0 / 3)}, 0},
		"weighted phase":      {twoWay, magnetic.Options{}, math.Pi / 4},
		"sign phase":          {twoWay, magnetic.Options{SignPhase: true}, math.Pi / 2},
		"unweighted":          {twoWay, magnetic.Options{Unweighted: true}, 0},
		"balanced by decimal": {rounded, magnetic.Options{SignPhase: true}, 0},
	} {
		c.opts.KeepZeros = true
		testutil.Close(t, name, fit(c.net, c.opts).Values[0], cycleSpectrum(3, c.theta), 1e-14)
	}
}

func TestEveryOptionMatchesTheDefinition(t *testing.T) {
	for name := range simd.Variants() {
		r := rng.New(1, 0)
		for trial := range 200 {
			n := 1 + r.IntN(35)
			net := network(n, randomLinks(r, n, r.IntN(n+1)), randomLinks(r, n, r.IntN(4*n)))
			if trial%5 == 0 {
				net = testutil.Must(net.Symmetrised())
			}
			flags := r.Uint()
			opts := magnetic.Options{
				Charge: &[]float64{0, 0.1, 0.25, 0.5, -0.37}[r.IntN(5)], K: []int{1, 5, 18, magnetic.All}[r.IntN(4)],
				SignPhase: flags&1 != 0, Unweighted: flags&2 != 0, AllNodes: flags&4 != 0, SelfLoops: flags&8 != 0,
				KeepZeros: flags&16 != 0,
			}
			result := fit(net, opts)
			for day, got := range result.Values {
				want := definition(net.Snapshot(day), opts)
				if result.Nodes[day] != len(want) {
					t.Errorf("trial %d: %d nodes, want %d", trial, result.Nodes[day], len(want))
				}
				zeros, _ := slices.BinarySearch(want, 1e-12)
				if result.Zeros[day] != zeros {
					t.Errorf("trial %d: %d zeros, want %d", trial, result.Zeros[day], zeros)
				}
				if !opts.KeepZeros && opts.K != magnetic.All {
					want = want[zeros:]
				}
				testutil.Close(t, fmt.Sprint(name, " trial ", trial), got, want[:min(result.K, len(want))], 1e-12)
			}
		}
	}
}

func TestReversalAndUnitsChangeNothing(t *testing.T) {
	links := randomLinks(rng.New(2, 0), 60, 300)
	want := fit(network(60, links), magnetic.Options{}).Values[0]
	for _, unit := range []float64{1, 1e-300, 1e307} {
		var reversed []link
		for _, l := range links {
			reversed = append(reversed, link{l.to, l.from, l.weight * unit})
		}
		testutil.Close(t, fmt.Sprint(unit), fit(network(60, reversed), magnetic.Options{}).Values[0], want, 1e-13)
	}
}

func TestTwoCopiesOfALongCycle(t *testing.T) {
	const n = 3000 // at q = 1/4 one copy has double eigenvalues already, and a 0
	var twice []float64
	one := cycleSpectrum(n, math.Pi/2)[:18]
	for _, v := range one[:9] {
		twice = append(twice, v, v)
	}
	got := fit(network(2*n, cycle(0, n), append(cycle(0, n), cycle(n, n)...)), magnetic.Options{KeepZeros: true})
	testutil.Close(t, "one copy", got.Values[0], one, 1e-11)
	testutil.Close(t, "two copies", got.Values[1], twice, 1e-11)
}

// Around a cycle of n links the phases add up to n/4 turns. Only a whole number
// gives an eigenvalue 0, however small the others are.
func TestZerosAreToldFromTinyEigenvalues(t *testing.T) {
	const n = 60_000
	got := fit(network(n+1, cycle(0, n), cycle(0, n+1)), magnetic.Options{K: 1})
	if !slices.Equal(got.Zeros, []int{1, 0}) {
		t.Errorf("the cycles have %v zeros", got.Zeros)
	}
	want := []float64{1 - math.Cos(2*math.Pi/n), 1 - math.Cos(math.Pi/2/(n+1))}
	rough := fit(network(n+1, cycle(0, n), cycle(0, n+1)), magnetic.Options{K: 1, Tolerance: 1e-5})
	if !slices.Equal(rough.Zeros, got.Zeros) {
		t.Errorf("with a wide tolerance they have %v zeros", rough.Zeros)
	}
	testutil.Close(t, "smallest", slices.Concat(got.Values...), want, 1e-11)
}

func TestSameForAnyWorkers(t *testing.T) {
	r := rng.New(3, 0)
	net := network(1500, randomLinks(r, 1500, 6000), randomLinks(r, 100, 300), nil, randomLinks(r, 1500, 900))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := fit(net, magnetic.Options{K: 30})
	runtime.GOMAXPROCS(5)
	if got := fit(net, magnetic.Options{K: 30}); !slices.EqualFunc(got.Values, want.Values, slices.Equal) {
		t.Error("five workers give other numbers than one")
	}
}

func TestShortAndEmptySnapshots(t *testing.T) {
	r := fit(network(5, cycle(0, 3), nil, []link{{0, 1, 2}, {4, 4, 1}}), magnetic.Options{})
	nan := math.NaN()
	testutil.Close(t, "matrix", r.Matrix().RawMatrix().Data,
		append(cycleSpectrum(3, math.Pi/2), nan, nan, nan, 2, nan, nan), 1e-14)
	if !slices.Equal(r.Nodes, []int{3, 0, 2}) || len(r.Doubts) != 0 {
		t.Errorf("nodes %v, doubts %q", r.Nodes, r.Doubts)
	}
}

func TestDoubts(t *testing.T) {
	net := network(6, []link{{0, 1, 1}, {2, 3, 1}, {4, 5, 1}}, cycle(0, 3))
	if d := fit(net, magnetic.Options{K: 3, KeepZeros: true}).Doubts; len(d) != 1 ||
		!strings.Contains(d[0], "In 1 of 2 snapshots the 3 smallest") {
		t.Errorf("separate pieces: %q", d)
	}
	if d := fit(testutil.Must(net.Symmetrised()), magnetic.Options{}).Doubts; len(d) != 1 ||
		!strings.Contains(d[0], "undirected") {
		t.Errorf("undirected: %q", d)
	}
}

func TestErrors(t *testing.T) {
	good, negative := network(3, cycle(0, 3)), network(3, nil, []link{{2, 1, -4}})
	for _, c := range []struct {
		net  *temporal.Network
		opts magnetic.Options
		want string
	}{
		{nil, magnetic.Options{}, "need a network"},
		{negative, magnetic.Options{}, `from "2" to "1" at time 1 has weight -4`},
		{negative, magnetic.Options{Unweighted: true}, "has weight -4"},
		{good, magnetic.Options{Charge: new(math.NaN())}, "charge"},
		{good, magnetic.Options{Charge: new(25.0)}, "not 25"},
		{good, magnetic.Options{Tolerance: 0.1}, "tolerance"},
		{good, magnetic.Options{K: -2}, "not -2"},
	} {
		if _, err := magnetic.Fit(t.Context(), c.net, c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	if _, err := magnetic.Fit(t.Context(), network(50_000, cycle(0, 50_000)),
		magnetic.Options{K: magnetic.All}); !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("a whole spectrum of 50,000 nodes: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := magnetic.Fit(ctx, good, magnetic.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

// The eigenvalues of a Laplacian without self-loops add up to its order, and the
// smallest few are the start of the whole spectrum, whichever solver finds them.
func TestRealNetworks(t *testing.T) {
	for _, c := range []struct {
		file     string
		opts     netio.Options
		nodes, k int
	}{
		{"livestock/epicontacttrace_transfers.csv.gz", netio.Options{Bin: "1d"}, 11904, 150},
		{"livestock/epicontacttrace_transfers.csv.gz", netio.Options{Bin: "1w"}, 11904, 1000},
		{"snap/CollegeMsg.txt.gz", netio.Options{Bin: "30d", Layout: "snap"}, 1899, 18},
	} {
		net, _, err := netio.Load(t.Context(), testutil.Data(t, c.file), c.opts)
		if err != nil || net.Nodes() != c.nodes {
			t.Fatal(net, err)
		}
		all, few := fit(net, magnetic.Options{K: magnetic.All}), fit(net, magnetic.Options{K: c.k})
		for day, values := range all.Values {
			testutil.Close(t, "trace", []float64{floats.Sum(values)}, []float64{float64(all.Nodes[day])}, 1e-9)
			values = values[few.Zeros[day]:]
			testutil.Close(t, "smallest", few.Values[day], values[:min(c.k, len(values))], 1e-10)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, s := range [][4]int{
		{69, 200, 10, 18}, {140, 600, 10, magnetic.All}, {400, 1200, 2, 18}, {600, 1800, 2, 18}, {2000, 8000, 1, 30},
		{2000, 2200, 2, 100}, {50, 60, 20000, 18}, {100000, 500, 365, 18}, {50000, 250000, 1, 18},
	} {
		r, snapshots := rng.New(1, 0), make([][]link, s[2])
		for t := range snapshots {
			snapshots[t] = randomLinks(r, s[0], s[1])
		}
		net := network(s[0], snapshots...)
		b.Run(fmt.Sprintf("nodes=%d,links=%d,days=%d,k=%d", s[0], s[1], s[2], s[3]), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				fit(net, magnetic.Options{K: s[3]})
			}
		})
	}
}
