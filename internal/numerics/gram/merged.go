package gram

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/huge"
)

// merged is H·Hᵀ with one row, √n times as long, in place of the n empty rows of H.
// It has the same eigenvalues, and an iteration on it keeps vectors that are only
// as long as the record's busy part.
type merged struct {
	embedding
	filled, empty []int
}

func (e embedding) merged() merged {
	filled, empty := e.distinct()
	return merged{e, filled, empty}
}

// order returns the number of rows.
func (m merged) order() int { return len(m.filled) + min(len(m.empty), 1) }

// apply is a [linalg.Operator]. It expands only a few vectors at a time.
func (m merged) apply(dst, src *mat.Dense) {
	if len(m.empty) == 0 {
		m.operator(dst, src)
		return
	}
	const expandedSize = 1 << 21 // numbers
	_, columns := src.Dims()
	group := max(4, expandedSize/m.used)
	for lo := 0; lo < columns; lo += group {
		hi := min(lo+group, columns)
		long, short := m.expanded(Columns(src, lo, hi)).Dense(), Columns(dst, lo, hi)
		m.operator(long, long)
		for i, t := range m.filled {
			short.SetRow(i, long.RawRowView(t))
		}
		floats.ScaleTo(short.RawRowView(len(m.filled)), m.root(), long.RawRowView(m.empty[0]))
	}
}

func (m merged) leading(ctx context.Context, k int) ([]float64, *mat.Dense, error) {
	return linalg.Leading(ctx, m.apply, m.order(), k)
}

func (m merged) root() float64 { return math.Sqrt(float64(len(m.empty))) }

// expanded returns vectors with a row for every decomposed row of H.
func (m merged) expanded(short *mat.Dense) *Runs {
	if len(m.empty) == 0 {
		return EveryRow(short)
	}
	rowOf := slices.Repeat([]int32{int32(len(m.filled))}, m.used)
	for i, t := range m.filled {
		rowOf[t] = int32(i)
	}
	return expand(short, rowOf, len(m.filled), m.root())
}

// expand returns the rows of short that rowOf lists. Those from end on are divided by root.
func expand(short *mat.Dense, rowOf []int32, end int, root float64) *Runs {
	ends := runEnds(len(rowOf), func(t int) bool { return rowOf[t] == rowOf[t-1] })
	_, k := short.Dims()
	out := &Runs{mat.NewDense(len(ends), k, huge.Make[float64](len(ends)*k)), ends}
	for run, row := range out.All() {
		from := int(rowOf[run.First])
		if copy(row, short.RawRowView(from)); from >= end {
			floats.Scale(1/root, row)
		}
	}
	return out
}

// shortened returns the operator as a matrix, given H·Hᵀ.
func (m merged) shortened(g *mat.Dense) *mat.Dense {
	last, rows := len(m.filled), append(slices.Clip(m.filled), m.empty[0])
	short := mat.NewDense(len(rows), len(rows), nil)
	for i, s := range rows {
		from, to := g.RawRowView(s), short.RawRowView(i)
		for j, t := range rows {
			to[j] = from[t]
		}
		to[last] *= m.root()
	}
	floats.Scale(m.root(), short.RawRowView(last))
	return short
}
