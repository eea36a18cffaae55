package gram

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// outerSum is H·Hᵀ of a sparse network as an operator: the sum of the outer products
// of the links' series, once for each delay. It needs no vector with an entry per link,
// and none with an entry per snapshot.
//
// Its rows are, in this order: one for each delay, which stand before the record; the
// decomposed rows of H that have a link; and one for each later snapshot. Those of the
// margins are always zero, and let a series be moved by a delay without a test for its ends.
// If H has n more rows, which are empty, a last row that is √n times as long stands for
// them all. That leaves the eigenvalues as they are.
type outerSum struct {
	// repeated has the series of the links that occur more than once, each entry in the
	// earliest row that holds it. The other links only add to the diagonal.
	repeated lists
	diagonal []float64
	// rowOf has the row for each decomposed row of H. Those with a link are the rows
	// from delays to end. The last row is root times as long, or root is 0.
	rowOf       []int32
	delays, end int
	root        float64
	// centred says that the mean of the decomposed rows is taken off.
	centred bool
	// Otherwise, if overlap is not nil, the shift of the layout is. Overlap then has each
	// row's inner product with the shift, less half of the shift's squared length.
	overlap []float64
}

// outerSum returns the operator for the first used rows of H. Times stands in for the
// indices of byLink, and may differ from them only if the rows are centred.
func (s *sparse) outerSum(times []int32, delays, used int, centred bool) *outerSum {
	l, o := &s.byLink, &outerSum{delays: delays, centred: centred}
	rowOf := o.numberRows(s.rows, used, times)
	if o.root > 0 {
		times = slices.Clone(times)
		for e, t := range times {
			times[e] = rowOf[t]
		}
	}
	// The shortest series are stored first.
	singles := sort.Search(l.len(), func(n int) bool { return l.start[n+1]-l.start[n] > 1 })
	for e, row := range times[:l.start[singles]] {
		o.diagonal[row] += l.weight[e] * l.weight[e]
	}
	o.diagonal = o.delayed(o.diagonal)
	o.repeated = lists{start: l.start[singles:], index: times, weight: l.weight}
	if square := linalg.Dot(s.shift, s.shift); !centred && square > 0 {
		o.overlap = make([]float64, o.order())
		for n, j := range l.number {
			for e := l.start[n]; e < l.start[n+1]; e++ {
				o.overlap[times[e]] += l.weight[e] * s.shift[j]
			}
		}
		o.overlap = o.delayed(o.overlap)
		floats.AddConst(-float64(delays+1)*square/2, o.overlap)
	}
	return o
}

// delayed adds each value to the rows that the delays reach from its own.
func (o *outerSum) delayed(values []float64) []float64 {
	sums := slices.Clone(values)
	for s := 1; s <= o.delays; s++ {
		floats.Add(sums[s:], values[:len(values)-s])
	}
	return sums
}

// numberRows lays out the rows, given the times at which there are links. It returns
// the earliest row that holds each snapshot with a link.
func (o *outerSum) numberRows(snapshots, used int, times []int32) []int32 {
	const empty, filled = -1, 0
	rowOf := slices.Repeat([]int32{empty}, o.delays+snapshots)
	for e, unseen := 0, int32(snapshots); e < len(times) && unseen > 0; e++ {
		unseen += rowOf[times[e]]
		rowOf[times[e]] = filled
	}
	order, empties, reach := 0, 0, o.delays
	for i, mark := range rowOf {
		if mark == filled {
			reach = i + o.delays + 1
		}
		if i < reach || i >= o.delays+used {
			rowOf[i] = int32(order)
			order++
		} else {
			empties++
		}
	}
	o.rowOf, o.end, o.root = rowOf[o.delays:][:used], order-(snapshots-used), math.Sqrt(float64(empties))
	for t, row := range o.rowOf {
		if row == empty {
			o.rowOf[t] = int32(order)
		}
	}
	o.diagonal = make([]float64, order+min(empties, 1))
	return rowOf
}

// order returns the number of rows.
func (o *outerSum) order() int { return len(o.diagonal) }

// entries returns the number of entries in the repeated series.
func (o *outerSum) entries() int { return len(o.repeated.index) - o.repeated.start[0] }

