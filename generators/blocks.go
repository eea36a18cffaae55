package generators

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// BlockModelOptions configures [BlockModel].
type BlockModelOptions struct {
	// Nodes is the number of nodes, 30 by default. They are dealt in order
	// into Blocks blocks, 3 by default, whose sizes differ by one at most.
	Nodes, Blocks int
	// Inside and Across are the probabilities of a link within a block and
	// between two. If both are zero they are 0.7 and 0.15.
	Inside, Across float64
	// AcrossWeight is the weight of a link between blocks, 0.2 by default. A
	// link within a block weighs 1.
	AcrossWeight float64
	Seed         uint64
}

// BlockModel draws an undirected graph from the stochastic block model, as a
// network of one snapshot. The node attribute "block" holds the planted blocks,
// from "1". The time is linear in the numbers of nodes and links.
func BlockModel(opts BlockModelOptions) (*temporal.Network, error) {
	n, blocks, weight := cmp.Or(opts.Nodes, 30), cmp.Or(opts.Blocks, 3), cmp.Or(opts.AcrossWeight, 0.2)
	if opts.Inside == 0 && opts.Across == 0 {
		opts.Inside, opts.Across = 0.7, 0.15
	}
	switch {
	case blocks < 1 || n < blocks || n > temporal.MaxNodes:
		return nil, fmt.Errorf("a block model needs a block at least, a node for each and at most %d nodes, not %d blocks and %d nodes",
			temporal.MaxNodes, blocks, n)
	case !(min(opts.Inside, opts.Across) >= 0 && max(opts.Inside, opts.Across) <= 1):
		return nil, fmt.Errorf("link probabilities lie between 0 and 1, not at %g and %g", opts.Inside, opts.Across)
	case !(weight > 0 && weight <= math.MaxFloat64):
		return nil, fmt.Errorf("the weight across blocks must be positive and finite, not %g", weight)
	}
	pairs := float64(n) * float64(n) / 2
	links := pairs * (opts.Inside + opts.Across*float64(blocks-1)) / float64(blocks)
	if err := limit.Memory(80*(links+float64(n)), "the block model", "lower the number of nodes or the probabilities"); err != nil {
		return nil, err
	}

	random := rng.New(opts.Seed, 0)
	var b temporal.Builder
	// link joins u to each node in [from, to) with probability p.
	link := func(u, from, to int, p, weight float64) {
		for v := range rng.Successes(random, to-from, p) {
			b.Add(0, u, from+v, weight)
		}
	}
	planted := make([]string, n)
	for block := range blocks {
		name, end := strconv.Itoa(block+1), (block+1)*n/blocks
		for u := block * n / blocks; u < end; u++ {
			planted[u] = name
			link(u, u+1, end, opts.Inside, 1)
			link(u, end, n, opts.Across, weight)
		}
	}
	net, err := b.Build(temporal.Spec{Labels: temporal.Numbered(n), Snapshots: 1, Undirected: true})
	if err != nil {
		return nil, err
	}
	return net.WithAttribute("block", planted)
}
