package linalg

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/testutil"
)

// eachVariant runs a test once for every instruction set of this processor.
func eachVariant(t *testing.T, test func(t *testing.T)) {
	for name := range simd.Variants() {
		t.Run(name, test)
	}
}

// sameForAnyWorkers fails the test unless f returns the very same numbers on
// one, two and five threads.
func sameForAnyWorkers(t *testing.T, f func() []float64) {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := f()
	for _, workers := range []int{2, 5} {
		if runtime.GOMAXPROCS(workers); !slices.Equal(f(), want) {
			t.Errorf("%d workers give other numbers than one", workers)
		}
	}
}

// random returns a Gaussian matrix that is a view into a wider one.
func random(r *rand.Rand, m, n int) *mat.Dense {
	data := make([]float64, m*(n+3))
	for i := range data {
		data[i] = r.NormFloat64()
	}
	return mat.NewDense(m, n+3, data).Slice(0, m, 1, n+1).(*mat.Dense)
}

func entries(a mat.Matrix) []float64 { return mat.DenseCopyOf(a).RawMatrix().Data }

func plainMul(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(mat.DenseCopyOf(a), mat.DenseCopyOf(b))
	return &c
}

func near(t *testing.T, what string, got, want mat.Matrix, tol float64) {
	t.Helper()
	testutil.Close(t, what, entries(got), entries(want), tol)
}
