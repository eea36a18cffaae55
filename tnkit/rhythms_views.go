package tnkit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Periodogram draws the power at each period against the level of the noise, and
// marks the rhythms. It shows the activity, and the links too if a rhythm is only in them.
func (r *RhythmResult) Periodogram() display.Figure {
	if !r.tested() {
		return display.Failure(errors.New("there is no periodogram: the network is too short or does not vary"))
	}
	spectra := r.Spectra()
	if !slices.ContainsFunc(r.Rhythms, func(found rhythm.Rhythm) bool { return !found.Activity }) {
		spectra = spectra[:1]
	}
	typical := math.Sqrt(r.Shortest * r.Longest)
	if len(r.Rhythms) > 0 {
		typical = r.Rhythms[0].Period
	}
	unit, factor := r.Axis.Natural(typical)
	var panels []display.Figure
	for _, s := range spectra {
		marks := r.peakMarks(s, factor)
		floats.Scale(factor, s.Periods)
		layers := []display.Layer{
			display.Line{Name: "Power", X: s.Periods, Y: s.Power, Color: display.Blue, Width: 1},
			display.Line{Name: "Noise level", X: s.Periods, Y: s.Noise, Color: display.Gray, Dashed: true},
		}
		layers = append(layers, marks...)
		title := "Periodogram of the activity"
		if s.Links {
			title = "Periodogram of the links"
		}
		panels = append(panels, display.Plot(display.Axes{
			X: display.Axis{Label: "Period (" + unit.Plural() + ")", Log: true},
			Y: display.Axis{Label: "Power", Log: true},
		}, layers...).Title(title).Interactive())
	}
	if len(panels) == 1 {
		return panels[0]
	}
	return display.Row(panels...)
}

// peakMarks marks the rhythms that a spectrum has, and their harmonics. The factor converts the periods.
func (r *RhythmResult) peakMarks(s rhythm.Spectrum, factor float64) (layers []display.Layer) {
	rhythms := display.Points{Name: "Rhythm", Color: display.Orange, Size: 9}
	harmonics := display.Points{Name: "Harmonic", Color: display.Orange, Size: 4}
	for _, found := range r.Rhythms {
		if s.Links && !found.Links || !s.Links && !found.Activity {
			continue
		}
		rhythms.Labels = append(rhythms.Labels, periodName(r.Axis, found.Period))
		for _, h := range found.Harmonics {
			marks, period := &harmonics, found.Period/float64(h)
			if h == 1 {
				marks = &rhythms
			}
			marks.X, marks.Y = append(marks.X, factor*period), append(marks.Y, s.PowerAt(period))
		}
	}
	for _, marks := range []display.Points{rhythms, harmonics} {
		if len(marks.X) > 0 {
			layers = append(layers, marks)
		}
	}
	return layers
}

// Cycle draws the average cycle of rhythm k: the mean total weight at each time
// of the cycle. With a node attribute it draws a line for each group.
func (r *RhythmResult) Cycle(k int, groupBy ...string) display.Figure {
	if len(groupBy) > 1 {
		return display.Failure(fmt.Errorf("a cycle is drawn by one attribute, not by %d", len(groupBy)))
	}
	cycle, err := r.Result.Cycle(k, cmp.Or(groupBy...))
	if err != nil {
		return display.Failure(err)
	}
	face := r.clockFace(k)
	times := make([]float64, cycle.Slots)
	for slot := range times {
		times[slot] = face.first + face.length*float64(slot)/float64(cycle.Slots)
	}
	axes := display.Axes{X: face.axis, Y: display.Axis{Label: "Mean total weight"}}
	title := "Average cycle of " + periodName(r.Axis, cycle.Period)
	if cycle.Groups != nil {
		title += ", by " + groupBy[0]
	}
	const mostLines, mostMarkers = 12, 31 // as many lines as there are colours
	if len(cycle.Groups) > mostLines {
		opts := display.HeatmapOptions{
			X: display.Axis{Label: face.axis.Label}, XValues: times, Color: axes.Y,
			Y: display.Axis{Label: groupBy[0], Categories: cycle.Groups},
		}
		return display.Heatmap(cycle.Weight, opts).Title(title).Interactive()
	}
	layers := make([]display.Layer, max(1, len(cycle.Groups)))
	for g := range layers {
		line := display.Line{X: times, Y: cycle.Weight.RawRowView(g), Markers: len(layers) == 1 &&
			len(times) <= mostMarkers}
		if cycle.Groups != nil {
			line.Name = cycle.Groups[g]
		}
		layers[g] = line
	}
	return display.Plot(axes, layers...).Title(title).Interactive()
}