// byPanels sets each panel of dst to what work makes of that of src, in parallel.
// Work gets a projected panel, which it may change, and returns one that need not be.
func (o *outerSum) byPanels(dst, src *mat.Dense, work func(panel) panel) {
	const width = simd.PanelWidth
	rows, columns := src.Dims()
	parallel.Each((columns+width-1)/width, func(_, job int) {
		p := panel(simd.Floats(rows * width))
		p.fill(src, job*width)
		o.project(p)
		p = work(p)
		o.project(p)
		for i := range rows {
			copy(dst.RawRowView(i)[job*width:], p.row(i)[:])
		}
	})
}

// filled returns the rows that have a link.
func (o *outerSum) filled(p panel) panel { return p[o.delays*simd.PanelWidth : o.end*simd.PanelWidth] }

// total returns the sum over all decomposed rows of H.
func (o *outerSum) total(p panel) *panelRow {
	total := o.filled(p).sum()
	addScaled(&total, o.root, p.row(o.order()-1))
	return &total
}

// addToAll adds a multiple of x to all decomposed rows of H.
func (o *outerSum) addToAll(p panel, by float64, x *panelRow) {
	o.filled(p).add(by, x)
	addScaled(p.row(o.order()-1), by*o.root, x)
}

// project clears the margins, and takes the mean off each column if the rows are centred.
func (o *outerSum) project(p panel) {
	clear(p[:o.delays*simd.PanelWidth])
	after := p[o.end*simd.PanelWidth:]
	if o.root > 0 {
		after = after[:len(after)-simd.PanelWidth]
	}
	clear(after)
	if o.centred {
		o.addToAll(p, -1/float64(len(o.rowOf)), o.total(p))
	}
}

// bandEntries is the number of entries from which a single panel is shared between two
// workers, each with half of the links. The result does not depend on there being two.
const bandEntries = 1 << 16

// apply is a [linalg.Operator].
func (o *outerSum) apply(dst, src *mat.Dense) {
	bands, runs, start := 1, 1, o.repeated.start
	if _, columns := src.Dims(); columns <= simd.PanelWidth && o.entries()*(o.delays+1) > bandEntries {
		bands, runs = 2, 32 // they take turns, since short series cost more for each entry
	}
	edge := func(run int) int { return sort.SearchInts(start, start[0]+o.entries()*run/runs) }
	o.byPanels(dst, src, func(p panel) panel {
		images := make([]panel, bands)
		parallel.Each(bands, func(_, band int) {
			images[band] = simd.Floats(len(p))
			for run := band; run < runs; run += bands {
				o.addRepeated(images[band], p, edge(run), edge(run+1))
			}
		})
		for _, image := range images[1:] {
			linalg.Axpy(images[0], 1, image)
		}
		o.addDiagonal(images[0], p)
		if o.overlap != nil {
			o.takeOffShift(images[0], p)
		}
		return images[0]
	})
}

// addRepeated adds the products with the repeated series from first to end.
func (o *outerSum) addRepeated(image, p panel, first, end int) {
	l := &o.repeated
	for s := range o.delays + 1 {
		at := s * simd.PanelWidth
		simd.AddOuterProducts(image[at:], p[at:], l.start[first:end+1], l.index, l.weight)
	}
}

func (o *outerSum) addDiagonal(image, p panel) {
	for i, d := range o.diagonal {
		addScaled(image.row(i), d, p.row(i))
	}
}

// takeOffShift subtracts (a·1ᵀ + 1·aᵀ)·p from the image, where a is the overlap.
func (o *outerSum) takeOffShift(image, p panel) {
	var along panelRow
	total := o.total(p)
	for i, a := range o.overlap {
		if i == o.order()-1 && o.root > 0 {
			a *= o.root
		}
		addScaled(&along, a, p.row(i))
		addScaled(image.row(i), -a, total)
	}
	o.addToAll(image, -1, &along)
}

// expanded returns vectors of the operator with a row for every decomposed row of H.
func (o *outerSum) expanded(vectors *mat.Dense) *Runs { return expand(vectors, o.rowOf, o.end, o.root) }
