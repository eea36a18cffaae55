package tnkit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/text/natural"
	"github.com/tnkit/tnkit/internal/text/summary"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Activity plots the number of links in each snapshot, and of nodes that have one.
func (n *Network) Activity() display.Figure {
	chart := n.summary().Chart()
	if !n.Axis().Dated() { // in the unit of the other figures over time
		times, axis := timeline(n.Axis(), n.Len())
		chart.Times, chart.TimeLabel = times, axis.Label
	}
	return display.From(chart)
}

func (n *Network) summary() summary.Card {
	card, _ := summary.Of(n.Network) // package temporal registers its networks
	return card
}

// Heatmap draws the adjacency matrix of snapshot t, counted from 0. Nodes are
// sorted by the attributes in groupBy; without any, by the first attribute that
// has 2 to 12 values.
func (n *Network) Heatmap(t int, groupBy ...string) display.Figure {
	if err := checkSnapshot(t, n.Len()); err != nil {
		return display.Failure(err)
	}
	opts := display.HeatmapOptions{Color: display.Axis{Label: "Weight"}}
	return snapshotHeatmap(n.Snapshot(t), opts, groupBy).Title(snapshotName(n.Axis(), t))
}

// snapshotHeatmap draws any graph on a network's nodes, with the colours of opts.
func snapshotHeatmap(s *temporal.Snapshot, opts display.HeatmapOptions, groupBy []string) display.Figure {
	net := s.Network()
	groupBy = grouping(net, groupBy)
	groups, err := nodeGroups(net, groupBy)
	if err != nil {
		return display.Failure(err)
	}
	opts.X.Label, opts.Y.Label = "Node", "Node"
	if net.Directed() {
		opts.X.Label, opts.Y.Label = "Target", "Source"
	}
	if groups == nil {
		opts.Y.Categories = net.Labels()
		opts.X.Categories = opts.Y.Categories
		return display.Heatmap(s, opts)
	}
	sorted := reordered{s, make([]int, len(groups)), make([]int, len(groups))}
	for i := range groups {
		sorted.node[i] = i
	}
	slices.SortFunc(sorted.node, func(a, b int) int { return cmp.Or(natural.Compare(groups[a], groups[b]), a-b) })
	for row, i := range sorted.node {
		sorted.row[i], opts.RowGroups = row, append(opts.RowGroups, groups[i])
		opts.Y.Categories = append(opts.Y.Categories, net.Label(i))
	}
	by := ", by " + strings.Join(groupBy, " and ")
	opts.X.Label, opts.Y.Label = opts.X.Label+by, opts.Y.Label+by
	opts.ColumnGroups, opts.X.Categories = opts.RowGroups, opts.Y.Categories
	return display.Heatmap(sorted, opts)
}

// reordered is a snapshot with its nodes in another order.
type reordered struct {
	*temporal.Snapshot
	node, row []int // of each row, and of each node
}

func (r reordered) At(i, j int) float64 { return r.Snapshot.At(r.node[i], r.node[j]) }
func (r reordered) T() mat.Matrix       { return mat.Transpose{Matrix: r} }

func (r reordered) DoNonZero(visit func(i, j int, weight float64)) {
	r.Snapshot.DoNonZero(func(u, v int, weight float64) { visit(r.row[u], r.row[v], weight) })
}

// grouping returns the attributes to group by: those given, or the first with a few values.
func grouping(net *temporal.Network, given []string) []string {
	if len(given) > 0 {
		return given
	}
	for _, name := range net.Attributes() {
		values, _ := net.Attribute(name) // it has just been listed
		const most = 12                  // as many as there are colours
		distinct := map[string]bool{}
		for i := 0; i < len(values) && len(distinct) <= most; i++ {
			distinct[values[i]] = true
		}
		if len(distinct) > 1 && len(distinct) <= most && len(distinct) < len(values) {
			return []string{name}
		}
	}
	return nil
}

// nodeGroups returns each node's values of the attributes, or nil for no attributes.
func nodeGroups(net *temporal.Network, groupBy []string) (groups []string, err error) {
	for _, name := range groupBy {
		values, err := net.Attribute(name)
		if err != nil {
			return nil, err
		}
		if groups == nil {
			groups = slices.Clone(values)
			continue
		}
		for i, value := range values {
			groups[i] += " " + value
		}
	}
	return groups, nil
}

// mostUnlinkedShown is the most nodes of which a drawing also shows those without a link.
const mostUnlinkedShown = 30

