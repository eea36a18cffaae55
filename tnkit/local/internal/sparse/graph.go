package sparse

import (
	"errors"
	"fmt"
	"math"

	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Weights returns the symmetric matrix W of a network: the sum of its snapshots
// without self-loops, plus its transpose if the network is directed. A negative
// entry is an error.
func Weights(net *temporal.Network) (*Matrix, error) {
	if net == nil {
		return nil, errors.New("there is no network")
	}
	graph := net.Aggregate()
	total := 0.0
	for link, w := range graph.Edges() {
		if link.From == link.To {
			continue
		}
		if w < 0 {
			return nil, fmt.Errorf("the link from %q to %q has total weight %g, and clusters and Laplacians need "+
				"positive weights; keep only the positive rows, or count every link as 1 with Binary (--binary)",
				net.Label(int(link.From)), net.Label(int(link.To)), w)
		}
		total += 2 * w
	}
	if !dense.Finite(total) {
		return nil, errors.New("the sum of the weights overflows; scale them down")
	}
	return Assemble(net.Nodes(), func(add func(i, j int, v float64)) {
		for link, w := range graph.Edges() {
			if u, v := int(link.From), int(link.To); u != v {
				add(u, v, w)
				add(v, u, w)
			}
		}
	})
}

// Normalised returns D^(−½) W D^(−½) for the weights W, where D holds the degrees
// plus the given regulariser. Without one this is I − L. An isolated vertex has 1
// on the diagonal, so that it is a part of the graph with the eigenvalue 0 of L.
func (m *Matrix) Normalised(regulariser float64) *Matrix {
	roots := m.RowSums()
	for i, degree := range roots {
		roots[i] = math.Sqrt(degree + regulariser)
	}
	a := &Matrix{Start: make([]int, len(m.Start))}
	a.Column, a.Value = make([]int32, 0, len(m.Column)), make([]float64, 0, len(m.Column))
	for i := range m.Len() {
		columns, values := m.Row(i)
		if len(columns) == 0 {
			a.Column, a.Value = append(a.Column, int32(i)), append(a.Value, 1)
		}
		a.Column = append(a.Column, columns...)
		for k, j := range columns {
			a.Value = append(a.Value, values[k]/(roots[i]*roots[j]))
		}
		a.Start[i+1] = len(a.Column)
	}
	return a
}

// Restricted returns the matrix among the given ascending vertices, which no
// entry may join to the others.
func (m *Matrix) Restricted(vertices []int) *Matrix {
	index := make([]int32, m.Len())
	for i, v := range vertices {
		index[v] = int32(i)
	}
	part := &Matrix{Start: make([]int, len(vertices)+1)}
	for i, v := range vertices {
		columns, values := m.Row(v)
		for _, j := range columns {
			part.Column = append(part.Column, index[j])
		}
		part.Value = append(part.Value, values...)
		part.Start[i+1] = len(part.Column)
	}
	return part
}
