package chains

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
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
	for _, region := range focal {
		if _, found := first[region]; !found {
			return nil, fmt.Errorf("no node lies in the region %q", region)
		}
	}
	holdings, err := newSchedule(g, nil)
	if err != nil {
		return nil, err
	}
	ctx, meter := progress.Start(ctx, len(focal))
	costs, scratch := make([]Cost, len(focal)), make([][]arc, parallel.Workers(len(focal)))
	inner := parallel.Within(ctx, len(focal))
	err = parallel.For(ctx, len(focal), func(worker, k int) error {
		defer meter.Add(1)
		home, contracted := first[focal[k]], *g
		inside := func(node int32) bool { return standIn[node] == home }
		contracted.arcs = slices.Grow(scratch[worker][:0], len(g.arcs))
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
		scratch[worker] = contracted.arcs
		plan, err := newSchedule(&contracted, nil)
		if err != nil {
			return err
		}
		if costs[k].Holdings, err = holdings.pairs(inner, inside); err == nil {
			costs[k].Contracted, err = plan.pairs(inner, inside)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return costs, nil
}

// pairs counts the ordered pairs of marked nodes that a path joins.
func (s *schedule) pairs(ctx context.Context, marked func(node int32) bool) (int, error) {
	var pairs atomic.Int64
	_, err := s.sweepAll(ctx, marked, func(s *sweep, sources []sender) {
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
