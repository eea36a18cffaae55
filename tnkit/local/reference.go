package local

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// Reference is what a central eigensolver finds in the largest connected part.
type Reference struct {
	// Eigenvalues are the smallest of L, ascending: one for each cluster, or
	// all of them in a part of up to 200 vertices.
	Eigenvalues []float64
	// Components is the exact counterpart of [Clustering.Components].
	Components *mat.Dense
	// Match is the share of the part's vertices whose own label has the signs
	// of the exact components.
	Match float64
}

// Exact computes the eigenvectors from the whole graph, to check the vertices
// against.
func (c *Clustering) Exact(ctx context.Context) (*Reference, error) {
	n, k := len(c.core), min(c.Clusters(), len(c.core))
	index, start := make([]int, len(c.part)), make([]float64, n)
	for i, v := range c.core {
		index[v], start[i] = i, c.start[v]
	}
	a, wanted := c.adjacency, k
	if n <= 200 {
		wanted = n
	}
	values, vectors, err := linalg.Leading(ctx, func(dst, src *mat.Dense) {
		const chunk = 1024
		parallel.Each((n+chunk-1)/chunk, func(_, job int) {
			for i := job * chunk; i < min((job+1)*chunk, n); i++ {
				row, v := dst.RawRowView(i), c.core[i]
				for e := a.start[v]; e < a.start[v+1]; e++ {
					linalg.Axpy(row, a.value[e], src.RawRowView(index[a.column[e]]))
				}
			}
		})
	}, n, wanted)
	if err != nil {
		return nil, err
	}
	result := &Reference{Components: c.blank(k)}
	for _, value := range values {
		result.Eigenvalues = append(result.Eigenvalues, max(1-value, 0))
	}
	for l := range k {
		vector := mat.Col(nil, l, vectors)
		weight := floats.Dot(vector, start)
		for i, v := range c.core {
			result.Components.Set(v, l, weight*vector[i])
		}
	}
	for _, v := range c.core {
		if c.Vertices[v].Label == signs(result.Components.RawRowView(v)) {
			result.Match++
		}
	}
	result.Match /= float64(n)
	return result, nil
}
