package temporal

import (
	"slices"

	"github.com/tnkit/tnkit/tnkit/doubt"
)

// Provenance says where a network came from. It passes to every network that is
// made from that one, and so to every result.
type Provenance struct {
	// Input names the file or files, without their folders.
	Input string
	// Settings lists the options of the load that were not the default, and then
	// what was done to the network, as in "Bin 1h" and "binary".
	Settings []string
	// Weights says what a weight is, as in "the number of rows".
	Weights string
	// Cautions are the doubts about the load.
	doubt.Cautions

	origin origin
}

// Then returns the provenance with one more entry in Settings.
func (p Provenance) Then(step string) Provenance {
	p.Settings = append(slices.Clip(p.Settings), step)
	return p
}

// Provenance returns where the network came from. It starts as zero for a network
// that was generated or built in Go.
func (n *Network) Provenance() Provenance { return n.provenance }

// WithProvenance returns the network with another provenance. A function that
// builds a network from another one passes it on in this way.
func (n *Network) WithProvenance(p Provenance) *Network {
	with := *n
	with.provenance = p
	return &with
}
