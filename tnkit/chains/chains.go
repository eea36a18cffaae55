package chains

import (
	"context"
	"slices"
	"sync"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/events"
)

// Result holds the contact chains of every node, numbered as in the log.
type Result struct {
	// Log holds the rows of the window.
	Log *events.Log
	// Options are those that were given.
	Options Options
	// InDegree and OutDegree count a node's distinct partners, itself excluded.
	InDegree, OutDegree []int
	// InChain counts the other nodes from which a path reaches a node, and OutChain
	// those that it reaches.
	InChain, OutChain []int
	// Pairs counts the ordered pairs of nodes that a path joins. It is the sum of
	// InChain, and that of OutChain.
	Pairs int
	doubt.Cautions
}

// Fit counts the ingoing and the outgoing contact chain of every node. With n
// senders and m rows it takes time of the order of m·n/512 at most, and memory of the
// order of m + n.
func Fit(ctx context.Context, log *events.Log, opts Options) (*Result, error) {
	g, err := newGraph(log, opts)
	if err != nil {
		return nil, err
	}
	r := &Result{Log: g.log, Options: opts, InChain: make([]int, log.Nodes()), OutChain: make([]int, log.Nodes())}
	index := g.indexed()
	r.InDegree, r.OutDegree = index.degrees()
	counted, err := r.countSmallChains(ctx, index)
	if err == nil && slices.Contains(counted, false) {
		err = r.countLargeChains(ctx, g, counted)
	}
	if err != nil {
		return nil, err
	}
	for _, size := range r.OutChain {
		r.Pairs += size
	}
	return r, nil
}

// countLargeChains counts by sweeps the outgoing chains that are not yet counted.
func (r *Result) countLargeChains(ctx context.Context, g *graph, counted []bool) error {
	plan, err := newSchedule(g, nil)
	if err != nil {
		return err
	}
	var mu sync.Mutex
	_, err = plan.sweepAll(ctx, func(u int32) bool { return !counted[u] }, func(s *sweep, sources []sender) {
		var reach tally
		mu.Lock()
		defer mu.Unlock()
		for v := range s.reached {
			if held := &s.reached[v]; *held != (set{}) {
				r.InChain[v] += held.beyond(&set{})
				reach.add(held)
			}
		}
		for k, u := range sources { // a source is in its own set, and in neither of its chains
			r.InChain[u.node]--
			r.OutChain[u.node] = reach.count(k) - 1
		}
	})
	return err
}

// A tally counts how many sets each source was in. Entry d holds binary digit d of
// all the counts, so a set is added with a few operations for each word.
type tally [32]set

func (t *tally) add(s *set) {
	for w, carry := range s {
		for d := 0; carry != 0; d++ {
			t[d][w], carry = t[d][w]^carry, t[d][w]&carry
		}
	}
}

func (t *tally) count(member int) (count int) {
	for d := range t {
		count |= int(t[d][member/64]>>(member%64)&1) << d
	}
	return count
}
