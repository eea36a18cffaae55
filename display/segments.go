package display

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/geometry"
	"github.com/tnkit/tnkit/display/internal/thin"
)

// Segments are straight lines, each from (X0, Y0) to (X1, Y1), such as the
// branches of a tree or the intervals around estimates. Hovering ignores them:
// add [Points] with Labels at their ends.
type Segments struct {
	Name           string
	X0, Y0, X1, Y1 []float64
	Color          color.Color
	Width          float64 // in pixels; 0 is 1
	Dashed         bool
}

// Plot implements [plot.Plotter].
func (l Segments) Plot(c draw.Canvas, p *plot.Plot) { alone(l).Plot(c, p) }

// DataRange implements [plot.DataRanger].
func (l Segments) DataRange() (xMin, xMax, yMin, yMax float64) { return alone(l).DataRange() }

// Thumbnail implements [plot.Thumbnailer].
func (l Segments) Thumbnail(c *draw.Canvas) { alone(l).Thumbnail(c) }

type segmentMark struct {
	Segments
	series
}

func (l Segments) mark() (mark, error) {
	s := series{name: l.Name, color: l.Color, points: len(l.X0)}
	err := s.check("the segments", l.Width, length{"Y0 values", len(l.Y0), false},
		length{"X1 values", len(l.X1), false}, length{"Y1 values", len(l.Y1), false})
	l.X0, l.Y0, l.X1, l.Y1 = slices.Clone(l.X0), slices.Clone(l.Y0), slices.Clone(l.X1), slices.Clone(l.Y1)
	l.Width = cmp.Or(l.Width, 1)
	return &segmentMark{l, s}, err
}

func (m *segmentMark) extend(r *ranges) {
	r.x.Add(m.X0...)
	r.x.Add(m.X1...)
	r.y.Add(m.Y0...)
	r.y.Add(m.Y1...)
}

func (m *segmentMark) swatch(p *canvas.Pen, b canvas.Box) {
	p.Stroke(lineStyle(m.color, m.Width, m.Dashed), b.Midline())
}

func (m *segmentMark) shapes(v view) []geometry.Shape {
	path := geometry.Path{Style: lineStyle(m.color, m.Width, m.Dashed)}
	ends := func(i int) (from, to canvas.Point) { return v.At(m.X0[i], m.Y0[i]), v.At(m.X1[i], m.Y1[i]) }
	for _, i := range thin.Segments(len(m.X0), ends, v.budget) {
		from, to := ends(i)
		path.Points = append(path.Points, from, to, gap)
	}
	return []geometry.Shape{path}
}
