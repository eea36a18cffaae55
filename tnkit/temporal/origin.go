package temporal

import "github.com/tnkit/tnkit/internal/numerics/snap"

// origin is the network that another was contracted from.
type origin struct {
	network *Network
	result  snap.Matrix // the snapshots that the contraction gave
}

// WithOrigin returns the network with a note that it was contracted from another.
func (n *Network) WithOrigin(from *Network) *Network {
	with := *n
	with.provenance.origin = origin{from, snap.Of(n)}
	return &with
}

// Origin returns the network that was given to [Network.WithOrigin], or nil. It
// also reports whether the snapshots have been changed since, as by a window.
func (n *Network) Origin() (from *Network, changed bool) {
	o := n.provenance.origin
	return o.network, o.network != nil && o.result != snap.Of(n)
}
