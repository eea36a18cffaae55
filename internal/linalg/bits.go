package linalg

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/parallel"
	"github.com/tnkit/tnkit/internal/progress"
	"github.com/tnkit/tnkit/internal/simd"
)

// BitGram returns the sizes of the pairwise intersections of rows bit sets of
// equal length, which lie end to end in words.
func BitGram(ctx context.Context, words []uint64, rows int) (*mat.Dense, error) {
	const band, chunk = 32, 1024 // the sets in a job, and their words in the cache
	g, stride := mat.NewDense(rows, rows, nil), len(words)/rows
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
						for c := range min(4, rows-j) {
							sums[(i+r)*rows+j+c] += float64(int64(counts[4*r+c]))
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
