package generators_test

import (
	"math"
	"math/cmplx"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	g "github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

type network = *temporal.Network

// presets has every model of the POD paper at its default size.
var presets = map[string]func(seed uint64) (network, error){
	"periodic":    func(s uint64) (network, error) { return g.PeriodicER(g.PeriodicEROptions{Seed: s}) },
	"white":       func(s uint64) (network, error) { return g.WhiteER(g.WhiteEROptions{Seed: s}) },
	"sinusoids":   func(s uint64) (network, error) { return g.Sinusoids(g.SinusoidsOptions{Seed: s}) },
	"noisy":       func(s uint64) (network, error) { return g.NoisySinusoid(g.NoisySinusoidOptions{Seed: s}) },
	"walk":        func(s uint64) (network, error) { return g.RandomWalk(g.RandomWalkOptions{Seed: s}) },
	"darn1":       func(s uint64) (network, error) { return g.DARN(g.DARNOptions{Seed: s}) },
	"darn12":      func(s uint64) (network, error) { return g.DARN(g.DARNOptions{Order: 12, Seed: s}) },
	"logistic":    func(s uint64) (network, error) { return g.Logistic(g.LogisticOptions{Seed: s}) },
	"life":        func(s uint64) (network, error) { return g.Life(g.LifeOptions{Seed: s}) },
	"permutation": func(s uint64) (network, error) { return g.Permutation(g.PermutationOptions{Seed: s}) },
}

// adjacency returns snapshot t as a plain matrix.
func adjacency(net network, t int) *mat.Dense {
	a := mat.NewDense(net.Nodes(), net.Nodes(), nil)
	net.Snapshot(t).DoNonZero(a.Set)
	return a
}

// changes counts the entries in which two binary snapshots differ.
func changes(net network, s, t int) int {
	var d mat.Dense
	d.Sub(adjacency(net, s), adjacency(net, t))
	return int(math.Round(math.Pow(mat.Norm(&d, 2), 2)))
}

func TestPresetsDependOnTheSeedAlone(t *testing.T) {
	for name, preset := range presets {
		last := func(seed uint64, cores int) *mat.Dense {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
			net := testutil.Must(preset(seed))
			return adjacency(net, net.Len()-1)
		}
		if a := last(0, 1); !mat.Equal(a, last(0, 3)) || mat.Equal(a, last(1, 1)) {
			t.Errorf("%s: one seed must give one network, and seeds 0 and 1 two", name)
		}
	}
}

func TestErdosRenyiHasItsDensityAndPeriod(t *testing.T) {
	for _, directed := range []bool{false, true} {
		for _, density := range []float64{0, 0.005, 0.05, 0.6, 1} {
			const n, period = 67, 7
			net := testutil.Must(
				g.PeriodicER(g.PeriodicEROptions{Nodes: n, Period: period, Density: &density, Directed: directed}),
			)
			total := mat.NewDense(n, n, nil)
			for s := range period {
				total.Add(total, adjacency(net, s))
				if changes(net, s, s+9*period) != 0 {
					t.Errorf("density %g: snapshot %d does not come back", density, s)
				}
			}
			if trials := float64(period * n * (n - 1)); math.Abs(
				mat.Sum(total)-density*trials,
			) > 5*math.Sqrt(
				2*trials*density*(1-density),
			) {
				t.Errorf("density %g: %g links in %g trials", density, mat.Sum(total), trials)
			}
			if mat.Trace(total) != 0 || net.Directed() != directed ||
				!slices.IsSortedFunc(net.Links(), temporal.Link.Compare) {
				t.Errorf("density %g: self-loops, the wrong direction or links out of order", density)
			}
			for _, link := range net.Links() {
				if total.At(int(link.From), int(link.To)) == 0 {
					t.Fatalf("density %g: link %v is listed and never occurs", density, link)
				}
			}
		}
	}
}

func TestSparseWhiteNetworksMayBeHuge(t *testing.T) {
	net := testutil.Must(g.WhiteER(g.WhiteEROptions{Nodes: 100_000, Snapshots: 5, Density: new(2e-7)}))
	for _, count := range net.EdgeCounts() {
		if count < 840 || count > 1160 {
			t.Errorf("%d links, want 1,000 within five standard deviations", count)
		}
	}
}

func TestSinusoidsFollowTheirFormula(t *testing.T) {
	net := testutil.Must(g.Sinusoids(g.SinusoidsOptions{Nodes: 4, Periods: []float64{6, 4}, Noise: new(0.0)}))
	for i := range 16 {
		phase := math.Acos(net.Snapshot(0).At(i/4, i%4) / 2)
		if !(phase >= 0 && phase <= 1) {
			t.Errorf("entry %d has phase %g", i, phase)
		}
		for s := range net.Len() {
			want := math.Cos(2*math.Pi*float64(s)/6+phase) + math.Cos(2*math.Pi*float64(s)/4+phase)
			testutil.Close(t, "weight", []float64{net.Snapshot(s).At(i/4, i%4)}, []float64{want}, 1e-9)
		}
	}
	noisy := testutil.Must(g.NoisySinusoid(g.NoisySinusoidOptions{Nodes: 100}))
	mean, deviation := stat.MeanStdDev(adjacency(noisy, 3).RawMatrix().Data, nil)
	testutil.Close(t, "mean and deviation", []float64{mean, deviation}, []float64{math.Cos(0.6 * math.Pi), 0.1}, 0.005)
}

func TestRandomWalkTogglesOnePair(t *testing.T) {
	net := testutil.Must(g.RandomWalk(g.RandomWalkOptions{}))
	for s := 1; s < net.Len(); s++ {
		if got := changes(net, s-1, s); got != 2 {
			t.Fatalf("step %d changes %d entries of a symmetric matrix", s, got)
		}
	}
}

// The Yule-Walker equations give a DARN(p) link the autocorrelation
// q / (p − q(p − 1)) at every lag up to p.
func TestDARNHasItsAutocorrelation(t *testing.T) {
	const q, y = 0.7, 0.3
	for _, order := range []int{1, 3, 5} {
		net := testutil.Must(
			g.DARN(g.DARNOptions{Nodes: 60, Snapshots: 300, Order: order, Memory: new(q), Density: new(y)}),
		)
		for lag := 1; lag <= order; lag++ {
			differ := 0
			for s := 100; s < 290; s++ {
				differ += changes(net, s, s+lag)
			}
			got, p := 1-float64(differ)/(190*60*59)/(2*y*(1-y)), float64(order)
			testutil.Close(t, "autocorrelation", []float64{got}, []float64{q / (p - q*(p-1))}, 0.02)
		}
	}
}

func TestLogisticDistancesFollowTheMap(t *testing.T) {
	opts := g.LogisticOptions{Graphs: 80, Seed: 3}
	net, x := testutil.Must(g.Logistic(opts)), opts.Orbit()
	for s := 1; s < net.Len(); s++ {
		testutil.Close(t, "the map", x[s:s+1], []float64{4 * x[s-1] * (1 - x[s-1])}, 1e-14)
		if got, steps := changes(net, s-1, s), math.Abs(math.Floor(80*x[s])-math.Floor(80*x[s-1])); float64(
			got,
		) != 4*steps {
			t.Fatalf("graphs %g apart differ in %d entries", steps, got)
		}
	}
}

func TestLifeFollowsConwaysRule(t *testing.T) {
	const n = 70 // rows span two words
	for _, border := range []bool{false, true} {
		net := testutil.Must(g.Life(g.LifeOptions{Nodes: n, Snapshots: 8, Border: border, Density: new(0.4)}))
		for s := 1; s < net.Len(); s++ {
			before, want := adjacency(net, s-1), mat.NewDense(n, n, nil)
			want.Apply(func(i, j int, alive float64) float64 {
				neighbours := -alive
				for k := range 9 {
					if u, v := i+k/3-1, j+k%3-1; !border || min(u, v) >= 0 && max(u, v) < n {
						neighbours += before.At((u+n)%n, (v+n)%n)
					}
				}
				if neighbours == 3 || neighbours == 2 && alive == 1 {
					return 1
				}
				return 0
			}, before)
			if !mat.Equal(adjacency(net, s), want) {
				t.Fatalf("border %t: step %d is wrong", border, s)
			}
		}
	}
	glider := testutil.Must(g.Life(g.LifeOptions{Nodes: 8, Snapshots: 33, Pattern: []string{".O", "..O", "OOO"}}))
	if changes(glider, 0, 32) != 0 || changes(glider, 0, 16) != 10 {
		t.Error("a glider must circle a torus of side 8 in 32 steps")
	}
}

func TestPermutationAppliesItsOperator(t *testing.T) {
	for _, cycles := range [][]int{nil, {10}, {7, 3}, {1, 1, 9}} {
		opts := g.PermutationOptions{Cycles: cycles, Seed: 2}
		net := testutil.Must(g.Permutation(opts))
		p, eigenvalues, err := opts.Operator()
		if err != nil {
			t.Fatal(err)
		}
		for s := 1; s < net.Len(); s++ {
			var want mat.Dense
			if want.Mul(p, adjacency(net, s-1)); !mat.Equal(adjacency(net, s), &want) {
				t.Fatalf("cycles %v: step %d is not P A", cycles, s)
			}
		}
		var eigen mat.Eigen
		eigen.Factorize(p, mat.EigenNone)
		testutil.SameSpectrum(t, "eigenvalues", eigenvalues, eigen.Values(nil), 1e-9)
		ones := slices.DeleteFunc(eigenvalues, func(z complex128) bool { return cmplx.Abs(z-1) > 1e-9 })
		if cycles != nil && len(ones) != len(cycles) {
			t.Errorf("cycles %v: P has %d cycles", cycles, len(ones))
		}
	}
}

func TestModelsRefuseBadOptions(t *testing.T) {
	second := func(_ network, err error) error { return err }
	for want, err := range map[string]error{
		"not -1 and 500":   second(g.WhiteER(g.WhiteEROptions{Nodes: -1})),
		"not 20 and -5":    second(g.WhiteER(g.WhiteEROptions{Snapshots: -5})),
		"not NaN":          second(g.WhiteER(g.WhiteEROptions{Density: new(math.NaN())})),
		"period must":      second(g.PeriodicER(g.PeriodicEROptions{Period: -2, Snapshots: 9})),
		"too large":        second(g.Sinusoids(g.SinusoidsOptions{Nodes: 1e6})),
		"GB":               second(g.Life(g.LifeOptions{Nodes: 1e6})),
		"must be positive": second(g.Sinusoids(g.SinusoidsOptions{Periods: []float64{0}})),
		"noise":            second(g.NoisySinusoid(g.NoisySinusoidOptions{Noise: new(math.Inf(1))})),
		"Memory":           second(g.DARN(g.DARNOptions{Memory: new(1.5)})),
		"order":            second(g.DARN(g.DARNOptions{Order: -1})),
		"1 to 96 graphs":   second(g.Logistic(g.LogisticOptions{Graphs: 97})),
		"does not fit":     second(g.Life(g.LifeOptions{Nodes: 2, Pattern: []string{"OOO"}})),
		"'x'":              second(g.Life(g.LifeOptions{Pattern: []string{"OxO"}})),
		"hold 9 nodes":     second(g.Permutation(g.PermutationOptions{Nodes: 10, Cycles: []int{4, 5}})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func BenchmarkModels(b *testing.B) {
	const n, m = 200, 1000
	for name, model := range map[string]func() (network, error){
		"white": func() (network, error) {
			return g.WhiteER(g.WhiteEROptions{Nodes: n, Snapshots: m, Density: new(0.3)})
		},
		"sparse": func() (network, error) {
			return g.WhiteER(g.WhiteEROptions{Nodes: 1e5, Snapshots: 365, Density: new(1e-6)})
		},
		"sinusoids":   func() (network, error) { return g.Sinusoids(g.SinusoidsOptions{Nodes: n, Snapshots: m}) },
		"walk":        func() (network, error) { return g.RandomWalk(g.RandomWalkOptions{Nodes: n, Snapshots: m}) },
		"darn12":      func() (network, error) { return g.DARN(g.DARNOptions{Nodes: n, Snapshots: m, Order: 12}) },
		"logistic":    func() (network, error) { return g.Logistic(g.LogisticOptions{Nodes: n, Snapshots: m}) },
		"life":        func() (network, error) { return g.Life(g.LifeOptions{Nodes: n, Snapshots: m}) },
		"permutation": func() (network, error) { return g.Permutation(g.PermutationOptions{Nodes: n, Snapshots: m}) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				testutil.Must(model())
			}
		})
	}
}
