package dmd

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/forecast"
)

// batchSize is about how many weights of a forecast are held at a time while it is scored.
const batchSize = 1 << 22

// score compares the forecast with the snapshots held out. A link is ranked by
// its forecast weight, or by the size of that if some links are negative on average.
func (r *Result) score(ctx context.Context) (*forecast.Score, error) {
	steps := r.Options.HoldOut
	shapes, path := r.ahead(steps)
	signed := slices.Min(r.data.Mean()) < 0
	size, first := max(1, batchSize/len(r.Network.Links())), -1
	var batch *snap.Dense
	var failure error
	score, err := forecast.Evaluate(ctx, r.Network, steps, func(step int, likelihood, weight []float64) {
		if start := step - step%size; start != first && failure == nil {
			count, part := min(size, steps-start), path
			if path != nil {
				part = gram.Rows(path, start, start+count)
			}
			batch, failure = r.render(count, shapes, part, "the forecast", "hold out fewer snapshots")
			first = start
		}
		if failure != nil {
			return
		}
		copy(weight, batch.Values(step-first))
		for j, w := range weight {
			if likelihood[j] = w; signed {
				likelihood[j] = math.Abs(w)
			}
		}
	})
	return score, cmp.Or(failure, err)
}
