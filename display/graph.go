package display

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
)

// Edge joins two nodes of a [Graph], which are numbered from 0.
type Edge struct {
	From, To int
	// Weight sets the width by its magnitude. Where all weights are the same,
	// or none is given, so are the widths.
	Weight float64
	// Kind is a position in [GraphOptions.Kinds].
	Kind int
}

// EdgeKind is a way to draw edges. A Name makes an entry in the legend, and a
// nil Color is dark gray.
type EdgeKind struct {
	Name   string
	Color  color.Color
	Dashed bool
}

// GraphOptions holds the settings of [Graph] and [Player]. Each slice but Kinds,
// GroupOrder and Areas is empty or has an entry for every node.
type GraphOptions struct {
	// Directed draws arrows, and bends those that run both ways.
	Directed bool
	// Labels are written in the nodes if they are few and short. Otherwise they
	// go beside the best-connected nodes, where they fit.
	Labels []string
	// Groups colour the nodes and make a legend. The empty group is gray.
	Groups []string
	// GroupOrder lists the groups in the order of their colours, so that several
	// figures can agree. Those that it lacks follow in alphabetical order.
	GroupOrder []string
	// Values colour the nodes instead, on the Color axis of a colour bar.
	// Groups are then told apart by shape.
	Values  []float64
	Color   Axis
	Palette Palette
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
}

// mostNodes and mostEdges are what a drawing holds.
func (g *graph) mostNodes() int {
	if g.placed {
		return 20_000
	}
	return 4000
}

func (g *graph) mostEdges() int {
	if len(g.areas) > 0 {
		return 500
	}
	return 3000
}

// Graph draws nodes and the edges between them.
//
// Of more than 4,000 nodes (20,000 with X and Y) it draws the best connected,
// and of more than 3,000 edges (500 on a map) the heaviest of each kind. The
// figure then says so.
func Graph(nodes int, edges []Edge, opts GraphOptions) Figure {
	g, err := newGraph(nodes, opts, 1, func(int) []Edge { return edges })
	if err != nil {
		return Failure(err)
	}
	return Figure{body: g.showing(edges, g.mostEdges())}
}

// graph is a node-link drawing. Its nodes are those that are drawn, with the
// best connected first.
type graph struct {
	nodes    []node
	number   []int // each of the user's nodes in nodes, or -1
	groups   []string
	colors   *colorScale
	kinds    []EdgeKind
	widths   widthScale
	directed bool
	placed   bool // the user gave the positions
	areas    []Area

	edges   []Edge
	label   string // the frame's, in a player
	omitted string // what is left out of the edges
	fade    bool   // nodes without an edge are pale
}

type node struct {
	point  // with y upwards
	label  string
	color  color.Color
	shape  Shape
	marked bool
}

func (o GraphOptions) check(nodes int) error {
	if nodes < 1 {
		return fmt.Errorf("a graph needs at least one node, not %d", nodes)
	}
	for i, n := range []int{len(o.Labels), len(o.Groups), len(o.Values), len(o.Marked), len(o.X), len(o.Y)} {
		if n != 0 && n != nodes {
			return fmt.Errorf("the graph has %d nodes but %d %s", nodes, n, []string{"Labels", "Groups", "Values", "Marked flags", "X values", "Y values"}[i])
		}
	}
	if len(o.X) != len(o.Y) || len(o.Areas) > 0 && len(o.X) == 0 {
		return fmt.Errorf("placing nodes, as a map must, takes both X and Y")
	}
	for i := range o.X {
		if !finite(o.X[i] + o.Y[i]) {
			return fmt.Errorf("node %d cannot be drawn at (%g, %g)", i, o.X[i], o.Y[i])
		}
	}
	return cmp.Or(checkAreas(o.Areas), checkAxes(o.Color))
}

// newGraph settles what all the frames share: nodes, positions and scales.
func newGraph(nodes int, opts GraphOptions, frames int, edgesOf func(frame int) []Edge) (*graph, error) {
	if err := opts.check(nodes); err != nil {
		return nil, err
	}
	g := &graph{directed: opts.Directed, placed: len(opts.X) > 0, kinds: slices.Clone(opts.Kinds), areas: slices.Clone(opts.Areas)}
	if len(g.kinds) == 0 {
		g.kinds = []EdgeKind{{}}
	}
	degree := make([]int, nodes)
	var weights extent
	var springs springSet
	for frame := range frames {
		edges := edgesOf(frame)
		for _, e := range edges {
			switch {
			case min(e.From, e.To) < 0 || max(e.From, e.To) >= nodes:
				return nil, fmt.Errorf("an edge runs from node %d to node %d, but the nodes are 0 to %d", e.From, e.To, nodes-1)
			case e.Kind < 0 || e.Kind >= len(g.kinds):
				return nil, fmt.Errorf("an edge is of kind %d, but the kinds are 0 to %d", e.Kind, len(g.kinds)-1)
			case !finite(e.Weight):
				return nil, fmt.Errorf("the edge from node %d to node %d has weight %g", e.From, e.To, e.Weight)
			}
			degree[e.From]++
			degree[e.To]++
			weights.add(math.Abs(e.Weight))
		}
		if !g.placed {
			springs.add(edges, mostSprings/frames)
		}
	}
	g.widths = widthScale{cmp.Or(opts.Weight, "Weight"), weights.least, weights.hi}

	order := indices(nodes)
	slices.SortStableFunc(order, func(a, b int) int { return degree[b] - degree[a] })
	order = order[:min(nodes, g.mostNodes())]
	g.number = slices.Repeat([]int{-1}, nodes)
	for k, i := range order {
		g.number[i] = k
	}
	g.dress(order, opts)
	if !g.placed {
		for k, at := range arrange(len(order), springs.among(g.number)) {
			g.nodes[k].point = at
		}
	}
	return g, nil
}

