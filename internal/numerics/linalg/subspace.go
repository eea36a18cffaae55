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
// takes the best vectors in its span (Zhou and Saad's Chebyshev-filtered subspace
// iteration). A whole block converges at once, so repeated eigenvalues are found
// as often as they occur.
type subspace struct {
	matrix            *banded
	n, size           int
	x, spare          *mat.Dense // a vector to a column; rows are in complex packing
	values, residuals []float64
	tolerance         float64     // the error that is allowed in a value
	floor             float64     // no eigenvalue lies below
	locked            int         // the leading vectors that are exact
	strips            [][]float64 // for each worker, three strips
}

// subspaceSize returns k with some spare vectors, which keep the cut of the filter
// away from the last wanted value, in whole strips.
func subspaceSize(k int) int { return roundUp(k+max(5, k/4), 8) }

// roundCost estimates processor cycles: for each round, and each degree in it. The
// coefficients are rough timings of the AVX-512 kernels.
type roundCost struct{ round, degree float64 }

func subspaceCost(n, entries, k int) roundCost {
	b := float64(subspaceSize(k))
	return roundCost{b * b * (3*float64(n) + 30*b), b / 8 * productCycles(n, entries)}
}

// typical is the cost on a random graph.
func (c roundCost) typical() float64 { return 5*c.round + 100*c.degree }

const (
	// firstDegree magnifies no part of a random vector by more than maxGrowth.
	firstDegree = 9
	// The degree grows by at most degreeGrowth a round, because the values on which
	// a filter is planned are rough at first.
	degreeGrowth = 4
	// An iteration gives up after maxRounds filters of at most maxDegree.
	maxRounds, maxDegree = 200, 50_000
	// Values whose residuals exceed their spread are still drifting, and the degree
	// that they seem to need is too low: on grids by about this factor.
	underestimate = 2
)

// iterateSubspace fills out with the largest eigenvalues, or gives up when its
// cost would pass the budget.
func iterateSubspace(ctx context.Context, out []float64, n int, entries []Entry, tolerance, budget float64) error {
	b, cost := subspaceSize(len(out)), subspaceCost(n, len(entries), len(out))
	workers := parallel.Workers(b / 8)
	bytes := float64(n)*float64(2*16*b+3*8*stripWidth*workers) + bandedBytes*float64(len(entries))
	if err := limit.Memory(bytes, "the search for the eigenvalues", "ask for fewer"); err != nil {
		return err
	}
	s := subspace{
		matrix: new(banded), n: n, size: b, floor: -1, tolerance: tolerance,
		residuals: make([]float64, b), strips: make([][]float64, workers),
		x: mat.NewDense(n, 2*b, simd.Floats(2*n*b)), spare: mat.NewDense(n, 2*b, simd.Floats(2*n*b)),
	}
	s.matrix.fill(n, entries)
	fillRandom(rng.New(0, 0), s.x.RawMatrix().Data)
	if len(entries) > fullRow*n {
		s.floor = s.findFloor(ctx)
	}
	f, v := filter{low: -1, degree: firstDegree}, inverter{matrix: s.matrix}
	for round := range maxRounds {
		budget -= cost.round + float64(f.degree)*cost.degree
		if budget < 0 {
			break
		}
		if err := s.filter(ctx, f); err != nil {
			return err
		}
		if err := s.rayleighRitz(ctx); err != nil {
			return err
		}
		var needed float64
		f, needed = s.plan(len(out), f.inverse, min(degreeGrowth*max(f.degree, 8), maxDegree))
		if needed == 0 {
			copy(out, s.values)
			return nil
		}
		if round > 0 && s.residuals[len(out)-1] > s.values[0]-s.values[b-1] {
			needed *= underestimate
		}
		if inv := v.improve(ctx, &s, len(out), f, needed, cost.degree); inv != f.inverse {
			f, _ = s.plan(len(out), inv, firstDegree)
			cost.degree = float64(b/8) * inv.cycles()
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
		s.matrix.rows.Apply(y, x, 1, 0, 0)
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
		s.matrix.rows.Apply(y, x, 1, 0, 0)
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
	// The bounds are on the eigenvalues of the Gram matrix, as shares of the largest.
	const attempts, independent, rounding, leastSquare = 8, 0.01, 1e-15, 1e-200
	for range attempts {
		g, err := Gram(ctx, s.x.T())
		if err != nil {
			return nil, err
		}
		g = complexInner(g)
		scale := mat.NewDense(2*s.size, 2*s.size, nil)
		for i := range 2 * s.size {
			scale.Set(i, i, 1/math.Sqrt(max(g.At(i, i), leastSquare)))
		}
		values, vectors, err := complexEigen(ctx, Mul(scale, Mul(g, scale)))
		if err != nil {
			return nil, err
		}
		weights := make([]float64, 2*s.size)
		for i, value := range values {
			put(simd.Complex, weights, i, (1+1i)*complex(1/math.Sqrt(max(value, rounding*values[0])), 0))
		}
		whiten := Mul(scale, Centred{Data: vectors, Scale: weights})
		if values[s.size-1] > independent*values[0] {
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
