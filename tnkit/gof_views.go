package tnkit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/text/phrase"
	"github.com/tnkit/tnkit/tnkit/gof"
)

// Finding gives the verdict and, for a rejected model, the reason.
func (r *GOFResult) Finding() string {
	if r.Rejected {
		return fmt.Sprintf("The model is rejected (p = %s) because %s.", display.Format(r.P), r.Reason)
	}
	return fmt.Sprintf("The model is not rejected (p = %s): these curves do not tell it from the observed network.",
		display.Format(r.P))
}

func (r *GOFResult) basis() basis { return basis{provenance: r.Provenance, cautions: r.Cautions} }

// Card gives the verdict, with the table and the envelopes.
func (r *GOFResult) Card() display.Figure {
	var facts []display.Fact
	add := func(name string, value any) { facts = append(facts, display.Fact{Name: name, Value: value}) }
	if r.Model != "" {
		add("Model", r.Model)
	}
	if r.Focal != "" {
		add("Focal region", r.Focal)
	}
	verdict := "not rejected"
	if r.Rejected {
		verdict = "rejected"
	}
	add("Verdict", fmt.Sprintf("%s at the %.4g%% level", verdict, 100*r.Level))
	add("p-value, all curves together", r.P)
	add("Replicates", fmt.Sprintf("%s, from seed %d", display.Format(r.Replicates), r.Seed))
	if !math.IsNaN(r.SpectralDistance) {
		add("Mean spectral distance", r.SpectralDistance)
	}
	return r.basis().card("Goodness of fit", facts, r.Table(), r.Envelopes()).Lead(r.Finding())
}

// Figures returns nothing, as the card holds every view.
func (r *GOFResult) Figures() []display.Figure { return nil }

// Table has a row for each curve: its observed average beside the model's, the
// mean absolute deviation, the share of points within the pointwise band, what
// leaves the global envelope, and the p-value of that curve alone.
func (r *GOFResult) Table() display.Figure {
	var rows [][]any
	for _, c := range r.Checks {
		var outside []string
		if len(c.Outside) > 0 {
			outside = append(outside, fmt.Sprintf("%d of %d points", len(c.Outside), len(c.Observed)))
		}
		if c.AverageEscapes() {
			outside = append(outside, "the average")
		}
		rows = append(rows, []any{
			c.Name, c.Average.Observed, c.Average.Mean, c.Deviation, display.Percent(c.Coverage),
			cmp.Or(strings.Join(outside, " and "), "none"), c.P,
		})
	}
	header := []string{"Curve", "Observed", "Model", "Mean deviation", "Coverage", "Outside envelope", "p alone"}
	return display.Table(header, rows)
}

// Curves lists every point of every curve with its two bands, for export.
func (r *GOFResult) Curves() display.Figure {
	var rows [][]any
	for _, c := range r.Checks {
		for t, observed := range c.Observed {
			var at any = t
			if c.Over != "" {
				at = r.length(c, t)
			} else if len(c.Observed) == r.Snapshots {
				at = snapshotTime(r.Axis, t)
			}
			rows = append(rows, []any{
				c.Name, at, observed, c.Mean[t], c.Low[t], c.High[t], c.PointLow[t], c.PointHigh[t],
			})
		}
	}
	return display.Table([]string{
		"Curve", "At", "Observed", "Model mean", "Global low", "Global high", "Pointwise low", "Pointwise high",
	}, rows)
}

// length returns the lag or period of point t of a curve, in the unit of the time axis.
func (r *GOFResult) length(c gof.Check, t int) float64 { return float64(c.First+t) * r.Axis.Width() }

