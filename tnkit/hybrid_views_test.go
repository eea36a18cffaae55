package tnkit

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/walk"
)

// fiveDays has farms a and b in the first region, and C and D in the other two.
func fiveDays(regions ...string) *temporal.Network {
	var b temporal.Builder
	for t, day := range [][]string{{"ab", "bC"}, {"ab", "CD"}, {"bC", "CD", "Da"}, {"ab"}, {"bC"}} {
		for _, link := range day {
			b.Add(t, strings.IndexByte("abCD", link[0]), strings.IndexByte("abCD", link[1]), 1)
		}
	}
	net := testutil.Must(b.Build(temporal.Spec{Labels: []string{"a", "b", "C", "D"}, Snapshots: 5}))
	return testutil.Must(net.WithAttribute("region", append(regions[:1:1], regions...)))
}

func fiveDaysIn(regions ...string) *HybridResult {
	return testutil.Must(Hybrid(fiveDays(regions...), HybridOptions{Focal: regions[0]}))
}

func TestTheFindingOfAShortRecordOwnsUpToItsFirstSnapshot(t *testing.T) {
	for snapshots, want := range map[int]string{
		1:  "Only one snapshot has links, so none can persist.",
		4:  "and 25% are new (the first of the 4 snapshots with links counts as all new).",
		50: "98% of a snapshot's links persist from the one before, and 2% are new.",
	} {
		var b temporal.Builder
		for day := range snapshots {
			b.Add(day, 0, 1, 1)
		}
		net := testutil.Must(b.Build(temporal.Spec{Labels: []string{"a", "b"}, Snapshots: snapshots}))
		if got := testutil.Must(Turnover(net, TurnoverOptions{})).Finding(); !strings.HasSuffix(got, want) {
			t.Errorf("one link in each of %d snapshots: %s", snapshots, got)
		}
	}
}

func TestTurnoverBarsHangChurnBelowTheAxis(t *testing.T) {
	bars := func(what string, persist, reactivated, born, churn []float64) display.Figure {
		return display.Plot(display.Axes{X: display.Axis{Label: "Time (steps)"}, Y: display.Axis{Label: what}},
			display.Bars{Name: "Persist", Y: persist, Color: display.Blue, Stacked: true},
			display.Bars{Name: "Reactivated", Y: reactivated, Color: display.Sky, Stacked: true},
			display.Bars{Name: "New", Y: born, Color: display.Orange, Stacked: true},
			display.Bars{Name: "Churn", Y: churn, Color: display.Gray, Stacked: true})
	}
	r := fiveDaysIn("x", "y", "z").Turnover
	samePicture(t, "TEA", r.TEA(), bars("Links", []float64{0, 1, 1, 0, 0}, []float64{0, 0, 1, 1, 1},
		[]float64{2, 1, 1, 0, 0}, []float64{0, -1, -1, -3, -1}))
	samePicture(t, "TNA", r.TNA(), bars("Nodes", []float64{0, 3, 4, 2, 1}, []float64{0, 0, 0, 0, 1},
		[]float64{3, 1, 0, 0, 0}, []float64{0, 0, 0, -2, -1}))
}

func TestHybridTable(t *testing.T) {
	r := testutil.Must(Hybrid(fiveDays("x", "y", "z"),
		HybridOptions{Focal: "x", Walk: WalkOptions{Kind: walk.Closed}, Magnetic: MagneticOptions{K: 3}}))
	rows := strings.Split(written(t, r.Table(), "csv"), "\n")
	want := "time,farm_to_farm,farm_to_region,region_to_farm,region_to_region," +
		"tea_persist,tea_new,tea_reactivated,tea_churn," +
		"tna_persist,tna_new,tna_reactivated,tna_churn," +
		"pi_farm,pi_region,leak,walk_nodes,lambda_1,lambda_2,lambda_3,zeros,farm_share,"
	if !strings.HasPrefix(rows[0], want) {
		t.Errorf("the header is %s", rows[0])
	}
	// One link has no closed class and only one eigenvalue above 0: neither gap is a zero.
	if !strings.HasPrefix(rows[4], "3,1,0,0,0,0,0,1,3,2,0,0,2,,,,0,2,,,1,1,0,0,1,0,") {
		t.Errorf("the fourth day is %s", rows[4])
	}
}

