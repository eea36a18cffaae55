package tnkit

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"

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
	return &HybridNetwork{h.Network, boundaries, h.holdings, h.paths}
}

// Map draws the flows of snapshot t, counted from 0, coloured by block and as
// wide as their weight. The focal region is enlarged beside the map. Farms lie at
// their coordinates or else at random places inside it, the same in every figure.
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

// Contracted returns the contracted snapshots as a plain network. [Chains] and [Spread]
// follow its paths, which are more than the true ones, where given h they take the holdings.
func (h *HybridNetwork) Contracted() *Network { return View(h.Temporal()) }

// geography is that of the holdings or, if they are not known, of the nodes themselves.
func (h *HybridNetwork) geography() geography {
	return geography{View(cmp.Or(hybrid.Holdings(h.Temporal()), h.Temporal())), h.boundaries}
}

// graphOptions places the nodes, and says what the reader should know of that.
func (h *HybridNetwork) graphOptions() (opts display.GraphOptions, caption string, err error) {
	farms := slices.Index(append(slices.Clip(h.Farm), false), false)
	if setting := h.geography(); setting.known() {
		if opts, caption, err = h.placed(setting, farms); err != nil {
			return opts, "", err
		}
	} else {
		caption = "Positions are not geographic: no boundaries were given for these regions."
		opts.Names, opts.Labels = h.Labels(), h.Labels()
		if farms > mostLabels {
			clear(opts.Labels[:farms])
		}
	}
	opts.Directed, opts.Kinds = h.Directed(), h.blockKinds()
	opts.Kinds[0].Color = color.NRGBA{0x70, 0x70, 0x70, 0x80} // the outer flows are only the context
	opts.Groups = append(slices.Repeat([]string{"Farm"}, farms), slices.Repeat([]string{"Region"}, h.Nodes()-farms)...)
	if slices.ContainsFunc(h.Links(), func(l temporal.Link) bool { return l.From == l.To }) {
		caption += " Flows within one node are not drawn."
	}
	return opts, strings.TrimSpace(caption), nil
}

// placed puts the farms, which are the first nodes, and the regions on their map.
func (h *HybridNetwork) placed(setting geography, farms int) (opts display.GraphOptions, caption string, err error) {
	view, err := setting.view()
	if err != nil {
		return opts, "", err
	}
	opts = view.options()
	if focal, found := view.atlas.Find(h.Focal); found {
		opts.Areas[focal].Focus, opts.Areas[focal].Nodes = true, rowsOf(farms, func(i int) int { return i })
	} else if h.boundaries != nil {
		codes := rowsOf(len(h.boundaries.Regions), func(k int) string { return h.boundaries.Regions[k].Code })
		return opts, "", fmt.Errorf("the focal region %q is not on the map, whose codes are %s; "+
			"geo.Options.Code picks another property of the file", h.Focal, someOf(codes))
	}
	for i, holding := range view.members[h.Focal] {
		addNode(&opts, view.position(holding), h.Label(i), farms <= mostLabels)
	}
	for _, code := range h.Region[farms:] {
		name := code
		k, found := view.atlas.Find(code)
		if found {
			name = regionName(view.atlas.Regions[k])
		}
		addNode(&opts, view.centre(code), name, !found)
	}
	return opts, view.caption(), nil
}