// Drawing draws snapshot t, counted from 0, as nodes and links. Of more than 30
// nodes, those without a link are left out. Nodes are coloured by their groups:
// see [Network.Heatmap].
func (n *Network) Drawing(t int, groupBy ...string) display.Figure {
	opts, err := n.graphOptions(groupBy)
	if err = cmp.Or(checkSnapshot(t, n.Len()), err); err != nil {
		return display.Failure(err)
	}
	edges, caption := snapshotEdges(n.Network, linkKind(n.Network, &opts))(t), ""
	if len(edges) == 0 {
		caption = "This snapshot has no links."
	} else if n.Nodes() > mostUnlinkedShown {
		if opts = keepLinked(edges, opts); len(opts.Labels) < n.Nodes() {
			caption = fmt.Sprintf("%s of %s nodes have a link in this snapshot.",
				display.Format(len(opts.Labels)), display.Format(n.Nodes()))
		}
	}
	return display.Graph(len(opts.Labels), edges, opts).Title(snapshotName(n.Axis(), t)).Caption(caption)
}

// Player draws the snapshots under a time slider that needs no running kernel;
// see [display.Player]. Nodes are coloured by their groups: see [Network.Heatmap].
func (n *Network) Player(groupBy ...string) display.Figure {
	opts, err := n.graphOptions(groupBy)
	if err != nil {
		return display.Failure(err)
	}
	return playerOf(n.Network, snapshotEdges(n.Network, linkKind(n.Network, &opts)), opts)
}

func playerOf(net *temporal.Network, edges func(t int) []display.Edge, opts display.GraphOptions) display.Figure {
	return display.Player(net.Nodes(), net.Len(), func(t int) (string, []display.Edge) {
		return snapshotName(net.Axis(), t), edges(t)
	}, opts)
}

func (n *Network) graphOptions(groupBy []string) (display.GraphOptions, error) {
	groups, err := nodeGroups(n.Network, grouping(n.Network, groupBy))
	return display.GraphOptions{Directed: n.Directed(), Labels: n.Labels(), Groups: groups}, err
}

// linkKind tells negative links from positive ones, in a network that has any.
func linkKind(net *temporal.Network, opts *display.GraphOptions) func(temporal.Link, float64) int {
	var weights []float64
	switch storage := snap.Of(net).(type) {
	case *snap.Dense:
		weights = storage.Data
	case *snap.Sparse:
		weights = storage.Weight
	}
	if slices.ContainsFunc(weights, func(w float64) bool { return w < 0 }) {
		opts.Kinds = []display.EdgeKind{{Name: "Positive"}, {Name: "Negative", Color: display.Red, Dashed: true}}
	}
	return func(_ temporal.Link, weight float64) int {
		if weight < 0 {
			return 1
		}
		return 0
	}
}

// snapshotEdges returns a function that lists a snapshot's links in a slice that
// it reuses. It leaves out those of a negative kind.
func snapshotEdges(net *temporal.Network, kind func(temporal.Link, float64) int) func(t int) []display.Edge {
	var buffer snap.Buffer
	var edges []display.Edge
	links := net.Links()
	return func(t int) []display.Edge {
		index, weights := snap.Of(net).Row(t, &buffer)
		edges = slices.Grow(edges[:0], len(index))
		for i, j := range index {
			if k := kind(links[j], weights[i]); k >= 0 {
				from, to := int(links[j].From), int(links[j].To)
				edges = append(edges, display.Edge{From: from, To: to, Weight: weights[i], Kind: k})
			}
		}
		return edges
	}
}

// keepLinked renumbers the edges, and returns the options of only their nodes.
func keepLinked(edges []display.Edge, all display.GraphOptions) display.GraphOptions {
	kept, numbers := all, make([]int, len(all.Labels))
	kept.Labels, kept.Groups = nil, nil
	number := func(node int) int {
		if numbers[node] == 0 {
			kept.Labels = append(kept.Labels, all.Labels[node])
			if numbers[node] = len(kept.Labels); all.Groups != nil {
				kept.Groups = append(kept.Groups, all.Groups[node])
			}
		}
		return numbers[node] - 1
	}
	for i, e := range edges {
		edges[i].From, edges[i].To = number(e.From), number(e.To)
	}
	if all.Groups != nil { // a group has one colour in every snapshot
		kept.GroupOrder = natural.Distinct(all.Groups)
	}
	return kept
}
