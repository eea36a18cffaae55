package tnkit

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
	"github.com/tnkit/tnkit/tnkit/walk"
)

// timeChart is a chart over snapshots that can still take a mark at one of them.
type timeChart struct {
	title     string
	axis      temporal.Axis
	snapshots int
	y         display.Axis
	layers    func(times []float64) []display.Layer
}

// unmarked stands for no snapshot.
const unmarked = -1

func (c timeChart) figure(mark int) display.Figure {
	times, x := timeline(c.axis, c.snapshots)
	layers := c.layers(times)
	if mark != unmarked {
		layers = append(layers, display.VLine{X: times[mark], Color: display.Black})
	}
	return display.Plot(display.Axes{X: x, Y: c.y}, layers...).Title(c.title)
}

// Volume plots the weight of each of the four blocks over time, on a logarithmic
// axis where they differ widely. Region to region includes flows within a region.
func (h *HybridNetwork) Volume() display.Figure {
	least, most := math.Inf(1), 0.0
	for _, volume := range h.Volumes {
		if total := floats.Sum(volume); total != 0 {
			least, most = min(least, total), max(most, total)
		}
	}
	y := display.Axis{Label: "Weight per snapshot", Max: math.NaN(), Log: least > 0 && most > 20*least}
	if least < 0 {
		y.Max = 0
	}
	return timeChart{"Volume by block", h.Axis(), h.Len(), y, func(times []float64) (layers []display.Layer) {
		for k, kind := range h.blockKinds() {
			if kind.Name != "" {
				layers = append(layers, display.Line{Name: kind.Name, X: times, Y: h.Volumes[blocks[k]], Color: kind.Color, Markers: h.Len() <= 40})
			}
		}
		return layers
	}}.figure(unmarked)
}

// TEA stacks each snapshot's links by their history, with those that have gone
// since the snapshot before below the axis.
func (r *TurnoverResult) TEA() display.Figure { return r.tea().figure(unmarked) }

// TNA is [TurnoverResult.TEA] for the active nodes.
func (r *TurnoverResult) TNA() display.Figure { return r.tna().figure(unmarked) }

func (r *TurnoverResult) tea() timeChart { return r.bars("Link turnover (TEA)", "Links", r.Edges) }
func (r *TurnoverResult) tna() timeChart { return r.bars("Node turnover (TNA)", "Nodes", r.Nodes) }

func (r *TurnoverResult) bars(title, what string, s turnover.Series) timeChart {
	heights := func(counts []int, sign int) []float64 {
		y := make([]float64, len(counts))
		for t, count := range counts {
			y[t] = float64(sign * count)
		}
		return y
	}
	return timeChart{title, r.Axis, len(s.Total), display.Axis{Label: what}, func(times []float64) []display.Layer {
		return []display.Layer{
			display.Bars{Name: "Persist", X: times, Y: heights(s.Persist, 1), Color: display.Blue, Stacked: true},
			display.Bars{Name: "Reactivated", X: times, Y: heights(s.Reactivated, 1), Color: display.Sky, Stacked: true},
			display.Bars{Name: "New", X: times, Y: heights(s.New, 1), Color: display.Orange, Stacked: true},
			display.Bars{Name: "Churn", X: times, Y: heights(s.Churn, -1), Color: display.Gray, Stacked: true},
		}
	}}
}

// Mass plots the π-mass on farms and on regions over time, with gaps where it is
// undefined, and the leak of a walk on the largest strong component. For a
// network without farms it plots the number of nodes that the walk is on.
func (r *WalkResult) Mass() display.Figure { return r.mass().figure(unmarked) }

// hasFarms reports false only where a defined walk has no mass on farms.
func (r *WalkResult) hasFarms() bool {
	t := slices.IndexFunc(r.Size, func(size int) bool { return size > 0 })
	return t < 0 || !math.IsNaN(r.Farm[t])
}

func (r *WalkResult) leaks() bool { return r.Kind == walk.Component || r.Kind == walk.QuasiStationary }

func (r *WalkResult) name() string {
	return map[walk.Kind]string{walk.Teleport: "teleporting walk", walk.Component: "largest strong component",
		walk.Closed: "largest closed class", walk.QuasiStationary: "quasi-stationary"}[r.Kind]
}

