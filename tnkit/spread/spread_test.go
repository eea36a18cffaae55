package spread_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/spread"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// logOf takes rows of source, target, start, length and weight.
func logOf(nodes int, undirected bool, list ...[5]int) *events.Log {
	var rows events.Rows
	for _, r := range list {
		rows.From, rows.To = append(rows.From, int32(r[0])), append(rows.To, int32(r[1]))
		rows.Start, rows.End = append(rows.Start, events.Time(r[2])), append(rows.End, events.Time(r[2]+r[3]))
		rows.Weight = append(rows.Weight, float64(r[4]))
	}
	return testutil.Must(events.New(events.Spec{Labels: temporal.Numbered(nodes), Undirected: undirected}, rows))
}

func randomLog(seed uint64, nodes, count int, lasting, undirected bool) *events.Log {
	r := rand.New(rand.NewPCG(seed, 2))
	rows := make([][5]int, count)
	for i := range rows {
		if rows[i] = [5]int{r.IntN(nodes), r.IntN(nodes), r.IntN(12), 0, 1}; lasting {
			rows[i][3] = r.IntN(3)
		}
	}
	return logOf(nodes, undirected, rows...)
}

func TestChancesAgreeWithClosedForms(t *testing.T) {
	const p, runs = 0.4, 40_000
	tolerance := 4 * 0.5 / math.Sqrt(runs) // four standard errors at most
	// Node 3 can be reached through 1 or 2, node 4 by three equal rows, and node 5 too early.
	diamond := logOf(6, false, [5]int{0, 1, 0, 0, 2}, [5]int{0, 2, 10, 0, 1}, [5]int{1, 3, 20, 0, 1},
		[5]int{2, 3, 20, 0, 1}, [5]int{0, 4, 5, 0, 1}, [5]int{0, 4, 5, 0, 1}, [5]int{0, 4, 5, 0, 1},
		[5]int{3, 5, 19, 0, 1})
	either := func(a, b float64) float64 { return 1 - (1-a)*(1-b) }
	twice, thrice := either(p, p), either(p, either(p, p))
	still := func(time float64) float64 { return math.Exp(-time / 10) } // infectious, at a mean of 10
	// With latency of mean 5, a node is infectious at a time after its infection with this chance.
	seir := func(time float64) float64 { return 2 * (math.Exp(-time/10) - math.Exp(-time/5)) }
	for name, c := range map[string]struct {
		opts spread.Options
		want []float64
	}{
		"SI":        {spread.Options{}, []float64{1, p, p, either(p*p, p*p), thrice, 0}},
		"by weight": {spread.Options{ByWeight: true}, []float64{1, twice, p, either(twice*p, p*p), thrice, 0}},
		"SIR": {spread.Options{Recovery: "10"},
			[]float64{1, p, p * still(10), either(p*p*still(20), p*p*still(10)*still(10)), thrice * still(5), 0}},
		"SEIR": {spread.Options{Recovery: "10", Latency: "5"},
			[]float64{1, p, p * still(10), either(p*p*seir(20), p*p*still(10)*seir(10)), thrice * still(5), 0}},
	} {
		c.opts.From, c.opts.Transmission, c.opts.Runs = []string{"0"}, p, runs
		r := testutil.Must(spread.Simulate(t.Context(), diamond, c.opts))
		testutil.Close(t, name, r.Probability, c.want, tolerance)
		if want := []events.Time{0, 0, 10, 20, 5, -1}; !slices.Equal(r.Delay, want) {
			t.Errorf("%s: the delays are %v, want %v", name, r.Delay, want)
		}
		infected, infectious := r.Curve([]events.Time{4, 20})
		got := []float64{infected[0].Mean, infected[1].Mean}
		testutil.Close(t, name+" curve", got, []float64{1 + r.Probability[1], r.Size().Mean}, 0.03)
		if name == "SIR" {
			testutil.Close(t, "infectious", []float64{infectious[0].Mean}, []float64{(1 + p) * still(4)}, 0.03)
		}
	}
}

func TestCertainTransmissionInfectsTheContactChain(t *testing.T) {
	for kind := range 160 {
		log, strict := randomLog(uint64(kind), 30, 60, kind&1 > 0, kind&2 > 0), kind&4 > 0
		opts := spread.Options{From: []string{"0"}, Transmission: 1, Strict: strict, Runs: 2}
		r := testutil.Must(spread.Simulate(t.Context(), log, opts))
		chain := testutil.Must(chains.Trace(log, "0", chains.Options{Strict: strict})).Forward
		if r.Sizes[0] != 1+len(chain) || r.Sizes[1] != r.Sizes[0] {
			t.Fatalf("log %d: sizes %v for a chain of %d", kind, r.Sizes, len(chain))
		}
		for _, c := range chain {
			if r.Probability[c.Node] != 1 || r.Start+r.Delay[c.Node] != c.Time {
				t.Fatalf("log %d: node %d is infected at %d, and reached at %d",
					kind, c.Node, r.Start+r.Delay[c.Node], c.Time)
			}
		}
	}
}

