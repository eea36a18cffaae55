package local

import (
	"fmt"

	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/sparse"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Laplacian returns the system whose matrix is L = I − D^(−½) W D^(−½). W is the
// sum of the network's snapshots without self-loops, plus its transpose if the
// network is directed. The row of an isolated node is zero.
func Laplacian(net *temporal.Network) (*System, error) {
	weights, err := sparse.Weights(net)
	if err != nil {
		return nil, err
	}
	adjacency := weights.Normalised(0)
	l, err := assemble(adjacency.Len(), func(add func(i, j int, v float64)) {
		adjacency.DoNonZero(func(i, j int, v float64) { add(i, j, -v) })
		for i := range adjacency.Len() {
			add(i, i, 1)
		}
	})
	if err != nil {
		return nil, err
	}
	l.labels = net.Labels()
	return l, nil
}

// WaveSystem returns the wave equation with speed c on a network's [Laplacian]
// as the system [2I − c²L, −I; I, 0]. Its state is x(k) followed by x(k−1).
//
// For 0 < c < √2 all its eigenvalues have modulus 1. But 1 is a double one with
// a single eigenvector, so the state drifts unless it starts from rest, with
// both halves equal.
func WaveSystem(net *temporal.Network, c float64) (*System, error) {
	if !(c > 0 && dense.Finite(c*c)) {
		return nil, fmt.Errorf("the wave speed must be positive and finite, not %g", c)
	}
	l, err := Laplacian(net)
	if err != nil {
		return nil, err
	}
	n := l.Len()
	return assemble(2*n, func(add func(i, j int, v float64)) {
		l.DoNonZero(func(i, j int, v float64) { add(i, j, -c*c*v) })
		for i := range n {
			add(i, i, 2)
			add(i, n+i, -1)
			add(n+i, i, 1)
		}
	})
}
