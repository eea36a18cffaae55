package tnkit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/gof"
)

// Card gives the verdict, with the table and the envelopes.
func (r *GOFResult) Card() display.Figure {
	var facts []display.Fact
	add := func(name string, value any) { facts = append(facts, display.Fact{Name: name, Value: value}) }
	if r.Model != "" {
		add("Model", r.Model)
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
	return display.Card("Goodness of fit", facts, r.Doubts, r.Table(), r.Envelopes())
}

// Table has a row for each curve: its observed average beside the model's, the
// mean absolute deviation, the share of points within the pointwise band, what
// leaves the global envelope, and the p-value of that curve alone.
func (r *GOFResult) Table() display.Figure {
	var rows [][]any
	for _, c := range r.Checks {
		var outside []string
		if len(c.Outside) > 0 {
			outside = append(outside, fmt.Sprintf("%d of %d", len(c.Outside), len(c.Observed)))
		}
		if a := c.Average; a.Observed < a.Low || a.Observed > a.High {
			outside = append(outside, "average")
		}
		rows = append(rows, []any{c.Name, c.Average.Observed, c.Average.Mean, c.Deviation, display.Percent(c.Coverage), cmp.Or(strings.Join(outside, ", "), "none"), c.P})
	}
	return display.Table([]string{"Curve", "Observed", "Model", "Mean deviation", "Coverage", "Outside envelope", "p alone"}, rows)
}

// Curves lists every point of every curve with its two bands, for export.
func (r *GOFResult) Curves() display.Figure {
	var rows [][]any
	for _, c := range r.Checks {
		for t, observed := range c.Observed {
			var at any = t
			if len(c.Observed) == r.Snapshots {
				at = snapshotTime(r.Axis, t)
			}
			rows = append(rows, []any{c.Name, at, observed, c.Mean[t], c.Low[t], c.High[t], c.PointLow[t], c.PointHigh[t]})
		}
	}
	return display.Table([]string{"Curve", "At", "Observed", "Model mean", "Global low", "Global high", "Pointwise low", "Pointwise high"}, rows)
}

// Envelopes draws the [GOFResult.Envelope] of every curve.
func (r *GOFResult) Envelopes() display.Figure {
	var panels []display.Figure
	for _, c := range r.Checks {
		panels = append(panels, r.envelope(c))
	}
	return display.Grid(2, panels...)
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

func (r *GOFResult) envelope(c gof.Check) display.Figure {
	x, axis := timeline(r.Axis, r.Snapshots)
	if len(c.Observed) != r.Snapshots {
		x, axis = make([]float64, len(c.Observed)), display.Axis{Label: "Position"}
		for t := range x {
			x[t] = float64(t)
		}
	}
	bandX, widen := x, func(y []float64) []float64 { return y }
	if len(x) == 1 { // a band needs two points to be seen
		bandX, widen = []float64{-0.5, 0.5}, func(y []float64) []float64 { return slices.Repeat(y, 2) }
		x, axis = []float64{0}, display.Axis{Categories: []string{""}}
	}
	layers := []display.Layer{
		display.Band{Name: fmt.Sprintf("Global %.4g%%", 100*(1-r.Level)), X: bandX, Low: widen(c.Low), High: widen(c.High), Color: display.Gray},
		display.Band{Name: "Pointwise", X: bandX, Low: widen(c.PointLow), High: widen(c.PointHigh), Color: display.Blue},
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
	label := []rune(c.Name)
	if len(label) > 0 {
		label[0] = unicode.ToUpper(label[0])
	}
	return display.Plot(display.Axes{X: axis, Y: display.Axis{Label: string(label)}}, layers...).
		Alt(fmt.Sprintf("The observed %s against the model's envelope, which it leaves at %d of %d points.", c.Name, len(c.Outside), len(c.Observed)))
}
