package tnkit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
)

// Card summarises the decomposition, with its orbit and its spectrum.
func (r *PODResult) Card() display.Figure {
	facts := []display.Fact{
		{Name: "Nodes", Value: r.Network.Nodes()},
		snapshotsFact(r.Network.Axis(), r.Network.Len()),
		{Name: "Distinct links", Value: len(r.Network.Links())},
		{Name: "Modes", Value: r.Rank()},
		{Name: "Energy in mode 1", Value: display.Percent(r.Energy[0])},
	}
	if r.Rank() > 2 {
		facts = append(facts, display.Fact{Name: "Energy in modes 1 and 2", Value: display.Percent(r.Energy[0] + r.Energy[1])})
	}
	if r.Rank() > 1 {
		facts = append(facts, display.Fact{Name: fmt.Sprintf("Energy in %d modes", r.Rank()), Value: display.Percent(floats.Sum(r.Energy))})
	}
	return display.Card("Proper orthogonal decomposition", facts, r.Doubts, r.Orbit(), r.Spectrum())
}

// Orbit draws the path of the snapshots in the plane of two modes, 1 and 2
// unless others are given, coloured by time. A network with a single mode has
// no such plane, and gets its [PODResult.Timeline].
func (r *PODResult) Orbit(modes ...int) display.Figure {
	if len(modes) == 0 {
		if r.Rank() == 1 {
			return r.Timeline()
		}
		modes = []int{1, 2}
	}
	if len(modes) != 2 {
		return display.Failure(fmt.Errorf("an orbit lies in the plane of 2 modes, not %d", len(modes)))
	}
	series, err := r.series(modes)
	if err != nil {
		return display.Failure(err)
	}
	times, axis := timeline(r.Network.Axis(), r.Network.Len())
	return display.Orbit(series[0], series[1], display.OrbitOptions{
		X: display.Axis{Label: r.modeLabel(modes[0])}, Y: display.Axis{Label: r.modeLabel(modes[1])},
		Times: times, Time: axis,
	}).Title("Orbit")
}

// series returns the coordinates of all snapshots on each of the modes.
func (r *PODResult) series(modes []int) ([][]float64, error) {
	series := make([][]float64, len(modes))
	for i, k := range modes {
		var err error
		if series[i], err = r.Coordinate(k); err != nil {
			return nil, err
		}
	}
	return series, nil
}

func (r *PODResult) modeLabel(k int) string {
	return fmt.Sprintf("Mode %d (%s)", k, display.Format(display.Percent(r.Energy[k-1])))
}

// Spectrum draws each mode's share of the energy, and their running total.
func (r *PODResult) Spectrum() display.Figure {
	return display.Spectrum(r.Energy, display.SpectrumOptions{
		X: display.Axis{Label: "Mode"}, Y: display.Axis{Label: "Share of energy", Percent: true}, Cumulative: true,
	}).Title("Energy spectrum")
}

// Timeline plots the coordinates on some modes, the first three unless others
// are given, against time.
func (r *PODResult) Timeline(modes ...int) display.Figure {
	if len(modes) == 0 {
		modes = []int{1, 2, 3}[:min(3, r.Rank())]
	}
	series, err := r.series(modes)
	if err != nil {
		return display.Failure(err)
	}
	times, axis := timeline(r.Network.Axis(), r.Network.Len())
	lines := make([]display.Layer, len(modes))
	for i, k := range modes {
		lines[i] = display.Line{Name: r.modeLabel(k), X: times, Y: series[i], Markers: len(times) <= 40}
	}
	return display.Plot(display.Axes{X: axis, Y: display.Axis{Label: "Coordinate"}}, lines...).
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
	return snapshotHeatmap(r.Mean(), display.HeatmapOptions{Color: display.Axis{Label: "Mean weight"}}, groupBy).Title("Mean network")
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

// Table lists the modes, with the error and the compression of a reconstruction
// that stops at each.
func (r *PODResult) Table() display.Figure {
	rows, sum := make([][]any, r.Rank()), 0.0
	for k, share := range r.Energy {
		cut, _ := r.Truncation(k + 1) // the rank is in range
		sum = math.Min(sum+share, 1)
		rows[k] = []any{k + 1, r.Eigenvalues[k], display.Percent(share), display.Percent(sum), display.Percent(cut.RelativeError), cut.Compression}
	}
	return display.Table([]string{"Mode", "Eigenvalue", "Energy", "Cumulative", "Error left", "Compression"}, rows).Title("Modes")
}

// CoordinateTable lists the coordinates of each snapshot.
func (r *PODResult) CoordinateTable() display.Figure {
	columns := make([]snapshotColumn, r.Rank())
	for k := range columns {
		columns[k] = columnOf(fmt.Sprintf("Mode %d", k+1), mat.Col(nil, k, r.Coordinates))
	}
	return snapshotTable(r.Network.Axis(), r.Network.Len(), columns).Title("Coordinates")
}
