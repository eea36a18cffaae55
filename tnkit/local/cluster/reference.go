package cluster

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/tnkit/local/internal/gap"
)

// wholeSpectrum is the size up to which a [Reference] has every eigenvalue.
const wholeSpectrum = 200

// Reference is what a central eigensolver finds in the largest connected part.
type Reference struct {
	// Eigenvalues are the smallest of L, ascending: one for each cluster, or
	// all of them in a part of up to 200 vertices.
	Eigenvalues []float64
	// Components is the exact counterpart of [Wave.Components].
	Components *mat.Dense
	// Match is the share of the part's vertices whose own label has the signs
	// of the exact components.
	Match float64
}

// Exact computes the eigenvectors from the whole graph, to check the vertices
// against.
func (w *Wave) Exact(ctx context.Context) (*Reference, error) {
	if w.Vertices == nil {
		return nil, ErrNoSigns
	}
	n, k := len(w.core), min(len(w.Eigenvalues), len(w.core))
	start := make([]float64, n)
	for i, v := range w.core {
		start[i] = w.start[v]
	}
	a, wanted := w.adjacency.Restricted(w.core), k
	if n <= wholeSpectrum {
		wanted = n
	}
	values, vectors, err := linalg.Leading(ctx, func(dst, src *mat.Dense) { multiply(dst, a, src) }, n, wanted)
	if err != nil {
		return nil, err
	}
	result := &Reference{Components: w.blank(k)}
	for _, value := range values {
		result.Eigenvalues = append(result.Eigenvalues, max(1-value, 0))
	}
	for l := range k {
		vector := mat.Col(nil, l, vectors)
		weight := floats.Dot(vector, start)
		for i, v := range w.core {
			result.Components.Set(v, l, weight*vector[i])
		}
	}
	for _, v := range w.core {
		if w.Vertices[v].Label == gap.Signs(result.Components.RawRowView(v)) {
			result.Match++
		}
	}
	result.Match /= float64(n)
	return result, nil
}
