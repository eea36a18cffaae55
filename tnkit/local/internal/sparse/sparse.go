// Package sparse holds square matrices in compressed rows: those of linear
// systems, and the weights of graphs.
package sparse

import (
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

// Matrix stores the non-zero entries of a square matrix. Those of row i are at
// the positions from Start[i] up to Start[i+1], by ascending column.
type Matrix struct {
	Start  []int
	Column []int32
	Value  []float64
}

// Assemble builds an n × n matrix from entries in any order. It calls entries twice.
// Entries at one position add up.
func Assemble(n int, entries func(add func(i, j int, v float64))) (*Matrix, error) {
	type entry struct {
		column int32
		value  float64
	}
	var err error
	next := make([]int, n+1)
	entries(func(i, j int, v float64) {
		if !dense.Finite(v) && err == nil {
			err = fmt.Errorf("entry (%d, %d) of the matrix is %g; entries must be finite", i, j, v)
		}
		if v != 0 {
			next[i+1]++
		}
	})
	if err != nil {
		return nil, err
	}
	for i := range n {
		next[i+1] += next[i]
	}
	all := make([]entry, next[n])
	entries(func(i, j int, v float64) {
		if v != 0 {
			all[next[i]] = entry{int32(j), v}
			next[i]++
		}
	})
	s := &Matrix{Start: make([]int, n+1), Column: make([]int32, 0, len(all)), Value: make([]float64, 0, len(all))}
	for i, from := 0, 0; i < n; i, from = i+1, next[i] {
		row := all[from:next[i]]
		slices.SortFunc(row, func(a, b entry) int { return int(a.column - b.column) })
		for k, e := range row {
			if k+1 < len(row) && row[k+1].column == e.column {
				row[k+1].value += e.value
			} else if e.value != 0 {
				s.Column, s.Value = append(s.Column, e.column), append(s.Value, e.value)
			}
		}
		s.Start[i+1] = len(s.Column)
	}
	return s, nil
}

// Len returns the number of rows.
func (m *Matrix) Len() int { return len(m.Start) - 1 }

// Row returns the columns and the values of the entries in row i.
func (m *Matrix) Row(i int) ([]int32, []float64) {
	from, to := m.Start[i], m.Start[i+1]
	return m.Column[from:to], m.Value[from:to]
}

// DoNonZero calls fn for every entry, row by row.
func (m *Matrix) DoNonZero(fn func(i, j int, v float64)) {
	for i := range m.Len() {
		for k := m.Start[i]; k < m.Start[i+1]; k++ {
			fn(i, int(m.Column[k]), m.Value[k])
		}
	}
}

// Apply writes the product of the matrix and x to y.
func (m *Matrix) Apply(y, x []float64) {
	for i := range y {
		columns, values := m.Row(i)
		sum := 0.0
		for k, j := range columns {
			sum += values[k] * x[j]
		}
		y[i] = sum
	}
}

// RowSums returns the sum of each row. For the weights of a graph these are the degrees.
func (m *Matrix) RowSums() []float64 {
	sums := make([]float64, m.Len())
	m.DoNonZero(func(i, _ int, v float64) { sums[i] += v })
	return sums
}
