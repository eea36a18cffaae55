package pod

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Project returns the coordinates of another network's snapshots, a row for
// each, after taking off the mean of the network that was decomposed.
//
// Nodes are matched by name. A link that the decomposed network never had is
// orthogonal to every mode and adds nothing.
func (r *Result) Project(other *temporal.Network) (*mat.Dense, error) {
	position, err := r.match(other)
	if err != nil {
		return nil, err
	}
	out := mat.NewDense(other.Len(), r.Rank(), nil)
	mean := mat.NewDense(1, len(r.data.Mean()), r.data.Mean())
	bufs := make([]snap.Buffer, parallel.Workers(other.Len()))
	for lo := 0; lo < r.Rank(); lo += r.data.Batch() {
		hi := min(lo+r.data.Batch(), r.Rank())
		modes := r.counted(r.modes(lo, hi))
		origin := linalg.Mul(mean, modes).RawRowView(0)
		parallel.Each(other.Len(), func(worker, t int) {
			row := gram.Columns(out, lo, hi).RawRowView(t)
			index, weight := snap.Of(other).Row(t, &bufs[worker])
			for e, j := range index {
				if position[j] >= 0 {
					linalg.Axpy(row, weight[e], modes.RawRowView(position[j]))
				}
			}
			linalg.Axpy(row, -1, origin)
		})
	}
	return out, nil
}

// match returns, for each link of other, its position among the decomposed
// network's links, or -1.
func (r *Result) match(other *temporal.Network) ([]int, error) {
	if other == nil {
		return nil, errors.New("a projection needs a network")
	}
	if other.Directed() != r.Network.Directed() {
		return nil, errors.New("one network is directed and the other is not; load both in the same way")
	}
	number := make(map[string]int32, r.Network.Nodes())
	for i, label := range r.Network.Labels() {
		number[label] = int32(i)
	}
	node, shared := make([]int32, other.Nodes()), false
	for i := range node {
		var known bool
		if node[i], known = number[other.Label(i)]; !known {
			node[i] = -1
		}
		shared = shared || known
	}
	if !shared {
		return nil, errors.New("the two networks have no node name in common")
	}
	position := make([]int, len(other.Links()))
	for j, link := range other.Links() {
		from, to := node[link.From], node[link.To]
		if !other.Directed() && from > to {
			from, to = to, from
		}
		var found bool
		position[j], found = slices.BinarySearchFunc(r.Network.Links(), temporal.Link{From: from, To: to}, temporal.Link.Compare)
		if !found {
			position[j] = -1
		}
	}
	return position, nil
}
