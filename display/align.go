package display

import "slices"

// sides holds a length for each side of a box.
type sides [4]float64

const (
	leftSide = iota
	topSide
	rightSide
	bottomSide
)

// framed is content that is drawn between axes.
type framed interface{ frame(b box) *frame }

// aligned returns the cells with the indents that line up the axes of each row
// and each column, whatever their titles, legends and labels take.
func (g grid) aligned(boxes []box) []Figure {
	cells := slices.Clone(g.cells)
	// Columns come first, because the width of a panel decides the height of its legend.
	if len(cells) > g.columns {
		lineUp(cells, boxes, func(i int) (int, float64) { return i % g.columns, boxes[i].w }, leftSide, rightSide)
	}
	if g.columns > 1 {
		lineUp(cells, boxes, func(i int) (int, float64) { return i / g.columns, boxes[i].h }, topSide, bottomSide)
	}
	return cells
}

// lineUp indents some sides of the cells until the axes in each track agree.
// place returns a cell's track, and its length between those sides.
func lineUp(cells []Figure, boxes []box, place func(i int) (track int, length float64), shared ...int) {
	margins, tracks := map[int]sides{}, map[int][]int{}
	for i, cell := range cells {
		if body, ok := cell.body.(framed); ok {
			b := cell.inner(boxes[i])
			m := body.frame(b).margin
			m[topSide], m[bottomSide] = m[topSide]+b.y-boxes[i].y, m[bottomSide]+boxes[i].bottom()-b.bottom()
			track, _ := place(i)
			margins[i], tracks[track] = m, append(tracks[track], i)
		}
	}
	for i, own := range margins {
		track, length := place(i)
		for _, j := range tracks[track] {
			for _, side := range shared {
				if more := margins[j][side] - own[side]; more < length/5 { // beyond that, room counts for more
					cells[i].indent[side] = max(cells[i].indent[side], more)
				}
			}
		}
	}
}
