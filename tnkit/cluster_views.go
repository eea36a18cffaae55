package tnkit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/local/cluster"
)

const (
	// mostDrawn is the number of nodes above which a drawing shows no structure.
	mostDrawn = 500
	// mostRinged is the number of points above which rings around them would hide them.
	mostRinged = 200
	// mostGroups is the number of groups that a summary shows, the largest first.
	mostGroups = 30
	// mostExact is the number of exact eigenvalues that are drawn.
	mostExact = 30
)

// Drawing colours the graph by the signs that each vertex found. Links of under
// half the median weight are dashed.
func (r *ClusterResult) Drawing() display.Figure {
	if r.options.GroupsOnly {
		return display.Failure(cluster.ErrNoSigns)
	}
	groups := make([]string, len(r.Vertices))
	for v, vertex := range r.Vertices {
		if r.InLargestPart(v) && len(vertex.Label) == len(r.Eigenvalues)-1 {
			groups[v] = strings.TrimSpace(strings.NewReplacer("+", "+ ", "-", "− ").Replace(vertex.Label))
		}
	}
	return r.drawing(groups, nil).Title("Signs found by each vertex")
}

// GatheredDrawing colours the largest connected part by its groups.
func (r *ClusterResult) GatheredDrawing() display.Figure {
	groups := make([]string, len(r.Groups))
	var order []string
	for v, group := range r.Groups {
		if r.InLargestPart(v) {
			groups[v] = fmt.Sprint("Group ", group+1)
			if !slices.Contains(order, groups[v]) {
				order = append(order, groups[v])
			}
		}
	}
	return r.drawing(groups, order).Title("Groups")
}

func (r *ClusterResult) drawing(groups, order []string) display.Figure {
	var edges []display.Edge
	var weights []float64
	graph := r.Network.Aggregate()
	for link, weight := range graph.Edges() {
		u, v := int(link.From), int(link.To)
		if r.Network.Directed() {
			back := graph.At(v, u)
			weight += back
			if u > v && back != 0 { // drawn from the other end
				continue
			}
		}
		if u != v {
			edges = append(edges, display.Edge{From: u, To: v, Weight: weight})
			weights = append(weights, weight)
		}
	}
	slices.Sort(weights)
	opts := display.GraphOptions{Labels: r.Network.Labels(), Groups: groups, GroupOrder: order}
	for i, edge := range edges {
		if edge.Weight < weights[len(weights)/2]/2 {
			edges[i].Kind = 1
			opts.Kinds = []display.EdgeKind{{}, {Name: "Weak link", Dashed: true, Color: display.Gray}}
		}
	}
	return display.Graph(len(groups), edges, opts)
}

// Spectrum draws the small eigenvalues of the Laplacian that the vertices found,
// and where they place the rest.
func (r *ClusterResult) Spectrum() display.Figure {
	if r.options.GroupsOnly {
		return display.Failure(cluster.ErrNoSigns)
	}
	count := len(r.Eigenvalues)
	index := stepsFrom(1, count+1)
	last := len(index)
	var sets []display.Points
	if r.Reference != nil {
		exact := r.Reference.Eigenvalues[:min(len(r.Reference.Eigenvalues), max(mostExact, last))]
		last = max(last, len(exact))
		sets = append(sets, display.Points{
			Name: "Exact", X: stepsFrom(1, len(exact)), Y: exact, Shape: display.Ring, Size: 11, Color: display.Gray,
		})
	}
	sets = append(sets, display.Points{Name: "Local", X: index[:count], Y: r.Eigenvalues, Color: display.Blue})
	if !math.IsNaN(r.Next) {
		sets = append(sets, display.Points{
			Name: "Next eigenvalue (estimate)", X: index[count:], Y: []float64{r.Next},
			Shape: display.Triangle, Color: display.Orange,
		})
	}
	axes := display.Axes{
		X: display.Axis{Label: "Index", Min: 0.5, Max: float64(last) + 0.5},
		Y: display.Axis{Label: "Eigenvalue of L"},
	}
	return display.Plot(axes, occupied(sets...)...).Title("Spectral gap")
}

