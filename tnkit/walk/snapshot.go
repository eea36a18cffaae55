package walk

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/tnkit/tnkit/internal/numerics/scc"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// walker holds one snapshot, renumbered to its active nodes, and reuses its
// memory for the next.
type walker struct {
	nodes []int32 // the network's number of each active node
	moves []move
	local []int32 // one more than each node's place in nodes, or 0
	buf   snap.Buffer
	chain chain
}

var walkers = sync.Pool{New: func() any { return new(walker) }}

// Weights above hugeWeight are scaled down, so that their sums cannot overflow.
const hugeWeight = 1e290

func (w *walker) load(net *temporal.Network, t int, opts Options) error {
	if len(w.local) < net.Nodes() {
		w.local = make([]int32, net.Nodes())
	}
	for _, i := range w.nodes {
		w.local[i] = 0
	}
	w.nodes, w.moves = w.nodes[:0], w.moves[:0]
	links := net.Links()
	index, weights := snap.Of(net).Row(t, &w.buf)
	w.moves = slices.Grow(w.moves, len(index))
	largest := 0.0
	for k, j := range index {
		link, weight := links[j], weights[k]
		switch {
		case link.From == link.To && !opts.SelfLoops:
			continue
		case opts.Unweighted:
			weight = 1
		case weight < 0:
			return fmt.Errorf("the link from %q to %q at time %s has weight %g; "+
				"a walk needs weights of 0 or more, or the unweighted option",
				net.Label(int(link.From)), net.Label(int(link.To)), net.Axis().Label(t), weight)
		case weight == 0:
			continue
		}
		from, to := w.activate(link.From), w.activate(link.To)
		w.moves, largest = append(w.moves, move{from, to, weight}), max(largest, weight)
		if !net.Directed() && from != to {
			w.moves = append(w.moves, move{to, from, weight})
		}
	}
	if largest > hugeWeight {
		for k := range w.moves {
			w.moves[k].weight /= 1 << 64
		}
	}
	return nil
}

func (w *walker) activate(node int32) int32 {
	if w.local[node] == 0 {
		w.nodes = append(w.nodes, node)
		w.local[node] = int32(len(w.nodes))
	}
	return w.local[node] - 1
}

// share returns the share of the weight that lies on the farms, with half of a
// move's weight for each end. It is NaN without moves or without farms.
func (w *walker) share(farm []bool) float64 {
	if farm == nil {
		return math.NaN()
	}
	var onFarms, total float64
	for _, m := range w.moves {
		total += 2 * m.weight
		if farm[w.nodes[m.from]] {
			onFarms += m.weight
		}
		if farm[w.nodes[m.to]] {
			onFarms += m.weight
		}
	}
	return onFarms / total
}

// strengths returns the total weight of the moves from each of n states.
func strengths(moves []move, n int) []float64 {
	out := make([]float64, n)
	for _, m := range moves {
		out[m.from] += m.weight
	}
	return out
}

// teleport solves the walk with restarts. Restarts pass through one extra state,
// which keeps the chain sparse. Nodes without links need no state: each gets the
// restarts that land on it and nothing else. If restart is nil, the restarts
// follow the weight that leaves each node.
func (w *walker) teleport(ctx context.Context, beta float64, restart []float64) distribution {
	n := len(w.nodes)
	hub, out := int32(n), strengths(w.moves, n)
	for k, m := range w.moves {
		w.moves[k].weight = (1 - beta) * (m.weight / out[m.from])
	}
	idle, total := 1.0, sum(out)
	for i, node := range w.nodes {
		leave := beta
		if out[i] == 0 {
			leave = 1
		}
		chance := out[i] / total
		if restart != nil {
			chance = restart[node]
		}
		w.moves = append(w.moves, move{int32(i), hub, leave}, move{hub, int32(i), chance})
		idle -= chance
	}
	if idle < 0 || restart == nil { // what is left is rounding error
		idle = 0
	}
	w.moves = append(w.moves, move{hub, hub, idle})
	pi := w.chain.stationary(ctx, w.moves, n+1, beta)
	if pi == nil {
		return distribution{unsettled: true}
	}
	normalise(pi, sum(pi[:n])+idle*pi[n])
	return distribution{nodes: slices.Clone(w.nodes), mass: pi[:n], rest: pi[n]}
}

// component solves one of the walks that stay inside a strong component.
func (w *walker) component(ctx context.Context, kind Kind) distribution {
	var d distribution
	component, chosen := w.largest(kind == Closed, &d.tied)
	if chosen < 0 {
		return d
	}
	state := make([]int32, len(w.nodes))
	for i, node := range w.nodes {
		if component[i] == chosen {
			state[i], d.nodes = int32(len(d.nodes)), append(d.nodes, node)
		}
	}
	n := len(d.nodes)
	inside, leaving := w.moves[:0], make([]float64, n)
	for _, m := range w.moves {
		switch {
		case component[m.from] != chosen:
		case component[m.to] == chosen:
			inside = append(inside, move{state[m.from], state[m.to], m.weight})
		default:
			leaving[state[m.from]] += m.weight
		}
	}
	staying := strengths(inside, n)
	if kind == QuasiStationary && sum(leaving) > 0 {
		d.mass = quasiStationary(ctx, inside, staying, leaving)
	} else {
		weakest := 1.0
		for _, m := range inside {
			weakest = min(weakest, m.weight/staying[m.from])
		}
		d.mass = w.chain.stationary(ctx, inside, n, weakest)
	}
	d.unsettled = d.mass == nil
	for i, p := range d.mass {
		d.leak += p * leaving[i] / (staying[i] + leaving[i])
	}
	return d
}

// largest labels the strong components and picks the largest, among the closed
// ones if asked. It picks -1 when none has two nodes.
func (w *walker) largest(closed bool, tied *bool) (component []int32, chosen int32) {
	w.chain.index(w.moves, len(w.nodes))
	component, count := scc.Find(w.chain.start, w.chain.from) // reversing the links keeps the components
	type summary struct {
		size, first int32
		weight      float64
		open        bool
	}
	all := make([]summary, count)
	for i, node := range w.nodes {
		s := &all[component[i]]
		if s.size++; s.size == 1 || node < s.first {
			s.first = node
		}
	}
	for _, m := range w.moves {
		if s := &all[component[m.from]]; component[m.from] == component[m.to] {
			s.weight += m.weight
		} else {
			s.open = true
		}
	}
	var best summary
	chosen = -1
	for c, s := range all {
		if s.size < max(2, best.size) || closed && s.open {
			continue
		}
		*tied = s.size == best.size
		if !*tied || s.weight > best.weight || s.weight == best.weight && s.first < best.first {
			best, chosen = s, int32(c)
		}
	}
	return component, chosen
}
