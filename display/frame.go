package display

import (
	"math"
	"slices"
)

// frame lays out and draws what surrounds the data: axes, legend and colour bar.
type frame struct {
	x, y   scale
	legend []legendEntry
	colors *colorScale
	// equal widens one axis until a unit is as long on both. aspect, if not
	// zero, instead shrinks the area to that ratio of width to height.
	equal  bool
	aspect float64
	// downward puts the low end of y at the top, as in a matrix.
	downward bool
	// xNames and yNames replace the ticks, if given.
	xNames, yNames func(length float64, horizontal bool) []tick

	area           box // where the data goes
	xTicks, yTicks []tick
	slanted        bool    // the x labels are turned, to fit
	left, below    float64 // the room that the tick labels take
	legendWidth    float64
	margin         sides // what the labels need around the area
}

const tickLength = 4

var labelStyle = textStyle{anchor: 0.5}

// at returns the position of a data point. A coordinate that is not finite gives NaN.
func (f *frame) at(x, y float64) point { return f.place(f.x.share(x), f.y.share(y)) }

// place returns the position at shares of the two axes.
func (f *frame) place(x, y float64) point {
	if !f.downward {
		y = 1 - y
	}
	return point{f.area.x + x*f.area.w, f.area.y + y*f.area.h}
}

// layout settles the area and the ticks within b. Each depends on the other,
// so it takes a few rounds.
func (f *frame) layout(b box) {
	x, y := f.x, f.y
	f.area = b.inset(50, 10, 10, 40)
	for range 3 {
		f.chooseTicks(b)
		left, bottom, right := pad+f.left+labelRoom(f.y.Label), pad+f.below+labelRoom(f.x.Label), pad+6.0
		if f.colors != nil {
			right = pad + f.colors.barWidth(f.area.h)
		}
		for _, t := range f.xTicks { // labels may not leave the figure
			if w := max(tickStyle.width(t.label), tickStyle.width(t.below)); f.slanted {
				left = max(left, 2+w*math.Sqrt2/2-t.share*f.area.w)
			} else {
				left, right = max(left, 2+w/2-t.share*f.area.w), max(right, 2+w/2-(1-t.share)*f.area.w)
			}
		}
		_, legend := layoutLegend(f.legend, b.w-left-pad)
		f.legendWidth = b.w - left - pad
		f.margin = sides{left, pad + 2 + legend, right, bottom}
		f.area = b.inset(left, pad+2+legend, right, bottom)
		if f.aspect > 0 {
			w := min(f.area.w, f.area.h*f.aspect)
			f.area = box{f.area.x + (f.area.w-w)/2, f.area.y, w, w / f.aspect}
		}
		if f.x, f.y = x, y; f.equal {
			if most := f.area.h * max(1, (x.hi-x.lo)/(y.hi-y.lo)); f.area.w > 1.2*most {
				f.area.x, f.area.w = f.area.x+(f.area.w-most)/2, most
			}
			perPixel := max((x.hi-x.lo)/f.area.w, (y.hi-y.lo)/f.area.h)
			f.x.stretch(perPixel * f.area.w)
			f.y.stretch(perPixel * f.area.h)
		}
	}
	f.chooseTicks(b)
}

// stretch gives the axis another range about the same centre.
func (s *scale) stretch(span float64) {
	if centre := s.lo/2 + s.hi/2; finite(centre+span) && finite(centre-span) {
		s.lo, s.hi = centre-span/2, centre+span/2
	}
}

func labelRoom(label string) float64 {
	if label == "" {
		return 0
	}
	return labelStyle.leading() + 2
}

func (f *frame) chooseTicks(b box) {
	if f.xNames != nil {
		f.xTicks = f.xNames(f.area.w, true)
	} else {
		f.xTicks = f.x.ticks(f.area.w, true)
	}
	if f.yNames != nil {
		f.yTicks = f.yNames(f.area.h, false)
	} else {
		f.yTicks = f.y.ticks(f.area.h, false)
	}
	f.left = tickLength + 3 + fitLabels(f.yTicks, b.w/3)
	f.below = tickLength + tickStyle.leading()
	f.slanted = (f.xNames != nil || len(f.x.Categories) > 0) && crowded(f.xTicks, f.area.w, 4)
	if f.slanted {
		f.below = tickLength + 9 + fitLabels(f.xTicks, b.h/3)*math.Sqrt2/2
		return
	}
	fitLabels(f.xTicks, b.w/2)
	if slices.ContainsFunc(f.xTicks, func(t tick) bool { return t.below != "" }) {
		f.below += tickStyle.leading() - 2
	}
}

