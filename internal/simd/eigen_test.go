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
