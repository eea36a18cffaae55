package tnkit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
)

// Card summarises the clustering.
func (r *ClusterResult) Card() display.Figure {
	facts := []display.Fact{
		{Name: "Vertices", Value: len(r.Vertices)},
		{Name: "Dynamics", Value: r.Protocol.Dynamics.String()},
		{Name: "Samples per vertex", Value: r.Samples()},
		{Name: "Clusters", Value: r.Clusters()},
		{Name: "Vertices that agree on the eigenvalues", Value: shareAtMost(r.Agreement)},
	}
	if r.Reference != nil {
		facts = append(facts, display.Fact{Name: "Vertices with the exact signs", Value: shareAtMost(r.Reference.Match)})
	}
	patterns := map[string]bool{}
	for v, vertex := range r.Vertices {
		if r.InLargestPart(v) {
			patterns[vertex.Label] = true
		}
	}
	var main display.Figure
	switch {
	case len(r.Vertices) > 500 && r.Clusters() > 1: // a drawing would show no structure
		main = r.Eigenvectors()
	case len(patterns) > r.Clusters()+1:
		main = r.GatheredDrawing().Caption(fmt.Sprintf(
			"The signs alone split the clusters into %d groups. Gathering needs every vertex's components in one place.", len(patterns)))
	default:
		main = r.Drawing()
	}
	return display.Card("Decentralised clustering", facts, r.Doubts, main, r.Spectrum())
}

// shareAtMost rounds down, so that 100% means all.
func shareAtMost(share float64) string { return fmt.Sprintf("%g%%", math.Floor(1e4*share+1e-9)/100) }

// Drawing colours the graph by the signs that each vertex found. Links of under
// half the median weight are dashed.
func (r *ClusterResult) Drawing() display.Figure {
	groups := make([]string, len(r.Vertices))
	for v, vertex := range r.Vertices {
		if r.InLargestPart(v) && len(vertex.Label) == r.Clusters()-1 {
			groups[v] = strings.TrimSpace(strings.NewReplacer("+", "+ ", "-", "− ").Replace(vertex.Label))
		}
	}
	return r.drawing(groups).Title("Signs found by each vertex")
}

// GatheredDrawing colours the graph by the groups of [local.Clustering.Gather].
func (r *ClusterResult) GatheredDrawing() display.Figure {
	groups := make([]string, len(r.Vertices))
	for v, group := range r.Gather() {
		if r.InLargestPart(v) {
			groups[v] = fmt.Sprint("Group ", group+1)
		}
	}
	return r.drawing(groups).Title("Groups after gathering the components")
}

func (r *ClusterResult) drawing(groups []string) display.Figure {
	var edges []display.Edge
	var weights []float64
	graph := r.Network.Aggregate()
	for link, weight := range graph.Edges() {
		u, v := int(link.From), int(link.To)
		if r.Network.Directed() {
			back := graph.At(v, u)
			if weight += back; u > v && back != 0 {
				continue
			}
		}
		if u != v {
			edges, weights = append(edges, display.Edge{From: u, To: v, Weight: weight}), append(weights, weight)
		}
	}
	slices.Sort(weights)
	opts := display.GraphOptions{Labels: r.Network.Labels(), Groups: groups}
	for i, edge := range edges {
		if edge.Weight < weights[len(weights)/2]/2 {
			edges[i].Kind, opts.Kinds = 1, []display.EdgeKind{{}, {Name: "Weak link", Dashed: true, Color: display.Gray}}
		}
	}
	return display.Graph(len(groups), edges, opts)
}

// Spectrum draws the small eigenvalues of the Laplacian that the vertices found,
// and where they place the rest.
func (r *ClusterResult) Spectrum() display.Figure {
	index := stepsFrom(1, r.Clusters()+1)
	last := len(index)
	var sets []display.Points
	if r.Reference != nil {
		exact := r.Reference.Eigenvalues[:min(len(r.Reference.Eigenvalues), max(30, last))]
		last = max(last, len(exact))
		sets = append(sets, display.Points{Name: "Exact", X: stepsFrom(1, len(exact)), Y: exact, Shape: display.Ring, Size: 11, Color: display.Gray})
	}
	sets = append(sets, display.Points{Name: "Local", X: index[:r.Clusters()], Y: r.Eigenvalues, Color: display.Blue})
	if !math.IsNaN(r.Next) {
		sets = append(sets, display.Points{Name: "Next eigenvalue (estimate)", X: index[r.Clusters():], Y: []float64{r.Next}, Shape: display.Triangle, Color: display.Orange})
	}
	axes := display.Axes{X: display.Axis{Label: "Index", Min: 0.5, Max: float64(last) + 0.5}, Y: display.Axis{Label: "Eigenvalue of L"}}
	return display.Plot(axes, occupied(sets...)...).Title("Spectral gap")
}

// Eigenvectors draws each vertex's component of the given eigenvectors, counted
// from 1 and scaled to length 1. By default they are the second and the third.
func (r *ClusterResult) Eigenvectors(numbers ...int) display.Figure {
	if len(numbers) == 0 {
		numbers = slices.Compact([]int{min(2, r.Clusters()), min(3, r.Clusters())})
	}
	components := r.Components()
	layers := []display.Layer{display.HLine{}}
	for i, k := range numbers {
		if k < 1 || k > r.Clusters() {
			return display.Failure(fmt.Errorf("there is no eigenvector %d; the vertices found %d", k, r.Clusters()))
		}
		// Rings around thousands of points would hide them.
		if r.Reference != nil && len(r.Vertices) <= 200 && k <= r.Reference.Components.RawMatrix().Cols {
			exact := display.Points{Y: unitColumn(r.Reference.Components, k-1), Shape: display.Ring, Size: 10, Color: display.Gray}
			if i == 0 {
				exact.Name = "Exact"
			}
			layers = append(layers, exact)
		}
		layers = append(layers, display.Points{Name: fmt.Sprint("Eigenvector ", k), Y: unitColumn(components, k-1), Color: display.SeriesColor(i)})
	}
	return display.Plot(display.Axes{X: display.Axis{Label: "Vertex"}, Y: display.Axis{Label: "Component"}}, layers...).Title("Local eigenvector components")
}

// unitColumn returns column j, scaled so that its defined entries have length 1.
func unitColumn(a *mat.Dense, j int) []float64 {
	column := mat.Col(nil, j, a)
	floats.Scale(1/floats.Norm(slices.DeleteFunc(slices.Clone(column), math.IsNaN), 2), column)
	return column
}

// Table lists each vertex's signs, its groups, counted from 1, and its components.
func (r *ClusterResult) Table() display.Figure {
	header := []string{"Vertex", "Signs", "Group by sign", "Gathered group"}
	for k := 2; k <= r.Clusters(); k++ {
		header = append(header, fmt.Sprint("Component ", k))
	}
	gathered, components := r.Gather(), r.Components()
	rows := make([][]any, len(r.Vertices))
	for v, vertex := range r.Vertices {
		rows[v] = []any{r.Network.Label(v), vertex.Label, r.Groups[v] + 1, gathered[v] + 1}
		for _, x := range components.RawRowView(v)[1:] {
			rows[v] = append(rows[v], x)
		}
	}
	return display.Table(header, rows)
}
