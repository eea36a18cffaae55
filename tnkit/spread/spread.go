package spread

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/tnkit/tnkit/internal/numerics/quantile"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/events"
)

// Result holds simulated outbreaks.
type Result struct {
	// Log holds the rows of the window.
	Log *events.Log
	// Options are those that were given.
	Options Options
	// Start is when the nodes in Options.From are infected. Without such nodes, each
	// run has its own start.
	Start events.Time
	// Outcome is that of the outbreaks without control.
	Outcome
	// Controlled is that of the same outbreaks with the closures and the standstill.
	// It is nil if there are none.
	Controlled *Outcome
	doubt.Cautions
}

// Outcome summarises the runs of one scenario.
type Outcome struct {
	// Sizes counts the nodes that each run infects, its seeds included.
	Sizes []int
	// Probability is the share of the runs that infect each node.
	Probability []float64
	// Delay is the median time from the start of a run to each node's infection, over
	// the runs that infect it. It is −1 for a node that none does.
	Delay []events.Time

	model     *model
	outbreaks []outbreak
}

// Simulate runs the outbreaks, in parallel.
func Simulate(ctx context.Context, log *events.Log, opts Options) (*Result, error) {
	m, err := newModel(log, opts)
	if err != nil {
		return nil, err
	}
	measures, err := m.control(opts)
	if err != nil {
		return nil, err
	}
	r := &Result{Log: m.log, Options: opts, Start: m.origin + events.Time(m.seedTime)}
	scenarios := 1
	if opts.controlled() {
		scenarios, r.Controlled = 2, new(Outcome)
	}
	ctx, meter := progress.Start(ctx, scenarios*m.runs)
	if r.Outcome, err = m.simulate(ctx, noControl, meter); err == nil && opts.controlled() {
		*r.Controlled, err = m.simulate(ctx, measures, meter)
	}
	if err != nil {
		return nil, err
	}
	if opts.Transmission == 0 {
		doubt.Add(r, "no_transmission", "The chance of transmission is 0, so nothing spreads. Set Transmission.")
	}
	if len(m.seeds) > 0 && !slices.ContainsFunc(m.seeds, func(node int32) bool { return len(m.of(node)) > 0 }) {
		doubt.Add(r, "seed_sends_nothing", "No row in the window leads from a seed to another node.")
	}
	if log.Lasting() && opts.Transmission < 1 {
		doubt.Add(r, "one_chance_per_link", "A lasting link has one chance to transmit, however long it lasts.")
	}
	return r, nil
}

// simulate runs one scenario.
func (m *model) simulate(ctx context.Context, c control, meter *progress.Meter) (Outcome, error) {
	const bytesPerRun = 112
	const remedy = "use fewer runs"
	if err := limit.Memory(bytesPerRun*float64(m.runs), "the outbreaks", remedy); err != nil {
		return Outcome{}, err
	}
	o := Outcome{model: m, outbreaks: make([]outbreak, m.runs), Sizes: make([]int, m.runs)}
	runners := make([]*runner, parallel.Workers(m.runs))
	var infections atomic.Int64
	err := parallel.For(ctx, m.runs, func(worker, i int) error {
		if runners[worker] == nil {
			runners[worker] = newRunner(m, c)
		}
		o.outbreaks[i] = runners[worker].run(i)
		o.Sizes[i] = len(o.outbreaks[i].nodes)
		meter.Add(1)
		// The outbreaks so far are in memory already, and their medians need some more.
		bytes := bytesPerDelay * float64(infections.Add(int64(o.Sizes[i]))) / medianPasses
		return limit.Memory(bytes, fmt.Sprintf("the first %d outbreaks", i+1), remedy)
	})
	if err == nil {
		err = o.summariseNodes(ctx, int(infections.Load()))
	}
	return o, err
}

// The median of a node's delays needs a copy of them. The nodes are taken in about
// medianPasses passes over the runs, so that the copies take less memory than the runs.
// Up to fewDelays of them, which are 8 MB, are copied at once.
const medianPasses, fewDelays, bytesPerDelay = 6, 1 << 20, 8

func (o *Outcome) summariseNodes(ctx context.Context, infections int) error {
	n := o.model.log.Nodes()
	counts := make([]int, n)
	for _, run := range o.outbreaks {
		for _, node := range run.nodes {
			counts[node]++
		}
	}
	o.Probability, o.Delay = make([]float64, n), slices.Repeat([]events.Time{-1}, n)
	room := make([]float64, max(min(infections, fewDelays), infections/medianPasses+slices.Max(counts)))
	var delays [][]float64
	for first := 0; first < n; first += len(delays) {
		delays = delays[:0]
		for node, free := first, room; node < n && counts[node] <= len(free); node++ {
			delays, free = append(delays, free[:0:counts[node]]), free[counts[node]:]
		}
		for _, run := range o.outbreaks {
			for delay, nodes := range run.byDelay() {
				for _, node := range nodes {
					if k := int(node) - first; uint(k) < uint(len(delays)) {
						delays[k] = append(delays[k], delay)
					}
				}
			}
		}
		err := parallel.For(ctx, len(delays), func(_, k int) error {
			if times := delays[k]; len(times) > 0 {
				o.Probability[first+k] = float64(len(times)) / float64(len(o.outbreaks))
				o.Delay[first+k] = events.Time(math.Round(quantile.Select(times, (len(times)-1)/2)))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
