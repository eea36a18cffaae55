package states

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/numerics/kmeans"
	"github.com/tnkit/tnkit/internal/numerics/quantile"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// MostStates is the largest number of states.
const MostStates = 12

// NoState is the state of a snapshot that has no link.
const NoState = 0

// Options configures [Fit]. The zero value takes everything from the data.
type Options struct {
	// States sets the number of states, from 1 to [MostStates], whether or not the
	// data bear them out.
	States int
	// Periods are the rhythms that changes and unusual snapshots allow for, in the
	// unit of the time axis. By default they are those that package rhythm finds.
	Periods []float64
	// NoRhythm allows for no rhythm, so that a regular switch counts as a change.
	NoRhythm bool
}

func (o Options) check(net *temporal.Network) error {
	if o.States < 0 || o.States > MostStates {
		return fmt.Errorf("the number of states must be 1 to %d, not %d", MostStates, o.States)
	}
	if o.NoRhythm && len(o.Periods) > 0 {
		return errors.New("give periods or ask for no rhythm, not both")
	}
	width := net.Axis().Width()
	for _, period := range o.Periods {
		if longest := width * float64(net.Len()) / 2; !(period >= 2*width && period <= longest) {
			return fmt.Errorf("a period must be from two snapshots to half the record, so %g to %g %s, not %g",
				2*width, longest, net.Axis().Unit.Plural(), period)
		}
	}
	return nil
}

// State describes the snapshots that are in one state.
type State struct {
	// Snapshots is their number, and Visits the number of unbroken runs that they
	// form. Empty snapshots do not break a run.
	Snapshots, Visits int
	// Links is their mean number of links.
	Links float64
	// Separation is the distance to the nearest other state, in standard deviations
	// along the line between the two. It is NaN if there is no other.
	Separation float64
}

// Result holds a network's states, changes and unusual snapshots. It is safe for
// concurrent use, and its fields must not be changed.
type Result struct {
	// Network is the network that was analysed.
	Network *temporal.Network
	// Labels has the state of each snapshot, or [NoState]. States are numbered from 1
	// in the order in which they first occur.
	Labels []int
	// States describes state k at place k−1.
	States []State
	// Changes and Unusual are in order of time.
	Changes []Change
	Unusual []Unusual
	// Periods are the rhythms that were allowed for, in the unit of the time axis.
	Periods []float64
	doubt.Cautions
}

// Bytes at the peak for each entry of the snapshots, each snapshot with a link, each
// snapshot and each distinct link.
const entryBytes, rowBytes, snapshotBytes, linkBytes = 70, 3000, 120, 200

// Fit finds the states, the changes and the unusual snapshots of a network. Weights
// may be negative. Time and memory are proportional to the links in all snapshots
// plus the number of snapshots, and the result does not depend on chance.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Result, error) {
	if net == nil {
		return nil, errors.New("the search for states needs a network")
	}
	if err := opts.check(net); err != nil {
		return nil, err
	}
	activity, times, entries := activityOf(net)
	if len(times) == 0 {
		return nil, errors.New("the network has no links, so it has no states")
	}
	bytes := entryBytes*entries + rowBytes*len(times) + snapshotBytes*net.Len() + linkBytes*len(net.Links())
	if err := limit.Memory(float64(bytes), "the search for states", "use wider bins or fewer nodes"); err != nil {
		return nil, err
	}
	periods, err := opts.periods(ctx, net)
	if err != nil {
		return nil, err
	}
	d, err := newDetector(ctx, net, times, periods)
	if err != nil {
		return nil, err
	}
	r, whole := &Result{Network: net, Labels: make([]int, net.Len())}, d.whole
	steps := d.linkSteps()
	labels := byFirstRow(opts.labels(d, steps))
	changes := d.linkChanges(steps, labels)
	if opts.States == 0 && slices.Max(labels) == 0 && len(changes) == 0 {
		if changes, err = r.searchRuns(ctx, d, labels); err != nil {
			return nil, err
		}
	}
	steady := newScan(d.withoutRhythms(activity), poissonDeviation(activity.columns[0]))
	r.Changes, r.Unusual = d.withActivityChanges(changes, steady), d.unusual(activity, steady, labels)
	if err := cmp.Or(d.halves.err, ctx.Err()); err != nil {
		return nil, err
	}
	for _, period := range periods {
		r.Periods = append(r.Periods, period*net.Axis().Width())
	}
	r.describeStates(whole, labels)
	r.describeChanges()
	r.addDoubts(opts, whole)
	return r, nil
}

