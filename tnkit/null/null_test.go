package null_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/null"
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
	contracted = contracted.WithOrigin(nil) // as if it had been generated
	return []*temporal.Network{national, testutil.Must(national.Symmetrised()), contracted,
		testutil.Must(contracted.Symmetrised()), contracted.Binary()}
}

func TestShuffleConservesTheSnapshotsAndNotTheirOrder(t *testing.T) {
	for _, net := range varied(t) {
		shuffled := testutil.Must(null.Shuffle(net)(rng.New(0, 0)))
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
		rewired := testutil.Must(null.Rewire(net)(rng.New(0, 0)))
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
		net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(4), Snapshots: 300 * graphs,
			Undirected: graphs == 3}))
		counts := map[string]int{}
		for _, graph := range snapshots(testutil.Must(null.Rewire(net)(rng.New(0, 0)))) {
			counts[graph]++
		}
		if n := slices.Sorted(maps.Values(counts)); len(n) != graphs || n[0] < 240 || n[len(n)-1] > 360 {
			t.Errorf("%d graphs should each come about 300 times: %v", graphs, n)
		}
	}
}

func TestShiftTurnsEachSeriesByItsOwnAmount(t *testing.T) {
	const nodes, days = 12, 41
	for _, fill := range []float64{0.01, 0.2, 0.9} {
		var b temporal.Builder
		r := rng.New(1, 0)
		for k := range rng.Successes(r, days*nodes*nodes, fill) {
			b.Add(k%days, k/days%nodes, k/days/nodes, 1+r.Float64())
		}
		weighted := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(nodes), Snapshots: days}))
		for _, net := range []*temporal.Network{weighted, weighted.Binary()} {
			shifted := testutil.Must(null.Shift(net)(r))
			dense := func(n *temporal.Network) (matrices []*mat.Dense) {
				for day := range days {
					matrices = append(matrices, mat.DenseCopyOf(n.Snapshot(day)))
				}
				return matrices
			}
			before, after := dense(net), dense(shifted)
			offsets := map[int]bool{}
			for _, link := range net.Links() {
				series := func(n []*mat.Dense, offset int) (values []float64) {
					for day := range days {
						values = append(values, n[(day+offset)%days].At(int(link.From), int(link.To)))
					}
					return values
				}
				offset := 0
				for offset < days && !slices.Equal(series(before, 0), series(after, offset)) {
					offset++
				}
				offsets[offset] = true
			}
			if offsets[days] || len(offsets) < days/2 {
				t.Errorf("fill %g: the links are shifted by %v, where %d means no shift at all", fill, offsets, days)
			}
		}
	}
}

func TestEveryNamedModelDrawsAndRefusesNoNetwork(t *testing.T) {
	net := testutil.Must(generators.Persistence(generators.PersistenceOptions{}))
	for _, kind := range null.Kinds() {
		model, title, err := null.Named(kind.Name, net, nil)
		if err != nil || title == "" || testutil.Must(model(rng.New(0, 0))).Len() != net.Len() {
			t.Errorf("%s: title %q, error %v", kind.Name, title, err)
		}
		if _, _, err := null.Named(kind.Name, (*hybrid.Network)(nil), nil); err == nil {
			t.Errorf("%s accepts a nil network", kind.Name)
		}
		if _, _, err := null.Named(kind.Name, net, map[string]float64{"colour": 1}); err == nil {
			t.Errorf("%s accepts a parameter that it does not have", kind.Name)
		}
	}
	if _, err := null.Shuffle(nil)(rng.New(0, 0)); err == nil {
		t.Error("a shuffle of no network draws one")
	}
}

func TestModelsOfAContractedNetworkDrawItsHoldings(t *testing.T) {
	national := testutil.Must(generators.Shipments(generators.ShipmentsOptions{Holdings: 400, Days: 5}))
	contract := func(net *temporal.Network) *hybrid.Network {
		return testutil.Must(hybrid.Contract(t.Context(), net, hybrid.Options{Focal: "Twente"}))
	}
	net := contract(national)
	got, want := testutil.Must(null.Rewire(net)(rng.New(0, 0))),
		contract(testutil.Must(null.Rewire(national)(rng.New(0, 0))))
	if !slices.Equal(snapshots(got), snapshots(want.Network)) || !slices.Equal(got.Labels(), net.Labels()) {
		t.Error("rewiring a contracted network is not contracting the rewired holdings")
	}
	model, _, err := null.Named("persistence", net, nil)
	if drawn := testutil.Must(model(rng.New(0, 0))); err != nil || snapshots(drawn)[0] != snapshots(net.Network)[0] {
		t.Errorf("the persistence model does not start from the observed first day (%v)", err)
	}
	if _, err := null.Rewire(testutil.Must(net.Window(0, 2)))(rng.New(0, 0)); err == nil {
		t.Error("a window of a contracted network is rewired as if its regions were holdings")
	}
}
