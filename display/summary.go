package display

import (
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/text/summary"
)

// summaryCard draws the card of a value whose package cannot import this one.
func summaryCard(card summary.Card) Figure {
	if card.Chart == nil {
		return failuref("there is nothing to show: %s", card.Title)
	}
	var facts []Fact
	for _, fact := range slices.Concat(card.Facts, card.Origin) {
		facts = append(facts, Fact{Name: fact.Name, Value: fact.Text(Format)})
	}
	return Card(card.Title, facts, card.Doubts, summaryChart(card.Chart()))
}

func summaryChart(chart summary.Chart) Figure {
	const mostMarkers = 40
	times, x := chart.Times, Axis{Label: chart.TimeLabel}
	if len(chart.Dates) > 0 {
		times, x.Zone = Times(chart.Dates), chart.Dates[0].Location()
	}
	lines := make([]Layer, len(chart.Names))
	for i, name := range chart.Names {
		lines[i] = Line{Name: name, X: times, Y: chart.Counts[i], Markers: len(times) <= mostMarkers}
	}
	y := Axis{Label: chart.CountLabel, Max: math.NaN()}
	return Plot(Axes{X: x, Y: y}, lines...).Title(chart.Title).Interactive()
}
