package display

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// clamp returns the point of b that is nearest to p.
func (b box) clamp(p point) point {
	return point{min(max(p.x, b.x), b.right()), min(max(p.y, b.y), b.bottom())}
}

// clipLine returns the parts of a path that lie within b, and none if it has a NaN.
func clipLine(path []point, b box) (parts [][]point) {
	if len(path) < 2 || slices.ContainsFunc(path, func(p point) bool { return !finite(p.x + p.y) }) {
		return nil
	}
	for _, part := range b.clipper().ClipLinesXY(toVG(path)) {
		parts = append(parts, fromVG(part))
	}
	return parts
}

// clipPolygon returns the part of a polygon that lies within b.
func clipPolygon(polygon []point, b box) []point {
	return fromVG(b.clipper().ClipPolygonXY(toVG(polygon)))
}

// clipper has a little slack, to keep what lies on an edge.
func (b box) clipper() *draw.Canvas {
	const slack = 0.001
	corners := toVG([]point{{b.x - slack, b.y - slack}, {b.right() + slack, b.bottom() + slack}})
	return &draw.Canvas{Rectangle: vg.Rectangle{Min: corners[0], Max: corners[1]}}
}

func toVG(path []point) []vg.Point {
	out := make([]vg.Point, len(path))
	for i, p := range path {
		out[i] = vg.Point{X: vg.Length(p.x), Y: vg.Length(p.y)}
	}
	return out
}

func fromVG(path []vg.Point) []point {
	out := make([]point, len(path))
	for i, p := range path {
		out[i] = point{float64(p.X), float64(p.Y)}
	}
	return out
}
