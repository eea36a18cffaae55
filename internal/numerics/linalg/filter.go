package linalg

import (
	"context"
	"math"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// filter is the Chebyshev polynomial that stays within ±1 from low to cut. It is
// taken of the matrix or, if there is one, of the inverse.
type filter struct {
	inverse  *inverse
	low, cut float64
	degree   int
}

// argument returns what an eigenvalue of the matrix is to the polynomial.
func (f filter) argument(value float64) float64 {
	if f.inverse == nil {
		return value
	}
	distance := f.inverse.pole - value
	return 1 / math.Copysign(max(math.Abs(distance), epsilon), distance)
}

// rate returns the logarithm of the growth at an eigenvalue, for each degree.
func (f filter) rate(value float64) float64 {
	return math.Acosh(max(1, math.Abs(1+2*(f.argument(value)-f.cut)/(f.cut-f.low))))
}

// findFloor returns a negative bound below the spectrum. With many entries in a
// row that lies near 0, and a filter that need not reach down to −1 is much steeper.
//
// It takes 20 Lanczos steps and goes a fifth below the lowest value that they find.
// An eigenvalue below that would have grown a hundred thousand times, and been found.
func (s *subspace) findFloor(ctx context.Context) float64 {
	const steps, safety, leastDepth = 20, 1.2, 0.02
	x := simd.Floats(stripWidth * s.n)
	fillRandom(rng.New(0, 1), x)
	nodes := newDensity(s.matrix, x, simd.Floats(len(x))).refine(ctx, steps)
	if nodes == nil {
		return -1
	}
	return -min(1, max(-safety*nodes[len(nodes)-1].value, leastDepth))
}

const (
	// A vector whose residual is below exactResidual is filtered no more.
	exactResidual = 1e-13
	// maxGrowth bounds how much more a filter magnifies one part of a vector than
	// another. Beyond it the smaller part would keep less than half its digits.
	maxGrowth = 1e7
)

// targetResidual returns the residual at which a Ritz value is good enough. Its
// error is at most the residual r, and at most r²/gap for a gap to the eigenvalues
// that have not been found.
func targetResidual(tolerance, gap float64) float64 {
	return math.Sqrt(tolerance * max(gap, tolerance))
}

// target returns the [targetResidual] of value i when k are wanted. A later value need only be so
// accurate that it cannot pass the last of those, which matters where k divides a cluster.
func (s *subspace) target(i, k int) float64 {
	// Eigenvalues that have not been found are taken to lie up to so many of its residuals above the
	// last value. With one, errors came to four times the tolerance in clusters wider than the block.
	const reach = 3
	outside := s.values[s.size-1] + reach*s.residuals[s.size-1]
	const share = 0.25 // of a later value's distance, since the gap is only an estimate
	return targetResidual(s.tolerance+share*max(0, s.values[k-1]-s.values[i]), s.values[i]-outside)
}

// plan returns the next filter, of at most the given degree, and the degree that
// would finish the work. That is 0 if the first k values are good enough.
func (s *subspace) plan(k int, inv *inverse, most int) (f filter, needed float64) {
	s.locked = 0
	ceiling := 1.0 // of the eigenvalues that are filtered
	if inv != nil {
		s.locked, ceiling = inv.above, inv.pole-inv.margin
	}
	for s.locked < k && s.residuals[s.locked] < exactResidual {
		s.locked++
	}
	last := s.values[s.size-1]
	f = filter{inverse: inv, degree: most}
	f.low, f.cut = f.argument(s.floor), f.argument(max(last, s.floor/2))
	// Each vector still holds a trace of eigenvectors that grow faster than its own.
	// The degree is kept so low that this trace cannot outgrow it by maxGrowth.
	for i := s.locked; i < s.size; i++ {
		fastest := max(s.values[i], min(ceiling, s.values[i]+s.residuals[i]))
		trace := min(1, max(s.residuals[i]/(math.Abs(fastest-last)+epsilon), epsilon))
		f.degree = max(1, int(min(float64(f.degree), math.Log(maxGrowth/trace)/f.rate(fastest))))
	}
	// If the block ends within a cluster of values, the last wanted one is at the
	// cut and would not grow. The cut then moves down by a few of the polynomial's roots.
	room := (f.cut - f.low) * min(4/float64(f.degree*f.degree), 0.25)
	f.cut = min(f.cut, f.argument(max(s.values[k-1], s.floor/2))-room)
	const overshoot = 8 // aims below the target, so that one more round is seldom needed

	// The last value is left out, since it stands at the cut and does not grow.
	for i, r := range s.residuals[:s.size-1] {
		if target := s.target(i, k); r > target {
			needed = max(needed, math.Log(overshoot*r/target)/f.rate(s.values[min(i, k-1)]))
		}
	}
	f.degree = int(min(float64(f.degree), math.Ceil(needed)))
	return f, needed
}

// filter puts the vectors that are not locked in spare, multiplied by f. What they
// hold of the locked ones grows fastest, and is taken out before it is large.
func (s *subspace) filter(ctx context.Context, f filter) error {
	const growthBetweenDeflations = 20 // as a logarithm
	centre, radius, period := (f.cut+f.low)/2, (f.cut-f.low)/2, f.degree+1
	for _, value := range s.values[:s.locked] {
		period = max(1, int(min(growthBetweenDeflations/f.rate(value), float64(period))))
	}
	return s.eachStrip(ctx, s.locked/8, func(first int, x, before, spare []float64) error {
		for degree := 0; degree < f.degree; degree += period {
			var err error
			if to := min(degree+period, f.degree); f.inverse == nil {
				x, before, err = s.matrix.chebyshev(ctx, x, before, degree, to, centre, radius)
			} else {
				x, before, err = f.inverse.chebyshev(ctx, x, before, spare, degree, to, centre, radius)
			}
			if err != nil {
				return err
			}
			if degree+period <= f.degree {
				s.deflate(x)
				s.deflate(before)
			}
		}
		if f.inverse != nil {
			// The polynomial leaves distant eigenvectors as large as near ones, and
			// they would dominate the residuals. A plain product removes them.
			f.inverse.factor.solve(x)
		}
		s.columns(s.spare, first, first+8).Copy(s.asMatrix(x))
		return nil
	})
}

// chebyshev is [banded.chebyshev] for an inverse, which needs a strip to spare.
func (v *inverse) chebyshev(
	ctx context.Context, x, before, spare []float64, from, to int, centre, radius float64,
) (_, _ []float64, err error) {
	for degree := from; degree < to && ctx.Err() == nil; degree++ {
		scale := float64(min(degree+1, 2)) / radius
		copy(spare, x)
		v.factor.solve(spare)
		for i, product := range spare {
			before[i] = scale*(product-centre*x[i]) - before[i]
		}
		x, before = before, x
	}
	return x, before, ctx.Err()
}

// deflate removes from a strip its part along the locked vectors.
func (s *subspace) deflate(strip []float64) {
	locked := s.columns(s.x, 0, roundUp(s.locked, 8))
	c := complexInner(Mul(locked.T(), s.asMatrix(strip)))
	for i := s.locked; i%8 != 0; i++ {
		clear(c.RawRowView(simd.Complex.Index(i)))
		clear(c.RawRowView(simd.Complex.Index(i) + 8))
	}
	MulAdd(s.asMatrix(strip), -1, locked, c)
}
