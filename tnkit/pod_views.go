package tnkit

import (
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func (r *PODResult) modeLabel(k int) string {
	return fmt.Sprintf("Mode %d (%s)", k, percent(r.Energy[k-1]))
}

// Spectrum draws each mode's share of the energy, and their running total.
func (r *PODResult) Spectrum() display.Figure {
	return display.Spectrum(r.Energy, display.SpectrumOptions{
		X: display.Axis{Label: "Mode"}, Y: display.Axis{Label: "Share of energy", Percent: true}, Cumulative: true,
	}).Title("Energy spectrum")
}

// ShiftedSpectrum draws the energy of the modes that [PODResult.ShiftTest] tests,
// beside that of the shifted networks' modes and the limit that a mode must pass.
func (r *PODResult) ShiftedSpectrum() display.Figure {
	test, err := r.ShiftTest()
	if err != nil {
		return display.Failure(err)
	}
	axes := display.Axes{X: display.Axis{Label: "Mode"}, Y: display.Axis{Label: "Share of energy", Percent: true}}
	places := make([]float64, len(test.Energy))
	for k := range places {
		places[k], axes.X.Categories = float64(k), append(axes.X.Categories, strconv.Itoa(k+1))
	}
	return display.Plot(axes,
		display.Bars{Name: "Network", X: places, Y: r.Energy[:len(places)]},
		display.Line{Name: "Links shifted", X: places, Y: test.Energy, Markers: true},
		display.Line{Name: "Limit", X: places, Y: test.Limit, Color: display.Gray, Dashed: true},
	).Title("Energy spectrum")
}

// leadingModes returns the modes that a figure shows unless others are given.
func leadingModes(rank int) []int { return []int{1, 2, 3}[:min(3, rank)] }

// Timeline plots the coordinates on some modes, the first three unless others
// are given, against time.
func (r *PODResult) Timeline(modes ...int) display.Figure {
	if len(modes) == 0 {
		modes = leadingModes(r.Rank())
	}
	for _, k := range modes {
		if _, err := r.Coordinate(k); err != nil {
			return display.Failure(err)
		}
	}
	return coordinateLines(r.Network.Axis(), r.Coordinates, modes, r.modeLabel)
}

// mostMarkers is the most snapshots that a line over time marks one by one.
const mostMarkers = 40

func coordinateLines(axis temporal.Axis, coordinates *mat.Dense, modes []int, name func(k int) string) display.Figure {
	times, x := timeline(axis, coordinates.RawMatrix().Rows)
	lines := make([]display.Layer, len(modes))
	for i, k := range modes {
		y := mat.Col(nil, k-1, coordinates)
		lines[i] = display.Line{Name: name(k), X: times, Y: y, Markers: len(times) <= mostMarkers}
	}
	return display.Plot(display.Axes{X: x, Y: display.Axis{Label: "Coordinate"}}, lines...).
		Title("Coordinates over time").Interactive()
}

// Mode draws mode k as an adjacency matrix. Nodes are sorted by the attributes
// in groupBy, as in [Network.Heatmap].
func (r *PODResult) Mode(k int, groupBy ...string) display.Figure {
	mode, err := r.ModeMatrix(k)
	if err != nil {
		return display.Failure(err)
	}
	opts := display.HeatmapOptions{Color: display.Axis{Label: "Weight in the mode"}, Palette: display.Diverging}
	return snapshotHeatmap(mode, opts, groupBy).Title(r.modeLabel(k))
}

// MeanNetwork draws the time mean of the snapshots as [PODResult.Mode] draws a mode.
func (r *PODResult) MeanNetwork(groupBy ...string) display.Figure {
	opts := display.HeatmapOptions{Color: display.Axis{Label: "Mean weight"}}
	return snapshotHeatmap(r.Mean(), opts, groupBy).Title("Mean network")
}

// StrongestLinks lists by name the count links that weigh most in mode k, with
// the share of the mode's squared norm that each holds.
func (r *PODResult) StrongestLinks(k, count int) display.Figure {
	mode, err := r.ModeMatrix(k)
	if err != nil {
		return display.Failure(err)
	}
	return strongestLinks(mode, count, "Weight").Title(fmt.Sprintf("Strongest links of mode %d", k))
}

// CoordinateTable lists the coordinates of each snapshot.
func (r *PODResult) CoordinateTable() display.Figure {
	columns := make([]snapshotColumn, r.Rank())
	for k := range columns {
		columns[k] = columnOf(fmt.Sprintf("Mode %d", k+1), mat.Col(nil, k, r.Coordinates))
	}
	return snapshotTable(r.Network.Axis(), r.Network.Len(), columns).Title("Coordinates")
}
