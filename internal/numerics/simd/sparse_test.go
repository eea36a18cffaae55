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

func TestSparseProductsAtEveryLength(t *testing.T) {
	const rows, longest = 13, 11
	start, index, weight := []int{0}, []int32{}, []float64{}
	src := make([]float64, rows*PanelWidth)
	for i := range src {
		src[i] = float64(i*i%17 - 8)
	}
	inner, outer := make([]float64, (longest+1)*PanelWidth), make([]float64, len(src))
	for length := range longest + 1 {
		for e := range length {
			index, weight = append(index, int32((5*e+length)%rows)), append(weight, float64(e-3))
		}
		start = append(start, len(index))
		for c := range PanelWidth {
			sum := &inner[length*PanelWidth+c]
			for e := start[length]; e < len(index); e++ {
				*sum += weight[e] * src[int(index[e])*PanelWidth+c]
			}
			for e := start[length]; e < len(index); e++ {
				outer[int(index[e])*PanelWidth+c] += weight[e] * *sum
			}
		}
	}
	for variant := range Variants() {
		got := slices.Repeat([]float64{9}, len(inner))
		if InnerProducts(got, src, start, index, weight); !slices.Equal(got, inner) {
			t.Errorf("%s: inner products %v, want %v", variant, got, inner)
		}
		got = make([]float64, len(src))
		if AddOuterProducts(got, src, start, index, weight); !slices.Equal(got, outer) {
			t.Errorf("%s: outer products %v, want %v", variant, got, outer)
		}
	}
}
