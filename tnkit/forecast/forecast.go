package forecast

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

const (
	// leastSnapshots gives the blends one snapshot to learn from and one to be tried on.
	leastSnapshots = 2
	// mostDefaultSteps bounds the forecast of one cycle that is made by default.
	mostDefaultSteps = 168
)

// Options configures [Fit].
type Options struct {
	// Steps is how many snapshots to forecast after the last. By default it is
	// HoldOut, or else one cycle of the strongest rhythm (168 snapshots at most), or else 1.
	Steps int
	// HoldOut scores the method on so many last snapshots, which it then forecasts
	// from the earlier ones alone. The forecast proper still uses all snapshots.
	HoldOut int
}

// Result is a forecast. It is safe for concurrent use, and its fields must not be changed.
type Result struct {
	// Network is the network that was given.
	Network *temporal.Network
	// Options are those of the fit, with Steps filled in.
	Options Options
	// Rhythms are those that the forecast follows.
	Rhythms []rhythm.Rhythm
	// Weekdays reports that it also tells the days of the week apart, though no weekly rhythm was found.
	Weekdays bool
	// TimeOfDay reports that it follows the time of day, though the record is too short to test for a daily rhythm.
	TimeOfDay bool
	// Links is the expected number of links at each step, those never seen before included.
	Links []float64
	// HoldOut scores the method on the snapshots held out. It is nil if there are none.
	HoldOut *Score
	doubt.Cautions

	model *model
}

// Fit forecasts the snapshots that follow a network's last. Weights may be negative.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Result, error) {
	switch {
	case net == nil:
		return nil, errors.New("a forecast needs a network")
	case net.Len() < leastSnapshots:
		return nil, fmt.Errorf("a forecast needs at least %d snapshots and the network has %d; use narrower bins",
			leastSnapshots, net.Len())
	case len(net.Links()) == 0:
		return nil, errors.New("the network has no links to forecast")
	case opts.Steps < 0 || opts.Steps > temporal.MaxSnapshots:
		return nil, fmt.Errorf("a forecast has 1 to %d steps, not %d", temporal.MaxSnapshots, opts.Steps)
	case opts.HoldOut < 0 || net.Len()-opts.HoldOut < leastSnapshots:
		return nil, fmt.Errorf("of %d snapshots, 0 to %d can be held out, not %d",
			net.Len(), net.Len()-leastSnapshots, opts.HoldOut)
	}
	rhythms, err := rhythmsOf(ctx, net, net.Len())
	if err != nil {
		return nil, err
	}
	r := &Result{Network: net, Options: opts, Rhythms: rhythms, Weekdays: assumesWeek(rhythms, net.Len(), net.Axis())}
	r.TimeOfDay = assumesDay(rhythms, net.Len(), net.Axis())
	r.Options.Steps = cmp.Or(opts.Steps, opts.HoldOut, min(cycleSnapshots(rhythms, net.Axis()), mostDefaultSteps), 1)
	if r.model, err = newModel(ctx, net, net.Len(), r.Options.Steps, rhythms); err != nil {
		return nil, err
	}
	r.Links = r.model.activity[net.Len():]
	if opts.HoldOut > 0 {
		if r.HoldOut, err = scoreModel(ctx, net, opts.HoldOut); err != nil {
			return nil, err
		}
		r.Cautions = r.HoldOut.Cautions()
	}
	r.addDoubts()
	return r, nil
}

func scoreModel(ctx context.Context, net *temporal.Network, holdOut int) (*Score, error) {
	known := net.Len() - holdOut
	rhythms, err := rhythmsOf(ctx, net, known)
	if err != nil {
		return nil, err
	}
	m, err := newModel(ctx, net, known, holdOut, rhythms)
	if err != nil {
		return nil, err
	}
	return evaluate(ctx, net, known, m.forecaster(), rhythms)
}

