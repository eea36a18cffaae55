package generators

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// LogisticOptions configures [Logistic]. The defaults are those of Figure 2F.
type LogisticOptions struct {
	Nodes     int // 20
	Snapshots int // 500
	Graphs    int // the size L of the dictionary: 50, or as many as the nodes allow
	Directed  bool
	Seed      uint64
}

// Logistic returns a chaotic network by the dictionary trick. The dictionary
// starts from a random graph with half of all links, and each next graph moves
// one original link to a pair that never had one, so that graphs i and j differ
// in 2|i − j| pairs. Snapshot t is graph ⌊L x(t)⌋, with x from [LogisticOptions.Orbit].
func Logistic(opts LogisticOptions) (*temporal.Network, error) {
	p := opts.pairs()
	if err := p.checkBinary(); err != nil {
		return nil, err
	}
	half := p.count() / 2
	size := cmp.Or(opts.Graphs, min(50, half+1))
	if size < 1 || size > half+1 {
		return nil, fmt.Errorf("a dictionary on %d nodes holds 1 to %d graphs, not %d", p.nodes, half+1, size)
	}
	// Graph i is a window of these pairs, starting at position i.
	order, x := rng.New(opts.Seed, 0).Perm(p.count()), opts.Orbit()
	first := snap.NewBits(1, p.count()).Data
	for _, k := range order[:half] {
		toggle(first, k)
	}
	return p.binary(func(b *snap.Bits, t int) {
		words := b.Words(t)
		copy(words, first)
		for i := range min(int(x[t]*float64(size)), size-1) {
			toggle(words, order[i])
			toggle(words, order[half+i])
		}
	})
}

func (o LogisticOptions) pairs() pairs {
	return pairs{nodes: cmp.Or(o.Nodes, 20), snapshots: cmp.Or(o.Snapshots, 500), undirected: !o.Directed}
}

// Orbit returns the series x(t + 1) = 4 x(t) (1 − x(t)) behind the network.
//
// Iterating that formula in float64 can land on 0 and stay there. The orbit is
// therefore x(t) = sin²(2ᵗπθ), for a random θ whose digits are drawn as needed.
func (o LogisticOptions) Orbit() []float64 {
	r, x := rng.New(o.Seed, 1), make([]float64, min(max(o.pairs().snapshots, 0), temporal.MaxSnapshots))
	digits := r.Uint64()
	for t := range x {
		sin := math.Sin(math.Pi * float64(digits) / (1 << 64))
		x[t], digits = sin*sin, digits<<1|r.Uint64()&1
	}
	return x
}
