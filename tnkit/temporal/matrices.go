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
	for t, a := range matrices {
		if rows, columns := a.Dims(); rows != n || columns != n {
			return nil, fmt.Errorf("matrix %d is %d × %d; the network has %d nodes", t, rows, columns, n)
		}
		for u := range n {
			for v := range n {
				w := a.At(u, v)
				switch {
				case !finite(w):
					return nil, spec.weightError(t, Link{int32(u), int32(v)}, w)
				case spec.Undirected && v < u:
					if w != a.At(v, u) {
						return nil, fmt.Errorf("matrix %d is not symmetric at nodes %q and %q, so it is no undirected network",
							t, spec.Labels[v], spec.Labels[u])
					}
				case w != 0:
					b.Add(t, u, v, w)
				}
			}
		}
	}
	return b.Build(spec)
}
