package tnkit

import (
	"slices"
	"strconv"
	"time"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Save writes the network in the format of the path's extension: ".parquet" or
// ".csv", which [Load] turns into an equal network; ".gexf", a dynamic graph for
// Gephi; ".graphml", the sum of all snapshots; or ".npy", the adjacency
// matrices. See [netio.Save]. To save one snapshot, take a [Network.Window].
func (n *Network) Save(path string) error { return netio.Save(path, n.Network) }

// bytesPerCell is what a value of a table takes while the table is made.
const bytesPerCell = 48

// LinkTable returns a row for each link in each snapshot: the time at which the
// snapshot begins, the source, the target and the weight. An undirected link
// has one row. Saved as CSV, it is a plain table without comments.
func (n *Network) LinkTable() display.Figure {
	header, counts, total := []string{"time", "source", "target", "weight"}, n.EdgeCounts(), 0
	for _, count := range counts {
		total += count
	}
	size := bytesPerCell * float64(len(header)) * float64(total)
	if err := limit.Memory(size, "the table of links", "save the network as .parquet"); err != nil {
		return display.Failure(err)
	}
	labels := make([]any, n.Nodes()) // converted once, and not for every row
	for i := range labels {
		labels[i] = n.Label(i)
	}
	rows := make([][]any, 0, total)
	for t, count := range counts {
		if count == 0 {
			continue
		}
		start := exportedTime(n.Axis(), t)
		for link, weight := range n.Snapshot(t).Edges() {
			rows = append(rows, []any{start, labels[link.From], labels[link.To], weight})
		}
	}
	return display.Table(header, rows)
}

// NodeTable returns a row for each node, with its attributes and with
//
//   - degree: the number of other nodes with which it ever has a link
//   - strength: the sum of its links' weights, in which a self-loop counts twice
//   - activity: the number of snapshots in which it has a link
//   - first and last: the times at which the first and the last of those begin
//
// For a directed network, degree and strength are also given by direction.
func (n *Network) NodeTable() display.Figure {
	measures := []string{"degree", "strength", "activity", "first", "last"}
	if n.Directed() {
		measures = append(measures, "in_degree", "out_degree", "in_strength", "out_strength")
	}
	header := []string{"node"}
	var attributes [][]string
	for _, name := range n.Attributes() {
		values, _ := n.Attribute(name) // the network has it
		for slices.Contains(header, name) || slices.Contains(measures, name) {
			name += "_attribute"
		}
		header, attributes = append(header, name), append(attributes, values)
	}
	header = append(header, measures...)
	size := bytesPerCell * float64(len(header)) * float64(n.Nodes())
	if err := limit.Memory(size, "the table of nodes", "take a subset of the nodes"); err != nil {
		return display.Failure(err)
	}
	rows := make([][]any, n.Nodes())
	for i, total := range n.NodeTotals() {
		row := append(make([]any, 0, len(header)), n.Label(i))
		for _, values := range attributes {
			row = append(row, values[i])
		}
		row = append(row, total.Degree, total.Strength, total.Activity,
			exportedTime(n.Axis(), total.First), exportedTime(n.Axis(), total.Last))
		if n.Directed() {
			row = append(row, total.InDegree, total.OutDegree, total.InStrength, total.OutStrength)
		}
		rows[i] = row
	}
	return display.Table(header, rows)
}

// exportedTime returns the start of snapshot t as a table holds it: a number, a
// date, or a moment with its offset from UTC. For a negative t it returns nil.
func exportedTime(axis temporal.Axis, t int) any {
	switch {
	case t < 0:
		return nil
	case !axis.Dated():
		value, _ := strconv.ParseFloat(axis.Label(t), 64) // 0.3, where the axis has 0.30000000000000004
		return value
	case axis.Unit == temporal.Day || axis.Unit == temporal.Week || axis.Unit == temporal.Month:
		return axis.Date(t).Format(time.DateOnly)
	}
	return axis.Date(t)
}
