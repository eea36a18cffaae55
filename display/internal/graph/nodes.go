package graph

import (
	"image/color"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// DrawNodes draws the nodes and their labels.
func (s *Scene) DrawNodes(p *canvas.Pen) {
	type style struct {
		color  color.Color
		shape  canvas.Shape
		radius float64
	}
	var styles []style
	batches := map[style][]canvas.Point{}
	add := func(st style, at canvas.Point) {
		if batches[st] == nil {
			styles = append(styles, st)
		}
		batches[st] = append(batches[st], at)
	}
	for _, n := range s.spots { // these come first, to lie below the others
		if n.minor && !s.inner {
			add(style{n.color, n.shape, 0.6 * n.radius}, n.Point)
		}
	}
	for _, n := range s.spots {
		if n.marked {
			add(style{canvas.Ink, canvas.Ring, n.radius + 3}, n.Point)
		}
		if s.valued && !n.minor && n.radius > 2.5 { // a rim, since a value's colour can be that of the paper
			add(style{canvas.Muted, n.shape, n.radius + 0.7}, n.Point)
		}
	}
	for _, n := range s.spots {
		if !n.minor || s.inner {
			add(style{n.color, n.shape, n.radius}, n.Point)
		}
	}
	for _, st := range styles {
		p.Marks(st.shape, 2*st.radius, st.color, batches[st]...)
	}
	if !s.inner {
		s.drawLabelsBeside(p)
		return
	}
	for _, n := range s.spots {
		text := canvas.TextStyle{Size: 11, Anchor: 0.5}
		text.Size = min(11, 11*1.7*n.radius/max(1, text.Width(n.label)))
		const dark = 135 // of 255: below this gray, white text reads better than black
		if color.GrayModel.Convert(n.color).(color.Gray).Y < dark {
			text.Color = canvas.Paper
		}
		p.Text(n.Point, n.label, text)
	}
}

// drawLabelsBeside labels the nodes as a chart labels its points.
func (s *Scene) drawLabelsBeside(p *canvas.Pen) {
	const mostLabelled = 100 // among more nodes, the few labels that fit would only be clutter
	var labels []canvas.Label
	for _, n := range s.spots {
		if n.label != "" {
			labels = append(labels, canvas.Label{At: n.Point, Size: 2 * n.radius, Text: n.label})
		}
	}
	if len(labels) <= mostLabelled {
		p.Labels(s.area, labels, s.linkEnds())
	}
}

// linkEnds returns points along the links near their nodes, unless there are too many to avoid.
func (s *Scene) linkEnds() (along []canvas.Point) {
	const mostEdges, reach, spacing = 300, 48, 4.0 // the last two in pixels
	if len(s.edges) > mostEdges {
		return nil
	}
	for _, e := range s.edges {
		a, b := s.spots[e.From].Point, s.spots[e.To].Point
		for d := spacing; d < min(reach, b.Minus(a).Length()); d += spacing {
			along = append(along, a.Towards(b, d), b.Towards(a, d))
		}
	}
	return along
}

// veil lies over nodes that take no part in a frame.
var veil = canvas.Translucent(canvas.Paper, 0.7)

func (s *Scene) veilSize() float64 { return 2*s.spots[0].radius + 0.6 }

func (s *Scene) veilIdle(p *canvas.Pen, links []link) {
	active := make([]bool, len(s.spots))
	for _, l := range links {
		active[l.from], active[l.to] = true, true
	}
	var idle []canvas.Point
	for i, n := range s.spots {
		if !active[i] {
			idle = append(idle, n.Point)
		}
	}
	p.Marks(canvas.Dot, s.veilSize(), veil, idle...)
}
