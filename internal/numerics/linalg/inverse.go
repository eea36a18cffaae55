package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
)

// inverseIteration returns the eigenvectors of a normalised tridiagonal t for
// some of its eigenvalues, and leaves t as it is. It returns nil if they do not
// come out accurate, which can happen within tight clusters.
func (t band) inverseIteration(values []float64) *mat.Dense {
	// Three solves suffice, as the values are exact to rounding. Orthogonalising twice
	// removes what rounding leaves the first time. The bounds accept rounding error only.
	const solves, passes, mostResidual, mostOverlap = 3, 2, 16 * epsilon, 64 * epsilon
	n, random := len(t.d), rng.New(0, 0)
	vectors, work := mat.NewDense(len(values), n, nil), make([][3]float64, n)
	for i, value := range values {
		x := vectors.RawRowView(i)
		fillRandom(random, x)
		for range solves {
			t.solveShifted(x, value, work)
			for range passes {
				for j := range i {
					Axpy(x, -Dot(x, vectors.RawRowView(j)), vectors.RawRowView(j))
				}
			}
			floats.Scale(1/math.Sqrt(Dot(x, x)), x)
		}
		if !(t.residual(x, value) < mostResidual) {
			return nil
		}
		for j := range i {
			if math.Abs(Dot(x, vectors.RawRowView(j))) > mostOverlap {
				return nil
			}
		}
	}
	return copyOf(vectors.T())
}

// residual returns ‖t·x − value·x‖.
func (t band) residual(x []float64, value float64) float64 {
	sum := 0.0
	for i := range x {
		r := (t.d[i] - value) * x[i]
		if i > 0 {
			r += t.e[i-1] * x[i-1]
		}
		if i+1 < len(x) {
			r += t.e[i] * x[i+1]
		}
		sum += r * r
	}
	return math.Sqrt(sum)
}

// solveShifted replaces x with (t − value)⁻¹·x, by elimination with row
// exchanges. Pivots are kept away from zero. The rows of the factor go in upper.
func (t band) solveShifted(x []float64, value float64, upper [][3]float64) {
	n, row := len(x), [3]float64{t.d[0] - value, t.e[0]}
	for i := range n {
		var next [3]float64
		if i+1 < n {
			next = [3]float64{t.e[i], t.d[i+1] - value, t.e[i+1]}
			if math.Abs(next[0]) > math.Abs(row[0]) {
				row, next, x[i], x[i+1] = next, row, x[i+1], x[i]
			}
		}
		inverse := 1 / math.Copysign(max(math.Abs(row[0]), epsilon), row[0])
		factor := next[0] * inverse
		if i+1 < n {
			x[i+1] -= factor * x[i]
		}
		upper[i] = [3]float64{inverse, row[1], row[2]}
		row = [3]float64{next[1] - factor*row[1], next[2] - factor*row[2]}
	}
	var first, second float64 // the two entries that follow
	for i := n - 1; i >= 0; i-- {
		x[i] = (x[i] - upper[i][1]*first - upper[i][2]*second) * upper[i][0]
		first, second = x[i], first
	}
}
