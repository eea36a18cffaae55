package local

import (
	"cmp"
	"errors"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// epsilon is the spacing of float64 at 1.
const epsilon = 0x1p-52

var errEigenvalues = errors.New("the eigenvalue iteration did not converge")

// eigenvalues returns the spectrum of a in the order of byModulus.
func eigenvalues(a mat.Matrix) ([]complex128, error) {
	if !finite(mat.Sum(a)) {
		return nil, linalg.ErrNotFinite
	}
	var eigen mat.Eigen
	if !eigen.Factorize(a, mat.EigenNone) {
		return nil, errEigenvalues
	}
	values := eigen.Values(nil)
	slices.SortFunc(values, byModulus)
	return values, nil
}

// byModulus orders by descending modulus, then real part, then imaginary part.
// Moduli count to single precision, so that rounding does not order λ and −λ.
func byModulus(a, b complex128) int {
	return cmp.Or(cmp.Compare(float32(cmplx.Abs(b)), float32(cmplx.Abs(a))),
		cmp.Compare(real(b), real(a)), cmp.Compare(imag(b), imag(a)))
}

// nearest returns the distance from z to the closest of the values.
func nearest(z complex128, values []complex128) float64 {
	distance := math.Inf(1)
	for _, v := range values {
		distance = min(distance, cmplx.Abs(v-z))
	}
	return distance
}

func largest(x []float64) float64 { return floats.Norm(x, math.Inf(1)) }

// divide is safe where 1/by would overflow.
func divide(x []float64, by float64) {
	for i := range x {
		x[i] /= by
	}
}

// median returns the middle value, the upper one of an even number.
func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// householder overwrites x with the v for which I − vvᵀ maps x to a multiple
// of the first unit vector, and returns that multiple. The entries of x are at
// most about 1, and a length under 1e-150 counts as zero.
func householder(x []float64) float64 {
	length := math.Sqrt(linalg.Dot(x, x))
	if length < 1e-150 {
		clear(x)
		return 0
	}
	length = math.Copysign(length, x[0])
	x[0] += length
	floats.Scale(1/math.Sqrt(length*x[0]), x)
	return -length
}

// reflectRows applies I − vvᵀ to the last len(v) entries of each row of a.
func reflectRows(a []float64, width int, v []float64) {
	for end := width; end <= len(a); end += width {
		row := a[end-len(v) : end]
		linalg.Axpy(row, -linalg.Dot(row, v), v)
	}
}

// combineRows applies I − vvᵀ from the left to the first len(v) rows of a, in
// their last len(work) columns.
func combineRows(a []float64, width int, v, work []float64) {
	clear(work)
	for i, weight := range v {
		linalg.Axpy(work, weight, a[(i+1)*width-len(work):(i+1)*width])
	}
	for i, weight := range v {
		linalg.Axpy(a[(i+1)*width-len(work):(i+1)*width], -weight, work)
	}
}

// hessenberg makes the n × n matrix a upper Hessenberg by an orthogonal change
// of basis that keeps the first unit vector. Rows after the n-th are vectors
// that move to the new basis too. It needs 2n numbers of scratch space.
func hessenberg(a []float64, n int, work []float64) {
	for k := range n - 2 {
		v := work[:n-1-k]
		for i := range v {
			v[i] = a[(k+1+i)*n+k]
		}
		if !slices.ContainsFunc(v[1:], func(x float64) bool { return x != 0 }) {
			continue
		}
		for i := range v {
			a[(k+1+i)*n+k] = 0
		}
		a[(k+1)*n+k] = householder(v)
		combineRows(a[(k+1)*n:], n, v, work[n:n+len(v)])
		reflectRows(a, n, v)
	}
}
