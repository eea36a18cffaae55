package linalg

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

// spectra gives value i of n, descending and at most 1, for the hard cases.
var spectra = map[string]func(i, n int) float64{
	"even":     func(i, n int) float64 { return 1 - 2*float64(i)/float64(n) },
	"graded":   func(i, _ int) float64 { return math.Pow(0.1, float64(i)) },
	"repeated": func(i, _ int) float64 { return 1 / float64(1+i/7) },
	"dozens":   func(i, _ int) float64 { return 1 / float64(1+i/12) },
	"crowded":  func(i, _ int) float64 { return 1/float64(1+i/12) - 1e-9*float64(i%12)/float64(1+i/12) },
	"close":    func(i, _ int) float64 { return 1/float64(1+i/3) - 1e-13*float64(i%3) },
	"rank two": func(i, _ int) float64 { return float64(max(0, 2-i)) / 2 },
	"identity": func(_, _ int) float64 { return 1 },
	"zero":     func(_, _ int) float64 { return 0 },
}

func spectrumOf(name string, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = spectra[name](i, n)
	}
	return values
}

func orthonormal(r *rand.Rand, m, n int) *mat.Dense {
	q, _ := QR(random(r, m, n))
	return q
}

func withSpectrum(r *rand.Rand, values []float64) *mat.Dense {
	q := orthonormal(r, len(values), len(values))
	return Mul(Centred{Data: q, Scale: values}, q.T())
}

func checkOrthonormal(t *testing.T, what string, q *mat.Dense) {
	t.Helper()
	_, k := q.Dims()
	near(t, what+": qᵀq", Mul(q.T(), q), mat.NewDiagDense(k, slices.Repeat([]float64{1}, k)), 1e-12)
}

func checkPairs(t *testing.T, what string, image, vectors *mat.Dense, values []float64, tol float64) {
	t.Helper()
	checkOrthonormal(t, what, vectors)
	near(t, what+": a·v", image, Centred{Data: vectors, Scale: values}, tol)
}

func TestSymEigenOnKnownSpectra(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		for name := range spectra {
			for _, n := range []int{1, 2, 3, 5, 7, 8, 9, 16, 17, 33, 34, 51, 91} {
				want, what := spectrumOf(name, n), fmt.Sprint(name, " ", n)
				a := withSpectrum(rng.New(1, uint64(n)), want)
				for _, k := range []int{0, (n + 5) / 6, n} {
					values, vectors, err := SymEigen(t.Context(), a, k)
					if err != nil {
						t.Fatal(what, err)
					}
					if testutil.Close(t, what, values, want, 2e-14); k > 0 {
						checkPairs(t, what, Mul(a, vectors), vectors, values, 2e-14)
					}
				}
			}
		}
	})
}

func TestSymEigenMatchesGonumAtAnyScale(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		r := rng.New(2, 0)
		for trial := range 120 {
			n := 1 + r.IntN(40)
			s := mat.NewSymDense(n, nil)
			for range r.IntN(3 * n) { // small integers make exact ties and zero pivots
				s.SetSym(r.IntN(n), r.IntN(n), float64(r.IntN(5)-2))
			}
			var plain mat.EigenSym
			plain.Factorize(s, false)
			want, scale := plain.Values(nil), []float64{1, 1e-250, 1e250}[trial%3]
			slices.Reverse(want)
			a := mat.DenseCopyOf(s)
			a.Scale(scale, a)
			values, _, err := SymEigen(t.Context(), a, trial%2)
			if err != nil {
				t.Fatal(err)
			}
			floats.Scale(1/scale, values)
			testutil.Close(t, fmt.Sprint("trial ", trial), values, want, 1e-13)
		}
	})
}

