package temporal

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
)

// FromMatrices makes a network of adjacency matrices, one per snapshot. Entry
// (u, v) is the weight of the link from u to v, and 0 is no link. The spec's
// Snapshots is ignored and its Labels may be nil, which numbers the nodes. The
// matrices of an undirected network must be symmetric.
func FromMatrices(spec Spec, matrices []mat.Matrix) (*Network, error) {
	if len(matrices) == 0 || slices.ContainsFunc(matrices, isNil) {
		return nil, errors.New("a network needs at least one matrix, and none may be nil")
	}
	if spec.Labels == nil {
		n, _ := matrices[0].Dims()
		spec.Labels = Numbered(n)
	}
	spec.Snapshots = len(matrices)
	n, sparse := len(spec.Labels), true
	for t, a := range matrices {
		if rows, columns := a.Dims(); rows != n || columns != n {
			return nil, fmt.Errorf("matrix %d is %d × %d; the network has %d nodes", t, rows, columns, n)
		}
		_, ok := a.(mat.NonZeroDoer)
		sparse = sparse && ok
	}
	if !sparse {
		return FromRows(spec, func(t, u int, row []float64) error {
			mat.Row(row, u, matrices[t])
			return nil
		})
	}
	var b Builder
	for t, a := range matrices {
		a.(mat.NonZeroDoer).DoNonZero(func(u, v int, w float64) { b.Add(t, u, v, w) })
	}
	return b.buildMatrices(spec)
}

// buildMatrices is [Builder.Build] for links that are the entries of matrices,
// so that an undirected link was added in both directions, with equal weights.
func (b *Builder) buildMatrices(spec Spec) (*Network, error) {
	undirected := spec.Undirected
	spec.Undirected = false
	net, err := b.Build(spec)
	if err != nil || !undirected {
		return net, err
	}
	return net.upperTriangle()
}

// builtEntryBytes is the peak memory for each link that passes through a [Builder].
const builtEntryBytes = 50

// FromRows is [FromMatrices] for matrices that are not in memory. It calls fill
// for each row u of each snapshot t, in order.
func FromRows(spec Spec, fill func(t, u int, row []float64) error) (*Network, error) {
	if fill == nil {
		return nil, errors.New("the function that fills the rows is nil")
	}
	if err := spec.check(); err != nil {
		return nil, err
	}
	n, entries := len(spec.Labels), 0
	denseBytes := 8 * float64(spec.Snapshots) * float64(n) * float64(n)
	var b Builder
	row := make([]float64, n)
	for t := range spec.Snapshots {
		for u := range n {
			if err := fill(t, u, row); err != nil {
				return nil, err
			}
			if t == 0 && u == 0 && isDense(row) && limit.Memory(denseBytes, "", "") == nil {
				return fromDense(spec, row, fill)
			}
			for v, w := range row {
				if w != 0 {
					b.Add(t, u, v, w)
					entries++
				}
			}
		}
		what := fmt.Sprintf("the first %d matrices", t+1)
		if err := limit.Total(builtEntryBytes*float64(entries), what, "use fewer"); err != nil {
			return nil, err
		}
	}
	return b.buildMatrices(spec)
}

// isDense reports whether at least half of the weights are neither 0 nor 1.
func isDense(weights []float64) bool {
	count := 0
	for _, w := range weights {
		if w != 0 && w != 1 {
			count++
		}
	}
	return 2*count >= len(weights)
}

// fromDense reads all rows after the first into one array, and closes up the
// columns of the links that never occur.
func fromDense(spec Spec, first []float64, fill func(t, u int, row []float64) error) (*Network, error) {
	n, m := len(spec.Labels), spec.Snapshots
	data, occurs := make([]float64, m*n*n), make([]bool, n*n)
	copy(data, first)
	for t := range m {
		matrix := data[t*n*n : (t+1)*n*n]
		for u := range n {
			if t > 0 || u > 0 {
				if err := fill(t, u, matrix[u*n:(u+1)*n]); err != nil {
					return nil, err
				}
			}
			for v, w := range matrix[u*n : (u+1)*n] {
				if l := (Link{int32(u), int32(v)}); !finite(w) {
					return nil, spec.weightError(t, l, w)
				} else if spec.Undirected && v < u && w != matrix[v*n+u] {
					return nil, spec.symmetryError(t, l)
				} else if w != 0 && (!spec.Undirected || u <= v) {
					occurs[u*n+v] = true
				}
			}
		}
	}
	var links []Link
	for pair, ok := range occurs {
		if ok {
			links = append(links, Link{int32(pair / n), int32(pair % n)})
		}
	}
	for t := 0; t < m && len(links) < n*n; t++ {
		for j, l := range links {
			data[t*len(links)+j] = data[(t*n+int(l.From))*n+int(l.To)]
		}
	}
	return spec.network(links, &snap.Dense{Snapshots: m, Links: len(links), Data: data[:m*len(links)]}), nil
}

func (s Spec) symmetryError(t int, l Link) error {
	return fmt.Errorf("matrix %d is not symmetric at nodes %q and %q, so it is no undirected network; "+
		"take it as directed, and Symmetrised adds up the two directions", t, s.Labels[l.From], s.Labels[l.To])
}

// upperTriangle returns the undirected network with the same matrices, which
// must be symmetric.
func (n *Network) upperTriangle() (*Network, error) {
	spec := n.Spec()
	spec.Undirected = true
	reverse := make([]int, len(n.links))
	for j, l := range n.links {
		var found bool
		if reverse[j], found = slices.BinarySearchFunc(n.links, Link{l.To, l.From}, Link.Compare); !found {
			reverse[j] = len(n.links)
		}
	}
	var buf snap.Buffer
	row := make([]float64, len(n.links)+1)
	for t := range n.Len() {
		index, weight := snap.Of(n).Row(t, &buf)
		for k, j := range index {
			row[j] = weight[k]
		}
		for _, j := range index {
			if l := n.links[j]; row[j] != row[reverse[j]] {
				return nil, spec.symmetryError(t, l)
			}
		}
		for _, j := range index {
			row[j] = 0
		}
	}
	return n.rebuild(spec, 0, n.Len(), func(b *Builder, t int, l Link, w float64) {
		if l.From <= l.To {
			b.Add(t, int(l.From), int(l.To), w)
		}
	})
}
