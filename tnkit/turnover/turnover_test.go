package turnover_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

// bySets follows the definitions, and returns persist, new, reactivated and churn.
func bySets[K comparable](days []map[K]bool) (counts [4][]int) {
	yesterday, ever := map[K]bool{}, map[K]bool{}
	for _, today := range days {
		var day [4]int
		for item := range today {
			switch {
			case yesterday[item]:
				day[0]++
			case !ever[item]:
				day[1]++
			default:
				day[2]++
			}
		}
		for item := range yesterday {
			if !today[item] {
				day[3]++
			}
		}
		for k, n := range day {
			counts[k] = append(counts[k], n)
		}
		maps.Copy(ever, today)
		yesterday = today
	}
	return counts
}

func TestCountsAreThoseOfTheSets(t *testing.T) {
	const nodes, days = 9, 12
	for seed := range uint64(40) {
		r, undirected, loops := rng.New(seed, 0), seed&1 != 0, seed&2 != 0
		var (
			b      temporal.Builder
			links  []map[[2]int]bool
			active []map[int]bool
		)
		for day := range days {
			links, active = append(links, map[[2]int]bool{}), append(active, map[int]bool{})
			for range r.IntN(2 + 2*int(seed)) {
				u, v := r.IntN(nodes), r.IntN(nodes)
				b.Add(day, u, v, r.NormFloat64())
				if undirected {
					u, v = min(u, v), max(u, v)
				}
				if u != v || loops {
					links[day][[2]int{u, v}], active[day][u], active[day][v] = true, true, true
				}
			}
		}
		net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(nodes), Snapshots: days,
			Undirected: undirected}))
		result := testutil.Must(turnover.Fit(t.Context(), net, turnover.Options{SelfLoops: loops}))
		e, n := result.Edges, result.Nodes
		got := fmt.Sprint([][]int{e.Persist, e.New, e.Reactivated, e.Churn},
			[][]int{n.Persist, n.New, n.Reactivated, n.Churn})
		if want := fmt.Sprint(bySets(links), bySets(active)); got != want {
			t.Fatalf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
	}
}

func TestRatiosOfAnEmptyDayAreUndefined(t *testing.T) {
	var b temporal.Builder
	b.Add(0, 0, 1, 1)
	b.Add(2, 0, 1, 1)
	net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(2), Snapshots: 3}))
	edges := testutil.Must(turnover.Fit(t.Context(), net, turnover.Options{})).Edges
	testutil.Close(t, "daily novelty", edges.DailyNovelty(), []float64{1, math.NaN(), 0}, 0)
	testutil.Close(t, "means", []float64{edges.Novelty, edges.Persistence}, []float64{0.5, 0}, 0)
}

func TestNoNetworkIsAnError(t *testing.T) {
	if _, err := turnover.Fit(t.Context(), nil, turnover.Options{}); err == nil {
		t.Error("no error")
	}
}

func ExampleFit() {
	var b temporal.Builder
	for day, targets := range [][]int{{1, 2}, {1}, {1, 2, 3}} {
		for _, to := range targets {
			b.Add(day, 0, to, 1)
		}
	}
	net, _ := b.Build(temporal.Spec{Labels: []string{"a", "b", "c", "d"}, Snapshots: 3})

	result, _ := turnover.Fit(context.Background(), net, turnover.Options{})
	tea := result.Edges
	fmt.Println("persist", tea.Persist, "new", tea.New, "reactivated", tea.Reactivated, "churn", tea.Churn)
	// Output: persist [0 1 1] new [2 0 1] reactivated [0 0 1] churn [0 1 0]
}

// Each block is checked against the turnover of a network of its links alone.
func TestBlocksAreCountedApart(t *testing.T) {
	national := testutil.Must(generators.Shipments(generators.ShipmentsOptions{Holdings: 200, PerDay: 60, Days: 15}))
	net := testutil.Must(hybrid.Contract(t.Context(), national, hybrid.Options{Focal: "CR15"}))
	got := testutil.Must(turnover.Fit(t.Context(), net.Network, turnover.Options{}))
	same := func(what string, part *turnover.Part, alone *temporal.Network) {
		want := testutil.Must(turnover.Fit(t.Context(), alone, turnover.Options{})).Edges
		for day := range net.Len() {
			if part.At(day) != want.At(day) {
				t.Errorf("%s, day %d: %+v, want %+v", what, day, part.At(day), want.At(day))
			}
		}
		testutil.Close(t, what, []float64{part.Novelty, part.Persistence}, []float64{want.Novelty, want.Persistence},
			1e-14)
	}
	same("holdings", got.Holdings, national)
	for block, part := range got.Blocks {
		var b temporal.Builder
		for day := range net.Len() {
			for link := range net.Snapshot(day).Edges() {
				if net.Block(link) == hybrid.Block(block) {
					b.Add(day, int(link.From), int(link.To), 1)
				}
			}
		}
		same(hybrid.Block(block).String(), part, testutil.Must(b.Build(net.Spec())))
	}
}
