package tnkit

import (
	"github.com/tnkit/tnkit/tnkit/dmd"
)

// DMDOptions configures [DMD]. The zero value fits an affine rule without
// delays, at a rank chosen from the data.
type DMDOptions = dmd.Options

// DMDResult is a dynamic mode decomposition with its figures. Modes are
// numbered from 1, as the rows of its table are.
type DMDResult struct {
	*dmd.Result
}

// DMD finds the patterns of links that grow, decay or oscillate, and a rule that
// forecasts the network. See package [dmd].
func DMD(net Source, opts DMDOptions) (*DMDResult, error) {
	result, err := analyse("DMD", dmd.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	return &DMDResult{result}, nil
}

// Reconstruct is [dmd.Result.Reconstruct], with the figures of a network.
func (r *DMDResult) Reconstruct() (*Network, error) { return viewed(r.Result.Reconstruct()) }

// Forecast is [dmd.Result.Forecast], with the figures of a network.
func (r *DMDResult) Forecast(steps int) (*Network, error) { return viewed(r.Result.Forecast(steps)) }

// DMDSweepOptions configures [DMDSweep].
type DMDSweepOptions = dmd.SweepOptions

// DMDSweepResult holds the eigenvalues of many fits, with their figures.
type DMDSweepResult struct {
	*dmd.SweepResult
}

// DMDSweep fits DMD with several delays and ranks, to show which eigenvalues
// stay put. See [dmd.Sweep].
func DMDSweep(net Source, opts DMDSweepOptions) (*DMDSweepResult, error) {
	result, err := analyse("The DMD sweep", dmd.Sweep, net, opts)
	if err != nil {
		return nil, err
	}
	return &DMDSweepResult{result}, nil
}
