package tnkit

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/text/natural"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/hybrid"
)

// geography is what says where the nodes of a network lie: their regions and
// coordinates, and the boundaries that were given, which may be nil.
type geography struct {
	net        *Network
	boundaries *geo.Map
}

// geographyOf returns that of the holdings, on the boundaries of the source if it has some.
func geographyOf(source Source, holdings *Network) geography {
	if h, ok := source.(*HybridNetwork); ok {
		return geography{holdings, h.boundaries}
	}
	return geography{net: holdings}
}

// noRegion is the region on a map of the nodes that have none.
const noRegion = "unknown"

func (g geography) regions() []string {
	regions, err := hybrid.Regions(g.net.Network, noRegion)
	if err != nil { // the nodes have no regions
		return slices.Repeat([]string{noRegion}, g.net.Nodes())
	}
	return regions
}

// atlas returns the boundaries to draw on, which for COROP regions are built in, or nil.
func (g geography) atlas() *geo.Map {
	if g.boundaries != nil {
		return g.boundaries
	}
	places := geo.COROP()
	for _, region := range natural.Distinct(g.regions()) {
		code := strings.ToUpper(geo.RegionKey(region))
		if slices.ContainsFunc(places, func(p geo.Place) bool { return p.Code == code }) {
			return geo.Netherlands()
		}
	}
	return nil
}

// known reports whether the nodes can be drawn on a map.
func (g geography) known() bool {
	_, _, located := geo.CoordinateAttributes(g.net.Network)
	return located || g.atlas() != nil
}

// A mapView places nodes and regions on the part of a map that a network covers.
type mapView struct {
	// atlas has no regions if the nodes have coordinates and no boundaries.
	atlas   *geo.Map
	regions []string
	// points holds each node's place, where it is known yet.
	points []orb.Point
	// members lists the nodes of each region.
	members map[string][]int32
	bound   orb.Bound
	// strangers are the regions that were drawn beside the map, for want of a place.
	strangers []string
	// means holds the places that were found for regions without boundaries.
	means map[string]orb.Point
	// located says that some nodes have coordinates.
	located bool
	// strays are the nodes whose coordinates were set aside.
	strays []string
	// scattered and centred say that a node without coordinates was put at a random place
	// in its region, or amid the region's other nodes.
	scattered, centred bool
}

var nowhere = orb.Point{math.NaN(), math.NaN()}

func (g geography) view() (*mapView, error) {
	if !g.known() {
		return nil, errors.New("the nodes have no places: give them coordinates, or their regions' boundaries with On")
	}
	v := &mapView{atlas: g.atlas(), regions: g.regions(), members: map[string][]int32{}, means: map[string]orb.Point{}}
	v.points = slices.Repeat([]orb.Point{nowhere}, g.net.Nodes())
	if x, y, located := geo.CoordinateAttributes(g.net.Network); located {
		var err error
		if v.points, err = geo.Coordinates(g.net.Network, x, y); err != nil {
			return nil, err
		}
	}
	// Registers write (0, 0) for a place that they do not know.
	known := slices.DeleteFunc(slices.Clone(v.points), func(p orb.Point) bool {
		return !geo.Known(p) || p == orb.Point{}
	})
	v.setStraysAside(known, g.net)
	if v.atlas == nil || v.atlas.Schematic && v.atlas.Check(known) != nil {
		v.atlas = geo.Blank(known)
	} else if err := v.atlas.Check(known); err != nil {
		return nil, err
	}
	for i, region := range v.regions {
		v.members[region] = append(v.members[region], int32(i))
	}
	v.atlas = v.atlas.Crop(v.used())
	var corners orb.MultiPoint
	for _, region := range v.atlas.Regions {
		for _, ring := range region.Rings {
			corners = append(corners, ring.Bound().Min, ring.Bound().Max)
		}
	}
	for i, p := range v.points {
		v.points[i] = v.atlas.Project(p[0], p[1])
	}
	v.setStraysAside(corners, g.net)
	for _, p := range v.points {
		if geo.Known(p) {
			corners, v.located = append(corners, p), true
		}
	}
	v.bound = corners.Bound()
	return v, nil
}

// setStraysAside forgets the points that lie so far from the box around the corners
// that they would shrink the map to a fraction: over its width plus its height.
func (v *mapView) setStraysAside(corners orb.MultiPoint, net *Network) {
	box := corners.Bound()
	reach := box.Right() - box.Left() + box.Top() - box.Bottom()
	if len(corners) == 0 || reach == 0 {
		return
	}
	box = box.Pad(reach)
	for i, p := range v.points {
		if geo.Known(p) && !box.Contains(p) {
			v.points[i], v.strays = nowhere, append(v.strays, net.Label(i))
		}
	}
}