// clockFace says how the phases of a cycle are shown: 0 as first, and 1 as first + length.
type clockFace struct {
	axis          display.Axis
	first, length float64
	// name writes a phase.
	name func(phase float64) string
}

func (r *RhythmResult) clockFace(k int) clockFace {
	found := r.Rhythms[k-1]
	period := found.Clock(r.Axis, 2).Period
	unit, factor := r.Axis.Natural(period)
	face := clockFace{axis: display.Axis{Label: "Time in the cycle (" + unit.Plural() + ")"}, length: period * factor}
	face.name = func(phase float64) string { return unit.Format(math.Round(10*phase*face.length) / 10) }
	if found.Calendar == "" || !r.Axis.Dated() {
		return face
	}
	// A phase is that of a snapshot's start, so within a day the middle of the snapshot names it better.
	monday := time.Date(2001, time.January, 1, 0, 0, 0, 0, time.UTC)
	seconds := r.Axis.Unit.Seconds()
	on := func(layout string) func(float64) string {
		return func(phase float64) string {
			return monday.Add(time.Duration((phase*period + r.Axis.Width()/2) * seconds * 1e9)).Format(layout)
		}
	}
	switch found.Calendar {
	case rhythm.Day:
		return clockFace{display.Axis{Label: "Hour of the day"}, 0, 24, on("15:04")}
	case rhythm.Week:
		names := []string{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"}
		if r.Axis.Width()*seconds == temporal.Day.Seconds() {
			return clockFace{display.Axis{Label: "Day of the week", Categories: names}, 0, 7, on("Monday")}
		}
		return clockFace{display.Axis{Label: "Days since Monday began"}, 0, 7, on("Monday")}
	case rhythm.Month:
		return clockFace{display.Axis{Label: "Day of the month"}, 1, rhythm.Month.Length(temporal.Day), on("day 2")}
	}
	return clockFace{display.Axis{Label: "Month of the year"}, 1, 12, on("January")}
}

// Amplitude draws the strength of rhythm k in each cycle, relative to its average.
func (r *RhythmResult) Amplitude(k int) display.Figure {
	snapshots, amplitudes, err := r.Amplitudes(k)
	if err != nil {
		return display.Failure(err)
	}
	times, x := timesOf(r.Axis, r.Network.Len(), snapshots)
	const mostMarkers = 60
	return display.Plot(display.Axes{X: x, Y: display.Axis{Label: "Relative amplitude"}},
		display.HLine{Y: 0}, display.Line{X: times, Y: amplitudes, Markers: len(times) <= mostMarkers},
	).Title("Strength of the rhythm of " + periodName(r.Axis, r.Rhythms[k-1].Period)).Interactive()
}

// StrongestLinks lists by name the count links that carry most of rhythm k, and when each peaks.
func (r *RhythmResult) StrongestLinks(k, count int) display.Figure {
	carriers, err := r.Links(k)
	if err == nil && count < 1 {
		err = fmt.Errorf("the number of links must be 1 or more, not %d", count)
	}
	if err != nil {
		return display.Failure(err)
	}
	net, face := r.Network, r.clockFace(k)
	var rows [][]any
	for _, j := range largestShares(carriers, count) {
		link := net.Links()[j]
		rows = append(rows, []any{
			net.Label(int(link.From)), net.Label(int(link.To)), display.Percent(carriers[j].Share),
			face.name(carriers[j].Peak),
		})
	}
	header := []string{"Source", "Target", "Share", "Peaks at"}
	if !net.Directed() {
		header[0], header[1] = "Node", "Other node"
	}
	return display.Table(header,
		rows).Title("Links that carry the rhythm of " + periodName(r.Axis, r.Rhythms[k-1].Period))
}

// GroupShares lists the part of rhythm k that each group of a node attribute carries, and when it peaks.
func (r *RhythmResult) GroupShares(k int, attribute string) display.Figure {
	names, carriers, err := r.Groups(k, attribute)
	if err != nil {
		return display.Failure(err)
	}
	face := r.clockFace(k)
	var rows [][]any
	for _, g := range largestShares(carriers, len(names)) {
		rows = append(rows, []any{names[g], display.Percent(carriers[g].Share), face.name(carriers[g].Peak)})
	}
	title := "Groups that carry the rhythm of " + periodName(r.Axis, r.Rhythms[k-1].Period)
	return display.Table([]string{attribute, "Share", "Peaks at"}, rows).Title(title)
}

// largestShares returns the places of at most count carriers with a share, the largest first.
func largestShares(carriers []rhythm.Carrier, count int) (order []int) {
	for i, c := range carriers {
		if c.Share > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(carriers[b].Share, carriers[a].Share) })
	return order[:min(count, len(order))]
}
