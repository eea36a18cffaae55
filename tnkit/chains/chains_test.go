package chains_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/null"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// randomLog has many ties, and so cycles within one time.
func randomLog(r *rand.Rand, nodes, count, times int, lasting, undirected bool) *events.Log {
	var rows events.Rows
	for range count {
		start, length := events.Time(r.IntN(times)), 0
		if lasting && r.IntN(2) == 0 {
			length = r.IntN(5)
		}
		rows.From, rows.To = append(rows.From, r.Int32N(int32(nodes))), append(rows.To, r.Int32N(int32(nodes)))
		rows.Start, rows.End = append(rows.Start, start), append(rows.End, start+events.Time(length))
	}
	return testutil.Must(events.New(events.Spec{Labels: temporal.Numbered(nodes), Undirected: undirected}, rows))
}

// fine is the number of times to a step at which the naive search may cross a
// lasting link. No path of the tests has that many steps.
const fine = 1000

// naive finds for each node the earliest arrival from source and the fewest steps,
// or −1. In every round it tries each row after each row.
func naive(log *events.Log, source int32, strict bool, wait int) (arrival, steps []int) {
	var rows []events.Event
	for i := range log.Len() {
		e := log.At(i)
		if rows = append(rows, e); !log.Directed() {
			e.From, e.To = e.To, e.From
			rows = append(rows, e)
		}
	}
	rows = slices.DeleteFunc(rows, func(e events.Event) bool { return e.From == e.To })
	arrival, steps = slices.Repeat([]int{-1}, log.Nodes()), slices.Repeat([]int{-1}, log.Nodes())
	crossed := map[int]int{}
	for round, changed := 1, true; changed; round++ {
		changed = false
		next := map[int]int{}
		for j, e := range rows {
			try := func(ready int) {
				at := max(ready, fine*int(e.Start))
				if old, ok := next[j]; (at == fine*int(e.Start) || at < fine*int(e.End)) && (!ok || at < old) {
					next[j] = at
				}
			}
			if e.From == source {
				try(0)
			}
			for i, at := range crossed {
				if rows[i].To == e.From && (wait == 0 || int(e.Start-rows[i].End) <= wait) {
					if strict {
						at++
					}
					try(at)
				}
			}
		}
		for j, at := range next {
			if old, ok := crossed[j]; !ok || at < old {
				changed = true
			}
			if v := rows[j].To; v != source && steps[v] < 0 {
				arrival[v], steps[v] = at/fine, round
			} else if v != source {
				arrival[v] = min(arrival[v], at/fine)
			}
		}
		crossed = next
	}
	return arrival, steps
}

// variants calls test for every kind of log and of path.
func variants(t *testing.T, test func(t *testing.T, lasting, undirected bool, opts chains.Options, wait int)) {
	for kind := range 16 {
		lasting, undirected, opts, wait := kind&1 > 0, kind&2 > 0, chains.Options{Strict: kind&4 > 0}, kind>>3*2
		if wait > 0 {
			opts.Wait = strconv.Itoa(wait)
		}
		name := fmt.Sprintf("lasting %v undirected %v strict %v wait %d", lasting, undirected, opts.Strict, wait)
		t.Run(name, func(t *testing.T) { test(t, lasting, undirected, opts, wait) })
	}
}

