package display

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"unicode/utf8"
)

// scene is a graph laid out in pixels.
type scene struct {
	*graph
	area  box
	spots []spot // the nodes, and then their copies in the enlargement of a map
	// enlarged holds the spot of each node's copy, or 0.
	enlarged []int
	inner    bool      // labels are written in the nodes
	weight   float64   // scales line widths: crowded drawings get finer lines
	opacity  []float64 // by kind
	land     func(p *pen)
}

// spot is a node on the page.
type spot struct {
	node
	radius float64
}

func (g *graph) size(float64) (w, h float64) {
	switch w, h = 480, 380; {
	case len(g.areas) > 0:
		return g.mapSize()
	case len(g.nodes) <= 12:
		w, h = 400, 280
	case len(g.nodes) > 100:
		w, h = 600, 500
	}
	if g.colors != nil {
		w += 80
	}
	return w, h
}

// layout places the nodes within b.
func (g *graph) layout(b box) *scene {
	s := &scene{graph: g, enlarged: make([]int, len(g.nodes))}
	s.thinOut(b)
	_, legend := layoutLegend(s.legend(), b.w-2*pad)
	right, bottom := float64(pad), float64(pad)
	if g.colors != nil {
		right += g.colors.barWidth(b.h - legend - 2*pad)
	}
	if g.label != "" || g.note() != "" {
		bottom += captionStyle.leading()
	}
	s.area = b.inset(pad, pad+legend, right, bottom)
	if len(g.areas) > 0 {
		s.layoutMap()
		return s
	}

	n := len(g.nodes)
	room := math.Sqrt(s.area.w * s.area.h / float64(n))
	radius := min(6, max(1.1, room/8))
	s.inner = room > 44 && g.nodes[0].label != "" &&
		!slices.ContainsFunc(g.nodes, func(n node) bool { return utf8.RuneCountInString(n.label) > 3 })
	if s.inner {
		radius = min(13, max(10, room/7))
	}
	margin := radius + min(room/5, 2*radius) + 2 // for self-loops
	inside := s.area.inset(margin, margin, margin, margin)
	stretch := 1.5
	if g.placed {
		stretch = 1
	}
	toPage, at := fitting(reach(nil, g.nodes), inside, stretch), make([]point, n)
	for i, node := range g.nodes {
		at[i] = toPage(node.point)
	}
	if !g.placed && n <= 1000 {
		separate(at, max(2*radius+1, min(0.42*room, 4.5*radius)), inside)
	}
	for i, node := range g.nodes {
		node.point = at[i]
		s.spots = append(s.spots, spot{node, radius})
	}
	return s
}

