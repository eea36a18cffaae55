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
type HermitianSolver struct{ dense hermitian }

// Largest fills out with the largest eigenvalues, descending and with their
// multiplicities, of a matrix of order n whose norm is at most 1. They are right
// to about 1e-11.
func (s *HermitianSolver) Largest(ctx context.Context, out []float64, n int, entries []Entry) error {
	packing := simd.Real
	if slices.ContainsFunc(entries, func(e Entry) bool { return imag(e.Value) != 0 }) {
		packing = simd.Complex
	}
	var tooLarge error
	if n > 1000 {
		tooLarge = limit.Memory(4*float64(packing)*float64(n)*float64(n), "a dense eigenproblem", "ask for fewer eigenvalues")
	}
	// Iterate if that promises to be cheaper, but at no more than the direct cost.
	budget := directCost(n, packing)
	if subspaceCost(n, len(entries), len(out)).typical() < budget && 4*subspaceSize(len(out)) < n {
		if tooLarge != nil {
			budget = math.Inf(1)
		}
		if err := iterateSubspace(ctx, out, n, entries, budget); !errors.Is(err, errNoConvergence) {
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
	if n > 1000 {
		s.dense = hermitian{} // too large to hold on to
	}
	return err
}

// directCost estimates the processor cycles that a dense matrix takes.
func directCost(n int, packing simd.Packing) float64 {
	return 0.08 * float64(packing*packing) * float64(n) * float64(n) * float64(n)
}

// sparseRows lays a matrix out with rows of equal length next to each other,
// which lets the processor foresee where they end.
func sparseRows(n int, entries []Entry) *simd.Sparse {
	start := make([]int, n+2)
	each := func(visit func(i, j int32, value complex128)) {
		for _, e := range entries {
			if visit(e.Row, e.Column, e.Value); e.Row != e.Column {
				visit(e.Column, e.Row, cmplx.Conj(e.Value))
			}
		}
	}
	each(func(i, _ int32, _ complex128) { start[i+2]++ })
	order := make([]int64, n)
	for i := range n {
		order[i] = int64(start[i+2])<<32 | int64(i)
		start[i+2] += start[i+1]
	}
	sorted := make([]Entry, start[n+1])
	each(func(i, j int32, value complex128) {
		sorted[start[i+1]] = Entry{i, j, value}
		start[i+1]++
	})
	slices.Sort(order)
	rows := new(simd.Sparse)
	for _, key := range order {
		i := int32(key)
		rows.Row(i)
		for _, e := range sorted[start[i]:start[i+1]] {
			rows.Add(e.Column, e.Value)
		}
	}
	return rows
}