// activityOf returns log(1 + activity) of every snapshot, the snapshots that have any,
// and their number of links. The activity counts links, each by the square root of its
// weight over the mean of those roots.
func activityOf(net *temporal.Network) (activity series, times []int, entries int) {
	sums := make([]float64, net.Len())
	activity = series{counting(0, net.Len()), [][]float64{sums}, slices.Repeat([]float64{1}, net.Len())}
	var buf snap.Buffer
	for t := range sums {
		_, weights := snap.Of(net).Row(t, &buf)
		for _, w := range weights {
			sums[t] += math.Sqrt(math.Abs(w))
		}
		if sums[t] > 0 {
			times, entries = append(times, t), entries+len(weights)
		}
	}
	meanRoot := floats.Sum(sums) / float64(entries)
	for t, sum := range sums {
		sums[t] = math.Log1p(sum / meanRoot)
	}
	return activity, times, entries
}

// poissonDeviation returns the standard deviation of log(1 + n) for Poisson counts n
// of the typical size among those that are not 0.
func poissonDeviation(logs []float64) float64 {
	positive := slices.DeleteFunc(slices.Clone(logs), func(x float64) bool { return x == 0 })
	return math.Exp(-stat.Mean(positive, nil) / 2)
}

// fewestCycles is how often a period other than the day or the week must repeat to
// count as a rhythm. A few switches at even intervals are still changes.
const fewestCycles = 4

// periods returns the periods to allow for, in snapshots and ascending.
func (o Options) periods(ctx context.Context, net *temporal.Network) (periods []float64, err error) {
	axis := net.Axis()
	if o.NoRhythm || len(o.Periods) > 0 {
		periods = slices.Sorted(slices.Values(o.Periods))
		floats.Scale(1/axis.Width(), periods)
		return periods, nil
	}
	found, err := rhythm.Fit(ctx, net, rhythm.Options{})
	if err != nil {
		return nil, err
	}
	for _, r := range found.Rhythms {
		if period, ok := calendarPeriod(r, axis); ok {
			periods = append(periods, period/axis.Width())
		} else if fewestCycles*r.Snapshots <= float64(net.Len()) {
			periods = append(periods, r.Snapshots)
		}
	}
	slices.Sort(periods)
	return slices.Compact(periods), nil
}

// calendarPeriod returns the day or the week, in the axis's unit, if the rhythm's
// interval reaches within 1% of it.
func calendarPeriod(r rhythm.Rhythm, axis temporal.Axis) (period float64, ok bool) {
	const slack = 1.01
	for _, unit := range []temporal.Unit{temporal.Day, temporal.Week} {
		period = unit.Seconds() / axis.Unit.Seconds()
		if r.Low/slack <= period && period <= r.High*slack && !math.IsInf(period, 0) {
			return period, true
		}
	}
	return 0, false
}

// labels returns the state of each row, counted from 0 in any order.
func (o Options) labels(d *detector, steps []step) []int {
	whole := d.whole
	if o.States == 0 {
		return whole.assign(newSplitter(d).states(steps))
	}
	const thorough = 10 // runs of k-means, as scikit-learn long had by default
	points, weights := whole.points(whole.span(0, len(whole.times)))
	return kmeans.FitWeighted(points, weights, o.States, thorough, 0).Groups
}

