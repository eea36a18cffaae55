package generators

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// DARNOptions configures [DARN]. The defaults are those of Figure 2C; panel D has order 12.
type DARNOptions struct {
	Nodes     int      // 20
	Snapshots int      // 500
	Order     int      // how far back a link remembers, p: 1
	Memory    *float64 // the probability of copying, q: 0.9
	Density   *float64 // the probability that a fresh draw makes a link, y: 0.5
	Directed  bool
	Seed      uint64
}

// DARN returns a discrete autoregressive network. With probability q each link
// copies one of its own last p states, picked uniformly; otherwise it is drawn
// afresh, as it is in the first p snapshots.
func DARN(opts DARNOptions) (*temporal.Network, error) {
	p := pairs{nodes: cmp.Or(opts.Nodes, 20), snapshots: cmp.Or(opts.Snapshots, 500), undirected: !opts.Directed}
	order := cmp.Or(opts.Order, 1)
	if order < 1 {
		return nil, fmt.Errorf("the order must be at least 1, not %d", order)
	}
	memory, memoryErr := probability("Memory", opts.Memory, 0.9)
	density, densityErr := probability("Density", opts.Density, 0.5)
	if err := errors.Join(memoryErr, densityErr); err != nil {
		return nil, err
	}
	r := rng.New(opts.Seed, 0)
	return p.binary(func(b *snap.Bits, t int) {
		randomGraph(r, b, t, density)
		if t < order {
			return
		}
		words := b.Words(t)
		// recall gives each link in a word's mask its state in a random one of the count
		// snapshots from first on. It tosses coins for the earlier or the later half of
		// those, so that the 64 links of a word are drawn together.
		var recall func(w int, mask uint64, first, count int)
		recall = func(w int, mask uint64, first, count int) {
			switch {
			case mask == 0:
			case count == 1:
				words[w] = words[w]&^mask | b.Data[first*len(words)+w]&mask
			default:
				half := count / 2
				older := mask & rng.Coins(r, float64(half)/float64(count))
				recall(w, older, first, half)
				recall(w, mask&^older, first+half, count-half)
			}
		}
		for w := range words {
			recall(w, rng.Coins(r, memory), t-order, order)
		}
	})
}
