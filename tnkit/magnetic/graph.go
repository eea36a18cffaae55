package magnetic

import (
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// graph is one snapshot on its active nodes, with opposite links joined into
// pairs. Filling it again reuses its space.
type graph struct {
	nodes []node
	pairs []pair

	row    snap.Buffer
	links  []link
	number []int32 // for each node of the network, 1 + its place in nodes; 0 between uses
}

type node struct {
	id         int32   // in the network
	next       int32   // the first of its links that has not been looked at
	neighbours int32   // the ends of pairs that it holds
	leaf       int32   // 1 + the first pair that ties a leaf to it
	targets    uint64  // has bit id%64 of each node that it links to, which rules most others out quickly
	degree     float64 // the weight of its pairs
}

type link struct {
	temporal.Link
	weight float64
}

// pair has the weight A(u,v) + A(v,u) and the phase 2πq·turn.
type pair struct {
	u, v         int32
	weight, turn float64
}

// Weights above hugeWeight are scaled down, so that their sums cannot overflow.
// The spectrum does not depend on their unit.
const hugeWeight = 1e290

// read fills g from snapshot t, in time that is linear in its links.
func (g *graph) read(net *temporal.Network, t int, opts Options) error {
	index, weights := snap.Of(net).Row(t, &g.row)
	all, heaviest := net.Links(), 0.0
	g.links = slices.Grow(g.links[:0], len(index))
	for k, j := range index {
		l := link{all[j], weights[k]}
		if l.weight == 0 || l.From == l.To && !opts.SelfLoops {
			continue
		}
		if l.weight < 0 {
			return fmt.Errorf("the link from %q to %q at time %s has weight %g; "+
				"a magnetic Laplacian needs weights that are not negative",
				net.Label(int(l.From)), net.Label(int(l.To)), net.Axis().Label(t), l.weight)
		}
		if opts.Unweighted {
			l.weight = 1
		}
		if l.weight > heaviest {
			heaviest = l.weight
		}
		g.links = append(g.links, l)
	}
	if heaviest > hugeWeight {
		for i := range g.links {
			g.links[i].weight = max(g.links[i].weight*0x1p-64, math.SmallestNonzeroFloat64)
		}
	}
	g.join(net, opts.SignPhase)
	return nil
}

// place returns where a node of the network is in g.nodes, and adds it if need be.
func (g *graph) place(id int32) int32 {
	if g.number[id] == 0 {
		g.nodes = append(g.nodes, node{id: id})
		g.number[id] = int32(len(g.nodes))
	}
	return g.number[id] - 1
}

// join makes nodes and pairs of the links.
func (g *graph) join(net *temporal.Network, signPhase bool) {
	if len(g.number) < net.Nodes() {
		g.number = make([]int32, net.Nodes())
	}
	g.nodes, g.pairs = g.nodes[:0], slices.Grow(g.pairs[:0], len(g.links))
	for i, l := range slices.Backward(g.links) {
		u := g.place(l.From)
		n := &g.nodes[u]
		n.next, n.targets = int32(i), n.targets|1<<(l.To&63)
	}
	for _, l := range g.links {
		if l.weight == 0 {
			continue // the opposite link has made the pair
		}
		u, v, back := g.place(l.From), g.place(l.To), 0.0
		if !net.Directed() {
			back = l.weight
		} else if l.From <= l.To {
			back = g.takeWeight(v, l.From)
		}
		p := pair{u, v, l.weight + back, (l.weight - back) / (l.weight + back)}
		if signPhase {
			p.turn = sign(p.turn)
		}
		g.pairs = append(g.pairs, p)
		g.nodes[u].neighbours++
		g.nodes[v].neighbours++
		g.nodes[u].degree += p.weight
		if u != v {
			g.nodes[v].degree += p.weight
		}
	}
	for _, n := range g.nodes {
		g.number[n.id] = 0
	}
}

// sign takes an imbalance that is mere rounding, as between 0.1 + 0.2 and 0.3,
// for none.
func sign(imbalance float64) float64 {
	if math.Abs(imbalance) < roundingError {
		return 0
	}
	return math.Copysign(1, imbalance)
}

// takeWeight returns the weight of the link from g.nodes[u] to a node of the network,
// and leaves 0 in its place. Links are sorted, and each u is asked about ascending targets.
func (g *graph) takeWeight(u, id int32) (weight float64) {
	n := &g.nodes[u]
	if n.targets&(1<<(id&63)) == 0 {
		return 0
	}
	for ; int(n.next) < len(g.links) && g.links[n.next].From == n.id && g.links[n.next].To <= id; n.next++ {
		if l := &g.links[n.next]; l.To == id {
			weight, l.weight = l.weight, 0
			return weight
		}
	}
	return 0
}

// mergeLeaves joins the leaves of each node into one that has their whole weight,
// and returns how many have gone. Each of those takes an eigenvalue 1 with it and
// leaves the rest of the spectrum as it was. Their nodes have no neighbours left.
func (g *graph) mergeLeaves() (merged int) {
	kept := g.pairs[:0]
	for _, p := range g.pairs {
		leaf, hub := &g.nodes[p.u], &g.nodes[p.v]
		if leaf.neighbours != 1 {
			leaf, hub = hub, leaf
		}
		if leaf.neighbours == 1 && hub.leaf != 0 {
			first := &kept[hub.leaf-1]
			first.weight += p.weight
			other := &g.nodes[first.u]
			if other == hub {
				other = &g.nodes[first.v]
			}
			other.degree, leaf.neighbours = first.weight, 0
			merged++
			continue
		}
		kept = append(kept, p)
		if leaf.neighbours == 1 {
			hub.leaf = int32(len(kept))
		}
	}
	g.pairs = kept
	return merged
}

// resize returns n zero values, in the space of s if they fit.
func resize[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
