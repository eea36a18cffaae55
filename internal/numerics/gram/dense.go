package gram

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// fmaCost is the time in nanoseconds of one multiplication and addition in a dense product.
const fmaCost = 0.03

// dense centres each weight as it is read, so a large mean costs no accuracy.
type dense struct {
	shape
	values *mat.Dense
}

// cachedLinks is the number of links whose sums stay in the first-level cache.
const cachedLinks = 2048

// denseMean adds up differences from the first snapshot, so that the sums stay
// small and a constant weight is exactly its own mean.
func denseMean(s *snap.Dense, rows int) []float64 {
	mean := make([]float64, s.Links)
	parallel.Runs(s.Links, cachedLinks, func(lo, hi int) {
		sums, first := mean[lo:hi], s.Values(0)[lo:hi]
		for t := range rows {
			linalg.Axpy(sums, 1, s.Values(t)[lo:hi])
			linalg.Axpy(sums, -1, first)
		}
		for j, w := range first {
			sums[j] = w + sums[j]/float64(rows)
		}
	})
	return mean
}

// view presents raw weights of the links lo to hi as columns of Y.
func (s *shape) view(raw *mat.Dense, lo, hi int) linalg.Centred {
	c := linalg.Centred{Data: raw}
	if s.mean != nil {
		c.Mean = s.mean[lo:hi]
	}
	if s.scale != nil {
		c.Scale = s.scale[lo:hi]
	}
	return c
}

func (d dense) columns(lo, hi int) mat.Matrix { return d.view(Columns(d.values, lo, hi), lo, hi) }

func (d dense) combine(c *mat.Dense) *mat.Dense { return linalg.Mul(d.columns(0, d.links).T(), c) }

func (d dense) apply(b *mat.Dense) *mat.Dense { return linalg.Mul(d.columns(0, d.links), b) }

func (d dense) gram(ctx context.Context) (*mat.Dense, error) {
	return linalg.Gram(ctx, d.columns(0, d.links))
}

func (d dense) covariance(ctx context.Context, rows int) (*mat.Dense, error) {
	return linalg.Gram(ctx, d.view(Rows(d.values, 0, rows), 0, d.links).T())
}

func (d dense) norms() []float64 {
	norms := make([]float64, d.rows)
	parallel.Each(d.rows, func(_, t int) {
		sum := 0.0
		for j, w := range d.values.RawRowView(t) {
			w = (w - d.meanOf(j)) * d.scaleOf(j)
			sum += w * w
		}
		norms[t] = sum
	})
	return norms
}

func (d dense) energies() []float64 {
	energies := make([]float64, d.links)
	parallel.Runs(d.links, cachedLinks, func(lo, hi int) {
		for t := range d.rows {
			row := d.values.RawRowView(t)
			for j := lo; j < hi; j++ {
				w := (row[j] - d.meanOf(j)) * d.scaleOf(j)
				energies[j] += w * w
			}
		}
	})
	return energies
}

func (d dense) costs() costs {
	m, l := float64(d.rows), float64(d.links)
	return costs{
		gram: fmaCost * m * m * l / 2, covariance: fmaCost * m * l * l / 2, product: gramProducts * fmaCost * m * l,
	}
}
