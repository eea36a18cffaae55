package axes

import (
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// LegendEntry names what its thumbnail shows.
type LegendEntry struct {
	Name  string
	Thumb plot.Thumbnailer
}

// Entry returns the entry whose thumbnail a swatch draws.
func Entry(name string, swatch Swatch) LegendEntry { return LegendEntry{name, swatch} }

// Swatch draws a sample within a small box.
type Swatch func(p *canvas.Pen, b canvas.Box)

// Thumbnail makes a Swatch a gonum/plot Thumbnailer.
func (s Swatch) Thumbnail(c *draw.Canvas) { canvas.Paint(*c, s) }

// The measures of a legend, in pixels.
const (
	swatchWidth, swatchHeight = 18, 10
	swatchGap                 = 5  // before the name
	entryGap                  = 14 // after it
	legendRow                 = 17
	mostLegendRows            = 4
)

func (e LegendEntry) width() float64 { return swatchWidth + swatchGap + tickStyle.Width(e.Name) }

// placedEntry is an entry at its offset from the top left of the legend.
type placedEntry struct {
	LegendEntry
	offset canvas.Point
}

// layoutLegend flows entries into rows of that width. A legend has a strip of
// its own, so it never covers data. Entries beyond its last row are counted.
func layoutLegend(entries []LegendEntry, width float64) (placed []placedEntry, height float64) {
	var at canvas.Point
	for i, e := range entries {
		e.Name = tickStyle.Fit(e.Name, width-swatchWidth-swatchGap)
		w := e.width()
		if at.X > 0 && at.X+w > width {
			if at.Y == (mostLegendRows-1)*legendRow {
				placed[i-1].LegendEntry = LegendEntry{Name: strconv.Itoa(len(entries)-i+1) + " more"}
				break
			}
			at = canvas.Pt(0, at.Y+legendRow)
		}
		placed = append(placed, placedEntry{e, at})
		height = at.Y + legendRow
		at.X += w + entryGap
	}
	return placed, height
}

// LegendHeight returns the height that entries take in rows of that width.
func LegendHeight(entries []LegendEntry, width float64) float64 {
	_, height := layoutLegend(entries, width)
	return height
}

// DrawLegend draws entries from the top left of b.
func DrawLegend(p *canvas.Pen, entries []LegendEntry, b canvas.Box) {
	placed, _ := layoutLegend(entries, b.W)
	for _, e := range placed {
		swatch := canvas.Rect(b.X+e.offset.X, b.Y+e.offset.Y+1, swatchWidth, swatchHeight)
		if e.Thumb != nil {
			p.Record(swatch, func(c draw.Canvas) { e.Thumb.Thumbnail(&c) })
		}
		p.Text(canvas.Pt(swatch.Right()+swatchGap, swatch.Centre().Y), e.Name, tickStyle)
	}
}
