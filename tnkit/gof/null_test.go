package gof_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// snapshots writes out each snapshot.
func snapshots(net *temporal.Network) (all []string) {
	for t := range net.Len() {
		var text []byte
		for link, w := range net.Snapshot(t).Edges() {
			text = fmt.Append(text, link, w)
		}
		all = append(all, string(text))
	}
	return all
}

func varied(t *testing.T) []*temporal.Network {
	national := testutil.Must(generators.Shipments(generators.ShipmentsOptions{Holdings: 5000, Days: 7, PerDay: 600}))
	contracted := testutil.Must(hybrid.Contract(t.Context(), national, hybrid.Options{Focal: "CR15"})).Network
	return []*temporal.Network{national, testutil.Must(national.Symmetrised()), contracted, testutil.Must(contracted.Symmetrised()), contracted.Binary()}
}

func TestShuffleConservesTheSnapshotsAndNotTheirOrder(t *testing.T) {
	for _, net := range varied(t) {
		shuffled := testutil.Must(gof.Shuffle(net)(rng.New(0, 0)))
		got, want := snapshots(shuffled), snapshots(net)
		if slices.Equal(got, want) || hybrid.Focal(shuffled) != hybrid.Focal(net) {
			t.Errorf("%v keeps its order or loses its farms", net)
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%v has other snapshots after the shuffle", net)
		}
	}
}

func TestRewireConservesDegreesAndNotLinks(t *testing.T) {
	conserved := func(net *temporal.Network, day int) map[string]float64 {
		sums := map[string]float64{}
		for link, w := range net.Snapshot(day).Edges() {
			sums[fmt.Sprint("weight ", w)]++
			switch {
			case link.From == link.To:
				sums[fmt.Sprint("loop ", link.From)] = w
			case net.Directed():
				sums[fmt.Sprint("out ", link.From)]++
				sums[fmt.Sprint("in ", link.To)]++
				sums[fmt.Sprint("strength ", link.From)] += w
			default:
				sums[fmt.Sprint(link.From)]++
				sums[fmt.Sprint(link.To)]++
			}
		}
		return sums
	}
	for _, net := range varied(t) {
		rewired := testutil.Must(gof.Rewire(net)(rng.New(0, 0)))
		for day := range net.Len() {
			if !maps.Equal(conserved(rewired, day), conserved(net, day)) {
				t.Errorf("%v: day %d has other degrees, weights or self-loops", net, day)
			}
		}
		kept := 0
		for link := range rewired.Snapshot(0).Edges() {
			if net.Snapshot(0).At(int(link.From), int(link.To)) != 0 {
				kept++
			}
		}
		if 3*kept > 2*net.Snapshot(0).Len() || hybrid.Focal(rewired) != hybrid.Focal(net) {
			t.Errorf("%v keeps %d of %d links, or loses its farms", net, kept, net.Snapshot(0).Len())
		}
	}
}

// On four nodes with one link in and one out there are nine directed graphs, and
// with one link each there are three undirected ones.
func TestRewireIsUniform(t *testing.T) {
	for graphs, links := range map[int][][2]int{9: {{0, 1}, {1, 2}, {2, 3}, {3, 0}}, 3: {{0, 1}, {2, 3}}} {
		var b temporal.Builder
		for day := range 300 * graphs {
			for _, l := range links {
				b.Add(day, l[0], l[1], 1)
			}
		}
		net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(4), Snapshots: 300 * graphs, Undirected: graphs == 3}))
		counts := map[string]int{}
		for _, graph := range snapshots(testutil.Must(gof.Rewire(net)(rng.New(0, 0)))) {
			counts[graph]++
		}
		if n := slices.Sorted(maps.Values(counts)); len(n) != graphs || n[0] < 240 || n[len(n)-1] > 360 {
			t.Errorf("%d graphs should each come about 300 times: %v", graphs, n)
		}
	}
}

func TestShuffledSnapshotsMeasureAsIfSolvedAgain(t *testing.T) {
	net := testutil.Must(generators.Persistence(small))
	shuffle := gof.Shuffle(net)
	for name, change := range map[string]func(*temporal.Network) (*temporal.Network, error){
		"unchanged":   func(n *temporal.Network) (*temporal.Network, error) { return n, nil },
		"binary":      func(n *temporal.Network) (*temporal.Network, error) { return n.Binary(), nil },
		"other farms": func(n *temporal.Network) (*temporal.Network, error) { return hybrid.Mark(n, "CR15", 3) },
	} {
		derived := func(r *rand.Rand) (*temporal.Network, error) { return change(testutil.Must(shuffle(r))) }
		rebuilt := func(r *rand.Rand) (*temporal.Network, error) { return testutil.Must(derived(r)).Window(0, net.Len()) }
		opts := gof.Options{Replicates: 9}
		if fmt.Sprint(testutil.Must(gof.Fit(t.Context(), net, derived, opts))) != fmt.Sprint(testutil.Must(gof.Fit(t.Context(), net, rebuilt, opts))) {
			t.Errorf("%s: the result depends on how the replicates are stored", name)
		}
	}
}
