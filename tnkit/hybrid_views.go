package tnkit

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/turnover"
	"github.com/tnkit/tnkit/tnkit/walk"
)

// Volume plots the weight of each of the four blocks over time, on a logarithmic
// axis where they differ widely. Region to region includes flows within a region.
func (h *HybridNetwork) Volume() display.Figure { return h.volume(h.clock()).figure(unmarked) }

func (h *HybridNetwork) volume(c snapshotClock) timeChart {
	const readableRatio = 20 // a block with less than a twentieth of another would lie flat on a linear axis
	least, most := math.Inf(1), 0.0
	for _, volume := range h.Volumes {
		if total := floats.Sum(volume); total != 0 {
			least, most = min(least, total), max(most, total)
		}
	}
	y := display.Axis{Label: "Weight per snapshot", Max: math.NaN(), Log: least > 0 && most > readableRatio*least}
	if least < 0 {
		y.Max = 0 // both ends fit the data
	}
	var layers []display.Layer
	for k, kind := range h.blockKinds() {
		if kind.Name != "" {
			line := c.line(kind.Name, h.Volumes[blocks[k]])
			line.Color = kind.Color
			layers = append(layers, line)
		}
	}
	return timeChart{"Volume by block", c, y, layers}
}

// TEA stacks each snapshot's links by their history, with those that have gone
// since the snapshot before below the axis.
func (r *TurnoverResult) TEA() display.Figure { return r.tea(r.clock()).figure(unmarked) }

// TNA is [TurnoverResult.TEA] for the active nodes.
func (r *TurnoverResult) TNA() display.Figure { return r.tna(r.clock()).figure(unmarked) }

// ByBlock is [TurnoverResult.TEA] for each block of a hybrid network that has links.
func (r *TurnoverResult) ByBlock() display.Figure {
	if r.Blocks == nil {
		return display.Failure(errNotHybrid)
	}
	return panels(2, figures(r.blockCharts(r.clock()), unmarked)...)
}

func (r *TurnoverResult) tea(c snapshotClock) timeChart {
	return turnoverBars(c, "Link turnover (TEA)", "Links", r.Edges.At)
}

func (r *TurnoverResult) tna(c snapshotClock) timeChart {
	return turnoverBars(c, "Node turnover (TNA)", "Nodes", r.Nodes.At)
}

func (r *TurnoverResult) blockCharts(c snapshotClock) (charts []timeChart) {
	for b, part := range r.Blocks {
		if part.Total > 0 {
			charts = append(charts, turnoverBars(c, "Link turnover, "+hybrid.Block(b).String(), "Links", part.At))
		}
	}
	return charts
}

func turnoverBars(c snapshotClock, title, what string, at func(t int) turnover.Counts) timeChart {
	bars := func(name string, colour color.Color, height func(turnover.Counts) int) display.Layer {
		y := c.series(func(t int) float64 { return float64(height(at(t))) })
		return display.Bars{Name: name, X: c.times, Y: y, Color: colour, Stacked: true}
	}
	return timeChart{title, c, display.Axis{Label: what}, []display.Layer{
		bars("Persist", display.Blue, func(n turnover.Counts) int { return n.Persist }),
		bars("Reactivated", display.Sky, func(n turnover.Counts) int { return n.Reactivated }),
		bars("New", display.Orange, func(n turnover.Counts) int { return n.New }),
		bars("Churn", display.Gray, func(n turnover.Counts) int { return -n.Churn }),
	}}
}

// Mass plots the π-mass on the farms over time beside their share of the weight,
// with gaps where it is undefined, and the leak of a walk on the largest strong
// component. For a network without farms it plots the number of nodes that the
// walk is on.
func (r *WalkResult) Mass() display.Figure { return r.mass(r.clock()).figure(unmarked) }

func (r *WalkResult) leaks() bool { return r.Kind == walk.Component || r.Kind == walk.QuasiStationary }

func (r *WalkResult) name() string {
	return map[walk.Kind]string{
		walk.Teleport: "teleporting walk", walk.Component: "largest strong component",
		walk.Closed: "largest closed class", walk.QuasiStationary: "quasi-stationary",
	}[r.Kind]
}

