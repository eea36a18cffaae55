package linalg

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// Small complex matrices are kept in their real form, which acts on rows in
// complex packing from the right: a + ib is spread over [a b; −b a].
func putReal(a *mat.Dense, i, j int, value complex128) {
	put(simd.Complex, a.RawRowView(simd.Complex.Index(i)), j, value)
	put(simd.Complex, a.RawRowView(simd.Complex.Index(i)+8), j, 1i*value)
}

// complexInner turns the products xᵀ·y of real and imaginary parts into the
// real form of xᴴ·y, in place.
func complexInner(a *mat.Dense) *mat.Dense {
	rows, columns := a.Dims()
	for i := range rows / 2 {
		re, im := a.RawRowView(simd.Complex.Index(i)), a.RawRowView(simd.Complex.Index(i)+8)
		for j := range columns / 2 {
			putReal(a, i, j, get(simd.Complex, re, j)-1i*get(simd.Complex, im, j))
		}
	}
	return a
}

// complexEigen decomposes a Hermitian matrix. It and its vectors are in real form.
func complexEigen(ctx context.Context, a *mat.Dense) (values []float64, vectors *mat.Dense, err error) {
	var h hermitian
	n := a.RawMatrix().Rows / 2
	h.reset(n, simd.Complex)
	for i := range n {
		row := a.RawRowView(simd.Complex.Index(i))
		for j := range i {
			h.set(i, j, get(simd.Complex, row, j))
		}
		h.set(i, i, complex(row[simd.Complex.Index(i)], 0))
	}
	values, packed, err := h.eigen(ctx, n, n)
	if err != nil {
		return nil, nil, err
	}
	vectors = mat.NewDense(2*n, 2*n, nil)
	for i := range n {
		im := packed.RawRowView(simd.Complex.Index(i) + 8)
		for j, re := range packed.RawRowView(simd.Complex.Index(i)) {
			putReal(vectors, i, j, complex(re, im[j]))
		}
	}
	return values, vectors, nil
}
