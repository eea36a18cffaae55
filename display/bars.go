package display

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/geometry"
	"github.com/tnkit/tnkit/display/internal/thin"
)

// Bars rise or hang from zero. Several layers stand side by side.
type Bars struct {
	Name  string
	X, Y  []float64
	Color color.Color
	// Stacked puts the bars on those of earlier stacked layers at the same X:
	// positive values above zero and negative ones below.
	Stacked bool
}

// Plot implements [plot.Plotter].
func (l Bars) Plot(c draw.Canvas, p *plot.Plot) { alone(l).Plot(c, p) }

// DataRange implements [plot.DataRanger].
func (l Bars) DataRange() (xMin, xMax, yMin, yMax float64) { return alone(l).DataRange() }

// Thumbnail implements [plot.Thumbnailer].
func (l Bars) Thumbnail(c *draw.Canvas) { alone(l).Thumbnail(c) }

type barMark struct {
	Bars
	series
	// The fields below are set by arrangeBars.
	base, top   []float64
	lane, lanes int     // its place among so many bars that stand side by side
	pitch       float64 // the least distance along x between the chart's bars
}

func (l Bars) mark() (mark, error) {
	s := series{name: l.Name, color: l.Color, points: len(l.Y), kind: "Bar chart"}
	err := s.check("the bar layer", 0, xLength(l.X))
	l.X, l.Y = positions(l.X, len(l.Y)), slices.Clone(l.Y)
	return &barMark{Bars: l, series: s}, err
}

// arrangeBars gives each bar its base, its top and its lane. All stacked layers share a lane.
func arrangeBars(layers []*barMark, x Axis) {
	var stack []*barMark
	var above, below []float64 // how far the stack reaches at each X of its last layer
	var xs [][]float64
	lanes := 0
	for _, m := range layers {
		xs = append(xs, m.X)
		m.base, m.top, m.lane = make([]float64, len(m.Y)), m.Y, lanes
		if m.Stacked && len(stack) > 0 {
			m.lane = stack[0].lane
		} else {
			lanes++
		}
		if !m.Stacked {
			continue
		}
		if len(stack) == 0 || !slices.Equal(stack[len(stack)-1].X, m.X) {
			above, below = reachOf(stack, m.X)
		}
		m.top = slices.Clone(m.Y)
		for i, v := range m.Y {
			end := &above[i]
			if v < 0 {
				end = &below[i]
			}
			if canvas.Finite(v) {
				m.base[i], m.top[i] = *end, *end+v
				*end += v
			}
		}
		stack = append(stack, m)
	}
	pitch := leastGap(x, xs...)
	for _, m := range layers {
		m.lanes, m.pitch = lanes, pitch
	}
}

// leastGap returns the least distance between two positions of one list. If no
// list has two, it returns the width that suits a lone position on that axis.
func leastGap(a Axis, lists ...[]float64) float64 {
	least := math.Inf(1)
	for _, x := range lists {
		if !slices.IsSorted(x) {
			x = slices.Sorted(slices.Values(x))
		}
		for i := 1; i < len(x); i++ {
			if gap := x[i] - x[i-1]; gap > 0 && gap < least {
				least = gap
			}
		}
	}
	if canvas.Finite(least) {
		return least
	}
	all := axes.Data{Axis: a}
	all.Add(slices.Concat(lists...)...)
	return all.Unit()
}

// reachOf returns how far a stack of bars reaches above and below zero at each x.
func reachOf(stack []*barMark, x []float64) (above, below []float64) {
	reach := map[float64][2]float64{}
	for _, m := range stack {
		for i, v := range m.top {
			if canvas.Finite(v) {
				r := reach[m.X[i]]
				reach[m.X[i]] = [2]float64{max(r[0], v), min(r[1], v)}
			}
		}
	}
	above, below = make([]float64, len(x)), make([]float64, len(x))
	for i, at := range x {
		above[i], below[i] = reach[at][0], reach[at][1]
	}
	return above, below
}

