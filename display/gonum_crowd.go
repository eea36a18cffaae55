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
	column, row int32
	form        [6][3]int32
	width       float64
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
	side := [...]float64{0.001, 1, 2, 3}[min(3, len(c.crowd.drawn)/8000)]
	start, unit := c.at(path[0].Pos.X, path[0].Pos.Y), 10*c.zoom()
	m.column, m.row = int32(1000*side*math.Floor(start.x/side)), int32(1000*side*math.Floor(start.y/side))
	for i, part := range path {
		if part.Type == vg.CurveComp {
			return false
		}
		if to := c.at(part.Pos.X, part.Pos.Y); part.Type != vg.CloseComp {
			m.form[i] = [3]int32{int32(math.Round(10 * (to.x - start.x))), int32(math.Round(10 * (to.y - start.y))),
				int32(unit * float64(part.Radius) * part.Angle)}
		}
	}
	if c.crowd.drawn[m] {
		return true
	}
	if c.crowd.drawn == nil {
		c.crowd.drawn = map[marker]bool{}
	}
	c.crowd.drawn[m] = true
	return false
}
