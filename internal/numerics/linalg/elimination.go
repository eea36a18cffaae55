package linalg

import (
	"math/cmplx"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// shift keeps (1 + shift)·I − A positive definite when ‖A‖ ≤ 1.
const shift = 1e-8

// elimination is the part of a sparse Hermitian matrix that is still to be
// factorised.
type elimination struct {
	diagonal   []float64
	above      map[[2]int32]complex128
	neighbours [][]int32 // including those that are done
	degree     []int32   // −1 for a row that is done
	byDegree   [][]int32 // rows that once had each degree
	least      int       // no row has a lower degree
}

func (e *elimination) add(i, j int32, value complex128) {
	if i == j {
		e.diagonal[i] += real(value)
		return
	}
	if i > j {
		i, j, value = j, i, cmplx.Conj(value)
	}
	old, present := e.above[[2]int32{i, j}]
	if e.above[[2]int32{i, j}] = old + value; !present {
		e.neighbours[i], e.neighbours[j] = append(e.neighbours[i], j), append(e.neighbours[j], i)
		e.degree[i]++
		e.degree[j]++
	}
}

func (e *elimination) at(i, j int32) complex128 {
	if i > j {
		return cmplx.Conj(e.above[[2]int32{j, i}])
	}
	return e.above[[2]int32{i, j}]
}

// file notes the present degree of row i.
func (e *elimination) file(i int32) {
	e.byDegree[e.degree[i]], e.least = append(e.byDegree[e.degree[i]], i), min(e.least, int(e.degree[i]))
}

// next takes out a row of the least degree and returns its entries.
func (e *elimination) next() (pivot int32, row []Entry) {
	for {
		rows := e.byDegree[e.least]
		if len(rows) == 0 {
			e.least++
			continue
		}
		if pivot, e.byDegree[e.least] = rows[len(rows)-1], rows[:len(rows)-1]; int(e.degree[pivot]) == e.least {
			break
		}
	}
	e.degree[pivot] = -1
	for _, j := range e.neighbours[pivot] {
		if e.degree[j] >= 0 {
			row = append(row, Entry{pivot, j, e.at(pivot, j)})
			e.degree[j]--
		}
	}
	return pivot, row
}

// shiftedInverse returns the row operations that, applied in place, multiply by
// shift/((1 + shift)·I − A), and how many entries they have. They come from an
// LDLᴴ factorisation in the order of minimum degree, which is cheap for graphs
// that are near to trees or chains. It returns nil after budget updates.
func shiftedInverse(n int, entries []Entry, budget int) (*simd.Sparse, int) {
	e := elimination{
		diagonal: slices.Repeat([]float64{1 + shift}, n), above: make(map[[2]int32]complex128, len(entries)),
		neighbours: make([][]int32, n), degree: make([]int32, n), byDegree: make([][]int32, n),
	}
	for _, entry := range entries {
		e.add(entry.Row, entry.Column, -entry.Value)
	}
	for i := range n {
		e.file(int32(i))
	}
	order, upper, lower := make([]int32, n), make([][]Entry, n), make([][]Entry, n)
	for step := range order {
		pivot, row := e.next()
		if budget -= len(row) * (len(row) + 1) / 2; budget < 0 {
			return nil, 0
		}
		order[step], upper[pivot] = pivot, row
		for k, a := range row {
			factor := cmplx.Conj(a.Value) * complex(-1/e.diagonal[pivot], 0)
			lower[a.Column] = append(lower[a.Column], Entry{a.Column, pivot, factor})
			for _, b := range row[k:] {
				e.add(a.Column, b.Column, factor*b.Value)
			}
		}
		for _, a := range row {
			e.file(a.Column)
		}
	}
	solve, size := new(simd.Sparse), 0
	emit := func(i int32, own, scale float64, row []Entry) {
		solve.Row(i)
		solve.Add(i, complex(own, 0))
		for _, a := range row {
			solve.Add(a.Column, a.Value*complex(scale, 0))
		}
		size += 1 + len(row)
	}
	for _, i := range order {
		emit(i, 1, 1, lower[i])
	}
	for _, i := range slices.Backward(order) {
		emit(i, shift/e.diagonal[i], -1/e.diagonal[i], upper[i])
	}
	return solve, size
}
