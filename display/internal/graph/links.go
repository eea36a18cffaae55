package graph

import (
	"cmp"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// look is all that the style of an edge depends on.
type look struct {
	kind, step int
	bent       bool
}

// link is an edge between two spots.
type link struct {
	look
	from, to int
}

// thinOut makes lines finer and fainter as they crowd b. A kind with a colour
// of its own fades only with its own number, so that a rare one stands out.
func (s *Scene) thinOut(b canvas.Box) {
	const pixelsPerEdge = 4000 // with less of the page to each, edges begin to hide each other
	room := b.W * b.H / pixelsPerEdge
	if len(s.areas) > 0 { // flows bunch together, and the land has to show
		room /= 2
	}
	s.weight = min(1, max(0.5, 1.8*math.Sqrt(room/float64(len(s.edges)))))
	counts := make([]int, len(s.kinds))
	for _, e := range s.edges {
		counts[e.Kind]++
	}
	for k, kind := range s.kinds {
		if kind.Color == nil {
			counts[k] = len(s.edges)
		}
		s.opacity = append(s.opacity, min(0.9, max(0.3, 1.5*math.Sqrt(room/float64(counts[k])))))
	}
}

func (s *Scene) line(l look) canvas.LineStyle {
	kind, opacity := s.kinds[l.kind], s.opacity[l.kind]
	if s.widths.varies() { // heavy edges stand out of a crowd
		opacity = min(0.9, opacity*(0.85+0.07*float64(l.step)))
	}
	step := float64(l.step)
	style := canvas.LineStyle{
		Color: canvas.Translucent(cmp.Or(kind.Color, canvas.AxisLine.Color), opacity),
		Width: s.weight * (0.7 + 0.16*step + 0.04*step*step), // from 0.7 to 3.8 pixels
	}
	if kind.Dashed {
		style.Dash = canvas.Dashes
	}
	return style
}

// head returns the length of the arrowhead on a line.
func (s *Scene) head(line canvas.LineStyle) float64 {
	const mostWithArrows = 2000 // among more nodes, arrowheads would be larger than their edges
	if !s.directed || len(s.nodes) > mostWithArrows && len(s.areas) == 0 {
		return 0
	}
	return 6*s.weight + 1.8*line.Width
}

// links returns the edges in the order of drawing: kind by kind, thin lines first.
func (s *Scene) links(edges []Edge) []link {
	present := map[[2]int]bool{}
	if s.directed && len(s.areas) == 0 {
		for _, e := range edges {
			present[[2]int{e.From, e.To}] = true
		}
	}
	links := make([]link, len(edges))
	for i, e := range edges {
		bent := len(s.areas) > 0 || present[[2]int{e.To, e.From}]
		l := link{look{e.Kind, s.widths.step(e.Weight), bent}, e.From, e.To}
		if from, to := s.enlarged[e.From], s.enlarged[e.To]; from > 0 && to > 0 {
			l.from, l.to = from, to
		}
		links[i] = l
	}
	slices.SortFunc(links, func(a, b link) int {
		return cmp.Or(a.kind-b.kind, a.step-b.step, a.from-b.from, a.to-b.to)
	})
	return links
}

const (
	bend     = 0.16 // how far an edge is pulled aside, as a share of its length
	mostBend = 32   // the same in pixels, so that long edges stay on the page
	barb     = 0.36 // half the width of an arrowhead, as a share of its length
)

// trace returns an edge's line and arrowhead. reel.js draws the same.
func (s *Scene) trace(l link, head float64) (line, arrow []canvas.Point) {
	a, b := s.spots[l.from], s.spots[l.to]
	if l.from == l.to {
		r := max(3, 0.65*a.radius)
		return canvas.Circle(a.Towards(s.loopCentre(), -a.radius-0.6*r), r), nil
	}
	d := b.Minus(a.Point)
	control, pieces := a.Along(d, 0.5), 1
	if l.bent {
		control = control.Along(canvas.Pt(d.Y, -d.X), min(bend, mostBend/d.Length()))
		pieces = 2 + int(math.Sqrt(d.Length())/1.5) // enough for the curve to look smooth
	}
	start, tip := a.Towards(control, a.radius), b.Towards(control, b.radius+1)
	head = max(0, min(head, (d.Length()-a.radius-b.radius)/2))
	end := tip.Towards(control, head)
	for i := range pieces + 1 {
		t := float64(i) / float64(pieces)
		line = append(line, start.Along(control.Minus(start), 2*t*(1-t)).Along(end.Minus(start), t*t))
	}
	if back := end.Minus(tip); head > 0 {
		side := canvas.Pt(back.Y, -back.X)
		arrow = []canvas.Point{tip, end.Along(side, barb), end.Along(side, -barb), tip}
	}
	return line, arrow
}

// loopCentre is the point from which self-loops turn away. It lies a pixel off
// the centre, so that a node at the centre has a direction too.
func (s *Scene) loopCentre() canvas.Point { return s.area.Centre().Along(canvas.Pt(0, 1), 1) }

func (s *Scene) drawLinks(p *canvas.Pen, links []link) {
	for len(links) > 0 {
		style := s.line(links[0].look)
		var lines, arrows [][]canvas.Point
		const batch = 40 // lines of one operation do not darken where they cross, so it takes only a few
		first := links[0]
		alike := func(l link) bool { return l.kind == first.kind && l.step == first.step }
		for ; len(links) > 0 && len(lines) < batch && alike(links[0]); links = links[1:] {
			line, arrow := s.trace(links[0], s.head(style))
			if lines = append(lines, line); arrow != nil {
				arrows = append(arrows, arrow)
			}
		}
		p.Stroke(style, lines...)
		p.Fill(style.Color, arrows...)
	}
}