func (m *barMark) extend(r *ranges) {
	r.x.Add(m.X...)
	r.y.Add(m.top...)
	if !r.y.Axis.Log {
		r.y.Add(m.base...)
	}
	r.pitch, r.grounded = max(r.pitch, m.pitch), true
}

// ground makes bars stand on the axis, without a margin below them. On a
// logarithmic axis it leaves room for the shortest bar to show.
func ground(y *axes.Data) {
	switch lo, _ := axes.Limits(y.Axis); {
	case y.Axis.Log:
		y.Least = cmp.Or(y.Least/2, y.Least)
	case y.Lo == 0 && math.IsNaN(lo):
		y.Axis.Min, y.Axis.Max = 0, cmp.Or(y.Axis.Max, math.NaN())
	}
}

func (m *barMark) swatch(p *canvas.Pen, b canvas.Box) { p.Fill(m.color, b.Inset(2, 0, 2, 0).Outline()) }

// thinned returns the indices of the bars to draw, and the pixels that each x has for its lanes.
func (m *barMark) thinned(v view) (kept []int, slot float64) {
	slot = min(v.Area.W*m.pitch/2/(v.X.Hi/2-v.X.Lo/2), v.Area.W/2)
	if v.X.Log {
		slot = min(8*v.zoom, v.Area.W/float64(len(m.X)+1))
	}
	n := max(2, min(int(v.Area.W), v.budget/4))
	if len(m.X) <= n {
		return thin.Indices(len(m.X)), max(slot, 1)
	}
	stack := [][]float64{m.top}
	for _, other := range marksOf[*barMark](v.chart) {
		if m.Stacked && other.Stacked && slices.Equal(other.X, m.X) {
			stack = append(stack, other.top)
		}
	}
	// After thinning, one bar stands for all those in a strip of the chart. It is drawn
	// somewhat wider than its strip, so that no gaps show between neighbours.
	return thin.Bars(v.Frame, m.X, m.top, stack, n), max(slot, min(gaplessWidth, overlap*v.Area.W/float64(n)))
}

// The widths of bars were chosen by eye.
const (
	gaplessWidth = 3   // the width in pixels up to which a bar has no room for a gap beside it
	filledShare  = 0.8 // the share of its slot that a wider bar fills
	overlap      = 1.5 // the width of a thinned bar, in strips
)

func (m *barMark) shapes(v view) []geometry.Shape {
	kept, slot := m.thinned(v)
	if slot > gaplessWidth {
		slot *= filledShare
	}
	width := slot / float64(m.lanes)
	kept = slices.DeleteFunc(kept, func(i int) bool { return !v.At(m.X[i], m.top[i]).Finite() })
	bars, floor := geometry.Boxes{Color: m.color}, geometry.Markers{Floor: true, Color: m.color}
	bars.Hover = geometry.Hover{Along: true, Text: func(k int) string {
		return lines(v.xText(m.X[kept[k]]), v.yText(m.Name, v.Y.Format(m.Y[kept[k]])))
	}}
	for _, i := range kept {
		top, base := v.At(m.X[i], m.top[i]), v.At(m.X[i], m.base[i])
		left := top.X + (float64(m.lane)-float64(m.lanes)/2)*width
		bars.Boxes = append(bars.Boxes, geometry.Between(canvas.Pt(left, top.Y), canvas.Pt(left+width, base.Y)))
		bars.Anchors = append(bars.Anchors, top)
		if v.AtFloor(m.X[i], m.top[i]) && v.Shows(top) {
			floor.At = append(floor.At, canvas.Pt(left+width/2, top.Y))
		}
	}
	shapes := []geometry.Shape{bars, floor}
	if all := marksOf[*barMark](v.chart); m == all[len(all)-1] && v.Y.Lo < 0 && !v.Y.Log {
		shapes = append(shapes, geometry.Path{Points: v.across(0), Style: canvas.AxisLine})
	}
	return shapes
}