func TestFlowsHaveTheNamesOfTheirBlocks(t *testing.T) {
	h := fiveDaysIn("CR12", "CR01", "CR40").Network
	got := map[string]string{}
	for day := range h.Len() {
		for _, e := range h.flows()(day) {
			got[h.Label(e.From)+" "+h.Label(e.To)] = h.blockKinds()[e.Kind].Name
		}
	}
	if !maps.Equal(got, map[string]string{"a b": "Farm to farm", "b CR01": "Exports", "CR01 CR40": "Region to region",
		"CR40 a": "Imports"}) {
		t.Errorf("the flows are %v", got)
	}
}

func TestEveryNodeLiesInItsRegion(t *testing.T) {
	for _, file := range []string{"", "coropgebied_2016_wgs84", "coropgebied_2016_rd", "coropgebied_2018_rd",
		"france_regions"} {
		t.Run(file, func(t *testing.T) {
			atlas := geo.Netherlands()
			if file != "" {
				atlas = testutil.Must(geo.Load(testutil.Data(t, "geo/"+file+".geojson"), geo.Options{}))
			}
			var regions []string
			for i := range 10 * len(atlas.Regions) {
				regions = append(regions, atlas.Regions[i/10].Code)
			}
			net := testutil.Must(scattered(temporal.Spec{Labels: temporal.Numbered(len(regions)), Snapshots: 1}, 50,
				9).Network.WithAttribute("region", regions))
			for _, focal := range atlas.Regions {
				h := testutil.Must(Contract(net, ContractOptions{Focal: focal.Code})).On(atlas)
				opts, caption, err := h.graphOptions()
				if err != nil || strings.Contains(caption, "Schematic") != (file == "") {
					t.Fatalf("the caption is %q (%v)", caption, err)
				}
				for i, code := range h.Region {
					region := atlas.Regions[slices.IndexFunc(atlas.Regions,
						func(r geo.Region) bool { return r.Code == code })]
					around := slices.DeleteFunc(slices.Clone(region.Rings),
						func(r orb.Ring) bool { return !planar.RingContains(r, orb.Point{opts.X[i], opts.Y[i]}) })
					if len(around)%2 == 0 {
						t.Errorf("around %s, node %s is outside %s", focal.Code, h.Label(i), code)
					}
				}
			}
		})
	}
}

func TestMapsSayWhatTheyAre(t *testing.T) {
	wantInPicture(t, fiveDaysIn("CR12", "CR01", "abroad").Network.Map(2), "Schematic", "Twente (CR12)",
		"drawn to its left: abroad", "Natural Earth")
	foreign := fiveDaysIn("x", "y", "z")
	wantInPicture(t, foreign.Dashboard(), "not geographic")
	if err := foreign.On(geo.Netherlands()).Card().Err(); err == nil ||
		!strings.Contains(err.Error(), `"x" is not on the map, whose codes are CR01, CR02`) {
		t.Errorf("on the wrong map: %v", err)
	}
}

