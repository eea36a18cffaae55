package linalg

import (
	"context"
	"math/cmplx"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/buckets"
	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// banded is a sparse Hermitian matrix, laid out for products with strips. Its rows
// are renumbered so that the entries lie near the diagonal, which keeps the
// eigenvalues. Filling it again reuses its space.
type banded struct {
	n       int
	entries []Entry // in the new numbering
	rows    simd.Sparse
	runs    []simd.Sparse // of runRows rows each
	reach   []int         // for each run, the last one that it or an earlier run has entries in

	renumbered []Entry // the space of entries, unless those are the caller's
}

const (
	// runRows rows of a strip fill a first-level cache.
	runRows = 256
	// A matrix with more than fullRow entries a row has no band that is worth finding.
	fullRow = 25
	// bandedBytes is the memory for each entry: renumbered, and with its mirror image in the rows.
	bandedBytes = 24 + 2*20
)

// fill makes m the matrix of order n with the given entries.
func (m *banded) fill(n int, entries []Entry) {
	m.n, m.entries = n, entries
	if len(entries) <= fullRow*n {
		number := breadthFirst(n, entries)
		m.renumbered = slices.Grow(m.renumbered[:0], len(entries))
		for _, e := range entries {
			m.renumbered = append(m.renumbered, Entry{number[e.Row], number[e.Column], e.Value})
		}
		m.entries = m.renumbered
	}
	next := make([]int, n) // the length of each row, and then the place of its next entry
	m.reach = make([]int, ceilDiv(n, runRows))
	for _, e := range m.entries {
		next[e.Row]++
		if e.Row != e.Column {
			next[e.Column]++
		}
		reach := &m.reach[min(e.Row, e.Column)/runRows]
		*reach = max(*reach, int(max(e.Row, e.Column)/runRows))
	}
	m.rows.Reset(n, n, 2*len(entries))
	for run := range m.reach {
		m.reach[run] = max(m.reach[run], m.reach[max(run-1, 0)], run)
		// With rows of equal length next to each other, the processor foresees where they end.
		const longRow = 32
		first, count := run*runRows, min(runRows, n-run*runRows)
		byLength := buckets.New(longRow+1, count, func(i int) int32 { return int32(min(next[first+i], longRow)) })
		for _, i := range byLength.Items {
			row := int32(first) + i
			next[row] = m.rows.Row(row, next[row])
		}
	}
	for _, e := range m.entries {
		m.rows.Set(next[e.Row], e.Column, e.Value)
		next[e.Row]++
		if e.Row != e.Column {
			m.rows.Set(next[e.Column], e.Row, cmplx.Conj(e.Value))
			next[e.Column]++
		}
	}
	m.runs = m.rows.Split(runRows)
}

// breadthFirst numbers the rows as a breadth-first search meets them, which is the
// ordering of Cuthill and McKee without its tie-break. The search starts where a
// first one ended, at the rim of the graph, so that its levels are narrow.
func breadthFirst(n int, entries []Entry) (number []int32) {
	end := func(k int) int32 { // entry k/2 has the ends k and k^1
		e := &entries[k/2]
		return [2]int32{e.Row, e.Column}[k&1]
	}
	ends := buckets.New(n, 2*len(entries), end)
	for i, k := range ends.Items {
		ends.Items[i] = end(int(k ^ 1))
	}
	number, queue := make([]int32, n), make([]int32, 0, n)
	meet := func(i int32) {
		if number[i] < 0 {
			number[i], queue = int32(len(queue)), append(queue, i)
		}
	}
	start := int32(0)
	for range 2 {
		for i := range number {
			number[i] = -1
		}
		queue = queue[:0]
		meet(start)
		for at, unmet := 0, int32(0); at < n; at++ {
			for ; at == len(queue); unmet++ { // the graph has another component
				meet(unmet)
			}
			for _, j := range ends.Of(queue[at]) {
				meet(j)
			}
		}
		start = queue[n-1]
	}
	return number
}

// productCycles estimates the processor cycles of one product with a strip, from
// timings of the AVX-512 kernel.
func productCycles(n, entries int) float64 { return 5*float64(n) + 8*float64(entries) }

// chebyshev takes the recurrence T(d+1) = 2·B·T(d) − T(d−1), for B = (A − centre)/radius,
// from one degree to a higher one. It is given T(from)·x and T(from−1)·x, of which the
// second counts as zero at degree 0. It returns the same for the new degree, in their space.
//
// A run of rows can take its next step once the runs within its reach have taken the
// last. Several steps therefore follow each other down the band while it is in the cache.
func (m *banded) chebyshev(
	ctx context.Context, x, before []float64, from, to int, centre, radius float64,
) (_, _ []float64, err error) {
	const cacheBytes = 768 << 10 // three quarters of a second-level cache
	band := 1
	for run, reach := range m.reach {
		band = max(band, reach-run)
	}
	runBytes := runRows * (2*8*stripWidth + 2*20*len(m.entries)/m.n)
	done := make([]int, max(1, cacheBytes/(band*runBytes)-1)) // the runs that have taken each step
	strips := [2][]float64{x, before}
	for first := from; first < to; first += len(done) {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		done = done[:min(len(done), to-first)]
		clear(done)
		for done[len(done)-1] < len(m.runs) {
			for step, run := range done {
				if run == len(m.runs) || step > 0 && done[step-1] <= m.reach[run] {
					continue
				}
				degree := first + step
				scale, turn := float64(min(degree+1, 2))/radius, (degree-from)%2
				m.runs[run].Apply(strips[1-turn], strips[turn], scale, -scale*centre, -float64(min(degree, 1)))
				done[step]++
			}
		}
	}
	return strips[(to-from)%2], strips[1-(to-from)%2], nil
}
