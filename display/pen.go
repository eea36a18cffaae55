package display

import (
	"image"
	"image/color"
	"math"
)

// point and box are in pixels from the top left corner of the figure.
type (
	point struct{ x, y float64 }
	box   struct{ x, y, w, h float64 }
)

func (b box) right() float64  { return b.x + b.w }
func (b box) bottom() float64 { return b.y + b.h }
func (b box) centre() point   { return point{b.x + b.w/2, b.y + b.h/2} }

// inset moves each side inwards, leaving at least a pixel.
func (b box) inset(left, top, right, bottom float64) box {
	return box{b.x + left, b.y + top, max(1, b.w-left-right), max(1, b.h-top-bottom)}
}

func (b box) contains(p point) bool {
	return p.x >= b.x && p.x <= b.right() && p.y >= b.y && p.y <= b.bottom()
}

func (b box) overlaps(o box) bool {
	return b.x < o.right() && o.x < b.right() && b.y < o.bottom() && o.y < b.bottom()
}

// outline returns the corners as a closed path.
func (b box) outline() []point {
	return []point{{b.x, b.y}, {b.right(), b.y}, {b.right(), b.bottom()}, {b.x, b.bottom()}, {b.x, b.y}}
}

// pen records a drawing, which is then written as SVG, PNG or PDF.
type pen struct {
	w, h   float64
	ops    []op
	screen *image.RGBA // the raster that compact made, kept because it is costly
}

// op is one of the operations below.
type op any

type (
	strokeOp struct {
		lineStyle
		paths [][]point
	}
	fillOp struct {
		color    color.Color
		polygons [][]point
	}
	dotsOp struct {
		color    color.Color
		diameter float64
		at       []point
	}
	textOp struct {
		typeface
		color color.Color
		at    point   // the left end of the baseline
		angle float64 // anticlockwise, in radians
		// anchor is the share of the width that stays put if a viewer
		// substitutes another font: 0, 0.5 or 1.
		anchor float64
		text   string
	}
	imageOp struct {
		box
		image image.Image
	}
)

type lineStyle struct {
	color color.Color
	width float64
	dash  []float64
}

// stroke draws open paths. One that ends where it starts is closed.
func (p *pen) stroke(style lineStyle, paths ...[]point) {
	if len(paths) > 0 {
		p.ops = append(p.ops, strokeOp{style, paths})
	}
}

// fill paints polygons as one shape. A ring that runs against the one around it is a hole.
func (p *pen) fill(c color.Color, polygons ...[]point) {
	if len(polygons) > 0 {
		p.ops = append(p.ops, fillOp{c, polygons})
	}
}

// image stretches img over b, with sharp pixels.
func (p *pen) image(b box, img image.Image) { p.ops = append(p.ops, imageOp{b, img}) }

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

// marks draws a marker, size pixels across, at each point.
func (p *pen) marks(shape Shape, size float64, c color.Color, at ...point) {
	if len(at) == 0 {
		return
	}
	r := size / 2
	var paths [][]point
	for _, a := range at {
		switch shape {
		case Ring:
			paths = append(paths, circle(a, r))
		case Cross:
			d := 0.8 * r
			paths = append(paths, []point{{a.x - d, a.y - d}, {a.x + d, a.y + d}}, []point{{a.x - d, a.y + d}, {a.x + d, a.y - d}})
		case Square:
			paths = append(paths, box{a.x - 0.9*r, a.y - 0.9*r, 1.8 * r, 1.8 * r}.outline())
		case Triangle:
			paths = append(paths, regular(a, 1.25*r, 3))
		case Diamond:
			paths = append(paths, regular(a, 1.2*r, 4))
		default:
			p.ops = append(p.ops, dotsOp{c, size, at})
			return
		}
	}
	if shape == Ring || shape == Cross {
		p.stroke(lineStyle{color: c, width: 1.3}, paths...)
	} else {
		p.fill(c, paths...)
	}
}

// circle returns a closed path within a twentieth of a pixel of the circle.
func circle(centre point, radius float64) []point {
	return regular(centre, radius, int(10*math.Sqrt(radius))+4)
}

// regular returns a closed polygon with a corner at the top.
func regular(centre point, radius float64, corners int) []point {
	path := make([]point, corners+1)
	for i := range path {
		sin, cos := math.Sincos(2 * math.Pi * float64(i%corners) / float64(corners))
		path[i] = point{centre.x + radius*sin, centre.y - radius*cos}
	}
	return path
}

func closed(path []point) bool { return len(path) > 2 && path[0] == path[len(path)-1] }

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
