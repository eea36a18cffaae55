package chains

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/tnkit/tnkit/tnkit/events"
)

// Cost counts the ordered pairs of a focal region's nodes that a path joins.
type Cost struct {
	// Holdings is the true number, with paths through any nodes.
	Holdings int
	// Contracted is the number when each other region is one node, so that whatever
	// enters it can leave from anywhere in it.
	Contracted int
}

// Contraction returns the cost of contracting the log around each of the focal
// regions. Node i lies in regions[i].
func Contraction(ctx context.Context, log *events.Log, regions, focal []string, opts Options) ([]Cost, error) {
	g, err := newGraph(log, opts)
	if err != nil {
		return nil, err
	}
	if len(regions) != log.Nodes() {
		return nil, fmt.Errorf("%d regions are given for %d nodes", len(regions), log.Nodes())
	}
	// A region's first node stands for it.
	first, standIn := map[string]int32{}, make([]int32, len(regions))
	for i, region := range regions {
		if _, seen := first[region]; !seen {
			first[region] = int32(i)
		}
		standIn[i] = first[region]
	}
	costs, contracted := make([]Cost, len(focal)), *g
	contracted.arcs = nil
	for k, region := range focal {
		home, found := first[region]
		if !found {
			return nil, fmt.Errorf("no node lies in the region %q", region)
		}
		inside := func(node int32) bool { return standIn[node] == home }
		contracted.arcs = contracted.arcs[:0]
		for _, a := range g.arcs {
			if !inside(a.from) {
				a.from = standIn[a.from]
			}
			if !inside(a.to) {
				a.to = standIn[a.to]
			}
			if a.from != a.to {
				contracted.arcs = append(contracted.arcs, a)
			}
		}
		if costs[k].Holdings, err = g.pairs(ctx, inside); err != nil {
			return nil, err
		}
		if costs[k].Contracted, err = contracted.pairs(ctx, inside); err != nil {
			return nil, err
		}
	}
	return costs, nil
}

// pairs counts the ordered pairs of marked nodes that a path joins.
func (g *graph) pairs(ctx context.Context, marked func(node int32) bool) (int, error) {
	var pairs atomic.Int64
	_, err := g.sweepAll(ctx, marked, false, func(s *sweep, sources []int32) {
		count := -len(sources)
		for v := range s.reached {
			if marked(int32(v)) {
				count += s.reached[v].beyond(&set{})
			}
		}
		pairs.Add(int64(count))
	})
	return int(pairs.Load()), err
}