// byFirstRow renumbers labels from 0 in the order in which they first occur.
func byFirstRow(labels []int) []int {
	var seen []int
	for i, label := range labels {
		if !slices.Contains(seen, label) {
			seen = append(seen, label)
		}
		labels[i] = slices.Index(seen, label)
	}
	return labels
}

func (r *Result) describeStates(whole *view, labels []int) {
	members := partition(whole.span(0, len(labels)), labels)
	r.States = make([]State, len(members))
	for i, label := range labels {
		t, state := whole.times[i], &r.States[label]
		r.Labels[t] = label + 1
		state.Links += float64(snap.Of(r.Network).Count(t))
		if i == 0 || labels[i-1] != label {
			state.Visits++
		}
	}
	for k, rows := range members {
		state := &r.States[k]
		state.Snapshots, state.Links, state.Separation = len(rows), state.Links/float64(len(rows)), math.NaN()
		for other := range members {
			if apart := whole.separation(rows, members[other]); other != k && !(apart >= state.Separation) {
				state.Separation = apart
			}
		}
	}
}

func (r *Result) describeChanges() {
	meanLinks := func(from, to int) (mean float64) {
		for t := from; t < to; t++ {
			mean += float64(snap.Of(r.Network).Count(t))
		}
		return mean / float64(to-from)
	}
	from := 0
	for n := range r.Changes {
		change, to := &r.Changes[n], r.Network.Len()
		if n+1 < len(r.Changes) {
			to = r.Changes[n+1].Snapshot
		}
		change.Before, change.After = meanLinks(from, change.Snapshot), meanLinks(change.Snapshot, to)
		from = change.Snapshot
	}
}

const (
	// With fewer than fewSnapshots snapshots, or a median of fewer than fewLinks links
	// in each, the halves can confirm only the clearest findings.
	fewSnapshots, fewLinks = 40, 8
	// Gaussian states that are clearSeparation apart are confused in 2% of snapshots.
	clearSeparation = 4.1
	// Two halves with two links each need fewNodes nodes.
	fewNodes = 6
)

func (r *Result) addDoubts(opts Options, whole *view) {
	counts := make([]float64, len(whole.times))
	for i := range counts {
		counts[i] = float64(whole.scaled.Count(i))
	}
	switch links := quantile.Median(counts); {
	case len(counts) < fewSnapshots:
		doubt.Add(r, "few_snapshots", "Only %d snapshots have links, so states and changes may be missed. "+
			"Use narrower bins.", len(counts))
	case r.Network.Nodes() < fewNodes:
		doubt.Add(r, "few_nodes", "A finding must show in two halves of the nodes, which %d nodes hardly allow. "+
			"Set the number of states (--states) to group the snapshots anyway.", r.Network.Nodes())
	case links < fewLinks:
		doubt.Add(r, "few_links", "Half of the snapshots have no more than %.0f links, so states and changes "+
			"may be missed. Use wider bins.", links)
	}
	axis := r.Network.Axis()
	days := float64(r.Network.Len()) * axis.Width() / rhythm.Day.Length(axis.Unit)
	if days >= 1 && days < 2 && len(r.Changes) > 0 && len(r.Periods) == 0 && !opts.NoRhythm {
		doubt.Add(r, "under_two_days", "The record is too short to allow for a daily rhythm, so a change may be "+
			"a morning, an evening or a break that comes every day.")
	}
	if opts.States > len(r.States) {
		doubt.Add(r, "fewer_states", "%d states were asked for, but the snapshots are of only %d kinds.",
			opts.States, len(r.States))
	} else if opts.States == 0 && len(r.States) == MostStates {
		doubt.Add(r, "most_states", "The search stops at %d states, and there may be more.", MostStates)
	}
	if slices.ContainsFunc(r.States, func(s State) bool { return s.Separation < clearSeparation }) {
		doubt.Add(r, "states_overlap", "Some states shade into each other, so snapshots near a border could "+
			"belong to either.")
	}
}
