package cluster

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/scc"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/local/internal/sparse"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// graph is the sum of a network's snapshots, with its connected parts.
type graph struct {
	net     *temporal.Network
	weights *sparse.Matrix
	part    []int32 // each vertex's connected part
	core    []int   // the vertices of the largest part, ascending
}

// newGraph sums the network, and checks that it can hold so many clusters.
func newGraph(net *temporal.Network, clusters int) (*graph, error) {
	if clusters < 0 {
		return nil, fmt.Errorf("the number of clusters must be positive, not %d", clusters)
	}
	weights, err := sparse.Weights(net)
	if err != nil {
		return nil, err
	}
	if len(weights.Value) == 0 {
		return nil, errors.New("no link joins two nodes, so there is nothing to cluster")
	}
	part, count := scc.Find(weights.Start, weights.Column)
	sizes := make([]int, count)
	for _, p := range part {
		sizes[p]++
	}
	g := &graph{net: net, weights: weights, part: part}
	largest := int32(slices.Index(sizes, slices.Max(sizes)))
	for v, p := range part {
		if p == largest {
			g.core = append(g.core, v)
		}
	}
	if len(g.core) < clusters {
		return nil, fmt.Errorf("the largest connected part of the graph has %d vertices, too few for %d clusters",
			len(g.core), clusters)
	}
	return g, nil
}

// InLargestPart reports whether vertex v lies in the largest connected part. It
// panics if there is no such vertex.
func (g *graph) InLargestPart(v int) bool {
	if v < 0 || v >= len(g.part) {
		panic(fmt.Errorf("there is no vertex %d; the vertices count from 0 to %d", v, len(g.part)-1))
	}
	return g.part[v] == g.part[g.core[0]]
}

// number numbers the distinct pairs of connected part and label, in order of
// first appearance.
func number[L comparable](g *graph, label func(v int) L) []int {
	type key struct {
		part  int32
		label L
	}
	numbers := map[key]int{}
	groups := make([]int, len(g.part))
	for v := range groups {
		k := key{g.part[v], label(v)}
		if _, ok := numbers[k]; !ok {
			numbers[k] = len(numbers)
		}
		groups[v] = numbers[k]
	}
	return groups
}

// multiply adds a·src to dst.
func multiply(dst *mat.Dense, a *sparse.Matrix, src *mat.Dense) {
	const chunk = 1024 // rows for each job
	n := a.Len()
	parallel.Each((n+chunk-1)/chunk, func(_, job int) {
		for i := job * chunk; i < min((job+1)*chunk, n); i++ {
			row := dst.RawRowView(i)
			columns, values := a.Row(i)
			for k, j := range columns {
				linalg.Axpy(row, values[k], src.RawRowView(int(j)))
			}
		}
	})
}
