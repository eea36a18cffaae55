package display

import (
	"cmp"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/geometry"
)

// HLine is a dashed horizontal line across the chart, gray unless it has a colour.
type HLine struct {
	Name  string
	Y     float64
	Color color.Color
}

// Plot implements [plot.Plotter].
func (l HLine) Plot(c draw.Canvas, p *plot.Plot) { alone(l).Plot(c, p) }

// DataRange implements [plot.DataRanger].
func (l HLine) DataRange() (xMin, xMax, yMin, yMax float64) { return alone(l).DataRange() }

// Thumbnail implements [plot.Thumbnailer].
func (l HLine) Thumbnail(c *draw.Canvas) { alone(l).Thumbnail(c) }

// VLine is a dashed vertical line across the chart, gray unless it has a colour.
type VLine struct {
	Name  string
	X     float64
	Color color.Color
}

// Plot implements [plot.Plotter].
func (l VLine) Plot(c draw.Canvas, p *plot.Plot) { alone(l).Plot(c, p) }

// DataRange implements [plot.DataRanger].
func (l VLine) DataRange() (xMin, xMax, yMin, yMax float64) { return alone(l).DataRange() }

// Thumbnail implements [plot.Thumbnailer].
func (l VLine) Thumbnail(c *draw.Canvas) { alone(l).Thumbnail(c) }

// rule is what the marks of both have in common.
type rule struct{ series }

func newRule(name string, c color.Color) rule {
	return rule{series{name: name, color: cmp.Or(c, canvas.Muted)}}
}

func (m *rule) style() canvas.LineStyle            { return lineStyle(m.color, 1, true) }
func (m *rule) swatch(p *canvas.Pen, b canvas.Box) { p.Stroke(m.style(), b.Midline()) }

type hLineMark struct {
	HLine
	rule
}

func (l HLine) mark() (mark, error)   { return &hLineMark{l, newRule(l.Name, l.Color)}, nil }
func (m *hLineMark) extend(r *ranges) { r.y.Add(m.Y) }

func (m *hLineMark) shapes(v view) []geometry.Shape {
	return []geometry.Shape{geometry.Path{Points: v.across(m.Y), Style: m.style()}}
}

type vLineMark struct {
	VLine
	rule
}

func (l VLine) mark() (mark, error)   { return &vLineMark{l, newRule(l.Name, l.Color)}, nil }
func (m *vLineMark) extend(r *ranges) { r.x.Add(m.X) }

func (m *vLineMark) shapes(v view) []geometry.Shape {
	return []geometry.Shape{geometry.Path{Points: v.upright(m.X), Style: m.style()}}
}

// across returns the ends of a line through the whole area at y.
func (v view) across(y float64) []canvas.Point {
	return []canvas.Point{v.Place(0, v.Y.Share(y)), v.Place(1, v.Y.Share(y))}
}

// upright returns the ends of a line through the whole area at x.
func (v view) upright(x float64) []canvas.Point {
	return []canvas.Point{v.Place(v.X.Share(x), 0), v.Place(v.X.Share(x), 1)}
}
