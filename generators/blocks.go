package generators

import (
	"cmp"
	"errors"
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
	// Sizes gives the number of nodes in each block, in place of Nodes and Blocks.
	Sizes []int
	// Inside and Across are the probabilities of a link within a block and
	// between two. If both are zero they are 0.7 and 0.15.
	Inside, Across float64
	// AcrossWeight is the weight of a link between blocks, 0.2 by default. A
	// link within a block weighs 1.
	AcrossWeight float64
	Seed         uint64
}

// blockEnds returns the number of nodes up to the end of each block.
func (o BlockModelOptions) blockEnds() ([]int, error) {
	if len(o.Sizes) == 0 {
		n, blocks := cmp.Or(o.Nodes, 30), cmp.Or(o.Blocks, 3)
		if blocks < 1 || n < blocks || n > temporal.MaxNodes {
			return nil, fmt.Errorf("a block model needs a block at least, a node for each and at most %d nodes, "+
				"not %d blocks and %d nodes", temporal.MaxNodes, blocks, n)
		}
		ends := make([]int, blocks)
		for block := range ends {
			ends[block] = (block + 1) * n / blocks
		}
		return ends, nil
	}
	if o.Nodes != 0 || o.Blocks != 0 {
		return nil, errors.New("a block model takes Sizes, or Nodes and Blocks, but not both")
	}
	ends, n := make([]int, len(o.Sizes)), 0
	for block, size := range o.Sizes {
		if size < 1 || size > temporal.MaxNodes-n {
			return nil, fmt.Errorf("each block needs a node at least, and all at most %d; block %d has %d",
				temporal.MaxNodes, block+1, size)
		}
		n += size
		ends[block] = n
	}
	return ends, nil
}

// BlockModel draws an undirected graph from the stochastic block model, as a
// network of one snapshot. The node attribute "block" holds the planted blocks,
// from "1". The time is linear in the numbers of nodes and links.
func BlockModel(opts BlockModelOptions) (*temporal.Network, error) {
	ends, err := opts.blockEnds()
	if err != nil {
		return nil, err
	}
	n, weight := ends[len(ends)-1], cmp.Or(opts.AcrossWeight, 0.2)
	if opts.Inside == 0 && opts.Across == 0 {
		opts.Inside, opts.Across = 0.7, 0.15
	}
	switch {
	case !(min(opts.Inside, opts.Across) >= 0 && max(opts.Inside, opts.Across) <= 1):
		return nil, fmt.Errorf("link probabilities lie between 0 and 1, not at %g and %g", opts.Inside, opts.Across)
	case !(weight > 0 && weight <= math.MaxFloat64):
		return nil, fmt.Errorf("the weight across blocks must be positive and finite, not %g", weight)
	}
	links, first := 0.0, 0
	for _, end := range ends {
		size := float64(end - first)
		links += size * (size/2*opts.Inside + float64(n-end)*opts.Across)
		first = end
	}
	const bytesEach = 80 // for a link or a node, while the network is built
	err = limit.Memory(bytesEach*(links+float64(n)), "the block model",
		"lower the number of nodes or the probabilities")
	if err != nil {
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
	planted := make([]string, 0, n)
	for block, end := range ends {
		name := strconv.Itoa(block + 1)
		for u := len(planted); u < end; u++ {
			planted = append(planted, name)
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