func TestOddResultsHaveCards(t *testing.T) {
	var none temporal.Builder
	empty := testutil.Must(none.Build(temporal.Spec{Labels: []string{"a", "b"}, Snapshots: 1}))
	for name, c := range map[string]struct {
		net   Source
		focal string
	}{
		"no links":     {testutil.Must(empty.WithAttribute("region", []string{"CR01", "CR02"})), "CR01"},
		"only farms":   {fiveDays("CR01", "CR01", "CR01"), "CR01"},
		"undirected":   {testutil.Must(fiveDays("CR01", "CR02", "CR03").Symmetrised()), "CR01"},
		"without farm": {scattered(temporal.Spec{Labels: temporal.Numbered(9), Snapshots: 4}, 20, 3), ""},
	} {
		for _, kind := range []walk.Kind{walk.Teleport, walk.Component} {
			r := testutil.Must(Hybrid(c.net, HybridOptions{Focal: c.focal, Walk: WalkOptions{Kind: kind}}))
			f := display.Column(r.Card(), r.Table(), r.Walk.Card(), r.Magnetic.DensityHeatmap())
			if r.Network != nil {
				f = display.Column(f, r.Network.Card())
			}
			if svg := written(t, f, "svg"); strings.Contains(svg, "NaN ") ||
				strings.Contains(svg, "mass on farms") != (c.focal != "") {
				t.Errorf("%s, %s:\n%v", name, kind, f)
			}
		}
	}
}

func TestSimulatorControlsGiveBackTheOptions(t *testing.T) {
	opts := SimulatorOptions{Unweighted: true, Charge: new(0.0), Day: 3, Model: generators.PersistenceOptions{
		Focal: "twente", Farms: 120, Days: 4, Persistence: new(1.0), FarmBirth: new(0.0), OtherBirth: new(0.0123),
		Seed: 9}}
	settings := map[string]float64{}
	for _, c := range testutil.Must(opts.controls()) {
		if settings[c.Name] = c.Value; c.Min < c.Max && (c.Value < c.Min || c.Value > c.Max) {
			t.Errorf("%+v is out of its range", c)
		}
	}
	want := "Focal region CR12, 120 farms, persistence 1, farm birth 0, other birth 0.0123, " +
		"unweighted, q = 0, seed 9, day 3."
	wantInPicture(t, opts.with(settings).figure(), want, "Flows: Day 3", "Twente")
	for _, bad := range []SimulatorOptions{{Model: generators.PersistenceOptions{Focal: "Paris"}},
		{Model: generators.PersistenceOptions{Seed: math.MaxUint64}}} {
		if _, err := bad.controls(); err == nil {
			t.Errorf("%+v is accepted", bad)
		}
	}
}

func TestTheDashboardCarriesTheDoubtsOfTheLoad(t *testing.T) {
	from := temporal.Provenance{Input: "moves.csv", Weights: "the number of rows"}
	doubt.Add(&from, "odd", "One row is odd.")
	net := fiveDays("x", "y", "z").WithProvenance(from)
	r := testutil.Must(Hybrid(net, HybridOptions{Focal: "x"}))
	wantInPicture(t, r.Dashboard(), "moves.csv", "the number of rows", "contracted around x", "One row is odd.")
	for _, result := range []Result{r, r.Turnover, r.Walk, r.Magnetic} {
		card := strings.Join(strings.Fields(result.Card().String()), " ")
		if !strings.Contains(card, "One row is odd.") || !strings.Contains(card, result.Finding()) ||
			fmt.Sprint(result.JSON()["doubt_codes"]) != "[odd]" {
			t.Errorf("%T has the card %s", result, card)
		}
	}
	if _, err := Hybrid((*HybridNetwork)(nil), HybridOptions{}); err == nil {
		t.Error("a nil network is no error")
	}
}

func TestALongRecordIsDrawnWithoutMostOfItsEmptySnapshots(t *testing.T) {
	const snapshots = 1_000_000
	sparse := newClock(temporal.Axis{}, snapshots, func(t int) int { return max(0, 501-max(t, 1000-t)) })
	if !slices.Equal(sparse.shown, []int{0, 499, 500, 501, snapshots - 1}) {
		t.Errorf("around one busy snapshot, %v are drawn", sparse.shown)
	}
	full := newClock(temporal.Axis{}, snapshots, func(t int) int { return 1 + t%200 })
	if len(full.shown) != wholeRecord || full.shown[1] != 2*200-1 {
		t.Errorf("of a full record %d are drawn, starting with %v", len(full.shown), full.shown[:2])
	}
}
