package local

import (
	"errors"
	"fmt"
	"math"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// normalisedAdjacency returns I − L for the sum of a network's snapshots. An
// isolated node has 1 there, so that it is a component with eigenvalue 0 of L.
// Each weight is first multiplied by a random factor within 1 ± jitter.
func normalisedAdjacency(net *temporal.Network, jitter float64) (*System, error) {
	if net == nil {
		return nil, errors.New("there is no network")
	}
	graph := net.Aggregate()
	edges := func(yield func(temporal.Link, float64) bool) {
		random := rng.New(0, parameterStream)
		for link, w := range graph.Edges() {
			if !yield(link, w*(1+jitter*(2*random.Float64()-1))) {
				return
			}
		}
	}
	degree := make([]float64, net.Nodes())
	for link, w := range edges {
		if link.From == link.To {
			continue
		}
		degree[link.From] += w
		degree[link.To] += w
		if w < 0 || !finite(max(degree[link.From], degree[link.To])) {
			return nil, fmt.Errorf("the link from %q to %q has total weight %g; a Laplacian needs positive weights with a finite sum",
				net.Label(int(link.From)), net.Label(int(link.To)), w)
		}
	}
	s, err := assemble(net.Nodes(), func(add func(i, j int, v float64)) {
		for link, w := range edges {
			if u, v := int(link.From), int(link.To); u != v && w != 0 {
				w /= math.Sqrt(degree[u]) * math.Sqrt(degree[v])
				add(u, v, w)
				add(v, u, w)
			}
		}
		for v, d := range degree {
			if d == 0 {
				add(v, v, 1)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	s.labels = net.Labels()
	return s, nil
}

// Laplacian returns the system whose matrix is L = I − D^(−½) W D^(−½). W is the
// sum of the network's snapshots without self-loops, plus its transpose if the
// network is directed. The row of an isolated node is zero.
func Laplacian(net *temporal.Network) (*System, error) {
	adjacency, err := normalisedAdjacency(net, 0)
	if err != nil {
		return nil, err
	}
	l, err := assemble(adjacency.Len(), func(add func(i, j int, v float64)) {
		adjacency.DoNonZero(func(i, j int, v float64) { add(i, j, -v) })
		for i := range adjacency.Len() {
			add(i, i, 1)
		}
	})
	if err != nil {
		return nil, err
	}
	l.labels = adjacency.labels
	return l, nil
}

// WaveSystem returns the wave equation with speed c on a network's [Laplacian]
// as the system [2I − c²L, −I; I, 0]. Its state is x(k) followed by x(k−1).
//
// For 0 < c < √2 all its eigenvalues have modulus 1. But 1 is a double one with
// a single eigenvector, so the state drifts unless it starts from rest, with
// both halves equal.
func WaveSystem(net *temporal.Network, c float64) (*System, error) {
	if !(c > 0 && finite(c*c)) {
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
