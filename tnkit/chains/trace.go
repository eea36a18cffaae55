package chains

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/events"
)

// Traced holds the members of one node's contact chains.
type Traced struct {
	// Log holds the rows of the window.
	Log *events.Log
	// Options are those that were given.
	Options Options
	// Node is the number of the traced node.
	Node int32
	// Forward lists the nodes that it reaches, the soonest reached first. Backward
	// lists those that reach it, beginning with the one that could do so latest.
	Forward, Backward []Contact
	doubt.Cautions
}

// Contact is a member of a contact chain.
type Contact struct {
	Node int32
	// Time is the earliest at which the node is reached or, in a backward trace, the
	// latest at which a path to the traced node leaves it.
	Time events.Time
	// Via is its neighbour on a path of that time, with the fewest steps.
	Via int32
	// Steps is the least number of steps of any path, whatever its time. It is 1
	// for a direct partner.
	Steps int

	search *search
	step   int32
}

// Route returns the nodes of the path that Time and Via describe, in the order in
// which it visits them. It has more than Steps steps if the shortest path is slower.
func (c Contact) Route() (nodes []int32) {
	for i := c.step; i != none; i = c.search.steps[i].before {
		nodes = append(nodes, c.search.steps[i].node)
	}
	if !c.search.backward {
		slices.Reverse(nodes)
	}
	return nodes
}

// Trace follows all paths from the named node, and all paths to it.
func Trace(log *events.Log, node string, opts Options) (*Traced, error) {
	g, err := newGraph(log, opts)
	if err != nil {
		return nil, err
	}
	found, err := log.Find(node)
	if err != nil {
		return nil, err
	}
	return &Traced{
		Log: g.log, Options: opts, Node: found[0],
		Forward: g.contacts(found[0], false), Backward: g.reversed().contacts(found[0], true),
	}, nil
}

// search holds the paths from one node as a tree of steps.
type search struct {
	steps    []step
	backward bool
}

// A step is the crossing of an arc.
type step struct {
	node, before int32 // the node reached, and the step that led to its sender
	count        int32 // of the steps so far
	at           moment
	// The next arc must be open from the moment ready on, and begin by deadline.
	ready, deadline moment
}

// explore searches breadth first, so that each arc is first crossed in the fewest
// steps. A lasting arc is crossed again whenever that can be done earlier.
func (g *graph) explore(root int32) []step {
	out := g.bySender()
	// latest[k] is the last moment of the sender's arcs up to position k of out.
	latest, crossed := make([]moment, len(g.arcs)), slices.Repeat([]moment{math.MaxInt32}, len(g.arcs))
	for k, i := range out.Items {
		if latest[k] = g.arcs[i].last; k > int(out.Start[g.arcs[i].from]) {
			latest[k] = max(latest[k], latest[k-1])
		}
	}
	// skip leads past the positions whose arcs have been crossed at their first moment.
	skip := make([]int32, len(g.arcs)+1)
	for k := range skip {
		skip[k] = int32(k)
	}
	pending := func(k int32) int32 {
		for ; skip[k] != k; k = skip[k] {
			skip[k] = skip[skip[k]]
		}
		return k
	}
	steps := []step{{node: root, before: none, deadline: math.MaxInt32}}
	// Without a limit on waiting, only a node's earlier arrival can lead anywhere new.
	soonest := slices.Repeat([]moment{math.MaxInt32}, g.log.Nodes())
	for s := int32(0); int(s) < len(steps); s++ {
		here := steps[s]
		begin, end := out.Start[here.node], out.Start[here.node+1]
		begin += int32(sort.Search(int(end-begin), func(k int) bool { return latest[int(begin)+k] >= here.ready }))
		for k := pending(begin); k < end && g.arcs[out.Items[k]].first <= here.deadline; k = pending(k + 1) {
			a := g.arcs[out.Items[k]]
			at := max(a.first, here.ready)
			if at > a.last || at >= crossed[k] {
				continue
			}
			if crossed[k] = at; at == a.first {
				skip[k] = k + 1
			}
			next := step{node: a.to, before: s, count: here.count + 1, at: at, ready: at, deadline: math.MaxInt32}
			if g.strict {
				next.ready |= 1
			}
			if g.horizon != nil {
				next.deadline = g.horizon[a.last]
			}
			if a.to != root && (g.horizon != nil || at < soonest[a.to]) {
				soonest[a.to], steps = at, append(steps, next)
			}
		}
	}
	return steps
}

// contacts lists the nodes that root reaches. A backward trace is given the reversed graph.
func (g *graph) contacts(root int32, backward bool) (contacts []Contact) {
	found := &search{g.explore(root), backward}
	position := slices.Repeat([]int{none}, g.log.Nodes())
	for i := 1; i < len(found.steps); i++ {
		s := found.steps[i]
		if position[s.node] == none {
			position[s.node] = len(contacts)
			contacts = append(contacts, Contact{Node: s.node, Steps: int(s.count), search: found, step: int32(i)})
		} else if c := &contacts[position[s.node]]; s.at < found.steps[c.step].at {
			c.step = int32(i)
		}
	}
	for i := range contacts {
		c := &contacts[i]
		s := found.steps[c.step]
		if c.Time, c.Via = g.times[s.at/2], found.steps[s.before].node; backward {
			c.Time = -c.Time
		}
	}
	slices.SortFunc(contacts, func(a, b Contact) int {
		return cmp.Or(cmp.Compare(found.steps[a.step].at, found.steps[b.step].at), cmp.Compare(a.step, b.step))
	})
	return contacts
}
