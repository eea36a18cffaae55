package cluster

import (
	"cmp"
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/kmeans"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/gap"
	"github.com/tnkit/tnkit/tnkit/local/internal/sparse"
)

const (
	// minGap is the narrowest spectral gap that marks a number of clusters. Sparse
	// random graphs of a few hundred vertices have gaps of up to about this width.
	minGap = 0.05
	// spareVectors are iterated beside the wanted ones, which then converge faster.
	spareVectors = 3
	// filterRounds polynomials of filterDegree raise an eigenvector that lies minGap
	// above the rest by a factor of over 10⁴ against them.
	filterRounds, filterDegree = 4, 10
	// restarts is the number of runs of k-means, of which the best is kept.
	restarts = 10
)

// spectralGroups divides the largest part by k-means on the leading eigenvectors
// of I − L, with each vertex's row scaled to length 1 (Ng, Jordan and Weiss, "On
// spectral clustering: analysis and an algorithm"). Every other part is one group.
// A count of 0 stands for the number of eigenvalues before the spectral gap.
func (g *graph) spectralGroups(ctx context.Context, count int, seed uint64) ([]int, error) {
	weights := g.weights.Restricted(g.core)
	values, vectors, err := leading(ctx, weights.Normalised(0), max(count, gap.MaxCount)+1, seed)
	if err != nil {
		return nil, err
	}
	beforeGap, width := gap.Count(len(values), func(i int) float64 { return 1 - values[i] })
	if width < minGap || values[beforeGap-1] <= 0 { // a cluster keeps more of its weight than it gives away
		beforeGap = 1
	}
	count = cmp.Or(count, beforeGap)
	if count != beforeGap {
		// Without a gap the slowest eigenvectors sit on a few loosely attached
		// vertices. Adding the mean degree to each degree prevents that (Qin and Rohe,
		// "Regularized spectral clustering under the degree-corrected stochastic blockmodel").
		meanDegree := floats.Sum(weights.Value) / float64(weights.Len())
		if _, vectors, err = leading(ctx, weights.Normalised(meanDegree), count, seed); err != nil {
			return nil, err
		}
	}
	points := mat.DenseCopyOf(vectors.Slice(0, len(g.core), 0, count))
	for i := range g.core {
		row := points.RawRowView(i)
		dense.Divide(row, cmp.Or(floats.Norm(row, 2), 1))
	}
	groups := make([]int, len(g.part))
	for i, group := range kmeans.Fit(points, count, restarts, seed).Groups {
		groups[g.core[i]] = group
	}
	return number(g, func(v int) int { return groups[v] }), nil
}

// leading estimates up to count of the largest eigenpairs of a symmetric matrix
// of norm 1 at most, by Chebyshev-filtered subspace iteration. Unlike
// [linalg.Leading] it does a fixed amount of work, and so spends none on telling
// apart the crowded eigenvalues after the gap.
func leading(ctx context.Context, a *sparse.Matrix, count int, seed uint64) ([]float64, *mat.Dense, error) {
	n := a.Len()
	width := min(count+spareVectors, n)
	const copies = 6 // of the block, in the filter and the QR factorisation
	remedy := "keep fewer nodes"
	if count > gap.MaxCount+1 {
		remedy = "set fewer clusters"
	}
	if err := limit.Memory(copies*8*float64(n)*float64(width), "the eigenvectors", remedy); err != nil {
		return nil, nil, err
	}
	x := mat.NewDense(n, width, local.RandomState(n*width, seed))
	for round := 0; ; round++ {
		basis, _ := linalg.QR(x)
		x.Zero()
		multiply(x, a, basis)
		values, rotation, err := linalg.SymEigen(ctx, linalg.Mul(basis.T(), x), width)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		x = linalg.Mul(basis, rotation)
		if round == filterRounds || width == n {
			return values[:min(count, n)], x, nil
		}
		x = filter(a, x, max(values[width-1], 0))
	}
}

// filter multiplies x by the Chebyshev polynomial in a that is small on the
// eigenvalues from −1 to cut and grows fastest above them. It overwrites x.
func filter(a *sparse.Matrix, x *mat.Dense, cut float64) *mat.Dense {
	centre, radius := (cut-1)/2, (cut+1)/2
	rows, columns := x.Dims()
	previous := mat.NewDense(rows, columns, nil)
	for degree := range filterDegree {
		// T(d+1) = 2 y T(d) − T(d−1) and T(1) = y T(0), where y = (a − centre)/radius.
		next, factor := previous.RawMatrix().Data, 2/radius
		if degree == 0 {
			factor = 1 / radius
		}
		floats.Scale(-1/factor, next)
		linalg.Axpy(next, -centre, x.RawMatrix().Data)
		multiply(previous, a, x)
		floats.Scale(factor, next)
		previous, x = x, previous
	}
	return x
}
