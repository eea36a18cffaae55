package tnkit

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/forecast"
)

// ForecastOptions configures [Forecast]. The zero value forecasts one cycle of
// the strongest rhythm, or one snapshot if there is none.
type ForecastOptions = forecast.Options

// ForecastResult is a forecast with its figures. Steps are numbered from 1, the
// snapshot after the last.
type ForecastResult struct {
	*forecast.Result
	given ForecastOptions
}

// Forecast predicts each link's chance and weight from the network's rhythms and
// the link's recent rate. See package [forecast].
func Forecast(net Source, opts ForecastOptions) (*ForecastResult, error) {
	result, err := analyse("The forecast", forecast.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	return &ForecastResult{result, opts}, nil
}

func (r *ForecastResult) basis() basis { return basis{r.Network.Provenance(), r.given, r.Cautions} }

// Chances is [forecast.Result.Chances], with the figures of a network.
func (r *ForecastResult) Chances() (*Network, error) { return viewed(r.Result.Chances()) }

// Weights is [forecast.Result.Weights], with the figures of a network.
func (r *ForecastResult) Weights() (*Network, error) { return viewed(r.Result.Weights()) }

// Finding says how the forecast did on the snapshots held out, or else how many links it expects.
func (r *ForecastResult) Finding() string {
	if r.HoldOut != nil {
		return r.HoldOut.Verdict()
	}
	count := func(links float64) string {
		if links < 1 {
			return display.Format(math.Round(10*links) / 10)
		}
		return display.Format(math.Round(links))
	}
	least, most := count(floats.Min(r.Links)), count(floats.Max(r.Links))
	const opening = "The number of links expected in "
	switch {
	case r.Options.Steps == 1:
		return fmt.Sprintf(opening+"the next snapshot is about %s.", most)
	case least == most:
		return fmt.Sprintf(opening+"each of the next %d snapshots is about %s.", r.Options.Steps, most)
	}
	return fmt.Sprintf(opening+"the next %d snapshots runs from %s to %s.", r.Options.Steps, least, most)
}

// Card summarises the forecast, with its scores if snapshots were held out, and its likeliest links.
func (r *ForecastResult) Card() display.Figure {
	const mostLinks = 5
	axis := r.Network.Axis()
	ahead := snapshotsFact(axis.Shift(r.Network.Len()), r.Options.Steps)
	followed := periodNames(axis, r.Rhythms)
	switch {
	case r.TimeOfDay && len(r.Rhythms) == 0:
		followed = "the time of day"
	case r.TimeOfDay:
		followed += ", and the time of day"
	case r.Weekdays:
		followed += ", and the days of the week"
	}
	facts := []display.Fact{
		snapshotsFact(axis, r.Network.Len()),
		{Name: "Snapshots forecast", Value: ahead.Value},
		{Name: "Rhythms followed", Value: followed},
	}
	figures := []display.Figure{r.Plot()}
	if r.HoldOut != nil {
		figures = append(figures, r.ForecastScore())
	}
	figures = append(figures, r.LikeliestLinks(mostLinks))
	return r.basis().card("Forecast", facts, figures...).Lead(r.Finding())
}

// Figures returns the views of the snapshots held out, if there are any.
func (r *ForecastResult) Figures() []display.Figure {
	if r.HoldOut == nil {
		return nil
	}
	return []display.Figure{r.ForecastPlot(), r.ForecastErrors()}
}

// Plot draws the number of links in the last snapshots, and the number expected after them.
func (r *ForecastResult) Plot() display.Figure {
	known := r.Network.Len()
	from := max(0, known-shownPast(r.Options.Steps))
	counts := make([]float64, known-from)
	for t, count := range r.Network.EdgeCounts()[from:] {
		counts[t] = float64(count)
	}
	times, x := timesBetween(r.Network.Axis(), from, known+r.Options.Steps)
	return display.Plot(display.Axes{X: x, Y: display.Axis{Label: "Links", Max: math.NaN()}},
		display.Line{Name: "Record", X: times[:len(counts)], Y: counts, Color: display.Gray},
		forecastLine("Forecast", times[len(counts):], r.Links),
	).Title("Links expected").Interactive()
}

// LikeliestLinks lists by name the count links that reach the highest chance, with the step at which they do.
func (r *ForecastResult) LikeliestLinks(count int) display.Figure {
	if count < 1 {
		return display.Failure(fmt.Errorf("the number of links must be 1 or more, not %d", count))
	}
	type best struct {
		link, step     int
		chance, weight float64
	}
	net := r.Network
	links := make([]best, len(net.Links()))
	for step := range r.All() {
		for j, chance := range step.Chance {
			if chance > links[j].chance {
				links[j] = best{j, step.Number, chance, step.Weight[j]}
			}
		}
	}
	likeliest := leaders[best]{count: count}
	for _, b := range links {
		likeliest.offer(b, b.chance)
	}
	var rows [][]any
	for _, b := range likeliest.items() {
		link := net.Links()[b.link]
		rows = append(rows, []any{
			net.Label(int(link.From)), net.Label(int(link.To)), snapshotName(net.Axis(), net.Len()+b.step-1),
			display.Percent(b.chance), b.weight,
		})
	}
	header := []string{"Source", "Target", "When", "Chance", "Expected weight"}
	if !net.Directed() {
		header[0], header[1] = "Node", "Other node"
	}
	return display.Table(header, rows).Title("Likeliest links")
}

// Table has a row for each step and each link that has a chance at it.
func (r *ForecastResult) Table() display.Figure {
	const bytesPerRow = 250 // its cells, and their text while it is written
	net := r.Network
	size := bytesPerRow * float64(r.Options.Steps) * float64(len(net.Links()))
	if err := limit.Memory(size, "the table of the forecast", "forecast fewer steps"); err != nil {
		return display.Failure(err)
	}
	names := make([]any, net.Nodes())
	for i := range names {
		names[i] = net.Label(i)
	}
	var rows [][]any
	for step := range r.All() {
		for j, link := range net.Links() {
			if step.Chance[j] > 0 {
				rows = append(rows,
					[]any{step.Number, names[link.From], names[link.To], step.Chance[j], step.Weight[j]})
			}
		}
	}
	header := []string{"Step", "Source", "Target", "Chance", "Expected weight"}
	return display.Table(header, rows).Keys("step", "source", "target", "probability", "weight").Title("Forecast")
}

// JSON returns the expected number of links at each step, and the scores if snapshots were held out.
func (r *ForecastResult) JSON() map[string]any {
	object := map[string]any{
		"finding": r.Finding(), "steps": r.Options.Steps, "links": r.Links,
		"unit": r.Network.Axis().Unit.Plural(), "rhythms": rhythmObjects(r.Rhythms),
		"nodes": r.Network.Nodes(), "snapshots": r.Network.Len(),
	}
	if r.HoldOut != nil {
		object["hold_out"] = r.heldOut().object()
	}
	return r.basis().object(object)
}

func (r *ForecastResult) heldOut() heldOut {
	return heldOut{r.Network, r.HoldOut, "Rhythm and recent rate"}
}

// ForecastPlot sets the forecast of the snapshots held out against the truth, by their total weight.
func (r *ForecastResult) ForecastPlot() display.Figure { return r.heldOut().plot() }

// ForecastErrors plots the distance from each snapshot held out to its forecast, beside the baselines'.
func (r *ForecastResult) ForecastErrors() display.Figure { return r.heldOut().errors() }

// ForecastScore lists the average precision and the error of the forecast and of the five baselines.
func (r *ForecastResult) ForecastScore() display.Figure { return r.heldOut().table() }
