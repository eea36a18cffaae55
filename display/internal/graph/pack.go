package graph

import (
	"cmp"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/thin"
)

// component is a connected part of a graph, laid out by itself.
type component struct {
	members []int
	springs []spring // between positions in members
	at      []canvas.Point
	canvas.Box
}

// arrange returns positions for n nodes. The graph's components fill columns
// from the left, the tallest first, so that none lies within another.
func arrange(n int, springs []spring) []canvas.Point {
	const gap, aspect = 1, 1.3
	parts, area := components(n, springs), 0.0
	for _, c := range parts {
		c.at = balance(len(c.members), c.springs)
		nodes := make([]node, len(c.at))
		for k, p := range c.at {
			nodes[k].Point = p
		}
		c.Box = reach(nil, nodes)
		area += (c.W + gap) * (c.H + gap)
	}
	slices.SortStableFunc(parts, func(a, b *component) int { return cmp.Compare(b.H, a.H) })
	height := max(parts[0].H, math.Sqrt(area/aspect)-gap)

	at := make([]canvas.Point, n)
	var column, row canvas.Box // what is filled of each
	for _, c := range parts {
		if row.W+c.W > column.W {
			row = canvas.Box{X: column.X, Y: row.Bottom()}
		}
		if row.Y+c.H > height {
			column = canvas.Box{X: column.Right()}
			row = column
		}
		for k, i := range c.members {
			at[i] = canvas.Pt(row.Right()+c.at[k].X-c.X, c.at[k].Y-c.Bottom()-row.Y)
		}
		row.W, row.H = row.W+c.W+gap, max(row.H, c.H+gap)
		column.W = max(column.W, row.W)
	}
	return at
}

// components splits a graph into its connected parts.
func components(n int, springs []spring) (parts []*component) {
	parent := thin.Indices(n)
	root := func(i int) int {
		for parent[i] != i {
			i, parent[i] = parent[i], parent[parent[i]]
		}
		return i
	}
	for _, s := range springs {
		parent[root(int(s.a))] = root(int(s.b))
	}
	byRoot, position := make([]*component, n), make([]int32, n)
	for i := range n {
		c := byRoot[root(i)]
		if c == nil {
			c = new(component)
			byRoot[root(i)], parts = c, append(parts, c)
		}
		position[i], c.members = int32(len(c.members)), append(c.members, i)
	}
	for _, s := range springs {
		c := byRoot[root(int(s.a))]
		c.springs = append(c.springs, spring{position[s.a], position[s.b], s.strength})
	}
	return parts
}
