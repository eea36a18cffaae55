package temporal

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
)

// Graph returns a copy of the snapshot for gonum's graph algorithms. It is a
// [graph.WeightedDirected] or a [graph.WeightedUndirected], with every node of
// the network under its number. Those graphs cannot hold self-loops, so they
// are left out. Absent links have weight 0.
func (s *Snapshot) Graph() graph.Weighted {
	var g interface {
		graph.Weighted
		graph.WeightedBuilder
	} = simple.NewWeightedDirectedGraph(0, 0)
	if s.net.undirected {
		g = simple.NewWeightedUndirectedGraph(0, 0)
	}
	for i := range s.net.Nodes() {
		g.AddNode(simple.Node(i))
	}
	for l, w := range s.Edges() {
		if l.From != l.To {
			g.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(l.From), T: simple.Node(l.To), W: w})
		}
	}
	return g
}

// FromGraphs makes a network of gonum graphs, one per snapshot. Its nodes are
// those of all the graphs, in the order of their ids and named by them. It is
// undirected if no graph is directed. Links without a weight count 1.
func FromGraphs(axis Axis, graphs []graph.Graph) (*Network, error) {
	if len(graphs) == 0 {
		return nil, errors.New("a network needs at least one graph")
	}
	spec := Spec{Snapshots: len(graphs), Undirected: true, Axis: axis}
	number := map[int64]int{}
	for t, g := range graphs {
		if isNil(g) {
			return nil, fmt.Errorf("graph %d is nil", t)
		} else if _, directed := g.(graph.Directed); directed {
			spec.Undirected = false
		}
		for nodes := g.Nodes(); nodes.Next(); {
			number[nodes.Node().ID()] = 0
		}
	}
	for i, id := range slices.Sorted(maps.Keys(number)) {
		number[id], spec.Labels = i, append(spec.Labels, strconv.FormatInt(id, 10))
	}
	var b Builder
	for t, g := range graphs {
		for nodes := g.Nodes(); nodes.Next(); {
			u := nodes.Node().ID()
			for to := g.From(u); to.Next(); {
				v, w := to.Node().ID(), 1.0
				if edge, ok := g.Edge(u, v).(graph.WeightedEdge); ok {
					w = edge.Weight()
				}
				if !spec.Undirected || u <= v {
					b.Add(t, number[u], number[v], w)
				}
			}
		}
	}
	return b.Build(spec)
}
