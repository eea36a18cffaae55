package gram

import (
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// lists is a matrix in compressed rows, each with ascending indices.
type lists struct {
	start  []int // of the list in each place
	index  []int32
	weight []float64
	// number has the row that each place holds, and place the place of each row.
	// Both are nil if the rows are stored in order.
	number, place []int32
}

func (l *lists) len() int { return len(l.start) - 1 }

func (l *lists) row(i int) ([]int32, []float64) {
	if l.place != nil {
		i = int(l.place[i])
	}
	return l.stored(i)
}

// stored returns the list in place n.
func (l *lists) stored(n int) ([]int32, []float64) {
	return l.index[l.start[n]:l.start[n+1]], l.weight[l.start[n]:l.start[n+1]]
}

// numberAt returns the row that place n holds.
func (l *lists) numberAt(n int) int {
	if l.number == nil {
		return n
	}
	return int(l.number[n])
}

// transposed returns the transpose of l, which is stored in order and has so many
// columns. Each worker moves a band of rows.
func (l *lists) transposed(columns int) lists {
	n, entries := l.len(), len(l.index)
	// Each band needs a counter for every column, so there are few of them.
	const mostBands, leastEntries = 4, 1 << 15
	bands := parallel.Workers(min(mostBands, entries/leastEntries))
	edge := func(band int) int { return sort.SearchInts(l.start[:n], entries*band/bands) }
	next := make([][]int, bands)
	parallel.Each(bands, func(_, band int) {
		counts := make([]int, columns)
		for _, j := range l.index[l.start[edge(band)]:l.start[edge(band+1)]] {
			counts[j]++
		}
		next[band] = counts
	})
	out := lists{start: make([]int, columns+1), index: huge.Make[int32](entries), weight: huge.Make[float64](entries)}
	out.number, out.place = byLength(next)
	for n, j := range out.number {
		at := out.start[n]
		for _, own := range next {
			own[j], at = at, at+own[j]
		}
		out.start[n+1] = at
	}
	parallel.Each(bands, func(_, band int) {
		own, times, weights := next[band], out.index, out.weight
		for i, end := edge(band), edge(band+1); i < end; i++ {
			index, weight := l.stored(i)
			for e, j := range index {
				at := own[j]
				times[at], weights[at], own[j] = int32(i), weight[e], at+1
			}
		}
	})
	return out
}

// byLength puts lists in order, given the lengths of their parts. Short lists are sorted
// by length, so that the processor predicts where a loop over one ends.
func byLength(parts [][]int) (number, place []int32) {
	const long = 64
	var next [long + 2]int32
	number, place = make([]int32, len(parts[0])), make([]int32, len(parts[0]))
	for j := range place {
		length := 0
		for _, part := range parts {
			length += part[j]
		}
		place[j] = int32(min(length, long))
		next[place[j]+1]++
	}
	for length := range long {
		next[length+1] += next[length]
	}
	for j, length := range place {
		place[j], number[next[length]] = next[length], int32(j)
		next[length]++
	}
	return number, place
}

// eachRun calls work for runs of places that have about the same number of entries,
// on several cores if the entries are many.
func (l *lists) eachRun(work func(first, end int)) {
	const entriesPerJob = 1 << 15
	starts := l.start[:l.len()]
	parallel.Runs(len(l.index)+1, entriesPerJob, func(start, end int) {
		work(sort.SearchInts(starts, start), sort.SearchInts(starts, end))
	})
}

// eachList calls work with each row, on several cores if the entries are many.
func (l *lists) eachList(work func(i int, index []int32, weight []float64)) {
	l.eachRun(func(first, end int) {
		for n := first; n < end; n++ {
			index, weight := l.stored(n)
			work(l.numberAt(n), index, weight)
		}
	})
}

// mul returns l·x, with by(i)·offset added to row i.
func (l *lists) mul(x *mat.Dense, offset []float64, by func(i int) float64) *mat.Dense {
	const width, batch = simd.PanelWidth, 128 // a batch of rows stays in the first-level cache
	rows, k := x.Dims()
	out, p := huge.Make[float64](l.len()*k), panel(simd.Floats(rows*width))
	for c := 0; c < k; c += width {
		p.fill(x, c)
		shift := offset[c:min(c+width, k)]
		l.eachRun(func(first, end int) {
			var space [batch * width]float64
			for sums := panel(space[:]); first < end; first += batch {
				n := min(batch, end-first)
				simd.InnerProducts(sums, p, l.start[first:first+n+1], l.index, l.weight)
				for r := range n {
					i := l.numberAt(first + r)
					share, sum, to := by(i), sums.row(r), out[i*k+c:][:len(shift)]
					for j, value := range shift {
						to[j] = sum[j] + share*value
					}
				}
			}
		})
	}
	return mat.NewDense(l.len(), k, out)
}

// cachedRows is the order up to which a triangle of products stays in the cache,
// so that it is quicker to go through the transpose once than row by row.
const cachedRows = 1024

// products returns the inner products of the rows of l over its first columns,
// given its transpose.
func (l *lists) products(ctx context.Context, transpose *lists, columns int) (*mat.Dense, error) {
	n := l.len()
	g := mat.NewDense(n, n, nil)
	data := g.RawMatrix().Data
	var err error
	if n <= cachedRows {
		// A row's work grows with the entries before it, so the work up to an entry grows
		// with its square, and bands of equal work end at square roots.
		const leastEntries = 1 << 13
		bands := parallel.Workers(len(l.index) / leastEntries)
		edge := func(band int) int {
			return sort.SearchInts(l.start, int(float64(len(l.index))*math.Sqrt(float64(band)/float64(bands))))
		}
		err = parallel.For(ctx, bands, func(_, band int) error {
			lo, hi := edge(band), edge(band+1)
			clear(data[lo*n : hi*n]) // writing first saves one of two page faults on fresh memory
			for j := 0; j < columns && ctx.Err() == nil; j += slab {
				transpose.addSquares(data, n, lo, hi, j, min(j+slab, columns))
			}
			return ctx.Err()
		})
	} else {
		err = parallel.For(ctx, n, func(_, i int) error {
			sums := g.RawRowView(i)
			clear(sums)
			index, weight := l.row(i)
			end, _ := slices.BinarySearch(index, int32(columns))
			transpose.addRows(sums[:i+1], index[:end], weight)
			return nil
		})
	}
	// The upper triangle is filled eight rows at a time, since a cache line holds eight numbers.
	parallel.Each((n+7)/8, func(_, band int) {
		for j := 8*band + 1; j < n; j++ {
			if index, _ := l.row(j); len(index) == 0 {
				continue
			}
			for i := 8 * band; i < min(8*band+8, j); i++ {
				data[i*n+j] = data[j*n+i]
			}
		}
	})
	return g, err
}

// addRows adds multiples of some rows of l to sums, leaving out the columns beyond
// the length of sums. It is not inlined, because its loop would then run out of registers.
//
//go:noinline
func (l *lists) addRows(sums []float64, rows []int32, by []float64) {
	for e, j := range rows {
		index, weight := l.row(int(j))
		w, weight := by[e], weight[:len(index)]
		for f, i := range index {
			if uint(i) >= uint(len(sums)) {
				break
			}
			sums[i] += w * weight[f]
		}
	}
}

// addSquares adds the outer products of the lists in the places first to end with themselves
// to the lower triangle of g, which has order n, in its rows lo to hi.
func (l *lists) addSquares(g []float64, n, lo, hi, first, end int) {
	for j := first; j < end; j++ {
		index, weight := l.stored(j)
		for e, i := range index {
			if int(i) >= hi {
				break
			} else if int(i) >= lo {
				scatter(g[int(i)*n:], weight[e], index[:e+1], weight)
			}
		}
	}
}

// scatter adds w times a sparse vector to sums.
//
//go:noinline
func scatter(sums []float64, w float64, index []int32, weight []float64) {
	weight = weight[:len(index)]
	for f, i := range index {
		sums[i] += w * weight[f]
	}
}
