package temporal

import (
	"cmp"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// Binary returns the network with weight 1 wherever n has a weight other than 0.
func (n *Network) Binary() *Network {
	provenance := n.provenance.Then("binary")
	provenance.Weights = "1 for every link"
	return n.binary().WithProvenance(provenance)
}

func (n *Network) binary() *Network {
	if s, ok := snap.Of(n).(*snap.Sparse); ok && slices.Contains(s.Weight, 0) {
		// The spec is n's own and the weights are 1, so this cannot fail.
		binary, _ := n.rebuild(n.Spec(), 0, n.Len(), func(b *Builder, t int, l Link, w float64) {
			if w != 0 {
				b.Add(t, int(l.From), int(l.To), 1)
			}
		})
		return binary
	}
	if _, ok := snap.Of(n).(*snap.Bits); ok {
		return n
	}
	return snap.With(n, snap.Compact(unweighted(snap.Of(n))))
}

// Sqrt returns the network with the square root of each snapshot's weights. A
// negative weight keeps its sign.
func (n *Network) Sqrt() *Network {
	return n.damped(math.Sqrt, "square root", "the square root of ")
}

// Log returns the network with log(1 + w) for each snapshot's weights w. A negative
// weight becomes −log(1 − w). Unlike [Network.Sqrt], it depends on the weights' unit.
func (n *Network) Log() *Network {
	return n.damped(math.Log1p, "logarithm", "the logarithm of 1 plus ")
}

// damped applies to the magnitude of each weight a function that is 0 only at 0.
func (n *Network) damped(f func(float64) float64, step, meaning string) *Network {
	signed := func(weights []float64) []float64 {
		out := make([]float64, len(weights))
		for i, w := range weights {
			out[i] = math.Copysign(f(math.Abs(w)), w)
		}
		return out
	}
	storage := snap.Of(n)
	if dense, ok := storage.(*snap.Dense); ok {
		storage = &snap.Dense{Snapshots: dense.Snapshots, Links: dense.Links, Data: signed(dense.Data)}
	} else if sparse, ok := storage.(*snap.Sparse); ok && sparse.Weight != nil {
		changed := *sparse
		changed.Weight = signed(sparse.Weight)
		storage = &changed
	} else if f(1) != 1 {
		binary := unweighted(storage)
		binary.Weight = slices.Repeat([]float64{f(1)}, len(binary.Index))
		storage = snap.Compact(binary)
	}
	provenance := n.provenance.Then(step)
	provenance.Weights = meaning + cmp.Or(provenance.Weights, "the weight")
	return snap.With(n, storage).WithProvenance(provenance)
}

// unweighted returns the links of m as lists without weights.
func unweighted(m snap.Matrix) *snap.Sparse {
	snapshots, links := m.Dims()
	if s, ok := m.(*snap.Sparse); ok {
		return &snap.Sparse{Links: links, Start: s.Start, Index: s.Index}
	}
	out := &snap.Sparse{Links: links, Start: []int{0}}
	var buf snap.Buffer
	for t := range snapshots {
		index, _ := m.Row(t, &buf)
		out.Index = append(out.Index, index...)
		out.Start = append(out.Start, len(out.Index))
	}
	return out
}
