package rhythm

import (
	"iter"
	"math"
	"slices"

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

// columnsOf returns a view of the columns from lo up to hi.
func columnsOf(m *mat.Dense, lo, hi int) *mat.Dense {
	return m.Slice(0, m.RawMatrix().Rows, lo, hi).(*mat.Dense)
}

// ones and ramp are the constant 1 and the numbers from 0 on, with which
// [detrend] works on one piece of a series at a time.
var ones, ramp = func() (ones, ramp [1024]float64) {
	for t := range ones {
		ones[t], ramp[t] = 1, float64(t)
	}
	return ones, ramp
}()

// detrend takes the least-squares line off x.
func detrend(x []float64) {
	n := float64(len(x))
	first := -(n - 1) / 2 // the time of x[0], counted from the middle
	sum, moment, time := 0.0, 0.0, first
	for piece := range slices.Chunk(x, len(ones)) {
		own := linalg.Dot(piece, ones[:len(piece)])
		sum, moment = sum+own, moment+time*own+linalg.Dot(piece, ramp[:len(piece)])
		time += float64(len(piece))
	}
	mean, slope := sum/n, moment/(n*(n*n-1)/12)
	time = first
	for piece := range slices.Chunk(x, len(ones)) {
		linalg.Axpy(piece, -mean-slope*time, ones[:len(piece)])
		linalg.Axpy(piece, -slope, ramp[:len(piece)])
		time += float64(len(piece))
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
