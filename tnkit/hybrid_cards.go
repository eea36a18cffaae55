package tnkit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

// Card summarises the network, with its map and the volumes of its blocks.
func (h *HybridNetwork) Card() display.Figure {
	return display.Card("Hybrid network", h.facts(), nil, h.Player(), h.Volume())
}

// Card summarises the turnover, with its two charts.
func (r *TurnoverResult) Card() display.Figure {
	return display.Card("Turnover", r.facts(), nil, r.TEA(), r.TNA())
}

// Card summarises the walk, with its mass over time.
func (r *WalkResult) Card() display.Figure {
	return display.Card("Random walk", r.facts(), r.Doubts, r.Mass())
}

// Card summarises the spectra, with their heatmap.
func (r *MagneticResult) Card() display.Figure {
	return display.Card("Magnetic Laplacian", r.facts(), r.Doubts, r.Heatmap())
}

// Card summarises the network and its statistics, with the dashboard.
func (r *HybridResult) Card() display.Figure {
	title, facts := "Turnover, walk and spectrum", []display.Fact{snapshotsFact(r.Turnover.Axis, len(r.Walk.Size))}
	if r.Network != nil {
		title, facts = "Hybrid network", r.Network.facts()
	}
	return display.Card(title, slices.Concat(facts, r.Turnover.facts(), r.Walk.facts(), r.Magnetic.facts()),
		slices.Concat(r.Walk.Doubts, r.Magnetic.Doubts), r.Dashboard())
}

// On returns the result with its map drawn on the given boundaries; see [HybridNetwork.On].
func (r *HybridResult) On(boundaries *geo.Map) *HybridResult {
	moved := *r
	if r.Network != nil {
		moved.Network = r.Network.On(boundaries)
	}
	return &moved
}

func snapshotsFact(axis temporal.Axis, snapshots int) display.Fact {
	return display.Fact{Name: "Snapshots", Value: fmt.Sprintf("%s, from %s to %s",
		display.Format(snapshots), strings.ToLower(snapshotName(axis, 0)), strings.ToLower(snapshotName(axis, snapshots-1)))}
}

func (h *HybridNetwork) facts() []display.Fact {
	focal, farms := h.Focal, 0
	if atlas, k, _ := h.atlas(); atlas != nil { // the map reports a region that it lacks
		focal = regionName(atlas.Regions[k])
	}
	for _, farm := range h.Farm {
		if farm {
			farms++
		}
	}
	facts := []display.Fact{{Name: "Focal region", Value: focal}, {Name: "Farms", Value: farms},
		{Name: "Other regions", Value: h.Nodes() - farms}, snapshotsFact(h.Axis(), h.Len())}
	for b, volume := range h.Volumes {
		facts = append(facts, display.Fact{Name: "Weight, " + hybrid.Block(b).String(), Value: floats.Sum(volume)})
	}
	return facts
}

func (r *TurnoverResult) facts() []display.Fact {
	shares := func(s turnover.Series) string {
		return fmt.Sprintf("novelty %s, persistence %s", display.Format(display.Percent(s.Novelty)), display.Format(display.Percent(s.Persistence)))
	}
	return []display.Fact{{Name: "Links (TEA)", Value: shares(r.Edges)}, {Name: "Nodes (TNA)", Value: shares(r.Nodes)}}
}

func (r *WalkResult) facts() []display.Fact {
	defined := slices.DeleteFunc(slices.Clone(r.Size), func(size int) bool { return size == 0 })
	facts := []display.Fact{{Name: "Walk", Value: fmt.Sprintf("%s, defined in %s of %s snapshots", r.name(), display.Format(len(defined)), display.Format(len(r.Size)))}}
	if r.hasFarms() {
		facts = append(facts, display.Fact{Name: "Mean mass on farms", Value: definedMean(r.Farm)})
	}
	if r.leaks() {
		facts = append(facts, display.Fact{Name: "Mean leak per step", Value: definedMean(r.Leak)})
	}
	return facts
}

func (r *MagneticResult) facts() []display.Fact {
	var smallest []float64
	for _, values := range r.Values {
		smallest = append(smallest, values[:min(1, len(values))]...)
	}
	return []display.Fact{
		{Name: "Magnetic spectrum", Value: fmt.Sprintf("up to %s eigenvalues a snapshot, at q = %s", display.Format(r.K), display.Format(r.Charge))},
		{Name: "Mean smallest eigenvalue", Value: math.Round(1e9*definedMean(smallest)) / 1e9}, // rounding error would hide a 0
	}
}

// definedMean returns the mean of the values that are not NaN.
func definedMean(values []float64) float64 {
	defined := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	return floats.Sum(defined) / float64(len(defined))
}
