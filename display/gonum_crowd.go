package display

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
)

// A crowd is the markers that have been drawn in one opaque colour since the last other.
type crowd struct {
	color color.NRGBA
	drawn map[marker]bool
}

// A marker is a short path: the square in which it starts, and its form from there.
type marker struct {
	square point
	form   [6][3]float32
	width  float64
}

// hidden reports whether the same marker has been drawn in about the same place,
// where there are so many that one more could not be told from it.
func (c *gonumCanvas) hidden(path vg.Path, width float64) bool {
	m, ink := marker{width: width}, nrgba(c.style.color)
	if ink != c.crowd.color {
		c.crowd = crowd{color: ink}
	}
	if ink.A != 0xff || len(path) == 0 || len(path) > len(m.form) || len(c.style.dash) > 0 {
		return false
	}
	var xs, ys extent
	start := c.at(path[0].Pos.X, path[0].Pos.Y)
	for i, part := range path {
		if part.Type == vg.CurveComp {
			return false
		} else if part.Type != vg.CloseComp {
			to, radius := c.at(part.Pos.X, part.Pos.Y).minus(start), float64(part.Radius)*c.zoom()
			m.form[i] = [3]float32{float32(math.Round(10 * to.x)), float32(math.Round(10 * to.y)), float32(radius * part.Angle)}
			xs.add(to.x-radius, to.x+radius)
			ys.add(to.y-radius, to.y+radius)
		}
	}
	// The squares grow with the crowd, but stay well within a marker, so that no holes open.
	side := max(0.001, min(float64(len(c.crowd.drawn)/8000), 3, math.Floor(8*min(xs.hi-xs.lo, ys.hi-ys.lo)/3)/8+width/2))
	m.square = point{side * math.Floor(start.x/side), side * math.Floor(start.y/side)}
	if c.crowd.drawn[m] {
		return true
	}
	if c.crowd.drawn == nil {
		c.crowd.drawn = map[marker]bool{}
	}
	c.crowd.drawn[m] = true
	return false
}
