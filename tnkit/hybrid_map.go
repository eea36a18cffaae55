package tnkit

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/paulmach/orb"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// On returns the network with its figures drawn on the given boundaries, such as
// those of [geo.Load]. Regions are found by code or by name.
//
// Without boundaries, COROP regions are drawn on the schematic [geo.Netherlands],
// and any others as a graph with no geography.
func (h *HybridNetwork) On(boundaries *geo.Map) *HybridNetwork {
	return &HybridNetwork{Network: h.Network, boundaries: boundaries, holdings: h.holdings}
}

// Map draws the flows of snapshot t, counted from 0, coloured by block and as
// wide as their weight. The focal region is enlarged beside the map. The farms
// lie at random places inside it, the same in every figure.
func (h *HybridNetwork) Map(t int) display.Figure {
	opts, caption, err := h.graphOptions()
	if err = cmp.Or(checkSnapshot(t, h.Len()), err); err != nil {
		return display.Failure(err)
	}
	return display.Graph(h.Nodes(), h.flows()(t), opts).Title("Flows: " + snapshotName(h.Axis(), t)).Caption(caption)
}

// Player is [HybridNetwork.Map] under a day slider that needs no running kernel.
func (h *HybridNetwork) Player() display.Figure {
	opts, caption, err := h.graphOptions()
	if err != nil {
		return display.Failure(err)
	}
	return playerOf(h.Network.Network, h.flows(), opts).Title("Flows").Caption(caption)
}

// blocks are the four blocks in the order of drawing, the outer flows lowest.
var blocks = [...]hybrid.Block{hybrid.RegionToRegion, hybrid.RegionToFarm, hybrid.FarmToRegion, hybrid.FarmToFarm}

// blockKinds returns the name and the colour of each of blocks. A block that
// cannot occur has no name.
func (h *HybridNetwork) blockKinds() []display.EdgeKind {
	kinds := []display.EdgeKind{{Name: "Region to region", Color: display.Gray}, {Name: "Imports", Color: display.Blue},
		{Name: "Exports", Color: display.Red}, {Name: "Farm to farm", Color: display.Green}}
	if !h.Directed() {
		kinds[1].Name, kinds[2].Name = "", "Farm and region"
	}
	return kinds
}

// flows leaves self-loops out: those of regions would outweigh all other links.
func (h *HybridNetwork) flows() func(t int) []display.Edge {
	return snapshotEdges(h.Network.Network, func(link temporal.Link, _ float64) int {
		if link.From == link.To {
			return -1
		}
		return slices.Index(blocks[:], h.Block(link))
	})
}

// atlas returns the map to draw on and the focal region's number in it. The map
// is nil where none was given and the regions are not Dutch.
func (h *HybridNetwork) atlas() (*geo.Map, int, error) {
	atlas := h.boundaries
	if atlas == nil {
		if !slices.ContainsFunc(geo.COROP(), func(p geo.Place) bool {
			return strings.EqualFold(p.Code, h.Focal) || strings.EqualFold(p.Name, h.Focal)
		}) {
			return nil, 0, nil
		}
		atlas = geo.Netherlands()
	}
	focal, found := atlas.Find(h.Focal)
	if !found {
		var codes []string
		for _, region := range atlas.Regions {
			codes = append(codes, region.Code)
		}
		return nil, 0, fmt.Errorf("the focal region %q is not on the map, whose codes are %s; geo.Options.Code picks another property of the file", h.Focal, someOf(codes))
	}
	return atlas, focal, nil
}

// someOf lists the first few names.
func someOf(names []string) string {
	const most = 5
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// graphOptions places the nodes, and says what the reader should know of that.
func (h *HybridNetwork) graphOptions() (opts display.GraphOptions, caption string, err error) {
	opts = display.GraphOptions{Directed: h.Directed(), Kinds: h.blockKinds(), Labels: make([]string, h.Nodes())}
	opts.Kinds[0].Color = color.NRGBA{0x70, 0x70, 0x70, 0x80} // the outer flows are only the context
	var farms, regions []int
	for i, farm := range h.Farm {
		if farm {
			farms, opts.Groups = append(farms, i), append(opts.Groups, "Farm")
		} else {
			regions, opts.Groups = append(regions, i), append(opts.Groups, "Region")
		}
	}
	if slices.ContainsFunc(h.Links(), func(l temporal.Link) bool { return l.From == l.To }) {
		caption = " Flows within one node are not drawn."
	}
	atlas, focal, err := h.atlas()
	if atlas == nil {
		for i, farm := range h.Farm {
			if !farm || len(farms) <= 20 {
				opts.Labels[i] = h.Label(i)
			}
		}
		return opts, "Positions are not geographic: no boundaries were given for these regions." + caption, err
	}

	opts.X, opts.Y = make([]float64, h.Nodes()), make([]float64, h.Nodes())
	bound := atlas.Regions[focal].Mainland()
	for _, region := range atlas.Regions {
		var area display.Area
		for _, ring := range region.Rings {
			corners := make([][2]float64, len(ring))
			for k, corner := range ring {
				corners[k] = corner
			}
			area.Rings, bound = append(area.Rings, corners), bound.Union(ring.Bound())
		}
		opts.Areas = append(opts.Areas, area)
	}
	home, area := atlas.Regions[focal], &opts.Areas[focal]
	area.Focus, area.Name, area.Nodes = true, regionName(home), farms
	for k, at := range home.Scatter(len(farms), 0) {
		opts.X[farms[k]], opts.Y[farms[k]] = at.X(), at.Y()
	}
	var strangers []string
	for _, i := range regions {
		var at orb.Point
		if k, found := atlas.Find(h.Region[i]); found {
			at = atlas.Regions[k].Centre
		} else {
			_, share := math.Modf(0.05 + float64(len(strangers))*(math.Phi-1)) // spreads any number evenly
			at = orb.Point{bound.Left() - 0.05*(bound.Right()-bound.Left()), bound.Top() - share*(bound.Top()-bound.Bottom())}
			opts.Labels[i], strangers = h.Label(i), append(strangers, h.Label(i))
		}
		opts.X[i], opts.Y[i] = at.X(), at.Y()
	}
	if len(strangers) > 0 {
		caption += " Not on the map, and drawn to its left: " + someOf(strangers) + "."
	}
	if atlas.Credit != "" {
		caption += " Map: " + atlas.Credit + "."
	}
	if caption = "Farm positions are random." + caption; atlas.Schematic {
		caption = "Schematic boundaries. " + caption
	}
	return opts, caption, nil
}

func regionName(region geo.Region) string {
	if region.Name == "" || region.Name == region.Code {
		return region.Code
	}
	return region.Name + " (" + region.Code + ")"
}
