package tnkit

import (
	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/dmd"
	"github.com/tnkit/tnkit/tnkit/doubt"
)

// DMDOptions configures [DMD]. The zero value fits an affine rule without
// delays, at a rank chosen from the data.
type DMDOptions = dmd.Options

// DMDResult is a dynamic mode decomposition with its figures. Modes are
// numbered from 1, as the rows of its table are.
type DMDResult struct {
	*dmd.Result
	given DMDOptions
}

// DMD finds the patterns of links that grow, decay or oscillate, and a rule that
// forecasts the network. See package [dmd].
func DMD(net Source, opts DMDOptions) (*DMDResult, error) {
	result, err := analyse("DMD", dmd.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	return &DMDResult{result, opts}, nil
}

// Reconstruct is [dmd.Result.Reconstruct], with the figures of a network.
func (r *DMDResult) Reconstruct() (*Network, error) { return viewed(r.Result.Reconstruct()) }

// Forecast is [dmd.Result.Forecast], with the figures of a network.
func (r *DMDResult) Forecast(steps int) (*Network, error) { return viewed(r.Result.Forecast(steps)) }

func (r *DMDResult) basis() basis { return basis{r.Network.Provenance(), r.given, r.Cautions} }

func (r *DMDResult) heldOut() heldOut { return heldOut{r.Network, r.HoldOut, "DMD"} }

// ForecastPlot sets the forecast of the snapshots held out against the truth, by their total weight.
func (r *DMDResult) ForecastPlot() display.Figure { return r.heldOut().plot() }

// ForecastErrors plots the distance from each snapshot held out to its forecast, beside the baselines'.
func (r *DMDResult) ForecastErrors() display.Figure { return r.heldOut().errors() }

// ForecastScore lists the average precision and the error of the forecast and of the five baselines.
func (r *DMDResult) ForecastScore() display.Figure { return r.heldOut().table() }

// JSON returns the eigenvalues, the modes and the periods, with times in the unit of the network's axis.
func (r *DMDResult) JSON() map[string]any {
	modes := make([]map[string]any, len(r.Modes))
	for k, m := range r.Modes {
		modes[k] = map[string]any{
			"eigenvalue": m.Eigenvalue, "period": m.Period, "rhythm": m.Rhythm, "harmonic": m.Harmonic,
			"half_life": m.HalfLife, "growth": m.Growth, "stability": m.Stability,
			"amplitude": m.Amplitude, "energy": m.Energy, "residual": m.Residual,
		}
	}
	object := map[string]any{
		"finding": r.Finding(), "eigenvalues": r.Eigenvalues, "modes": modes,
		"periods": r.Rhythms(), "rhythms": rhythmObjects(r.RhythmTest.Rhythms), "unit": r.Network.Axis().Unit.Plural(),
		"rank": r.Rank(), "rank_rule": r.RankRule, "energy": r.Energy, "reconstruction_error": r.RelativeError,
		"delays": r.Options.Delays, "centering": r.Options.Centering,
		"nodes": r.Network.Nodes(), "snapshots": r.Network.Len(),
	}
	if r.HoldOut != nil {
		object["hold_out"] = r.heldOut().object()
	}
	return r.basis().object(object)
}

// DMDSweepOptions configures [DMDSweep].
type DMDSweepOptions = dmd.SweepOptions

// DMDSweepResult holds the eigenvalues of many fits, with their figures.
type DMDSweepResult struct {
	*dmd.SweepResult
	// Cautions are the doubts about the load.
	doubt.Cautions
	options DMDSweepOptions
}

// DMDSweep fits DMD with several delays and ranks, to show which eigenvalues
// stay put. See [dmd.Sweep].
func DMDSweep(net Source, opts DMDSweepOptions) (*DMDSweepResult, error) {
	result, err := analyse("The DMD sweep", dmd.Sweep, net, opts)
	if err != nil {
		return nil, err
	}
	return &DMDSweepResult{result, result.Network.Provenance().Cautions, opts}, nil
}