// JSON returns the object of "tnkit gof --json".
func (r *GOFResult) JSON() map[string]any {
	curves := make([]map[string]any, len(r.Checks))
	for i, c := range r.Checks {
		a := c.Average
		curves[i] = map[string]any{
			"name": c.Name, "p": c.P, "mean_absolute_deviation": c.Deviation, "coverage": c.Coverage,
			"outside": c.Outside, "observed": c.Observed, "mean": c.Mean, "low": c.Low, "high": c.High,
			"pointwise_low": c.PointLow, "pointwise_high": c.PointHigh,
			"average": map[string]float64{"observed": a.Observed, "mean": a.Mean, "low": a.Low, "high": a.High},
		}
		if c.Over != "" {
			curves[i]["over"] = c.Over
			curves[i]["at"], _ = r.positions(c)
		}
	}
	times := make([]string, r.Snapshots)
	for t := range times {
		times[t] = r.Axis.Label(t)
	}
	object := map[string]any{
		"model": r.Model, "replicates": r.Replicates, "seed": r.Seed, "level": r.Level, "p": r.P,
		"rejected": r.Rejected, "reason": r.Reason, "spectral_distance": r.SpectralDistance,
		"unit": r.Axis.Unit.Plural(), "times": times, "curves": curves, "focal": nil,
	}
	if r.Focal != "" {
		object["focal"] = r.Focal
	}
	return r.basis().object(object)
}

// Envelopes draws the [GOFResult.Envelope] of every curve, with hover and zoom.
func (r *GOFResult) Envelopes() display.Figure {
	var panels []display.Figure
	for _, c := range r.Checks {
		panels = append(panels, r.envelope(c))
	}
	return display.Grid(2, panels...).Interactive()
}

// Envelope draws the named curve of the observation over the model's mean, the
// pointwise band and the global envelope, and marks where it leaves the envelope.
func (r *GOFResult) Envelope(name string) display.Figure {
	var names []string
	for _, c := range r.Checks {
		if strings.EqualFold(c.Name, name) {
			return r.envelope(c)
		}
		names = append(names, c.Name)
	}
	return display.Failure(fmt.Errorf("the test has no curve %q; it has %q", name, names))
}

// positions returns where the points of a curve lie, and the axis to plot them on.
func (r *GOFResult) positions(c gof.Check) ([]float64, display.Axis) {
	if c.Over == "" && len(c.Observed) == r.Snapshots {
		return timeline(r.Axis, r.Snapshots)
	}
	x, label := make([]float64, len(c.Observed)), "Position"
	for t := range x {
		x[t] = float64(t)
		if c.Over != "" {
			x[t] = r.length(c, t)
		}
	}
	if c.Over != "" {
		label = fmt.Sprintf("%s (%s)", phrase.Capitalised(c.Over), r.Axis.Unit.Plural())
	}
	return x, display.Axis{Label: label}
}

func (r *GOFResult) envelope(c gof.Check) display.Figure {
	x, axis := r.positions(c)
	bandX, widen := x, func(y []float64) []float64 { return y }
	if len(x) == 1 { // a band needs two points to be seen
		bandX, widen = []float64{-0.5, 0.5}, func(y []float64) []float64 { return slices.Repeat(y, 2) }
		x, axis = []float64{0}, display.Axis{Categories: []string{""}}
	}
	global := fmt.Sprintf("Global %.4g%%", 100*(1-r.Level))
	layers := []display.Layer{
		display.Band{Name: global, X: bandX, Low: widen(c.Low), High: widen(c.High), Color: display.Gray},
		display.Band{
			Name: "Pointwise", X: bandX, Low: widen(c.PointLow), High: widen(c.PointHigh), Color: display.Blue,
		},
		display.Line{Name: "Mean", X: bandX, Y: widen(c.Mean), Color: display.Blue, Dashed: true, Width: 1},
		display.Line{Name: "Observed", X: x, Y: c.Observed, Color: display.Black, Markers: true},
	}
	if len(c.Outside) > 0 {
		outside := display.Points{Name: "Outside", Color: display.Red, Shape: display.Diamond}
		for _, t := range c.Outside {
			outside.X, outside.Y = append(outside.X, x[t]), append(outside.Y, c.Observed[t])
		}
		layers = append(layers, outside)
	}
	title := phrase.Capitalised(c.Name)
	if c.AverageEscapes() && c.Average.Observed > c.Average.Mean {
		title += ": above the model on average"
	} else if c.AverageEscapes() {
		title += ": below the model on average"
	}
	axes := display.Axes{X: axis, Y: display.Axis{Label: phrase.Capitalised(c.Name)}}
	return display.Plot(axes, layers...).Title(title).
		Alt(fmt.Sprintf("The observed %s against the model's envelope, which it leaves at %d of %d points.",
			c.Name, len(c.Outside), len(c.Observed)))
}
