package linalg

import (
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// Centred is the matrix with entries (Data[i][j] − Mean[j])·Scale[j]. Products
// apply both as they read Data, so it costs no copy. Either may be nil.
type Centred struct {
	Data        *mat.Dense
	Mean, Scale []float64
}

// Dims implements [mat.Matrix].
func (c Centred) Dims() (rows, columns int) { return c.Data.Dims() }

// T implements [mat.Matrix].
func (c Centred) T() mat.Matrix { return mat.Transpose{Matrix: c} }

// At implements [mat.Matrix].
func (c Centred) At(i, j int) float64 {
	v := c.Data.At(i, j)
	if c.Mean != nil {
		v -= c.Mean[j]
	}
	if c.Scale != nil {
		v *= c.Scale[j]
	}
	return v
}

// operand is a factor of a product: stored rows, perhaps centred and scaled as
// in [Centred], and then perhaps transposed.
type operand struct {
	blas64.General
	mean, scale []float64
	transposed  bool
}

func operandOf(m mat.Matrix) operand {
	switch m := m.(type) {
	case *mat.Dense:
		return operand{General: m.RawMatrix()}
	case Centred:
		return operand{General: m.Data.RawMatrix(), mean: m.Mean, scale: m.Scale}
	case mat.Transpose:
		return operandOf(m.Matrix).transpose()
	}
	return operandOf(mat.DenseCopyOf(m))
}

func (o operand) transpose() operand {
	o.transposed = !o.transposed
	return o
}

func (o *operand) dims() (rows, columns int) {
	if o.transposed {
		return o.Cols, o.Rows
	}
	return o.Rows, o.Cols
}

func (o *operand) plain() bool { return o.mean == nil && o.scale == nil }

// terms returns the means and scales of up to breadth stored columns.
func (o *operand) terms(columns span) (mean, scale []float64) {
	mean, scale = zeros, ones
	if o.mean != nil {
		mean = o.mean[columns.first:]
	}
	if o.scale != nil {
		scale = o.scale[columns.first:]
	}
	return mean[:columns.n], scale[:columns.n]
}

var zeros, ones = make([]float64, breadth), slices.Repeat([]float64{1}, breadth)

// stored returns part of stored row i.
func (o *operand) stored(i int, columns span) []float64 {
	return o.Data[i*o.Stride+columns.first:][:columns.n]
}

// prefetch starts to load part of stored row i, if there is such a row. The processor
// does not foresee a jump from one row to the next.
func (o *operand) prefetch(i int, columns span) {
	if i < o.Rows {
		simd.Prefetch(o.stored(i, columns))
	}
}

// rowsAhead is how many stored rows are on their way from memory while one is packed.
const rowsAhead = 4

// span is the half-open range of n indices from first.
type span struct{ first, n int }

// pack copies a block to dst as panels of the given width, each of them stored
// row by row. The last panel is filled up with zeros.
func (o *operand) pack(dst []float64, rows, columns span, width int) {
	panel := rows.n * width
	if columns.n%width != 0 {
		clear(dst[columns.n/width*panel:][:panel])
	}
	if o.transposed {
		o.packTransposed(dst, rows, columns, width)
		return
	}
	mean, scale := o.terms(columns)
	for p := range rows.n {
		o.prefetch(rows.first+p+rowsAhead, columns)
		simd.Spread(dst[p*width:], o.stored(rows.first+p, columns), mean, scale, width, panel)
	}
}

// packTransposed takes four stored rows at a time, so a width must be a multiple
// of 4 if there is more than one panel.
func (o *operand) packTransposed(dst []float64, rows, columns span, width int) {
	mean, scale := o.terms(rows)
	for j := 0; j < columns.n; {
		i, at := columns.first+j, j/width*width*rows.n+j%width
		if j+4 > columns.n {
			simd.Spread(dst[at:], o.stored(i, rows), mean, scale, 1, width)
			j++
			continue
		}
		simd.Interleave(dst[at:], width, o.Data[i*o.Stride+rows.first:], o.Stride, mean, scale)
		j += 4
	}
}

// copyOf is [mat.DenseCopyOf], but quick for every kind of operand.
func copyOf(m mat.Matrix) *mat.Dense {
	o := operandOf(m)
	rows, columns := o.dims()
	data := make([]float64, rows*columns)
	for _, part := range split(o.Cols, ceilDiv(o.Cols, depth), 1) {
		if o.transposed {
			o.packTransposed(data[part.first*columns:], part, span{0, columns}, columns)
			continue
		}
		mean, scale := o.terms(part)
		for i := range rows {
			simd.Spread(data[i*columns+part.first:], o.stored(i, part), mean, scale, 8, 8)
		}
	}
	return mat.NewDense(rows, columns, data)
}
