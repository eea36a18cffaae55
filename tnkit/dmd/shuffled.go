package dmd

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// shuffledRank returns the rank that the default rule finds when the links' times
// are shuffled (Horn's parallel analysis). That leaves no pattern of links, but a
// heavy link or a busy snapshot still makes a direction of its own.
// It returns −1 if there is no memory for the copy.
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

// shuffleLinks returns the first snapshots with their times shuffled. Where links
// are in many of the snapshots, each link's series is permuted. Otherwise the
// snapshots keep their numbers of links.
func shuffleLinks(snapshots snap.Matrix, length int, random *rand.Rand) (snap.Matrix, error) {
	_, links := snapshots.Dims()
	entries := 0
	for t := range length {
		entries += snapshots.Count(t)
	}
	const bytesPerEntry = 48 // the deck, the copy, and its index by link
	if err := limit.Memory(bytesPerEntry*float64(entries), "the shuffled network", "set a rank"); err != nil {
		return nil, err
	}
	const denseShare = 0.25 // from here on, dealing would pile many occurrences on one another
	if float64(entries) < denseShare*float64(length)*float64(links) {
		return dealLinks(snapshots, length, entries, random), nil
	}
	out := snap.NewDense(length, links)
	var buffer snap.Buffer
	for t := range length {
		row := out.Values(t)
		index, weights := snapshots.Row(t, &buffer)
		for e, j := range index {
			row[j] = weights[e]
		}
		for j := range row { // Fisher and Yates's shuffle, of every column at once
			other := &out.Data[random.IntN(t+1)*links+j]
			row[j], *other = *other, row[j]
		}
	}
	return out, nil
}

// dealLinks deals the occurrences of links out to the snapshots again, each
// snapshot getting as many as it had. Those of one link in one snapshot add up.
func dealLinks(snapshots snap.Matrix, length, entries int, random *rand.Rand) *snap.Sparse {
	type occurrence struct {
		link   int32
		weight float64
	}
	deck := make([]occurrence, 0, entries)
	var buffer snap.Buffer
	for t := range length {
		index, weights := snapshots.Row(t, &buffer)
		for e, j := range index {
			deck = append(deck, occurrence{j, weights[e]})
		}
	}
	random.Shuffle(len(deck), func(a, b int) { deck[a], deck[b] = deck[b], deck[a] })

	_, links := snapshots.Dims()
	out := &snap.Sparse{Links: links, Start: make([]int, 1, length+1)}
	for t := range length {
		hand := deck[:snapshots.Count(t)]
		deck = deck[len(hand):]
		slices.SortStableFunc(hand, func(a, b occurrence) int { return cmp.Compare(a.link, b.link) })
		for e, o := range hand {
			if e > 0 && o.link == hand[e-1].link {
				out.Weight[len(out.Weight)-1] += o.weight
			} else {
				out.Index, out.Weight = append(out.Index, o.link), append(out.Weight, o.weight)
			}
		}
		out.Start = append(out.Start, len(out.Index))
	}
	return out
}
