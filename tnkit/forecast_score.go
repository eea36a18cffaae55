package tnkit

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/text/phrase"
	"github.com/tnkit/tnkit/tnkit/forecast"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

var errNoHoldOut = errors.New("no snapshots were held out, so there is no truth to set the forecast against; " +
	"set HoldOut in the options")

// heldOut has the views of a scored forecast, whichever method made it.
type heldOut struct {
	net    *temporal.Network
	score  *forecast.Score // nil if nothing was held out
	method string
}

// shownPast returns how many snapshots to draw before a forecast. More would squeeze it.
func shownPast(steps int) int { return max(4*steps, 40) }

// markedSteps is the length up to which a forecast's steps get markers.
const markedSteps = 12

func forecastLine(name string, times, values []float64) display.Line {
	return display.Line{Name: name, X: times, Y: values, Color: display.Blue, Width: 2,
		Markers: len(times) <= markedSteps}
}

func (h heldOut) plot() display.Figure {
	if h.score == nil {
		return display.Failure(errNoHoldOut)
	}
	steps := len(h.score.TotalWeight)
	from := max(0, h.net.Len()-steps-shownPast(steps))
	truth := make([]float64, h.net.Len()-from)
	var buffer snap.Buffer
	for t := range truth {
		_, weights := snap.Of(h.net).Row(from+t, &buffer)
		truth[t] = floats.Sum(weights)
	}
	times, x := timesBetween(h.net.Axis(), from, h.net.Len())
	first := len(times) - steps
	return display.Plot(display.Axes{X: x, Y: display.Axis{Label: "Total weight"}},
		display.Line{Name: "Truth", X: times, Y: truth, Color: display.Gray},
		forecastLine("Forecast", times[first:], h.score.TotalWeight),
		display.VLine{Name: "End of the fit", X: (times[first-1] + times[first]) / 2},
	).Title("Forecast against truth").Interactive()
}

func (h heldOut) errors() display.Figure {
	s := h.score
	if s == nil {
		return display.Failure(errNoHoldOut)
	}
	times, x := timesBetween(h.net.Axis(), h.net.Len()-len(s.TotalWeight), h.net.Len())
	few := len(times) <= markedSteps
	const linearRange = 20 // how many times the baselines' error a linear axis can show
	y := display.Axis{Label: "Distance from the truth", Max: math.NaN()}
	if worst := max(slices.Max(s.Last.Steps), slices.Max(s.Mean.Steps)); !(s.Model.RMS <= linearRange*worst) {
		y = display.Axis{Label: y.Label, Log: true}
	}
	return display.Plot(display.Axes{X: x, Y: y},
		display.Line{Name: "Last snapshot", X: times, Y: s.Last.Steps, Color: display.Gray, Markers: few},
		forecastLine(h.method, times, s.Model.Steps),
		display.Line{Name: "Mean", X: times, Y: s.Mean.Steps, Color: display.Orange, Dashed: true, Markers: few},
	).Title("Forecast error").Interactive()
}

func (h heldOut) table() display.Figure {
	s := h.score
	if s == nil {
		return display.Failure(errNoHoldOut)
	}
	rows := [][]any{{h.method, s.Error(s.Model), s.Model.AveragePrecision}}
	for _, e := range s.Baselines() {
		rows = append(rows, []any{phrase.Capitalised(e.Name), s.Error(e), e.AveragePrecision})
	}
	header := []string{"Forecast", "Error", "Average precision"}
	return display.Table(header, rows).Title("Scores on the snapshots held out")
}

// object has each forecast's error under its key, and its average precision under the same key in an object.
func (h heldOut) object() map[string]any {
	s, precision := h.score, map[string]any{}
	object := map[string]any{
		"snapshots": len(s.TotalWeight), "skill": s.Skill(), "verdict": s.Verdict(), "average_precision": precision,
	}
	for key, e := range map[string]forecast.Errors{
		"model": s.Model, "no_links": s.Empty, "last": s.Last, "period": s.Period, "mean": s.Mean, "ever_seen": s.Seen,
	} {
		object[key], precision[key] = e.RMS, e.AveragePrecision
	}
	return object
}
