package states

import (
	"context"
	"slices"

	"github.com/tnkit/tnkit/tnkit/doubt"
)

const (
	// runLength snapshots are summed in a second search. The nearest end of such a run is
	// at most two snapshots from a change.
	runLength = 4
	// fewestRuns is the number of runs with links that the second search needs.
	fewestRuns = 30
)

// searchRuns looks again, in the sums of runs of snapshots, after the snapshots themselves
// showed nothing. A faint pattern that lasts stands out twice as far from the noise
// there. It overwrites the labels of the fine detector's rows, and returns the changes.
func (r *Result) searchRuns(ctx context.Context, fine *detector, labels []int) ([]Change, error) {
	if len(labels) < fewestRuns*runLength {
		return nil, nil
	}
	net, err := r.Network.Coarsen(runLength)
	if err != nil {
		return nil, err
	}
	_, times, _ := activityOf(net)
	if len(times) < fewestRuns { // signed weights have cancelled
		return nil, nil
	}
	var periods []float64
	for _, period := range fine.periods {
		if period >= 2*runLength {
			periods = append(periods, period/runLength)
		}
	}
	d, err := newDetector(ctx, net, times, periods)
	if err != nil {
		return nil, err
	}
	steps := d.linkSteps()
	coarse := Options{}.labels(d, steps)
	changes := d.linkChanges(steps, coarse)
	for n := range changes {
		changes[n].Snapshot *= runLength
	}
	for i, t := range fine.whole.times {
		labels[i] = coarse[min(d.whole.rowAt(t/runLength), len(coarse)-1)]
	}
	if byFirstRow(labels); slices.Max(labels) > 0 || len(changes) > 0 {
		doubt.Add(r, "faint", "The states and changes of links show only in sums of %d snapshots, "+
			"so their times are no finer than that.", runLength)
	}
	return changes, d.halves.err
}
