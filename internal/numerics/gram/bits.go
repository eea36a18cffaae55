package gram

import (
	"context"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// bitSets counts common links. Its Gram matrices are centred in whole numbers,
// so a large mean costs no accuracy.
type bitSets struct {
	shape
	sets, byLink *snap.Bits // a row per snapshot, and per link
}

func bitMean(byLink *snap.Bits) []float64 {
	mean := make([]float64, byLink.Snapshots)
	for j := range mean {
		mean[j] = float64(byLink.Count(j)) / float64(byLink.Links)
	}
	return mean
}

// words returns the sets of the rows of Y, end to end.
func (b bitSets) words() []uint64 { return b.sets.Data[:b.rows*((b.links+63)/64)] }

func (b bitSets) columns(lo, hi int) mat.Matrix {
	raw := mat.NewDense(b.rows, hi-lo, nil)
	for t := range b.rows {
		words, row := b.sets.Words(t), raw.RawRowView(t)
		for j := lo; j < hi; j++ {
			row[j-lo] = float64(words[j/64] >> (j % 64) & 1)
		}
	}
	return b.view(raw, lo, hi)
}

func (b bitSets) combine(c *mat.Dense) *mat.Dense {
	out, sums := linalg.BitMul(b.byLink.Data, b.links, c), columnSums(c, b.rows)
	for j, mean := range b.mean {
		linalg.Axpy(out.RawRowView(j), -mean, sums)
	}
	scaleRows(out, b.scale)
	return out
}

func (b bitSets) apply(x *mat.Dense) *mat.Dense {
	if b.scale != nil {
		x = mat.DenseCopyOf(x)
		scaleRows(x, b.scale)
	}
	out := linalg.BitMul(b.words(), b.rows, x)
	if b.mean != nil {
		Centre(out, b.rows)
	}
	return out
}

func (b bitSets) gram(ctx context.Context) (*mat.Dense, error) {
	g, err := linalg.BitGram(ctx, b.words(), b.rows)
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

func (b bitSets) energies() []float64 {
	energies := make([]float64, b.links)
	for j := range energies {
		present, mean, scale := float64(b.byLink.Count(j)), b.meanOf(j), b.scaleOf(j)
		energies[j] = scale * scale * (present*(1-mean)*(1-mean) + (float64(b.rows)-present)*mean*mean)
	}
	return energies
}

func (b bitSets) costs() costs {
	const wordCost = 0.1 // nanoseconds to count the common bits of two words
	m, l := float64(b.rows), float64(b.links)
	triangle := wordCost * m * l / 64 / 2 // for each row or column of a symmetric product
	return costs{gram: triangle * m, covariance: triangle * l, product: fmaCost * m * l / 2}
}
