package linalg

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
)

// BitGram returns the sizes of the pairwise intersections of rows bit sets of
// equal length, which lie end to end in words.
func BitGram(ctx context.Context, words []uint64, rows int) (*mat.Dense, error) {
	const band, chunk = 32, 1024 // the sets in a job, and their words in the cache
	g, stride := written(rows, rows), len(words)/rows
	sums, whole := g.RawMatrix().Data, rows&^3
	last := make([]uint64, 4*stride)
	copy(last, words[whole*stride:])
	four := func(i int) []uint64 {
		if i == whole {
			return last
		}
		return words[i*stride:]
	}
	bands := ceilDiv(rows, band)
	ctx, meter := progress.Start(ctx, bands*(bands+1)/2)
	err := parallel.For(ctx, bands, func(_, job int) error {
		defer meter.Add(bands - job)
		first := (bands - 1 - job) * band // the longest jobs come first
		end := min(first+band, rows)
		var counts [16]uint64
		for at := 0; at < stride && ctx.Err() == nil; at += chunk {
			for j := 0; j < end; j += 4 {
				for i := max(first, j); i < end; i += 4 {
					simd.Counts(&counts, min(chunk, stride-at), four(i)[at:], stride, four(j)[at:], stride)
					for r := range min(4, rows-i) {
						to := sums[(i+r)*rows+j:][:min(4, rows-j)]
						for c, count := range counts[4*r:][:len(to)] {
							to[c] += float64(int64(count))
						}
					}
				}
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	mirror(g.RawMatrix())
	return g, nil
}

// BitMul returns B·x, where the rows of B are bit sets that lie end to end in
// words, as for [BitGram]. Bits past the last row of x count for nothing.
//
// The sums of all subsets of every four rows of x are put in a table first, so
// four bits cost one addition.
func BitMul(words []uint64, rows int, x *mat.Dense) *mat.Dense {
	const band = 2048 // the rows whose sums stay in the cache
	n, k := x.Dims()
	out, stride := mat.NewDense(rows, k, nil), len(words)/rows
	bands := split(rows, max(ceilDiv(rows, band), min(4, rows/256)), 1)
	strips := split(k, ceilDiv(k, simd.Strip), simd.Strip)
	spaces := make([][]float64, parallel.Workers(len(bands)*len(strips)))
	parallel.Each(len(bands)*len(strips), func(worker, job int) {
		sets, columns := bands[job/len(strips)], strips[job%len(strips)]
		spaces[worker] = simd.Resize(spaces[worker], (256+sets.n)*simd.Strip)
		table, sums := (*[256 * simd.Strip]float64)(spaces[worker]), spaces[worker][256*simd.Strip:]
		for word := range ceilDiv(n, 64) {
			for bit := range 64 {
				// The subsets with this bit as their highest are those without it, plus its row.
				size := simd.Strip << (bit % 4)
				subsets := table[bit/4*16*simd.Strip:][:2*size]
				copy(subsets[size:], subsets)
				for at := size; at < 2*size && 64*word+bit < n; at += simd.Strip {
					Axpy(subsets[at:], 1, x.RawRowView(64*word + bit)[columns.first:][:columns.n])
				}
			}
			simd.LookUp(sums, words[sets.first*stride+word:], stride, table)
		}
		for i := range sets.n {
			copy(out.RawRowView(sets.first + i)[columns.first:][:columns.n], sums[i*simd.Strip:])
		}
	})
	return out
}
