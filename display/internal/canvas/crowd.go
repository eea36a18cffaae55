package canvas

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
	square Point
	form   [6][3]float32
	width  float64
}

// hidden reports whether the same marker has been drawn in about the same place,
// where there are so many that one more could not be told from it.
func (c *gonumCanvas) hidden(path vg.Path, width float64) bool {
	m, ink := marker{width: width}, NRGBA(c.style.Color)
	if ink != c.crowd.color {
		c.crowd = crowd{color: ink}
	}
	if ink.A != 0xff || len(path) == 0 || len(path) > len(m.form) || len(c.style.Dash) > 0 {
		return false
	}
	var xs, ys Extent
	start := c.at(path[0].Pos.X, path[0].Pos.Y)
	for i, part := range path {
		if part.Type == vg.CurveComp {
			return false
		} else if part.Type != vg.CloseComp {
			to, radius := c.at(part.Pos.X, part.Pos.Y).Minus(start), float64(part.Radius)*c.zoom()
			tenths := func(v float64) float32 { return float32(math.Round(10 * v)) }
			m.form[i] = [3]float32{tenths(to.X), tenths(to.Y), float32(radius * part.Angle)}
			xs.Add(to.X-radius, to.X+radius)
			ys.Add(to.Y-radius, to.Y+radius)
		}
	}
	// The squares grow with the crowd, but stay well within a marker, so that no holes open.
	// They grow by a pixel with every so many markers, up to the widest.
	const markersPerStep, widest = 8000, 3
	third := math.Floor(8*min(xs.Hi-xs.Lo, ys.Hi-ys.Lo)/3) / 8 // of the marker, in eighths of a pixel
	side := max(0.001, min(float64(len(c.crowd.drawn)/markersPerStep), widest, third+width/2))
	m.square = Point{side * math.Floor(start.X/side), side * math.Floor(start.Y/side)}
	if c.crowd.drawn[m] {
		return true
	}
	if c.crowd.drawn == nil {
		c.crowd.drawn = map[marker]bool{}
	}
	c.crowd.drawn[m] = true
	return false
}
