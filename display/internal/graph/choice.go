package graph

import (
	"cmp"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display/internal/words"
)

// These limits keep a drawing quick and legible. docs/maps.md states them.
const (
	mostPlacedNodes, mostArrangedNodes = 20_000, 4000
	mostMapEdges, mostGraphEdges       = 500, 3000
)

// mostNodes is how many nodes a drawing holds. Finding their places is what takes the time.
func (g *Graph) mostNodes() int {
	if g.placed {
		return mostPlacedNodes
	}
	return mostArrangedNodes
}

// MostEdges is how many edges a drawing holds. More would hide each other, or the land.
func (g *Graph) MostEdges() int {
	if len(g.areas) > 0 {
		return mostMapEdges
	}
	return mostGraphEdges
}

// Showing returns the graph with at most so many of the edges. The kinds share
// that number, so that heavy edges of one do not hide all of another.
func (g *Graph) Showing(edges []Edge, most int) *Graph {
	byKind := make([][]Edge, len(g.kinds))
	for _, e := range edges {
		if e.From, e.To = g.number[e.From], g.number[e.To]; min(e.From, e.To) >= 0 {
			byKind[e.Kind] = append(byKind[e.Kind], e)
		}
	}
	slices.SortStableFunc(byKind, func(a, b []Edge) int { return len(a) - len(b) })
	shown := *g
	shown.edges = nil
	for k, kind := range byKind {
		if share := max(1, (most-len(shown.edges))/(len(byKind)-k)); len(kind) > share {
			kind = heaviest(kind, share)
		}
		shown.edges = append(shown.edges, kind...)
	}
	if len(shown.edges) < len(edges) {
		shown.omitted = words.Format(len(shown.edges)) + " of " + words.Format(len(edges)) + " links"
		if len(shown.edges) == most && g.widths.varies() {
			if shown.omitted += ", the heaviest"; len(g.kinds) > 1 {
				shown.omitted += " of each kind"
			}
		}
	}
	return &shown
}

// Frame is [Graph.Showing] for a frame of a player. Except on a map, its nodes
// are pale while they have no edge.
func (g *Graph) Frame(label string, edges []Edge, most int) *Graph {
	shown := g.Showing(edges, most)
	shown.Label, shown.fade = words.Printable(label), len(g.areas) == 0
	return shown
}

// heaviest returns so many of the edges, which it reorders. Ties are broken by a
// hash, which spreads the choice over the graph and keeps it from frame to frame.
func heaviest(edges []Edge, n int) []Edge {
	hash := func(e Edge) uint64 { return (uint64(e.From)*0x9e3779b97f4a7c15 ^ uint64(e.To)) * 0xbf58476d1ce4e5b9 }
	order := func(a, b Edge) int {
		if x, y := math.Abs(a.Weight), math.Abs(b.Weight); x != y {
			return cmp.Compare(y, x)
		}
		return cmp.Compare(hash(a), hash(b))
	}
	// To avoid sorting all of many edges, estimate from a sample the weight that about 1.5·n
	// of them reach. If at least n do reach it, only those are sorted.
	if stride := max(8, n/32); len(edges) > 4*n+64 {
		var sample []Edge
		for i := 0; i < len(edges); i += stride {
			sample = append(sample, edges[i])
		}
		threshold, above := slices.MaxFunc(heaviest(sample, 3*n/stride/2+2), order), 0
		for i, e := range edges {
			if order(e, threshold) <= 0 {
				edges[i], edges[above], above = edges[above], e, above+1
			}
		}
		if above >= n {
			edges = edges[:above]
		}
	}
	slices.SortFunc(edges, order)
	return edges[:n]
}

// Note says what the drawing leaves out.
func (g *Graph) Note() string {
	nodes := ""
	if len(g.nodes) < len(g.number) {
		nodes = "the " + words.Format(len(g.nodes)) + " best connected of " + words.Format(len(g.number)) + " nodes"
	}
	if note := words.JoinFilled(" and ", nodes, g.omitted); note != "" {
		return "Showing " + note + "."
	}
	return ""
}
