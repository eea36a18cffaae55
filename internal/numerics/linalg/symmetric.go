package linalg

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// ErrNotFinite is returned for a matrix that holds NaN or an infinity.
var ErrNotFinite = errors.New("the values are too large to compute with, or not numbers")

// magnitude returns a power of two that is near the largest entry of a.
func magnitude(a *mat.Dense) (float64, error) {
	var most uint64 // the bits of positive numbers are in their order, with NaN last
	for i := range a.RawMatrix().Rows {
		for _, v := range a.RawRowView(i) {
			most = max(most, math.Float64bits(v)&^(1<<63))
		}
	}
	if most >= math.Float64bits(math.Inf(1)) {
		return 0, ErrNotFinite
	}
	return powerAbove(math.Float64frombits(most)), nil
}

// SymEigen returns all eigenvalues of the symmetric matrix a, descending, and
// the eigenvectors of the first k as columns, or nil if k is 0. It takes the
// lower triangle for the whole. Errors are of the order of 1e-16 ‖a‖.
func SymEigen(ctx context.Context, a *mat.Dense, k int) (values []float64, vectors *mat.Dense, err error) {
	return symEigen(ctx, a, a.RawMatrix().Rows, k)
}

// symEigen is [SymEigen] with only the count largest values.
func symEigen(ctx context.Context, a *mat.Dense, count, k int) (values []float64, vectors *mat.Dense, err error) {
	scale, err := magnitude(a)
	if err != nil {
		return nil, nil, err
	}
	n, _ := a.Dims()
	var h hermitian
	h.reset(n, simd.Real)
	for i := range n {
		row := h.row(i)
		Axpy(row, 1/scale, a.RawRowView(i)[:i+1])
		for j := i &^ 7; j < i; j++ {
			h.row(j)[i] = row[j]
		}
	}
	if k == 0 {
		values = make([]float64, count)
		err = h.largest(ctx, values)
	} else {
		values, vectors, err = h.eigen(ctx, count, k)
	}
	if err != nil {
		return nil, nil, err
	}
	floats.Scale(scale, values)
	if math.IsInf(floats.Norm(values, math.Inf(1)), 0) {
		return nil, nil, ErrNotFinite
	}
	return values, vectors, nil
}

// SymLeading returns the k largest eigenpairs of the symmetric matrix a by the
// quickest route.
func SymLeading(ctx context.Context, a *mat.Dense, k int) (values []float64, vectors *mat.Dense, err error) {
	const lanczosOrder = 1100 // below it, the direct route is the quicker
	if n, _ := a.Dims(); k > 0 && n > max(lanczosOrder, 4*basisSize(k)) {
		// Give up after about the work of the direct route.
		op := func(dst, src *mat.Dense) { MulAdd(dst, 1, a, src) }
		values, vectors, err = lanczos(ctx, op, n, k, blockSize(k), 2*n/3)
		if !errors.Is(err, errNoConvergence) {
			return values, vectors, err
		}
	}
	return symEigen(ctx, a, k, k)
}