func TestChainsAndTracesAgreeWithANaiveSearch(t *testing.T) {
	variants(t, func(t *testing.T, lasting, undirected bool, opts chains.Options, wait int) {
		for seed := range uint64(25) {
			r := rand.New(rand.NewPCG(seed, 1))
			log := randomLog(r, 10, 5+r.IntN(25), 1+r.IntN(16), lasting, undirected)
			got := testutil.Must(chains.Fit(t.Context(), log, opts))
			var arrival, steps [10][]int
			for u := range arrival {
				arrival[u], steps[u] = naive(log, int32(u), opts.Strict, wait)
			}
			for u := range int32(10) {
				var out, in, outDegree, inDegree int
				for v := range 10 {
					out, in = out+min(1, steps[u][v]+1), in+min(1, steps[v][u]+1)
					if steps[u][v] == 1 {
						outDegree++
					}
					if steps[v][u] == 1 {
						inDegree++
					}
				}
				traced := testutil.Must(chains.Trace(log, log.Label(int(u)), opts))
				have := []int{got.OutChain[u], got.InChain[u], len(traced.Forward), len(traced.Backward),
					got.OutDegree[u], got.InDegree[u]}
				if want := []int{out, in, out, in, outDegree, inDegree}; !slices.Equal(have, want) {
					t.Fatalf("seed %d, node %d: chains, traces and degrees %v, want %v", seed, u, have, want)
				}
				for _, c := range traced.Forward {
					route := c.Route(100)
					if int(c.Time) != arrival[u][c.Node] || c.Steps != steps[u][c.Node] ||
						route[0] != u || route[len(route)-2] != c.Via || route[len(route)-1] != c.Node {
						t.Fatalf("seed %d, from %d: %+v by %v, want time %d and %d steps",
							seed, u, c, route, arrival[u][c.Node], steps[u][c.Node])
					}
				}
				for _, c := range traced.Backward {
					// A window that opens after the latest departure holds no path.
					late, _ := naive(log.Between(c.Time+1, 99), c.Node, opts.Strict, wait)
					if route := c.Route(100); c.Steps != steps[c.Node][u] || late[u] >= 0 || route[0] != c.Node {
						t.Fatalf("seed %d, to %d: %+v by %v, want %d steps", seed, u, c, route, steps[c.Node][u])
					}
				}
			}
		}
	})
}

// Among many idle nodes every chain is small enough for a search, and among few none is.
func TestSearchesAgreeWithSweeps(t *testing.T) {
	const active = 12
	idle := temporal.Numbered(5000)
	variants(t, func(t *testing.T, lasting, undirected bool, opts chains.Options, _ int) {
		for seed := range uint64(25) {
			r := rand.New(rand.NewPCG(seed, 2))
			log := randomLog(r, active, 5+r.IntN(35), 1+r.IntN(16), lasting, undirected)
			padded := testutil.Must(events.New(events.Spec{Labels: idle, Undirected: undirected}, log.Rows()))
			want := testutil.Must(chains.Fit(t.Context(), log, opts))
			got := testutil.Must(chains.Fit(t.Context(), padded, opts))
			if !slices.Equal(got.InChain[:active], want.InChain) ||
				!slices.Equal(got.OutChain[:active], want.OutChain) {
				t.Fatalf("seed %d: chains %v and %v, want %v and %v",
					seed, got.InChain[:active], got.OutChain[:active], want.InChain, want.OutChain)
			}
		}
	})
}

func TestSeveralSweepsAgreeWithTracesOnAnyNumberOfCores(t *testing.T) {
	variants(t, func(t *testing.T, lasting, undirected bool, opts chains.Options, _ int) {
		log := randomLog(rand.New(rand.NewPCG(7, 1)), 1500, 5000, 12, lasting, undirected)
		got := testutil.Must(chains.Fit(t.Context(), log, opts))
		for u := 0; u < log.Nodes(); u += 97 {
			traced := testutil.Must(chains.Trace(log, log.Label(u), opts))
			if got.OutChain[u] != len(traced.Forward) || got.InChain[u] != len(traced.Backward) {
				t.Fatalf("node %d has chains %d and %d, and traces %d and %d",
					u, got.OutChain[u], got.InChain[u], len(traced.Forward), len(traced.Backward))
			}
		}
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		if alone := testutil.Must(chains.Fit(t.Context(), log, opts)); !slices.Equal(alone.InChain, got.InChain) {
			t.Error("one core gives other chains")
		}
		whole := testutil.Must(chains.Contraction(t.Context(), log, make([]string, log.Nodes()), []string{""}, opts))
		if want := (chains.Cost{Holdings: got.Pairs, Contracted: got.Pairs}); whole[0] != want {
			t.Errorf("one region has %+v pairs, and the chains %d", whole[0], got.Pairs)
		}
	})
}

