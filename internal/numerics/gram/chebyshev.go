package gram

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/simd"
)

const (
	// From filterOrder rows on, with at most filterEntries entries a row, Lanczos's method
	// spends nine tenths of its time on keeping its basis orthogonal.
	filterOrder, filterEntries = 10_000, 8
	// The polynomial magnifies the first eigenvector at most filterGrowth times, so that
	// the last one that is wanted keeps ten digits. Its degree is within these bounds.
	filterGrowth, leastDegree, mostDegree = 1e5, 4, 24
	// filterMargin keeps the damped range clear of the last eigenvalue that is wanted.
	filterMargin = 0.98
)

// leading returns up to k eigenpairs. Where products are cheap, it iterates on a Chebyshev
// polynomial of the operator, which has the same eigenvectors and needs far fewer steps.
func (o *outerSum) leading(ctx context.Context, k int) ([]float64, *mat.Dense, error) {
	n := len(o.length)
	if n < filterOrder || o.entries() > filterEntries*n || k > 4*simd.PanelWidth {
		return linalg.Leading(ctx, o.apply, n, min(k, n))
	}
	rough, _, err := krylov(ctx, o.apply, n, simd.PanelWidth, k, false)
	if err != nil {
		return nil, nil, err
	}
	cut := filterMargin * rough[len(rough)-1] // rough eigenvalues are lower bounds
	low := floats.Min(o.diagonal)             // the repeated links can only raise the eigenvalues
	first := 2*(rough[0]/filterMargin-low)/(cut-low) - 1
	degree := min(math.Acosh(filterGrowth)/math.Acosh(first), mostDegree)
	if len(rough) < k || !(cut > low && degree >= leastDegree) {
		return linalg.Leading(ctx, o.apply, n, k)
	}
	_, vectors, err := linalg.Leading(ctx, func(dst, src *mat.Dense) {
		o.byPanels(dst, src, func(p panel) panel { return o.chebyshev(p, int(degree), low, cut) })
	}, n, k)
	if err != nil {
		return nil, nil, err
	}
	images := mat.NewDense(n, k, nil)
	o.apply(images, vectors)
	values, rotation, err := linalg.SymEigen(ctx, linalg.Mul(vectors.T(), images), k)
	if err != nil {
		return nil, nil, err
	}
	return values, linalg.Mul(vectors, rotation), nil
}

// chebyshev multiplies a panel by the polynomial of the operator that stays within ±1
// for eigenvalues from low to cut: T₀ = 1, T₁ = x and Tₙ₊₁ = 2x·Tₙ − Tₙ₋₁, where x goes from
// −1 to 1 over that range.
func (o *outerSum) chebyshev(current panel, degree int, low, cut float64) panel {
	previous := panel(simd.Floats(len(current)))
	for n := range degree {
		// The next panel is built in the place of the previous one, in units that leave
		// the operator's product unscaled.
		unit := 4 / (cut - low)
		if n == 0 {
			unit = 2 / (cut - low)
		}
		floats.Scale(-1/unit, previous)
		linalg.Axpy(previous, -(cut+low)/2, current)
		o.addDiagonal(previous, current)
		simd.AddOuterProducts(previous, current, o.repeated.start, o.repeated.index, o.repeated.weight)
		floats.Scale(unit, previous)
		o.centre(previous)
		previous, current = current, previous
	}
	return current
}
