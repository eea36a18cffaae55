package canvas

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Clamp returns the point of b that is nearest to p.
func (b Box) Clamp(p Point) Point {
	return Point{min(max(p.X, b.X), b.Right()), min(max(p.Y, b.Y), b.Bottom())}
}

// ClipLine returns the parts of a path that lie within b, and none if it has a NaN.
func ClipLine(path []Point, b Box) (parts [][]Point) {
	if len(path) < 2 || slices.ContainsFunc(path, func(p Point) bool { return !Finite(p.X + p.Y) }) {
		return nil
	}
	for _, part := range b.clipper().ClipLinesXY(toVG(path)) {
		parts = append(parts, fromVG(part))
	}
	return parts
}

// ClipPolygon returns the part of a polygon that lies within b.
func ClipPolygon(polygon []Point, b Box) []Point {
	return fromVG(b.clipper().ClipPolygonXY(toVG(polygon)))
}

// clipper has a little slack, to keep what lies on an edge.
func (b Box) clipper() *draw.Canvas {
	const slack = 0.001
	corners := toVG([]Point{{b.X - slack, b.Y - slack}, {b.Right() + slack, b.Bottom() + slack}})
	return &draw.Canvas{Rectangle: vg.Rectangle{Min: corners[0], Max: corners[1]}}
}

func toVG(path []Point) []vg.Point {
	out := make([]vg.Point, len(path))
	for i, p := range path {
		out[i] = vg.Point{X: vg.Length(p.X), Y: vg.Length(p.Y)}
	}
	return out
}

func fromVG(path []vg.Point) []Point {
	out := make([]Point, len(path))
	for i, p := range path {
		out[i] = Point{float64(p.X), float64(p.Y)}
	}
	return out
}
