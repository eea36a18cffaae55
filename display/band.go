package display

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/geometry"
	"github.com/tnkit/tnkit/display/internal/thin"
)

// Band shades the range from Low to High, such as an envelope. Without a Color
// it shares that of the layer after it.
type Band struct {
	Name         string
	X, Low, High []float64
	Color        color.Color
}

// Plot implements [plot.Plotter].
func (l Band) Plot(c draw.Canvas, p *plot.Plot) { alone(l).Plot(c, p) }

// DataRange implements [plot.DataRanger].
func (l Band) DataRange() (xMin, xMax, yMin, yMax float64) { return alone(l).DataRange() }

// Thumbnail implements [plot.Thumbnailer].
func (l Band) Thumbnail(c *draw.Canvas) { alone(l).Thumbnail(c) }

// shadeOpacity lets the grid and other layers show through a shaded area.
const shadeOpacity = 0.25

type bandMark struct {
	Band
	series
}

func (l Band) mark() (mark, error) {
	s := series{name: l.Name, color: l.Color, points: len(l.High)}
	err := s.check("the band", 0, xLength(l.X), length{"Low values", len(l.Low), false})
	l.X, l.Low, l.High = positions(l.X, len(l.High)), slices.Clone(l.Low), slices.Clone(l.High)
	return &bandMark{l, s}, err
}

func (m *bandMark) extend(r *ranges) {
	r.x.Add(m.X...)
	r.y.Add(m.Low...)
	r.y.Add(m.High...)
}

func (m *bandMark) swatch(p *canvas.Pen, b canvas.Box) {
	p.Fill(canvas.Translucent(m.color, shadeOpacity), b.Outline())
}

func (m *bandMark) shapes(v view) []geometry.Shape {
	x, low, high := thin.Band(v.Frame, m.X, m.Low, m.High, v.budget/2)
	band := geometry.Polygons{Color: canvas.Translucent(m.color, shadeOpacity)}
	var upper, lower []canvas.Point // of the stretch since the last gap
	endStretch := func() {
		if len(upper) == 1 { // a lone value still shows, 3 pixels wide
			top, bottom := canvas.Pt(upper[0].X-1.5, upper[0].Y), canvas.Pt(upper[0].X+1.5, lower[0].Y)
			band.Rings = append(band.Rings, geometry.Between(top, bottom).Outline())
		} else if len(upper) > 1 {
			slices.Reverse(lower)
			band.Rings = append(band.Rings, append(upper, lower...))
		}
		upper, lower = nil, nil
	}
	var anchored []int
	for i := range x {
		top, bottom := v.At(x[i], high[i]), v.At(x[i], low[i])
		if !top.Finite() || !bottom.Finite() {
			endStretch()
			continue
		}
		upper, lower = append(upper, top), append(lower, bottom)
		band.Anchors, anchored = append(band.Anchors, top), append(anchored, i)
	}
	endStretch()
	band.Hover = geometry.Hover{Along: true, Text: func(k int) string {
		i := anchored[k]
		return lines(v.xText(x[i]), v.yText(m.Name, v.Y.Format(low[i])+" to "+v.Y.Format(high[i])))
	}}
	return []geometry.Shape{band}
}
