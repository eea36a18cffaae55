package gram

import (
	"context"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/linalg"
	"github.com/tnkit/tnkit/internal/parallel"
	"github.com/tnkit/tnkit/internal/snap"
)

// bitSets counts common links. Its Gram matrices are centred in whole numbers,
// so a large mean costs no accuracy.
type bitSets struct {
	shape
	sets *snap.Bits
}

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

func bitMean(s *snap.Bits, rows int) []float64 {
	byLink := transposed(s, rows)
	mean := make([]float64, s.Links)
	for j := range mean {
		mean[j] = float64(byLink.Count(j)) / float64(rows)
	}
	return mean
}

// byteBits spells out each byte, lowest bit first.
var byteBits = func() (table [256][8]float64) {
	for b := range table {
		for i := range 8 {
			table[b][i] = float64(b >> i & 1)
		}
	}
	return table
}()

// tile spells out the snapshots top to bottom and the links lo to hi in buf,
// which has room for whole words. The first link starts a word.
func (b bitSets) tile(buf []float64, top, bottom, lo, hi int) linalg.Centred {
	stride := (hi - lo + 63) &^ 63
	for t := top; t < bottom; t++ {
		row := buf[(t-top)*stride:]
		for i, word := range b.sets.Words(t)[lo/64 : (hi+63)/64] {
			out := (*[64]float64)(row[64*i:])
			for k := range 8 {
				*(*[8]float64)(out[8*k:]) = byteBits[byte(word>>(8*k))]
			}
		}
	}
	n := bottom - top
	return b.view(Columns(mat.NewDense(n, stride, buf[:n*stride]), 0, hi-lo), lo, hi)
}

func (b bitSets) columns(lo, hi int) mat.Matrix {
	start := lo &^ 63
	tile := b.tile(make([]float64, b.rows*(hi-start+63)), 0, b.rows, start, hi)
	return b.view(Columns(tile.Data, lo-start, hi-start), lo, hi)
}

// side is the width and height of a tile, which then fits in a core's cache.
const side = 192

// tiles calls job for every tile, along strips of so many rows or columns that
// run side by side.
func tiles(strips, length int, job func(buf []float64, lo, hi, from, to int)) {
	n := (strips + side - 1) / side
	bufs := make([]float64, parallel.Workers(n)*side*side)
	parallel.Each(n, func(worker, i int) {
		for from := 0; from < length; from += side {
			job(bufs[worker*side*side:], i*side, min((i+1)*side, strips), from, min(from+side, length))
		}
	})
}

func (b bitSets) combine(c *mat.Dense) *mat.Dense {
	_, k := c.Dims()
	out := mat.NewDense(b.links, k, nil)
	tiles(b.links, b.rows, func(buf []float64, lo, hi, top, bottom int) {
		linalg.MulAdd(Rows(out, lo, hi), 1, b.tile(buf, top, bottom, lo, hi).T(), Rows(c, top, bottom))
	})
	return out
}

func (b bitSets) apply(x *mat.Dense) *mat.Dense {
	_, k := x.Dims()
	out := mat.NewDense(b.rows, k, nil)
	tiles(b.rows, b.links, func(buf []float64, top, bottom, lo, hi int) {
		linalg.MulAdd(Rows(out, top, bottom), 1, b.tile(buf, top, bottom, lo, hi), Rows(x, lo, hi))
	})
	return out
}

func (b bitSets) gram(ctx context.Context) (*mat.Dense, error) {
	g, err := linalg.BitGram(ctx, b.sets.Data[:b.rows*((b.links+63)/64)], b.rows)
	if err != nil {
		return nil, err
	}
	if b.scale != nil {
		g.Scale(2, g)
		if loops := b.selfLoops(); loops.Links > 0 {
			once, err := linalg.BitGram(ctx, loops.Data, b.rows)
			if err != nil {
				return nil, err
			}
			g.Sub(g, once)
		}
	}
	if b.mean != nil {
		centreGram(g)
	}
	return g, nil
}

// selfLoops returns the columns of the links that count once.
func (b bitSets) selfLoops() *snap.Bits {
	var links []int
	for j, s := range b.scale {
		if s == 1 {
			links = append(links, j)
		}
	}
	loops := snap.NewBits(b.rows, len(links))
	for t := range b.rows {
		from, to := b.sets.Words(t), loops.Words(t)
		for i, j := range links {
			to[i/64] |= from[j/64] >> (j % 64) & 1 << (i % 64)
		}
	}
	return loops
}

func (b bitSets) covariance(ctx context.Context, rows int) (*mat.Dense, error) {
	g, err := linalg.BitGram(ctx, transposed(b.sets, rows).Data, b.links)
	if err != nil {
		return nil, err
	}
	m, n := float64(b.rows), float64(rows)
	all, first := make([]float64, b.links), make([]float64, b.links)
	for j, mean := range b.mean {
		all[j], first[j] = math.Round(m*mean), g.At(j, j)
	}
	parallel.Each(b.links, func(_, i int) {
		row := g.RawRowView(i)
		for j, count := range row {
			whole := m*m*count - m*(first[i]*all[j]+all[i]*first[j]) + n*(all[i]*all[j])
			row[j] = whole * (b.scaleOf(i) * b.scaleOf(j) / (m * m))
		}
	})
	return g, nil
}

func (b bitSets) norms() []float64 {
	absent, change := make([]float64, b.links), make([]float64, b.links)
	for j := range change {
		mean, square := 0.0, b.scaleOf(j)*b.scaleOf(j)
		if b.mean != nil && b.mean[j] < 1 {
			mean = b.mean[j]
		} else if b.mean != nil {
			continue // a link that is always there adds nothing, not a rounding error
		}
		absent[j], change[j] = square*mean*mean, square*(1-2*mean)
	}
	empty := floats.Sum(absent)
	norms := make([]float64, b.rows)
	parallel.Each(b.rows, func(_, t int) {
		sum := 0.0
		for i, word := range b.sets.Words(t) {
			for ; word != 0; word &= word - 1 {
				sum += change[64*i+bits.TrailingZeros64(word)]
			}
		}
		norms[t] = empty + sum
	})
	return norms
}

func (b bitSets) costs() costs {
	const wordCost = 0.1
	m, l := float64(b.rows), float64(b.links)
	return costs{gram: wordCost * m * m * l / 128, covariance: wordCost * m * l * l / 128, product: 3 * fmaCost * m * l}
}

// centreGram turns the Gram matrix of some rows into that of the rows less
// their mean. It divides last, so whole numbers cancel exactly.
func centreGram(g *mat.Dense) {
	rows, _ := g.Dims()
	n, sums := float64(rows), make([]float64, rows)
	for s := range sums {
		sums[s] = floats.Sum(g.RawRowView(s))
	}
	total, inverse := floats.Sum(sums), 1/(n*n)
	parallel.Each(rows, func(_, s int) {
		row := g.RawRowView(s)
		for t, sum := range sums {
			row[t] = (n*n*row[t] - n*(sums[s]+sum) + total) * inverse
		}
	})
}