// used returns the regions of the atlas that hold nodes.
func (v *mapView) used() (used []int) {
	for code, members := range v.members {
		if k, found := v.atlas.Find(code); found {
			used = append(used, k)
			continue
		}
		for _, i := range members {
			if k, found := v.atlas.Locate(v.atlas.Project(v.points[i][0], v.points[i][1])); found {
				used = append(used, k)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(used)))
}

// options returns the map without nodes.
func (v *mapView) options() (opts display.GraphOptions) {
	for _, region := range v.atlas.Regions {
		area := display.Area{Name: regionName(region)}
		for _, ring := range region.Rings {
			area.Rings = append(area.Rings, rowsOf(len(ring), func(k int) [2]float64 { return ring[k] }))
		}
		opts.Areas = append(opts.Areas, area)
	}
	return opts
}

func regionName(region geo.Region) string {
	if region.Name == "" || region.Name == region.Code {
		return region.Code
	}
	return region.Name + " (" + region.Code + ")"
}

// addNode puts a node on a map. Its name shows on hover, and is written if labelled is set.
func addNode(opts *display.GraphOptions, at orb.Point, name string, labelled bool) {
	opts.X, opts.Y, opts.Names = append(opts.X, at[0]), append(opts.Y, at[1]), append(opts.Names, name)
	if !labelled {
		name = ""
	}
	opts.Labels = append(opts.Labels, name)
}

// centre returns the place of a region: its middle on the map, or else the mean of its
// nodes' coordinates, or else a place to the left of the map.
func (v *mapView) centre(code string) orb.Point {
	if k, found := v.atlas.Find(code); found {
		return v.atlas.Regions[k].Centre
	}
	if _, found := v.means[code]; !found {
		v.means[code] = v.mean(code)
	}
	return v.means[code]
}

// mean is [mapView.centre] for a region that the map lacks. It is called once for each.
func (v *mapView) mean(code string) orb.Point {
	var sum orb.Point
	count := 0.0
	for _, i := range v.members[code] {
		if p := v.points[i]; geo.Known(p) {
			sum, count = orb.Point{sum[0] + p[0], sum[1] + p[1]}, count+1
		}
	}
	if count > 0 && code != noRegion {
		return orb.Point{sum[0] / count, sum[1] / count}
	}
	v.strangers = append(v.strangers, code)
	// Steps of the golden ratio spread any number of them evenly.
	const margin = 0.05
	_, share := math.Modf(margin + float64(len(v.strangers)-1)*(math.Phi-1))
	box := v.bound
	return orb.Point{box.Left() - margin*(box.Right()-box.Left()), box.Top() - share*(box.Top()-box.Bottom())}
}

// position returns a node's coordinates, or else a random place in its region that is
// the same in every figure.
func (v *mapView) position(node int32) orb.Point {
	if geo.Known(v.points[node]) {
		return v.points[node]
	}
	code := v.regions[node]
	k, found := v.atlas.Find(code)
	if !found {
		at := v.centre(code)
		v.centred = v.centred || !slices.Contains(v.strangers, code)
		return at
	}
	v.scattered = true
	for m, at := range v.atlas.Regions[k].Scatter(len(v.members[code]), 0) {
		if member := v.members[code][m]; !geo.Known(v.points[member]) {
			v.points[member] = at
		}
	}
	return v.points[node]
}

// caption says what a reader should know of the places that have been asked for.
func (v *mapView) caption() string {
	var sentences []string
	if v.atlas.Schematic {
		sentences = append(sentences, "Schematic boundaries.")
	}
	if len(v.strays) > 0 {
		sentences = append(sentences, "Coordinates far off the map are not used: "+someOf(v.strays)+".")
	}
	if v.scattered && v.located {
		sentences = append(sentences, "Farms without coordinates have random positions.")
	} else if v.scattered {
		sentences = append(sentences, "Farm positions are random.")
	}
	if v.centred {
		sentences = append(sentences, "Farms without coordinates lie amid the others of their region.")
	}
	if len(v.strangers) > 0 {
		sentences = append(sentences, "Not on the map, and drawn to its left: "+someOf(v.strangers)+".")
	}
	if v.atlas.Credit != "" {
		sentences = append(sentences, "Map: "+v.atlas.Credit+".")
	}
	return strings.Join(sentences, " ")
}

// mostLabels is the most nodes of a kind whose names are all written on a map.
const mostLabels = 20

// place returns a map with the given nodes on it, and its caption.
func (g geography) place(nodes []int32) (opts display.GraphOptions, caption string, err error) {
	v, err := g.view()
	if err != nil {
		return opts, "", err
	}
	opts = v.options()
	for _, node := range nodes {
		addNode(&opts, v.position(node), g.net.Label(int(node)), len(nodes) <= mostLabels)
	}
	return opts, v.caption(), nil
}