// fitLabels shortens labels to a width and returns that of the widest.
func fitLabels(ticks []tick, most float64) (width float64) {
	for i, t := range ticks {
		ticks[i].label = tickStyle.fit(t.label, most)
		width = max(width, tickStyle.width(ticks[i].label), tickStyle.width(t.below))
	}
	return width
}

// drawGrid draws faint lines at the labelled ticks of axes that hold numbers or dates.
func (f *frame) drawGrid(p *pen) {
	var lines [][]point
	for _, t := range f.xTicks {
		if t.label != "" && len(f.x.Categories) == 0 {
			lines = append(lines, []point{f.place(t.share, 0), f.place(t.share, 1)})
		}
	}
	for _, t := range f.yTicks {
		if t.label != "" {
			lines = append(lines, []point{f.place(0, t.share), f.place(1, t.share)})
		}
	}
	p.stroke(lineStyle{color: faint, width: 0.8}, lines...)
}

// draw draws everything but the data and the grid.
func (f *frame) draw(p *pen, b box) {
	a := f.area
	lines := [][]point{a.outline()}
	for _, t := range f.xTicks {
		x := f.place(t.share, 0).x
		lines = append(lines, []point{{x, a.bottom()}, {x, a.bottom() + t.length()}})
		at, style := point{x, a.bottom() + tickLength + 4}, tickStyle
		if f.slanted {
			style.anchor, style.angle = 1, math.Pi/4
			p.text(point{x + 1, at.y}, t.label, style)
			continue
		}
		style.anchor, style.down = 0.5, 1
		p.text(at, t.label, style)
		style.color = muted
		p.text(point{x, at.y + style.leading() - 2}, t.below, style)
	}
	for _, t := range f.yTicks {
		y := f.place(0, t.share).y
		lines = append(lines, []point{{a.x, y}, {a.x - t.length(), y}})
		t.drawBeside(p, point{a.x - tickLength - 3, y}, 1)
	}
	p.stroke(axisLine, lines...)
	p.text(point{a.centre().x, a.bottom() + f.below + 11}, labelStyle.fit(f.x.Label, centredRoom(a.centre().x, b.x, b.right())), labelStyle)
	drawUpright(p, point{a.x - f.left - 11, a.centre().y}, f.y.Label, b)
	if f.colors != nil {
		f.colors.drawBar(p, a, b)
	}
	placed, height := layoutLegend(f.legend, f.legendWidth)
	x := a.x
	for _, e := range placed { // a narrow area may lie too far right to start the legend
		x = min(x, b.right()-pad-e.offset.x-e.width())
	}
	drawLegend(p, f.legend, box{x, a.y - height - 2, f.legendWidth, height})
}

// centredRoom returns the length that fits between lo and hi when centred at centre.
func centredRoom(centre, lo, hi float64) float64 { return 2*min(centre-lo, hi-centre) - 2 }

// drawUpright draws the label of a vertical axis, smaller if that keeps it within b.
func drawUpright(p *pen, at point, label string, b box) {
	style, room := textStyle{anchor: 0.5, angle: math.Pi / 2}, centredRoom(at.y, b.y, b.bottom())
	if style.width(label) > room {
		style.size = 10
	}
	p.text(at, style.fit(label, room), style)
}

func (t tick) length() float64 {
	if t.label == "" {
		return tickLength / 2
	}
	return tickLength
}

// drawBeside draws the label of a tick on a vertical axis.
func (t tick) drawBeside(p *pen, at point, anchor float64) {
	style := tickStyle
	style.anchor = anchor
	p.text(at, t.label, style)
	style.color = muted
	p.text(point{at.x, at.y + style.leading() - 3}, t.below, style)
}
