package snap

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
)

func TestCompactChoosesALayoutAndKeepsEveryRow(t *testing.T) {
	for i, c := range []struct {
		fill    float64
		weights []float64
		want    Matrix
	}{
		{0.01, []float64{1}, &Sparse{}}, {0.2, []float64{1}, &Bits{}}, {1, []float64{1}, &Bits{}},
		{0.2, []float64{1, -2}, &Sparse{}}, {0.8, []float64{1, -2}, &Dense{}}, {0.8, []float64{1, 0}, &Sparse{}},
	} {
		for _, links := range []int{63, 64, 65, 200} {
			random, s := rng.New(uint64(links), uint64(i)), &Sparse{Links: links, Start: []int{0, 0}}
			for range 20 {
				for j := range int32(links) {
					if random.Float64() < c.fill {
						s.Index, s.Weight = append(s.Index, j), append(s.Weight, c.weights[random.IntN(len(c.weights))])
					}
				}
				s.Start = append(s.Start, len(s.Index))
			}
			got := Compact(s)
			if m, n := got.Dims(); fmt.Sprintf("%T", got) != fmt.Sprintf("%T", c.want) || m != 21 || n != links {
				t.Fatalf("case %d is a %d × %d %T, want %T", i, m, n, got, c.want)
			}
			var buffer Buffer
			for row := range 21 {
				from, to := s.Start[row], s.Start[row+1]
				if index, weight := got.Row(row, &buffer); !slices.Equal(index, s.Index[from:to]) ||
					!slices.Equal(weight, s.Weight[from:to]) ||
					got.Count(row) != to-from {
					t.Fatalf("case %d: row %d is %v with weights %v", i, row, index, weight)
				}
			}
		}
	}
}
