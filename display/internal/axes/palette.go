package axes

import (
	"image/color"
	"math"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/internal/text/natural"
)

// Palette is a way to turn numbers into colours.
type Palette int

// The palettes, which package display describes.
const (
	Automatic Palette = iota
	Sequential
	Diverging
	Cyclic
	Sparse
)

// stops returns evenly spaced colours, between which the palette interpolates.
func (p Palette) stops() []uint32 {
	switch p {
	case Diverging:
		return []uint32{0x053061, 0x2065ab, 0x4393c3, 0x90c4dd, 0xd1e5f0, 0xfdfdfd,
			0xfddbc7, 0xf3a481, 0xd6604d, 0xb1182b, 0x67001f}
	case Sparse:
		return []uint32{0x8fc1e3, 0x4292c6, 0x08519c, 0x041c40}
	case Cyclic:
		return []uint32{0x733957, 0x823c3d, 0x94502e, 0xaa752f, 0xb8963c, 0xb3b04f, 0x8fbf7f,
			0x62b8a8, 0x55a8c0, 0x4f8dbb, 0x516da6, 0x62497d, 0x733957}
	}
	return []uint32{0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c,
		0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725}
}

// At returns the colour at a share t of the palette, from 0 to 1. NaN gets the
// gray of missing values.
func (p Palette) At(t float64) color.Color {
	switch {
	case math.IsNaN(t):
		return canvas.Missing
	case p == Sparse && level(t) == 0:
		return canvas.Paper
	}
	stops := p.stops()
	t = float64(level(t)) / (levels - 1) * float64(len(stops)-1)
	i := min(int(t), len(stops)-2)
	a, b := canvas.RGB(stops[i]), canvas.RGB(stops[i+1])
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (t-float64(i))*(float64(b)-float64(a)) + 0.5) }
	return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 0xff}
}

// levels is the number of colours in a palette. It is odd, so that zero has one
// of its own, and leaves half of an indexed PNG's 256 for the rest of a picture.
const levels = 127

// level returns the palette's step for a share t.
func level(t float64) int { return int(min(max(t, 0), 1)*(levels-1) + 0.5) }

// Categories numbers the names that colours stand for.
type Categories struct {
	// Names lists them in the order of their colours.
	Names  []string
	number map[string]int
}

// NewCategories numbers the names in order first, and then the other names in
// natural order: 2 before 10. The empty name is no category.
func NewCategories(order, names []string) Categories {
	c := Categories{number: map[string]int{}}
	for _, list := range [][]string{order, natural.Distinct(names)} {
		for _, name := range list {
			if _, known := c.number[name]; !known && name != "" {
				c.number[name] = len(c.Names)
				c.Names = append(c.Names, name)
			}
		}
	}
	return c
}

// Number returns the position of a name in Names, if it is there.
func (c Categories) Number(name string) (int, bool) {
	i, ok := c.number[name]
	return i, ok
}

// Color returns the colour of a category, and gray for any other name.
func (c Categories) Color(name string) color.Color {
	if i, ok := c.number[name]; ok {
		return canvas.SeriesColor(i)
	}
	return canvas.Gray
}
