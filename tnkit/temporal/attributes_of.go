package temporal

import (
	"errors"
	"slices"
)

// WithAttributesOf returns the network with the node attributes of another on
// the same nodes, in place of its own.
func (n *Network) WithAttributesOf(other *Network) (*Network, error) {
	if other == nil {
		return nil, errors.New("the network to take attributes from is nil")
	}
	if !slices.Equal(n.labels, other.labels) {
		return nil, errors.New("attributes can be shared only between networks with the same nodes in the same order")
	}
	with := *n
	with.attributes = other.attributes
	return &with, nil
}
