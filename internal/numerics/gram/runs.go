package gram

import (
	"iter"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/huge"
)

// Runs is a matrix with a row per snapshot, in which a run of equal rows is stored once.
// So a night of empty snapshots costs as much as one.
type Runs struct {
	// Stored has a row for each run.
	Stored *mat.Dense
	ends   []int // of each run, excluded
}

// EveryRow returns a, in place, with each row as a run of its own.
func EveryRow(a *mat.Dense) *Runs { return &Runs{a, singleRows(a.RawMatrix().Rows)} }

// singleRows returns the ends of so many runs of one row.
func singleRows(rows int) []int {
	ends := make([]int, rows)
	for i := range ends {
		ends[i] = i + 1
	}
	return ends
}

// runEnds divides so many rows into runs, given whether a row is the same as the one before.
func runEnds(rows int, repeats func(t int) bool) (ends []int) {
	for t := 1; t < rows; t++ {
		if !repeats(t) {
			ends = append(ends, t)
		}
	}
	return append(ends, rows)
}

// With returns a matrix with the runs of r and other rows.
func (r *Runs) With(stored *mat.Dense) *Runs { return &Runs{stored, r.ends} }

// Dims returns the numbers of rows, with every repeat, and of columns.
func (r *Runs) Dims() (rows, columns int) { return r.ends[len(r.ends)-1], r.Stored.RawMatrix().Cols }

// runOf returns the number of the run that holds row t.
func (r *Runs) runOf(t int) int { return sort.SearchInts(r.ends, t+1) }

// Row returns row t in place.
func (r *Runs) Row(t int) []float64 { return r.Stored.RawRowView(r.runOf(t)) }

// A Span is the rows from First to End, which is excluded.
type Span struct{ First, End int }

// Len returns the number of rows.
func (s Span) Len() int { return s.End - s.First }

// All yields each run with its row.
func (r *Runs) All() iter.Seq2[Span, []float64] {
	return func(yield func(Span, []float64) bool) {
		first := 0
		for i, end := range r.ends {
			if !yield(Span{first, end}, r.Stored.RawRowView(i)) {
				return
			}
			first = end
		}
	}
}

// Rows returns a view of the rows lo to hi.
func (r *Runs) Rows(lo, hi int) *Runs {
	first, last := r.runOf(lo), r.runOf(hi-1)
	ends := slices.Clone(r.ends[first : last+1])
	for i, end := range ends {
		ends[i] = min(end, hi) - lo
	}
	return &Runs{Rows(r.Stored, first, last+1), ends}
}

// Columns returns a view of the columns lo to hi.
func (r *Runs) Columns(lo, hi int) *Runs { return r.With(Columns(r.Stored, lo, hi)) }

// Clone returns a copy.
func (r *Runs) Clone() *Runs { return r.With(mat.DenseCopyOf(r.Stored)) }

// Placed returns a matrix of so many rows that is zero but for a copy of r, from row at
// on. Beside r it has a column for each of the constants.
func (r *Runs) Placed(at, rows int, constants ...float64) *Runs {
	n, k := r.Dims()
	ends := make([]int, 0, len(r.ends)+2)
	if at > 0 {
		ends = append(ends, at)
	}
	first := len(ends)
	for _, end := range r.ends {
		ends = append(ends, at+end)
	}
	if at+n < rows {
		ends = append(ends, rows)
	}
	out := mat.NewDense(len(ends), k+len(constants), nil)
	for i := range r.ends {
		row := out.RawRowView(first + i)
		copy(row[copy(row, r.Stored.RawRowView(i)):], constants)
	}
	return &Runs{out, ends}
}

// Dense returns the matrix with every repeat. That is Stored itself if there is none.
func (r *Runs) Dense() *mat.Dense {
	rows, k := r.Dims()
	if rows == len(r.ends) {
		return r.Stored
	}
	out := mat.NewDense(rows, k, huge.Make[float64](rows*k))
	for run, row := range r.All() {
		for t := run.First; t < run.End; t++ {
			out.SetRow(t, row)
		}
	}
	return out
}

// Mul returns r·b.
func (r *Runs) Mul(b mat.Matrix) *Runs { return r.With(linalg.Mul(r.Stored, b)) }

// Inner returns rᵀ·b.
func (r *Runs) Inner(b *Runs) *mat.Dense { return linalg.Mul(r.Stored.T(), b.sumsOver(r.ends)) }

// sumsOver returns the sum of the rows within each of some other runs. It must not be changed.
func (r *Runs) sumsOver(ends []int) *mat.Dense {
	rows, k := r.Dims()
	if rows == len(ends) {
		return r.Dense()
	}
	sums, i := mat.NewDense(len(ends), k, huge.Make[float64](len(ends)*k)), 0
	for run, row := range r.All() {
		for run.Len() > 0 {
			end := min(run.End, ends[i])
			linalg.Axpy(sums.RawRowView(i), float64(end-run.First), row)
			if run.First = end; end == ends[i] {
				i++
			}
		}
	}
	return sums
}

// Centre subtracts from every row the mean of the first rows, and returns that mean.
func (r *Runs) Centre(rows int) []float64 {
	mean := slices.Clone(r.Rows(0, rows).sumsOver([]int{rows}).RawRowView(0))
	floats.Scale(1/float64(rows), mean)
	for _, row := range r.All() {
		floats.Sub(row, mean)
	}
	return mean
}
