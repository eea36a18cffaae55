package canvas

import (
	"fmt"
	"image/color"
)

// The colours of series that drawings use by themselves.
var (
	Blue  = SeriesColor(0)
	Black = SeriesColor(6)
	Gray  = SeriesColor(7)
)

// SeriesColor returns the colour of series number i, counted from 0: seven after
// Okabe and Ito's set for colour-blind readers, gray, and four of Tol's muted set.
func SeriesColor(i int) color.Color {
	colors := [...]uint32{0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9, 0x222222, 0x8c8c8c,
		0x882255, 0x999933, 0x332288, 0xddcc77}
	return RGB(colors[uint(i)%uint(len(colors))])
}

// Figures bring their own white paper, so they read the same in light and dark themes.
var (
	Paper   color.Color = RGB(0xffffff)
	Ink     color.Color = RGB(0x222222)
	Muted   color.Color = RGB(0x666666)
	Faint   color.Color = RGB(0xebebeb)
	Missing color.Color = RGB(0xb0b0b0)

	AxisLine = LineStyle{Color: RGB(0x555555), Width: 0.8}
	Dashes   = []float64{5, 3}
)

// Pad is the margin around a figure, in pixels.
const Pad = 8

// RGB returns the opaque colour that is written 0xRRGGBB.
func RGB(v uint32) color.NRGBA { return color.NRGBA{uint8(v >> 16), uint8(v >> 8), uint8(v), 0xff} }

// NRGBA returns c with its opacity apart from its channels.
func NRGBA(c color.Color) color.NRGBA { return color.NRGBAModel.Convert(c).(color.NRGBA) }

// Translucent returns c with its opacity multiplied by share.
func Translucent(c color.Color, share float64) color.Color {
	n := NRGBA(c)
	n.A = uint8(float64(n.A)*share + 0.5)
	return n
}

// Hex returns c, without its opacity, as CSS writes it.
func Hex(c color.Color) string {
	n := NRGBA(c)
	return fmt.Sprintf("#%02x%02x%02x", n.R, n.G, n.B)
}