// thinOut makes lines finer and fainter as they crowd b. A kind with a colour
// of its own fades only with its own number, so that a rare one stands out.
func (s *scene) thinOut(b box) {
	room := b.w * b.h / 4000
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

// fitting returns the map that centres from, whose y runs upwards, in to. One
// axis may be stretched by a factor more than the other.
func fitting(from, to box, stretch float64) func(point) point {
	kx, ky := to.w/from.w, to.h/from.h
	if kx, ky = min(kx, stretch*ky), min(ky, stretch*kx); !finite(kx + ky) {
		kx, ky = 0, 0
	}
	return func(p point) point {
		d := p.minus(from.centre())
		return point{to.centre().x + kx*d.x, to.centre().y - ky*d.y}
	}
}

func (g *graph) draw(p *pen, b box) {
	s := g.layout(b)
	s.drawGround(p, b)
	links := s.links(g.edges)
	s.drawLinks(p, links)
	s.drawNodes(p)
	if g.fade {
		s.veilIdle(p, links)
	}
	s.drawNote(p, captionStyle.fit(joinFilled(". ", g.label, g.note()), b.w-2*pad))
}

func (s *scene) drawNote(p *pen, note string) {
	p.text(point{s.area.x, s.area.bottom() + 4}, note, captionStyle)
}

// drawGround draws what lies below and around the edges.
func (s *scene) drawGround(p *pen, b box) {
	if s.land != nil {
		s.land(p)
	}
	drawLegend(p, s.legend(), b.inset(pad, pad, pad, pad))
	if s.colors != nil {
		s.colors.drawBar(p, s.area.inset(0, 6, 0, 6), b)
	}
}

func (s *scene) legend() (entries []legendEntry) {
	sample := func(style lineStyle) func(*pen, box) {
		return func(p *pen, b box) { p.stroke(style, []point{{b.x, b.centre().y}, {b.right(), b.centre().y}}) }
	}
	for k, kind := range s.kinds {
		if style := s.line(look{kind: k}); kind.Name != "" {
			solid := nrgba(cmp.Or(kind.Color, muted))
			solid.A = 0xff
			style.color, style.width = solid, 2
			entries = append(entries, legendEntry{kind.Name, sample(style)})
		}
	}
	for i, weight := range s.widths.samples() {
		name := significant(weight, 3)
		if i == 0 {
			name = s.widths.label + " " + name
		}
		entries = append(entries, legendEntry{name, sample(lineStyle{color: muted, width: s.line(look{step: s.widths.step(weight)}).width})})
	}
	for group, name := range s.groups {
		c, shape := s.groupLook(group)
		entries = append(entries, legendEntry{name, func(p *pen, b box) { p.marks(shape, 8, c, point{b.right() - 4, b.centre().y}) }})
	}
	return entries
}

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

func (s *scene) line(l look) lineStyle {
	kind, opacity := s.kinds[l.kind], s.opacity[l.kind]
	if s.widths.varies() { // heavy edges stand out of a crowd
		opacity = min(0.9, opacity*(0.85+0.07*float64(l.step)))
	}
	style := lineStyle{color: translucent(cmp.Or(kind.Color, axisLine.color), opacity), width: s.weight * (0.7 + 0.16*float64(l.step) + 0.04*float64(l.step*l.step))}
	if kind.Dashed {
		style.dash = dashes
	}
	return style
}

// head returns the length of the arrowhead on a line.
func (s *scene) head(line lineStyle) float64 {
	if !s.directed || len(s.nodes) > 2000 && len(s.areas) == 0 {
		return 0
	}
	return 6*s.weight + 1.8*line.width
}

// links returns the edges in the order of drawing: kind by kind, thin lines first.
func (s *scene) links(edges []Edge) []link {
	present := map[[2]int]bool{}
	if s.directed && len(s.areas) == 0 {
		for _, e := range edges {
			present[[2]int{e.From, e.To}] = true
		}
	}
	links := make([]link, len(edges))
	for i, e := range edges {
		l := link{look{e.Kind, s.widths.step(e.Weight), len(s.areas) > 0 || present[[2]int{e.To, e.From}]}, e.From, e.To}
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
func (s *scene) trace(l link, head float64) (line, arrow []point) {
	a, b := s.spots[l.from], s.spots[l.to]
	if l.from == l.to {
		r := max(3, 0.65*a.radius)
		return circle(a.towards(s.area.centre().along(point{0, 1}, 1), -a.radius-0.6*r), r), nil
	}
	d := b.minus(a.point)
	control, pieces := a.along(d, 0.5), 1
	if l.bent {
		control, pieces = control.along(point{d.y, -d.x}, min(bend, mostBend/d.length())), 2+int(math.Sqrt(d.length())/1.5)
	}
	start, tip := a.towards(control, a.radius), b.towards(control, b.radius+1)
	head = max(0, min(head, (d.length()-a.radius-b.radius)/2))
	end := tip.towards(control, head)
	for i := range pieces + 1 {
		t := float64(i) / float64(pieces)
		line = append(line, start.along(control.minus(start), 2*t*(1-t)).along(end.minus(start), t*t))
	}
	if back := end.minus(tip); head > 0 {
		side := point{back.y, -back.x}
		arrow = []point{tip, end.along(side, barb), end.along(side, -barb), tip}
	}
	return line, arrow
}

func (s *scene) drawLinks(p *pen, links []link) {
	for len(links) > 0 {
		style := s.line(links[0].look)
		var lines, arrows [][]point
		const batch = 40 // lines of one shape would not darken where they cross
		for first := links[0]; len(links) > 0 && len(lines) < batch && links[0].kind == first.kind && links[0].step == first.step; links = links[1:] {
			line, arrow := s.trace(links[0], s.head(style))
			if lines = append(lines, line); arrow != nil {
				arrows = append(arrows, arrow)
			}
		}
		p.stroke(style, lines...)
		p.fill(style.color, arrows...)
	}
}

// veil lies over nodes that take no part in a frame.
var veil = translucent(paper, 0.7)

func (s *scene) veilSize() float64 { return 2*s.spots[0].radius + 0.6 }

func (s *scene) veilIdle(p *pen, links []link) {
	active := make([]bool, len(s.spots))
	for _, l := range links {
		active[l.from], active[l.to] = true, true
	}
	var idle []point
	for i, n := range s.spots {
		if !active[i] {
			idle = append(idle, n.point)
		}
	}
	p.marks(Dot, s.veilSize(), veil, idle...)
}

func (s *scene) drawNodes(p *pen) {
	type style struct {
		color  color.Color
		shape  Shape
		radius float64
	}
	var styles []style
	batches := map[style][]point{}
	add := func(st style, at point) {
		if batches[st] == nil {
			styles = append(styles, st)
		}
		batches[st] = append(batches[st], at)
	}
	for _, n := range s.spots {
		if n.marked {
			add(style{ink, Ring, n.radius + 3}, n.point)
		}
		if s.colors != nil && n.radius > 2.5 { // a rim, since a value's colour can be that of the paper
			add(style{muted, n.shape, n.radius + 0.7}, n.point)
		}
	}
	for _, n := range s.spots {
		add(style{n.color, n.shape, n.radius}, n.point)
	}
	for _, st := range styles {
		p.marks(st.shape, 2*st.radius, st.color, batches[st]...)
	}
	if !s.inner {
		s.drawLabelsBeside(p)
		return
	}
	for _, n := range s.spots {
		text := textStyle{size: 11, anchor: 0.5}
		text.size = min(11, 11*1.7*n.radius/max(1, text.width(n.label)))
		if color.GrayModel.Convert(n.color).(color.Gray).Y < 135 {
			text.color = paper
		}
		p.text(n.point, n.label, text)
	}
}

// drawLabelsBeside labels the nodes as a chart labels its points. Among many
// nodes a few labels would only be clutter.
func (s *scene) drawLabelsBeside(p *pen) {
	points := series{kind: pointsKind}
	for _, n := range s.spots {
		if n.label != "" {
			points.x, points.y, points.labels = append(points.x, n.x), append(points.y, n.y), append(points.labels, n.label)
			points.size = max(points.size, 2*n.radius)
		}
	}
	if a := s.area; len(points.labels) <= 100 {
		pixels := &frame{x: scale{lo: a.x, hi: a.right()}, y: scale{lo: a.y, hi: a.bottom()}, downward: true, area: a}
		(&chart{series: []series{points}}).drawLabels(p, pixels, s.linkEnds()...)
	}
}

// linkEnds returns points along the links near their nodes, unless there are too many to avoid.
func (s *scene) linkEnds() (along []point) {
	if len(s.edges) > 300 {
		return nil
	}
	for _, e := range s.edges {
		a, b := s.spots[e.From].point, s.spots[e.To].point
		for d := 4.0; d < min(48, b.minus(a).length()); d += 4 {
			along = append(along, a.towards(b, d), b.towards(a, d))
		}
	}
	return along
}
