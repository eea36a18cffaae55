package chains

import (
	"context"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/events"
)

// Growth says how the mean outgoing chain grows as the end of the window moves on.
type Growth struct {
	// Times are evenly spaced ends of the window, themselves included in it.
	Times []events.Time
	// Observed is the mean chain at each of them.
	Observed []float64
	// Low and High are its extremes over the logs with shuffled times.
	Low, High []float64
	// Shuffles is the number of those logs.
	Shuffles int
	// Sample is the number of nodes in the mean: all, or in a large log a random
	// sample, the same for every curve.
	Sample int
}

const (
	// growthShuffles makes a log whose order plays no part the most extreme on one
	// side with chance 1/20.
	growthShuffles = 19
	growthPoints   = 200
	// growthCrossings bounds the arcs that the sweeps of one curve cross, which
	// keeps a curve under a tenth of a second.
	growthCrossings = 4_000_000
)

// Grow follows the growth of reach in the log, and in copies of it whose times are
// shuffled as by null.ShuffleTimes. Where the log lies below those, the order of its
// rows slows down whatever spreads along them.
func Grow(ctx context.Context, log *events.Log, opts Options, seed uint64) (*Growth, error) {
	observed, err := newGraph(log, opts)
	if err != nil {
		return nil, err
	}
	log = observed.log
	r := &Growth{Shuffles: growthShuffles}
	r.Sample = min(log.Nodes(), setSize*max(1, growthCrossings/(1+len(observed.arcs))))
	sampled := make([]bool, log.Nodes())
	for _, node := range rng.New(seed, 0).Perm(log.Nodes())[:r.Sample] {
		sampled[node] = true
	}
	first, last := log.At(0).Start, log.At(log.Len()-1).Start
	for k := range growthPoints {
		r.Times = append(r.Times, last-events.Time(float64(last-first)*float64(growthPoints-1-k)/(growthPoints-1)))
	}
	r.Times = slices.Compact(r.Times)

	curves, distinct := make([][]float64, 1+growthShuffles), log.Distinct()
	ctx, meter := progress.Start(ctx, len(curves))
	err = parallel.For(ctx, len(curves), func(_, i int) (err error) {
		defer meter.Add(1)
		g := observed
		if i > 0 {
			if g, err = observed.shuffled(distinct, rng.New(seed, uint64(i))); err != nil {
				return err
			}
		}
		curves[i], err = r.curve(parallel.Within(ctx, len(curves)), g, sampled)
		return err
	})
	if err != nil {
		return nil, err
	}
	r.Observed, r.Low, r.High = curves[0], slices.Clone(curves[1]), curves[1]
	for _, curve := range curves[2:] {
		for k, value := range curve {
			r.Low[k], r.High[k] = min(r.Low[k], value), max(r.High[k], value)
		}
	}
	return r, nil
}

// curve returns the mean chain of the sampled nodes at each of r.Times.
func (r *Growth) curve(ctx context.Context, g *graph, sampled []bool) ([]float64, error) {
	ends := make([]moment, len(r.Times))
	for k, end := range r.Times {
		later, _ := slices.BinarySearch(g.times, end+1)
		ends[k] = moment(2*later - 1)
	}
	plan, err := newSchedule(g, ends)
	if err != nil {
		return nil, err
	}
	sweeps, err := plan.sweepAll(ctx, func(node int32) bool { return sampled[node] }, func(*sweep, []sender) {})
	if err != nil {
		return nil, err
	}
	curve, pairs := make([]float64, len(r.Times)), 0
	for k := range curve {
		for _, s := range sweeps {
			pairs += s.gains[k]
		}
		curve[k] = float64(pairs) / float64(r.Sample)
	}
	return curve, nil
}
