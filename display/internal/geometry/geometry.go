// Package geometry holds the few shapes of which every mark of a chart is made.
// A mark places them in pixels and says what hovering shows. The picture and the
// interactive chart are both made from these shapes, and know nothing of marks.
package geometry

import (
	"image"
	"image/color"
	"math"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// Shape is a [Path], [Markers], [Boxes], [Polygons], [Cells] or [Labels].
type Shape interface {
	// Draw paints the part of the shape that lies in the area of the data.
	Draw(p *canvas.Pen, area canvas.Box)
}

// Hover says what the pointer finds on a shape. The zero value is for a shape
// that only helps the eye.
type Hover struct {
	// Text returns the lines that describe item i. It is called only for an interactive chart.
	Text func(i int) string
	// Along says that the items follow the x axis, so the pointer need only be above or below one.
	Along bool
}

// Path is a line through points. One with a NaN coordinate leaves a gap.
type Path struct {
	Points []canvas.Point
	Style  canvas.LineStyle
	Step   bool // it holds each y until the next x
	Hover  Hover
}

// Draw implements [Shape].
func (s Path) Draw(p *canvas.Pen, area canvas.Box) {
	var paths [][]canvas.Point
	var run []canvas.Point
	for _, at := range s.Points {
		if !at.Finite() {
			paths, run = append(paths, canvas.ClipLine(run, area)...), nil
			continue
		}
		if s.Step && len(run) > 0 {
			run = append(run, canvas.Pt(at.X, run[len(run)-1].Y))
		}
		run = append(run, at)
	}
	p.Stroke(s.Style, append(paths, canvas.ClipLine(run, area)...)...)
}

// Markers are symbols at points in view.
type Markers struct {
	At     []canvas.Point
	Shape  canvas.Shape
	Size   float64
	Color  color.Color
	Colors []color.Color // of each marker, in place of Color
	// Floor replaces the shape by a triangle that points off a logarithmic axis.
	Floor bool
	Hover Hover
}

// Draw implements [Shape].
func (s Markers) Draw(p *canvas.Pen, _ canvas.Box) {
	switch {
	case s.Floor:
		var triangles [][]canvas.Point
		for i, a := range s.At {
			if i == 0 || a.Minus(triangles[len(triangles)-1][0]).Length() > 2 { // closer ones would not show
				triangles = append(triangles, []canvas.Point{a, canvas.Pt(a.X-4, a.Y-7), canvas.Pt(a.X+4, a.Y-7)})
			}
		}
		p.Fill(s.Color, triangles...)
	case s.Colors == nil:
		p.Marks(s.Shape, s.Size, s.Color, s.At...)
	default:
		for from, to := 0, 1; from < len(s.At); to++ { // a run of one colour is one operation
			if to == len(s.At) || s.Colors[to] != s.Colors[from] {
				p.Marks(s.Shape, s.Size, s.Colors[from], s.At[from:to]...)
				from = to
			}
		}
	}
}

// Boxes are rectangles of one colour.
type Boxes struct {
	Boxes []canvas.Box
	// Anchors are the data points that the boxes stand for. Without them, those are their centres.
	Anchors []canvas.Point
	Color   color.Color
	Hover   Hover
}

// Between returns the box with those opposite corners.
func Between(a, b canvas.Point) canvas.Box {
	return canvas.Rect(min(a.X, b.X), min(a.Y, b.Y), math.Abs(b.X-a.X), math.Abs(b.Y-a.Y))
}

// Draw implements [Shape].
func (s Boxes) Draw(p *canvas.Pen, area canvas.Box) {
	var outlines [][]canvas.Point
	for _, b := range s.Boxes {
		b = Between(area.Clamp(canvas.Pt(b.X, b.Y)), area.Clamp(canvas.Pt(b.Right(), b.Bottom())))
		if b.W > 0 && b.H > 0 {
			outlines = append(outlines, b.Outline())
		}
	}
	p.Fill(s.Color, outlines...)
}

// Polygons are filled outlines, which are hovered at their anchors.
type Polygons struct {
	Rings   [][]canvas.Point
	Anchors []canvas.Point
	Color   color.Color
	Hover   Hover
}

// Draw implements [Shape].
func (s Polygons) Draw(p *canvas.Pen, area canvas.Box) {
	var clipped [][]canvas.Point
	for _, ring := range s.Rings {
		if ring = canvas.ClipPolygon(ring, area); len(ring) > 2 {
			clipped = append(clipped, ring)
		}
	}
	p.Fill(s.Color, clipped...)
}

// Cells is an image whose pixels are the cells of a matrix. Its items are
// numbered row after row from the top.
type Cells struct {
	Box   canvas.Box
	Image *image.Paletted
	// Empty reports whether cell i has nothing to say. Such cells have one colour.
	Empty func(i int) bool
	Hover Hover
}

// Cell returns the place of cell i.
func (s Cells) Cell(i int) canvas.Box {
	size := s.Image.Rect.Size()
	w, h := s.Box.W/float64(size.X), s.Box.H/float64(size.Y)
	return canvas.Rect(s.Box.X+float64(i%size.X)*w, s.Box.Y+float64(i/size.X)*h, w, h)
}

// Draw implements [Shape]. It draws the cells whose centres are in view.
func (s Cells) Draw(p *canvas.Pen, area canvas.Box) {
	size := s.Image.Rect.Size()
	edge := func(at, from, length float64, n int) int {
		return int(math.Round(min(max((at-from)/length, 0), 1) * float64(n)))
	}
	shown := image.Rect(
		edge(area.X, s.Box.X, s.Box.W, size.X), edge(area.Y, s.Box.Y, s.Box.H, size.Y),
		edge(area.Right(), s.Box.X, s.Box.W, size.X), edge(area.Bottom(), s.Box.Y, s.Box.H, size.Y))
	if shown = shown.Intersect(s.Image.Rect); shown.Empty() {
		return
	}
	first, last := s.Cell(shown.Min.Y*size.X+shown.Min.X), s.Cell((shown.Max.Y-1)*size.X+shown.Max.X-1)
	b := Between(area.Clamp(canvas.Pt(first.X, first.Y)), area.Clamp(canvas.Pt(last.Right(), last.Bottom())))
	p.Image(b, s.Image.SubImage(shown))
}

// Labels are texts beside markers.
type Labels []canvas.Label

// Draw implements [Shape].
func (s Labels) Draw(p *canvas.Pen, area canvas.Box) { p.Labels(area, s, nil) }
