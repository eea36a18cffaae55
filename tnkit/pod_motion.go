package tnkit

import (
	"fmt"
	"math"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/pod"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// ReturnMap plots each snapshot's coordinate on mode k against that of the
// snapshot before it. A curve reveals a deterministic rule, and a cloud chance.
func (r *PODResult) ReturnMap(k int) display.Figure {
	a, err := r.Coordinate(k)
	if err != nil {
		return display.Failure(err)
	}
	return display.Plot(display.Axes{
		X:     display.Axis{Label: fmt.Sprintf("Mode %d at t", k)},
		Y:     display.Axis{Label: fmt.Sprintf("Mode %d at t + 1", k)},
		Equal: true,
	}, display.Points{X: a[:len(a)-1], Y: a[1:]}).Title("Return map")
}

// DisplacementOptions configures [PODResult.Displacement].
type DisplacementOptions = pod.DisplacementOptions

// DisplacementResult is a mean-square displacement with its figures.
type DisplacementResult struct {
	*pod.Displacement
	axis  temporal.Axis
	basis basis
}

// Displacement measures how far the orbit moves in a given time, and fits a
// power law to that. See [pod.Displacement].
func (r *PODResult) Displacement(opts DisplacementOptions) (*DisplacementResult, error) {
	d, err := r.Result.Displacement(opts)
	if err != nil {
		return nil, err
	}
	doubt.Inherit(d, r.Network.Provenance().Cautions)
	return &DisplacementResult{d, r.Network.Axis(), basis{r.Network.Provenance(), opts, d.Cautions}}, nil
}

// Card summarises the displacement, with its plot.
func (d *DisplacementResult) Card() display.Figure {
	lag := func(snapshots int) string { return d.axis.Format(float64(snapshots) * d.axis.Width()) }
	return d.basis.card("Mean-square displacement", []display.Fact{
		{Name: "Modes", Value: d.Modes},
		{Name: "Fitted lags", Value: lag(d.From) + " to " + lag(d.To)},
		{Name: "Exponent", Value: d.Exponent},
	}, d.Plot().Title(""))
}

// Plot draws the displacement and its fit on logarithmic axes, with a line of
// ordinary diffusion for comparison.
func (d *DisplacementResult) Plot() display.Figure {
	layers := []display.Layer{display.Points{Name: "Measured", X: d.times(), Y: d.MSD, Size: 4}}
	if !math.IsNaN(d.Exponent) {
		from, to := float64(d.From), float64(d.To)
		span, start := []float64{from * d.axis.Width(), to * d.axis.Width()}, d.Scale*math.Pow(from, d.Exponent)
		fit := []float64{start, d.Scale * math.Pow(to, d.Exponent)}
		diffusion := []float64{start, start * to / from}
		layers = append(layers,
			display.Line{Name: fmt.Sprintf("Fit: exponent %.2f", d.Exponent), X: span, Y: fit},
			display.Line{Name: "Diffusion: 1", X: span, Y: diffusion, Color: display.Gray, Dashed: true})
	}
	return display.Plot(display.Axes{
		X: display.Axis{Label: d.lagLabel(), Log: true}, Y: display.Axis{Label: "Mean squared distance", Log: true},
	}, layers...).Title("Mean-square displacement")
}

// Table lists the displacement at each lag.
func (d *DisplacementResult) Table() display.Figure {
	rows := make([][]any, len(d.Lags))
	for i, lag := range d.times() {
		rows[i] = []any{lag, d.MSD[i]}
	}
	return display.Table([]string{d.lagLabel(), "Mean squared distance"}, rows).Title("Mean-square displacement")
}

func (d *DisplacementResult) lagLabel() string { return "Lag (" + d.axis.Unit.Plural() + ")" }

// times returns the lags in the network's unit of time.
func (d *DisplacementResult) times() []float64 {
	times := make([]float64, len(d.Lags))
	for i, lag := range d.Lags {
		times[i] = lag * d.axis.Width()
	}
	return times
}
