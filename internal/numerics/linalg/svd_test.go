package linalg

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

var shapes = [][2]int{{1, 1}, {1, 6}, {6, 1}, {2, 2}, {9, 7}, {7, 9}, {33, 33}, {331, 67}, {40, 301}}

func TestQRMultipliesBack(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		random := rng.New(1, 0)
		for _, s := range shapes {
			for _, a := range []mat.Matrix{anyOperand(random, s[0], s[1]), mat.NewDense(s[0], s[1], nil)} {
				q, r := QR(a)
				checkOrthonormal(t, fmt.Sprint(s), q)
				near(t, fmt.Sprint(s), plainMul(q, r), a, 1e-12)
				near(t, "r alone", R(a), r, 0)
				for i := range min(s[0], s[1]) {
					testutil.Close(t, "below the diagonal", r.RawRowView(i)[:i], make([]float64, i), 0)
				}
			}
		}
	})
}

func checkSVD(t *testing.T, what string, a *mat.Dense, want []float64, tol float64) {
	t.Helper()
	u, values, v, err := SVD(a)
	if err != nil {
		t.Fatal(what, err)
	}
	testutil.Close(t, what, values, want, tol)
	testutil.Close(t, what+" alone", testutil.Must(SingularValues(a)), values, 0)
	checkOrthonormal(t, what, u)
	checkOrthonormal(t, what, v)
	near(t, what, Mul(Centred{Data: u, Scale: values}, v.T()), a, tol)
}

func TestSVDOnKnownSpectra(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		for name := range spectra {
			for _, s := range shapes {
				r, p := rng.New(2, 0), min(s[0], s[1])
				want := spectrumOf(name, 2*p)[:p]
				a := Mul(Centred{Data: orthonormal(r, s[0], p), Scale: want}, orthonormal(r, s[1], p).T())
				checkSVD(t, fmt.Sprint(name, s), a, want, 2e-14)
			}
		}
	})
}

func TestSVDMatchesGonumAtAnyScale(t *testing.T) {
	r := rng.New(3, 0)
	for trial := range 1500 {
		m, n, scale := 1+r.IntN(14), 1+r.IntN(14), []float64{1, 1e-250, 1e250}[trial%3]
		a := mat.NewDense(m, n, nil)
		for range r.IntN(3 * n) {
			a.Set(r.IntN(m), r.IntN(n), []float64{1, -1, 2, 1e-8, 1e-15}[r.IntN(5)])
		}
		var plain mat.SVD
		plain.Factorize(a, mat.SVDNone)
		want := plain.Values(nil)
		floats.Scale(scale, want)
		a.Scale(scale, a)
		checkSVD(t, fmt.Sprint("trial ", trial), a, want, 5e-14*scale)
	}
}

func TestLeastSquaresTakesTheShortestSolution(t *testing.T) {
	a, b := mat.NewDense(3, 2, []float64{1, 1, 1, 1, 1, 1}), mat.NewDense(3, 1, []float64{1, 2, 9})
	x, rank, err := LeastSquares(a, b, 1e-12)
	if err != nil || rank != 1 {
		t.Fatalf("rank %d, error %v", rank, err)
	}
	testutil.Close(t, "x", entries(x), []float64{2, 2}, 1e-14)
}

func BenchmarkSVD(b *testing.B) {
	for _, s := range [][2]int{{20, 20}, {300, 300}, {10000, 300}, {1000, 1000}} {
		a := random(rng.New(1, 0), s[0], s[1])
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			for b.Loop() {
				if _, _, _, err := SVD(a); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
