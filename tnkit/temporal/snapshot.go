package temporal

import (
	"iter"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// Snapshot is one weighted graph on a network's nodes: a moment of the network,
// or something of the same shape, such as its mean or a mode. It is a sparse
// n × n [mat.Matrix], symmetric when the network is undirected.
type Snapshot struct {
	net    *Network
	index  []int32 // into net.links, ascending
	weight []float64
}

// Snapshot returns snapshot t. Like an index out of range, a number outside 0 to
// Len()−1 is a mistake in the program and panics, with the range.
func (n *Network) Snapshot(t int) *Snapshot {
	if t < 0 || t >= n.Len() {
		panic(rangeError{"snapshot", t, n.Len()})
	}
	index, weight := snap.Of(n).Row(t, new(snap.Buffer))
	return &Snapshot{n, index, weight}
}

// Weighted returns the graph that gives Links()[j] the weight weights[j].
func (n *Network) Weighted(weights []float64) *Snapshot {
	row := snap.Dense{Snapshots: 1, Links: len(n.links), Data: weights}
	index, weight := row.Row(0, new(snap.Buffer))
	return &Snapshot{n, index, weight}
}

// Aggregate returns the sum of all snapshots.
func (n *Network) Aggregate() *Snapshot {
	sum := make([]float64, len(n.links))
	var buf snap.Buffer
	for t := range n.Len() {
		index, weight := snap.Of(n).Row(t, &buf)
		for k, j := range index {
			sum[j] += weight[k]
		}
	}
	return n.Weighted(sum)
}

// Network returns the network whose nodes the snapshot is on.
func (s *Snapshot) Network() *Network { return s.net }

// Len returns the number of links. An undirected link counts once.
func (s *Snapshot) Len() int { return len(s.index) }

// Edges yields each link with its weight, in the order of [Link.Compare].
func (s *Snapshot) Edges() iter.Seq2[Link, float64] {
	return func(yield func(Link, float64) bool) {
		for k, j := range s.index {
			if !yield(s.net.links[j], s.weight[k]) {
				return
			}
		}
	}
}

// Dims returns the number of nodes twice.
func (s *Snapshot) Dims() (rows, columns int) { return s.net.Nodes(), s.net.Nodes() }

// At returns the weight of the link from node u to node v, or 0.
func (s *Snapshot) At(u, v int) float64 {
	if s.net.undirected && u > v {
		u, v = v, u
	}
	k, found := slices.BinarySearchFunc(s.index, Link{int32(u), int32(v)}, func(j int32, l Link) int {
		return s.net.links[j].Compare(l)
	})
	if !found {
		return 0
	}
	return s.weight[k]
}

// T returns the transpose.
func (s *Snapshot) T() mat.Matrix { return mat.Transpose{Matrix: s} }

// DoNonZero calls fn for every non-zero entry of the matrix, so twice for an
// undirected link between two nodes. It implements [mat.NonZeroDoer].
func (s *Snapshot) DoNonZero(fn func(u, v int, weight float64)) {
	for k, j := range s.index {
		link, w := s.net.links[j], s.weight[k]
		if w == 0 {
			continue
		}
		fn(int(link.From), int(link.To), w)
		if s.net.undirected && link.From != link.To {
			fn(int(link.To), int(link.From), w)
		}
	}
}
