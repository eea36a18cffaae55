package display

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Row places figures side by side.
func Row(figures ...Figure) Figure { return Grid(max(1, len(figures)), figures...) }

// Column places figures one below the other.
func Column(figures ...Figure) Figure { return Grid(1, figures...) }

// Grid places figures in rows of so many columns. Like any figure it can be
// titled, sized and saved as one picture. The axes of its panels line up.
// Rows are narrowed to fit a notebook, unless a panel has a size of its own,
// and wrap on a small screen.
func Grid(columns int, figures ...Figure) Figure {
	if columns < 1 {
		return failuref("a grid needs at least 1 column, not %d", columns)
	}
	var cells []Figure
	for _, f := range figures {
		if f.err != nil {
			return Failure(f.err)
		}
		if f.body != nil {
			cells = append(cells, f)
		}
	}
	if len(cells) == 0 {
		return Figure{}
	}
	return Figure{body: grid{columns: min(columns, len(cells)), cells: cells}}
}

type grid struct {
	columns int
	cells   []Figure
	role    role
	times   []float64 // of the frames of its player, if it is [Linked]
}

// settled hands a layout's settings down to its panels.
func (f Figure) settled() Figure {
	next := 0
	return f.settle(&next)
}

func (f Figure) settle(next *int) Figure {
	g, ok := f.body.(grid)
	if !ok {
		return f
	}
	g.cells = slices.Clone(g.cells)
	for i, cell := range g.cells {
		cell.interactive = cell.interactive || f.interactive
		switch cell.body.(type) {
		case grid:
			if f.lettered {
				cell.lettered = true
				cell = cell.settle(next)
			}
		case prose, facts, code:
		default:
			if f.lettered {
				cell.letter = strings.Repeat(string(rune('A'+*next%26)), 1+*next/26)
				*next++
			}
		}
		g.cells[i] = cell
	}
	f.body, f.lettered = g, false
	return f
}

// pageWidth is what a row of panels is narrowed to, so that it fits a notebook.
const pageWidth = 1080

// rigid reports whether the figure should keep its width in a row that is too long.
func (f Figure) rigid() bool { return f.width != 0 || f.holds(isText) }

// tracks returns the widths of the columns, which share width unless it is
// zero, and the heights that the rows then need.
func (g grid) tracks(width float64) (widths, heights []float64) {
	widths, heights = make([]float64, g.columns), make([]float64, (len(g.cells)+g.columns-1)/g.columns)
	natural := make([]canvas.Point, len(g.cells))
	for i, cell := range g.cells {
		natural[i].X, natural[i].Y = cell.extent()
		widths[i%g.columns] = max(widths[i%g.columns], natural[i].X)
	}
	flexible := width == 0 && g.columns > 1 && !slices.ContainsFunc(g.cells, Figure.rigid)
	if sum := spread(widths, 0); flexible && sum > pageWidth {
		const narrowest = 260 // a panel that still has room for its labels
		width = min(sum, max(pageWidth, narrowest*float64(g.columns)))
	}
	spread(widths, width)
	for i, cell := range g.cells {
		h := natural[i].Y
		if w := widths[i%g.columns]; w < natural[i].X {
			cell.width = w
			_, h = cell.extent()
		}
		heights[i/g.columns] = max(heights[i/g.columns], h)
	}
	return widths, heights
}

// spread scales lengths to a total, unless that is zero, and returns their sum.
func spread(lengths []float64, total float64) float64 {
	sum := 0.0
	for _, l := range lengths {
		sum += l
	}
	total = cmp.Or(total, sum)
	for i := range lengths {
		lengths[i] *= total / sum
	}
	return total
}

func (g grid) size(width float64) (w, h float64) {
	widths, heights := g.tracks(width)
	return spread(widths, 0), spread(heights, 0)
}

// boxes returns the place of each cell within b.
func (g grid) boxes(b canvas.Box) []canvas.Box {
	widths, heights := g.tracks(b.W)
	spread(heights, b.H)
	boxes := make([]canvas.Box, len(g.cells))
	x, y, mixed := b.X, b.Y, g.columns == 1 && g.holds(isText)
	for i := range boxes {
		boxes[i] = canvas.Rect(x, y, widths[i%g.columns], heights[i/g.columns])
		if mixed && !g.cells[i].holds(isText) { // a picture is not stretched to the width of a table
			natural, _ := g.cells[i].extent()
			boxes[i].W = min(boxes[i].W, natural)
		}
		if x = boxes[i].Right(); (i+1)%g.columns == 0 {
			x, y = b.X, boxes[i].Bottom()
		}
	}
	return boxes
}

func (g grid) draw(p *canvas.Pen, b canvas.Box) {
	boxes := g.boxes(b)
	for i, cell := range g.aligned(boxes) {
		cell.draw(p, boxes[i])
	}
}

func (g grid) describe() string {
	parts := make([]string, len(g.cells))
	for i, cell := range g.cells {
		parts[i] = cell.description()
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return words.Shorten(fmt.Sprintf("%d panels. %s", len(parts), strings.Join(parts, "; ")), 1000)
}

// plain leaves the pictures out if there is anything to read.
func (g grid) plain() string {
	var parts []string
	pictures := !g.holds(isText)
	for _, cell := range g.cells {
		if text := cell.String(); text != "" && (pictures || cell.holds(isText)) {
			parts = append(parts, text)
		}
	}
	if g.role == reportRole {
		return "\n" + strings.Join(parts, "\n\n\n")
	}
	return strings.Join(parts, "\n\n")
}

func (g grid) holds(match func(Figure) bool) bool {
	return slices.ContainsFunc(g.cells, func(f Figure) bool { return f.holds(match) })
}

// holds reports whether the figure, or any panel if it is a layout, matches.
func (f Figure) holds(match func(Figure) bool) bool {
	if g, ok := f.body.(grid); ok {
		return g.holds(match)
	}
	return f.body != nil && match(f)
}

func isText(f Figure) bool {
	_, ok := f.body.(plain)
	return ok
}

func isPicture(f Figure) bool { return !isText(f) }
