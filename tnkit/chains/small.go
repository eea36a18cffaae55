package chains

import (
	"context"
	"slices"

	"github.com/tnkit/tnkit/internal/system/parallel"
)

// countSmallChains counts the outgoing chains for which a search is cheaper than a sweep,
// and marks their nodes. A search may cost a source's share of a sweep, and what the
// searches before it have saved. If over half of a sample of the nodes need more than
// their share, it leaves all to the sweeps.
func (r *Result) countSmallChains(ctx context.Context, x *index) (counted []bool, err error) {
	// A job begins with the shares of headStart searches as its savings.
	const sample, nodesPerJob, headStart = 64, 1024, 128
	n := len(r.OutChain)
	share, counted := (len(x.arcs)+n)/setSize, make([]bool, n)
	jobs := (n + nodesPerJob - 1) / nodesPerJob
	counters := make([]*counter, parallel.Workers(jobs))
	counters[0] = newCounter(x)
	large := 0
	for k := range sample {
		if counters[0].search(int32(k*n/sample), share) < 0 {
			large++
		}
	}
	if 2*large > sample {
		return counted, nil
	}
	err = parallel.For(ctx, jobs, func(worker, job int) error {
		if counters[worker] == nil {
			counters[worker] = newCounter(x)
		}
		c, saved := counters[worker], headStart*share
		for u := job * nodesPerJob; u < min(n, (job+1)*nodesPerJob); u++ {
			if x.start[u] == x.start[u+1] {
				counted[u] = true
				continue
			}
			left := c.search(int32(u), share+saved)
			if counted[u], saved = left >= 0, max(left, 0); counted[u] {
				r.OutChain[u] = len(c.chain)
				for _, v := range c.chain {
					c.ingoing[v]++
				}
			}
		}
		return nil
	})
	for _, c := range counters {
		if c != nil {
			for v, count := range c.ingoing {
				r.InChain[v] += int(count)
			}
		}
	}
	return counted, err
}

// A counter finds the members of outgoing chains, without their routes. It is scratch
// space for one worker.
type counter struct {
	*index
	// chain is that of the last search, and ingoing counts the chains that hold each node.
	chain, ingoing []int32
	// ready[v] is the earliest moment at which a path can go on from v.
	ready []moment
	queue []arrival
	// searcher does the work if waiting is limited, since later arrivals then matter too.
	searcher *searcher
}

// An arrival lets paths go on from a node, from the moment ready on.
type arrival struct {
	node  int32
	ready moment
}

func newCounter(x *index) *counter {
	n := x.log.Nodes()
	c := &counter{index: x, ingoing: make([]int32, n), ready: slices.Repeat([]moment{never}, n)}
	if x.horizon != nil {
		c.searcher = newSearcher(x)
	}
	return c
}

// search fills chain for root. It returns what is left of a budget of arcs to look at,
// or a negative number if it gave up.
func (c *counter) search(root int32, budget int) (left int) {
	for _, v := range c.chain {
		c.ready[v] = never
	}
	c.chain = c.chain[:0]
	if c.searcher == nil {
		return c.flood(root, budget)
	}
	steps, left := c.searcher.explore(root, budget)
	for _, s := range steps {
		if s.fresh {
			c.chain = append(c.chain, s.node)
		}
	}
	return left
}

// flood goes on from a node again whenever it finds an earlier way there.
func (c *counter) flood(root int32, budget int) (left int) {
	var later moment // turns a moment into the next at which a path can go on
	if c.strict {
		later = 1
	}
	queue, sent, latest, ready := append(c.queue[:0], arrival{root, 0}), c.sent, c.latest, c.ready
	for i := 0; i < len(queue) && budget >= 0; i++ {
		here := queue[i]
		if here.ready > ready[here.node] {
			continue
		}
		for k, begin := c.start[here.node+1]-1, c.start[here.node]; k >= begin && latest[k] >= here.ready; k-- {
			budget--
			a := sent[k]
			next := max(a.first, here.ready) | later
			if a.last < here.ready || next >= ready[a.to] || a.to == root {
				continue
			}
			if ready[a.to] == never {
				c.chain = append(c.chain, a.to)
			}
			ready[a.to], queue = next, append(queue, arrival{a.to, next})
		}
	}
	c.queue = queue
	return budget
}
