package tnkit

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/states"
)

func stateName(k int) string { return fmt.Sprint("State ", k) }

// Timeline plots the number of links in each snapshot, coloured by its state, with a
// line at each change and a cross on each unusual snapshot.
func (r *StatesResult) Timeline() display.Figure {
	times, x := timeline(r.Network.Axis(), r.Network.Len())
	links, byState := make([]float64, len(times)), make([]display.Points, len(r.States))
	for t, count := range r.Network.EdgeCounts() {
		if links[t] = float64(count); r.Labels[t] != states.NoState {
			points := &byState[r.Labels[t]-1]
			points.X, points.Y = append(points.X, times[t]), append(points.Y, links[t])
		}
	}
	layers := []display.Layer{display.Line{X: times, Y: links, Color: display.Gray, Width: 0.5}}
	for k, points := range byState {
		points.Name, points.Color, points.Size = stateName(k+1), display.SeriesColor(k), timelineMarker(len(times))
		layers = append(layers, points)
	}
	// One line with gaps draws all the changes, however many there are.
	changes, top := display.Line{Name: "Change", Color: color.Black, Dashed: true, Width: 1}, slices.Max(links)
	for _, change := range r.Changes {
		at := times[change.Snapshot]
		changes.X, changes.Y = append(changes.X, at, at, at), append(changes.Y, 0, top, math.NaN())
	}
	if changes.X != nil {
		layers = append(layers, changes)
	}
	unusual := display.Points{Name: "Unusual", Color: color.Black, Shape: display.Cross, Size: 9}
	for _, odd := range r.Unusual {
		unusual.X, unusual.Y = append(unusual.X, times[odd.Snapshot]), append(unusual.Y, links[odd.Snapshot])
	}
	if unusual.X != nil {
		layers = append(layers, unusual)
	}
	y := display.Axis{Label: "Links in the snapshot", Max: math.NaN()}
	return display.Plot(display.Axes{X: x, Y: y}, layers...).Title("States over time").Interactive()
}

// timelineMarker returns one size in pixels for the markers of all states.
func timelineMarker(snapshots int) float64 { return min(7, max(2, 100/math.Sqrt(float64(snapshots)))) }

// MeanNetwork draws the mean of the snapshots in state k as an adjacency matrix. Nodes
// are sorted by the attributes in groupBy, as in [Network.Heatmap].
func (r *StatesResult) MeanNetwork(k int, groupBy ...string) display.Figure {
	mean, err := r.Mean(k)
	if err != nil {
		return display.Failure(err)
	}
	opts := display.HeatmapOptions{Color: display.Axis{Label: "Mean weight"}}
	return snapshotHeatmap(mean, opts, groupBy).Title(fmt.Sprintf("Mean network of state %d", k))
}

// OrbitByState draws the snapshots as [PODResult.Orbit] does, coloured by the states
// that were found in the same snapshots.
func (r *PODResult) OrbitByState(found *StatesResult, modes ...int) display.Figure {
	if found == nil {
		return display.Failure(errors.New("the states are nil; did the call that made them return an error?"))
	} else if len(found.Labels) != r.Network.Len() {
		return display.Failure(fmt.Errorf("the states are of %d snapshots and the orbit of %d",
			len(found.Labels), r.Network.Len()))
	}
	var names []string
	for k := range found.States {
		names = append(names, stateName(k+1))
	}
	places := make([]int, len(found.Labels))
	for t, state := range found.Labels {
		places[t] = state - 1
	}
	return r.orbitInGroups(names, places, modes).Title("Orbit by state")
}
