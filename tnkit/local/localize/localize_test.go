package localize_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/localize"
)

func must[T any](v T, err error) T { return testutil.Must(v, err) }

func flat(a mat.Matrix) []float64 { return mat.DenseCopyOf(a).RawMatrix().Data }

// exactRank builds R of an integer matrix from its definition and eliminates,
// modulo a prime that the library does not use.
func exactRank(a *mat.Dense, vertex int) int {
	const p = 1<<31 - 1
	n, _ := a.Dims()
	at := func(i, j int) int { return (int(a.At(i, j))%p + p) % p }
	var r [][]int
	row := make([]int, n)
	row[vertex] = 1
	for range n - 1 {
		next := make([]int, n)
		for i, x := range row {
			for j := range next {
				next[j] = (next[j] + x*at(i, j)) % p
			}
		}
		next[vertex] = 0
		r, row = append(r, slices.Clone(next)), next
	}
	rank := 0
	for column := range n {
		pivot := slices.IndexFunc(r[rank:], func(row []int) bool { return row[column] != 0 })
		if pivot < 0 {
			continue
		}
		r[rank], r[rank+pivot] = r[rank+pivot], r[rank]
		for _, row := range r[rank+1:] {
			factor := p - row[column]
			for j := range row {
				row[j] = (row[j]*r[rank][column] + factor*r[rank][j]) % p
			}
		}
		rank++
	}
	return rank
}

// weightedLaplacian is D − W of a ring with chords and weights from 1 to 9.
func weightedLaplacian(n int, r *rand.Rand) *mat.Dense {
	a := mat.NewDense(n, n, nil)
	for i := range n {
		for j := range i {
			if j == i-1 || r.Float64() < 0.2 {
				w := float64(1 + r.IntN(9))
				a.Set(i, j, -w)
				a.Set(j, i, -w)
				a.Set(i, i, a.At(i, i)+w)
				a.Set(j, j, a.At(j, j)+w)
			}
		}
	}
	return a
}

func path(n int, weight func() float64) *mat.Dense {
	a := mat.NewDense(n, n, nil)
	for i := 1; i < n; i++ {
		w := weight()
		a.Set(i, i-1, w)
		a.Set(i-1, i, w)
	}
	return a
}

// families of integer matrices. The tested vertices are 0, 1 and n/2.
var families = map[string]func(n int, r *rand.Rand) *mat.Dense{
	"path": func(n int, _ *rand.Rand) *mat.Dense { return path(n, func() float64 { return 1 }) },
	"weighted path": func(n int, r *rand.Rand) *mat.Dense {
		return path(n, func() float64 { return float64(1 + r.IntN(9)) })
	},
	"weighted Laplacian": weightedLaplacian,
	"dense": func(n int, r *rand.Rand) *mat.Dense {
		a := mat.NewDense(n, n, nil)
		a.Apply(func(int, int, float64) float64 { return float64(r.IntN(19) - 9) }, a)
		return a
	},
	// Swapping the last few vertices in pairs leaves the graph as it is.
	"hidden symmetry": func(n int, r *rand.Rand) *mat.Dense {
		a, pairs := weightedLaplacian(n, r), 1+r.IntN(n/2-1)
		mirror := func(i int) int {
			if i < n-2*pairs {
				return i
			}
			return 2*n - 2*pairs - 1 - i
		}
		var b mat.Dense
		b.Apply(func(i, j int, v float64) float64 { return v + a.At(mirror(i), mirror(j)) }, a)
		return &b
	},
	// Vertex 0 sees all of a Jordan block but its eigenvector. Shears among the
	// other vertices hide the structure.
	"Jordan block": func(n int, r *rand.Rand) *mat.Dense {
		size := 2 + r.IntN(2)
		a := mat.NewDense(n, n, nil)
		a.Apply(func(i, j int, _ float64) float64 {
			switch {
			case j < n-size && (i == 0 || i < n-size) || i == 0 && j < n-1:
				return float64(r.IntN(7) - 3)
			case i == j:
				return 2
			case i > n-size && j == i-1:
				return 1
			}
			return 0
		}, a)
		for range n {
			if i, j := 1+r.IntN(n-1), 1+r.IntN(n-1); i != j {
				for k := range n {
					a.Set(i, k, a.At(i, k)+a.At(j, k))
				}
				for k := range n {
					a.Set(k, j, a.At(k, j)-a.At(k, i))
				}
			}
		}
		return a
	},
}

