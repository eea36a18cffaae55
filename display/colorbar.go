package display

import (
	"image"
	"image/color"
	"math"
)

// colorScale turns values into colours.
type colorScale struct {
	scale
	palette Palette
	gaps    bool // some values are missing, so the colour bar explains their colour
	binary  bool // there are only zeros and ones, so the colour bar has two steps
	// under and over say that values lie beyond an end, so the bar is pointed there.
	under, over bool
}

func newColorScale(a Axis, palette Palette, e extent) *colorScale {
	data := e
	if palette == Automatic {
		if palette = Sequential; e.lo < 0 && e.hi > 0 && !a.Log && a.Zone == nil {
			palette = Diverging
		}
	}
	switch {
	case palette == Cyclic:
		e = extent{lo: -math.Pi, hi: math.Pi, any: true, fractional: true}
	case palette == Diverging:
		e.add(-e.lo, -e.hi)
	case e.lo == 0 && e.hi == 0:
		e.add(0, 1)
	}
	c := &colorScale{scale: newScale(a, e, 0), palette: palette}
	c.whole = e.any && !e.fractional && !a.Percent && c.lo == math.Trunc(c.lo) && c.hi == math.Trunc(c.hi)
	c.under, c.over = palette != Cyclic && data.any && c.share(data.lo) < -1e-9, palette != Cyclic && data.any && c.share(data.hi) > 1+1e-9
	return c
}

func (c *colorScale) color(v float64) color.Color { return c.palette.at(c.share(v)) }

const barGap, barThickness = 12, 12

// barTicks returns the ticks of a colour bar of that height, and their width.
func (c *colorScale) barTicks(height float64) ([]tick, float64) {
	ticks := c.ticks(height, false)
	if c.lo == -math.Pi && c.hi == math.Pi {
		ticks = []tick{{0, "−π", ""}, {0.25, "−π/2", ""}, {0.5, "0", ""}, {0.75, "π/2", ""}, {1, "π", ""}}
	}
	if c.binary {
		ticks = []tick{{0.25, "0", ""}, {0.75, "1", ""}}
	}
	width := fitLabels(ticks, 90)
	if c.gaps {
		width = max(width, tickStyle.width("n/a"))
	}
	return ticks, width
}

// barWidth returns the room that the colour bar needs beside an area of that height.
func (c *colorScale) barWidth(height float64) float64 {
	_, width := c.barTicks(c.barHeight(height))
	return barGap + barThickness + tickLength + 3 + width + labelRoom(c.Label)
}

func (c *colorScale) barHeight(height float64) float64 {
	if c.gaps {
		return max(1, height-2*barThickness)
	}
	return height
}

// drawBar draws the colour bar to the right of area, with its label within b.
func (c *colorScale) drawBar(p *pen, area, b box) {
	bar := box{area.right() + barGap, area.y, barThickness, c.barHeight(area.h)}
	img := image.NewPaletted(image.Rect(0, 0, 1, levels), c.palette.colors())
	for i := range img.Pix {
		img.Pix[i] = uint8(levels - 1 - i)
	}
	if c.binary {
		img.Rect.Max.Y, img.Pix = 2, []uint8{levels - 1, 0}
		bar.y, bar.h = bar.centre().y-min(bar.h/2, 20), min(bar.h, 40)
	}
	const tip = 8
	var tips [][]point
	if c.over {
		bar = bar.inset(0, tip, 0, 0)
		tips = append(tips, []point{{bar.x, bar.y}, {bar.centre().x, bar.y - tip}, {bar.right(), bar.y}})
		p.fill(c.palette.at(1), tips...)
	}
	if c.under {
		bar = bar.inset(0, 0, 0, tip)
		tips = append(tips, []point{{bar.x, bar.bottom()}, {bar.centre().x, bar.bottom() + tip}, {bar.right(), bar.bottom()}})
		p.fill(c.palette.at(0), tips[len(tips)-1])
	}
	p.image(bar, img)
	ticks, width := c.barTicks(bar.h)
	lines, x := append(tips, bar.outline()), bar.right()+tickLength+3
	for _, t := range ticks {
		y := bar.bottom() - t.share*bar.h
		lines = append(lines, []point{{bar.right(), y}, {bar.right() + t.length(), y}})
		t.drawBeside(p, point{x, y}, 0)
	}
	if c.gaps {
		swatch := box{bar.x, area.bottom() - barThickness, barThickness, barThickness}
		p.fill(missing, swatch.outline())
		p.text(point{x, swatch.centre().y}, "n/a", tickStyle)
	}
	p.stroke(axisLine, lines...)
	drawUpright(p, point{x + width + 10, bar.centre().y}, c.Label, b)
}

// colors returns the palette's levels and then the colour of missing values.
func (p Palette) colors() color.Palette {
	colors := make(color.Palette, levels, levels+1)
	for i := range colors {
		colors[i] = p.at(float64(i) / (levels - 1))
	}
	return append(colors, missing)
}