// path is the log of a path of n nodes, whose link i has time(i).
func path(n int, time func(i int) int) *events.Log {
	var rows events.Rows
	for i := range n - 1 {
		rows.From, rows.To = append(rows.From, int32(i)), append(rows.To, int32(i+1))
		rows.Start = append(rows.Start, events.Time(time(i)))
	}
	return testutil.Must(events.New(events.Spec{Labels: temporal.Numbered(n)}, rows))
}

func TestReachGrowsFasterThanShuffledWhereTheOrderHelps(t *testing.T) {
	growth := testutil.Must(chains.Grow(t.Context(), path(41, func(i int) int { return i }), chains.Options{}, 0))
	for k, end := range growth.Times {
		if want := float64((end+1)*(end+2)/2) / 41; growth.Observed[k] != want {
			t.Fatalf("by time %d the mean chain is %g, want %g", end, growth.Observed[k], want)
		}
	}
	// In random order a path goes on for k steps with chance 1/k!, which sums to e − 1.
	if last := len(growth.Times) - 1; growth.Low[last] > 1.718 || growth.High[last] < 1.6 || growth.High[last] > 2.5 {
		t.Errorf("shuffled times give %g to %g", growth.Low[last], growth.High[last])
	}
}

func TestGrowthCountsTheChainsOfEachWindowAndOfShuffledLogs(t *testing.T) {
	variants(t, func(t *testing.T, lasting, undirected bool, opts chains.Options, _ int) {
		const nodes, seed = 40, 3
		log := randomLog(rand.New(rand.NewPCG(5, 1)), nodes, 90, 12, lasting, undirected)
		growth := testutil.Must(chains.Grow(t.Context(), log, opts, seed))
		for k, end := range growth.Times {
			meanChain := func(log *events.Log) float64 {
				rows, count := log.Rows(), 0
				for count < log.Len() && rows.Start[count] <= end {
					count++
				}
				begun := events.Rows{From: rows.From[:count], To: rows.To[:count], Start: rows.Start[:count]}
				if lasting {
					begun.End = rows.End[:count]
				}
				log = testutil.Must(events.New(log.Spec(), begun))
				return float64(testutil.Must(chains.Fit(t.Context(), log, opts)).Pairs) / nodes
			}
			var shuffled []float64
			for i := range uint64(growth.Shuffles) {
				shuffled = append(shuffled, meanChain(testutil.Must(null.ShuffleTimes(log, rng.New(seed, i+1)))))
			}
			got := []float64{growth.Observed[k], growth.Low[k], growth.High[k]}
			if want := []float64{meanChain(log), slices.Min(shuffled), slices.Max(shuffled)}; !slices.Equal(got, want) {
				t.Fatalf("by time %d the mean chain and its band are %v, want %v", end, got, want)
			}
		}
	})
}

func TestWindowsAndMistakes(t *testing.T) {
	log := path(10, func(i int) int { return i })
	if got := testutil.Must(chains.Fit(t.Context(), log, chains.Options{Start: "2", End: "5"})); got.Pairs != 6 {
		t.Errorf("three links in order join %d pairs", got.Pairs)
	}
	for _, opts := range []chains.Options{{Start: "20"}, {End: "Monday"}, {Wait: "-1"}, {Wait: "soon"}} {
		if _, err := chains.Fit(t.Context(), log, opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
	if _, err := chains.Trace(log, "nobody", chains.Options{}); err == nil {
		t.Error("an unknown node was traced")
	}
	if _, err := chains.Fit(t.Context(), nil, chains.Options{}); err == nil {
		t.Error("a nil log was accepted")
	}
}

func TestContractionInventsPaths(t *testing.T) {
	// Node 0 sends to region B, and later another holding of B sends to node 3.
	log := testutil.Must(events.New(events.Spec{Labels: temporal.Numbered(4)},
		events.Rows{From: []int32{0, 2}, To: []int32{1, 3}, Start: []events.Time{1, 2}}))
	regions := []string{"A", "B", "B", "A"}
	got := testutil.Must(chains.Contraction(t.Context(), log, regions, []string{"A", "B"}, chains.Options{}))
	if want := []chains.Cost{{Holdings: 0, Contracted: 1}, {}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