func TestControlIsComparedOnTheSameOutbreaks(t *testing.T) {
	log := randomLog(1, 50, 400, true, false)
	opts := spread.Options{Transmission: 0.5, Runs: 300, Seed: 3, Close: []string{"1", "2"}, Standstill: "8"}
	r := testutil.Must(spread.Simulate(t.Context(), log, opts))
	for i, size := range r.Controlled.Sizes { // without recovery, stopping rows can only help
		if size > r.Sizes[i] {
			t.Fatalf("run %d infects %d nodes, and %d under control", i, r.Sizes[i], size)
		}
	}
	if r.Controlled.Size().Mean > 0.8*r.Size().Mean || r.Controlled.Delay[1] > 0 {
		t.Errorf("control leaves %+v of %+v", r.Controlled.Size(), r.Size())
	}
	opts.CloseFrom, opts.Standstill, opts.Recovery = "99", "99", "3"
	r = testutil.Must(spread.Simulate(t.Context(), log, opts))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := testutil.Must(spread.Simulate(t.Context(), log, opts))
	if !slices.Equal(r.Sizes, r.Controlled.Sizes) || !slices.Equal(r.Sizes, alone.Sizes) {
		t.Error("measures that come too late, or the number of cores, change the outbreaks")
	}
}

func TestAStandstillStopsTheRowsOfItsOwnTime(t *testing.T) {
	log := logOf(4, false, [5]int{0, 1, 1, 0, 1}, [5]int{1, 2, 2, 0, 1}, [5]int{2, 3, 3, 0, 1})
	for _, opts := range []spread.Options{
		{Standstill: "2"}, {Close: []string{"1"}, CloseFrom: "2"}, {Close: []string{"2"}},
	} {
		opts.From, opts.Transmission, opts.Runs = []string{"0"}, 1, 1
		r := testutil.Must(spread.Simulate(t.Context(), log, opts))
		if r.Sizes[0] != 4 || r.Controlled.Sizes[0] != 2 {
			t.Errorf("%+v leaves %d of %d", opts, r.Controlled.Sizes[0], r.Sizes[0])
		}
	}
}

func TestSentinelsCoverWhatTheBusiestRepeat(t *testing.T) {
	// Six farms send to both of the markets 0 and 1, and three others to market 2.
	var rows [][5]int
	for farm := 3; farm < 12; farm++ {
		if farm < 9 {
			rows = append(rows, [5]int{farm, 0, 1, 0, 1}, [5]int{farm, 1, 1, 0, 1})
		} else {
			rows = append(rows, [5]int{farm, 2, 1, 0, 1})
		}
	}
	r := testutil.Must(spread.Simulate(t.Context(), logOf(12, false, rows...),
		spread.Options{Transmission: 1, Runs: 4000}))
	all := []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}
	chosen := r.Sentinels(5, all)
	if len(chosen.Nodes) != 2 || chosen.Nodes[0] > 1 || chosen.Nodes[1] != 2 || chosen.Outbreaks != 2000 {
		t.Fatalf("chose %+v", chosen)
	}
	testutil.Close(t, "chosen", chosen.Share, []float64{2.0 / 3, 1}, 0.04)
	testutil.Close(t, "busiest", r.Score([]int32{0, 1}, all).Share, []float64{2.0 / 3, 2.0 / 3}, 0.04)
}

func TestMistakesAreErrors(t *testing.T) {
	log := logOf(2, false, [5]int{0, 1, 1, 0, -1})
	for _, opts := range []spread.Options{
		{Transmission: 1.5}, {Transmission: math.NaN()}, {Runs: -1}, {From: []string{"x"}}, {Close: []string{"x"}},
		{Recovery: "soon"}, {Latency: "-1"}, {Standstill: "May"}, {CloseFrom: "1"}, {ByWeight: true}, {Start: "5"},
	} {
		if _, err := spread.Simulate(t.Context(), log, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
}

func TestManyInfectionsAtOneTimeKeepTheirDelays(t *testing.T) {
	const leaves = 700
	var rows [][5]int
	for leaf := 1; leaf <= 2*leaves; leaf++ {
		rows = append(rows, [5]int{0, leaf, 5 * ((leaf - 1) / leaves), 0, 1})
	}
	r := testutil.Must(spread.Simulate(t.Context(), logOf(1+2*leaves, false, rows...),
		spread.Options{From: []string{"0"}, Transmission: 1, Runs: 3}))
	want := slices.Concat(make([]events.Time, 1+leaves), slices.Repeat([]events.Time{5}, leaves))
	if infected, _ := r.Curve([]events.Time{4, 5}); !slices.Equal(r.Delay, want) ||
		infected[0].Mean != 1+leaves || infected[1].Mean != 1+2*leaves {
		t.Errorf("the curve is %v, and the delays are %v", infected, r.Delay)
	}
}
