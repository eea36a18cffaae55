//go:build !amd64 || purego

package simd

func best() level { return portable }

func counts(int, *uint64, int, *uint64, int, *[16]uint64) (done int) { return 0 }

// The rest are never called, since the level stays portable.

func dot(x, y *float64, n int) float64 { return 0 }

func axpy(y, x *float64, n int, alpha float64) {}

func spread(dst, src, mean, scale *float64, pieces, width, step int) {}

func interleaveAVX2(dst *float64, step int, src *float64, srcRow int, mean, scale *float64, n int) {}

func prefetch(x *float64, n int) {}

func lookUp(sums *float64, n int, words *uint64, step int, table *float64) {}

func rotate(z, turns *float64, n int) {}

func bisect(t *float64, blocks int, rank *int64, out, minors *float64, powers *uint64, first float64, halvings int) {
}

func gather(y, x *float64, rows *int32, n int, columns *int32, values *complex128, alpha, beta, gamma float64) {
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
}

func reduce(k Packing, a, v, w, u, p, q *float64, from, to int) {}

func innerProducts(dst, src *float64, start *int, n int, index *int32, weight *float64) {}

func outerProducts(dst, src *float64, start *int, n int, index *int32, weight *float64) {}
