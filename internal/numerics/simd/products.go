package simd

import (
	"math/bits"

	"gonum.org/v1/gonum/floats"
)

// Dot returns the inner product of x and the start of y.
func Dot(x, y []float64) float64 {
	y = y[:len(x)]
	if active == portable || len(x) == 0 {
		return floats.Dot(x, y)
	}
	return dot(&x[0], &y[0], len(x))
}

// Axpy adds alpha·x to the start of dst.
func Axpy(dst []float64, alpha float64, x []float64) {
	dst = dst[:len(x)]
	if active == portable || len(x) == 0 {
		floats.AddScaled(dst, alpha, x)
		return
	}
	axpy(&dst[0], &x[0], len(x), alpha)
}

// TileSize returns the largest shape that [Tile] takes.
func TileSize() (rows, columns int) {
	if active == avx512 {
		return 8, 24
	}
	return 4, 12
}

// Tile adds alpha·A·B to the rows × columns matrix C, where A has k columns,
// A(i,p) = a[i·aRow + p·aStep], B(p,j) = b[p·bStep + j] and C(i,j) = c[i·cRow + j].
// Rows is a multiple of 4, and columns of a third of the most that fit.
func Tile(
	rows, columns, k int,
	alpha float64,
	a []float64,
	aRow, aStep int,
	b []float64,
	bStep int,
	c []float64,
	cRow int,
) {
	_, _, _ = a[(rows-1)*aRow+(k-1)*aStep], b[(k-1)*bStep+columns-1], c[(rows-1)*cRow+columns-1]
	if active != portable {
		tile(rows, columns, k, alpha, &a[0], 8*aRow, 8*aStep, &b[0], 8*bStep, &c[0], 8*cRow)
		return
	}
	for i := 0; i < rows; i += 2 {
		for j := 0; j < columns; j += 4 {
			var s0, s1, s2, s3, t0, t1, t2, t3 float64
			for p, ia, ib := 0, i*aRow, j; p < k; p, ia, ib = p+1, ia+aStep, ib+bStep {
				x, y, row := a[ia], a[ia+aRow], b[ib:ib+4:ib+4]
				s0, s1, s2, s3 = s0+x*row[0], s1+x*row[1], s2+x*row[2], s3+x*row[3]
				t0, t1, t2, t3 = t0+y*row[0], t1+y*row[1], t2+y*row[2], t3+y*row[3]
			}
			for at, sum := range [...]float64{s0, s1, s2, s3, t0, t1, t2, t3} {
				c[(i+at/4)*cRow+j+at%4] += alpha * sum
			}
		}
	}
}

// Counts sets out[4i+j] to the number of bits that the n words at a[i·aRow]
// share with those at b[j·bRow], for i and j below 4.
func Counts(out *[16]uint64, n int, a []uint64, aRow int, b []uint64, bRow int) {
	_, _ = a[3*aRow+n-1], b[3*bRow+n-1]
	*out = [16]uint64{}
	done := counts(n, &a[0], 8*aRow, &b[0], 8*bRow, out)
	if done == n {
		return
	}
	b0, b1, b2, b3 := b[done:n], b[bRow:][done:n], b[2*bRow:][done:n], b[3*bRow:][done:n]
	for i := range 4 {
		var s0, s1, s2, s3 int
		for p, word := range a[i*aRow:][done:n] {
			s0 += bits.OnesCount64(word & b0[p])
			s1 += bits.OnesCount64(word & b1[p])
			s2 += bits.OnesCount64(word & b2[p])
			s3 += bits.OnesCount64(word & b3[p])
		}
		for j, sum := range [...]int{s0, s1, s2, s3} {
			out[4*i+j] += uint64(sum)
		}
	}
}

// Spread writes (src[j] − mean[j])·scale[j] to dst in pieces of the given width,
// which start step apart.
func Spread(dst, src, mean, scale []float64, width, step int) {
	mean, scale = mean[:len(src)], scale[:len(src)]
	j, at := 0, 0
	if lanes := 4 * int(active); lanes > 0 && width&(lanes-1) == 0 && width <= len(src) {
		pieces := len(src) / width
		_ = dst[(pieces-1)*step+width-1]
		spread(&dst[0], &src[0], &mean[0], &scale[0], pieces, 8*width, 8*step)
		j, at = pieces*width, pieces*step
	}
	for ; j < len(src); at += step {
		for to := range dst[at : at+min(width, len(src)-j)] {
			dst[at+to] = (src[j] - mean[j]) * scale[j]
			j++
		}
	}
}

// Interleave transposes four rows of src, which start srcRow apart. It writes
// (src[i·srcRow + j] − mean[j])·scale[j] to dst[j·step + i], for each j of mean.
func Interleave(dst []float64, step int, src []float64, srcRow int, mean, scale []float64) {
	n, j := len(mean), 0
	_, _, _ = dst[(n-1)*step+3], src[3*srcRow+n-1], scale[n-1]
	if active != portable {
		interleaveAVX2(&dst[0], 8*step, &src[0], 8*srcRow, &mean[0], &scale[0], n)
		j = n &^ 3
	}
	for a, b, c, d := src[:n], src[srcRow:][:n], src[2*srcRow:][:n], src[3*srcRow:][:n]; j < n; j++ {
		m, s, to := mean[j], scale[j], (*[4]float64)(dst[j*step:])
		to[0], to[1], to[2], to[3] = (a[j]-m)*s, (b[j]-m)*s, (c[j]-m)*s, (d[j]-m)*s
	}
}

// Prefetch starts to load x into the cache, and does not wait for it.
func Prefetch(x []float64) {
	if active != portable && len(x) > 0 {
		prefetch(&x[0], len(x))
	}
}

// LookUp adds to row i of sums, for each nibble p of words[i·step], the row of
// table whose number is 16p plus that nibble. Rows are [Strip] long.
func LookUp(sums []float64, words []uint64, step int, table *[256 * Strip]float64) {
	n := len(sums) / Strip
	_ = words[(n-1)*step]
	if active != portable {
		lookUp(&sums[0], n, &words[0], 8*step, &table[0])
		return
	}
	for i := range n {
		sum := (*[Strip]float64)(sums[i*Strip:])
		for p, word := 0, words[i*step]; word != 0; p, word = p+16, word>>4 {
			for j, v := range (*[Strip]float64)(table[(p+int(word&15))*Strip:]) {
				sum[j] += v
			}
		}
	}
}
