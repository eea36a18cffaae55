package linalg

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// QR returns the thin factorisation a = q·r. With p = min(m, n) for an m × n
// matrix, q is m × p with orthonormal columns and r is p × n, upper triangular.
func QR(a mat.Matrix) (q, r *mat.Dense) {
	h, r := householder(a)
	p, m := h.Dims()
	q = mat.NewDense(m, p, nil)
	for i := range p {
		q.Set(i, i, 1)
	}
	_ = h.apply(context.Background(), q, true) // only the context can fail it
	return q, r
}

// R returns the r of [QR] alone, at half the cost.
func R(a mat.Matrix) *mat.Dense {
	_, r := householder(a)
	return r
}

// householder returns r and the reflections whose product is the q of [QR].
func householder(a mat.Matrix) (reflections, *mat.Dense) {
	m, n := a.Dims()
	p := min(m, n)
	columns, r := copyOf(a.T()), mat.NewDense(p, n, nil)
	// finish moves the top of column j, which later reflections leave alone, to r.
	finish := func(j, rows int) {
		column := columns.RawRowView(j)
		for i := range rows {
			r.Set(i, j, column[i])
			column[i] = 0
		}
	}
	for first := 0; first < p; first += reflectionBlock {
		next := min(first+reflectionBlock, p)
		end := next // the columns up to here are reflected one by one
		if (n-next)*(m-first) < 1<<13 {
			end = n
		}
		for i := first; i < next; i++ {
			finish(i, i)
			u := columns.RawRowView(i)[i:]
			r.Set(i, i, makeReflection(u))
			for j := i + 1; j < end; j++ {
				x := columns.RawRowView(j)[i:]
				Axpy(x, -Dot(u, x), u)
			}
		}
		if end < n {
			u, rest := view(columns, first, next, first, m), view(columns, next, n, first, m)
			c := copyOf(Mul(rest, u.T()).T())
			reflectionWeights(c, u, false)
			MulAdd(rest, -1, c.T(), u)
		}
	}
	for j := p; j < n; j++ {
		finish(j, p)
	}
	return reflections{view(columns, 0, p, 0, m)}, r
}
