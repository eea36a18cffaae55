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

// Line joins points in their order. NaN leaves a gap, and a point between two
// gaps is drawn as a dot.
type Line struct {
	Name    string
	X, Y    []float64
	Color   color.Color
	Width   float64 // in pixels; 0 is 1.5
	Dashed  bool
	Step    bool // hold each value until the next
	Markers bool // also mark the points, where there is room

	guide bool // it only helps the eye, so it has no dots and hovering ignores it
}

// Plot implements [plot.Plotter].
func (l Line) Plot(c draw.Canvas, p *plot.Plot) { alone(l).Plot(c, p) }

// DataRange implements [plot.DataRanger].
func (l Line) DataRange() (xMin, xMax, yMin, yMax float64) { return alone(l).DataRange() }

// Thumbnail implements [plot.Thumbnailer].
func (l Line) Thumbnail(c *draw.Canvas) { alone(l).Thumbnail(c) }

type lineMark struct {
	Line
	series
}

func (l Line) mark() (mark, error) {
	s := series{name: l.Name, color: l.Color, points: len(l.Y), kind: "Line chart"}
	err := s.check("the line", l.Width, xLength(l.X))
	l.X, l.Y, l.Width = positions(l.X, len(l.Y)), slices.Clone(l.Y), cmp.Or(l.Width, 1.5)
	return &lineMark{l, s}, err
}

func (m *lineMark) extend(r *ranges) {
	r.x.Add(m.X...)
	r.y.Add(m.Y...)
}

func lineStyle(c color.Color, width float64, dashed bool) canvas.LineStyle {
	style := canvas.LineStyle{Color: c, Width: width}
	if dashed {
		style.Dash = canvas.Dashes
	}
	return style
}

func (m *lineMark) swatch(p *canvas.Pen, b canvas.Box) {
	p.Stroke(lineStyle(m.color, m.Width, m.Dashed), b.Midline())
	if m.Markers {
		p.Marks(Dot, 5, m.color, b.Centre())
	}
}

func (m *lineMark) shapes(v view) []geometry.Shape {
	kept := thin.Line(v.Frame, m.X, m.Y, v.budget)
	path := geometry.Path{Style: lineStyle(m.color, m.Width, m.Dashed), Step: m.Step}
	for _, i := range kept {
		path.Points = append(path.Points, v.At(m.X[i], m.Y[i]))
	}
	if len(kept) > int(v.width()) { // at its full width a dense line would be a blot
		path.Style.Width = min(m.Width, max(1, m.Width*2/3))
	}
	if m.guide {
		return []geometry.Shape{path}
	}
	path.Hover = geometry.Hover{Along: thin.Ascending(m.X), Text: func(k int) string {
		return lines(v.xText(m.X[kept[k]]), v.yText(m.Name, v.Y.Format(m.Y[kept[k]])))
	}}

	const markerRoom = 4 // pixels along x for each point
	sparse := len(kept) <= int(v.width()/markerRoom)
	dots := geometry.Markers{Size: m.Width + 1, Color: m.color}
	if sparse {
		dots.Size *= 2
	}
	floor := geometry.Markers{Floor: true, Color: m.color}
	drawn := func(k int) bool { return k >= 0 && k < len(kept) && path.Points[k].Finite() }
	for k, at := range path.Points {
		switch {
		case !v.Shows(at):
		case v.AtFloor(m.X[kept[k]], m.Y[kept[k]]):
			floor.At = append(floor.At, at)
		case m.Markers && sparse || !drawn(k-1) && !drawn(k+1):
			dots.At = append(dots.At, at)
		}
	}
	return []geometry.Shape{path, dots, floor}
}
