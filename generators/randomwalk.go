package generators

import (
	"cmp"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// RandomWalkOptions configures [RandomWalk]. The defaults are those of Figure 2B.
type RandomWalkOptions struct {
	Nodes     int // 20
	Snapshots int // 500
	Directed  bool
	Seed      uint64
}

// RandomWalk starts from a graph that has each link with probability ½, and at
// every step toggles one pair of nodes. The paper does not define its walk;
// this one gives the energy that it prints.
func RandomWalk(opts RandomWalkOptions) (*temporal.Network, error) {
	p := pairs{nodes: cmp.Or(opts.Nodes, 20), snapshots: cmp.Or(opts.Snapshots, 500), undirected: !opts.Directed}
	r := rng.New(opts.Seed, 0)
	return p.binary(func(b *snap.Bits, t int) {
		if t == 0 {
			randomGraph(r, b, t, 0.5)
			return
		}
		copy(b.Words(t), b.Words(t-1))
		toggle(b.Words(t), r.IntN(b.Links))
	})
}
