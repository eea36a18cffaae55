package linalg

import (
	"slices"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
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

// read fills dst from stored row i, starting at column j.
func (o *operand) read(dst []float64, i, j int) {
	src := o.Data[i*o.Stride+j:][:len(dst)]
	if o.mean == nil {
		copy(dst, src)
	} else {
		for p, mean := range o.mean[j:][:len(dst)] {
			dst[p] = src[p] - mean
		}
	}
	if o.scale != nil {
		for p, scale := range o.scale[j:][:len(dst)] {
			dst[p] *= scale
		}
	}
}

// span is the half-open range of n indices from first.
type span struct{ first, n int }

// pack copies a block to dst as panels of the given width, each of them stored
// row by row. The last panel is filled up with zeros.
func (o *operand) pack(dst []float64, rows, columns span, width int) {
	panel := rows.n * width
	if columns.n%width != 0 {
		clear(dst[columns.n/width*panel:][:panel])
	}
	if !o.transposed {
		for p := range rows.n {
			for j, at := 0, p*width; j < columns.n; j, at = j+width, at+panel {
				o.read(dst[at:at+min(width, columns.n-j)], rows.first+p, columns.first+j)
			}
		}
		return
	}
	j := 0
	for ; j+4 <= columns.n; j += 4 {
		o.packFour(dst[j/width*panel+j%width:], width, columns.first+j, rows)
	}
	for ; j < columns.n; j++ {
		var line [depth]float64
		o.read(line[:rows.n], columns.first+j, rows.first)
		for p, v := range line[:rows.n] {
			dst[j/width*panel+j%width+p*width] = v
		}
	}
}

// packFour writes parts of stored rows i to i+3 as four columns of dst.
func (o *operand) packFour(dst []float64, width, i int, part span) {
	src := o.Data[i*o.Stride+part.first:]
	a, b, c, d := src[:part.n], src[o.Stride:][:part.n], src[2*o.Stride:][:part.n], src[3*o.Stride:][:part.n]
	mean, scale := zeros[:part.n], ones[:part.n]
	if o.mean != nil {
		mean = o.mean[part.first:][:part.n]
	}
	if o.scale != nil {
		scale = o.scale[part.first:][:part.n]
	}
	for p, at := 0, 0; p < len(a); p, at = p+1, at+width {
		m, s, to := mean[p], scale[p], (*[4]float64)(dst[at:at+4])
		to[0], to[1], to[2], to[3] = (a[p]-m)*s, (b[p]-m)*s, (c[p]-m)*s, (d[p]-m)*s
	}
}

var zeros, ones = make([]float64, depth), slices.Repeat([]float64{1}, depth)

// copyOf is [mat.DenseCopyOf], but quick for every kind of operand.
func copyOf(m mat.Matrix) *mat.Dense {
	o := operandOf(m)
	rows, columns := o.dims()
	data := make([]float64, rows*columns)
	for _, part := range split(rows, ceilDiv(rows, depth), 1) {
		o.pack(data[part.first*columns:], part, span{0, columns}, columns)
	}
	return mat.NewDense(rows, columns, data)
}
