package kmeans

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
)

func TestFitRecoversSeparateClouds(t *testing.T) {
	const n, k = 600, 12
	for seed := range uint64(5) {
		random, points, planted := rng.New(seed, 99), mat.NewDense(n, k, nil), make([]int, n)
		for i := range planted {
			planted[i] = i % k
			for j := range k {
				points.Set(i, j, random.NormFloat64())
			}
			points.Set(i, i%k, points.At(i, i%k)+10)
		}
		if got := Fit(points, k, 10, seed); !slices.Equal(got.Groups, planted) {
			t.Errorf("seed %d: adjusted Rand index %g", seed, AdjustedRand(got.Groups, planted))
		}
	}
}

func TestFitOnALine(t *testing.T) {
	got := Fit(mat.NewDense(5, 1, []float64{10, 0, 2, 12, 14}), 2, 3, 0)
	if !slices.Equal(got.Groups, []int{0, 1, 1, 0, 0}) || got.Centres[0][0] != 12 || got.Inertia != 10 {
		t.Errorf("got %v", got)
	}
	got = Fit(mat.NewDense(4, 1, []float64{1, 1, 5, 1}), 9, 3, 0)
	if !slices.Equal(got.Groups, []int{0, 0, 1, 0}) || len(got.Centres) != 2 {
		t.Errorf("two distinct points gave %v", got)
	}
}

func TestAdjustedRand(t *testing.T) {
	for _, c := range []struct {
		a, b []int
		want float64
	}{
		{[]int{0, 0, 1, 1}, []int{7, 7, 3, 3}, 1},
		{[]int{0, 0, 1, 2}, []int{0, 0, 1, 1}, 4.0 / 7},
		{[]int{0, 0, 1, 1}, []int{0, 1, 0, 1}, -0.5},
		{[]int{0, 0, 0, 0}, []int{0, 1, 2, 3}, 0},
		{[]int{0}, []int{1}, 1},
	} {
		if got := AdjustedRand(c.a, c.b); !(math.Abs(got-c.want) < 1e-12) {
			t.Errorf("%v and %v: got %g, want %g", c.a, c.b, got, c.want)
		}
	}
}
