// Package graph lays out and draws nodes and links, on a map or by themselves.
package graph

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/thin"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Edge joins two nodes of a [Graph], which are numbered from 0.
type Edge struct {
	From, To int
	// Weight sets the width by its magnitude. Where all weights are the same,
	// or none is given, so are the widths.
	Weight float64
	// Kind is a position in [Options.Kinds].
	Kind int
}

// EdgeKind is a way to draw edges. A Name makes an entry in the legend, and a
// nil Color is dark gray.
type EdgeKind struct {
	Name   string
	Color  color.Color
	Dashed bool
}

// Options holds the settings of [Graph] and [Player]. Each slice but Kinds,
// GroupOrder, Areas and AreaValues is empty or has an entry for every node.
type Options struct {
	// Directed draws arrows, and bends those that run both ways.
	Directed bool
	// Labels are written in the nodes if they are few and short. Otherwise they
	// go beside the best-connected nodes, where they fit.
	Labels []string
	// Names are shown on hover, with each node's group and value, and make the
	// figure interactive. Without them an interactive figure shows the Labels.
	Names []string
	// Groups colour the nodes and make a legend. The empty group is gray.
	Groups []string
	// GroupOrder lists the groups in the order of their colours, so that several
	// figures can agree. Those that it lacks follow in natural order: 2 before 10.
	GroupOrder []string
	// Values colour the nodes instead, on the Color axis of a colour bar.
	// Groups are then told apart by shape. A node whose value is NaN is small and gray.
	Values  []float64
	Color   axes.Axis
	Palette axes.Palette
	// Marked nodes get a ring.
	Marked []bool
	// Kinds are the kinds of edges; by default there is one, without a name.
	Kinds []EdgeKind
	// Weight is what the legend calls the weights.
	Weight string
	// X and Y place the nodes, with Y upwards and a unit as long on both.
	// Without them, linked nodes are drawn near each other, the same way each time.
	X, Y []float64
	// Areas lie below the graph and make it a map. They need X and Y.
	Areas []Area
	// AreaValues, one for each area, colour the areas on the Color axis. NaN is gray.
	AreaValues []float64
}

// Graph is a node-link drawing. Its nodes are those that are drawn, with the
// best connected first.
type Graph struct {
	nodes      []node
	number     []int // each of the user's nodes in nodes, or -1
	groups     []string
	colors     *axes.ColorScale
	kinds      []EdgeKind
	widths     widthScale
	directed   bool
	placed     bool // the user gave the positions
	areas      []Area
	areaValues []float64
	valued     bool // the nodes are coloured by their values

	edges   []Edge
	Label   string // the frame's, in a player
	omitted string // what is left out of the edges
	fade    bool   // nodes without an edge are pale
}

type node struct {
	canvas.Point // with y upwards
	label        string
	hint         string // what hovering shows
	color        color.Color
	shape        canvas.Shape
	marked       bool
	minor        bool // it has no value where others have
}

func (o Options) check(nodes int) error {
	if nodes < 0 || nodes == 0 && len(o.Areas) == 0 {
		return fmt.Errorf("a graph needs at least one node, not %d", nodes)
	}
	fields := []string{"Labels", "Names", "Groups", "Values", "Marked flags", "X values", "Y values"}
	lengths := []int{len(o.Labels), len(o.Names), len(o.Groups), len(o.Values), len(o.Marked), len(o.X), len(o.Y)}
	for i, n := range lengths {
		if n != 0 && n != nodes {
			return fmt.Errorf("the graph has %d nodes but %d %s", nodes, n, fields[i])
		}
	}
	if len(o.X) != len(o.Y) || len(o.Areas) > 0 && len(o.X) < nodes {
		return errors.New("placing nodes, as a map must, takes both X and Y")
	}
	if n := len(o.AreaValues); n != 0 && n != len(o.Areas) {
		return fmt.Errorf("the map has %d areas but %d AreaValues", len(o.Areas), n)
	}
	for i := range o.X {
		if !canvas.Finite(o.X[i] + o.Y[i]) {
			return fmt.Errorf("node %d cannot be drawn at (%g, %g)", i, o.X[i], o.Y[i])
		}
	}
	return cmp.Or(checkAreas(o.Areas), axes.Check(o.Color))
}

func checkEdge(e Edge, nodes, kinds int) error {
	switch {
	case min(e.From, e.To) < 0 || max(e.From, e.To) >= nodes:
		return fmt.Errorf("an edge runs from node %d to node %d, but the nodes are 0 to %d", e.From, e.To, nodes-1)
	case e.Kind < 0 || e.Kind >= kinds:
		return fmt.Errorf("an edge is of kind %d, but the kinds are 0 to %d", e.Kind, kinds-1)
	case !canvas.Finite(e.Weight):
		return fmt.Errorf("the edge from node %d to node %d has weight %g", e.From, e.To, e.Weight)
	}
	return nil
}

