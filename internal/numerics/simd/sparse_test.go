package simd

import (
	"slices"
	"testing"
)

func TestAddOuterProducts(t *testing.T) {
	// The vectors (2, 0, 1) and (0, 3, 0) give this matrix.
	start, index, weight := []int{1, 3, 4}, []int32{9, 2, 0, 1}, []float64{9, 1, 2, 3}
	matrix := [3][3]float64{{4, 0, 2}, {0, 9, 0}, {2, 0, 1}}
	src, want := make([]float64, 3*PanelWidth), slices.Repeat([]float64{1}, 3*PanelWidth)
	for i := range src {
		src[i] = float64(i * i)
		for row := range matrix {
			want[row*PanelWidth+i%PanelWidth] += matrix[row][i/PanelWidth] * src[i]
		}
	}
	for variant := range Variants() {
		got := slices.Repeat([]float64{1}, len(src))
		if AddOuterProducts(got, src, start, index, weight); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", variant, got, want)
		}
	}
}
