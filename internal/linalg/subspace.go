package linalg

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/limit"
	"github.com/tnkit/tnkit/internal/parallel"
	"github.com/tnkit/tnkit/internal/rng"
	"github.com/tnkit/tnkit/internal/simd"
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
	locked            int         // the leading vectors that are exact
	strips            [][]float64 // for each worker, two strips
	small             hermitian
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
func iterateSubspace(ctx context.Context, out []float64, n int, matrix *simd.Sparse, cost roundCost, budget float64) error {
	b := subspaceSize(len(out))
	if err := limit.Memory(32*float64(n)*float64(b), "the search for the eigenvalues", "ask for fewer"); err != nil {
		return err
	}
	s := subspace{
		matrix: matrix, n: n, size: b, residuals: make([]float64, b), strips: make([][]float64, parallel.Workers(b/8)),
		x: mat.NewDense(n, 2*b, simd.Floats(2*n*b)), spare: mat.NewDense(n, 2*b, simd.Floats(2*n*b)),
	}
	fillRandom(rng.New(0, 0), s.x.RawMatrix().Data)
	f := filter{cut: 0, degree: 9} // it magnifies no vector more than four million times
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
		if f = s.plan(len(out), min(4*max(f.degree, 8), 50_000)); f.degree == 0 {
			copy(out, s.values)
			return nil
		}
	}
	return errNoConvergence
}

// filter is the Chebyshev polynomial that stays within ±1 from −1 to cut.
type filter struct {
	cut    float64
	degree int
}

// rate returns the logarithm of the growth at x for each degree.
func (f filter) rate(x float64) float64 {
	return math.Acosh(max(1, 1+2*(x-f.cut)/(f.cut+1)))
}

// plan returns the next filter, of at most the given degree. Its degree is 0 if
// the first k values are good enough.
func (s *subspace) plan(k, most int) filter {
	const tolerance, exact, maxGrowth = 1e-11, 1e-13, 1e7
	for s.locked = 0; s.locked < k && s.residuals[s.locked] < exact; {
		s.locked++
	}
	last := s.values[s.size-1]
	f := filter{max(last, -0.5), most}
	// No vector may drown in what it still holds of a faster one.
	for i := s.locked; i < s.size; i++ {
		top := min(1, s.values[i]+s.residuals[i])
		held := min(1, max(s.residuals[i]/(top-last+epsilon), 1e-15))
		f.degree = int(min(float64(f.degree), math.Log(maxGrowth/held)/f.rate(top)))
	}
	// If the block ends within a cluster, the cut must leave that room to grow.
	f.cut = max(-0.5, min(f.cut, s.values[k-1]-4*(1+f.cut)/float64(f.degree*f.degree)))
	needed := 0.0
	for i, r := range s.residuals[:k] {
		// The error is at most r, and r²/gap for a gap to the values outside the block.
		gap := s.values[i] - last - s.residuals[s.size-1]
		if target := math.Sqrt(tolerance * max(gap, tolerance)); r > target {
			needed = max(needed, math.Log(8*r/target)/f.rate(s.values[i]))
		}
	}
	f.degree = int(min(float64(f.degree), math.Ceil(needed)))
	return f
}

// eachStrip calls job with a copy of each strip of x from the given one on, and
// with a strip of zeros.
func (s *subspace) eachStrip(ctx context.Context, from int, job func(first int, x, y []float64) error) error {
	return parallel.For(ctx, s.size/8-from, func(worker, strip int) error {
		s.strips[worker] = simd.Resize(s.strips[worker], 2*stripWidth*s.n)
		x, y, first := s.strips[worker][:stripWidth*s.n], s.strips[worker][stripWidth*s.n:], 8*(from+strip)
		s.asMatrix(x).Copy(s.columns(s.x, first, first+8))
		return job(first, x, y)
	})
}

func (s *subspace) asMatrix(strip []float64) *mat.Dense { return mat.NewDense(s.n, stripWidth, strip) }

// columns returns the vectors of a from first to end, both multiples of 8.
func (s *subspace) columns(a *mat.Dense, first, end int) *mat.Dense {
	return view(a, 0, s.n, 2*first, 2*end)
}

// filter multiplies the vectors that are not locked by f. What they hold of the
// locked ones grows fastest, and is taken out whenever it may have grown large.
func (s *subspace) filter(ctx context.Context, f filter) error {
	centre, radius, period := (f.cut-1)/2, (f.cut+1)/2, math.MaxInt
	if s.locked > 0 {
		period = int(min(20/f.rate(s.values[0]), 1e9))
	}
	return s.eachStrip(ctx, s.locked/8, func(first int, x, y []float64) error {
		s.matrix.Apply(y, x, 1/radius, -centre/radius, 0)
		for degree := 2; degree <= f.degree; degree++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			s.matrix.Apply(x, y, 2/radius, -2*centre/radius, -1)
			if x, y = y, x; degree%period == 0 {
				s.deflate(x)
				s.deflate(y)
			}
		}
		s.columns(s.spare, first, first+8).Copy(s.asMatrix(y))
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
	if err := s.eachStrip(ctx, 0, func(first int, x, y []float64) error {
		s.matrix.Apply(y, x, 1, 0, 0)
		s.columns(s.spare, first, first+8).Copy(s.asMatrix(y))
		return nil
	}); err != nil {
		return err
	}
	values, ritz, err := s.eigen(ctx, Mul(whiten.T(), Mul(complexInner(Mul(s.x.T(), s.spare)), whiten)))
	if err != nil {
		return err
	}
	s.values = values
	s.combine(Mul(whiten, ritz))
	return s.eachStrip(ctx, 0, func(first int, x, y []float64) error {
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
		values, vectors, err := s.eigen(ctx, Mul(scale, Mul(g, scale)))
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

// Small complex matrices are kept in their real form, which acts on rows in
// complex packing from the right: a + ib is spread over [a b; −b a].
func putReal(a *mat.Dense, i, j int, value complex128) {
	put(simd.Complex, a.RawRowView(simd.Complex.Index(i)), j, value)
	put(simd.Complex, a.RawRowView(simd.Complex.Index(i)+8), j, 1i*value)
}

// complexInner turns the products xᵀ·y of real and imaginary parts into the
// real form of xᴴ·y, in place.
func complexInner(a *mat.Dense) *mat.Dense {
	rows, columns := a.Dims()
	for i := range rows / 2 {
		re, im := a.RawRowView(simd.Complex.Index(i)), a.RawRowView(simd.Complex.Index(i)+8)
		for j := range columns / 2 {
			putReal(a, i, j, get(simd.Complex, re, j)-1i*get(simd.Complex, im, j))
		}
	}
	return a
}

// eigen decomposes a Hermitian matrix. It and its vectors are in real form.
func (s *subspace) eigen(ctx context.Context, a *mat.Dense) (values []float64, vectors *mat.Dense, err error) {
	s.small.reset(s.size, simd.Complex)
	for i := range s.size {
		row := a.RawRowView(simd.Complex.Index(i))
		for j := range i {
			s.small.set(i, j, get(simd.Complex, row, j))
		}
		s.small.set(i, i, complex(row[simd.Complex.Index(i)], 0))
	}
	values, packed, err := s.small.eigen(ctx, s.size)
	if err != nil {
		return nil, nil, err
	}
	vectors = mat.NewDense(2*s.size, 2*s.size, nil)
	for i := range s.size {
		im := packed.RawRowView(simd.Complex.Index(i) + 8)
		for j, re := range packed.RawRowView(simd.Complex.Index(i)) {
			putReal(vectors, i, j, complex(re, im[j]))
		}
	}
	return values, vectors, nil
}
