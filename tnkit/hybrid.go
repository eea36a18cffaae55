package tnkit

import (
	"errors"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
	"github.com/tnkit/tnkit/tnkit/walk"
)

type (
	// ContractOptions configures [Contract].
	ContractOptions = hybrid.Options
	// TurnoverOptions configures [Turnover].
	TurnoverOptions = turnover.Options
	// WalkOptions configures [Walk].
	WalkOptions = walk.Options
	// MagneticOptions configures [Magnetic].
	MagneticOptions = magnetic.Options
)

// HybridNetwork is a network of farms and regions. It is a [Source].
type HybridNetwork struct {
	*hybrid.Network
	boundaries *geo.Map
	holdings   *Network // that it was contracted from, or nil
	paths      *rememberedCost
}

// Save writes the contracted network as [Network.Save] does. An edge list loads
// back as a hybrid network, which no longer knows its holdings.
func (h *HybridNetwork) Save(path string) error { return View(h.Temporal()).Save(path) }

var errNotHybrid = errors.New("the network has no farms and regions; contract it around a focal region first")

// TurnoverResult holds the turnover of links (TEA) and of nodes (TNA).
type TurnoverResult struct {
	*turnover.Result
	basis basis
	net   *temporal.Network
}

// WalkResult holds a random walk's distribution and π-mass in each snapshot.
type WalkResult struct {
	*walk.Result
	basis    basis
	hasFarms bool
}

// MagneticResult holds the magnetic Laplacian's spectrum in each snapshot.
type MagneticResult struct {
	*magnetic.Result
	basis basis
}

// Contract keeps the holdings of one region and makes one node of each other
// region; see [hybrid.Contract]. Where regions have COROP codes, the focal one
// may also be given by name.
func Contract(net Source, opts ContractOptions) (*HybridNetwork, error) {
	contracted, err := analyse("Contraction", hybrid.Contract, net, opts)
	if err != nil {
		return nil, err
	}
	if h, ok := net.(*HybridNetwork); ok {
		return &HybridNetwork{contracted, h.boundaries, h.holdings, new(rememberedCost)}, nil
	}
	h := &HybridNetwork{Network: contracted, paths: new(rememberedCost)}
	if holdings := hybrid.Holdings(contracted.Network); holdings != nil && hybrid.Is(net.Temporal()) {
		h.holdings = View(holdings)
	} else if holdings != nil {
		h.holdings = View(net) // which has the rows' own times
	}
	return h, nil
}

// Turnover counts the links and nodes that persist, are new, return and leave in
// each snapshot; see package [turnover].
func Turnover(net Source, opts TurnoverOptions) (*TurnoverResult, error) {
	result, err := analyse("Turnover", turnover.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	return &TurnoverResult{result, basis{net.Temporal().Provenance(), opts, result.Cautions}, net.Temporal()}, nil
}

// Walk finds where a random walk on each snapshot spends its time, and its mass
// on farms and regions; see package [walk].
func Walk(net Source, opts WalkOptions) (*WalkResult, error) {
	result, err := analyse("The random walk", walk.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	walked := net.Temporal()
	return &WalkResult{result, basis{walked.Provenance(), opts, result.Cautions}, hybrid.Is(walked)}, nil
}

// Magnetic finds the smallest eigenvalues of each snapshot's magnetic Laplacian;
// see package [magnetic].
func Magnetic(net Source, opts MagneticOptions) (*MagneticResult, error) {
	result, err := analyse("The magnetic spectrum", magnetic.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	return &MagneticResult{result, basis{net.Temporal().Provenance(), opts, result.Cautions}}, nil
}

// HybridOptions configures [Hybrid].
type HybridOptions struct {
	// Focal is the region whose holdings stay separate nodes. Leave it out for a
	// network that is hybrid already, or that has no regions.
	Focal string
	// Unknown is the region given to holdings that have none. By default such a
	// holding is an error.
	Unknown string
	// Turnover, Walk and Magnetic configure the three families of statistics.
	Turnover TurnoverOptions
	Walk     WalkOptions
	Magnetic MagneticOptions
}

// HybridResult holds a hybrid network and its three families of statistics.
type HybridResult struct {
	// Network is nil when the nodes have no regions. The statistics are then those
	// of the network as it was given, and the mass on farms is undefined.
	Network  *HybridNetwork
	Turnover *TurnoverResult
	Walk     *WalkResult
	Magnetic *MagneticResult
	// Cautions are the doubts about the load and about all three families.
	doubt.Cautions

	basis basis
}

// Hybrid does [Contract], [Turnover], [Walk] and [Magnetic] in one call.
func Hybrid(net Source, opts HybridOptions) (*HybridResult, error) {
	var (
		r   HybridResult
		err error
	)
	if opts.Focal != "" || hybrid.HasRegions(networkOf(net)) {
		if r.Network, err = Contract(net, ContractOptions{Focal: opts.Focal, Unknown: opts.Unknown}); err != nil {
			return nil, err
		}
		net = r.Network
	}
	if r.Turnover, err = Turnover(net, opts.Turnover); err != nil {
		return nil, err
	}
	if r.Walk, err = Walk(net, opts.Walk); err != nil {
		return nil, err
	}
	if r.Magnetic, err = Magnetic(net, opts.Magnetic); err != nil {
		return nil, err
	}
	r.Cautions = doubt.Join(r.Turnover.Cautions, r.Walk.Cautions, r.Magnetic.Cautions)
	opts.Focal, opts.Unknown = "", "" // the provenance has them
	r.basis = basis{net.Temporal().Provenance(), opts, r.Cautions}
	return &r, nil
}

// On returns the result with its map drawn on the given boundaries; see [HybridNetwork.On].
func (r *HybridResult) On(boundaries *geo.Map) *HybridResult {
	moved := *r
	if r.Network != nil {
		moved.Network = r.Network.On(boundaries)
	}
	return &moved
}
