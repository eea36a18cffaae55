package hybrid_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

type shipment struct {
	day                  int
	from, to             string
	weight               float64
	fromRegion, toRegion string
}

func national(shipments ...shipment) *temporal.Network {
	var (
		b       temporal.Builder
		spec    temporal.Spec
		regions []string
	)
	node := func(name, region string) int {
		if !slices.Contains(spec.Labels, name) {
			spec.Labels, regions = append(spec.Labels, name), append(regions, region)
		}
		return slices.Index(spec.Labels, name)
	}
	for _, s := range shipments {
		b.Add(s.day, node(s.from, s.fromRegion), node(s.to, s.toRegion), s.weight)
		spec.Snapshots = max(spec.Snapshots, s.day+1)
	}
	return testutil.Must(testutil.Must(b.Build(spec)).WithAttribute(hybrid.RegionAttribute, regions))
}

func weights(net *temporal.Network, t int) map[[2]string]float64 {
	all := map[[2]string]float64{}
	for link, w := range net.Snapshot(t).Edges() {
		all[[2]string{net.Label(int(link.From)), net.Label(int(link.To))}] = w
	}
	return all
}

func TestContractionAndTurnoverMatchTheFixture(t *testing.T) {
	var fixture struct {
		Input struct {
			Focal   string
			Records [][]any
		}
		Expected map[string]struct {
			Edges    [][][]any
			TEA, TNA turnover.Series
		}
	}
	testutil.Fixture(t, "contraction_turnover", &fixture)
	var shipments []shipment
	for _, r := range fixture.Input.Records {
		shipments = append(shipments, shipment{int(r[0].(float64)), r[1].(string), r[2].(string), r[3].(float64),
			r[4].(string), r[5].(string)})
	}
	net := testutil.Must(hybrid.Contract(t.Context(), national(shipments...),
		hybrid.Options{Focal: fixture.Input.Focal}))
	for day, edges := range fixture.Expected["keep_self_loops"].Edges {
		want := map[[2]string]float64{}
		for _, e := range edges {
			want[[2]string{e[0].(string), e[1].(string)}] = e[2].(float64)
		}
		if got := weights(net.Network, day); !maps.Equal(got, want) {
			t.Errorf("day %d has links %v, want %v", day, got, want)
		}
	}
	for block, want := range [4][]float64{{5, 7, 0, 2, 0}, {5, 0, 8, 0, 3}, {0, 0, 7, 0, 0}, {9, 4, 3, 4, 0}} {
		testutil.Close(t, hybrid.Block(block).String(), net.Volumes[block], want, 0)
	}
	for policy, loops := range map[string]bool{"drop_self_loops": false, "keep_self_loops": true} {
		got, want := testutil.Must(turnover.Fit(t.Context(), net.Network, turnover.Options{SelfLoops: loops})),
			fixture.Expected[policy]
		if g, w := fmt.Sprintf("%.12v %.12v", got.Edges, got.Nodes),
			fmt.Sprintf("%.12v %.12v", want.TEA, want.TNA); g != w {
			t.Errorf("%s:\n got %s\nwant %s", policy, g, w)
		}
	}
}

func TestContractionIsTheFormulaAndConservesWeight(t *testing.T) {
	for seed := range uint64(6) {
		net := testutil.Must(generators.Shipments(generators.ShipmentsOptions{Holdings: 400, Days: 9, Seed: seed}))
		if seed%2 == 1 {
			net = testutil.Must(net.Symmetrised())
		}
		focal, regions := fmt.Sprintf("CR%02d", 1+7*seed), testutil.Must(net.Attribute(hybrid.RegionAttribute))
		got := testutil.Must(hybrid.Contract(t.Context(), net, hybrid.Options{Focal: focal}))
		phi := func(u int32) string {
			if regions[u] == focal {
				return net.Label(int(u))
			}
			return regions[u]
		}
		for day := range net.Len() {
			want, total := map[[2]string]float64{}, 0.0
			for link, w := range net.Snapshot(day).Edges() {
				a, b := phi(link.From), phi(link.To)
				if !net.Directed() && slices.Index(got.Labels(), a) > slices.Index(got.Labels(), b) {
					a, b = b, a
				}
				want[[2]string{a, b}] += w
				total += w
			}
			if !maps.Equal(weights(got.Network, day), want) {
				t.Fatalf("seed %d, day %d: the links differ from the formula's", seed, day)
			}
			if v := got.Volumes; v[0][day]+v[1][day]+v[2][day]+v[3][day] != total {
				t.Fatalf("seed %d, day %d: the blocks do not add up to %g", seed, day, total)
			}
		}
		again := testutil.Must(hybrid.Contract(t.Context(), got.Network, hybrid.Options{}))
		if again.Focal != focal || !slices.Equal(again.Labels(), got.Labels()) ||
			!maps.Equal(weights(again.Network, 3), weights(got.Network, 3)) {
			t.Errorf("seed %d: contracting again changes the network", seed)
		}
	}
}

func TestFarmNamedLikeARegionIsAnotherNode(t *testing.T) {
	net := national(shipment{0, "North", "x", 3, "South", "North"})
	got := testutil.Must(hybrid.Contract(t.Context(), net, hybrid.Options{Focal: "South"}))
	if want := map[[2]string]float64{{"North (farm)", "North"}: 3}; !maps.Equal(weights(got.Network, 0), want) {
		t.Errorf("links %v, want %v", weights(got.Network, 0), want)
	}
}

