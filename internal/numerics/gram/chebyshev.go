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
	filterMargin = 0.99
)

// leading returns up to k eigenpairs. Where products are cheap, it iterates on a Chebyshev
// polynomial of the operator, which has the same eigenvectors and needs far fewer steps.
func (o *outerSum) leading(ctx context.Context, k int) ([]float64, *mat.Dense, error) {
	n := o.order()
	// A shift that is taken off leaves an eigenvalue below the range that the polynomial damps.
	if n < filterOrder || o.entries()*(o.delays+1) > filterEntries*n || k > 4*simd.PanelWidth || o.overlap != nil {
		return linalg.Leading(ctx, o.apply, n, k)
	}
	estimates, _, err := krylov(ctx, o.apply, n, simd.PanelWidth, k, false)
	if err != nil {
		return nil, nil, err
	}
	f, ok := o.filterBelow(estimates)
	if !ok || len(estimates) < k {
		return linalg.Leading(ctx, o.apply, n, k)
	}
	// A first polynomial gives far closer estimates, and so a second one that damps more.
	if estimates, _, err = krylov(ctx, f.apply, n, simd.PanelWidth, k, false); err != nil {
		return nil, nil, err
	}
	for i, value := range estimates {
		estimates[i] = f.inverse(value)
	}
	if closer, ok := o.filterBelow(estimates); ok && len(estimates) == k {
		f = closer
	}
	_, vectors, err := linalg.Leading(ctx, f.apply, n, k)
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

// filter is the Chebyshev polynomial of an operator that stays within ±1 for eigenvalues
// from low to cut: T₀ = 1, T₁ = x and Tₙ₊₁ = 2x·Tₙ − Tₙ₋₁, where x goes from −1 to 1 there.
type filter struct {
	o        *outerSum
	low, cut float64
	degree   int
}

// filterBelow returns the filter that damps all below some lower bounds of the leading
// eigenvalues, and whether its degree is worth while.
func (o *outerSum) filterBelow(bounds []float64) (f filter, ok bool) {
	// The repeated links can only raise the eigenvalues above the diagonal.
	f = filter{o: o, cut: filterMargin * bounds[len(bounds)-1]}
	if o.root == 0 {
		f.low = floats.Min(o.diagonal[o.delays:o.end])
	}
	first := 2*(bounds[0]/filterMargin-f.low)/(f.cut-f.low) - 1
	degree := min(math.Acosh(filterGrowth)/math.Acosh(first), mostDegree)
	if !(f.cut > f.low && degree >= leastDegree) {
		return f, false
	}
	f.degree = int(degree)
	return f, true
}

// inverse returns the eigenvalue above the cut at which the polynomial has a value, or NaN.
func (f filter) inverse(value float64) float64 {
	x := math.Cosh(math.Acosh(value) / float64(f.degree))
	return f.low + (f.cut-f.low)*(x+1)/2
}

// apply is a [linalg.Operator].
func (f filter) apply(dst, src *mat.Dense) { f.o.byPanels(dst, src, f.multiply) }

func (f filter) multiply(current panel) panel {
	o, low, cut := f.o, f.low, f.cut
	previous := panel(simd.Floats(len(current)))
	for n := range f.degree {
		// The next panel is built in the place of the previous one, in units that leave
		// the operator's product unscaled.
		unit := 4 / (cut - low)
		if n == 0 {
			unit = 2 / (cut - low)
		}
		floats.Scale(-1/unit, previous)
		linalg.Axpy(previous, -(cut+low)/2, current)
		o.addDiagonal(previous, current)
		o.addRepeated(previous, current, 0, o.repeated.len())
		floats.Scale(unit, previous)
		o.project(previous)
		previous, current = current, previous
	}
	return current
}
