package tnkit

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/local"
)

// DependencyGraph draws an arrow from j to i wherever the update of vertex i
// reads vertex j, without the self-loops. Groups, one for each vertex, colour it.
func DependencyGraph(system *local.System, groups ...string) display.Figure {
	return dependencyGraph(system, groups, nil).Title("Dependency graph")
}

func dependencyGraph(system *local.System, groups, order []string) display.Figure {
	if system == nil {
		return display.Failure(errNoSystem)
	}
	opts := display.GraphOptions{Directed: true, Groups: groups, GroupOrder: order,
		Labels: make([]string, system.Len())}
	for v := range opts.Labels {
		opts.Labels[v] = system.Label(v)
	}
	var edges []display.Edge
	system.DoNonZero(func(i, j int, _ float64) {
		if i != j {
			edges = append(edges, display.Edge{From: j, To: i})
		}
	})
	return display.Graph(system.Len(), edges, opts)
}

// Trajectories draws the series of the given vertices, or of the first six, from
// the states that [local.System.Simulate] returns.
func Trajectories(system *local.System, states *mat.Dense, vertices ...int) display.Figure {
	if system == nil || states == nil {
		return display.Failure(errNoSystem)
	}
	if rows, _ := states.Dims(); rows != system.Len() {
		return display.Failure(fmt.Errorf("there are %d series for %d vertices", rows, system.Len()))
	}
	if len(vertices) == 0 {
		for v := range min(system.Len(), mostSeries) {
			vertices = append(vertices, v)
		}
	}
	var lines []display.Layer
	for _, v := range vertices {
		if v < 0 || v >= system.Len() {
			err := fmt.Errorf("there is no vertex %d; the vertices count from 0 to %d", v, system.Len()-1)
			return display.Failure(err)
		}
		lines = append(lines, display.Line{Name: system.Label(v), Y: states.RawRowView(v), Markers: true})
	}
	return display.Plot(seriesAxes, lines...).Title("Trajectories")
}

var errNoSystem = errors.New("the system or its states are nil; did the call that made them return an error?")

var (
	seriesAxes    = display.Axes{X: display.Axis{Label: "Step k"}, Y: display.Axis{Label: "Value"}}
	componentAxes = display.Axes{X: display.Axis{Label: "Vertex"}, Y: display.Axis{Label: "Component"}}
)