func TestSpellingsOfARegionAreOneRegion(t *testing.T) {
	net := national(shipment{0, "a", "x", 1, "Île", "nord"}, shipment{0, "b", "y", 2, " île", "Nord "})
	got := testutil.Must(hybrid.Contract(t.Context(), net, hybrid.Options{Focal: "ÎLE"}))
	if want := []string{"a", "b", "Nord"}; !slices.Equal(got.Labels(), want) || got.Focal != "Île" {
		t.Errorf("nodes %q around %q, want %q", got.Labels(), got.Focal, want)
	}
}

func TestACodeAndItsNameAreOneRegion(t *testing.T) {
	net := national(
		shipment{0, "a", "x", 1, "Agglomeratie ’s-Gravenhage", "Achterhoek"},
		shipment{0, "b", "y", 1, "CR26", "CR14"},
		shipment{0, "c", "z", 1, "AGGLOMERATIE 's-gravenhage", "Utrecht"})
	for _, focal := range []string{"cr26", "agglomeratie 's-gravenhage", " Agglomeratie  ‘s-Gravenhage"} {
		got := testutil.Must(hybrid.Contract(t.Context(), net, hybrid.Options{Focal: focal}))
		if want := []string{"a", "b", "c", "CR14", "Utrecht"}; !slices.Equal(got.Labels(), want) ||
			got.Focal != "CR26" {
			t.Errorf("%s: nodes %q around %q, want %q", focal, got.Labels(), got.Focal, want)
		}
	}
}

func TestAContractedNetworkKnowsWhereItCameFrom(t *testing.T) {
	net := national(shipment{0, "a", "x", 1, "X", ""}, shipment{1, "a", "y", 1, "X", "Y"})
	net = net.WithProvenance(temporal.Provenance{Input: "moves.csv"})
	got := testutil.Must(hybrid.Contract(t.Context(), net, hybrid.Options{Focal: "x", Unknown: "Y"}))
	again := testutil.Must(hybrid.Contract(t.Context(), got.Network, hybrid.Options{}))
	for _, h := range []*hybrid.Network{got, again} {
		regions := testutil.Must(hybrid.Holdings(h.Network).Attribute(hybrid.RegionAttribute))
		if p := h.Provenance(); fmt.Sprint(regions) != "[X Y Y]" || p.Input != "moves.csv" || len(p.Settings) != 1 {
			t.Errorf("the holdings lie in %q, and the provenance is %+v", regions, p)
		}
	}
	if hybrid.Holdings(net) != nil || hybrid.Holdings(testutil.Must(got.Window(0, 1))) != nil {
		t.Error("a network that is not the contraction of any holdings has some")
	}
}

func TestUnknownHoldingsCanBeGivenARegion(t *testing.T) {
	got := testutil.Must(hybrid.Contract(t.Context(), national(shipment{0, "a", "x", 1, "X", ""}),
		hybrid.Options{Focal: "X", Unknown: "abroad"}))
	if want := []string{"a", "abroad"}; !slices.Equal(got.Labels(), want) {
		t.Errorf("nodes %q, want %q", got.Labels(), want)
	}
}

func TestContractSaysWhatIsWrong(t *testing.T) {
	two := national(shipment{0, "a", "x", 1, "X", "Y"})
	for want, c := range map[string]struct {
		net   *temporal.Network
		focal string
	}{
		`needs a network`: {nil, "X"},
		`name the focal region; the regions are "X", "Y"`: {two, ""},
		`no holding lies in the focal region "Z"`:         {two, "Z"},
		`no region is known for 1 of 2 holdings: "x"`:     {national(shipment{0, "a", "x", 1, "X", " "}), "X"},
		`the nodes have no regions`: {
			testutil.Must(new(temporal.Builder).Build(two.Spec())), "X",
		},
		`already contracted around "X"`: {testutil.Must(hybrid.Mark(two, "X", 1)), "x2"},
	} {
		if _, err := hybrid.Contract(t.Context(), c.net, hybrid.Options{Focal: c.focal}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := hybrid.Contract(ctx, two, hybrid.Options{Focal: "X"}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted contraction returns %v", err)
	}
}

func ExampleContract() {
	var b temporal.Builder
	b.Add(0, 0, 1, 5) // inside the focal region
	b.Add(0, 1, 2, 2) // two exports to one region
	b.Add(0, 1, 3, 3)
	b.Add(0, 2, 3, 9) // inside that region
	net, _ := b.Build(temporal.Spec{Labels: []string{"a", "b", "c", "d"}, Snapshots: 1})
	net, _ = net.WithAttribute(hybrid.RegionAttribute, []string{"East", "East", "West", "West"})

	east, _ := hybrid.Contract(context.Background(), net, hybrid.Options{Focal: "East"})
	for link, weight := range east.Snapshot(0).Edges() {
		fmt.Println(east.Label(int(link.From)), "→", east.Label(int(link.To)), weight, east.Block(link))
	}
	// Output:
	// a → b 5 farm to farm
	// b → West 5 farm to region
	// West → West 9 region to region
}
