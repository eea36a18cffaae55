package gram

import (
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/parallel"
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
