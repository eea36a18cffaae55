package tnkit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/states"
)

// StatesOptions configures [States]. The zero value takes everything from the data.
type StatesOptions = states.Options

// StatesResult holds a network's states, changes and unusual snapshots, with their
// figures. States are numbered from 1.
type StatesResult struct {
	*states.Result
	options StatesOptions
}

// States groups a network's snapshots into recurring states, and finds its lasting
// changes and its unusual snapshots, allowing for its rhythms. See package [states].
func States(net Source, opts StatesOptions) (*StatesResult, error) {
	result, err := analyse("The search for states", states.Fit, net, opts)
	if err != nil {
		return nil, err
	}
	return &StatesResult{result, opts}, nil
}

func (r *StatesResult) basis() basis { return basis{r.Network.Provenance(), r.options, r.Cautions} }

// Finding says how many states, changes and unusual snapshots there are.
func (r *StatesResult) Finding() string {
	found, kind := "No distinct states stand out", "states"
	if r.Doubted("states_overlap") {
		kind = "overlapping states"
	}
	if count := len(r.States); r.options.States > 0 {
		found = fmt.Sprintf("The snapshots were grouped into %s, as asked", counted(count, "state"))
	} else if count > 1 && r.recurs() {
		found = fmt.Sprintf("The network moves back and forth between %d %s", count, kind)
	} else if count > 1 {
		found = fmt.Sprintf("The network passes through %d %s, one after another", count, kind)
	}
	changes := "no lasting change was found"
	if len(r.Periods) > 0 {
		changes += " beyond the rhythm"
	}
	if len(r.Changes) > 0 {
		clearest := r.Changes[0]
		for _, change := range r.Changes {
			if change.Score > clearest.Score {
				clearest = change
			}
		}
		changes = "there is one lasting change, at "
		if len(r.Changes) > 1 {
			changes = fmt.Sprintf("there are %s, the clearest at ", counted(len(r.Changes), "lasting change"))
		}
		changes += strings.ToLower(snapshotName(r.Network.Axis(), clearest.Snapshot))
	}
	switch len(r.Unusual) {
	case 0:
		return found + "; " + changes + "."
	case 1:
		return found + "; " + changes + "; one snapshot is unusual."
	}
	return fmt.Sprintf("%s; %s; %s snapshots are unusual.", found, changes, display.Format(len(r.Unusual)))
}

// recurs reports whether the network comes back to some state.
func (r *StatesResult) recurs() bool {
	return slices.ContainsFunc(r.States, func(s states.State) bool { return s.Visits > 1 })
}

// Card summarises the states and the changes, with the timeline.
func (r *StatesResult) Card() display.Figure {
	axis := r.Network.Axis()
	var periods []string
	for _, period := range r.Periods {
		periods = append(periods, axis.Format(period))
	}
	facts := []display.Fact{
		snapshotsFact(axis, r.Network.Len()),
		{Name: "States", Value: len(r.States)},
		{Name: "Lasting changes", Value: len(r.Changes)},
		{Name: "Unusual snapshots", Value: len(r.Unusual)},
		{Name: "Rhythms allowed for", Value: cmp.Or(strings.Join(periods, " and "), "none")},
	}
	parts := []display.Figure{r.Timeline()}
	if len(r.States) > 1 {
		parts = append(parts, r.StateTable())
	}
	if len(r.Changes) > 0 {
		parts = append(parts, r.ChangeTable())
	}
	return r.basis().card("States and changes", facts, parts...).Lead(r.Finding())
}

// Figures returns the unusual snapshots, and the mean network and the telling links of
// each of the first states.
func (r *StatesResult) Figures() []display.Figure {
	const mostShown = 6
	var figures []display.Figure
	if len(r.Unusual) > 0 {
		figures = append(figures, r.UnusualTable())
	}
	for k := 1; k <= min(len(r.States), mostShown) && len(r.States) > 1; k++ {
		figures = append(figures, r.MeanNetwork(k), r.DistinctLinks(k, listedLinks))
	}
	return figures
}

// JSON returns the object that "tnkit states --json" prints.
func (r *StatesResult) JSON() map[string]any {
	var changes, unusual []int
	for _, change := range r.Changes {
		changes = append(changes, change.Snapshot)
	}
	for _, odd := range r.Unusual {
		unusual = append(unusual, odd.Snapshot)
	}
	labels := make([]any, len(r.Labels))
	for t, state := range r.Labels {
		if state != states.NoState {
			labels[t] = state
		}
	}
	return r.basis().object(map[string]any{
		"states": labels, "state_count": len(r.States), "changes": changes, "unusual": unusual,
		"periods": r.Periods, "unit": r.Network.Axis().Unit.Plural(), "finding": r.Finding(),
		"nodes": r.Network.Nodes(), "snapshots": r.Network.Len(),
	})
}
