package canvas

import (
	"math"
)

// Point is a place, in pixels from the top left corner of the figure.
type Point struct{ X, Y float64 }

// Box is a rectangle with its top left corner at X and Y.
type Box struct{ X, Y, W, H float64 }

// Pt returns the point at x and y.
func Pt(x, y float64) Point { return Point{x, y} }

// Rect returns the box with its top left corner at x and y.
func Rect(x, y, w, h float64) Box { return Box{x, y, w, h} }

// Segment returns the straight path between two points.
func Segment(x0, y0, x1, y1 float64) []Point { return []Point{{x0, y0}, {x1, y1}} }

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Finite reports whether the point is a place, and not a gap.
func (p Point) Finite() bool { return Finite(p.X + p.Y) }

// Minus returns the step from q to p.
func (p Point) Minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Length returns the distance from the origin.
func (p Point) Length() float64 { return math.Hypot(p.X, p.Y) }

// Along returns p moved by a multiple of d.
func (p Point) Along(d Point, times float64) Point { return Point{p.X + times*d.X, p.Y + times*d.Y} }

// Towards returns p moved by a distance in the direction of q.
func (p Point) Towards(q Point, distance float64) Point {
	d := q.Minus(p)
	return p.Along(d, distance/max(d.Length(), 1e-9))
}

// Right returns the x of the right side.
func (b Box) Right() float64 { return b.X + b.W }

// Bottom returns the y of the bottom.
func (b Box) Bottom() float64 { return b.Y + b.H }

// Centre returns the middle of the box.
func (b Box) Centre() Point { return Point{b.X + b.W/2, b.Y + b.H/2} }

// Inset moves each side inwards, leaving at least a pixel.
func (b Box) Inset(left, top, right, bottom float64) Box {
	return Box{b.X + left, b.Y + top, max(1, b.W-left-right), max(1, b.H-top-bottom)}
}

// Grown moves each side outwards.
func (b Box) Grown(by float64) Box { return Box{b.X - by, b.Y - by, b.W + 2*by, b.H + 2*by} }

// Contains reports whether p lies in the box or on its edge.
func (b Box) Contains(p Point) bool {
	return p.X >= b.X && p.X <= b.Right() && p.Y >= b.Y && p.Y <= b.Bottom()
}

// Overlaps reports whether the boxes share more than an edge.
func (b Box) Overlaps(o Box) bool {
	return b.X < o.Right() && o.X < b.Right() && b.Y < o.Bottom() && o.Y < b.Bottom()
}

// Outline returns the corners as a closed path.
func (b Box) Outline() []Point {
	return []Point{{b.X, b.Y}, {b.Right(), b.Y}, {b.Right(), b.Bottom()}, {b.X, b.Bottom()}, {b.X, b.Y}}
}

// Midline returns the horizontal path through the centre.
func (b Box) Midline() []Point { return Segment(b.X, b.Centre().Y, b.Right(), b.Centre().Y) }

// Circle returns a closed path within a twentieth of a pixel of the circle.
func Circle(centre Point, radius float64) []Point {
	return regular(centre, radius, int(circleCorners(radius)))
}

// circleCorners follows from the sagitta: a side of n lies about r π² / 2n² from the circle.
func circleCorners(radius float64) float64 { return 10*math.Sqrt(radius) + 4 }

// regular returns a closed polygon with a corner at the top.
func regular(centre Point, radius float64, corners int) []Point {
	path := make([]Point, corners+1)
	for i := range path {
		sin, cos := math.Sincos(2 * math.Pi * float64(i%corners) / float64(corners))
		path[i] = Point{centre.X + radius*sin, centre.Y - radius*cos}
	}
	return path
}

func closed(path []Point) bool { return len(path) > 2 && path[0] == path[len(path)-1] }
