package tnkit

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// RhythmOptions configures [Rhythms]. The zero value suits most records.
type RhythmOptions = rhythm.Options

// RhythmResult holds a network's rhythms, with their figures. Rhythms are
// numbered from 1, as the rows of its table are.
type RhythmResult struct {
	*rhythm.Result
	given RhythmOptions
}

// Rhythms finds the periods with which a network repeats, each with a 95%
// interval and a p-value. See package [rhythm].
func Rhythms(net Source, opts RhythmOptions) (*RhythmResult, error) {
	result, err := analyse("The test for rhythms", rhythm.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	return &RhythmResult{result, opts}, nil
}

func (r *RhythmResult) basis() basis { return basis{r.Network.Provenance(), r.given, r.Cautions} }

// Finding names the periods with their intervals, or says that there is none.
func (r *RhythmResult) Finding() string { return rhythmFinding(r.Result) }

func rhythmFinding(r *rhythm.Result) string {
	switch {
	case math.IsNaN(r.Shortest):
		return "The record is too short to look for a rhythm."
	case len(r.Rhythms) == 0:
		return fmt.Sprintf("No rhythm stands out from the noise, at any period from %s to %s.",
			periodName(r.Axis, r.Shortest), periodName(r.Axis, r.Longest))
	}
	texts := make([]string, len(r.Rhythms))
	for k, found := range r.Rhythms {
		texts[k] = periodWithInterval(r.Axis, found)
	}
	if last := len(texts) - 1; last > 0 {
		return fmt.Sprintf("The network has rhythms of %s and %s.", strings.Join(texts[:last], ", "), texts[last])
	}
	return fmt.Sprintf("The network has a rhythm of %s.", texts[0])
}

// periodWithInterval writes a period with as many digits as its interval bears,
// from three to six, as in "24.0 hours (23.9 to 24.1)".
func periodWithInterval(axis temporal.Axis, r rhythm.Rhythm) string {
	if r.Low == r.High {
		return "exactly " + axis.Format(r.Period)
	}
	const leastDigits, mostDigits = 3, 6
	unit, factor := axis.Natural(r.Period)
	period, low, high := factor*r.Period, factor*r.Low, factor*r.High
	whole := int(math.Floor(math.Log10(period))) + 1
	decimals := -int(math.Floor(math.Log10(high - low)))
	decimals = max(0, leastDigits-whole, min(decimals, mostDigits-whole))
	scale := math.Pow10(decimals)
	low, high = math.Floor(low*scale)/scale, math.Ceil(high*scale)/scale // rounding never narrows it
	return fmt.Sprintf("%.*f %s (%.*f to %.*f)", decimals, period, unit.Plural(), decimals, low, decimals, high)
}

// periodName writes a rhythm's period briefly, for a title or a label.
func periodName(axis temporal.Axis, period float64) string {
	unit, factor := axis.Natural(period)
	return unit.Format(roughly(period * factor))
}

func periodNames(axis temporal.Axis, rhythms []rhythm.Rhythm) string {
	var names []string
	for _, r := range rhythms {
		names = append(names, periodName(axis, r.Period))
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// Card summarises the rhythms, with the periodogram and the average cycle of the strongest.
func (r *RhythmResult) Card() display.Figure {
	facts := []display.Fact{snapshotsFact(r.Axis, r.Network.Len())}
	var figures []display.Figure
	if r.tested() {
		searched := periodName(r.Axis, r.Shortest) + " to " + periodName(r.Axis, r.Longest)
		facts = append(facts, display.Fact{Name: "Periods searched", Value: searched})
		figures = append(figures, r.Periodogram())
	}
	if len(r.Rhythms) > 0 {
		figures = append(figures, r.Cycle(1), r.Table())
	}
	return r.basis().card("Rhythms", facts, figures...).Lead(r.Finding())
}

func (r *RhythmResult) tested() bool { return !math.IsNaN(r.Shortest) && !r.Doubted("no_variation") }

// Figures returns, for each of the first rhythms, its average cycle, its amplitude
// over time, and the groups and links that carry it.
func (r *RhythmResult) Figures() (figures []display.Figure) {
	const mostShown, mostLinks = 2, 10
	groupBy := grouping(r.Network, nil)
	for k := 1; k <= min(mostShown, len(r.Rhythms)); k++ {
		if k > 1 {
			figures = append(figures, r.Cycle(k))
		}
		if len(groupBy) > 0 {
			figures = append(figures, r.Cycle(k, groupBy...), r.GroupShares(k, groupBy[0]))
		}
		figures = append(figures, r.Amplitude(k), r.StrongestLinks(k, mostLinks))
	}
	return figures
}

// Table lists the rhythms, each in its natural unit.
func (r *RhythmResult) Table() display.Figure {
	var rows [][]any
	for k, found := range r.Rhythms {
		unit, factor := r.Axis.Natural(found.Period)
		rows = append(rows, []any{
			k + 1, factor * found.Period, factor * found.Low, factor * found.High, unit.Plural(), found.P,
			seenIn(found), display.Percent(found.Share),
		})
	}
	header := []string{"Rhythm", "Period", "Low (95%)", "High (95%)", "Unit", "p", "Seen in", "Variance explained"}
	keys := []string{"rhythm", "period", "low", "high", "unit", "p", "seen_in", "share"}
	return display.Table(header, rows).Keys(keys...).Title("Rhythms")
}

func seenIn(r rhythm.Rhythm) string {
	switch {
	case r.Activity && r.Links:
		return "activity and links"
	case r.Activity:
		return "activity"
	}
	return "links"
}

// JSON returns the rhythms, with times in the unit of the network's axis.
func (r *RhythmResult) JSON() map[string]any {
	return r.basis().object(map[string]any{
		"finding": r.Finding(), "unit": r.Axis.Unit.Plural(), "rhythms": rhythmObjects(r.Rhythms),
		"shortest": r.Shortest, "longest": r.Longest, "level": r.Options.Level,
		"nodes": r.Network.Nodes(), "snapshots": r.Network.Len(),
	})
}

func rhythmObjects(rhythms []rhythm.Rhythm) []map[string]any {
	objects := make([]map[string]any, len(rhythms))
	for k, r := range rhythms {
		objects[k] = map[string]any{
			"period": r.Period, "low": r.Low, "high": r.High, "p": r.P,
			"in_activity": r.Activity, "in_links": r.Links, "share": r.Share,
		}
	}
	return objects
}
