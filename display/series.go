package display

import (
	"math"
	"slices"
)

const bandOpacity = 0.25

func (s series) line() lineStyle {
	style := lineStyle{color: s.color, width: s.size}
	if s.dashed {
		style.dash = dashes
	}
	return style
}

func (s series) swatch(p *pen, b box) {
	centre := b.centre()
	switch s.kind {
	case pointsKind:
		p.marks(s.shape, min(max(s.size, 6), 11), s.color, centre)
	case barsKind:
		p.fill(s.color, b.inset(2, 0, 2, 0).outline())
	case bandKind:
		p.fill(translucent(s.color, bandOpacity), b.outline())
	default:
		p.stroke(s.line(), []point{{b.x, centre.y}, {b.right(), centre.y}})
		if s.markers {
			p.marks(Dot, 5, s.color, centre)
		}
	}
}

func (s series) drawLine(p *pen, f *frame, budget int) {
	kept := thinLine(f, s.x, s.y, budget)
	var run, dots, floor []point
	var paths [][]point
	end := func() {
		if len(run) == 1 && f.area.contains(run[0]) {
			dots = append(dots, run[0])
		}
		paths, run = append(paths, clipLine(run, f.area)...), nil
	}
	marked := s.markers && len(kept) <= int(f.area.w/4)
	for _, i := range kept {
		at := f.at(s.x[i], s.y[i])
		if !finite(at.x + at.y) {
			end()
			continue
		}
		if s.step && len(run) > 0 {
			run = append(run, point{at.x, run[len(run)-1].y})
		}
		run = append(run, at)
		if !f.area.inset(-0.01, -0.01, -0.01, -0.01).contains(at) {
			continue
		}
		if s.atFloor(f, i) {
			floor = append(floor, at)
		} else if marked {
			dots = append(dots, at)
		}
	}
	end()
	style := s.line()
	if len(kept) > int(f.area.w) {
		style.width = min(style.width, max(1, style.width*2/3)) // a dense line would be a blot
	}
	p.stroke(style, paths...)
	if !s.guide {
		size := 2*s.size + 2
		if len(kept) > int(f.area.w/4) {
			size = s.size + 1
		}
		p.marks(Dot, size, s.color, dots...)
		s.markFloor(p, floor)
	}
}

// atFloor reports whether point i has no place on a logarithmic axis.
func (s series) atFloor(f *frame, i int) bool {
	return f.y.Log && s.y[i] <= 0 || f.x.Log && s.x[i] <= 0
}

// markFloor draws triangles that point off the scale.
func (s series) markFloor(p *pen, at []point) {
	var triangles [][]point
	for i, a := range at {
		if last := len(triangles) - 1; i == 0 || math.Abs(triangles[last][0].x-a.x)+math.Abs(triangles[last][0].y-a.y) > 2 {
			triangles = append(triangles, []point{a, {a.x - 4, a.y - 7}, {a.x + 4, a.y - 7}})
		}
	}
	p.fill(s.color, triangles...)
}

func (s series) drawPoints(p *pen, f *frame, budget int) {
	if s.shape == Ring {
		budget /= 6 // it takes a score of corners
	}
	if s.nested && s.drawNested(p, f) {
		return
	}
	var run, floor []point // a run of one colour is one shape
	shade := s.color
	kept := thinPoints(f, s.x, s.y, max(budget/2, 8))
	if len(s.values) > 0 && s.shape == Dot && len(kept) <= 300 { // a rim lets pale colours show on white
		var rims []point
		for _, i := range kept {
			if !s.atFloor(f, i) {
				rims = append(rims, f.at(s.x[i], s.y[i]))
			}
		}
		p.marks(Dot, s.size+1, muted, rims...)
	}
	for _, i := range kept {
		at := f.at(s.x[i], s.y[i])
		if s.atFloor(f, i) {
			floor = append(floor, at)
			continue
		}
		if len(s.values) > 0 {
			if next := f.colors.color(s.values[i]); next != shade {
				p.marks(s.shape, s.size, shade, run...)
				run, shade = nil, next
			}
		}
		run = append(run, at)
	}
	p.marks(s.shape, s.size, shade, run...)
	s.markFloor(p, floor)
}

