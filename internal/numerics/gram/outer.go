package gram

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// LinkSeries holds the series of a sparse network's links, for products with Y·Yᵀ.
type LinkSeries struct{ *sparse }

// LinkSeries returns the series of the links, or nil if the network is not sparse.
func (d *Data) LinkSeries() *LinkSeries {
	if s, ok := d.layout.(*sparse); ok {
		return &LinkSeries{s}
	}
	return nil
}

// outerCost returns the time that an [outerSum] takes for one vector, and its order.
func (s *sparse) outerCost() (product, order float64) {
	const entryCost = 0.4 // nanoseconds
	for t := range s.rows {
		if s.stored.start[t+1] > s.stored.start[t] {
			order++
		}
	}
	return entryCost * float64(len(s.stored.index)), order + 1
}

// outerSum is Y·Yᵀ of a sparse network as an operator: the sum of the outer
// products of the links' series. It needs no vector with an entry per link.
//
// Its rows are the snapshots that have a link. If there are n others, one more
// row, √n times as long, stands for them all, which leaves the eigenvalues as
// they are.
type outerSum struct {
	// repeated has the series of the links that occur more than once. The others
	// only add to the diagonal.
	repeated lists
	diagonal []float64
	// rowOf has the row of each snapshot, and length how long each row is made.
	rowOf   []int32
	length  []float64
	centred bool
}

// outerSum returns the operator, after the series of each link j is moved forward
// circularly by shifts[j], if shifts is not nil.
func (s *sparse) outerSum(shifts []int32) *outerSum {
	l, times := &s.byLink, s.byLink.index
	if shifts != nil {
		times = s.shiftedTimes(shifts)
	}
	o := &outerSum{centred: s.mean != nil}
	if renumbered := o.numberRows(s.rows, times); renumbered {
		times = slices.Clone(times)
		for e, t := range times {
			times[e] = o.rowOf[t]
		}
	}
	// The shortest series are stored first.
	singles := sort.Search(l.len(), func(n int) bool { return l.start[n+1]-l.start[n] > 1 })
	o.diagonal = make([]float64, len(o.length))
	for e, row := range times[:l.start[singles]] {
		o.diagonal[row] += l.weight[e] * l.weight[e]
	}
	o.repeated = lists{start: l.start[singles:], index: times, weight: l.weight}
	return o
}

func (s *sparse) shiftedTimes(shifts []int32) []int32 {
	shifted, rows := s.byLink, uint32(s.rows)
	shifted.index = huge.Make[int32](len(shifted.index))
	s.byLink.eachList(func(j int, times []int32, _ []float64) {
		series, _ := shifted.row(j)
		shift := shifts[j]
		for e, t := range times {
			later := uint32(t + shift)
			series[e] = int32(min(later, later-rows)) // the second wraps round to a huge number unless later ≥ rows
		}
	})
	return shifted.index
}

// numberRows gives a row to each snapshot among the times, and a last one to the rest.
// It reports whether there is a rest.
func (o *outerSum) numberRows(snapshots int, times []int32) bool {
	o.rowOf = slices.Repeat([]int32{-1}, snapshots)
	for e, unseen := 0, int32(snapshots); e < len(times) && unseen > 0; e++ {
		unseen += o.rowOf[times[e]]
		o.rowOf[times[e]] = 0
	}
	for t, row := range o.rowOf {
		if row == 0 {
			o.rowOf[t] = int32(len(o.length))
			o.length = append(o.length, 1)
		}
	}
	filled := len(o.length)
	if filled == snapshots {
		return false
	}
	o.length = append(o.length, math.Sqrt(float64(snapshots-filled)))
	for t, row := range o.rowOf {
		if row < 0 {
			o.rowOf[t] = int32(filled)
		}
	}
	return true
}

// entries returns the number of entries in the repeated series.
func (o *outerSum) entries() int { return len(o.repeated.index) - o.repeated.start[0] }

// A panel holds [simd.PanelWidth] columns, row after row.
type panel []float64

