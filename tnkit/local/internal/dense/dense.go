// Package dense holds the small dense-matrix tools that the local methods share.
package dense

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// Epsilon is the spacing of float64 at 1.
const Epsilon = 0x1p-52

// Negligible is a size below which a number's square is near underflow. Beside
// numbers of size 1 it counts as zero.
const Negligible = 1e-150

// ErrEigenvalues reports that the QR algorithm failed.
var ErrEigenvalues = errors.New("the eigenvalue iteration did not converge")

// Eigenvalues returns the spectrum of a in the order of ByModulus.
func Eigenvalues(a mat.Matrix) ([]complex128, error) {
	if !Finite(mat.Sum(a)) {
		return nil, linalg.ErrNotFinite
	}
	var eigen mat.Eigen
	if !eigen.Factorize(a, mat.EigenNone) {
		return nil, ErrEigenvalues
	}
	values := eigen.Values(nil)
	slices.SortFunc(values, ByModulus)
	return values, nil
}

// ByModulus orders by descending modulus, then real part, then imaginary part.
// Moduli count to single precision, so that rounding does not order λ and −λ.
func ByModulus(a, b complex128) int {
	return cmp.Or(cmp.Compare(float32(cmplx.Abs(b)), float32(cmplx.Abs(a))),
		cmp.Compare(real(b), real(a)), cmp.Compare(imag(b), imag(a)))
}

// Nearest returns the distance from z to the closest of the values.
func Nearest(z complex128, values []complex128) float64 {
	distance := math.Inf(1)
	for _, v := range values {
		distance = min(distance, cmplx.Abs(v-z))
	}
	return distance
}

// Largest returns the largest magnitude in x.
func Largest(x []float64) float64 { return floats.Norm(x, math.Inf(1)) }

// Divide divides each entry of x. Unlike scaling, it is safe where 1/by would overflow.
func Divide(x []float64, by float64) {
	for i := range x {
		x[i] /= by
	}
}

// Householder overwrites x with the v for which I − vvᵀ maps x to a multiple
// of the first unit vector, and returns that multiple. The entries of x are at
// most about 1, and a length under Negligible counts as zero.
func Householder(x []float64) float64 {
	length := math.Sqrt(linalg.Dot(x, x))
	if length < Negligible {
		clear(x)
		return 0
	}
	length = math.Copysign(length, x[0])
	x[0] += length
	floats.Scale(1/math.Sqrt(length*x[0]), x)
	return -length
}

// ReflectRows applies I − vvᵀ to the last len(v) entries of each row of a.
func ReflectRows(a []float64, width int, v []float64) {
	for end := width; end <= len(a); end += width {
		row := a[end-len(v) : end]
		linalg.Axpy(row, -linalg.Dot(row, v), v)
	}
}

// CombineRows applies I − vvᵀ from the left to the first len(v) rows of a, in
// their last len(work) columns.
func CombineRows(a []float64, width int, v, work []float64) {
	clear(work)
	for i, weight := range v {
		linalg.Axpy(work, weight, a[(i+1)*width-len(work):(i+1)*width])
	}
	for i, weight := range v {
		linalg.Axpy(a[(i+1)*width-len(work):(i+1)*width], -weight, work)
	}
}

// Hessenberg makes the n × n matrix a upper Hessenberg by an orthogonal change
// of basis that keeps the first unit vector. Rows after the n-th are vectors
// that move to the new basis too. It needs 2n numbers of scratch space.
func Hessenberg(a []float64, n int, work []float64) {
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
		a[(k+1)*n+k] = Householder(v)
		CombineRows(a[(k+1)*n:], n, v, work[n:n+len(v)])
		ReflectRows(a, n, v)
	}
}

// Submatrix returns the rows and columns of a that order lists.
func Submatrix(a *mat.Dense, order []int) *mat.Dense {
	sub := mat.NewDense(len(order), len(order), nil)
	for i, from := range order {
		source, row := a.RawRowView(from), sub.RawRowView(i)
		for j, to := range order {
			row[j] = source[to]
		}
	}
	return sub
}

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// CheckFinite returns an error that names the first value that is not finite.
func CheckFinite(what string, values []float64) error {
	for i, v := range values {
		if !Finite(v) {
			return fmt.Errorf("value %d of %s is %g; values must be finite", i, what, v)
		}
	}
	return nil
}

// IsNil reports whether a is nil, a nil pointer, or the transpose of one.
func IsNil(a mat.Matrix) bool {
	if transposed, ok := a.(mat.Transpose); ok {
		return IsNil(transposed.Matrix)
	}
	v := reflect.ValueOf(a)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
