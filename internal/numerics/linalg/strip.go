package linalg

import (
	"math"
	"math/cmplx"

	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// A strip is eight complex vectors, which the sparse product takes together. Each
// of its rows holds eight real and then eight imaginary parts. The functions of this
// file need the rows filled up with zeros to a multiple of 8.
const stripWidth = 16

// stripLength returns the length of a strip of n rows, with those that fill it up.
func stripLength(n int) int { return stripWidth * roundUp(n, 8) }

// block is a matrix of coefficients for the vectors of a strip.
type block [8][8]complex128

// adjoint returns the conjugate transpose.
func (a *block) adjoint() (h block) {
	for i, row := range a {
		for j, value := range row {
			h[j][i] = cmplx.Conj(value)
		}
	}
	return h
}

// times returns a·b.
func (a *block) times(b *block) (c block) {
	for i, row := range a {
		for k, value := range row {
			for j := range 8 {
				c[i][j] += value * b[k][j]
			}
		}
	}
	return c
}

// largest returns the size of the largest real or imaginary part.
func (a *block) largest() (size float64) {
	for _, row := range a {
		for _, value := range row {
			size = max(size, math.Abs(real(value)), math.Abs(imag(value)))
		}
	}
	return size
}

// cholesky returns the upper triangular r with rᴴ·r = a, and its inverse. If a holds
// the inner products of some vectors, apart is the least squared sine of the angle between
// one of them and those before it. It is 0 if they are dependent, and r is then unfinished.
func (a *block) cholesky() (r, inverse block, apart float64) {
	apart = 1
	for i := range 8 {
		row := a[i]
		for k := range i {
			for j := i; j < 8; j++ {
				row[j] -= cmplx.Conj(r[k][i]) * r[k][j]
			}
		}
		pivot := real(row[i])
		if !(pivot > 0) {
			return r, inverse, 0
		}
		apart, row[i] = min(apart, pivot/real(a[i][i])), complex(pivot, 0)
		scale := complex(1/math.Sqrt(pivot), 0)
		for j := i; j < 8; j++ {
			r[i][j] = row[j] * scale
		}
		inverse[i][i] = scale
		for above := range i {
			for k := above; k < i; k++ {
				inverse[above][i] -= inverse[above][k] * r[k][i] * scale
			}
		}
	}
	return r, inverse, apart
}

// stripTile returns the shape of the tiles that a product of strips is cut into.
func stripTile() (rows, columns int) {
	rows, columns = simd.TileSize()
	return rows, columns * 2 / 3
}

// innerProducts returns xᴴ·y for two strips.
func innerProducts(x, y []float64) (c block) {
	const cachedRows = 128 // of both strips, in a first-level cache
	var parts [stripWidth * stripWidth]float64
	height, width := stripTile()
	for at := 0; at < len(x); at += cachedRows * stripWidth {
		rows := min(cachedRows, (len(x)-at)/stripWidth)
		for i := 0; i < stripWidth; i += height {
			for j := 0; j < stripWidth; j += width {
				simd.Tile(height, width, rows, 1, x[at+i:], 1, stripWidth, y[at+j:], stripWidth,
					parts[i*stripWidth+j:], stripWidth)
			}
		}
	}
	for i := range 8 {
		re, im := parts[i*stripWidth:], parts[(i+8)*stripWidth:]
		for j := range 8 {
			c[i][j] = complex(re[j]+im[j+8], re[j+8]-im[j])
		}
	}
	return c
}

// addProduct adds alpha·x·c to the strip dst, which is not x.
func addProduct(dst []float64, alpha float64, x []float64, c *block) {
	var form [stripWidth * stripWidth]float64 // the real form of c
	for i, row := range c {
		for j, value := range row {
			put(simd.Complex, form[i*stripWidth:], j, value)
			put(simd.Complex, form[(i+8)*stripWidth:], j, complex(-imag(value), real(value)))
		}
	}
	height, width := stripTile()
	for at := 0; at < len(x); at += height * stripWidth {
		for j := 0; j < stripWidth; j += width {
			simd.Tile(height, width, stripWidth, alpha, x[at:], stripWidth, 1, form[j:], stripWidth,
				dst[at+j:], stripWidth)
		}
	}
}
