package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A reflection is I − u·uᵀ, where u is zero or has length √2. They are applied
// this many at a time, as matrix products.
const reflectionBlock = 32

// Norm returns the Euclidean length of x, even if its square is out of range.
func Norm(x []float64) float64 {
	if length := math.Sqrt(Dot(x, x)); length > leastSquarable && length < 1/leastSquarable {
		return length
	}
	return floats.Norm(x, 2)
}

// makeReflection replaces x with the u that maps it to beta times the first
// unit vector.
func makeReflection(x []float64) (beta float64) {
	length := Norm(x)
	if length < leastDivisor {
		clear(x)
		return 0
	}
	beta = -math.Copysign(length, x[0])
	x[0] -= beta
	floats.Scale(1/math.Sqrt(length)/math.Sqrt(math.Abs(x[0])), x)
	return beta
}

// reflectionWeights takes the products of reflections, the rows of u, with some
// vectors, one to a column of c. It replaces them with the multiples of those
// rows that the vectors lose when reflected by each in turn.
func reflectionWeights(c, u *mat.Dense, lastFirst bool) {
	overlap := Mul(u, u.T())
	n, _ := u.Dims()
	for step := range n {
		i, earlier := step, span{0, step}
		if lastFirst {
			i, earlier = n-1-step, span{n - step, step}
		}
		for j := earlier.first; j < earlier.first+earlier.n; j++ {
			Axpy(c.RawRowView(i), -overlap.At(i, j), c.RawRowView(j))
		}
	}
}

// reflectColumns reflects the columns of z by the rows of u, the last row first.
func reflectColumns(z, u *mat.Dense) {
	c := Mul(u, z)
	reflectionWeights(c, u, true)
	MulAdd(z, -1, u.T(), c)
}

// reflections holds one to a row, with zeros below the diagonal.
type reflections struct{ *mat.Dense }

// apply multiplies z from the left by the product of the reflections, in their
// order. If z is upper triangular, saying so saves the work on its zeros.
func (r reflections) apply(ctx context.Context, z *mat.Dense, triangular bool) error {
	count, n := r.Dims()
	_, k := z.Dims()
	last := roundUp(count, reflectionBlock) - reflectionBlock
	for first := last; first >= 0 && ctx.Err() == nil; first -= reflectionBlock {
		column := 0
		if triangular {
			column = first
		}
		reflectColumns(view(z, first, n, column, k), view(r.Dense, first, min(first+reflectionBlock, count), first, n))
	}
	return ctx.Err()
}

// view returns rows i to k−1 and columns j to l−1 of a, in place.
func view(a *mat.Dense, i, k, j, l int) *mat.Dense { return a.Slice(i, k, j, l).(*mat.Dense) }