func TestLargeSymmetricMatrices(t *testing.T) {
	const n = sharedOrder + 37
	want := spectrumOf("repeated", n)
	a := withSpectrum(rng.New(3, 0), want)
	type solver func(context.Context, *mat.Dense, int) ([]float64, *mat.Dense, error)
	for _, solve := range []solver{SymEigen, SymLeading} {
		sameForAnyWorkers(t, func() []float64 {
			values, vectors, err := solve(t.Context(), a, 20)
			if err != nil {
				t.Fatal(err)
			}
			testutil.Close(t, "values", values, want[:len(values)], 1e-13)
			checkPairs(t, "large", Mul(a, vectors), vectors, values, 1e-10)
			return entries(vectors)
		})
	}
}

func TestLeadingOnKnownSpectra(t *testing.T) {
	for name := range spectra {
		for _, s := range [][2]int{{5, 5}, {101, 3}, {501, 1}, {501, 10}, {4001, 8}, {4001, 27}} {
			n, k, what := s[0], s[1], fmt.Sprint(name, s)
			if name == "even" && n > 1000 {
				n = 1000
			}
			want := spectrumOf(name, n)
			op := func(dst, src *mat.Dense) {
				for i, value := range want {
					Axpy(dst.RawRowView(i), value, src.RawRowView(i))
				}
			}
			values, vectors, err := Leading(t.Context(), op, n, k)
			if err != nil {
				t.Fatal(what, err)
			}
			testutil.Close(t, what, values, want[:k], 1e-12)
			image := mat.NewDense(n, k, nil)
			op(image, vectors)
			checkPairs(t, what, image, vectors, values, 1e-10)
		}
	}
}

func TestExtendReplacesDirectionsWithinTheBasis(t *testing.T) {
	basis := mat.NewDense(40, 16, nil)
	for i := range 16 {
		basis.Set(i, i, 1)
	}
	block := extend(basis, copyOf(view(basis, 0, 40, 0, 8)), rng.New(1, 0))
	checkOrthonormal(t, "block", block)
	near(t, "overlap", Mul(basis.T(), block), mat.NewDense(16, 8, nil), 1e-15)
}

// Weakly joined copies of a Wilkinson matrix have very tight clusters.
func TestSymEigenOnGluedWilkinsonMatrices(t *testing.T) {
	const n = 21 * 8
	for _, glue := range []float64{1e-15, 1e-14, 1e-12, 1e-8, 1e-4} {
		a := mat.NewDense(n, n, nil)
		for i := range n {
			if a.Set(i, i, math.Abs(float64(i%21-10))); i > 0 {
				link := max(glue, min(1, float64(i%21)))
				a.Set(i, i-1, link)
				a.Set(i-1, i, link)
			}
		}
		values, vectors, err := SymLeading(t.Context(), a, n/4)
		if err != nil {
			t.Fatal(err)
		}
		checkPairs(t, fmt.Sprint(glue), Mul(a, vectors), vectors, values, 1e-13)
	}
}

func TestInverseIterationOwnsUpToFailure(t *testing.T) {
	pair := band{[]float64{0, 0}, []float64{0.5, 0}}
	if pair.inverseIteration([]float64{0.5, -0.5}) == nil {
		t.Error("the true eigenvalues are refused")
	}
	if pair.inverseIteration([]float64{0.5, 0.5}) != nil || pair.inverseIteration([]float64{0.4999}) != nil {
		t.Error("vectors are returned for values that have none")
	}
}

func TestSolversRefuseWhatIsNotFinite(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		for _, n := range []int{3, 700} {
			a := mat.NewDense(n, n, nil)
			a.Set(1, 1, bad)
			_, _, leading := SymLeading(t.Context(), a, 1)
			_, singular := SingularValues(a)
			if !errors.Is(leading, ErrNotFinite) || !errors.Is(singular, ErrNotFinite) {
				t.Errorf("%g in order %d: got %v and %v", bad, n, leading, singular)
			}
		}
	}
}

func BenchmarkSymmetric(b *testing.B) {
	for _, s := range [][2]int{{300, 300}, {500, 10}, {1000, 0}, {1000, 10}, {1000, 1000}, {3000, 10}} {
		a := testutil.Must(Gram(b.Context(), random(rng.New(1, 0), s[0], s[0])))
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			for b.Loop() {
				if _, _, err := SymLeading(b.Context(), a, s[1]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
