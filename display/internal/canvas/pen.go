// Package canvas records a drawing as a list of strokes, fills, texts and images,
// and writes that as SVG, PNG or PDF. A [Pen] can serve as a gonum/plot canvas,
// and can paint on one.
package canvas

import (
	"image"
	"image/color"
)

// Pen records a drawing, which is then written as SVG, PNG or PDF.
type Pen struct {
	W, H   float64
	Ops    []Op
	screen *image.RGBA // the raster that compact made, kept because it is costly
}

// Op is one of the operations below.
type Op any

// StrokeOp draws open paths.
type StrokeOp struct {
	LineStyle
	Paths [][]Point
}

// FillOp paints polygons as one shape.
type FillOp struct {
	Color    color.Color
	Polygons [][]Point
}

// DotsOp paints discs of one size.
type DotsOp struct {
	Color    color.Color
	Diameter float64
	At       []Point
}

// TextOp sets a text in one font.
type TextOp struct {
	Typeface
	Color color.Color
	At    Point   // the left end of the baseline
	Angle float64 // anticlockwise, in radians
	// Anchor is the share of the width that stays put if a viewer
	// substitutes another font: 0, 0.5 or 1.
	Anchor float64
	Text   string
}

// ImageOp stretches an image over a box.
type ImageOp struct {
	Box
	Image image.Image
}

// LineStyle says how a path is drawn. Dash lists the lengths of dashes and gaps in turn.
type LineStyle struct {
	Color color.Color
	Width float64
	Dash  []float64
}

// Stroke draws open paths. One that ends where it starts is closed.
func (p *Pen) Stroke(style LineStyle, paths ...[]Point) {
	if len(paths) > 0 {
		p.Ops = append(p.Ops, StrokeOp{style, paths})
	}
}

// Fill paints polygons as one shape. A ring that runs against the one around it is a hole.
func (p *Pen) Fill(c color.Color, polygons ...[]Point) {
	if len(polygons) > 0 {
		p.Ops = append(p.Ops, FillOp{c, polygons})
	}
}

// Image stretches img over b, with sharp pixels.
func (p *Pen) Image(b Box, img image.Image) { p.Ops = append(p.Ops, ImageOp{b, img}) }

// Shape is the form of a marker.
type Shape int

// The shapes. Ring and Cross let a marker below them show through.
const (
	Dot Shape = iota
	Ring
	Cross
	Square
	Triangle
	Diamond
)

// Marks draws a marker, size pixels across, at each point. The shapes are
// scaled to look about as large as a dot.
func (p *Pen) Marks(shape Shape, size float64, c color.Color, at ...Point) {
	if len(at) == 0 {
		return
	}
	r := size / 2
	var paths [][]Point
	for _, a := range at {
		switch shape {
		case Ring:
			paths = append(paths, Circle(a, r))
		case Cross:
			d := 0.8 * r
			paths = append(paths, Segment(a.X-d, a.Y-d, a.X+d, a.Y+d), Segment(a.X-d, a.Y+d, a.X+d, a.Y-d))
		case Square:
			paths = append(paths, Box{a.X - 0.9*r, a.Y - 0.9*r, 1.8 * r, 1.8 * r}.Outline())
		case Triangle:
			paths = append(paths, regular(a, 1.25*r, 3))
		case Diamond:
			paths = append(paths, regular(a, 1.2*r, 4))
		default:
			p.Ops = append(p.Ops, DotsOp{c, size, at})
			return
		}
	}
	if shape == Ring || shape == Cross {
		p.Stroke(LineStyle{Color: c, Width: 1.3}, paths...)
	} else {
		p.Fill(c, paths...)
	}
}

// MaxSide is the longest side of a drawing, in pixels.
const MaxSide = 4000
