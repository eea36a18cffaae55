package tnkit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/geo"
)

// TraceResult holds one node's contact chains, with their figures.
type TraceResult struct {
	*chains.Traced
	setting geography
}

// Trace finds whom the named node reaches by paths that respect time, and who reaches
// it: when, in how many steps and by which route. See [Chains].
func Trace(net Source, node string, opts ChainsOptions) (*TraceResult, error) {
	holdings, traced, err := analyseRows("The trace", net,
		func(_ context.Context, _ *Network, log *events.Log) (*chains.Traced, error) {
			return chains.Trace(log, node, opts)
		})
	if err != nil {
		return nil, err
	}
	return &TraceResult{traced, geographyOf(net, holdings)}, nil
}

// On returns the result with its map drawn on the given boundaries.
func (r *TraceResult) On(boundaries *geo.Map) *TraceResult {
	return &TraceResult{r.Traced, geography{r.setting.net, boundaries}}
}

func (r *TraceResult) basis() basis { return rowsBasis(r.Log, r.Options, r.Cautions) }

func (r *TraceResult) name(node int32) string { return r.Log.Label(int(node)) }

func direct(contacts []chains.Contact) (count int) {
	for _, c := range contacts {
		if c.Steps == 1 {
			count++
		}
	}
	return count
}

// Finding says how many nodes the traced one reaches, and how many reach it.
func (r *TraceResult) Finding() string {
	return fmt.Sprintf("%s reaches %s (%s directly) and is reached by %s (%s directly).", r.name(r.Node),
		counted(len(r.Forward), "node"), display.Format(direct(r.Forward)),
		display.Format(len(r.Backward)), display.Format(direct(r.Backward)))
}

// Card shows both chains as trees and as a table.
func (r *TraceResult) Card() display.Figure {
	facts := []display.Fact{
		{Name: "Rows", Value: display.Format(r.Log.Len()) + ", from " + spanOf(r.Log)},
		{Name: "Paths", Value: pathRule(r.Options)},
	}
	return r.basis().card("Trace of "+r.name(r.Node), facts, r.Tree(), r.Table()).Lead(r.Finding())
}

// Figures returns the map, if the nodes have places on one.
func (r *TraceResult) Figures() []display.Figure {
	if !r.setting.known() {
		return nil
	}
	return []display.Figure{r.Map()}
}

// A chainSide is one of the two chains of a trace.
type chainSide struct {
	direction string
	contacts  []chains.Contact
}

func (r *TraceResult) sides() []chainSide {
	return []chainSide{{"forward", r.Forward}, {"backward", r.Backward}}
}

// mostRouteNodes is the longest route that a table writes out. Longer ones would make
// its size grow with the square of the chain.
const mostRouteNodes = 100

func (r *TraceResult) route(c chains.Contact) []string {
	nodes := c.Route(mostRouteNodes)
	return rowsOf(len(nodes), func(k int) string { return r.name(nodes[k]) })
}

// Table lists both chains. Forward, the time is the earliest at which a node is
// reached; backward, the latest at which a path to the traced node leaves it. The
// route is a path of that time, and the steps are the fewest of any path.
func (r *TraceResult) Table() display.Figure {
	var rows [][]any
	for _, side := range r.sides() {
		for _, c := range side.contacts {
			rows = append(rows, []any{
				side.direction, r.name(c.Node), timeCell(r.Log.Clock(), c.Time), c.Steps, r.name(c.Via),
				strings.Join(r.route(c), " → "),
			})
		}
	}
	return display.Table([]string{"Direction", "Node", "Time", "Fewest steps", "Via", "Route"}, rows).
		Keys("direction", "node", "time", "steps", "via", "route")
}

// JSON has the keys node, forward and backward, and the traced node's row of [Chains] in nodes.
func (r *TraceResult) JSON() map[string]any {
	own := []any{r.name(r.Node), direct(r.Backward), direct(r.Forward), len(r.Backward), len(r.Forward)}
	object := map[string]any{"node": r.name(r.Node), "nodes": recordsOf(chainKeys, own)}
	for _, side := range r.sides() {
		keys := []string{"node", "time", "steps", "via", "route"}
		object[side.direction] = records{keys, len(side.contacts), func(k int) []any {
			c := side.contacts[k]
			return []any{r.name(c.Node), timeValue(r.Log.Clock(), c.Time), c.Steps, r.name(c.Via), r.route(c)}
		}}
	}
	return r.basis().object(object)
}

