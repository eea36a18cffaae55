package linalg

import (
	"context"
	"math"
	"slices"
)

// density estimates how many eigenvalues of a matrix lie above a level, by stochastic
// Lanczos quadrature (Lin, Saad and Yang, "Approximating spectral densities of large
// matrices"). It runs the Lanczos method on a random strip as if that were one long
// vector. It guides the choice of a transform, and no result depends on its being right.
type density struct {
	matrix       *banded
	x, before    []float64 // the last two Lanczos vectors, not normalised
	length, last float64   // their lengths
	t            band
}

// node is a point of the quadrature, which stands for weight eigenvalues. By the inequalities
// of Chebyshev, Markov and Stieltjes, those above it number above, give or take half that.
type node struct{ value, above, weight float64 }

// newDensity starts from the random strip x. It overwrites that and the spare one.
func newDensity(matrix *banded, x, spare []float64) *density {
	return &density{matrix: matrix, x: x, before: spare, length: math.Sqrt(Dot(x, x)), last: math.Inf(1)}
}

// refine returns the nodes after so many steps in all, descending. They are fewer if the
// matrix has fewer distinct eigenvalues, and nil if they cannot be found or ctx ends.
func (d *density) refine(ctx context.Context, steps int) []node {
	const breakdown = 1e-8
	for len(d.t.d) < steps && d.length > breakdown {
		if ctx.Err() != nil {
			return nil
		}
		x, y := d.x, d.before
		d.matrix.rows.Apply(y, x, 1/d.length, 0, -d.length/d.last)
		along := Dot(x, y) / d.length
		Axpy(y, -along/d.length, x)
		d.x, d.before, d.length, d.last = y, x, math.Sqrt(Dot(y, y)), d.length
		d.t.d, d.t.e = append(d.t.d, along), append(d.t.e, d.length)
	}
	steps = len(d.t.d)
	values, t := make([]float64, steps), band{slices.Clone(d.t.d), slices.Clone(d.t.e)}
	t.e[steps-1] = 0
	if t.largest(values, make([]float64, 2*(steps+7))) != nil {
		return nil
	}
	nodes, above := make([]node, steps), 0.0
	for i, value := range values {
		weight := float64(d.matrix.n) * d.share(value)
		nodes[i], above = node{value, above + weight/2, weight}, above+weight
	}
	return nodes
}

// share returns the weight of a node as a share of all, by Christoffel's formula: it is
// one over the sum of the squares of the orthonormal polynomials there.
func (d *density) share(value float64) float64 {
	sum, p, before, left := 0.0, 1.0, 0.0, 0.0
	for i, right := range d.t.e {
		if sum += p * p; sum > 1/epsilon {
			break
		}
		p, before, left = ((value-d.t.d[i])*p-left*before)/right, p, right
	}
	return 1 / sum
}