// rhythmsOf returns the rhythms of a network's first snapshots.
func rhythmsOf(ctx context.Context, net *temporal.Network, known int) ([]rhythm.Rhythm, error) {
	if known < net.Len() {
		var err error
		if net, err = net.Window(0, known); err != nil {
			return nil, err
		}
	}
	found, err := rhythm.Fit(ctx, net, rhythm.Options{})
	if err != nil {
		return nil, err
	}
	return found.Rhythms, nil
}

// cycleSnapshots returns the whole number of snapshots in a cycle of the strongest rhythm, or 0 if there is none.
func cycleSnapshots(rhythms []rhythm.Rhythm, axis temporal.Axis) int {
	if len(rhythms) == 0 {
		return 0
	}
	return int(math.Round(rhythms[0].Clock(axis, 2).Period / axis.Width()))
}

func (r *Result) addDoubts() {
	if r.Options.Steps > r.Network.Len() {
		doubt.Add(r, "beyond_record", "The forecast of %d snapshots is longer than the record of %d that it rests on.",
			r.Options.Steps, r.Network.Len())
	}
	axis := r.Network.Axis()
	if r.TimeOfDay {
		doubt.Add(r, "under_two_days", "The record is too short to test for a daily rhythm. "+
			"The forecast assumes one, and treats all days alike.")
	}
	if hasCalendar(r.Rhythms, rhythm.Day) && !spansWeek(r.Network.Len(), axis) {
		doubt.Add(r, "under_a_week", "The record is shorter than a week, so "+
			"the forecast treats all days alike, weekends too.")
	}
	if share := newLinkShare(snap.Of(r.Network)); share > 0.5 {
		doubt.Add(r, "mostly_new_links", "In the last quarter of the record, %.0f%% of the links "+
			"had not occurred before. The forecast names only links that have.", 100*share)
	}
}

// newLinkShare returns the share of first occurrences among the last quarter of all occurrences of links.
func newLinkShare(snapshots snap.Matrix) float64 {
	length, links := snapshots.Dims()
	left := 0
	for t := range length {
		left += snapshots.Count(t)
	}
	quarter, seen := left/4, make([]bool, links)
	var first, all float64
	var buffer snap.Buffer
	for t := range length {
		index, _ := snapshots.Row(t, &buffer)
		left -= len(index)
		for _, j := range index {
			if left < quarter {
				if all++; !seen[j] {
					first++
				}
			}
			seen[j] = true
		}
	}
	return first / max(all, 1)
}

// Step is the forecast of one snapshot.
type Step struct {
	// Number is 1 for the snapshot after the last.
	Number int
	// Chance and Weight have an entry for each of the network's links: the chance
	// that it occurs, and its expected weight, in which its absence counts as 0.
	Chance, Weight []float64
}

// All yields the steps in order. It computes each in turn, into the same slices.
func (r *Result) All() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		links, forecast := len(r.Network.Links()), r.model.forecaster()
		chance, weight := make([]float64, links), make([]float64, links)
		for step := range r.Options.Steps {
			forecast(step, chance, weight)
			if !yield(Step{step + 1, chance, weight}) {
				return
			}
		}
	}
}

// Chances returns the forecast as a network whose weights are the links' chances.
func (r *Result) Chances() (*temporal.Network, error) {
	return r.network("the chance of the link", func(s Step) []float64 { return s.Chance })
}

// Weights returns the forecast as a network of expected weights.
func (r *Result) Weights() (*temporal.Network, error) {
	return r.network("the expected weight", func(s Step) []float64 { return s.Weight })
}

func (r *Result) network(meaning string, pick func(Step) []float64) (*temporal.Network, error) {
	steps, links := r.Options.Steps, len(r.Network.Links())
	if err := limit.Memory(8*float64(steps)*float64(links), "the forecast", "forecast fewer steps"); err != nil {
		return nil, err
	}
	out := snap.NewDense(steps, links)
	for step := range r.All() {
		copy(out.Values(step.Number-1), pick(step))
	}
	provenance := r.Network.Provenance().Then("forecast")
	provenance.Weights = meaning
	future := r.Network.WithAxis(r.Network.Axis().Shift(r.Network.Len())).WithProvenance(provenance)
	return snap.With(future, out), nil
}
