// Package gexf reads Gephi's graph format, versions 1.1 to 1.3, as a table with a
// row for each spell of an edge in which its weight stays the same.
package gexf

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/formats/grid"
	"github.com/tnkit/tnkit/internal/formats/xmlwalk"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/table"
)

// Open reads a whole file. The edges' attributes are further columns, and in a
// graph that is not dynamic one of them must be the time.
func Open(in table.Input) (table.Table, error) {
	var g graph
	if err := xmlwalk.Walk(io.NewSectionReader(in.Data, 0, in.Data.Size()), g.enter, g.leave); err != nil {
		return nil, err
	}
	rows := &rows{graph: &g, Grid: grid.New(in.Data.Size())}
	if err := rows.describeNodes(); err != nil {
		return nil, err
	}
	if err := rows.describeEdges(); err != nil {
		return nil, err
	}
	lives := g.lives()
	for i, edge := range g.edges.items {
		if err := rows.add(i+1, edge, lives); err != nil {
			return nil, fmt.Errorf("%s: %w", edge, err)
		}
	}
	return rows.Grid, nil
}

// rows turns a graph into a table.
type rows struct {
	*graph
	*grid.Grid
	dynamic, weighted bool
	extra             []int // the edges' attributes that are columns
}

// describeNodes lists the nodes by their ids, with the attributes that do not
// vary in time. Their labels are an attribute too, unless these repeat the ids.
func (r *rows) describeNodes() error {
	const bytesPerValue = 16
	nodes, facts := r.nodes.items, &r.Facts
	size := bytesPerValue * float64(len(nodes)) * float64(len(r.nodes.attributes))
	if err := limit.Memory(size, "the nodes' attributes", "remove some"); err != nil {
		return err
	}
	column := func(value func(*item) string) []string {
		values := make([]string, len(nodes))
		for i, node := range nodes {
			values[i] = value(node)
		}
		return values
	}
	facts.Nodes, facts.Attributes = column(func(node *item) string { return node.id }), map[string][]string{}
	if slices.ContainsFunc(nodes, func(node *item) bool { return node.label != "" && node.label != node.id }) {
		facts.Attributes["label"] = column(func(node *item) string { return node.label })
	}
	for k, a := range r.nodes.attributes {
		if !a.varies {
			facts.Attributes[a.title] = column(func(node *item) string { return node.value(k) })
		}
	}
	return nil
}

func (it *item) timed() bool { return len(it.spells)+len(it.weightsInTime) > 0 }

func (it *item) undirected() bool { return !strings.EqualFold(it.kind, "directed") }

// describeEdges chooses the columns and the network's direction.
func (r *rows) describeEdges() error {
	edges, facts := r.edges.items, &r.Facts
	for k, a := range r.edges.attributes {
		if !a.varies {
			r.extra = append(r.extra, k)
		}
	}
	r.dynamic = slices.ContainsFunc(edges, (*item).timed) || slices.ContainsFunc(r.nodes.items, (*item).timed) ||
		len(r.spells) > 0
	r.weighted = r.edges.weight.usual != "" ||
		slices.ContainsFunc(edges, func(edge *item) bool { return edge.weight != "" || len(edge.weightsInTime) > 0 })
	if !r.dynamic && len(r.extra) == 0 {
		return errors.New("the GEXF graph is static: its edges have no times, neither as spells nor as an attribute")
	}
	facts.RowName, facts.Names = "edge", []string{"source", "target"}
	if r.dynamic {
		facts.Names, facts.Roles = append(facts.Names, "start", "end"), "source,target,time,until"
	}
	if r.weighted {
		facts.Names = append(facts.Names, "weight")
	}
	if r.dynamic && r.weighted {
		facts.Roles += ",weight"
	}
	for _, k := range r.extra {
		facts.Names = append(facts.Names, r.edges.attributes[k].title)
	}
	facts.Undirected = !slices.ContainsFunc(edges, func(edge *item) bool { return !edge.undirected() })
	if i := slices.IndexFunc(edges, (*item).undirected); i >= 0 && !facts.Undirected {
		facts.Doubts = append(facts.Doubts, table.Doubt{Code: "mixed_directions", Sentence: fmt.Sprintf(
			"The graph has directed edges and others, such as %s. Those are read as a link each way.", edges[i])})
	}
	return nil
}

// lives returns, for the nodes that have spells, the time from the first to the last.
func (g *graph) lives() map[string]spell {
	lives := map[string]spell{}
	for _, node := range g.nodes.items {
		if len(node.spells) > 0 {
			lives[node.id] = hull(node.spells)
		}
	}
	return lives
}

func hull(spells []spell) spell {
	whole := spells[0]
	for _, s := range spells {
		whole.start, whole.end = earlier(whole.start, s.start), later(whole.end, s.end)
	}
	return whole
}

// spellsOf returns when an edge exists. Without spells of its own, that is while
// it has a weight, or else while the graph and both its nodes exist.
func (g *graph) spellsOf(edge *item, lives map[string]spell) []spell {
	if len(edge.spells) > 0 {
		return edge.spells
	}
	if len(edge.weightsInTime) > 0 {
		return edge.weightsInTime
	}
	both := always()
	if len(g.spells) > 0 {
		both = g.spells[0]
	}
	for _, node := range []string{edge.source, edge.target} {
		if life, limited := lives[node]; limited {
			both.start, both.end = later(both.start, life.start), earlier(both.end, life.end)
		}
	}
	if both.end.order < both.start.order {
		return nil
	}
	return []spell{both}
}

// add gives an edge its rows, all under its number in the file.
func (r *rows) add(number int, edge *item, lives map[string]spell) error {
	usual := cmp.Or(edge.weight, r.edges.weight.usual, "1")
	if len(edge.weightsInTime) > 0 {
		usual = cmp.Or(r.edges.weight.usual, usual)
	}
	return weigh(r.spellsOf(edge, lives), edge.weightsInTime, usual, func(piece spell) error {
		cells := []string{edge.source, edge.target}
		if r.dynamic {
			cells = append(cells, piece.start.text, piece.end.text)
		}
		if r.weighted {
			cells = append(cells, piece.value)
		}
		for _, k := range r.extra {
			cells = append(cells, edge.value(k))
		}
		err := r.row(number, cells)
		if err == nil && edge.undirected() && !r.Facts.Undirected && edge.source != edge.target {
			cells[0], cells[1] = cells[1], cells[0]
			err = r.row(number, cells)
		}
		return err
	})
}

func (r *rows) row(number int, cells []string) error {
	for column, text := range cells {
		if err := r.Set(column, []byte(text)); err != nil {
			return err
		}
	}
	return r.EndRow(number)
}
