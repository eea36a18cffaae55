package linalg

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/simd"
)

const (
	epsilon = 0x1p-53
	// The square of a length below leastSquarable, or above its inverse, may leave the
	// range of a float.
	leastSquarable = 1e-140
	// A length below leastDivisor is near the denormal numbers, and counts as zero.
	leastDivisor = 1e-290
	// The QR iteration takes two or three steps for an eigenvalue, and gives up at stepsPerValue.
	stepsPerValue = 50
	// From bisectOrder rows on, bisection and inverse iteration find up to a quarter of
	// the eigenvectors sooner than the QR iteration does.
	bisectOrder = 50
)

var errNoConvergence = errors.New("the eigenvalues did not converge")

// band is a symmetric tridiagonal or an upper bidiagonal matrix, with d on the
// diagonal and e[i] between i and i+1. Its methods overwrite it.
type band struct{ d, e []float64 }

// normalise divides t by a power of two that brings its eigenvalues within ±1,
// and returns that. It is 0 for the zero matrix.
func (t band) normalise() (scale float64) {
	bound, left := 0.0, 0.0
	for i, d := range t.d {
		right := math.Abs(t.e[i])
		if sum := left + math.Abs(d) + right; sum > bound {
			bound = sum
		}
		left = right
	}
	if bound == 0 {
		return 0
	}
	scale = powerAbove(bound)
	for i := range t.d {
		t.d[i] /= scale
		t.e[i] /= scale
	}
	return scale
}

// powerAbove returns the least power of two above x, within the normal numbers.
func powerAbove(x float64) float64 {
	_, exponent := math.Frexp(x)
	return math.Ldexp(1, min(max(exponent, -1022), 1023))
}

// iterate calls step on the last block of t whose couplings are not negligible, until t
// is diagonal. It must be normalised.
func (t band) iterate(step func(first, last int)) error {
	for last, left := len(t.d)-1, stepsPerValue*len(t.d); last > 0; {
		first := last
		for first > 0 && math.Abs(t.e[first-1]) > epsilon/2 {
			first--
		}
		if first > 0 {
			t.e[first-1] = 0
		}
		if first == last {
			last--
			continue
		}
		left--
		if left < 0 {
			return errNoConvergence
		}
		step(first, last)
	}
	return nil
}

// wilkinson returns the eigenvalue of [a b; b c] that is nearer to c.
func wilkinson(a, b, c float64) float64 {
	half := (a - c) / 2
	return c - b*b/(half+math.Copysign(math.Sqrt(half*half+b*b), half))
}

// diagonalise runs the implicit QR iteration on a tridiagonal t.
func (t band) diagonalise(record *rotations) error {
	d, e := t.d, t.e
	return t.iterate(func(first, last int) {
		record.begin(first, last)
		x, bulge := d[first]-wilkinson(d[last-1], e[last-1], d[last]), e[first]
		for i := first; i < last; i++ {
			c, s, length := record.turn(x, bulge)
			if i > first {
				e[i-1] = length
			}
			mixed := s*(d[i+1]-d[i]) + 2*c*e[i]
			d[i] += s * mixed
			d[i+1] -= s * mixed
			x, bulge = c*mixed-e[i], s*e[i+1]
			e[i], e[i+1] = x, c*e[i+1]
		}
	})
}

// descending returns the order that sorts values from the largest down, and
// applies it, multiplying them by scale.
func descending(values []float64, scale float64) []int {
	order, unsorted := make([]int, len(values)), slices.Clone(values)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	for i, from := range order {
		values[i] = unsorted[from] * scale
	}
	return order
}

// eigen returns the count largest eigenvalues of a tridiagonal t, descending, and
// the vectors of the first k of those.
func (t band) eigen(ctx context.Context, count, k int) (values []float64, vectors *mat.Dense, err error) {
	n, scale := len(t.d), t.normalise()
	if n >= bisectOrder && k <= n/4 {
		values = make([]float64, count)
		if err := (band{slices.Clone(t.d), slices.Clone(t.e)}).largest(values, make([]float64, 2*(n+7))); err != nil {
			return nil, nil, err
		}
		if vectors = t.inverseIteration(values[:k]); vectors != nil {
			floats.Scale(scale, values)
			return values, vectors, nil
		}
	}
	record := new(rotations)
	if err := t.diagonalise(record); err != nil {
		return nil, nil, err
	}
	vectors, err = record.columns(ctx, n, descending(t.d, scale)[:k])
	return slices.Clone(t.d[:count]), vectors, err
}

// largest fills out with the largest eigenvalues of a tridiagonal t, descending.
// It needs 2(n+7) numbers of space.
func (t band) largest(out, space []float64) error {
	scale := t.normalise()
	if !simd.Vectorised() || len(t.d) <= 4 {
		err := t.diagonalise(nil)
		descending(t.d, scale)
		copy(out, t.d)
		return err
	}
	space = space[:2*roundUp(len(t.d), 8)]
	for i := 0; i < len(space); i += 2 {
		space[i], space[i+1] = 2, simd.MinCoupling // padding, above all eigenvalues
	}
	left := 0.0
	for i, d := range t.d {
		space[2*i], space[2*i+1], left = -d, max(left*left, simd.MinCoupling), t.e[i]
	}
	simd.Bisect(out, space)
	for i := range out {
		out[i] = 0 - out[i]*scale // unlike a negation, this gives no −0
	}
	return nil
}
