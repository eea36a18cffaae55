package display

import (
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/graph"
)

// Graph draws nodes and the edges between them.
//
// Of more than 4,000 nodes (20,000 with X and Y) it draws the best connected,
// and of more than 3,000 edges (500 on a map) the heaviest of each kind. The
// figure then says so.
func Graph(nodes int, edges []Edge, opts GraphOptions) Figure {
	g, err := graph.New(nodes, opts, 1, func(int) []Edge { return edges })
	if err != nil {
		return Failure(err)
	}
	return Figure{body: drawing{g.Showing(edges, g.MostEdges())}, interactive: len(opts.Names) > 0}
}

// Edge joins the nodes From and To of a [Graph], which are numbered from 0. The
// magnitude of its Weight sets its width, and its Kind is a position in the
// Kinds of the [GraphOptions].
type Edge = graph.Edge

// EdgeKind is a way to draw edges: in a Color, dark gray if that is nil, and
// perhaps Dashed. A Name makes an entry in the legend.
type EdgeKind = graph.EdgeKind

// GraphOptions holds the settings of [Graph] and [Player]:
//
//   - Directed draws arrows.
//   - Labels, Groups, Values and Marked have an entry for each node, and name,
//     colour and ring it. GroupOrder, Color and Palette choose the colours.
//   - Names, one for each node, are shown on hover.
//   - Kinds are the kinds of edges, and Weight is the legend's name for weights.
//   - X and Y place the nodes, Areas make the drawing a map, and AreaValues colour those.
type GraphOptions = graph.Options

// Area is a region of a map, with Rings of X and Y as its outlines. The one
// area with the Focus is repeated, enlarged, with its Name and its Nodes.
type Area = graph.Area

// drawing is a graph as the content of a figure.
type drawing struct{ *graph.Graph }

func (d drawing) size(width float64) (w, h float64) { return d.Size(width) }
func (d drawing) draw(p *canvas.Pen, b canvas.Box)  { d.Draw(p, b) }
func (d drawing) describe() string                  { return d.Describe() }

func (d drawing) html(out *page, f Figure) {
	if calls := d.hints(out, f); calls != nil {
		out.hosted("tnkit-drawing", func() { out.picture(f) }, calls...)
	} else {
		out.picture(f)
	}
}

// hints returns the call that names the node under the pointer, if the figure
// is interactive and its nodes have something to say.
func (d drawing) hints(out *page, f Figure) []call {
	if !f.interactive {
		return nil
	}
	var views []graph.HintView
	for _, v := range out.variants(f) {
		w, _ := v.extent()
		views = append(views, graph.HintView{Media: v.media, Width: w, Hints: d.Layout(v.place()).Hints()})
	}
	c, ok := newCall(graph.HintsJS, views)
	if !ok || len(views[0].Hints) == 0 || len(c.packed) > out.allowance(f.extent()) {
		return nil
	}
	return []call{c}
}
