package display

import (
	"fmt"
	"image/color"
	"math"
)

// The colours of series, after Okabe and Ito's set for colour-blind readers.
// Layers without a colour take them in this order.
var (
	Blue   color.Color = rgb(0x0072b2)
	Orange color.Color = rgb(0xe69f00)
	Green  color.Color = rgb(0x009e73)
	Red    color.Color = rgb(0xd55e00)
	Purple color.Color = rgb(0xcc79a7)
	Sky    color.Color = rgb(0x56b4e9)
	Black  color.Color = rgb(0x222222)
	Gray   color.Color = rgb(0x8c8c8c)
)

// SeriesColor returns the colour of series number i, counted from 0. Colours
// repeat after twelve.
func SeriesColor(i int) color.Color {
	colors := [...]color.Color{Blue, Orange, Green, Red, Purple, Sky, Black, Gray,
		rgb(0x882255), rgb(0x999933), rgb(0x332288), rgb(0xddcc77)}
	return colors[uint(i)%uint(len(colors))]
}

// Figures bring their own white paper, so they read the same in light and dark themes.
var (
	paper   color.Color = rgb(0xffffff)
	ink     color.Color = rgb(0x222222)
	muted   color.Color = rgb(0x666666)
	faint   color.Color = rgb(0xebebeb)
	missing color.Color = rgb(0xb0b0b0)

	axisLine = lineStyle{color: rgb(0x555555), width: 0.8}
	dashes   = []float64{5, 3}
)

// pad is the margin around a figure, in pixels.
const pad = 8

// Palette is a way to turn numbers into colours.
type Palette int

const (
	// Automatic is Diverging for values of both signs, Sparse for a heatmap
	// that is binary or mostly zero, and Sequential otherwise.
	Automatic Palette = iota
	// Sequential runs from dark purple to yellow (viridis).
	Sequential
	// Diverging runs from blue through white at zero to red (ColorBrewer's RdBu).
	Diverging
	// Cyclic is for angles, from -π to π unless the axis has limits (after
	// Crameri's romaO, with a darker middle that shows on white).
	Cyclic
	// Sparse is white at its low end and otherwise runs from light to dark blue,
	// so that a few small values show among many zeros.
	Sparse
)

// at returns the colour at a share t of the palette. NaN gets the colour of
// missing values. There are 127 levels, so that pictures fit an indexed PNG.
func (p Palette) at(t float64) color.Color {
	if math.IsNaN(t) {
		return missing
	}
	stops := []uint32{0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c, 0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725}
	switch p {
	case Diverging:
		stops = []uint32{0x053061, 0x2065ab, 0x4393c3, 0x90c4dd, 0xd1e5f0, 0xfdfdfd, 0xfddbc7, 0xf3a481, 0xd6604d, 0xb1182b, 0x67001f}
	case Sparse:
		if stops = []uint32{0x8fc1e3, 0x4292c6, 0x08519c, 0x041c40}; level(t) == 0 {
			return paper
		}
	case Cyclic:
		stops = []uint32{0x733957, 0x823c3d, 0x94502e, 0xaa752f, 0xb8963c, 0xb3b04f, 0x8fbf7f, 0x62b8a8, 0x55a8c0, 0x4f8dbb, 0x516da6, 0x62497d, 0x733957}
	}
	t = float64(level(t)) / (levels - 1) * float64(len(stops)-1)
	i := min(int(t), len(stops)-2)
	a, b := rgb(stops[i]), rgb(stops[i+1])
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (t-float64(i))*(float64(b)-float64(a)) + 0.5) }
	return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 0xff}
}

const levels = 127

// level returns the palette's step for a share t.
func level(t float64) int { return int(min(max(t, 0), 1)*(levels-1) + 0.5) }

func rgb(v uint32) color.NRGBA { return color.NRGBA{uint8(v >> 16), uint8(v >> 8), uint8(v), 0xff} }

func nrgba(c color.Color) color.NRGBA { return color.NRGBAModel.Convert(c).(color.NRGBA) }

// translucent returns c with its opacity multiplied by share.
func translucent(c color.Color, share float64) color.Color {
	n := nrgba(c)
	n.A = uint8(float64(n.A)*share + 0.5)
	return n
}

// hex returns c, without its opacity, as CSS writes it.
func hex(c color.Color) string {
	n := nrgba(c)
	return fmt.Sprintf("#%02x%02x%02x", n.R, n.G, n.B)
}