func (r *WalkResult) mass() timeChart {
	few := len(r.Size) <= 40
	if !r.hasFarms() {
		return timeChart{"Walk: " + r.name(), r.Axis, len(r.Size), display.Axis{Label: "Nodes in the walk", Max: math.NaN()}, func(times []float64) []display.Layer {
			sizes := make([]float64, len(times))
			for t, size := range r.Size {
				if sizes[t] = float64(size); size == 0 {
					sizes[t] = math.NaN()
				}
			}
			return []display.Layer{display.Line{X: times, Y: sizes, Markers: few}}
		}}
	}
	y := display.Axis{Label: "Probability", Min: -0.04, Max: 1.04}
	return timeChart{"π-mass: " + r.name(), r.Axis, len(r.Size), y, func(times []float64) []display.Layer {
		layers := []display.Layer{
			display.Line{Name: "Farms", X: times, Y: r.Farm, Color: display.Green, Markers: few},
			display.Line{Name: "Regions", X: times, Y: r.Region, Color: display.Gray, Markers: few},
		}
		if r.leaks() {
			layers = append(layers, display.Line{Name: "Leak per step", X: times, Y: r.Leak, Color: display.Red, Dashed: true, Markers: few})
		}
		return layers
	}}
}

// Heatmap draws each snapshot's eigenvalues as a column, the smallest at the
// bottom. A snapshot with fewer nodes than rows has gray cells.
func (r *MagneticResult) Heatmap() display.Figure {
	spectra := r.Matrix()
	_, k := spectra.Dims()
	ranks := make([]float64, k)
	for i := range ranks {
		ranks[i] = float64(i + 1)
	}
	colors := display.Axis{Label: "Eigenvalue", Max: math.NaN()}
	if !slices.ContainsFunc(spectra.RawMatrix().Data, func(v float64) bool { return v > 1e-9 }) {
		colors.Max = 1 // or rounding error would fill the scale
	}
	times, x := timeline(r.Axis, len(r.Values))
	return display.Heatmap(spectra.T(), display.HeatmapOptions{
		X: x, XValues: times, Y: display.Axis{Label: "Rank, smallest first"}, YValues: ranks,
		Color: colors, Palette: display.Sequential,
	}).Title(fmt.Sprintf("Magnetic spectrum, q = %s", display.Format(r.Charge)))
}

// DensityHeatmap draws the smoothed density of each snapshot's eigenvalues as a
// column. For that of the whole spectrum, fit with K = [magnetic.All].
func (r *MagneticResult) DensityHeatmap() display.Figure {
	points, density, err := r.Density(magnetic.DensityOptions{})
	if err != nil {
		return display.Failure(err)
	}
	times, x := timeline(r.Axis, len(r.Values))
	f := display.Heatmap(density.T(), display.HeatmapOptions{
		X: x, XValues: times, Y: display.Axis{Label: "Eigenvalue"}, YValues: points, Color: display.Axis{Label: "Density"},
	}).Title(fmt.Sprintf("Spectral density, q = %s", display.Format(r.Charge)))
	if slices.Max(r.Nodes) > r.K {
		f = f.Caption(fmt.Sprintf("Of the %d smallest eigenvalues only.", r.K))
	}
	return f
}

const dashboardWidth = 920

// Dashboard shows the map with its day slider above the three families of statistics.
func (r *HybridResult) Dashboard() display.Figure {
	var flows display.Figure
	if r.Network != nil {
		flows = r.Network.Player()
	}
	return display.Column(flows, r.statistics(unmarked, 2))
}

// statistics returns the three families in so many columns.
func (r *HybridResult) statistics(mark, columns int) display.Figure {
	panels := []display.Figure{r.Turnover.tea().figure(mark), r.Turnover.tna().figure(mark), r.Walk.mass().figure(mark), r.Magnetic.Heatmap()}
	if !r.Walk.hasFarms() && r.Walk.Kind == walk.Teleport { // it is always on all nodes
		panels[2] = display.Figure{}
	}
	for i, panel := range panels {
		panels[i] = panel.Size(dashboardWidth/columns, 260)
	}
	return display.Grid(columns, panels...)
}
