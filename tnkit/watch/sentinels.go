package watch

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/spread"
)

const (
	defaultSentinels = 10
	// A first pilotRuns outbreaks show what one costs. The default is then as many as
	// look at exposureBudget rows, about a second's work, up to mostRuns.
	pilotRuns      = 200
	mostRuns       = 20_000
	exposureBudget = 1e8
	// exposuresPerInfection is the cost of recording an infection, in rows looked at.
	exposuresPerInfection = 30
	// fewOutbreaks is the number below which a share's standard error can pass 5 points.
	fewOutbreaks = 100
)

// chooseSentinels simulates outbreaks from random senders, chooses sentinels among
// Nodes, and puts those in order.
func (r *Result) chooseSentinels(ctx context.Context) error {
	o := r.Options
	if o.Sentinels < 0 {
		return fmt.Errorf("the number of sentinels must be positive, not %d", o.Sentinels)
	}
	model := spread.Options{
		Transmission: cmp.Or(o.Transmission, 1), Recovery: o.Recovery, Latency: o.Latency,
		Strict: o.Strict, Seed: o.Seed, Runs: cmp.Or(o.Runs, pilotRuns),
	}
	outbreaks, err := spread.Simulate(ctx, r.Log, model)
	if err == nil && o.Runs == 0 {
		cost := outbreaks.Size().Mean * (exposuresPerInfection + 2*float64(r.Log.Len())/float64(r.Log.Nodes()))
		if runs := int(min(exposureBudget/cost, mostRuns)); runs > pilotRuns {
			model.Runs = runs
			outbreaks, err = spread.Simulate(ctx, r.Log, model)
		}
	}
	if err != nil {
		return err
	}
	slices.SortStableFunc(r.Nodes, func(a, b Node) int { return cmp.Compare(b.Volume(), a.Volume()) })
	candidates := make([]int32, len(r.Nodes))
	for i, node := range r.Nodes {
		candidates[i] = node.Number
	}
	r.Runs, r.Sentinels = model.Runs, outbreaks.Sentinels(cmp.Or(o.Sentinels, defaultSentinels), candidates)
	chosen := r.Sentinels.Nodes
	r.Busiest = outbreaks.Score(candidates[:len(chosen)], candidates)
	rank := slices.Repeat([]int{len(chosen)}, r.Log.Nodes())
	for k, node := range chosen {
		rank[node] = k
	}
	slices.SortStableFunc(r.Nodes, func(a, b Node) int { return cmp.Compare(rank[a.Number], rank[b.Number]) })
	if scored := r.Sentinels.Outbreaks; scored < fewOutbreaks {
		doubt.Add(r, "few_outbreaks", "Only %d outbreaks were left to score the sentinels on. Raise Runs.", scored)
	}
	return nil
}
