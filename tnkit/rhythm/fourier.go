package rhythm

import (
	"math/bits"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/mat"
)

// paddedSize returns the least power of two that is at least n.
func paddedSize(n int) int { return 1 << bits.Len(uint(max(n, 4)-1)) }

// transform calls visit with the Fourier coefficients 0 to size/2 of each row in
// turn. The columns fill the spans of a series of the given size that is otherwise zero.
func transform(series *mat.Dense, spans []span, size int, visit func(row int, coefficients []complex128)) {
	count, _ := series.Dims()
	packed, first, second := make([]complex128, size), make([]complex128, size/2+1), make([]complex128, size/2+1)
	for i := 0; i < count; i += 2 { // two real series make one complex one
		re, im := series.RawRowView(i), series.RawRowView(min(i+1, count-1))
		clear(packed)
		column := 0
		for _, s := range spans {
			for t := s.start; t < s.end; t++ {
				packed[t] = complex(re[column], im[column])
				column++
			}
		}
		fourier.CoefficientsRadix2(packed)
		for k := range first {
			z, mirror := packed[k], cmplx.Conj(packed[(size-k)&(size-1)])
			first[k], second[k] = (z+mirror)*0.5, (z-mirror)*-0.5i
		}
		if visit(i, first); i+1 < count {
			visit(i+1, second)
		}
	}
}
