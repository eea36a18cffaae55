package tnkit

import (
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Source is anything that holds a temporal network: a [*Network], or the
// [*temporal.Network] that a generator returns.
type Source = temporal.Source

// Network is a temporal network that shows itself and hands out figures.
type Network struct {
	*temporal.Network
	// Report accounts for the rows of the file that the network was loaded from.
	// It is nil for any other network.
	Report *netio.Report

	// log gives the rows that the network was made of. It is nil if there are none.
	log *lineage
}

// View gives a generated or computed network the figures of a loaded one. The view
// of a nil network is nil, which every analysis and [display.Show] refuse.
func View(source Source) *Network {
	if networkOf(source) == nil {
		return nil
	}
	if net, ok := source.(*Network); ok {
		return net
	}
	return &Network{Network: source.Temporal()}
}

func viewed(net *temporal.Network, err error) (*Network, error) {
	if err != nil {
		return nil, err
	}
	return View(net), nil
}

// Window returns snapshots from to to−1: see [temporal.Network.Window].
func (n *Network) Window(from, to int) (*Network, error) { return n.part(n.Network.Window(from, to)) }

// Between returns the snapshots that begin at or after start and before end.
// Both are dates, such as "2019-03-01" or "2019-03-01 12:00", or they are
// numbers in the unit of the time axis. An empty one leaves that side open.
func (n *Network) Between(start, end string) (*Network, error) {
	return n.part(n.Network.Between(start, end))
}

// Subset returns the named nodes and the links among them.
func (n *Network) Subset(labels ...string) (*Network, error) {
	return n.part(n.Network.Subset(labels...))
}

// Where returns the nodes whose attribute has one of the values, and the links
// among them.
func (n *Network) Where(attribute string, values ...string) (*Network, error) {
	return n.part(n.Network.Where(attribute, values...))
}

// Group returns the network between the groups of a node attribute, such as
// "class". The links within a group become its self-loop.
func (n *Network) Group(attribute string) (*Network, error) {
	net, err := n.Network.Group(attribute)
	if err != nil {
		return nil, err
	}
	_, groupOf, err := n.Groups(attribute)
	return n.derived(net, step{groupOf: groupOf}), err
}

// Coarsen adds up every factor consecutive snapshots, counted from the first.
func (n *Network) Coarsen(factor int) (*Network, error) { return n.part(n.Network.Coarsen(factor)) }

// Symmetrised returns the undirected network in which the weights of (u, v) and
// (v, u) are added.
func (n *Network) Symmetrised() (*Network, error) { return n.part(n.Network.Symmetrised()) }

// Binary returns the network with weight 1 wherever n has a weight other than 0.
func (n *Network) Binary() *Network { return n.derived(n.Network.Binary(), step{binary: true}) }

// Sqrt returns the network with the square root of each weight, so that heavy
// links count for less. A negative weight keeps its sign.
func (n *Network) Sqrt() *Network { return n.derived(n.Network.Sqrt(), step{}) }

// Log returns the network with log(1 + w) for each weight w, so that heavy links
// count for much less. A negative weight keeps its sign.
func (n *Network) Log() *Network { return n.derived(n.Network.Log(), step{}) }

// WithAttribute returns the network with one more attribute, a value per node.
func (n *Network) WithAttribute(name string, values []string) (*Network, error) {
	return n.part(n.Network.WithAttribute(name, values))
}