// dress gives the chosen nodes their looks.
func (g *graph) dress(chosen []int, opts GraphOptions) {
	groups := map[string]int{}
	for _, name := range slices.Concat(opts.GroupOrder, slices.Sorted(slices.Values(opts.Groups))) {
		if _, known := groups[name]; !known && name != "" {
			groups[name], g.groups = len(g.groups), append(g.groups, name)
		}
	}
	if len(opts.Values) > 0 {
		var values extent
		values.add(opts.Values...)
		g.colors = newColorScale(opts.Color, opts.Palette, values)
		g.colors.gaps = slices.ContainsFunc(opts.Values, func(v float64) bool { return !finite(v) })
	}
	g.nodes = make([]node, len(chosen))
	for k, i := range chosen {
		n := node{color: Blue, marked: len(opts.Marked) > 0 && opts.Marked[i]}
		if len(opts.Groups) > 0 {
			n.color = Gray
			if group, named := groups[opts.Groups[i]]; named {
				n.color, n.shape = g.groupLook(group)
			}
		}
		if g.colors != nil {
			n.color = g.colors.color(opts.Values[i])
		}
		if len(opts.Labels) > 0 {
			n.label = opts.Labels[i]
		}
		if g.placed {
			n.point = point{opts.X[i], opts.Y[i]}
		}
		g.nodes[k] = n
	}
}

func (g *graph) groupLook(group int) (color.Color, Shape) {
	switch {
	case g.colors != nil:
		return Gray, []Shape{Dot, Square, Diamond, Triangle}[group%4]
	case slices.ContainsFunc(g.kinds, func(k EdgeKind) bool { return k.Color != nil && !k.Dashed }) && len(g.groups) <= 4: // colour belongs to the edges
		return []color.Color{Black, muted}[group%2], []Shape{Dot, Square, Diamond, Triangle}[group%4]
	}
	return SeriesColor(group), Dot
}

// showing returns the graph with at most so many of the edges. The kinds share
// that number, so that heavy edges of one do not hide all of another.
func (g *graph) showing(edges []Edge, most int) *graph {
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
		shown.omitted = Format(len(shown.edges)) + " of " + Format(len(edges)) + " links"
		if len(shown.edges) == most && g.widths.varies() {
			if shown.omitted += ", the heaviest"; len(g.kinds) > 1 {
				shown.omitted += " of each kind"
			}
		}
	}
	return &shown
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
	if stride := max(8, n/32); len(edges) > 4*n+64 { // a sample gives a bar that spares most of the sorting
		var sample []Edge
		for i := 0; i < len(edges); i += stride {
			sample = append(sample, edges[i])
		}
		bar, above := slices.MaxFunc(heaviest(sample, 3*n/stride/2+2), order), 0
		for i, e := range edges {
			if order(e, bar) <= 0 {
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

// note says what the drawing leaves out.
func (g *graph) note() string {
	nodes := ""
	if len(g.nodes) < len(g.number) {
		nodes = "the " + Format(len(g.nodes)) + " best connected of " + Format(len(g.number)) + " nodes"
	}
	if note := joinFilled(" and ", nodes, g.omitted); note != "" {
		return "Showing " + note + "."
	}
	return ""
}

func (g *graph) describe() string {
	kind := "Node-link drawing"
	if len(g.areas) > 0 {
		kind = "Map"
	}
	return joinFilled(". ", g.label, kind+" of "+counted(len(g.nodes), "node")+" and "+counted(len(g.edges), "link"), g.note())
}

// counted writes a number of things.
func counted(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Format(n) + " " + thing
}

// widthScale turns the magnitude of a weight into one of a few line widths.
type widthScale struct {
	label  string
	lo, hi float64 // the smallest positive magnitude, and the largest
}

const widthSteps = 8

func (s widthScale) varies() bool { return s.hi > s.lo*(1+1e-9) }

// logarithmic reports whether the weights span too much for square roots.
func (s widthScale) logarithmic() bool { return s.hi > 2000*s.lo }

// step returns the weight's step, from 0 to widthSteps-1.
func (s widthScale) step(weight float64) int {
	if !s.varies() {
		return 2
	}
	f := math.Sqrt
	if s.logarithmic() {
		f = math.Log
	}
	// Weights that hardly differ do not take the whole range of widths.
	share := (f(max(math.Abs(weight), s.lo)) - f(s.lo)) / (f(max(s.hi, min(4*s.lo, math.MaxFloat64))) - f(s.lo))
	return int(share*(widthSteps-1) + 0.5)
}

// samples returns the weights that the legend shows: round ones, if the range has them.
func (s widthScale) samples() []float64 {
	if !s.varies() {
		return nil
	}
	oneDigit := func(v float64, round func(float64) float64) float64 {
		unit := math.Pow(10, math.Floor(math.Log10(v)))
		return unit * round(math.Round(1e9*(v/unit))/1e9)
	}
	lo, hi := oneDigit(s.lo, math.Ceil), oneDigit(s.hi, math.Floor)
	if !(hi >= 2*lo) {
		return []float64{s.lo, s.hi}
	}
	middle := oneDigit(hi/3, math.Round)
	if s.logarithmic() {
		middle = oneDigit(math.Sqrt(lo)*math.Sqrt(hi), math.Round)
	}
	if !(middle > 2*lo) {
		return []float64{lo, hi}
	}
	return []float64{lo, middle, hi}
}
