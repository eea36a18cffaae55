package linalg

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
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

	dense hermitian
}

// LeastTolerance is about the least error that the iterations can vouch for.
const LeastTolerance = 1e-11

// A dense matrix of up to smallOrder rows, 8 MB, is neither checked against the
// memory limit nor given back after use.
const smallOrder = 1000

// Largest fills out with the largest eigenvalues, descending and with their
// multiplicities, of a matrix of order n whose norm is at most 1. They are right
// to about the solver's tolerance.
func (s *HermitianSolver) Largest(ctx context.Context, out []float64, n int, entries []Entry) error {
	tolerance := max(s.Tolerance, LeastTolerance)
	if suitsKrylov(n, len(entries), len(out)) {
		if err := iterateKrylov(ctx, out, n, entries, tolerance); !errors.Is(err, errNoConvergence) {
			return err
		}
	}
	packing := simd.Real
	if slices.ContainsFunc(entries, func(e Entry) bool { return imag(e.Value) != 0 }) {
		packing = simd.Complex
	}
	var tooLarge error
	if n > smallOrder {
		bytes := 4 * float64(packing) * float64(n) * float64(n) // one triangle
		tooLarge = limit.Memory(bytes, "a dense eigenproblem", "ask for fewer eigenvalues")
	}
	// Iterate if that promises to be cheaper, but at no more than the direct cost.
	budget := directCost(n, packing)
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

// sparseRowsBytes is the memory of [sparseRows] for each entry and its mirror image.
const sparseRowsBytes = 2 * (4 + 20)

// sparseRows lays a matrix out with rows of equal length next to each other,
// which lets the processor foresee where they end.
func sparseRows(n int, entries []Entry) *simd.Sparse {
	start := make([]int, n+2)
	for _, e := range entries {
		start[e.Row+2]++
		if e.Row != e.Column {
			start[e.Column+2]++
		}
	}
	order := make([]int64, n) // the length of a row above its number
	for i := range n {
		order[i] = int64(start[i+2])<<32 | int64(i)
		start[i+2] += start[i+1]
	}
	sorted := make([]int32, start[n+1]) // positions in entries
	for k, e := range entries {
		sorted[start[e.Row+1]] = int32(k)
		start[e.Row+1]++
		if e.Row != e.Column {
			sorted[start[e.Column+1]] = int32(k)
			start[e.Column+1]++
		}
	}
	slices.Sort(order)
	rows := new(simd.Sparse)
	rows.Reset(n, len(sorted))
	for _, key := range order {
		i := int32(key)
		rows.Row(i)
		for _, k := range sorted[start[i]:start[i+1]] {
			if e := entries[k]; e.Row == i {
				rows.Add(e.Column, e.Value)
			} else {
				rows.Add(e.Row, cmplx.Conj(e.Value))
			}
		}
	}
	return rows
}
