package simd

import (
	"math"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

// The other kernels are tested, on every instruction set, through package linalg.
func TestBisectFindsTheSpectrumOfAChain(t *testing.T) {
	const n = 56
	chain, want := make([]float64, 2*n), make([]float64, n)
	for i := range n {
		chain[2*i+1], want[i] = 0.25, -math.Cos(math.Pi*float64(i+1)/(n+1))
	}
	for name := range Variants() {
		for _, k := range []int{1, 13, 25, n} {
			got := make([]float64, k)
			Bisect(got, chain)
			testutil.Close(t, name, got, want[:k], 1e-15)
		}
	}
}

// Secant steps fail on close eigenvalues, which must be noticed.
func TestBisectSeparatesCloseEigenvalues(t *testing.T) {
	const n = 16
	diagonal, want := make([]float64, 2*n), make([]float64, n)
	for gap := 1e-2; gap > 1e-18; gap /= 3 {
		for i := range n {
			want[i] = -0.7 + 0.31*float64(i/4) + gap*float64(i%4)
			diagonal[2*i], diagonal[2*i+1] = want[i], MinCoupling
		}
		for name := range Variants() {
			got := make([]float64, n)
			Bisect(got, diagonal)
			testutil.Close(t, name, got, want, 1e-15)
		}
	}
}
