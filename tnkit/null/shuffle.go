package null

import (
	"math/rand/v2"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Shuffle returns the model that puts the snapshots in a random order. It
// conserves every snapshot, and so asks whether their order matters.
func Shuffle(source temporal.Source) Model { return modelOf(source, shuffle) }

func shuffle(net *temporal.Network) Model {
	return func(r *rand.Rand) (*temporal.Network, error) {
		return snap.With(net, reordered(snap.Of(net), r.Perm(net.Len()))), nil
	}
}

// reordered returns the matrix whose row t is row order[t] of m, in m's layout.
func reordered(m snap.Matrix, order []int) snap.Matrix {
	switch m := m.(type) {
	case *snap.Bits:
		out := snap.NewBits(m.Dims())
		for t, from := range order {
			copy(out.Words(t), m.Words(from))
		}
		return out
	case *snap.Dense:
		out := snap.NewDense(m.Dims())
		for t, from := range order {
			copy(out.Values(t), m.Values(from))
		}
		return out
	}
	s := m.(*snap.Sparse)
	out := sparseLike(s)
	for t, from := range order {
		begin, end := s.Start[from], s.Start[from+1]
		out.Start[t+1] = out.Start[t] + copy(out.Index[out.Start[t]:], s.Index[begin:end])
		if s.Weight != nil {
			copy(out.Weight[out.Start[t]:], s.Weight[begin:end])
		}
	}
	return out
}

// sparseLike returns a matrix with room for the rows and entries of s.
func sparseLike(s *snap.Sparse) *snap.Sparse {
	out := &snap.Sparse{Links: s.Links, Start: make([]int, len(s.Start)), Index: make([]int32, len(s.Index))}
	if s.Weight != nil {
		out.Weight = make([]float64, len(s.Weight))
	}
	return out
}
