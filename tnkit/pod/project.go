package pod

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Projection holds the coordinates of another network's snapshots, a row for each,
// and says how much of that network the decomposed one has too.
type Projection struct {
	*mat.Dense
	// Network is the network that was projected.
	Network *temporal.Network
	// SharedNodes and SharedLinks count its nodes and distinct links that the
	// decomposed network also has.
	SharedNodes, SharedLinks int
	// SharedWeight is the share of its weights, by magnitude, on those links. It is
	// NaN if it has no weight.
	SharedWeight float64
	doubt.Cautions
}

// Project returns the coordinates of another network's snapshots, after taking off
// the mean of the network that was decomposed.
//
// Nodes are matched by name. A link that the decomposed network never had is
// orthogonal to every mode and adds nothing.
func (r *Result) Project(other *temporal.Network) (*Projection, error) {
	position, sharedNodes, err := r.match(other)
	if err != nil {
		return nil, err
	}
	bytes := 8 * float64(other.Len()) * float64(r.Rank())
	if err := limit.Memory(bytes, "the projection", "ask for fewer modes or use wider bins"); err != nil {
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
	p := &Projection{Dense: out, Network: other, SharedNodes: sharedNodes}
	p.countShared(position)
	return p, nil
}

func (p *Projection) countShared(position []int) {
	for _, at := range position {
		if at >= 0 {
			p.SharedLinks++
		}
	}
	var shared, total float64
	var buf snap.Buffer
	for t := range p.Network.Len() {
		index, weight := snap.Of(p.Network).Row(t, &buf)
		for e, j := range index {
			total += math.Abs(weight[e])
			if position[j] >= 0 {
				shared += math.Abs(weight[e])
			}
		}
	}
	if p.SharedWeight = shared / total; shared < total/2 {
		doubt.Add(p, "little_shared", "Only %.0f%% of the projected network's weight lies on links that the "+
			"decomposed network has, and the coordinates say nothing of the rest.", 100*p.SharedWeight)
	}
}

// match returns, for each link of other, its position among the decomposed
// network's links, or -1, and the number of nodes that the two share.
func (r *Result) match(other *temporal.Network) (position []int, shared int, err error) {
	if other == nil {
		return nil, 0, errors.New("a projection needs a network")
	}
	if other.Directed() != r.Network.Directed() {
		return nil, 0, errors.New("one network is directed and the other is not; load both in the same way")
	}
	number := make(map[string]int32, r.Network.Nodes())
	for i, label := range r.Network.Labels() {
		number[label] = int32(i)
	}
	node := make([]int32, other.Nodes())
	for i := range node {
		var known bool
		if node[i], known = number[other.Label(i)]; !known {
			node[i] = -1
		} else {
			shared++
		}
	}
	if shared == 0 {
		return nil, 0, errors.New("the two networks have no node name in common")
	}
	position = make([]int, len(other.Links()))
	for j, link := range other.Links() {
		from, to := node[link.From], node[link.To]
		if !other.Directed() && from > to {
			from, to = to, from
		}
		renamed := temporal.Link{From: from, To: to}
		var found bool
		if position[j], found = slices.BinarySearchFunc(r.Network.Links(), renamed, temporal.Link.Compare); !found {
			position[j] = -1
		}
	}
	return position, shared, nil
}