func (c *chart) drawBars(p *pen, f *frame, s series, budget int) {
	kept, slot := c.thinBars(f, s, budget/4)
	width := slot
	if slot > 3 {
		width = 0.8 * slot
	}
	width /= float64(c.lanes)
	var bars [][]point
	var floor []point
	for _, i := range kept {
		top, base := f.at(s.x[i], s.y[i]), f.at(s.x[i], s.base[i])
		left := top.x + (float64(s.lane)-float64(c.lanes)/2)*width
		if s.atFloor(f, i) && f.area.contains(top) {
			floor = append(floor, point{left + width/2, top.y})
		}
		a, b := f.area.clamp(point{left, min(top.y, base.y)}), f.area.clamp(point{left + width, max(top.y, base.y)})
		if a.x < b.x && a.y < b.y {
			bars = append(bars, box{a.x, a.y, b.x - a.x, b.y - a.y}.outline())
		}
	}
	p.fill(s.color, bars...)
	s.markFloor(p, floor)
}

func (s series) drawBand(p *pen, f *frame, budget int) {
	var polygons [][]point
	x, low, high := thinBand(f, s, budget/2)
	for _, run := range bandRuns(x, low, high) {
		var upper, lower []point
		for i := run[0]; i < run[1]; i++ {
			upper, lower = append(upper, f.at(x[i], high[i])), append(lower, f.at(x[i], low[i]))
		}
		if len(upper) == 1 { // a lone value still shows
			upper = []point{{upper[0].x - 1.5, upper[0].y}, {upper[0].x + 1.5, upper[0].y}}
			lower = []point{{upper[0].x, lower[0].y}, {upper[1].x, lower[0].y}}
		}
		slices.Reverse(lower)
		if polygon := clipPolygon(append(upper, lower...), f.area); len(polygon) > 2 {
			polygons = append(polygons, polygon)
		}
	}
	p.fill(translucent(s.color, bandOpacity), polygons...)
}

// bandRuns returns the ranges of indices between the gaps of a band.
func bandRuns(x, low, high []float64) (runs [][2]int) {
	for i := range x {
		if !finite(x[i]) || !finite(low[i]) || !finite(high[i]) {
			continue
		}
		if len(runs) == 0 || runs[len(runs)-1][1] != i {
			runs = append(runs, [2]int{i, i})
		}
		runs[len(runs)-1][1]++
	}
	return runs
}

// drawLabels writes each point's label on the first side where it covers no
// other label or point, and leaves it out if there is none. It prefers a side
// that holds none of the points of lines.
func (c *chart) drawLabels(p *pen, f *frame, lines ...point) {
	const mostPoints, mostLabels = 2000, 60
	if !slices.ContainsFunc(c.series, func(s series) bool { return len(s.labels) > 0 }) {
		return
	}
	var taken []box
	for _, s := range c.series {
		for i := 0; s.kind == pointsKind && i < len(s.y) && len(taken) < mostPoints; i++ {
			at := f.at(s.x[i], s.y[i])
			taken = append(taken, box{at.x - s.size/2 - 2, at.y - s.size/2 - 2, s.size + 4, s.size + 4})
		}
	}
	style, tried := textStyle{size: 10.5}, 0
	for _, s := range c.series {
		for i, label := range s.labels {
			at := f.at(s.x[i], s.y[i])
			if label == "" || !f.area.contains(at) || tried == mostLabels {
				continue
			}
			tried++
			label = style.fit(label, f.area.w/3)
			w, h, gap := style.width(label), 11.0, s.size/2+3
			far := gap + 4
			var free []box
			for _, offset := range []point{{gap, -h / 2}, {far, -h / 2}, {-far - w, -h / 2}, {-w / 2, -far - h}, {-w / 2, far}} {
				b := box{at.x + offset.x, at.y + offset.y, w, h}
				if f.area.contains(point{b.x, b.y}) && f.area.contains(point{b.right(), b.bottom()}) && !slices.ContainsFunc(taken, b.overlaps) {
					free = append(free, b)
				}
			}
			if len(free) > 0 {
				b := free[max(0, slices.IndexFunc(free, func(b box) bool { return !slices.ContainsFunc(lines, b.inset(-3, -3, -3, -3).contains) }))]
				p.text(point{b.x, b.centre().y}, label, style)
				taken = append(taken, b)
			}
		}
	}
}
