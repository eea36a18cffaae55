package tnkit

import (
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
	strongest := leaders[edge]{count: count}
	for link, weight := range mode.Edges() {
		// Weights that agree to seven digits count as equal, so that rounding does not order them.
		strongest.offer(edge{link, weight}, float64(float32(math.Abs(weight))))
	}
	edges := strongest.items()

	links, cells := make([]temporal.Link, len(edges)), make([][]any, len(edges))
	for i, e := range edges {
		share := e.weight * e.weight
		if !mode.Network().Directed() && e.From != e.To {
			share *= 2
		}
		links[i], cells[i] = e.Link, []any{e.weight, display.Percent(share)}
	}
	return namedLinks(mode.Network(), links, []string{name, "Share"}, cells)
}

// namedLinks makes a table with a row for each link: the names of its ends, the given
// cells, and the attributes of its ends.
func namedLinks(net *temporal.Network, links []temporal.Link, columns []string, cells [][]any) display.Figure {
	ends := [2]string{"Source", "Target"}
	if !net.Directed() {
		ends = [2]string{"Node", "Other node"}
	}
	header, rows := slices.Concat(ends[:], columns), make([][]any, len(links))
	for i, link := range links {
		rows[i] = append([]any{net.Label(int(link.From)), net.Label(int(link.To))}, cells[i]...)
	}
	for _, attribute := range net.Attributes() {
		values, _ := net.Attribute(attribute) // it has just been listed
		header = append(header, ends[0]+"'s "+attribute, ends[1]+"'s "+attribute)
		for i, link := range links {
			rows[i] = append(rows[i], values[link.From], values[link.To])
		}
	}
	return display.Table(header, rows)
}