// New settles what all the frames share: nodes, positions and scales.
func New(nodes int, opts Options, frames int, edgesOf func(frame int) []Edge) (*Graph, error) {
	if err := opts.check(nodes); err != nil {
		return nil, err
	}
	g := &Graph{directed: opts.Directed, placed: len(opts.X) == nodes}
	g.kinds, g.areas = slices.Clone(opts.Kinds), slices.Clone(opts.Areas)
	if len(g.kinds) == 0 {
		g.kinds = []EdgeKind{{}}
	}
	degree := make([]int, nodes)
	var weights canvas.Extent
	var springs springSet
	for frame := range frames {
		edges := edgesOf(frame)
		for _, e := range edges {
			if err := checkEdge(e, nodes, len(g.kinds)); err != nil {
				return nil, err
			}
			degree[e.From]++
			degree[e.To]++
			weights.Add(math.Abs(e.Weight))
		}
		if !g.placed {
			springs.add(edges, mostSprings/frames)
		}
	}
	g.widths = widthScale{cmp.Or(opts.Weight, "Weight"), weights.Least, weights.Hi}

	order := thin.Indices(nodes)
	slices.SortStableFunc(order, func(a, b int) int { return degree[b] - degree[a] })
	order = order[:min(nodes, g.mostNodes())]
	g.number = slices.Repeat([]int{-1}, nodes)
	for k, i := range order {
		g.number[i] = k
	}
	g.dress(order, opts)
	if !g.placed {
		for k, at := range arrange(len(order), springs.among(g.number)) {
			g.nodes[k].Point = at
		}
	}
	return g, nil
}

// dress gives the chosen nodes their looks.
func (g *Graph) dress(chosen []int, opts Options) {
	groups := axes.NewCategories(opts.GroupOrder, opts.Groups)
	g.groups = groups.Names
	g.valued, g.areaValues = len(opts.Values) > 0, slices.Clone(opts.AreaValues)
	if all := slices.Concat(opts.Values, opts.AreaValues); len(all) > 0 {
		values := axes.Data{Axis: opts.Color}
		values.Add(all...)
		g.colors = values.ColorScale(opts.Palette)
		g.colors.Gaps = slices.ContainsFunc(all, func(v float64) bool { return !canvas.Finite(v) })
	}
	g.nodes = make([]node, len(chosen))
	for k, i := range chosen {
		n := node{color: canvas.Blue, label: entry(opts.Labels, i), marked: entry(opts.Marked, i)}
		n.hint = words.JoinFilled("\n", cmp.Or(entry(opts.Names, i), n.label), entry(opts.Groups, i))
		if len(opts.Groups) > 0 {
			n.color = canvas.Gray
			if group, named := groups.Number(opts.Groups[i]); named {
				n.color, n.shape = g.groupLook(group)
			}
		}
		if g.valued {
			n.color, n.minor = g.colors.Color(opts.Values[i]), !canvas.Finite(opts.Values[i])
			n.hint = words.JoinFilled("\n", n.hint, g.valueHint(opts.Values[i]))
		}

		n.Point = canvas.Pt(entry(opts.X, i), entry(opts.Y, i))
		g.nodes[k] = n
	}
}

// entry returns node i's entry in an optional list.
func entry[T any](list []T, i int) (value T) {
	if len(list) > 0 {
		value = list[i]
	}
	return value
}

// groupLook tells groups apart by colour, or by shape where colours already
// stand for the nodes' values or for the kinds of edges.
func (g *Graph) groupLook(group int) (color.Color, canvas.Shape) {
	shapes := []canvas.Shape{canvas.Dot, canvas.Square, canvas.Diamond, canvas.Triangle}
	byColorAlone := func(k EdgeKind) bool { return k.Color != nil && !k.Dashed }
	switch {
	case g.valued:
		return canvas.Gray, shapes[group%len(shapes)]
	case slices.ContainsFunc(g.kinds, byColorAlone) && len(g.groups) <= len(shapes):
		return []color.Color{canvas.Black, canvas.Muted}[group%2], shapes[group]
	}
	return canvas.SeriesColor(group), canvas.Dot
}

// Describe says in a sentence what is drawn.
func (g *Graph) Describe() string {
	kind := "Node-link drawing"
	if len(g.areas) > 0 {
		kind = "Map"
	}
	kind += " of " + words.Counted(len(g.nodes), "node") + " and " + words.Counted(len(g.edges), "link")
	return words.JoinFilled(". ", g.Label, kind, g.Note())
}
