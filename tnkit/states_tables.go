package tnkit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/states"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Table lists each snapshot with its state, and marks changes and unusual snapshots.
func (r *StatesResult) Table() display.Figure {
	rows := make([][]any, len(r.Labels))
	for t, links := range r.Network.EdgeCounts() {
		var state any = math.NaN()
		if r.Labels[t] != states.NoState {
			state = r.Labels[t]
		}
		rows[t] = []any{t, snapshotTime(r.Network.Axis(), t), links, state, "", ""}
	}
	const changeColumn, unusualColumn = 4, 5
	for _, change := range r.Changes {
		rows[change.Snapshot][changeColumn] = changeWords(change)
	}
	for _, odd := range r.Unusual {
		rows[odd.Snapshot][unusualColumn] = string(odd.Kind)
	}
	return display.Table([]string{"Snapshot", "Time", "Links", "State", "Change", "Unusual"}, rows).Title("Snapshots")
}

func changeWords(c states.Change) string {
	switch {
	case c.Links && c.Activity:
		return "links and activity"
	case c.Links:
		return "links"
	}
	return "activity"
}

// StateTable describes each state: when it holds, how busy it is, and which group of
// nodes is more active in it than in the others. The groups are those of the attribute
// in groupBy, or as in [Network.Heatmap]. Without any, it names the node.
func (r *StatesResult) StateTable(groupBy ...string) display.Figure {
	if len(groupBy) > 1 {
		return display.Failure(fmt.Errorf("states are described by one attribute, not %d", len(groupBy)))
	}
	attribute := cmp.Or(grouping(r.Network, groupBy)...)
	mixes, err := r.Mixes(attribute)
	if err != nil {
		return display.Failure(err)
	}
	header, rows := []string{"State"}, make([][]any, len(r.States))
	for k := range rows {
		rows[k] = []any{k + 1}
	}
	add := func(name string, cell func(k int) any) {
		header = append(header, name)
		for k := range rows {
			rows[k] = append(rows[k], cell(k))
		}
	}
	add("Snapshots", func(k int) any { return r.States[k].Snapshots })
	add("Visits", func(k int) any { return r.States[k].Visits })
	add("First seen", func(k int) any { return snapshotCell(r.Network.Axis(), slices.Index(r.Labels, k+1)) })
	if hours := r.usualHours(); hours != nil {
		add("Usual hours", func(k int) any { return cmp.Or(numberRanges(hours[k]), "none") })
	}
	add("Mean links", func(k int) any { return r.States[k].Links })
	if attribute != "" {
		add("Within a "+attribute, func(k int) any { return display.Percent(mixes[k].Inside) })
	}
	add("More active "+cmp.Or(attribute, "node"), func(k int) any { return mixes[k].Leading })
	add("Its share", func(k int) any { return display.Percent(mixes[k].Share) })
	add("In other states", func(k int) any { return display.Percent(mixes[k].Elsewhere) })
	return display.Table(header, rows).Title("States")
}

// usualHours returns for each state the hours of the day in which it holds in more than
// half of the snapshots. It is nil unless there is a daily rhythm that states follow.
func (r *StatesResult) usualHours() [][]int {
	axis := r.Network.Axis()
	hours, err := hoursOfDay(axis, r.Network.Len())
	isDay := func(period float64) bool { return math.Round(hoursOf(axis, period)) == hoursPerDay }
	if err != nil || !slices.ContainsFunc(r.Periods, isDay) {
		return nil
	}
	var counts [hoursPerDay][states.MostStates + 1]int
	var totals [hoursPerDay]int
	for t, state := range r.Labels {
		if hour := int(hours[t]) % hoursPerDay; state != states.NoState {
			counts[hour][state]++
			totals[hour]++
		}
	}
	usual, statesWithHours := make([][]int, len(r.States)), 0
	for k := range usual {
		for hour, total := range totals {
			if 2*counts[hour][k+1] > total {
				usual[k] = append(usual[k], hour)
			}
		}
		statesWithHours += min(1, len(usual[k]))
	}
	if statesWithHours < 2 {
		return nil
	}
	return usual
}

// ChangeTable lists the lasting changes.
func (r *StatesResult) ChangeTable() display.Figure {
	rows := make([][]any, len(r.Changes))
	for n, c := range r.Changes {
		at := snapshotCell(r.Network.Axis(), c.Snapshot)
		rows[n] = []any{c.Snapshot, at, changeWords(c), c.Before, c.After, c.Score}
	}
	header := []string{"Snapshot", "Time", "What changes", "Mean links before", "After", "Score"}
	return display.Table(header, rows).Title("Lasting changes")
}

// UnusualTable lists the unusual snapshots.
func (r *StatesResult) UnusualTable() display.Figure {
	rows := make([][]any, len(r.Unusual))
	for n, odd := range r.Unusual {
		t := odd.Snapshot
		rows[n] = []any{t, snapshotCell(r.Network.Axis(), t), string(odd.Kind), r.Network.Snapshot(t).Len(), odd.Score}
	}
	return display.Table([]string{"Snapshot", "Time", "How", "Links", "Score"}, rows).Title("Unusual snapshots")
}

// DistinctLinks lists by name the count links that most set state k apart from the
// others: see [states.Result.Contrasts].
func (r *StatesResult) DistinctLinks(k, count int) display.Figure {
	contrasts, err := r.Contrasts(k, count)
	if err != nil {
		return display.Failure(err)
	}
	links, cells := make([]temporal.Link, len(contrasts)), make([][]any, len(contrasts))
	for n, c := range contrasts {
		links[n], cells[n] = c.Link, []any{
			display.Percent(c.Inside.Present), display.Percent(c.Elsewhere.Present),
			c.Inside.Weight, c.Elsewhere.Weight,
		}
	}
	header := []string{"Present", "In other states", "Mean weight", "Weight in other states"}
	return namedLinks(r.Network, links, header, cells).Title(fmt.Sprintf("Links that set state %d apart", k))
}
