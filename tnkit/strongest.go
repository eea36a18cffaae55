package tnkit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// listedLinks is how many links a report lists.
const listedLinks = 10

// strongestLinks lists the count links of largest magnitude in a mode of unit
// norm. The weights go in a column of the given name.
func strongestLinks(mode *temporal.Snapshot, count int, name string) display.Figure {
	if count < 1 {
		return display.Failure(fmt.Errorf("the number of links must be 1 or more, not %d", count))
	}
	type edge struct {
		temporal.Link
		weight float64
	}
	var edges []edge
	least := 0.0
	trim := func() {
		slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(math.Abs(b.weight), math.Abs(a.weight)) })
		if len(edges) > count {
			edges, least = edges[:count], math.Abs(edges[count-1].weight)
		}
	}
	for link, weight := range mode.Edges() {
		if math.Abs(weight) > least {
			if edges = append(edges, edge{link, weight}); len(edges)/2 > count {
				trim()
			}
		}
	}
	trim()

	net := mode.Network()
	ends := [2]string{"Source", "Target"}
	if !net.Directed() {
		ends = [2]string{"Node", "Other node"}
	}
	header := []string{ends[0], ends[1], name, "Share"}
	rows := make([][]any, len(edges))
	for i, e := range edges {
		share := e.weight * e.weight
		if !net.Directed() && e.From != e.To {
			share *= 2
		}
		rows[i] = []any{net.Label(int(e.From)), net.Label(int(e.To)), e.weight, display.Percent(share)}
	}
	for _, attribute := range net.Attributes() {
		values, _ := net.Attribute(attribute) // it has just been listed
		header = append(header, ends[0]+"'s "+attribute, ends[1]+"'s "+attribute)
		for i, e := range edges {
			rows[i] = append(rows[i], values[e.From], values[e.To])
		}
	}
	return display.Table(header, rows)
}
