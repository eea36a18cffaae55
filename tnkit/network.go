package tnkit

import "github.com/tnkit/tnkit/tnkit/temporal"

// Source is anything that holds a temporal network: a [*Network], or the
// [*temporal.Network] that a generator returns.
type Source interface {
	Temporal() *temporal.Network
}

// Network is a temporal network that shows itself and hands out figures.
type Network struct {
	*temporal.Network
}

// View gives a generated or computed network the figures of a loaded one.
func View(source Source) *Network {
	if net, ok := source.(*Network); ok {
		return net
	}
	return &Network{Network: source.Temporal()}
}
