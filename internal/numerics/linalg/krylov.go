package linalg

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// krylov is the block Lanczos method on one strip of vectors, for a [transform] of a
// sparse matrix. It needs about a quarter of the products of a [subspace] iteration, but
// finds an eigenvalue at most eight times, and gives up if one may occur more often.
// Using it again reuses its space.
type krylov struct {
	matrix    banded
	tolerance float64 // the error that is allowed in an eigenvalue of the matrix

	// basis has a strip for each step, and the next one. The first is random, and the
	// same for every transform. Further strips of earlier runs lie in its capacity.
	basis [][]float64
	// The transform maps strip j to basis[j−1]·onward[j−1]ᴴ + basis[j]·along[j] + basis[j+1]·onward[j].
	along, onward []block
	rest, spare   []float64
	sum           []float64 // of the basis
	restoring     bool      // the last step was the first of two that restore orthogonality
	projected     hermitian
}

const (
	// stepCycles is the cost of a step for each row, beside that of the transform.
	stepCycles = 120
	// The basis and the three other strips seldom come to more than usualStrips.
	usualStrips = 20
)

// reset prepares s for a matrix of order n.
func (s *krylov) reset(n int, entries []Entry, tolerance float64) error {
	length := stripLength(n)
	if !fits(8*usualStrips*float64(length) + bandedBytes*float64(len(entries))) {
		return errNoConvergence // the subspace iteration needs less
	}
	s.matrix.fill(n, entries)
	s.tolerance, s.basis = tolerance, s.basis[:0]
	s.rest, s.spare, s.sum = reuse(s.rest, length), reuse(s.spare, length), reuse(s.sum, length)
	fillRandom(rng.New(0, 0), s.rest[:stripWidth*n])
	if err := s.grow(); err != nil {
		return err
	}
	_, _, err := s.orthonormalise()
	return err
}

func fits(bytes float64) bool { return limit.Memory(bytes, "a Krylov basis", "ask for fewer") == nil }

// reuse is [simd.Resize] for a run of matrices of about one size. Space that is outgrown
// is replaced by a quarter more than is needed.
func reuse(x []float64, n int) []float64 {
	if cap(x) > 0 && cap(x) < n {
		return simd.Floats(n + n/4)[:n]
	}
	return simd.Resize(x, n)
}

// grow adds a strip of zeros to the basis.
func (s *krylov) grow() error {
	var strip []float64
	if j := len(s.basis); j < cap(s.basis) {
		strip = s.basis[:j+1][j]
	}
	if cap(strip) < len(s.rest) && !fits(8*float64(len(s.rest))) {
		return errNoConvergence
	}
	s.basis = append(s.basis, reuse(strip, len(s.rest)))
	return nil
}

// restart forgets all but the random strip.
func (s *krylov) restart() {
	s.basis, s.along, s.onward, s.restoring = s.basis[:1], s.along[:0], s.onward[:0], false
	copy(s.sum, s.basis[0])
}

// finish takes steps until it can fill out with the largest eigenvalues. It first looks
// at them after the least number of steps, and gives up after the most, or at that first
// look if they are clustered.
func (s *krylov) finish(ctx context.Context, out []float64, f transform, least, most int) error {
	stepCost := f.cycles() + stepCycles*float64(s.matrix.n)
	for steps := least; steps <= most; {
		r, err := s.advance(ctx, f, steps, len(out)+8)
		if err != nil {
			return err
		}
		if done, err := r.settle(out, f, s.tolerance); done || err != nil {
			return err
		}
		if steps == least && r.clustered() {
			break
		}
		// The steps between two looks cost as much as one, unless they would be many.
		steps += 1 + min(int(lookCycles(steps)/stepCost), steps/4)
	}
	return errNoConvergence
}

// lookCycles estimates the cost of the Ritz values after many steps, which is about that of
// reducing their matrix twice.
func lookCycles(steps int) float64 { return 2 * directCost(8*steps, simd.Complex) }

// advance goes on to so many steps in all, and returns the count largest Ritz values.
func (s *krylov) advance(ctx context.Context, f transform, steps, count int) (ritz, error) {
	for len(s.along) < steps {
		if err := s.step(ctx, f); err != nil {
			return ritz{}, err
		}
	}
	return s.ritz(ctx, min(count, 8*steps))
}

// step adds to the basis the part of the last strip's image that lies outside it.
func (s *krylov) step(ctx context.Context, f transform) (err error) {
	j := len(s.along)
	copy(s.rest, s.basis[j])
	if s.rest, s.spare, err = f.apply(ctx, s.rest, s.spare); err != nil {
		return err
	}
	// In exact arithmetic the image lies along the last two strips only.
	if j > 0 {
		back := s.onward[j-1].adjoint()
		addProduct(s.rest, -1, s.basis[j-1], &back)
	}
	along := s.project(s.basis[j])
	if err := s.grow(); err != nil {
		return err
	}
	onward, apart, err := s.orthonormalise()
	if err != nil {
		return err
	}
	// Rounding lets the strips lose their orthogonality, which shows in their products with
	// the sum of the basis. The Ritz values are off by about the square of that loss, and two
	// steps in a row restore it (Simon, "The Lanczos algorithm with partial reorthogonalization").
	const safety = 300
	newest := s.basis[j+1]
	overlap := innerProducts(s.sum, newest)
	// Vectors that were nearly dependent are not quite orthogonal to each other either. That
	// error counts in full, and a polynomial magnifies it for the lower Ritz values.
	const magnification = 1000
	if s.restoring || overlap.largest() > math.Sqrt(s.tolerance)/safety || magnification*epsilon/apart > s.tolerance {
		copy(s.rest, newest)
		for _, strip := range s.basis[:j+1] {
			s.project(strip)
		}
		clear(newest)
		again, _, err := s.orthonormalise()
		if err != nil {
			return err
		}
		for i := range again {
			if !(real(again[i][i]) > 0.5) {
				return errNoConvergence // the strip was mostly rounding error, as when few eigenvalues are distinct
			}
		}
		onward, s.restoring = again.times(&onward), !s.restoring
	}
	Axpy(s.sum, 1, newest)
	s.along, s.onward = append(s.along, along), append(s.onward, onward)
	return nil
}

