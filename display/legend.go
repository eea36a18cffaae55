package display

import "strconv"

// legendEntry names what its swatch draws within a small box.
type legendEntry struct {
	name   string
	swatch func(p *pen, b box)
}

const (
	swatchWidth = 18
	legendRow   = 17
	legendRows  = 4
)

func (e legendEntry) width() float64 { return swatchWidth + 5 + tickStyle.width(e.name) }

// placedEntry is an entry at its offset from the top left of the legend.
type placedEntry struct {
	legendEntry
	offset point
}

// layoutLegend flows entries into rows of that width. A legend has a strip of
// its own, so it never covers data. Entries beyond its last row are counted.
func layoutLegend(entries []legendEntry, width float64) (placed []placedEntry, height float64) {
	var at point
	for i, e := range entries {
		e.name = tickStyle.fit(e.name, width-swatchWidth-5)
		w := e.width()
		if at.x > 0 && at.x+w > width {
			if at.y == (legendRows-1)*legendRow {
				placed[i-1].legendEntry = legendEntry{name: strconv.Itoa(len(entries)-i+1) + " more"}
				break
			}
			at = point{0, at.y + legendRow}
		}
		placed, height = append(placed, placedEntry{e, at}), at.y+legendRow
		at.x += w + 14
	}
	return placed, height
}

// drawLegend draws entries from the top left of b.
func drawLegend(p *pen, entries []legendEntry, b box) {
	placed, _ := layoutLegend(entries, b.w)
	for _, e := range placed {
		swatch := box{b.x + e.offset.x, b.y + e.offset.y + 1, swatchWidth, 10}
		if e.swatch != nil {
			e.swatch(p, swatch)
		}
		p.text(point{swatch.right() + 5, swatch.centre().y}, e.name, tickStyle)
	}
}
