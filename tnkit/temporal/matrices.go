package temporal

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// FromMatrices makes a network of adjacency matrices, one per snapshot. Entry
// (u, v) is the weight of the link from u to v, and 0 is no link. The spec's
// Snapshots is ignored and its Labels may be nil, which numbers the nodes. The
// matrices of an undirected network must be symmetric.
func FromMatrices(spec Spec, matrices []mat.Matrix) (*Network, error) {
	if len(matrices) == 0 {
		return nil, errors.New("a network needs at least one matrix")
	}
	if spec.Labels == nil {
		n, _ := matrices[0].Dims()
		spec.Labels = Numbered(n)
	}
	spec.Snapshots = len(matrices)
	n := len(spec.Labels)
	var b Builder
	row := make([]float64, n)
	for t, a := range matrices {
		if rows, columns := a.Dims(); rows != n || columns != n {
			return nil, fmt.Errorf("matrix %d is %d × %d; the network has %d nodes", t, rows, columns, n)
		}
		if sparse, ok := a.(mat.NonZeroDoer); ok {
			sparse.DoNonZero(func(u, v int, w float64) { b.Add(t, u, v, w) })
			continue
		}
		for u := range n {
			for v, w := range mat.Row(row, u, a) {
				if w != 0 {
					b.Add(t, u, v, w)
				}
			}
		}
	}
	undirected := spec.Undirected
	spec.Undirected = false
	net, err := b.Build(spec)
	if err != nil || !undirected {
		return net, err
	}
	return net.Undirected()
}
