package linalg

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// factor is the decomposition pole·I − A = L·D·Lᴴ of a sparse Hermitian matrix A,
// for one pole after another. Rows and columns are numbered by their steps in an
// [ordering], and L has ones on its diagonal.
type factor struct {
	order    []int32
	matrix   [][]Entry // the entries of each row of A, up to the diagonal
	left     [][]int32 // the columns of each row of L, ascending
	start    []int     // column k of L is at start[k]:start[k+1] in rows and values
	rows     []int32
	values   []complex128
	diagonal []float64
	updates  float64
	inverse  simd.Sparse
}

// factorBytes is the memory for each entry of L: in the ordering, in the factor,
// and twice in the inverse.
const factorBytes = 4 + 24 + 2*20

func newFactor(o *ordering, entries []Entry) *factor {
	n := len(o.order)
	f := &factor{
		order: o.order, start: o.start, updates: o.updates, matrix: make([][]Entry, n), left: make([][]int32, n),
		rows: make([]int32, len(o.below)), values: make([]complex128, len(o.below)), diagonal: make([]float64, n),
	}
	step := make([]int32, n)
	for k, i := range o.order {
		step[i] = int32(k)
	}
	lengths, counts := make([]int, n), make([]int, n)
	for _, i := range o.below {
		lengths[step[i]]++
	}
	for _, e := range entries {
		counts[max(step[e.Row], step[e.Column])]++
	}
	columns, sorted := make([]int32, len(o.below)), make([]Entry, len(entries))
	for i := range n {
		f.left[i], columns = columns[:0], columns[lengths[i]:]
		f.matrix[i], sorted = sorted[:0], sorted[counts[i]:]
	}
	for k := range int32(n) {
		for _, i := range o.column(k) {
			f.left[step[i]] = append(f.left[step[i]], k)
		}
	}
	for _, e := range entries {
		e.Row, e.Column = step[e.Row], step[e.Column]
		if e.Row < e.Column {
			e = Entry{e.Column, e.Row, cmplx.Conj(e.Value)}
		}
		f.matrix[e.Row] = append(f.matrix[e.Row], e)
	}
	return f
}

// at computes the factor for a pole, row by row and without pivoting. It returns
// the number of eigenvalues of A above the pole, which by Sylvester's law of inertia
// is that of the negative entries of D. It stops once there are more than most.
func (f *factor) at(ctx context.Context, pole float64, most int) (above int) {
	const leastPivot = 1e-16 // stands for a pivot that cancels exactly
	end := slices.Clone(f.start)
	work := make([]complex128, len(f.order)) // the conjugate of a row of L·D
	for i, left := range f.left {
		for _, e := range f.matrix[i] {
			work[e.Column] -= cmplx.Conj(e.Value)
		}
		pivot := pole + real(work[i])
		work[i] = 0
		for _, k := range left {
			y := work[k]
			work[k] = 0
			subtractScattered(work, f.rows[f.start[k]:end[k]], f.values[f.start[k]:end[k]], y)
			re, im := real(y)/f.diagonal[k], -imag(y)/f.diagonal[k]
			pivot -= re*real(y) - im*imag(y)
			f.rows[end[k]], f.values[end[k]] = int32(i), complex(re, im)
			end[k]++
		}
		f.diagonal[i] = math.Copysign(max(math.Abs(pivot), leastPivot), pivot)
		if !(pivot >= 0) {
			above++
		}
		if above > most || i%1024 == 0 && ctx.Err() != nil {
			return most + 1
		}
	}
	return above
}

func subtractScattered(x []complex128, at []int32, values []complex128, scale complex128) {
	values = values[:len(at)]
	for k, i := range at {
		x[i] -= values[k] * scale
	}
}

// solver returns the row operations that, applied in place, multiply by
// scale·(pole·I − A)⁻¹. They replace those that it returned before.
func (f *factor) solver(scale float64) *simd.Sparse {
	s, next := &f.inverse, slices.Clone(f.start)
	s.Reset(2*len(f.order), 2*(len(f.order)+len(f.rows)))
	for i, left := range f.left {
		s.Row(f.order[i])
		s.Add(f.order[i], 1)
		for _, k := range left {
			s.Add(f.order[k], -f.values[next[k]])
			next[k]++
		}
	}
	for k, row := range slices.Backward(f.order) {
		s.Row(row)
		s.Add(row, complex(scale/f.diagonal[k], 0))
		for at := f.start[k]; at < f.start[k+1]; at++ {
			s.Add(f.order[f.rows[at]], -cmplx.Conj(f.values[at]))
		}
	}
	return s
}
