package gram

import (
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/parallel"
	"github.com/tnkit/tnkit/internal/snap"
)

// transpose64 transposes a 64 × 64 matrix of bits by swapping ever smaller blocks.
func transpose64(a *[64]uint64) {
	mask := uint64(1<<32 - 1)
	for width := 32; width > 0; width, mask = width/2, mask^mask<<(width/2) {
		for i := 0; i < 64; i = (i + width + 1) &^ width {
			swap := (a[i&63]>>(width&63) ^ a[(i+width)&63]) & mask
			a[i&63] ^= swap << (width & 63)
			a[(i+width)&63] ^= swap
		}
	}
}

// transposed returns, for each link, the set of the first rows snapshots that hold it.
func transposed(s *snap.Bits, rows int) *snap.Bits {
	out := snap.NewBits(s.Links, rows)
	from, to := (s.Links+63)/64, (rows+63)/64
	parallel.Each(from, func(_, word int) {
		for t := 0; t < rows; t += 64 {
			var tile [64]uint64
			for i := range min(64, rows-t) {
				tile[i] = s.Data[(t+i)*from+word]
			}
			transpose64(&tile)
			for i := range min(64, s.Links-64*word) {
				out.Data[(64*word+i)*to+t/64] = tile[i]
			}
		}
	})
	return out
}

// four holds a row of four columns. As a struct it stays in registers.
type four struct{ a, b, c, d float64 }

func (x four) plus(y four) four { return four{x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d} }

// bitProduct returns the first rows of s times x, by the method of the four
// Russians: the 256 sums of each eight rows of x are tabulated, so that a byte
// of s costs one addition.
func bitProduct(s *snap.Bits, rows int, x *mat.Dense) *mat.Dense {
	const band = 4096 // rows that share a table
	length, k := x.Dims()
	words, groups, bands := (s.Links+63)/64, (k+3)/4, (rows+band-1)/band
	out := mat.NewDense(rows, k, nil)
	parallel.Each(bands*groups, func(_, job int) {
		lo, hi, column := rows*(job/groups)/bands, rows*(job/groups+1)/bands, 4*(job%groups)
		var tables [4][256]four
		var scratch [band]four
		sums := scratch[:hi-lo]
		for first := 0; first < length; first += 32 {
			for bit := range min(32, length-first) {
				var row [4]float64
				copy(row[:], x.RawRowView(first + bit)[column:])
				table, half := &tables[bit/8], 1<<(bit%8)
				for i := range half {
					table[half+i] = table[i].plus(four{row[0], row[1], row[2], row[3]})
				}
			}
			data, shift := s.Data[lo*words+first/64:], first%64
			for i := range sums {
				w := data[i*words] >> (shift & 63)
				sums[i] = sums[i].plus(tables[0][byte(w)].plus(tables[1][byte(w>>8)]).plus(tables[2][byte(w>>16)].plus(tables[3][byte(w>>24)])))
			}
		}
		for i, sum := range sums {
			copy(out.RawRowView(lo + i)[column:], []float64{sum.a, sum.b, sum.c, sum.d})
		}
	})
	return out
}
