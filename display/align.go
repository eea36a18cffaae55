package display

import (
	"slices"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
)

// aligned returns the cells with the indents that line up the axes of each row
// and each column, whatever their titles, legends and labels take.
func (g grid) aligned(boxes []canvas.Box) []Figure {
	cells := slices.Clone(g.cells)
	column := func(i int) (int, float64) { return i % g.columns, boxes[i].W }
	row := func(i int) (int, float64) { return i / g.columns, boxes[i].H }
	// Columns come first, because the width of a panel decides the height of its legend.
	if len(cells) > g.columns {
		lineUp(cells, boxes, column, axes.Left, axes.Right)
	}
	if g.columns > 1 {
		lineUp(cells, boxes, row, axes.Top, axes.Bottom)
	}
	return cells
}

// lineUp indents some sides of the cells until the axes in each track agree.
// place returns a cell's track, and its length between those sides.
func lineUp(cells []Figure, boxes []canvas.Box, place func(i int) (track int, length float64), shared ...int) {
	margins, tracks := map[int]axes.Sides{}, map[int][]int{}
	for i, cell := range cells {
		if body, ok := cell.body.(*chart); ok {
			b := cell.inner(boxes[i])
			m := body.layout(b).Margin
			m[axes.Top] += b.Y - boxes[i].Y
			m[axes.Bottom] += boxes[i].Bottom() - b.Bottom()
			track, _ := place(i)
			margins[i], tracks[track] = m, append(tracks[track], i)
		}
	}
	for i, own := range margins {
		track, length := place(i)
		for _, j := range tracks[track] {
			for _, side := range shared {
				// A panel gives up at most a fifth of its length to line up.
				if more := margins[j][side] - own[side]; more < length/5 {
					cells[i].indent[side] = max(cells[i].indent[side], more)
				}
			}
		}
	}
}
