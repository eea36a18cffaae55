package temporal

import (
	"maps"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// Equal reports whether two networks have the same nodes in the same order, the
// same attributes, direction and time axis, and the same links with exactly the
// same weights.
func (n *Network) Equal(other *Network) bool {
	if n == nil || other == nil {
		return n == other
	}
	a, b := n.axis, other.axis
	if n.undirected != other.undirected || n.Len() != other.Len() || !slices.Equal(n.labels, other.labels) ||
		!maps.EqualFunc(n.attributes, other.attributes, slices.Equal) ||
		a.Start != b.Start || a.Width() != b.Width() || a.Unit != b.Unit ||
		!a.Origin.Equal(b.Origin) || a.Origin.Location().String() != b.Origin.Location().String() {
		return false
	}
	var mine, theirs snap.Buffer
	for t := range n.Len() {
		index, weight := snap.Of(n).Row(t, &mine)
		otherIndex, otherWeight := snap.Of(other).Row(t, &theirs)
		if !slices.Equal(weight, otherWeight) ||
			!slices.EqualFunc(index, otherIndex, func(i, j int32) bool { return n.links[i] == other.links[j] }) {
			return false
		}
	}
	return true
}