type panelRow = [simd.PanelWidth]float64

func (p panel) row(i int) *panelRow { return (*panelRow)(p[i*simd.PanelWidth:]) }

// fill copies the columns of a from the given one on.
func (p panel) fill(a *mat.Dense, column int) {
	for i := range a.RawMatrix().Rows {
		copy(p.row(i)[:], a.RawRowView(i)[column:])
	}
}

// byPanels sets each panel of dst to what work makes of that of src, in parallel.
// Work gets a centred panel, which it may change, and returns one that need not be centred.
func (o *outerSum) byPanels(dst, src *mat.Dense, work func(panel) panel) {
	const width = simd.PanelWidth
	rows, columns := src.Dims()
	parallel.Each((columns+width-1)/width, func(_, job int) {
		p := panel(simd.Floats(rows * width))
		p.fill(src, job*width)
		o.centre(p)
		p = work(p)
		o.centre(p)
		for i := range rows {
			copy(dst.RawRowView(i)[job*width:], p.row(i)[:])
		}
	})
}

// centre takes the mean over the snapshots off each column, if Y is centred.
func (o *outerSum) centre(p panel) {
	if !o.centred {
		return
	}
	// The rows are summed 64 at a time, because the vector kernels are fast only on long
	// slices.
	const width, run = simd.PanelWidth, 64 * simd.PanelWidth
	last, extra := p.row(len(o.length)-1), o.length[len(o.length)-1]-1
	var sums [run]float64
	for part := range slices.Chunk(p, run) {
		linalg.Axpy(sums[:], 1, part)
	}
	linalg.Axpy(sums[:], extra, last[:])
	for i := width; i < run; i++ {
		sums[i%width] += sums[i]
	}
	for i := width; i < run; i++ {
		sums[i] = sums[i%width]
	}
	share := -1 / float64(len(o.rowOf))
	for part := range slices.Chunk(p, run) {
		linalg.Axpy(part, share, sums[:len(part)])
	}
	linalg.Axpy(last[:], share*extra, sums[:width])
}

// bandEntries is the number of entries from which a single panel is shared between two
// workers, each with half of the links. The result does not depend on there being two.
const bandEntries = 1 << 16

// apply is a [linalg.Operator].
func (o *outerSum) apply(dst, src *mat.Dense) {
	edges := []int{0, o.repeated.len()}
	if _, columns := src.Dims(); columns <= simd.PanelWidth && o.entries() > bandEntries {
		edges = slices.Insert(edges, 1, sort.SearchInts(o.repeated.start, o.repeated.start[0]+o.entries()/2))
	}
	o.byPanels(dst, src, func(p panel) panel {
		images := make([]panel, len(edges)-1)
		parallel.Each(len(images), func(_, band int) {
			images[band] = simd.Floats(len(p))
			start := o.repeated.start[edges[band] : edges[band+1]+1]
			simd.AddOuterProducts(images[band], p, start, o.repeated.index, o.repeated.weight)
		})
		for _, image := range images[1:] {
			linalg.Axpy(images[0], 1, image)
		}
		o.addDiagonal(images[0], p)
		return images[0]
	})
}

func (o *outerSum) addDiagonal(image, p panel) {
	for i, d := range o.diagonal {
		to, from := image.row(i), p.row(i)
		for c := 0; c < len(from); c += 4 { // unrolled, since this is a third of a sparse product
			to[c] += d * from[c]
			to[c+1] += d * from[c+1]
			to[c+2] += d * from[c+2]
			to[c+3] += d * from[c+3]
		}
	}
}

// expanded returns eigenvectors of the operator with a row for every snapshot.
func (o *outerSum) expanded(vectors *mat.Dense) *mat.Dense {
	_, k := vectors.Dims()
	out := mat.NewDense(len(o.rowOf), k, nil)
	for t, row := range o.rowOf {
		floats.ScaleTo(out.RawRowView(t), 1/o.length[row], vectors.RawRowView(int(row)))
	}
	return out
}
