package pod

import (
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/doubt"
)

const (
	// orbitModes is the number of leading modes that the default figures rest on.
	orbitModes = 2
	// sameEnergy is the relative difference within which two eigenvalues are equal.
	sameEnergy = 1e-6
	// A mode is a few links if fewLinks of them hold more than half of it. Among
	// manyLinks or more, that is above the 44% that a tenth of Gaussian weights hold.
	fewLinks, manyLinks = 5, 50
	// A mode is one snapshot if that holds oneSnapshot of its energy, in a record of
	// manySnapshots or more.
	oneSnapshot, manySnapshots = 0.8, 10
)

func (r *Result) addDoubts(opts Options) {
	if opts.Rank > r.Rank() {
		doubt.Add(r, "fewer_modes", "%d modes were asked for, but the network has only %d.", opts.Rank, r.Rank())
	}
	for k := range min(orbitModes, r.Rank()-1) {
		if r.Eigenvalues[k]-r.Eigenvalues[k+1] < sameEnergy*r.Eigenvalues[k] {
			doubt.Add(r, "equal_modes",
				"Modes %d and %d hold the same energy, so any rotation of the two would serve as well.", k+1, k+2)
		}
	}
	for t := range r.Network.Len() {
		if a := r.Coordinates.At(t, 0); r.Decomposed >= manySnapshots && a*a > oneSnapshot*r.Eigenvalues[0] {
			doubt.Add(r, "one_snapshot", "Mode 1 describes little more than one snapshot, that at %s. "+
				"To see the rest, leave it out with Skip: []int{%[2]d} (--skip %[2]d).", r.Network.Axis().Label(t), t)
		}
	}
	if len(r.Network.Links()) < manyLinks {
		return
	}
	for k := range min(orbitModes, r.Rank()) {
		if share := heaviestShare(r.linkShares(k), fewLinks); share > 0.5 {
			doubt.Add(r, "few_links", "%d links hold %.0f%% of mode %d, so it describes them and not the network. %s",
				fewLinks, 100*share, k+1, r.fewLinksRemedy())
			break
		}
	}
}

// fewLinksRemedy names the next step that evens out the links.
func (r *Result) fewLinksRemedy() string {
	steps := r.Network.Provenance().Settings
	switch {
	case isBinary(snap.Of(r.Network)):
		if attributes := r.Network.Attributes(); len(attributes) > 0 {
			return `Use wider bins, or decompose the network between groups, Group("` + attributes[0] + `") (--group).`
		}
		return "Use wider bins, in which the rarer links count for more."
	case slices.Contains(steps, "square root") || slices.Contains(steps, "logarithm"):
		return "Decompose Binary() (--binary) to ask only who is linked."
	}
	return "Damp the heavy links with Sqrt() (--sqrt) or Log() (--log), or ignore weights with Binary() (--binary)."
}

func isBinary(m snap.Matrix) bool {
	switch m := m.(type) {
	case *snap.Bits:
		return true
	case *snap.Sparse:
		return m.Weight == nil
	}
	return false
}
