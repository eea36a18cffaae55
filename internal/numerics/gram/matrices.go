package gram

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/system/parallel"
)

// Columns returns a view of the columns lo to hi of a.
func Columns(a *mat.Dense, lo, hi int) *mat.Dense {
	rows, _ := a.Dims()
	return a.Slice(0, rows, lo, hi).(*mat.Dense)
}

// Rows returns a view of the rows lo to hi of a.
func Rows(a *mat.Dense, lo, hi int) *mat.Dense {
	_, columns := a.Dims()
	return a.Slice(lo, hi, 0, columns).(*mat.Dense)
}

// Placed returns a matrix of so many rows that is zero but for a, from row at on.
func Placed(a *mat.Dense, at, rows int) *mat.Dense {
	n, k := a.Dims()
	out := mat.NewDense(rows, k, nil)
	Rows(out, at, at+n).Copy(a)
	return out
}

// Centre subtracts from every row of a the mean of its first rows, and returns that mean.
func Centre(a *mat.Dense, rows int) []float64 { return EveryRow(a).Centre(rows) }

// ScaleColumns multiplies column k of a by by(k).
func ScaleColumns(a *mat.Dense, by func(k int) float64) {
	n, columns := a.Dims()
	factors := make([]float64, columns)
	for k := range factors {
		factors[k] = by(k)
	}
	const perJob = 1 << 16 // numbers
	parallel.Runs(n, 1+perJob/columns, func(first, end int) {
		for t := first; t < end; t++ {
			row := a.RawRowView(t)[:columns]
			for k, factor := range factors {
				row[k] *= factor
			}
		}
	})
}

func scaleRows(a *mat.Dense, factors []float64) {
	for i, factor := range factors {
		floats.Scale(factor, a.RawRowView(i))
	}
}

// columnSums adds up the first rows of a.
func columnSums(a *mat.Dense, rows int) []float64 {
	_, k := a.Dims()
	sums := make([]float64, k)
	for t := range rows {
		floats.Add(sums, a.RawRowView(t))
	}
	return sums
}

// centreGram turns the Gram matrix of some rows into that of the rows less
// their mean. It divides last, so whole numbers cancel exactly.
func centreGram(g *mat.Dense) {
	rows, _ := g.Dims()
	n, sums := float64(rows), columnSums(g, rows)
	total, inverse := floats.Sum(sums), 1/(n*n)
	parallel.Each(rows, func(_, s int) {
		row := g.RawRowView(s)
		for t, sum := range sums {
			row[t] = (n*n*row[t] - n*(sums[s]+sum) + total) * inverse
		}
	})
}
