package axes

import (
	"math"
	"slices"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// Sides holds a length for each side of a box.
type Sides [4]float64

// The positions in [Sides].
const (
	Left = iota
	Top
	Right
	Bottom
)

// Frame lays out and draws what surrounds the data: axes, legend and colour bar.
type Frame struct {
	X, Y   Scale
	Legend []LegendEntry
	Colors *ColorScale
	// Equal widens one axis until a unit is as long on both. Aspect, if not
	// zero, instead shrinks the area to that ratio of width to height.
	Equal  bool
	Aspect float64
	// Downward puts the low end of y at the top, as in a matrix.
	Downward bool
	// Gridded draws faint lines across the area at the ticks.
	Gridded bool

	// The fields below are set by [Frame.Layout].

	Area             canvas.Box // where the data goes
	Margin           Sides      // what the labels need around the area
	XLabels, YLabels TickLabels
	legendWidth      float64
}

// TickLabels are the ticks of an axis as they are set.
type TickLabels struct {
	Ticks []Tick
	Style canvas.TextStyle
	Depth float64 // how far the labels reach from the axis
}

const tickLength = 4

// LabelStyle is how the label of an axis is set.
var LabelStyle = canvas.TextStyle{Size: 12, Anchor: 0.5}

// At returns the position of a data point. A coordinate that is not finite gives NaN.
func (f *Frame) At(x, y float64) canvas.Point { return f.Place(f.X.Share(x), f.Y.Share(y)) }

// Place returns the position at shares of the two axes.
func (f *Frame) Place(x, y float64) canvas.Point {
	if !f.Downward {
		y = 1 - y
	}
	return canvas.Pt(f.Area.X+x*f.Area.W, f.Area.Y+y*f.Area.H)
}

// Shares is the inverse of [Frame.Place].
func (f *Frame) Shares(p canvas.Point) (x, y float64) {
	x, y = (p.X-f.Area.X)/f.Area.W, (p.Y-f.Area.Y)/f.Area.H
	if !f.Downward {
		y = 1 - y
	}
	return x, y
}

// Shows reports whether a position lies in the area or on its edge.
func (f *Frame) Shows(p canvas.Point) bool { return f.Area.Grown(0.01).Contains(p) }

// AtFloor reports whether a data point has no place on a logarithmic axis.
func (f *Frame) AtFloor(x, y float64) bool { return f.X.Log && x <= 0 || f.Y.Log && y <= 0 }

// Layout returns the frame with its area and ticks settled within b. Each
// depends on the other, so it takes a few rounds.
func (f Frame) Layout(b canvas.Box) *Frame {
	x, y := f.X, f.Y
	f.Area = b.Inset(50, 10, 10, 40) // a first guess
	for range 3 {
		f.chooseTicks(b)
		f.chooseMargin(b)
		f.Area = b.Inset(f.Margin[Left], f.Margin[Top], f.Margin[Right], f.Margin[Bottom])
		if f.Aspect > 0 {
			w := min(f.Area.W, f.Area.H*f.Aspect)
			f.Area = canvas.Rect(f.Area.X+(f.Area.W-w)/2, f.Area.Y, w, w/f.Aspect)
		}
		if f.X, f.Y = x, y; f.Equal {
			f.equalize()
		}
	}
	f.chooseTicks(b)
	return &f
}

// equalize makes a unit as long on both axes. It narrows an area that is much
// wider than its data, and then widens the range of one axis.
func (f *Frame) equalize() {
	across, up := f.X.Hi-f.X.Lo, f.Y.Hi-f.Y.Lo
	if needed := f.Area.H * max(1, across/up); f.Area.W > 1.2*needed {
		f.Area.X += (f.Area.W - needed) / 2
		f.Area.W = needed
	}
	perPixel := max(across/f.Area.W, up/f.Area.H)
	f.X.stretch(perPixel * f.Area.W)
	f.Y.stretch(perPixel * f.Area.H)
}

func (f *Frame) chooseMargin(b canvas.Box) {
	const pad = canvas.Pad
	left, right := pad+f.YLabels.Depth+labelRoom(f.Y.Label), pad+6.0
	if f.Colors != nil {
		right = pad + f.Colors.BarWidth(f.Area.H)
	}
	for _, t := range f.XLabels.Ticks { // labels may not leave the figure
		w, at := max(tickStyle.Width(t.Label), tickStyle.Width(t.Below)), t.Share*f.Area.W
		if angle := f.XLabels.Style.Angle; angle != 0 {
			left = max(left, 2+w*math.Cos(angle)-at)
		} else {
			left, right = max(left, 2+w/2-at), max(right, 2+w/2-(f.Area.W-at))
		}
	}
	f.legendWidth = b.W - left - pad
	top := pad + 2 + LegendHeight(f.Legend, f.legendWidth)
	f.Margin = Sides{left, top, right, pad + f.XLabels.Depth + labelRoom(f.X.Label)}
}

func labelRoom(label string) float64 {
	if label == "" {
		return 0
	}
	return LabelStyle.Leading() + 2
}

// chooseTicks sets the labels of both axes. Names on the x axis turn to 45° if
// they crowd, and those of groups to 90° if they still do.
func (f *Frame) chooseTicks(b canvas.Box) {
	y := TickLabels{Ticks: f.Y.Fitting(f.Area.H, false), Style: tickStyle}
	if len(f.Y.Groups) > 0 {
		y.stack(f.Area.H)
	}
	y.Depth = tickLength + 3 + y.fit(b.W/3)

	x := TickLabels{Ticks: f.X.Fitting(f.Area.W, true), Style: tickStyle}
	grouped := len(f.X.Groups) > 0
	switch {
	case !grouped && len(f.X.Categories) == 0 || !crowded(x.Ticks, f.Area.W, 4):
		x.fit(b.W / 2)
		x.Depth = tickLength + tickStyle.Leading()
		if slices.ContainsFunc(x.Ticks, func(t Tick) bool { return t.Below != "" }) {
			x.Depth += tickStyle.Leading() - 2
		}
	case grouped && float64(len(x.Ticks))*slantedRoom > f.Area.W:
		x.stack(f.Area.W)
		x.Style.Angle = math.Pi / 2
		x.Depth = tickLength + 4 + x.fit(b.H/4)
	default:
		if grouped {
			spread(x.Ticks, f.Area.W, slantedRoom)
		}
		x.Style.Angle = math.Pi / 4
		x.Depth = tickLength + 9 + x.fit(b.H/3)/math.Sqrt2
	}
	f.XLabels, f.YLabels = x, y
}

// stack sets the labels side by side like lines of text, in smaller type if the
// axis is too short for them.
func (l *TickLabels) stack(length float64) {
	n := float64(len(l.Ticks))
	room := max(min(stackedRoom, length/n), leastRoom)
	l.Style.Size = min(l.Style.Size, math.Floor(room-0.5))
	spread(l.Ticks, length, room)
}

// fit shortens the labels to a width and returns that of the widest.
func (l *TickLabels) fit(most float64) (width float64) {
	for i, t := range l.Ticks {
		l.Ticks[i].Label = l.Style.Fit(t.Label, most)
		width = max(width, l.Style.Width(l.Ticks[i].Label), l.Style.Width(t.Below))
	}
	return width
}

// DrawGrid draws faint lines at the labelled ticks, but not between the categories of x.
func (f *Frame) DrawGrid(p *canvas.Pen) {
	var lines [][]canvas.Point
	for _, t := range f.XLabels.Ticks {
		if t.Label != "" && len(f.X.Categories) == 0 {
			lines = append(lines, []canvas.Point{f.Place(t.Share, 0), f.Place(t.Share, 1)})
		}
	}
	for _, t := range f.YLabels.Ticks {
		if t.Label != "" {
			lines = append(lines, []canvas.Point{f.Place(0, t.Share), f.Place(1, t.Share)})
		}
	}
	if f.Gridded {
		p.Stroke(canvas.LineStyle{Color: canvas.Faint, Width: 0.8}, lines...)
	}
}

// Draw draws everything but the data and the grid, within b.
func (f *Frame) Draw(p *canvas.Pen, b canvas.Box) {
	a := f.Area
	lines := [][]canvas.Point{a.Outline()}
	for _, t := range f.XLabels.Ticks {
		x := f.Place(t.Share, 0).X
		lines = append(lines, canvas.Segment(x, a.Bottom(), x+t.shift, a.Bottom()+t.length()))
		t.drawBelow(p, canvas.Pt(x+t.shift, a.Bottom()+tickLength+4), f.XLabels.Style)
	}
	for _, t := range f.YLabels.Ticks {
		y, shifted := f.Place(0, t.Share).Y, f.Place(0, t.Share+t.shift/a.H).Y
		lines = append(lines, canvas.Segment(a.X, y, a.X-t.length(), shifted))
		style := f.YLabels.Style
		style.Anchor = 1
		t.drawBeside(p, canvas.Pt(a.X-tickLength-3, shifted), style)
	}
	p.Stroke(canvas.AxisLine, lines...)

	const labelGap = 11 // from the ticks' labels to the middle of the axis's label
	xLabel := LabelStyle.Fit(f.X.Label, centredRoom(a.Centre().X, b.X, b.Right()))
	p.Text(canvas.Pt(a.Centre().X, a.Bottom()+f.XLabels.Depth+labelGap), xLabel, LabelStyle)
	drawUpright(p, canvas.Pt(a.X-f.YLabels.Depth-labelGap, a.Centre().Y), f.Y.Label, b)
	if f.Colors != nil {
		f.Colors.DrawBar(p, a, b)
	}
	placed, height := layoutLegend(f.Legend, f.legendWidth)
	x := a.X
	for _, e := range placed { // a narrow area may lie too far right to start the legend
		x = min(x, b.Right()-canvas.Pad-e.offset.X-e.width())
	}
	DrawLegend(p, f.Legend, canvas.Rect(x, a.Y-height-2, f.legendWidth, height))
}

// centredRoom returns the length that fits between lo and hi when centred at centre.
func centredRoom(centre, lo, hi float64) float64 { return 2*min(centre-lo, hi-centre) - 2 }

// drawUpright draws the label of a vertical axis, smaller if that keeps it within b.
func drawUpright(p *canvas.Pen, at canvas.Point, label string, b canvas.Box) {
	style, room := LabelStyle, centredRoom(at.Y, b.Y, b.Bottom())
	if style.Angle = math.Pi / 2; style.Width(label) > room {
		style.Size = 10
	}
	p.Text(at, style.Fit(label, room), style)
}

func (t Tick) length() float64 {
	if t.Label == "" {
		return tickLength / 2
	}
	return tickLength
}

// drawBelow draws the label of a tick on a horizontal axis.
func (t Tick) drawBelow(p *canvas.Pen, at canvas.Point, style canvas.TextStyle) {
	if style.Angle != 0 {
		style.Anchor = 1
		p.Text(canvas.Pt(at.X+math.Round(math.Cos(style.Angle)), at.Y), t.Label, style)
		return
	}
	style.Anchor, style.Down = 0.5, 1
	p.Text(at, t.Label, style)
	style.Color = canvas.Muted
	p.Text(canvas.Pt(at.X, at.Y+style.Leading()-2), t.Below, style)
}

// drawBeside draws the label of a tick on a vertical axis.
func (t Tick) drawBeside(p *canvas.Pen, at canvas.Point, style canvas.TextStyle) {
	p.Text(at, t.Label, style)
	style.Color = canvas.Muted
	p.Text(canvas.Pt(at.X, at.Y+style.Leading()-3), t.Below, style)
}
