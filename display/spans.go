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

// Spans shade the whole height of a chart between each From and its To, such as
// the days of a standstill. They are gray unless they have a colour.
type Spans struct {
	Name     string
	From, To []float64
	Color    color.Color
}

// Plot implements [plot.Plotter].
func (l Spans) Plot(c draw.Canvas, p *plot.Plot) { alone(l).Plot(c, p) }

// DataRange implements [plot.DataRanger].
func (l Spans) DataRange() (xMin, xMax, yMin, yMax float64) { return alone(l).DataRange() }

// Thumbnail implements [plot.Thumbnailer].
func (l Spans) Thumbnail(c *draw.Canvas) { alone(l).Thumbnail(c) }

type spanMark struct {
	Spans
	series
}

func (l Spans) mark() (mark, error) {
	s := series{name: l.Name, color: cmp.Or(l.Color, Gray), points: len(l.From)}
	err := s.check("the spans", 0, length{"To values", len(l.To), false})
	l.From, l.To = slices.Clone(l.From), slices.Clone(l.To)
	return &spanMark{l, s}, err
}

func (m *spanMark) extend(r *ranges) {
	r.x.Add(m.From...)
	r.x.Add(m.To...)
}

func (m *spanMark) swatch(p *canvas.Pen, b canvas.Box) {
	p.Fill(canvas.Translucent(m.color, shadeOpacity), b.Outline())
}

func (m *spanMark) shapes(v view) []geometry.Shape {
	spans := geometry.Boxes{Color: canvas.Translucent(m.color, shadeOpacity)}
	corners := func(i int) (from, to canvas.Point) { return v.upright(m.From[i])[0], v.upright(m.To[i])[1] }
	for _, i := range thin.Segments(len(m.From), corners, v.budget/4) {
		b := geometry.Between(corners(i))
		b.W = max(b.W, 1) // an instant still shows
		spans.Boxes = append(spans.Boxes, b)
	}
	return []geometry.Shape{spans}
}
