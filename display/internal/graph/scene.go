package graph

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Scene is a graph laid out in pixels.
type Scene struct {
	*Graph
	area  canvas.Box
	spots []spot // the nodes, and then their copies in the enlargement of a map
	// enlarged holds the spot of each node's copy, or 0.
	enlarged []int
	inner    bool                            // labels are written in the nodes
	weight   float64                         // scales line widths: crowded drawings get finer lines
	opacity  []float64                       // by kind
	toMap    func(canvas.Point) canvas.Point // from X and Y to the page, on a map
	land     func(p *canvas.Pen)
}

// spot is a node on the page.
type spot struct {
	node
	radius float64
}

// colorBarRoom is the width that a colour bar adds to a drawing.
const colorBarRoom = 80

// Size returns the natural size, given the width that the user asked for, or zero.
func (g *Graph) Size(width float64) (w, h float64) {
	switch w, h = 480, 380; {
	case len(g.areas) > 0:
		return g.mapSize(width)
	case len(g.nodes) <= 12:
		w, h = 400, 280
	case len(g.nodes) > 100:
		w, h = 600, 500
	}
	if g.colors != nil {
		w += colorBarRoom
	}
	return w, h
}

// Layout places the nodes within b.
func (g *Graph) Layout(b canvas.Box) *Scene {
	s := &Scene{Graph: g, enlarged: make([]int, len(g.nodes))}
	s.thinOut(b)
	legend := axes.LegendHeight(s.legend(), b.W-2*canvas.Pad)
	right, bottom := float64(canvas.Pad), float64(canvas.Pad)
	if g.colors != nil {
		right += g.colors.BarWidth(b.H - legend - 2*canvas.Pad)
	}
	if g.Label != "" || g.Note() != "" {
		bottom += canvas.CaptionStyle.Leading()
	}
	s.area = b.Inset(canvas.Pad, canvas.Pad+legend, right, bottom)
	if len(g.areas) > 0 {
		s.layoutMap()
	} else {
		s.layoutNodes()
	}
	return s
}

// layoutNodes fits a graph that has no map into the area.
func (s *Scene) layoutNodes() {
	const (
		roomForLabel  = 44   // pixels to a node, from which it can hold a label of three letters
		mostSeparated = 1000 // moving nodes apart takes quadratic time
	)
	g, n := s.Graph, len(s.nodes)
	room := math.Sqrt(s.area.W * s.area.H / float64(n)) // the side of each node's share of the area
	radius := min(6, max(1.1, room/8))
	s.inner = room > roomForLabel && g.nodes[0].label != "" &&
		!slices.ContainsFunc(g.nodes, func(n node) bool { return utf8.RuneCountInString(n.label) > 3 })
	if s.inner {
		radius = min(13, max(10, room/7))
	}
	margin := radius + min(room/5, 2*radius) + 2 // for self-loops
	inside := s.area.Inset(margin, margin, margin, margin)
	stretch := 1.5
	if g.placed {
		stretch = 1
	}
	toPage, at := fitting(reach(nil, g.nodes), inside, stretch), make([]canvas.Point, n)
	for i, node := range g.nodes {
		at[i] = toPage(node.Point)
	}
	if !g.placed && n <= mostSeparated {
		separate(at, max(2*radius+1, min(0.42*room, 4.5*radius)), inside)
	}
	for i, node := range g.nodes {
		node.Point = at[i]
		s.spots = append(s.spots, spot{node, radius})
	}
}

// fitting returns the map that centres from, whose y runs upwards, in to. One
// axis may be stretched by a factor more than the other.
func fitting(from, to canvas.Box, stretch float64) func(canvas.Point) canvas.Point {
	kx, ky := to.W/from.W, to.H/from.H
	if kx, ky = min(kx, stretch*ky), min(ky, stretch*kx); !canvas.Finite(kx + ky) {
		kx, ky = 0, 0
	}
	return func(p canvas.Point) canvas.Point {
		d := p.Minus(from.Centre())
		return canvas.Pt(to.Centre().X+kx*d.X, to.Centre().Y-ky*d.Y)
	}
}

// Draw paints the graph within b.
func (g *Graph) Draw(p *canvas.Pen, b canvas.Box) {
	s := g.Layout(b)
	s.DrawGround(p, b)
	links := s.links(g.edges)
	s.drawLinks(p, links)
	s.DrawNodes(p)
	if g.fade {
		s.veilIdle(p, links)
	}
	s.DrawNote(p, canvas.CaptionStyle.Fit(words.JoinFilled(". ", g.Label, g.Note()), b.W-2*canvas.Pad))
}

// DrawNote writes a line of small print below the drawing.
func (s *Scene) DrawNote(p *canvas.Pen, note string) {
	p.Text(canvas.Pt(s.area.X, s.area.Bottom()+4), note, canvas.CaptionStyle)
}

// DrawGround draws what lies below and around the edges.
func (s *Scene) DrawGround(p *canvas.Pen, b canvas.Box) {
	if s.land != nil {
		s.land(p)
	}
	axes.DrawLegend(p, s.legend(), b.Inset(canvas.Pad, canvas.Pad, canvas.Pad, canvas.Pad))
	if s.colors != nil {
		s.colors.DrawBar(p, s.area.Inset(0, 6, 0, 6), b)
	}
}

func (s *Scene) legend() (entries []axes.LegendEntry) {
	sample := func(style canvas.LineStyle) axes.Swatch {
		return func(p *canvas.Pen, b canvas.Box) { p.Stroke(style, b.Midline()) }
	}
	for k, kind := range s.kinds {
		if style := s.line(look{kind: k}); kind.Name != "" {
			solid := canvas.NRGBA(cmp.Or(kind.Color, canvas.Muted))
			solid.A = 0xff
			style.Color, style.Width = solid, 2
			entries = append(entries, axes.Entry(kind.Name, sample(style)))
		}
	}
	for i, weight := range s.widths.samples() {
		name := words.Significant(weight, 3)
		if i == 0 {
			name = s.widths.label + " " + name
		}
		style := canvas.LineStyle{Color: canvas.Muted, Width: s.line(look{step: s.widths.step(weight)}).Width}
		entries = append(entries, axes.Entry(name, sample(style)))
	}
	for group, name := range s.groups {
		c, shape := s.groupLook(group)
		entries = append(entries, axes.Entry(name, func(p *canvas.Pen, b canvas.Box) {
			p.Marks(shape, 8, c, canvas.Pt(b.Right()-4, b.Centre().Y))
		}))
	}
	return entries
}
