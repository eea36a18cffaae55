package rhythm

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// rows yields the rows of a matrix, which may be changed in place.
func rows(m *mat.Dense) iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		for i := range m.RawMatrix().Rows {
			if !yield(m.RawRowView(i)) {
				return
			}
		}
	}
}

// energy returns the sum of the squares of all entries.
func energy(m *mat.Dense) (sum float64) {
	for row := range rows(m) {
		sum += linalg.Dot(row, row)
	}
	return sum
}

// normalise scales the largest magnitude to 1, so that squares neither overflow nor vanish.
func normalise(m *mat.Dense) {
	data := m.RawMatrix().Data
	if largest := max(floats.Max(data), -floats.Min(data)); largest > 0 {
		floats.Scale(1/largest, data)
	}
}

// detrend takes the least-squares line off x.
func detrend(x []float64) {
	n := float64(len(x))
	middle := (n - 1) / 2
	sum, moment := 0.0, 0.0
	for t, value := range x {
		sum += value
		moment += (float64(t) - middle) * value
	}
	mean, slope := sum/n, moment/max(n*(n*n-1)/12, math.SmallestNonzeroFloat64)
	for t := range x {
		x[t] -= mean + slope*(float64(t)-middle)
	}
}

// sumBlocks fills dst with the sums of successive blocks of src.
func sumBlocks(dst, src []float64, size int) {
	if size == 1 {
		copy(dst, src)
		return
	}
	for i := range dst {
		dst[i] = floats.Sum(src[i*size : (i+1)*size])
	}
}

func square(x float64) float64 { return x * x }

func abs2(z complex128) float64 { return square(real(z)) + square(imag(z)) }

// alias returns the frequency, from 0 to ½ cycle per step, at which f appears.
func alias(f float64) float64 { return math.Abs(f - math.Round(f)) }
