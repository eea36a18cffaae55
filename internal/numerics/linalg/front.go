package linalg

import (
	"math"
	"math/cmplx"
	"unsafe"

	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// front is the lower triangle of a dense Hermitian matrix, whose first rows are to be
// eliminated. It has room below and to the right, so that whole tiles cover it.
type front struct {
	n, stride int
	a         []complex128
	scaled    []complex128 // the real form of (L·D)ᴴ, for the columns of a panel
}

// The columns are eliminated in panels of this width, and then subtracted as one product.
const panel = 12

// reset makes f the zero matrix of order n.
func (f *front) reset(n int) {
	const room = 3 // tiles come in multiples of four rows and of up to four complex columns
	f.n, f.stride = n, n+room
	if size := (n + room) * f.stride; size > len(f.a) {
		f.a = make([]complex128, 2*size)
	}
	if size := 2 * panel * f.stride; size > len(f.scaled) {
		f.scaled = make([]complex128, 2*size)
	}
	clear(f.a[:(n+room)*f.stride])
}

// row returns row i, up to the diagonal.
func (f *front) row(i int) []complex128 { return f.a[i*f.stride:][:i+1] }

// eliminate replaces the first columns with those of L, with D on their diagonal, and the
// rest with its Schur complement. It returns how many entries of D are negative.
func (f *front) eliminate(pivots int) (negative int) {
	for first := 0; first < pivots; first += panel {
		end := min(first+panel, pivots)
		negative += f.factorPanel(first, end)
		f.subtractPanel(first, end)
	}
	return negative
}

// factorPanel finishes the columns from first to end, and fills scaled.
func (f *front) factorPanel(first, end int) (negative int) {
	const leastPivot = 1e-16 // stands for a pivot that cancels exactly
	var inverses [panel]float64
	for i := first; i < f.n; i++ {
		row := f.row(i)[first:min(i+1, end)]
		for k := range min(i, end) - first {
			conjugates, value := f.scaled[2*k*f.stride:], row[k]
			conjugates[i], conjugates[f.stride+i] = cmplx.Conj(value), complex(imag(value), real(value))
			value = complex(real(value)*inverses[k], imag(value)*inverses[k])
			row[k] = value
			for j := k + 1; j < len(row); j++ {
				row[j] -= value * conjugates[first+j]
			}
		}
		if i < end {
			pivot := real(row[i-first])
			pivot = math.Copysign(max(math.Abs(pivot), leastPivot), pivot)
			row[i-first], inverses[i-first] = complex(pivot, 0), 1/pivot
			if !(pivot > 0) {
				negative++
			}
		}
	}
	return negative
}

// subtractPanel takes L·D·Lᴴ of the columns from first to end off the later ones.
func (f *front) subtractPanel(first, end int) {
	a, scaled, stride := interleaved(f.a), interleaved(f.scaled), 2*f.stride
	height, width := simd.TileSize()
	for i := end; i < f.n; i += height {
		rows := min(height, f.n-i)
		for j, last := 2*end, 2*(i+rows); j < last; j += width {
			simd.Tile(roundUp(rows, 4), min(width, roundUp(last-j, width/3)), 2*(end-first), -1,
				a[i*stride+2*first:], stride, 1, scaled[j:], stride, a[i*stride+j:], stride)
		}
	}
}

// interleaved returns the real and imaginary parts of z in turn, in its own space.
func interleaved(z []complex128) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(&z[0])), 2*len(z))
}
