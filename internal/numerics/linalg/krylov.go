package linalg

import (
	"context"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// krylov is the block Lanczos method on one strip of vectors, with periodic
// reorthogonalisation. It needs about a fifth of the products of a [subspace]
// iteration and more work between them, so it suits matrices with full rows.
type krylov struct {
	matrix    *simd.Sparse
	n         int
	basis     *mat.Dense // a strip for each step, side by side
	steps     int
	projected []Entry // of the matrix in that basis
	// loss bounds the inner products of the newest strip with those before the last two.
	loss      float64
	restoring bool // the last step was the first of two that restore orthogonality
}

const (
	// The method pays from about krylovRow entries a row and krylovOrder rows.
	krylovRow, krylovOrder = 60, 1500
	// Random matrices take about 70 steps for up to krylovValues eigenvalues.
	krylovValues, krylovSteps = 32, 128
	// Convergence is tested after every checkEvery steps from firstCheck on.
	firstCheck, checkEvery = 40, 8
	// The Ritz values stay accurate while the loss of orthogonality is below about √ε
	// (Simon, "The Lanczos algorithm with partial reorthogonalization"). It is restored
	// in good time, and the method gives up if one step still takes it too far.
	restoreLoss, worstLoss = 1e-9, 1e-6
	// A strip finds an eigenvalue at most eight times. Eight values within
	// clusterWidth may therefore hide more, and the method gives up.
	clusterWidth = 1e-4
)

func suitsKrylov(n, entries, k int) bool {
	return n >= krylovOrder && entries >= krylovRow*n && k <= krylovValues
}

// iterateKrylov fills out with the largest eigenvalues, or returns errNoConvergence.
func iterateKrylov(ctx context.Context, out []float64, n int, entries []Entry, tolerance float64) error {
	const width = stripWidth*krylovSteps + 8 // rows a power of two apart would compete for the cache
	size := n * width
	if limit.Memory(8*float64(size)+sparseRowsBytes*float64(len(entries)), "a Krylov basis", "ask for fewer") != nil {
		return errNoConvergence // the subspace iteration needs less
	}
	s := krylov{matrix: sparseRows(n, entries), n: n, basis: mat.NewDense(n, width, simd.Floats(size))}
	rest := mat.NewDense(n, stripWidth, simd.Floats(n*stripWidth))
	fillRandom(rng.New(0, 0), rest.RawMatrix().Data)
	for s.steps < krylovSteps {
		if err := s.extend(ctx, rest); err != nil {
			return err
		}
		if s.steps >= firstCheck && s.steps%checkEvery == 0 {
			if done, err := s.values(ctx, out, rest, tolerance); done || err != nil {
				return err
			}
		}
	}
	return errNoConvergence
}

// extend adds the strip rest to the basis. It replaces it with the part of its
// image that lies outside the basis.
func (s *krylov) extend(ctx context.Context, rest *mat.Dense) error {
	// A strip that is nearly dependent means that the matrix has few distinct eigenvalues.
	const independent, leastSquare = 1e-4, 1e-12
	squares, whiten, err := complexEigen(ctx, complexInner(Mul(rest.T(), rest)))
	if err != nil {
		return err
	}
	if squares[7] < max(independent*squares[0], leastSquare) {
		return errNoConvergence
	}
	s.loss /= math.Sqrt(squares[7])
	if s.steps > 0 && s.loss > worstLoss {
		return errNoConvergence
	}
	whiten.Apply(func(_, j int, v float64) float64 { return v / math.Sqrt(squares[j%8]) }, whiten)
	strip := Mul(rest, whiten)
	view(s.basis, 0, s.n, stripWidth*s.steps, stripWidth*(s.steps+1)).Copy(strip)
	s.matrix.Apply(rest.RawMatrix().Data, strip.RawMatrix().Data, 1, 0, 0)

	// In exact arithmetic the image lies along the last two strips only.
	first, column := max(0, s.steps-1), 8*s.steps
	s.steps++
	along := s.project(rest, first)
	for j := range 8 {
		for row := 8 * first; row <= column+j; row++ {
			value := get(simd.Complex, along.RawRowView(simd.Complex.Index(row-8*first)), j)
			if row == column+j {
				value = complex(real(value), 0)
			}
			s.projected = append(s.projected, Entry{int32(row), int32(column + j), value})
		}
	}
	// Rounding lets the strips lose their orthogonality, by at most ‖A − α‖/β a step,
	// where α is along and β the size of rest. Two steps in a row restore it.
	s.loss = max(s.loss, epsilon) * (1 + mat.Norm(along, 1))
	if s.restoring || s.loss > restoreLoss {
		s.project(rest, 0)
		s.loss, s.restoring = 0, !s.restoring
	}
	return nil
}

// project removes from a strip its part along the basis from step first on, and
// returns the coefficients in real form.
func (s *krylov) project(strip *mat.Dense, first int) *mat.Dense {
	basis := view(s.basis, 0, s.n, stripWidth*first, stripWidth*s.steps)
	along := complexInner(Mul(basis.T(), strip))
	MulAdd(strip, -1, basis, along)
	return along
}

// values fills out with the Ritz values if they are good enough. The residual of a
// Ritz vector is rest times its last eight coordinates.
func (s *krylov) values(ctx context.Context, out []float64, rest *mat.Dense, tolerance float64) (done bool, err error) {
	var h hermitian
	order, count := 8*s.steps, len(out)+8
	h.reset(order, simd.Complex)
	for _, e := range s.projected {
		h.set(int(e.Column), int(e.Row), cmplx.Conj(e.Value))
	}
	values, vectors, err := h.eigen(ctx, count, count)
	if err != nil {
		return false, err
	}
	last := view(vectors, stripWidth*(s.steps-1), stripWidth*s.steps, 0, count)
	squares := Mul(last.T(), Mul(complexInner(Mul(rest.T(), rest)).T(), last))
	residual := func(i int) float64 { return math.Sqrt(max(squares.At(i, i), 0)) }
	outside := values[count-1] + residual(count-1)
	for i := range out {
		if residual(i) > targetResidual(tolerance, values[i]-outside) {
			return false, nil
		}
		if values[i]-values[i+7] < max(clusterWidth, 10*tolerance) {
			return false, errNoConvergence
		}
	}
	copy(out, values)
	return true, nil
}
