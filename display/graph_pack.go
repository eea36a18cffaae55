package display

import (
	"cmp"
	"math"
	"slices"
)

// component is a connected part of a graph, laid out by itself.
type component struct {
	members []int
	springs []spring // between positions in members
	at      []point
	box
}

// arrange returns positions for n nodes. The graph's components fill columns
// from the left, the tallest first, so that none lies within another.
func arrange(n int, springs []spring) []point {
	const gap, aspect = 1, 1.3
	parts, area := components(n, springs), 0.0
	for _, c := range parts {
		c.at = balance(len(c.members), c.springs)
		nodes := make([]node, len(c.at))
		for k, p := range c.at {
			nodes[k].point = p
		}
		c.box = reach(nil, nodes)
		area += (c.w + gap) * (c.h + gap)
	}
	slices.SortStableFunc(parts, func(a, b *component) int { return cmp.Compare(b.h, a.h) })
	height := max(parts[0].h, math.Sqrt(area/aspect)-gap)

	at := make([]point, n)
	var column, row box // what is filled of each
	for _, c := range parts {
		if row.w+c.w > column.w {
			row = box{x: column.x, y: row.bottom()}
		}
		if row.y+c.h > height {
			column = box{x: column.right()}
			row = column
		}
		for k, i := range c.members {
			at[i] = point{row.right() + c.at[k].x - c.x, c.at[k].y - c.bottom() - row.y}
		}
		row.w, row.h = row.w+c.w+gap, max(row.h, c.h+gap)
		column.w = max(column.w, row.w)
	}
	return at
}

// components splits a graph into its connected parts.
func components(n int, springs []spring) (parts []*component) {
	parent := indices(n)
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
