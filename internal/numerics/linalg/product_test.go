package linalg

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
)

// anyOperand returns an m × n matrix that may be centred, scaled and transposed.
func anyOperand(r *rand.Rand, m, n int) mat.Matrix {
	if r.IntN(3) == 0 {
		return anyOperand(r, n, m).T()
	}
	c := Centred{Data: random(r, m, n)}
	if r.IntN(2) == 0 {
		return c.Data
	}
	if r.IntN(2) == 0 {
		c.Mean = entries(random(r, 1, n))
	}
	if r.IntN(2) == 0 {
		c.Scale = entries(random(r, 1, n))
	}
	return c
}

func TestDotAndAxpyAtEveryLength(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		r := rng.New(1, 0)
		for n := range 80 {
			x, y := entries(random(r, 1, 90)), entries(random(r, 1, 90))
			testutil.Close(t, "dot", []float64{Dot(x[:n], y[:n])}, []float64{floats.Dot(x[:n], y[:n])}, 1e-13)
			want := append(floats.AddScaledTo(make([]float64, n), y[:n], 0.3, x[:n]), y[n:]...)
			Axpy(y[:n], 0.3, x[:n])
			testutil.Close(t, "axpy", y, want, 1e-15)
		}
	})
}

func TestProductsMatchGonum(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		r := rng.New(2, 0)
		shapes := [][3]int{{1, 1, 1}, {8, 160, 24}, {531, 9, 1061}, {61, 3001, 50}, {1001, 401, 3}, {2, 170, 1100},
			{230, 200, 210}}
		for range 150 {
			shapes = append(shapes, [3]int{1 + r.IntN(40), 1 + r.IntN(200), 1 + r.IntN(60)})
		}
		for _, s := range shapes {
			a, b := anyOperand(r, s[0], s[1]), anyOperand(r, s[1], s[2])
			frame := random(r, s[0]+2, s[2]+2)
			want := mat.DenseCopyOf(frame)
			inner := want.Slice(1, s[0]+1, 1, s[2]+1).(*mat.Dense)
			inner.Sub(inner, plainMul(a, b))
			MulAdd(frame.Slice(1, s[0]+1, 1, s[2]+1).(*mat.Dense), -1, a, b)
			near(t, fmt.Sprint("product ", s), frame, want, 1e-10)
			if s[0] < 1000 {
				near(t, fmt.Sprint("Gram ", s), testutil.Must(Gram(t.Context(), a)), plainMul(a, a.T()), 1e-9)
			}
		}
	})
}

func TestAThinProductOfATransposeMatchesGonum(t *testing.T) {
	r := rng.New(4, 0)
	a := Centred{Data: random(r, depth+5, breadth+3), Mean: entries(random(r, 1, breadth+3))}
	for _, n := range []int{1, 10, unit - 1} {
		b := random(r, depth+5, n)
		near(t, fmt.Sprint(n, " columns"), Mul(a.T(), b), plainMul(a.T(), b), 1e-10)
	}
}

func TestProductsTakeAnyKindOfMatrix(t *testing.T) {
	got := Mul(mat.NewDiagDense(2, []float64{2, 3}), mat.NewVecDense(2, []float64{5, 7}))
	testutil.Close(t, "product", entries(got), []float64{10, 21}, 0)
}

func TestProductsDoNotDependOnWorkers(t *testing.T) {
	x := random(rng.New(3, 0), 130, 3000)
	sameForAnyWorkers(t, func() []float64 {
		g := testutil.Must(Gram(t.Context(), x))
		return entries(Mul(Mul(x.T(), g).T(), x.T()))
	})
}

func TestBitGramCountsSharedBits(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		r := rng.New(4, 0)
		for _, s := range [][2]int{{1, 1}, {3, 0}, {4, 8}, {5, 7}, {33, 17}, {70, 3}, {9, 2051}} {
			rows, stride := s[0], s[1]
			words := make([]uint64, rows*stride)
			for i := range words {
				words[i] = r.Uint64()
			}
			want := mat.NewDense(rows, rows, nil)
			want.Apply(func(i, j int, count float64) float64 {
				for k := range stride {
					count += float64(bits.OnesCount64(words[i*stride+k] & words[j*stride+k]))
				}
				return count
			}, want)
			near(t, fmt.Sprint(s), testutil.Must(BitGram(t.Context(), words, rows)), want, 0)
		}
	})
}

func TestBitMulMatchesTheDenseProduct(t *testing.T) {
	eachVariant(t, func(t *testing.T) {
		r := rng.New(5, 0)
		for _, s := range [][3]int{{1, 1, 1}, {7, 64, 16}, {5, 65, 17}, {2101, 131, 10}, {30, 700, 35}} {
			stride := ceilDiv(s[1], 64)
			words, x, b := make([]uint64, s[0]*stride), random(r, s[1], s[2]), mat.NewDense(s[0], s[1], nil)
			for i := range words {
				words[i] = r.Uint64()
			}
			b.Apply(func(i, j int, _ float64) float64 { return float64(words[i*stride+j/64] >> (j % 64) & 1) }, b)
			near(t, fmt.Sprint(s), BitMul(words, s[0], x), plainMul(b, x), 1e-12)
		}
	})
}

func TestGramStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, dense := Gram(ctx, mat.NewDense(3, 3, nil))
	_, binary := BitGram(ctx, make([]uint64, 3), 3)
	if !errors.Is(dense, context.Canceled) || !errors.Is(binary, context.Canceled) {
		t.Errorf("got %v and %v", dense, binary)
	}
}

func BenchmarkGram(b *testing.B) {
	for _, s := range [][2]int{{500, 40000}, {300, 10000}, {2000, 2000}, {30, 200000}} {
		x := Centred{Data: random(rng.New(1, 0), s[0], s[1]), Mean: make([]float64, s[1])}
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			for b.Loop() {
				testutil.Must(Gram(b.Context(), x))
			}
			b.ReportMetric(float64(s[0]*s[0]*s[1]*b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}

func BenchmarkMul(b *testing.B) {
	for _, s := range [][3]int{{1000, 1000, 1000}, {10, 500, 40000}, {2000, 2000, 16}, {20, 20, 20}} {
		x, y := random(rng.New(1, 0), s[0], s[1]), random(rng.New(1, 1), s[1], s[2])
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			for b.Loop() {
				Mul(x, y)
			}
			b.ReportMetric(float64(2*s[0]*s[1]*s[2]*b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}

func BenchmarkBitGram(b *testing.B) {
	words := make([]uint64, 1000*625)
	for b.Loop() {
		testutil.Must(BitGram(b.Context(), words, 1000))
	}
}
