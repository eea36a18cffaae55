package dmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Centering says what is taken off the snapshots before the fit.
type Centering string

const (
	// Affine takes off S₁ and S₂ their own means, which fits a(t+1) = K·a(t) + b.
	// It is the default, because a constant added to any link changes no eigenvalue.
	Affine Centering = "affine"
	// Mean takes off the mean of all snapshots, as the paper's Eq. 1 does. It
	// shifts the eigenvalues unless the data span whole periods.
	Mean Centering = "mean"
	// None fits the snapshots as they are. Their mean then becomes a mode.
	None Centering = "none"
)

// Options configures [Fit].
//
// At most one of Rank, Energy and FullRank may be set. Without them the rank is
// chosen from the data: it keeps the directions that stand above the noise or
// help to predict the next snapshot, which for pure noise is none.
type Options struct {
	// Delays is the number of earlier snapshots stacked on each one, the paper's d.
	Delays int
	// Centering is [Affine] if empty.
	Centering Centering
	// Rank is the number of eigenvalues, or all that the data have if they are fewer.
	Rank int
	// Energy asks for the least rank that holds this share of the energy of S₁,
	// such as 0.9, and splits no oscillation.
	Energy float64
	// FullRank keeps every direction that is more than a rounding error.
	FullRank bool
	// TotalLeastSquares allows for noise in S₁ as well as in S₂. That removes the
	// bias of noisy eigenvalues toward decay, at the price of more variance
	// (Dawson, Hemati, Williams and Rowley, Experiments in Fluids 57, 2016).
	TotalLeastSquares bool
	// HoldOut keeps so many last snapshots out of the fit, to score a forecast on.
	HoldOut int
	// Tolerance is how far |λ| may be from 1 in a [Steady] mode. The default is
	// 0.002, or less if that would be a change of over 10% across the snapshots.
	Tolerance float64
}

// By default a steady mode changes by at most steadyTolerance in a step, and by
// at most about steadyChange across the snapshots.
const steadyTolerance, steadyChange = 0.002, 0.1

// resolve checks the options against a network and fills in the defaults.
func (o Options) resolve(net *temporal.Network) (Options, error) {
	if net == nil {
		return o, errors.New("DMD needs a network")
	}
	given := o.Centering
	if o.Centering = Centering(strings.ToLower(string(given))); given == "" {
		o.Centering = Affine
	}
	least := 2 // snapshots, without delays
	if o.Centering == Affine {
		least = 3
	}
	m := net.Len() - o.HoldOut
	switch {
	case o.Centering != Affine && o.Centering != Mean && o.Centering != None:
		return o, fmt.Errorf("the centering is affine, mean or none, not %q", given)
	case o.Rank < 0:
		return o, fmt.Errorf("the rank must be 1 or more, not %d", o.Rank)
	case !(o.Energy >= 0 && o.Energy <= 1):
		return o, fmt.Errorf("the energy is a share between 0 and 1, such as 0.9, not %g", o.Energy)
	case o.Rank > 0 && o.Energy > 0 || o.FullRank && (o.Rank > 0 || o.Energy > 0):
		return o, errors.New("choose the rank by only one of rank, energy and full rank")
	case !(o.Tolerance >= 0 && o.Tolerance < 1):
		return o, fmt.Errorf("the tolerance must be at least 0 and below 1, not %g", o.Tolerance)
	case net.Len() < least:
		return o, fmt.Errorf("DMD needs at least %d snapshots and the network has %d; use narrower bins",
			least, net.Len())
	case o.HoldOut < 0 || m < least:
		return o, fmt.Errorf("of %d snapshots, 0 to %d can be held out, not %d",
			net.Len(), net.Len()-least, o.HoldOut)
	case o.Delays < 0:
		return o, fmt.Errorf("the number of delays must be 0 or more, not %d", o.Delays)
	case o.Delays > m-least:
		return o, fmt.Errorf("%d snapshots allow at most %d delays, not %d", m, m-least, o.Delays)
	}
	if o.Tolerance == 0 {
		o.Tolerance = min(steadyTolerance, steadyChange/float64(m))
	}
	return o, nil
}
