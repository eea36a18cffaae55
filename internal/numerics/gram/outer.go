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
	rowOf  []int32
	length []float64
	// centred says that the mean snapshot is taken off.
	centred bool
}

// outerSum returns the operator of Y, after each link's series is moved forward
// circularly by its shift, if shifts is not nil.
func (s sparse) outerSum(shifts []int32) *outerSum {
	times := s.byLink.index
	if shifts != nil {
		times = s.shiftedTimes(shifts)
	}
	o := &outerSum{centred: s.mean != nil}
	o.numberRows(s.rows, times)
	o.diagonal = make([]float64, len(o.length))
	index, weight := make([]int32, 0, len(times)), make([]float64, 0, len(times))
	start := []int{0}
	for j := range s.links {
		lo, hi := s.byLink.start[j], s.byLink.start[j+1]
		if hi-lo == 1 {
			o.diagonal[o.rowOf[times[lo]]] += s.byLink.weight[lo] * s.byLink.weight[lo]
		} else if hi > lo {
			index, weight = append(index, times[lo:hi]...), append(weight, s.byLink.weight[lo:hi]...)
			start = append(start, len(index))
		}
	}
	if len(o.length) < s.rows || !slices.IsSorted(o.rowOf) { // some rows are renumbered
		for e, t := range index {
			index[e] = o.rowOf[t]
		}
	}
	o.repeated = lists{start, index, weight}
	return o
}

// outerCost returns the time that the operator takes for one vector, and its order.
func (s sparse) outerCost() (product, order float64) {
	const entryCost = 0.25 // nanoseconds
	for t := range s.rows {
		if s.byTime.start[t+1] > s.byTime.start[t] {
			order++
		}
	}
	return entryCost * float64(len(s.byTime.index)), order + 1
}

func (s sparse) shiftedTimes(shifts []int32) []int32 {
	times, rows := make([]int32, len(s.byLink.index)), int32(s.rows)
	for j, shift := range shifts {
		for e := s.byLink.start[j]; e < s.byLink.start[j+1]; e++ {
			t := s.byLink.index[e] + shift
			if t >= rows {
				t -= rows
			}
			times[e] = t
		}
	}
	return times
}

// numberRows gives a row to each snapshot among the times, and a last one to the rest.
func (o *outerSum) numberRows(snapshots int, times []int32) {
	o.rowOf = slices.Repeat([]int32{-1}, snapshots)
	for _, t := range times {
		o.rowOf[t] = 0
	}
	for t, row := range o.rowOf {
		if row == 0 {
			o.rowOf[t] = int32(len(o.length))
			o.length = append(o.length, 1)
		}
	}
	if filled := len(o.length); filled < snapshots {
		o.length = append(o.length, math.Sqrt(float64(snapshots-filled)))
		for t, row := range o.rowOf {
			if row < 0 {
				o.rowOf[t] = int32(filled)
			}
		}
	}
}

// bandEntries is the number of entries from which the links are cut into bands
// for several workers. The cuts do not depend on the number of workers.
const bandEntries = 1 << 16

// apply is a [linalg.Operator].
func (o *outerSum) apply(dst, src *mat.Dense) {
	const width = simd.PanelWidth
	rows, columns := src.Dims()
	centred := mat.DenseCopyOf(src)
	o.centre(centred)
	panels, bands := (columns+width-1)/width, 1
	if entries := len(o.repeated.index); panels == 1 && entries > bandEntries {
		bands = 2
	}
	edge := func(band int) int { return sort.SearchInts(o.repeated.start, len(o.repeated.index)*band/bands) }
	images := make([][]float64, panels*bands)
	parallel.Each(len(images), func(_, job int) {
		first, band := job/bands*width, job%bands
		panel, image := simd.Floats(rows*width), simd.Floats(rows*width)
		for i := range rows {
			copy(panel[i*width:][:width], centred.RawRowView(i)[first:])
		}
		start := o.repeated.start[edge(band) : edge(band+1)+1]
		simd.AddOuterProducts(image, panel, start, o.repeated.index, o.repeated.weight)
		images[job] = image
	})
	for i := range rows {
		row := floats.ScaleTo(dst.RawRowView(i), o.diagonal[i], centred.RawRowView(i))
		for job, image := range images {
			part := row[job/bands*width:]
			for c := range min(width, len(part)) {
				part[c] += image[i*width+c]
			}
		}
	}
	o.centre(dst)
}

// centre takes the mean over the snapshots off each column, if Y is centred.
func (o *outerSum) centre(a *mat.Dense) {
	if !o.centred {
		return
	}
	lengths := mat.NewDense(1, len(o.length), o.length)
	linalg.MulAdd(a, -1/float64(len(o.rowOf)), lengths.T(), linalg.Mul(lengths, a))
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