// Tree draws both chains on a time axis. Each node has a line of its own, and hangs
// from the node by which it is first reached or, backward, last reaches the traced one.
func (r *TraceResult) Tree() display.Figure {
	var trees []display.Figure
	if len(r.Backward) > 0 {
		trees = append(trees, r.tree(r.Backward).Title("Paths to "+r.name(r.Node)))
	}
	if len(r.Forward) > 0 {
		trees = append(trees, r.tree(r.Forward).Title("Paths from "+r.name(r.Node)))
	}
	if trees == nil {
		return display.Figure{}
	}
	return display.Row(trees...)
}

// mostTreeNodes is the most nodes that a tree draws. They then have a pixel each.
const mostTreeNodes = 500

func (r *TraceResult) tree(all []chains.Contact) display.Figure {
	contacts := all[:min(len(all), mostTreeNodes)] // a node comes after the one that it hangs from
	children := map[int32][]chains.Contact{}
	for _, c := range contacts {
		children[c.Via] = append(children[c.Via], c)
	}
	scale := logScale(r.Log)
	lines := display.Segments{Color: display.Gray}
	join := func(x0, y0, x1, y1 float64) {
		lines.X0, lines.Y0 = append(lines.X0, x0), append(lines.Y0, y0)
		lines.X1, lines.Y1 = append(lines.X1, x1), append(lines.Y1, y1)
	}
	groups := []display.Points{
		{Name: "Traced node", Color: display.Red, Shape: display.Square},
		{Name: "Direct partner", Color: display.Orange},
		{Name: "Further away", Color: display.Blue},
	}
	var names []string
	// The later children come first, so that no line crosses another.
	var place func(c chains.Contact) (y float64)
	place = func(c chains.Contact) float64 {
		x, y := scale.at(c.Time), float64(len(contacts)-len(names))
		names = append(names, r.name(c.Node))
		group := &groups[min(c.Steps, len(groups)-1)]
		group.X, group.Y = append(group.X, x), append(group.Y, y)
		for k, child := range slices.Backward(children[c.Node]) {
			at := scale.at(child.Time)
			if k == len(children[c.Node])-1 {
				join(x, y, at, y)
			}
			join(at, y, at, place(child))
		}
		return y
	}
	place(chains.Contact{Node: r.Node, Time: contacts[0].Time})
	slices.Reverse(names)
	layers := []display.Layer{lines}
	for _, group := range slices.Backward(groups) {
		if len(group.X) > 0 {
			layers = append(layers, group)
		}
	}
	const pixelsPerNode, leastHeight, mostHeight = 13, 220, 560
	figure := display.Plot(display.Axes{X: scale.axis, Y: display.Axis{Label: "Node", Categories: names}}, layers...).
		Size(480, min(leastHeight+pixelsPerNode*len(contacts), mostHeight))
	if len(contacts) < len(all) {
		figure = figure.Caption(fmt.Sprintf("The %d nearest in time, of %s.", len(contacts), display.Format(len(all))))
	}
	return figure.Interactive()
}

// Map draws both chains where their nodes lie.
func (r *TraceResult) Map() display.Figure {
	nodes, position := []int32{r.Node}, map[int32]int{r.Node: 0}
	var edges []display.Edge
	for kind, side := range r.sides() {
		for _, c := range side.contacts {
			if _, met := position[c.Node]; !met {
				position[c.Node], nodes = len(nodes), append(nodes, c.Node)
			}
			edge := display.Edge{From: position[c.Via], To: position[c.Node], Kind: kind}
			if side.direction == "backward" {
				edge.From, edge.To = edge.To, edge.From
			}
			edges = append(edges, edge)
		}
	}
	opts, caption, err := r.setting.place(nodes)
	if err != nil {
		return display.Failure(err)
	}
	opts.Directed, opts.Kinds = true, []display.EdgeKind{
		{Name: "Paths from " + r.name(r.Node), Color: display.Red}, {Name: "Paths to it", Color: display.Blue},
	}
	opts.Marked = rowsOf(len(nodes), func(k int) bool { return k == 0 })
	opts.Labels[0] = r.name(r.Node)
	return display.Graph(len(nodes), edges, opts).Title("Where the chains lead").Caption(caption)
}
