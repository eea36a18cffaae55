package linalg

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// Entry is one entry of a Hermitian matrix. It stands for its mirror image too.
type Entry struct {
	Row, Column int32
	Value       complex128
}

// HermitianSolver finds eigenvalues of sparse Hermitian matrices, one after
// another in the same space. Its zero value is ready to use.
type HermitianSolver struct {
	// Tolerance is the error at which an iteration on a large matrix may stop. It
	// counts as [LeastTolerance] if it is less.
	Tolerance float64

	dense  hermitian
	krylov krylov
}

// LeastTolerance is about the least error that the iterations can vouch for.
const LeastTolerance = 1e-11

// A dense matrix of up to smallOrder rows, 8 MB, is neither checked against the
// memory limit nor given back after use.
const smallOrder = 1000

// The space of the Krylov method is kept for the next matrix up to keptOrder rows.
const keptOrder = 20_000

// Largest fills out with the largest eigenvalues, descending and with their
// multiplicities, of a matrix of order n whose norm is at most 1. They are right
// to about the solver's tolerance.
func (s *HermitianSolver) Largest(ctx context.Context, out []float64, n int, entries []Entry) error {
	tolerance := max(s.Tolerance, LeastTolerance)
	packing := simd.Real
	if slices.ContainsFunc(entries, func(e Entry) bool { return imag(e.Value) != 0 }) {
		packing = simd.Complex
	}
	budget := directCost(n, packing)
	if len(out) <= krylovValues && krylovCost(n, len(entries), len(out), tolerance) < budget {
		err := s.krylov.largest(ctx, out, n, entries, tolerance)
		if n > keptOrder || err != nil {
			s.krylov = krylov{}
		}
		if !errors.Is(err, errNoConvergence) {
			return err
		}
	}
	var tooLarge error
	if n > smallOrder {
		bytes := 4 * float64(packing) * float64(n) * float64(n) // one triangle
		tooLarge = limit.Memory(bytes, "a dense eigenproblem", "ask for fewer eigenvalues")
	}
	// Iterate if that promises to be cheaper, but at no more than the direct cost.
	if subspaceCost(n, len(entries), len(out)).typical() < budget && 4*subspaceSize(len(out)) < n {
		if tooLarge != nil {
			budget = math.Inf(1)
		}
		if err := iterateSubspace(ctx, out, n, entries, tolerance, budget); !errors.Is(err, errNoConvergence) {
			return err
		}
	}
	if tooLarge != nil {
		return tooLarge
	}
	s.dense.reset(n, packing)
	for _, e := range entries {
		s.dense.set(int(e.Row), int(e.Column), e.Value)
	}
	err := s.dense.largest(ctx, out)
	if n > smallOrder {
		s.dense = hermitian{}
	}
	return err
}

// directCost estimates the processor cycles that a dense matrix takes, from
// timings of the AVX-512 kernels.
func directCost(n int, packing simd.Packing) float64 {
	return 0.08 * float64(packing*packing) * float64(n) * float64(n) * float64(n)
}