func (r *WalkResult) mass(c snapshotClock) timeChart {
	if !r.hasFarms {
		sizes := c.series(func(t int) float64 {
			if r.Size[t] == 0 {
				return math.NaN()
			}
			return float64(r.Size[t])
		})
		y := display.Axis{Label: "Nodes in the walk", Max: math.NaN()}
		return timeChart{"Walk: " + r.name(), c, y, []display.Layer{display.Line{X: c.times, Y: sizes}}}
	}
	mass, share := c.line("Mass on farms", r.Farm), c.line("Farms' share of the weight", r.FarmShare)
	mass.Color, share.Color, share.Dashed = display.Green, display.Gray, true
	layers := []display.Layer{mass, share}
	if r.leaks() {
		leak := c.line("Leak per step", r.Leak)
		leak.Color, leak.Dashed = display.Red, true
		layers = append(layers, leak)
	}
	return timeChart{"π-mass: " + r.name(), c, display.Axis{Label: "Share", Max: math.NaN()}, layers}
}

// Heatmap draws each snapshot's eigenvalues as a column, the smallest at the
// bottom. A snapshot with fewer eigenvalues than rows has gray cells.
func (r *MagneticResult) Heatmap() display.Figure { return r.heatmap(r.clock()) }

func (r *MagneticResult) heatmap(c snapshotClock) display.Figure {
	spectra := spectraOf(r.Values)
	ranks := make([]float64, spectra.ranks)
	for i := range ranks {
		ranks[i] = float64(i + 1)
	}
	colors := display.Axis{Label: "Eigenvalue", Max: math.NaN()}
	if !slices.ContainsFunc(r.Values, func(v []float64) bool { return len(v) > 0 && v[len(v)-1] > 0 }) {
		colors.Max = 1 // a scale needs two ends
	}
	title := "Magnetic spectrum above 0"
	if r.KeepZeros {
		title = "Magnetic spectrum"
	}
	return display.Heatmap(spectra, display.HeatmapOptions{
		X: c.axis, XValues: c.all, Y: display.Axis{Label: "Rank, smallest first"}, YValues: ranks,
		Color: colors, Palette: display.Sequential,
	}).Title(fmt.Sprintf("%s, q = %s", title, display.Format(r.Charge)))
}

// spectraMatrix views spectra as a matrix with a row for each rank and a column
// for each snapshot, without copying them. Missing eigenvalues are NaN.
type spectraMatrix struct {
	values [][]float64
	ranks  int
}

func spectraOf(values [][]float64) spectraMatrix {
	m := spectraMatrix{values, 1}
	for _, spectrum := range values {
		m.ranks = max(m.ranks, len(spectrum))
	}
	return m
}

func (m spectraMatrix) Dims() (ranks, snapshots int) { return m.ranks, len(m.values) }

func (m spectraMatrix) T() mat.Matrix { return mat.Transpose{Matrix: m} }

func (m spectraMatrix) At(rank, t int) float64 {
	if rank < len(m.values[t]) {
		return m.values[t][rank]
	}
	return math.NaN()
}

// ZeroCounts plots the number of eigenvalues 0 of each snapshot, which is the
// number of its pieces without circulation.
func (r *MagneticResult) ZeroCounts() display.Figure { return r.zeros(r.clock()).figure(unmarked) }

func (r *MagneticResult) zeros(c snapshotClock) timeChart {
	bars := display.Bars{X: c.times, Y: c.series(func(t int) float64 { return float64(r.Zeros[t]) })}
	y := display.Axis{Label: "Zero eigenvalues", Max: math.NaN()}
	return timeChart{"Pieces without circulation", c, y, []display.Layer{bars}}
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
		X: x, XValues: times, Y: display.Axis{Label: "Eigenvalue"}, YValues: points,
		Color: display.Axis{Label: "Density"},
	}).Title(fmt.Sprintf("Spectral density, q = %s", display.Format(r.Charge)))
	switch {
	case !r.KeepZeros:
		return f.Caption(fmt.Sprintf("Of the %d smallest eigenvalues above 0 only.", r.K))
	case slices.Max(r.Nodes) > r.K:
		return f.Caption(fmt.Sprintf("Of the %d smallest eigenvalues only.", r.K))
	}
	return f
}
