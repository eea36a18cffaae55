package chains

import (
	"cmp"
	"math"
	"slices"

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

	paths *paths
	step  int32
}

// Route returns the nodes of the path that Time and Via describe, in the order in
// which it visits them. It has more than Steps steps if the shortest path is slower.
// It is nil if it has more than most nodes; Via then leads along it step by step.
func (c Contact) Route(most int) (nodes []int32) {
	if int(c.paths.steps[c.step].count) >= most {
		return nil
	}
	for i := c.step; i != none; i = c.paths.steps[i].before {
		nodes = append(nodes, c.paths.steps[i].node)
	}
	if !c.paths.backward {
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

// paths holds the paths from one node as a tree of steps.
type paths struct {
	steps    []step
	backward bool
}

// contacts lists the nodes that root reaches. A backward trace is given the reversed graph.
func (g *graph) contacts(root int32, backward bool) (contacts []Contact) {
	steps, _ := newSearcher(g.indexed()).explore(root, math.MaxInt)
	found := &paths{steps, backward}
	position := slices.Repeat([]int{none}, g.log.Nodes())
	for i := 1; i < len(found.steps); i++ {
		s := found.steps[i]
		if position[s.node] == none {
			position[s.node] = len(contacts)
			contacts = append(contacts, Contact{Node: s.node, Steps: int(s.count), paths: found, step: int32(i)})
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