// project removes from rest its part along a strip, and returns the coefficients.
func (s *krylov) project(strip []float64) block {
	c := innerProducts(strip, s.rest)
	addProduct(s.rest, -1, strip, &c)
	return c
}

// orthonormalise turns the zeros at the end of the basis into the orthonormal q with
// rest = q·r. It also returns how far apart the vectors were; see [block.cholesky].
func (s *krylov) orthonormalise() (r block, apart float64, err error) {
	squares := innerProducts(s.rest, s.rest)
	r, inverse, apart := squares.cholesky()
	if apart == 0 {
		return r, 0, errNoConvergence
	}
	addProduct(s.basis[len(s.basis)-1], 1, s.rest, &inverse)
	return r, apart, nil
}

// ritz holds approximate eigenvalues of a transform, descending, and their residuals.
type ritz struct{ values, residuals []float64 }

// ritz returns the count largest eigenvalues of the transform within the basis. The
// residual of one is the last onward block times the last eight coordinates of its vector.
func (s *krylov) ritz(ctx context.Context, count int) (ritz, error) {
	h, last := &s.projected, len(s.along)-1
	size := 0.0
	for step := range s.along {
		size = max(size, s.along[step].largest(), s.onward[step].largest())
	}
	size = powerAbove(size)
	h.reset(8*len(s.along), simd.Complex)
	scale := complex(1/size, 0)
	for step := range s.along {
		for i, first := 0, 8*step; i < 8; i++ {
			h.set(first+i, first+i, scale*complex(real(s.along[step][i][i]), 0))
			for j := range i {
				h.set(first+i, first+j, scale*s.along[step][i][j])
			}
			for j := i; j < 8 && step < last; j++ {
				h.set(first+8+i, first+j, scale*s.onward[step][i][j])
			}
		}
	}
	values, vectors, err := h.eigen(ctx, count, count)
	if err != nil {
		return ritz{}, err
	}
	r := ritz{values, make([]float64, count)}
	for k := range values {
		for _, row := range s.onward[last] {
			var sum complex128
			for j, value := range row {
				sum += value * complex(vectors.At(stripWidth*last+j, k), vectors.At(stripWidth*last+8+j, k))
			}
			r.residuals[k] += real(sum * cmplx.Conj(sum))
		}
		r.values[k], r.residuals[k] = size*values[k], math.Sqrt(r.residuals[k])
	}
	return r, nil
}

// clustered reports whether more values than a strip holds lie very close together. The
// steps would part them only slowly, and a [subspace] iteration is then quicker.
func (r ritz) clustered() bool {
	// The spread is a share of the height above 1, the bound of a polynomial below its cut.
	// Shares of 0.03 to 0.05 saved the most time on a mix of trees, grids and graphs with
	// repeated parts. The larger ones also stop grids in a field, which the steps do part.
	const share = 0.03
	for i, value := range r.values[:len(r.values)-8] {
		if value-r.values[i+8] < share*(value-1) {
			return true
		}
	}
	return false
}

// settle fills out with the eigenvalues of the matrix if the Ritz values, which are eight
// more, give them to the tolerance. It returns errNoConvergence if they never will.
func (r ritz) settle(out []float64, f transform, tolerance float64) (done bool, err error) {
	k := len(out)
	outside := math.Inf(1) // the eigenvalues that have not been found lie below
	for i := k; i < len(r.values); i++ {
		outside = min(outside, r.values[i]+r.residuals[i])
	}
	for i, value := range r.values[:k] {
		if !(r.residuals[i] <= targetResidual(tolerance*f.slope(value), value-outside)) {
			return false, nil
		}
	}
	// A strip finds an eigenvalue at most eight times. So eight values in a row may hide further
	// copies, unless they are spread far wider than their residuals.
	// The loss of orthogonality may part equal ones by a small share of the tolerance.
	const resolved, partedShare = 10, 1e-4
	for i, value := range r.values[:k] {
		spread, noise := value-r.values[i+7], max(partedShare*tolerance, LeastTolerance)*f.slope(value)
		switch residual := slices.Max(r.residuals[i:min(i+8, k)]); {
		case spread > resolved*max(residual, noise): // they are distinct
		case residual > noise: // more steps will tell
			return false, nil
		case spread > noise || i+8 < k: // a hidden copy would displace a wanted value
			return false, errNoConvergence
		default: // the rest of the wanted values are equal, and more of them would change nothing
		}
		out[i] = f.eigenvalue(value)
	}
	return true, nil
}
