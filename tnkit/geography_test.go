package tnkit

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/geo"
)

func TestAMapIsCroppedAndNamesItsFarms(t *testing.T) {
	europe := testutil.Must(geo.Read(strings.NewReader(`{"type":"FeatureCollection","features":[
		{"properties":{"code":"A"},"geometry":{"type":"Polygon","coordinates":[[[4,52],[5,52],[5,53],[4,53]]]}},
		{"properties":{"code":"B"},"geometry":{"type":"Polygon","coordinates":[[[5,52],[6,52],[6,53],[5,53]]]}},
		{"properties":{"code":"Z"},"geometry":{"type":"Polygon","coordinates":[[[6,35],[40,35],[40,70],[6,70]]]}}
	]}`), geo.Options{}))
	net := testutil.Must(Read(strings.NewReader("time,source,target\n0,A1,A2\n1,A2,B1\n"), LoadOptions{}))
	net = testutil.Must(net.RegionsFromIDs("^."))
	net = testutil.Must(net.WithAttribute("lon", []string{"4.25", "4.75", ""}))
	net = testutil.Must(net.WithAttribute("lat", []string{"52.5", "52.5", ""}))
	opts, caption, err := testutil.Must(Contract(net, ContractOptions{Focal: "A"})).On(europe).graphOptions()
	if err != nil || strings.Contains(caption, "random") {
		t.Fatal(caption, err)
	}
	left, right := math.Inf(1), math.Inf(-1)
	for _, area := range opts.Areas {
		for _, corner := range slices.Concat(area.Rings...) {
			left, right = min(left, corner[0]), max(right, corner[0])
		}
	}
	// The farms are half a degree apart, and the two regions two degrees wide.
	if share := (opts.X[1] - opts.X[0]) / (right - left); share < 0.2 || share > 0.25 {
		t.Errorf("the farms are %g of the map's width apart", share)
	}
	if !slices.Equal(opts.Labels, []string{"A1", "A2", ""}) || !slices.Equal(opts.Names, []string{"A1", "A2", "B"}) {
		t.Errorf("labels %q and names %q", opts.Labels, opts.Names)
	}
}

func TestPathsOfAHybridNetworkAreThoseOfItsHoldings(t *testing.T) {
	net := testutil.Must(generators.Shipments(generators.ShipmentsOptions{Holdings: 200, Days: 6, Seed: 1}))
	h := testutil.Must(Contract(net, ContractOptions{Focal: "Twente"}))
	whole, same := testutil.Must(Chains(net, ChainsOptions{})), testutil.Must(Chains(h, ChainsOptions{}))
	contracted := testutil.Must(Chains(h.Contracted(), ChainsOptions{}))
	if !slices.Equal(whole.OutChain, same.OutChain) || len(contracted.OutChain) != h.Nodes() {
		t.Errorf("chains of %d, %d and %d nodes", len(whole.OutChain), len(same.OutChain), len(contracted.OutChain))
	}
	seed := net.Label(largest(whole.OutChain))
	outbreaks := testutil.Must(Spread(h, SpreadOptions{From: []string{seed}, Transmission: 1, Runs: 2}))
	traced := testutil.Must(Trace(h, seed, ChainsOptions{}))
	if want := 1 + len(traced.Forward); outbreaks.Sizes[0] != want {
		t.Errorf("a certain outbreak infects %d nodes, want %d", outbreaks.Sizes[0], want)
	}
	for _, r := range []Result{traced, outbreaks} {
		figures := r.Figures()
		if len(figures) != 1 || figures[0].Err() != nil {
			t.Errorf("%T has the figures %v, want a map", r, figures)
		}
	}
	if err := testutil.Must(Regions(h, RegionsOptions{})).Map("mass").Write(new(strings.Builder), "svg"); err != nil {
		t.Error(err)
	}
}

func TestStrayCoordinatesDoNotShrinkAMap(t *testing.T) {
	rows := "time,source,target\n0,A1,A2\n1,A2,A3\n"
	net := testutil.Must(testutil.Must(Read(strings.NewReader(rows), LoadOptions{})).RegionsFromIDs("^."))
	square := testutil.Must(geo.Read(strings.NewReader(`{"type":"FeatureCollection","features":[
		{"properties":{"code":"A"},"geometry":{"type":"Polygon","coordinates":[[[4,52],[5,52],[5,53],[4,53]]]}}
	]}`), geo.Options{}))
	for _, c := range []struct {
		boundaries      *geo.Map
		lon, lat, where string
	}{{nil, "0", "0", "amid"}, {square, "0", "0", "random"}, {square, "52.5", "4.5", "random"}} {
		located := testutil.Must(net.WithAttribute("lon", []string{"4.25", "4.75", c.lon}))
		located = testutil.Must(located.WithAttribute("lat", []string{"52.4", "52.6", c.lat}))
		opts, caption, err := geography{located, c.boundaries}.place([]int32{0, 1, 2})
		if err != nil || !strings.Contains(caption, "not used: A3.") || !strings.Contains(caption, c.where) {
			t.Fatalf("%+v: %q, %v", c, caption, err)
		}
		if kilometres := math.Hypot(opts.X[2]-opts.X[0], opts.Y[2]-opts.Y[0]); !(kilometres < 130) {
			t.Errorf("%+v: the stray farm is drawn %g km away", c, kilometres)
		}
	}
}