// Eigenvectors draws each vertex's component of the given eigenvectors, counted
// from 1 and scaled to length 1. By default they are the second and the third.
func (r *ClusterResult) Eigenvectors(numbers ...int) display.Figure {
	if r.options.GroupsOnly {
		return display.Failure(cluster.ErrNoSigns)
	}
	if len(numbers) == 0 {
		numbers = slices.Compact([]int{min(2, len(r.Eigenvalues)), min(3, len(r.Eigenvalues))})
	}
	components := r.Components()
	layers := []display.Layer{display.HLine{}}
	for i, k := range numbers {
		if k < 1 || k > len(r.Eigenvalues) {
			err := fmt.Errorf("there is no eigenvector %d; the vertices found %d", k, len(r.Eigenvalues))
			return display.Failure(err)
		}
		if r.Reference != nil && len(r.Vertices) <= mostRinged && k <= r.Reference.Components.RawMatrix().Cols {
			exact := display.Points{
				Y: unitColumn(r.Reference.Components, k-1), Shape: display.Ring, Size: 10, Color: display.Gray,
			}
			if i == 0 {
				exact.Name = "Exact"
			}
			layers = append(layers, exact)
		}
		layers = append(layers, display.Points{
			Name: fmt.Sprint("Eigenvector ", k), Y: unitColumn(components, k-1), Color: display.SeriesColor(i),
		})
	}
	return display.Plot(componentAxes, layers...).Title("Local eigenvector components")
}

// unitColumn returns column j, scaled so that its defined entries have length 1.
func unitColumn(a *mat.Dense, j int) []float64 {
	column := mat.Col(nil, j, a)
	floats.Scale(1/floats.Norm(slices.DeleteFunc(slices.Clone(column), math.IsNaN), 2), column)
	return column
}

// largestGroups returns up to mostGroups groups by descending size.
func largestGroups(sizes []int) []int {
	groups := make([]int, len(sizes))
	for group := range groups {
		groups[group] = group
	}
	slices.SortStableFunc(groups, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return groups[:min(len(groups), mostGroups)]
}

// GroupSizes draws the number of nodes in each of the 30 largest groups.
func (r *ClusterResult) GroupSizes() display.Figure {
	sizes := r.Sizes()
	var bars display.Bars
	axes := display.Axes{X: display.Axis{Label: "Group"}, Y: display.Axis{Label: "Nodes"}}
	for _, group := range largestGroups(sizes) {
		bars.Y = append(bars.Y, float64(sizes[group]))
		axes.X.Categories = append(axes.X.Categories, fmt.Sprint(group+1))
	}
	return display.Plot(axes, bars).Title("The largest groups")
}

// GroupTable lists the 30 largest groups, each with its size and the most common
// value of every attribute in [cluster.Clustering.Attributes].
func (r *ClusterResult) GroupTable() display.Figure {
	sizes := r.Sizes()
	header := []string{"Group", "Nodes"}
	var rows [][]any
	groups := largestGroups(sizes)
	for _, group := range groups {
		rows = append(rows, []any{group + 1, sizes[group]})
	}
	for _, likeness := range r.Attributes {
		values, err := r.Network.Attribute(likeness.Attribute)
		if err != nil {
			return display.Failure(err)
		}
		header = append(header, "Most common "+likeness.Attribute, "Nodes with that "+likeness.Attribute)
		for i, group := range groups {
			counts, common := map[string]int{}, ""
			for v, value := range values {
				if r.Groups[v] != group || value == "" {
					continue
				}
				counts[value]++
				if counts[value] > counts[common] {
					common = value
				}
			}
			rows[i] = append(rows[i], common, counts[common])
		}
	}
	return display.Table(header, rows).Title("The largest groups")
}

// Table lists each node's group and, from what it found alone, its signs, their
// number and its components. Groups count from 1.
func (r *ClusterResult) Table() display.Figure {
	header := []string{"Node", "Group", "Signs", "Group by sign"}
	keys := []string{"node", "group", "signs", "sign_group"}
	if r.options.GroupsOnly {
		rows := rowsOf(len(r.Groups), func(v int) []any { return []any{r.Network.Label(v), r.Groups[v] + 1} })
		return display.Table(header[:2], rows).Keys(keys[:2]...)
	}
	for k := 2; k <= len(r.Eigenvalues); k++ {
		header, keys = append(header, fmt.Sprint("Component ", k)), append(keys, fmt.Sprint("component_", k))
	}
	components := r.Components()
	rows := make([][]any, len(r.Vertices))
	for v, vertex := range r.Vertices {
		rows[v] = []any{r.Network.Label(v), r.Groups[v] + 1, vertex.Label, r.SignGroups[v] + 1}
		for _, x := range components.RawRowView(v)[1:] {
			rows[v] = append(rows[v], x)
		}
	}
	return display.Table(header, rows).Keys(keys...)
}
