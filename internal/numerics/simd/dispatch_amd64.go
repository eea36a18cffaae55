//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func best() level {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return portable
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512VL:
		return avx2
	}
	return avx512
}

func dot(x, y *float64, n int) float64 {
	if active == avx512 {
		return dotAVX512(x, y, n)
	}
	return dotAVX2(x, y, n)
}

func axpy(y, x *float64, n int, alpha float64) {
	if active == avx512 {
		axpyAVX512(y, x, n, alpha)
	} else {
		axpyAVX2(y, x, n, alpha)
	}
}

func spread(dst, src, mean, scale *float64, pieces, width, step int) {
	if active == avx512 {
		spreadAVX512(dst, src, mean, scale, pieces, width, step)
	} else {
		spreadAVX2(dst, src, mean, scale, pieces, width, step)
	}
}

func lookUp(sums *float64, n int, words *uint64, step int, table *float64) {
	if active == avx512 {
		lookUpAVX512(sums, n, words, step, table)
	} else {
		lookUpAVX2(sums, n, words, step, table)
	}
}

func rotate(z, turns *float64, n int) {
	if active == avx512 {
		rotateAVX512(z, turns, n)
	} else {
		rotateAVX2(z, turns, n)
	}
}

func bisect(t *float64, blocks int, rank *int64, out, minors *float64, powers *uint64, first float64, halvings int) {
	if active == avx512 {
		bisectAVX512(t, blocks, rank, out, minors, powers, first, halvings)
	} else {
		bisectAVX2(t, blocks, rank, out, minors, powers, first, halvings)
	}
}

func gather(y, x *float64, rows *int32, n int, columns *int32, values *complex128, alpha, beta, gamma float64) {
	if active == avx512 {
		gatherAVX512(y, x, rows, n, columns, values, alpha, beta, gamma)
	} else {
		gatherAVX2(y, x, rows, n, columns, values, alpha, beta, gamma)
	}
}

type tileKernel = func(k int, a *float64, aRow, aStep int, b *float64, bStep int, c *float64, cRow int, alpha float64)

// tiles is indexed by level, rows/4 and columns/4.
var tiles = [...][3][7]tileKernel{
	avx2: {1: {1: tile4x4AVX2, 2: tile4x8AVX2, 3: tile4x12AVX2}},
	avx512: {
		1: {2: tile4x8AVX512, 4: tile4x16AVX512, 6: tile4x24AVX512},
		2: {2: tile8x8AVX512, 4: tile8x16AVX512, 6: tile8x24AVX512},
	},
}

func tile(
	rows, columns, k int,
	alpha float64,
	a *float64,
	aRow, aStep int,
	b *float64,
	bStep int,
	c *float64,
	cRow int,
) {
	tiles[active][rows/4][columns/4](k, a, aRow, aStep, b, bStep, c, cRow, alpha)
}

func reduce(k Packing, a, v, w, u, p, q *float64, from, to int) {
	switch {
	case active == avx512 && k == Real:
		reduceRealAVX512(a, v, w, u, p, q, from, to)
	case active == avx512:
		reduceComplexAVX512(a, v, w, u, p, q, from, to)
	case k == Real:
		reduceRealAVX2(a, v, w, u, p, q, from, to)
	default:
		reduceComplexAVX2(a, v, w, u, p, q, from, to)
	}
}

// counts returns how many of the n words it has dealt with.
func counts(n int, a *uint64, aRow int, b *uint64, bRow int, out *[16]uint64) (done int) {
	switch {
	case active == portable || n < 8:
		return 0
	case active == avx512 && cpu.X86.HasAVX512VPOPCNTDQ:
		countsAVX512(n, a, aRow, b, bRow, out)
		return n &^ 7
	}
	countsAVX2(n, a, aRow, b, bRow, out)
	return n &^ 3
}

func innerProducts(dst, src *float64, start *int, n int, index *int32, weight *float64) {
	if active == avx512 {
		innerProductsAVX512(dst, src, start, n, index, weight)
	} else {
		innerProductsAVX2(dst, src, start, n, index, weight)
	}
}

func outerProducts(dst, src *float64, start *int, n int, index *int32, weight *float64) {
	if active == avx512 {
		outerProductsAVX512(dst, src, start, n, index, weight)
	} else {
		outerProductsAVX2(dst, src, start, n, index, weight)
	}
}
