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

func (r *StatesResult) stateNames() []string {
	names := make([]string, len(r.States))
	for k := range names {
		names[k] = fmt.Sprint("State ", k+1)
	}
	return names
}

// A timeline is wide, so that short visits show. The lengths are in pixels.
const timelineWidth, timelineHeight = 760, 320

// Timeline plots the number of links in each snapshot before a background in the colour
// of its state, with a line at each change and a cross on each unusual snapshot.
func (r *StatesResult) Timeline() display.Figure {
	times, x := timeline(r.Network.Axis(), r.Network.Len())
	links, names := make([]float64, len(times)), r.stateNames()
	strip := display.Strip{X: times, Groups: make([]string, len(times))}
	for t, count := range r.Network.EdgeCounts() {
		if links[t] = float64(count); r.Labels[t] != states.NoState {
			strip.Groups[t] = names[r.Labels[t]-1]
		}
	}
	var layers []display.Layer
	if len(r.States) > 1 {
		layers = append(layers, strip)
	}
	layers = append(layers, display.Line{X: times, Y: links, Color: color.Black, Width: 1})
	changes, top := display.Segments{Name: "Change", Color: display.Red, Width: 2}, slices.Max(links)
	for _, change := range r.Changes {
		changes.X0 = append(changes.X0, times[change.Snapshot])
		changes.Y0, changes.Y1 = append(changes.Y0, 0), append(changes.Y1, top)
	}
	if changes.X1 = changes.X0; changes.X0 != nil {
		layers = append(layers, changes)
	}
	unusual := display.Points{Name: "Unusual", Color: display.Red, Shape: display.Cross, Size: 9}
	for _, odd := range r.Unusual {
		unusual.X, unusual.Y = append(unusual.X, times[odd.Snapshot]), append(unusual.Y, links[odd.Snapshot])
	}
	if unusual.X != nil {
		layers = append(layers, unusual)
	}
	axes := display.Axes{X: x, Y: display.Axis{Label: "Links in the snapshot", Max: math.NaN()}, GroupOrder: names}
	return display.Plot(axes, layers...).Title("States over time").
		Size(timelineWidth, timelineHeight).Interactive()
}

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
	places := make([]int, len(found.Labels))
	for t, state := range found.Labels {
		places[t] = state - 1
	}
	return r.orbitInGroups(found.stateNames(), places, modes).Title("Orbit by state")
}
