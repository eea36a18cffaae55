package gram

import (
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// lists is a matrix in compressed rows, each with ascending indices.
type lists struct {
	start  []int
	index  []int32
	weight []float64
}

func (l lists) len() int { return len(l.start) - 1 }

func (l lists) row(i int) ([]int32, []float64) {
	return l.index[l.start[i]:l.start[i+1]], l.weight[l.start[i]:l.start[i+1]]
}

// transposed returns the transpose of l, which has so many columns. Each worker
// moves a band of rows.
func (l lists) transposed(columns int) lists {
	n, entries := l.len(), len(l.index)
	// Each band needs a counter for every column, so there are few of them.
	const mostBands, leastEntries = 4, 1 << 15
	bands := parallel.Workers(min(mostBands, entries/leastEntries))
	edge := func(band int) int { return sort.SearchInts(l.start[:n], entries*band/bands) }
	next := make([][]int, bands)
	out := lists{make([]int, columns+1), huge.Make[int32](entries), huge.Make[float64](entries)}
	parallel.Each(bands, func(_, band int) {
		counts := make([]int, columns)
		for _, j := range l.index[l.start[edge(band)]:l.start[edge(band+1)]] {
			counts[j]++
		}
		next[band] = counts
	})
	for j := range columns {
		at := out.start[j]
		for _, own := range next {
			own[j], at = at, at+own[j]
		}
		out.start[j+1] = at
	}
	parallel.Each(bands, func(_, band int) {
		own := next[band]
		for i, end := edge(band), edge(band+1); i < end; i++ {
			index, weight := l.row(i)
			for e, j := range index {
				out.index[own[j]], out.weight[own[j]] = int32(i), weight[e]
				own[j]++
			}
		}
	})
	return out
}

// eachList calls work with the number of each list, on several cores if the entries are many.
func (l lists) eachList(work func(i int)) {
	const entriesPerJob = 1 << 16
	starts := l.start[:l.len()]
	parallel.Runs(len(l.index)+1, entriesPerJob, func(start, end int) {
		for i := sort.SearchInts(starts, start); i < len(starts) && starts[i] < end; i++ {
			work(i)
		}
	})
}

// four holds a row of four columns. As a struct it stays in registers.
type four struct{ a, b, c, d float64 }

func (x four) plus(y four) four { return four{x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d} }

func scaled(w float64, x []float64) four {
	_ = x[3]
	return four{w * x[0], w * x[1], w * x[2], w * x[3]}
}

// mul returns l·x, with by(i)·offset added to row i.
func (l lists) mul(x *mat.Dense, offset []float64, by func(i int) float64) *mat.Dense {
	const wide = 32 // from so many columns on, a call to a vector kernel pays
	raw := x.RawMatrix()
	n, k := l.len(), raw.Cols
	out := make([]float64, n*k)
	const jobWork, mostJobs = 1 << 16, 64 // a goroutine is worth jobWork multiplications
	jobs := min(n, 1+len(l.index)*k/jobWork, mostJobs)
	parallel.Each(jobs, func(_, job int) {
		for i := n * job / jobs; i < n*(job+1)/jobs; i++ {
			sum := out[i*k : (i+1)*k]
			index, weight := l.row(i)
			share, c := by(i), 0
			if k >= wide {
				floats.ScaleTo(sum, share, offset)
				for e, j := range index {
					linalg.Axpy(sum, weight[e], raw.Data[int(j)*raw.Stride:][:k])
				}
				continue
			}
			for ; c+4 <= k; c += 4 {
				total := scaled(share, offset[c:])
				for e, j := range index {
					total = total.plus(scaled(weight[e], raw.Data[int(j)*raw.Stride+c:]))
				}
				sum[c], sum[c+1], sum[c+2], sum[c+3] = total.a, total.b, total.c, total.d
			}
			for ; c < k; c++ {
				total := share * offset[c]
				for e, j := range index {
					total += weight[e] * raw.Data[int(j)*raw.Stride+c]
				}
				sum[c] = total
			}
		}
	})
	return mat.NewDense(n, k, out)
}

// cachedRows is the order up to which a triangle of products stays in the cache,
// so that it is quicker to go through the transpose once than row by row.
const cachedRows = 1024

// products returns the inner products of the rows of l over its first columns,
// given its transpose.
func (l lists) products(ctx context.Context, transpose lists, columns int) (*mat.Dense, error) {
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
			if l.start[j] == l.start[j+1] {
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
		lo, hi, w := l.start[j], l.start[j+1], by[e]
		index := l.index[lo:hi]
		weight := l.weight[lo:hi][:len(index)]
		for f, i := range index {
			if uint(i) >= uint(len(sums)) {
				break
			}
			sums[i] += w * weight[f]
		}
	}
}

// addSquares adds the outer products of the rows first to end of l with themselves
// to the lower triangle of g, which has order n, in its rows lo to hi.
func (l *lists) addSquares(g []float64, n, lo, hi, first, end int) {
	for j := first; j < end; j++ {
		index, weight := l.row(j)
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
