package axes

import (
	"image"
	"image/color"
	"math"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// ColorScale turns values into colours.
type ColorScale struct {
	Scale
	Palette Palette
	// Gaps says that some values are missing, so the colour bar explains their colour.
	Gaps bool
	// Binary says that there are only zeros and ones, so the colour bar has two steps.
	Binary bool
	// under and over say that values lie beyond an end, so the bar is pointed there.
	under, over bool
}

// ColorScale fits a colour scale to the data.
func (d Data) ColorScale(palette Palette) *ColorScale {
	if palette == Automatic {
		if palette = Sequential; d.Lo < 0 && d.Hi > 0 && !d.Axis.Log && d.Axis.Zone == nil {
			palette = Diverging
		}
	}
	shown := d
	switch {
	case palette == Cyclic:
		shown.Extent = canvas.Extent{}
		shown.Add(-math.Pi, math.Pi)
	case palette == Diverging:
		shown.Add(-d.Lo, -d.Hi)
	case d.Lo == 0 && d.Hi == 0:
		shown.Add(0, 1)
	}
	c := &ColorScale{Scale: shown.Scale(0), Palette: palette}
	c.Whole = c.Whole && c.Lo == math.Trunc(c.Lo) && c.Hi == math.Trunc(c.Hi)
	if palette != Cyclic && d.Any {
		c.under, c.over = c.Share(d.Lo) < -slack, c.Share(d.Hi) > 1+slack
	}
	return c
}

// Color returns the colour of a value.
func (c *ColorScale) Color(v float64) color.Color { return c.Palette.At(c.Share(v)) }

// Levels returns all the colours of the scale, and last that of missing values.
func (c *ColorScale) Levels() color.Palette {
	colors := make(color.Palette, levels, levels+1)
	for i := range colors {
		colors[i] = c.Palette.At(float64(i) / (levels - 1))
	}
	return append(colors, canvas.Missing)
}

// Level returns the position of a value's colour in [ColorScale.Levels].
func (c *ColorScale) Level(v float64) uint8 {
	if math.IsNaN(v) {
		return levels
	}
	return uint8(level(c.Share(v)))
}

// BarGap is the distance from the data to the colour bar.
const BarGap = 12

const barThickness, missingLabel = 12, "n/a"

// BarLabels returns the ticks of a colour bar of that height.
func (c *ColorScale) BarLabels(height float64) TickLabels {
	l := TickLabels{Ticks: c.Fitting(height, false), Style: tickStyle}
	switch {
	case c.Binary:
		l.Ticks = []Tick{{Share: 0.25, Label: "0"}, {Share: 0.75, Label: "1"}}
	case c.Lo == -math.Pi && c.Hi == math.Pi:
		l.Ticks = nil
		for i, label := range []string{"−π", "−π/2", "0", "π/2", "π"} {
			l.Ticks = append(l.Ticks, Tick{Share: float64(i) / 4, Label: label})
		}
	}
	const widestLabel = 90
	width := l.fit(widestLabel)
	if c.Gaps {
		width = max(width, tickStyle.Width(missingLabel))
	}
	l.Depth = tickLength + 3 + width
	return l
}

// BarWidth returns the room that the colour bar needs beside an area of that height.
func (c *ColorScale) BarWidth(height float64) float64 {
	return BarGap + barThickness + c.BarLabels(c.barHeight(height)).Depth + labelRoom(c.Label)
}

// barHeight leaves room below the bar for the colour of missing values.
func (c *ColorScale) barHeight(height float64) float64 {
	if c.Gaps {
		return max(1, height-2*barThickness)
	}
	return height
}

// DrawBar draws the colour bar to the right of area, with its label within b.
func (c *ColorScale) DrawBar(p *canvas.Pen, area, b canvas.Box) {
	bar := canvas.Rect(area.Right()+BarGap, area.Y, barThickness, c.barHeight(area.H))
	img := image.NewPaletted(image.Rect(0, 0, 1, levels), c.Levels())
	for i := range img.Pix {
		img.Pix[i] = uint8(levels - 1 - i)
	}
	if c.Binary {
		img.Rect.Max.Y, img.Pix = 2, []uint8{levels - 1, 0}
		bar = bar.Inset(0, max(0, bar.H/2-20), 0, max(0, bar.H/2-20))
	}
	var lines [][]canvas.Point
	drawTip := func(base, point float64, shade color.Color) {
		tip := []canvas.Point{canvas.Pt(bar.X, base), canvas.Pt(bar.Centre().X, point), canvas.Pt(bar.Right(), base)}
		p.Fill(shade, tip)
		lines = append(lines, tip)
	}
	const tipLength = 8
	if c.over {
		drawTip(bar.Y+tipLength, bar.Y, c.Palette.At(1))
		bar = bar.Inset(0, tipLength, 0, 0)
	}
	if c.under {
		drawTip(bar.Bottom()-tipLength, bar.Bottom(), c.Palette.At(0))
		bar = bar.Inset(0, 0, 0, tipLength)
	}
	p.Image(bar, img)
	lines = append(lines, bar.Outline())
	labels, x := c.BarLabels(bar.H), bar.Right()+tickLength+3
	for _, t := range labels.Ticks {
		y := bar.Bottom() - t.Share*bar.H
		lines = append(lines, canvas.Segment(bar.Right(), y, bar.Right()+t.length(), y))
		t.drawBeside(p, canvas.Pt(x, y), tickStyle)
	}
	if c.Gaps {
		swatch := canvas.Rect(bar.X, area.Bottom()-barThickness, barThickness, barThickness)
		p.Fill(canvas.Missing, swatch.Outline())
		p.Text(canvas.Pt(x, swatch.Centre().Y), missingLabel, tickStyle)
	}
	p.Stroke(canvas.AxisLine, lines...)
	drawUpright(p, canvas.Pt(bar.Right()+labels.Depth+10, bar.Centre().Y), c.Label, b)
}
