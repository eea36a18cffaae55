package tnkit

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/numerics/snap"
)

var errNoHoldOut = errors.New("no snapshots were held out, so there is no truth to set the forecast against; set HoldOut in the options")

// ForecastPlot sets the forecast of the snapshots held out against the truth,
// by the total weight of their links.
func (r *DMDResult) ForecastPlot() display.Figure {
	if r.HoldOut == nil {
		return display.Failure(errNoHoldOut)
	}
	truth := make([]float64, r.Network.Len())
	var buffer snap.Buffer
	for t := range truth {
		_, weights := snap.Of(r.Network).Row(t, &buffer)
		truth[t] = floats.Sum(weights)
	}
	times, x := timeline(r.Network.Axis(), len(truth))
	from := max(0, r.Len()-max(4*r.Options.HoldOut, 40)) // a longer past would squeeze the forecast
	return display.Plot(display.Axes{X: x, Y: display.Axis{Label: "Total weight"}},
		display.Line{Name: "Truth", X: times[from:], Y: truth[from:], Color: display.Gray},
		display.Line{Name: "Forecast", X: times[r.Len():], Y: r.HoldOut.TotalWeight, Color: display.Blue, Width: 2, Markers: r.Options.HoldOut <= 12},
		display.VLine{Name: "End of the fit", X: (times[r.Len()-1] + times[r.Len()]) / 2},
	).Title("Forecast against truth").Interactive()
}

// ForecastErrors plots the distance from each snapshot held out to its
// forecast, beside that of the two baselines.
func (r *DMDResult) ForecastErrors() display.Figure {
	s := r.HoldOut
	if s == nil {
		return display.Failure(errNoHoldOut)
	}
	times, x := timeline(r.Network.Axis().Shift(r.Len()), r.Options.HoldOut)
	few := len(times) <= 12
	y := display.Axis{Label: "Distance from the truth", Max: math.NaN()}
	if worst := max(slices.Max(s.Last.Steps), slices.Max(s.Mean.Steps)); !(s.Model.RMS <= 20*worst) {
		y = display.Axis{Label: y.Label, Log: true}
	}
	return display.Plot(display.Axes{X: x, Y: y},
		display.Line{Name: "Last snapshot", X: times, Y: s.Last.Steps, Color: display.Gray, Markers: few},
		display.Line{Name: "DMD", X: times, Y: s.Model.Steps, Color: display.Blue, Width: 2, Markers: few},
		display.Line{Name: "Mean", X: times, Y: s.Mean.Steps, Color: display.Orange, Dashed: true, Markers: few},
	).Title("Forecast error").Interactive()
}

// ForecastScore lists the root mean square error of the forecast and of the two baselines.
func (r *DMDResult) ForecastScore() display.Figure {
	s := r.HoldOut
	if s == nil {
		return display.Failure(errNoHoldOut)
	}
	row := func(name string, rms float64) []any { return []any{name, rms, display.Percent(rms / s.Mean.RMS)} }
	return display.Table([]string{"Forecast", "Error", "Relative to the mean"}, [][]any{
		row("DMD", s.Model.RMS), row("Same as the last snapshot", s.Last.RMS), row("The mean", s.Mean.RMS),
	}).Title("Error on the snapshots held out")
}
