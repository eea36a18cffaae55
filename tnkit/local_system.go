package tnkit

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/local"
)

// DependencyGraph draws an arrow from j to i wherever the update of vertex i
// reads vertex j, without the self-loops. Groups, one for each vertex, colour it.
func DependencyGraph(system *local.System, groups ...string) display.Figure {
	return dependencyGraph(system, groups).Title("Dependency graph")
}

func dependencyGraph(system *local.System, groups []string) display.Figure {
	opts := display.GraphOptions{Directed: true, Groups: groups, Labels: make([]string, system.Len())}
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
	if rows, _ := states.Dims(); rows != system.Len() {
		return display.Failure(fmt.Errorf("there are %d series for %d vertices", rows, system.Len()))
	}
	if len(vertices) == 0 {
		for v := range min(system.Len(), 6) {
			vertices = append(vertices, v)
		}
	}
	var lines []display.Layer
	for _, v := range vertices {
		if v < 0 || v >= system.Len() {
			return display.Failure(fmt.Errorf("there is no vertex %d; the vertices count from 0 to %d", v, system.Len()-1))
		}
		lines = append(lines, display.Line{Name: system.Label(v), Y: states.RawRowView(v), Markers: true})
	}
	return display.Plot(seriesAxes, lines...).Title("Trajectories")
}

var seriesAxes = display.Axes{X: display.Axis{Label: "Step k"}, Y: display.Axis{Label: "Value"}}

// Card summarises the verdicts.
func (r *LocalizeResult) Card() display.Figure {
	count, arithmetic := 0, "floating point: the staircase and the Hautus test"
	for _, v := range r.Verdicts {
		if v.Localizable {
			count++
		}
	}
	if r.Exact {
		arithmetic = "exact"
	}
	return display.Card("Localizability", []display.Fact{
		{Name: "Vertices", Value: r.System.Len()},
		{Name: "Localizable at", Value: fmt.Sprintf("%d of %d tested", count, len(r.Verdicts))},
		{Name: "Strongly connected", Value: r.System.StronglyConnected()},
		{Name: "Arithmetic", Value: arithmetic},
	}, r.Doubts, r.Drawing(), r.Margins(), r.Table().Title("Verdicts"))
}

const localizable, notLocalizable = "Localizable", "Not localizable"

// Drawing colours the dependency graph by the verdicts.
func (r *LocalizeResult) Drawing() display.Figure {
	groups := make([]string, r.System.Len())
	for _, v := range r.Verdicts {
		if groups[v.Vertex] = notLocalizable; v.Localizable {
			groups[v.Vertex] = localizable
		}
	}
	return dependencyGraph(r.System, groups).Title("Localizability by vertex")
}

// Margins draws the Hautus margin of each tested vertex.
func (r *LocalizeResult) Margins() display.Figure {
	yes := display.Points{Name: localizable, Color: display.Blue}
	no := display.Points{Name: notLocalizable, Color: display.Orange, Shape: display.Cross}
	var names []string
	for i, v := range r.Verdicts {
		points := &no
		if v.Localizable {
			points = &yes
		}
		points.X, points.Y = append(points.X, float64(i)), append(points.Y, v.Margin)
		names = append(names, r.System.Label(v.Vertex))
	}
	axes := display.Axes{X: display.Axis{Label: "Vertex", Categories: names}, Y: display.Axis{Label: "Margin, relative to ‖A‖", Log: true}}
	return display.Plot(axes, occupied(yes, no)...).Title("Hautus margin")
}

// occupied returns the sets that have a point.
func occupied(sets ...display.Points) (layers []display.Layer) {
	for _, set := range sets {
		if len(set.Y) > 0 {
			layers = append(layers, set)
		}
	}
	return layers
}

// Table lists the verdicts, with the first six hidden eigenvalues of each.
func (r *LocalizeResult) Table() display.Figure {
	var rows [][]any
	for _, v := range r.Verdicts {
		var hidden []string
		for _, value := range v.Hidden[:min(len(v.Hidden), 6)] {
			hidden = append(hidden, display.Format(value))
		}
		if more := len(v.Hidden) - len(hidden); more > 0 {
			hidden = append(hidden, fmt.Sprintf("and %d more", more))
		}
		rows = append(rows, []any{r.System.Label(v.Vertex), v.Localizable, v.Rank, v.Margin, strings.Join(hidden, ", ")})
	}
	return display.Table([]string{"Vertex", "Localizable", "Rank of R", "Margin", "Hidden eigenvalues"}, rows)
}
