package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// filter is the Chebyshev polynomial that stays within ±1 from low to cut. It is
// taken of the matrix or, if there is one, of its [shiftedInverse].
type filter struct {
	inverse  *simd.Sparse
	low, cut float64
	degree   int
}

// argument returns what an eigenvalue of the matrix is to the polynomial.
func (f filter) argument(value float64) float64 {
	if f.inverse != nil {
		return shift / (shift + max(1-value, 0))
	}
	return value
}

// rate returns the logarithm of the growth at an eigenvalue, for each degree.
func (f filter) rate(value float64) float64 {
	return math.Acosh(max(1, 1+2*(f.argument(value)-f.cut)/(f.cut-f.low)))
}

// findFloor returns a negative bound below the spectrum. With many entries in a
// row that lies near 0, and a filter that need not reach down to −1 is much steeper.
//
// In so many Lanczos steps, an eigenvalue a fifth below the lowest that they
// find would have grown a hundred thousand times.
func (s *subspace) findFloor() float64 {
	const steps = 20
	x, y := simd.Floats(stripWidth*s.n), simd.Floats(stripWidth*s.n)
	fillRandom(rng.New(0, 1), x)
	var t band // of minus the matrix
	for length := math.Sqrt(Dot(x, x)); len(t.d) < steps && length > 1e-8; x, y = y, x {
		floats.Scale(1/length, x)
		s.matrix.Apply(y, x, -1, 0, -length)
		along := Dot(x, y)
		Axpy(y, -along, x)
		length = math.Sqrt(Dot(y, y))
		t.d, t.e = append(t.d, along), append(t.e, length)
	}
	t.e[len(t.e)-1] = 0
	var depth [1]float64
	if t.largest(depth[:], make([]float64, 2*(steps+7))) != nil {
		return -1
	}
	return -min(1, max(1.2*depth[0], 0.02))
}

// plan returns the next filter, of at most the given degree, and the degree that
// would finish the work. That is 0 if the first k values are good enough.
func (s *subspace) plan(k int, inverse *simd.Sparse, most int) (f filter, needed float64) {
	const tolerance, exact, maxGrowth = 1e-11, 1e-13, 1e7
	for s.locked = 0; s.locked < k && s.residuals[s.locked] < exact; {
		s.locked++
	}
	last := s.values[s.size-1]
	f = filter{inverse: inverse, degree: most}
	f.low, f.cut = f.argument(s.floor), f.argument(max(last, s.floor/2))
	// No vector may drown in what it still holds of a faster one.
	for i := s.locked; i < s.size; i++ {
		top := min(1, s.values[i]+s.residuals[i])
		held := min(1, max(s.residuals[i]/(math.Abs(top-last)+epsilon), 1e-15))
		f.degree = max(1, int(min(float64(f.degree), math.Log(maxGrowth/held)/f.rate(top))))
	}
	// If the block ends within a cluster, the cut must leave that room to grow.
	room := (f.cut - f.low) * min(4/float64(f.degree*f.degree), 0.25)
	f.cut = min(f.cut, f.argument(max(s.values[k-1], s.floor/2))-room)
	for i, r := range s.residuals[:k] {
		// The error is at most r, and r²/gap for a gap to the values outside the block.
		gap := s.values[i] - last - s.residuals[s.size-1]
		if target := math.Sqrt(tolerance * max(gap, tolerance)); r > target {
			needed = max(needed, math.Log(8*r/target)/f.rate(s.values[i]))
		}
	}
	f.degree = int(min(float64(f.degree), math.Ceil(needed)))
	return f, needed
}

// filter puts the vectors that are not locked in spare, multiplied by f. What they
// hold of the locked ones grows fastest, and is taken out before it is large.
func (s *subspace) filter(ctx context.Context, f filter) error {
	centre, radius, period := (f.cut+f.low)/2, (f.cut-f.low)/2, math.MaxInt
	if s.locked > 0 {
		period = max(1, int(min(20/f.rate(s.values[0]), 1e9)))
	}
	return s.eachStrip(ctx, s.locked/8, func(first int, x, before, spare []float64) error {
		for degree := 1; degree <= f.degree; degree++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			scale := float64(min(degree, 2)) / radius
			if f.inverse == nil {
				s.matrix.Apply(before, x, scale, -scale*centre, -1)
			} else {
				copy(spare, x)
				f.inverse.Apply(spare, spare, 1, 0, 0)
				floats.Scale(-1, before)
				Axpy(before, scale, spare)
				Axpy(before, -scale*centre, x)
			}
			if x, before = before, x; degree%period == 0 {
				s.deflate(x)
				s.deflate(before)
			}
		}
		s.columns(s.spare, first, first+8).Copy(s.asMatrix(x))
		return nil
	})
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
