package dmd

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// shuffledRank returns the rank that the default rule finds when each link's
// weights are put in a random order of their own (Horn's parallel analysis). That
// leaves no pattern, but a link that is much heavier than the rest still makes a
// direction of its own. It returns −1 if there is no memory for the copy.
func (r *Result) shuffledRank(ctx context.Context) (int, error) {
	shuffled, err := shuffleLinks(snap.Of(r.Network), r.Len(), rng.New(0, 0))
	var data *gram.Data
	if err == nil {
		data, err = gram.New(snap.With(r.Network, shuffled), r.Len(), r.Options.Centering != None)
	}
	var basis *gram.Basis
	if err == nil {
		basis, err = decompose(ctx, data, r.Options)
	}
	switch {
	case errors.Is(err, limit.ErrTooLarge):
		return -1, nil
	case err != nil: // unless interrupted, the shuffle has left nothing to decompose
		return 0, ctx.Err()
	}
	return len(basis.Values), nil
}

// shuffleLinks returns the first snapshots with each link's series permuted.
func shuffleLinks(snapshots snap.Matrix, length int, random *rand.Rand) (snap.Matrix, error) {
	_, links := snapshots.Dims()
	entries := 0
	for t := range length {
		entries += snapshots.Count(t)
	}
	const bytesPerEntry = 48 // the copy, its index by link, and the new times
	if err := limit.Memory(bytesPerEntry*float64(entries), "the shuffled network", "set a rank"); err != nil {
		return nil, err
	}
	if dense, ok := snapshots.(*snap.Dense); ok {
		out := snap.NewDense(length, links)
		for t := range length { // Fisher and Yates's shuffle of every column at once
			for j, w := range dense.Values(t) {
				other := random.IntN(t+1)*links + j
				out.Data[t*links+j], out.Data[other] = out.Data[other], w
			}
		}
		return out, nil
	}

	weightsOf := make([][]float64, links)
	var buffer snap.Buffer
	for t := range length {
		index, weights := snapshots.Row(t, &buffer)
		for e, j := range index {
			weightsOf[j] = append(weightsOf[j], weights[e])
		}
	}
	// A partial shuffle of the times draws distinct ones for each link.
	order, times := random.Perm(length), make([]int32, 0, entries)
	out := &snap.Sparse{Links: links, Start: make([]int, length+1)}
	for _, weights := range weightsOf {
		for e := range weights {
			other := e + random.IntN(length-e)
			order[e], order[other] = order[other], order[e]
			times = append(times, int32(order[e]))
			out.Start[order[e]+1]++
		}
	}
	next := make([]int, length)
	for t := range length {
		next[t], out.Start[t+1] = out.Start[t], out.Start[t+1]+out.Start[t]
	}
	out.Index, out.Weight = make([]int32, entries), make([]float64, entries)
	for j, weights := range weightsOf {
		for _, w := range weights {
			at := &next[times[0]]
			out.Index[*at], out.Weight[*at] = int32(j), w
			*at, times = *at+1, times[1:]
		}
	}
	return out, nil
}