// An irrational factor changes no rank, but leaves only floating point to find it.
func TestLocalizeAgreesWithExactArithmetic(t *testing.T) {
	for name, family := range families {
		t.Run(name, func(t *testing.T) {
			outcomes := map[bool]int{}
			for _, n := range []int{8, 11, 15, 20, 30, 41, 50, 60} {
				for seed := range uint64(2) {
					a := family(n, rng.New(seed, uint64(n)))
					vertices := []int{0, 1, n / 2}
					var want []int
					for _, v := range vertices {
						want = append(want, exactRank(a, v))
					}
					for _, factor := range []float64{1, 1.0 / 70, math.Pi / 100} {
						var scaled mat.Dense
						scaled.Scale(factor, a)
						for i, got := range must(localize.Localize(t.Context(), must(local.NewSystem(&scaled)),
							vertices...)).Verdicts {
							outcomes[got.Localizable]++
							if got.Localizable != (want[i] == n-1) || got.Rank != want[i] ||
								len(got.Hidden) != n-1-want[i] {
								got.Hidden = nil
								t.Errorf("n %d, seed %d, factor %.3g: %+v, want rank %d", n, seed, factor, got, want[i])
							}
						}
					}
				}
			}
			t.Logf("%d localizable, %d not", outcomes[true], outcomes[false])
		})
	}
}

func TestVerdictIsRightWhereTheRankOfRIsWrong(t *testing.T) {
	a := weightedLaplacian(20, rng.New(1, 0))
	s := must(local.NewSystem(a))
	var svd mat.SVD
	svd.Factorize(must(s.R(0)), mat.SVDNone)
	if verdict := must(localize.Localize(t.Context(), s, 0)).Verdicts[0]; svd.Rank(19*0x1p-52) == 19 ||
		!verdict.Localizable || exactRank(a, 0) != 19 {
		t.Errorf("rank in floating point %d, verdict %+v", svd.Rank(19*0x1p-52), verdict)
	}
}

func TestMarginIsTheHautusSingularValue(t *testing.T) {
	const n = 9
	a := weightedLaplacian(n, rng.New(2, 0))
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(n-1, flat(a.Slice(1, n, 1, n))), false)
	var svd mat.SVD
	want := math.Inf(1)
	for _, lambda := range eigen.Values(nil) {
		stacked := mat.DenseCopyOf(a.Slice(0, n, 1, n))
		for i := range n - 1 {
			stacked.Set(i+1, i, stacked.At(i+1, i)-lambda)
		}
		svd.Factorize(stacked, mat.SVDNone)
		want = min(want, svd.Values(nil)[n-2])
	}
	svd.Factorize(a, mat.SVDNone)
	got := must(localize.Localize(t.Context(), must(local.NewSystem(a)), 0)).Verdicts[0].Margin
	testutil.Close(t, "margin", []float64{got / want * svd.Values(nil)[0]}, []float64{1}, 0.01)
}

func TestHiddenEigenvaluesOfAPath(t *testing.T) {
	const n = 59 // mode k is sin(πk(v+1)/60) at vertex v
	s := must(local.NewSystem(path(n, func() float64 { return 1 })))
	for _, verdict := range must(localize.Localize(t.Context(), s)).Verdicts {
		var want []complex128
		for k := 1; k <= n; k++ {
			if k*(verdict.Vertex+1)%60 == 0 {
				want = append(want, complex(2*math.Cos(math.Pi*float64(k)/60), 0))
			}
		}
		testutil.SameSpectrum(t, s.Label(verdict.Vertex), verdict.Hidden, want, 1e-8)
	}
}

func TestLocalizeAtTheEdges(t *testing.T) {
	if !must(localize.Localize(t.Context(), must(local.FromRows([][]float64{{2}})))).Everywhere() {
		t.Error("one vertex sees all of itself")
	}
	zero := must(local.NewSystem(mat.NewDense(3, 3, nil)))
	if v := must(localize.Localize(t.Context(), zero)).Verdicts[1]; v.Localizable || v.Rank != 0 || len(v.Hidden) != 2 {
		t.Errorf("the zero matrix: %+v", v)
	}
	if _, err := localize.Localize(t.Context(), zero, 3); err == nil {
		t.Error("vertex 3 of 3 was accepted")
	}
	if _, err := localize.Localize(t.Context(), must(local.NewSystem(mat.NewDense(1000, 1000, nil)))); !errors.Is(err,
		limit.ErrTooLarge) {
		t.Errorf("1,000 vertices: %v", err)
	}
}

func BenchmarkLocalize(b *testing.B) {
	for _, n := range []int{12, 60, 120} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := must(local.NewSystem(weightedLaplacian(n, rng.New(1, 0))))
			for b.Loop() {
				must(localize.Localize(b.Context(), s))
			}
		})
	}
}
