package gram

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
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
		long, short := m.expanded(Columns(src, lo, hi)), Columns(dst, lo, hi)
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
func (m merged) expanded(short *mat.Dense) *mat.Dense {
	if short == nil || len(m.empty) == 0 {
		return short
	}
	_, columns := short.Dims()
	long := mat.NewDense(m.used, columns, nil)
	for i, t := range m.filled {
		long.SetRow(t, short.RawRowView(i))
	}
	shared := floats.ScaleTo(make([]float64, columns), 1/m.root(), short.RawRowView(len(m.filled)))
	for _, t := range m.empty {
		long.SetRow(t, shared)
	}
	return long
}
