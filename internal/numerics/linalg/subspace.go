package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// subspace is a block of complex vectors on its way to the leading eigenvectors
// of a sparse Hermitian matrix with norm at most 1. Each round multiplies it by
// a Chebyshev polynomial that is small on the unwanted eigenvalues, and then
// takes the best vectors in its span.
// A whole block converges at once, so repeated eigenvalues are found
// as often as they occur.
type subspace struct {
	matrix            *simd.Sparse
	n, size           int
	x, spare          *mat.Dense // a vector to a column; rows are in complex packing
	values, residuals []float64
	floor             float64     // no eigenvalue lies below
	locked            int         // the leading vectors that are exact
	strips            [][]float64 // for each worker, three strips
}

// A strip is eight of the vectors, which the sparse product takes together.
const stripWidth = 16

func subspaceSize(k int) int { return roundUp(k+max(6, k/4), 8) }

// roundCost estimates processor cycles: for each round, and each degree in it.
type roundCost struct{ round, degree float64 }

func subspaceCost(n, entries, k int) roundCost {
	b := float64(subspaceSize(k))
	return roundCost{b * b * (3*float64(n) + 30*b), b * (0.8*float64(entries) + float64(n))}
}

func (c roundCost) typical() float64 { return 5*c.round + 100*c.degree }

// iterateSubspace fills out with the largest eigenvalues, or gives up when its
// cost would pass the budget.
func iterateSubspace(ctx context.Context, out []float64, n int, entries []Entry, budget float64) error {
	b, cost := subspaceSize(len(out)), subspaceCost(n, len(entries), len(out))
	if err := limit.Memory(32*float64(n)*float64(b), "the search for the eigenvalues", "ask for fewer"); err != nil {
		return err
	}
	s := subspace{
		matrix: sparseRows(n, entries), n: n, size: b, residuals: make([]float64, b), strips: make([][]float64, parallel.Workers(b/8)),
		x: mat.NewDense(n, 2*b, simd.Floats(2*n*b)), spare: mat.NewDense(n, 2*b, simd.Floats(2*n*b)),
	}
	fillRandom(rng.New(0, 0), s.x.RawMatrix().Data)
	if s.floor = -1; len(entries) > 25*n {
		s.floor = s.findFloor()
	}
	f, tried := filter{low: -1, degree: 9}, 0.0 // it magnifies no vector more than four million times
	for range 200 {
		if budget -= cost.round + float64(f.degree)*cost.degree; budget < 0 {
			break
		}
		if err := s.filter(ctx, f); err != nil {
			return err
		}
		if err := s.rayleighRitz(ctx); err != nil {
			return err
		}
		var needed float64
		if f, needed = s.plan(len(out), f.inverse, min(4*max(f.degree, 8), 50_000)); needed == 0 {
			copy(out, s.values)
			return nil
		}
		// Values that crowd at 1 lie far apart in the inverse. Try for it with the
		// work that it stands to save, at 200 cycles an update.
		updates := min(needed*cost.degree/200, 2e7)
		if f.inverse == nil && s.values[b-1] > 0.98 && needed > 200 && updates > max(4*tried, float64(len(entries))) {
			tried = updates
			if inverse, size := shiftedInverse(n, entries, int(updates)); inverse != nil {
				f, _ = s.plan(len(out), inverse, 8)
				cost.degree = subspaceCost(4*n, size, len(out)).degree
			}
		}
	}
	return errNoConvergence
}

// eachStrip calls job with a copy of each strip of x from the given one on, and
// with two strips of zeros.
func (s *subspace) eachStrip(ctx context.Context, from int, job func(first int, x, y, z []float64) error) error {
	return parallel.For(ctx, s.size/8-from, func(worker, strip int) error {
		size, first := stripWidth*s.n, 8*(from+strip)
		s.strips[worker] = simd.Resize(s.strips[worker], 3*size)
		x, y, z := s.strips[worker][:size], s.strips[worker][size:2*size], s.strips[worker][2*size:]
		s.asMatrix(x).Copy(s.columns(s.x, first, first+8))
		return job(first, x, y, z)
	})
}

func (s *subspace) asMatrix(strip []float64) *mat.Dense { return mat.NewDense(s.n, stripWidth, strip) }

// columns returns the vectors of a from first to end, both multiples of 8.
func (s *subspace) columns(a *mat.Dense, first, end int) *mat.Dense {
	return view(a, 0, s.n, 2*first, 2*end)
}

// rayleighRitz takes the filtered vectors from spare, and makes x the best
// approximations to eigenvectors in their span.
func (s *subspace) rayleighRitz(ctx context.Context) error {
	for i := 0; i < s.n && s.locked > 0; i++ {
		for j := range s.locked {
			put(simd.Complex, s.spare.RawRowView(i), j, get(simd.Complex, s.x.RawRowView(i), j))
		}
	}
	s.x, s.spare = s.spare, s.x
	whiten, err := s.condition(ctx)
	if err != nil {
		return err
	}
	if err := s.eachStrip(ctx, 0, func(first int, x, y, _ []float64) error {
		s.matrix.Apply(y, x, 1, 0, 0)
		s.columns(s.spare, first, first+8).Copy(s.asMatrix(y))
		return nil
	}); err != nil {
		return err
	}
	values, ritz, err := complexEigen(ctx, Mul(whiten.T(), Mul(complexInner(Mul(s.x.T(), s.spare)), whiten)))
	if err != nil {
		return err
	}
	s.values = values
	s.combine(Mul(whiten, ritz))
	return s.eachStrip(ctx, 0, func(first int, x, y, _ []float64) error {
		s.matrix.Apply(y, x, 1, 0, 0)
		for j, value := range s.values[first : first+8] {
			sum := 0.0
			for at := j; at < len(x); at += stripWidth {
				re, im := y[at]-value*x[at], y[at+8]-value*x[at+8]
				sum += re*re + im*im
			}
			s.residuals[first+j] = math.Sqrt(sum)
		}
		return nil
	})
}

// condition recombines x until its vectors are far from dependent, and returns
// the combination that would make them orthonormal.
func (s *subspace) condition(ctx context.Context) (*mat.Dense, error) {
	for range 8 {
		g, err := Gram(ctx, s.x.T())
		if err != nil {
			return nil, err
		}
		g = complexInner(g)
		scale := mat.NewDense(2*s.size, 2*s.size, nil)
		for i := range 2 * s.size {
			scale.Set(i, i, 1/math.Sqrt(max(g.At(i, i), 1e-200)))
		}
		values, vectors, err := complexEigen(ctx, Mul(scale, Mul(g, scale)))
		if err != nil {
			return nil, err
		}
		weights := make([]float64, 2*s.size)
		for i, value := range values {
			put(simd.Complex, weights, i, (1+1i)*complex(1/math.Sqrt(max(value, 1e-15*values[0])), 0))
		}
		whiten := Mul(scale, Centred{Data: vectors, Scale: weights})
		if values[s.size-1] > 0.01*values[0] {
			return whiten, nil
		}
		s.combine(whiten)
	}
	return nil, errNoConvergence
}

// combine replaces x with x·c.
func (s *subspace) combine(c *mat.Dense) {
	s.spare.Zero()
	MulAdd(s.spare, 1, s.x, c)
	s.x, s.spare = s.spare, s.x
}
