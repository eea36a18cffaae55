package generators

import (
	"cmp"
	"fmt"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// WhiteEROptions configures [WhiteER]. The defaults are those of Figure 2A.
type WhiteEROptions struct {
	Nodes     int      // 20
	Snapshots int      // 500
	Density   *float64 // the probability of each link, 0.5
	Directed  bool
	Seed      uint64
}

// WhiteER returns independent Erdős–Rényi graphs without self-loops. Sparse
// ones cost as much as their links, not their pairs of nodes.
func WhiteER(opts WhiteEROptions) (*temporal.Network, error) {
	m := cmp.Or(opts.Snapshots, 500)
	return PeriodicER(PeriodicEROptions{
		Nodes: opts.Nodes, Period: m, Snapshots: m, Density: cmp.Or(opts.Density, new(0.5)),
		Directed: opts.Directed, Seed: opts.Seed,
	})
}

// PeriodicEROptions configures [PeriodicER].
type PeriodicEROptions struct {
	Nodes     int      // 20
	Period    int      // the number of different graphs, 10
	Snapshots int      // ten periods
	Density   *float64 // the probability of each link, 0.3
	Directed  bool
	Seed      uint64
}

// PeriodicER repeats a block of independent Erdős–Rényi graphs without
// self-loops. Its centred snapshots span Period − 1 dimensions.
func PeriodicER(opts PeriodicEROptions) (*temporal.Network, error) {
	period := cmp.Or(opts.Period, 10)
	p := pairs{nodes: cmp.Or(opts.Nodes, 20), snapshots: cmp.Or(opts.Snapshots, 10*period), undirected: !opts.Directed}
	density, err := probability("Density", opts.Density, 0.3)
	if err != nil {
		return nil, err
	}
	if period < 1 && p.snapshots != period {
		return nil, fmt.Errorf("the period must be at least 1, not %d", period)
	}
	// Below one link in each word of a bit set, it is quicker to jump from link to link.
	const sparseDensity = 1.0 / 64
	const builtLinkBytes = 48 // at the peak, for a link that passes through a Builder
	if density >= sparseDensity {
		return p.binary(func(b *snap.Bits, t int) { randomGraph(rng.New(opts.Seed, uint64(t%period)), b, t, density) })
	}
	if err := p.check(0, builtLinkBytes*density); err != nil {
		return nil, err
	}
	var b temporal.Builder
	for t := range p.snapshots {
		link := p.cursor()
		for k := range rng.Successes(rng.New(opts.Seed, uint64(t%period)), p.count(), density) {
			l := link(k)
			b.Add(t, int(l.From), int(l.To), 1)
		}
	}
	return b.Build(p.spec())
}
