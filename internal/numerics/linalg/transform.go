package linalg

import (
	"context"
	"math"
)

// transform is a function of a sparse Hermitian matrix that keeps its largest
// eigenvalues the largest and in their order, and sets them farther apart.
type transform interface {
	// apply multiplies the strip x by the transform. It returns the product and a
	// strip to spare, in the space of the two that it is given.
	apply(ctx context.Context, x, spare []float64) (_, _ []float64, err error)
	// cycles estimates the processor cycles of apply.
	cycles() float64
	// eigenvalue returns the eigenvalue of the matrix that has the given image.
	eigenvalue(image float64) float64
	// slope returns the derivative at that eigenvalue. It is NaN where the image does
	// not tell the eigenvalue.
	slope(image float64) float64
}

// polynomial is the Chebyshev polynomial that stays within ±1 from floor to cut. Its
// degree is odd, so that an eigenvalue below the floor cannot pass for a large one.
type polynomial struct {
	matrix     *banded
	floor, cut float64
	degree     int
}

// identity returns the transform that leaves a matrix as it is.
func identity(matrix *banded) polynomial { return polynomial{matrix, -1, 1, 1} }

func (p polynomial) centre() float64 { return (p.cut + p.floor) / 2 }
func (p polynomial) radius() float64 { return (p.cut - p.floor) / 2 }

// rate returns the logarithm of the growth at an eigenvalue above the cut, for each degree.
func (p polynomial) rate(value float64) float64 { return math.Acosh((value - p.centre()) / p.radius()) }

func (p polynomial) apply(ctx context.Context, x, spare []float64) (_, _ []float64, err error) {
	return p.matrix.chebyshev(ctx, x, spare, 0, p.degree, p.centre(), p.radius())
}

func (p polynomial) cycles() float64 {
	return float64(p.degree) * productCycles(p.matrix.n, len(p.matrix.entries))
}

func (p polynomial) eigenvalue(image float64) float64 {
	if p.degree > 1 {
		image = math.Cosh(math.Acosh(image) / float64(p.degree))
	}
	return p.centre() + p.radius()*image
}

func (p polynomial) slope(image float64) float64 {
	if p.degree == 1 {
		return 1 / p.radius()
	}
	degree, angle := float64(p.degree), math.Acosh(image)
	return degree * math.Sinh(angle) / math.Sinh(angle/degree) / p.radius()
}

// inverse is (pole·I − A)⁻¹. Eigenvalues of A that crowd just below the pole, as those
// of long chains and of grids do, lie far apart in it. Those above the pole turn negative.
type inverse struct {
	factor *factor
	// The next eigenvalue below the pole is thought to lie at least margin below it.
	pole, margin float64
	// above is the number of eigenvalues above the pole.
	above int
}

func (v *inverse) apply(ctx context.Context, x, spare []float64) (_, _ []float64, err error) {
	v.factor.solve(x)
	return x, spare, ctx.Err()
}

func (v *inverse) cycles() float64 { return solveCycles(v.factor.n, v.factor.size) }

func (v *inverse) eigenvalue(image float64) float64 { return v.pole - 1/image }

func (v *inverse) slope(image float64) float64 {
	if image <= 0 {
		return math.NaN()
	}
	return image * image
}
