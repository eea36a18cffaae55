package walk

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Kind selects a walk.
type Kind string

// The walks. Of several components of the largest size, the one with the
// greatest weight inside it is taken, and then the one with the first node.
const (
	// Teleport walks on all nodes. It restarts with probability Beta at each
	// step, and always at a dead end. It is the default.
	Teleport Kind = "teleport"
	// Component walks on the largest strong component, without the links that
	// leave it.
	Component Kind = "component"
	// Closed walks on the largest strong component that no link leaves.
	Closed Kind = "closed"
	// QuasiStationary is where walkers that have not yet left the largest strong
	// component are found. The NetSpectra simulator computes this.
	QuasiStationary Kind = "quasi-stationary"
)

// Options configures [Fit].
type Options struct {
	// Kind is the walk; the default is Teleport.
	Kind Kind
	// Beta is the probability of a restart, in (0, 1]; 0 means 0.15.
	Beta float64
	// Restart weighs, by label, the nodes at which the teleporting walk restarts.
	// By default all nodes are equally likely, those without links too.
	Restart map[string]float64
	// Unweighted makes all links of a node equally likely.
	Unweighted bool
	// SelfLoops lets the walk follow a link from a node to itself.
	SelfLoops bool
}

// Result holds a walk's distribution in every snapshot. It is undefined, and its
// values are NaN, in a snapshot without links and where the component has fewer
// than two nodes.
type Result struct {
	// Axis is the network's time axis.
	Axis temporal.Axis
	// Kind is the walk that was taken.
	Kind Kind
	// Farm and Region hold the mass on the farms and on the regions. They are NaN
	// throughout unless the network is hybrid.
	Farm, Region []float64
	// Leak is the probability that a move of the whole snapshot's walk, starting
	// from the distribution, leaves the component. It is 0 for Teleport and Closed.
	Leak []float64
	// Size is the number of nodes that the walk is on, or 0 where it is undefined.
	Size []int
	// Doubts says, in whole sentences, why the values may mislead.
	Doubts []string

	restart []float64
	days    []distribution
}

// distribution gives mass to some nodes, and rest × its restart probability to
// every other node.
type distribution struct {
	nodes           []int32
	mass            []float64
	rest, leak      float64
	tied, unsettled bool
}

// Pi returns each node's probability in snapshot t.
func (r *Result) Pi(t int) []float64 {
	day := r.days[t]
	if day.mass == nil {
		return slices.Repeat([]float64{math.NaN()}, len(r.restart))
	}
	pi := make([]float64, len(r.restart))
	for i, v := range r.restart {
		pi[i] = day.rest * v
	}
	for k, i := range day.nodes {
		pi[i] = day.mass[k]
	}
	return pi
}

// Fit finds the walk's distribution in every snapshot, to about 1e-11.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Result, error) {
	if net == nil {
		return nil, errors.New("a walk needs a network")
	}
	if err := opts.complete(); err != nil {
		return nil, err
	}
	restart, err := restartVector(net, opts.Restart)
	if err != nil {
		return nil, err
	}
	r := &Result{Axis: net.Axis(), Kind: opts.Kind, restart: restart, days: make([]distribution, net.Len())}
	ctx, meter := progress.Start(ctx, net.Len())
	err = parallel.For(ctx, net.Len(), func(_, t int) (err error) {
		defer meter.Add(1)
		w := walkers.Get().(*walker)
		defer walkers.Put(w)
		if err = w.load(net, t, opts); err != nil || len(w.moves) == 0 {
			return err
		}
		if opts.Kind == Teleport {
			r.days[t] = w.teleport(ctx, opts.Beta, restart)
		} else {
			r.days[t] = w.component(ctx, opts.Kind)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	r.summarise(hybrid.Farms(net))
	r.doubt()
	return r, nil
}

func (o *Options) complete() error {
	if o.Kind == "" {
		o.Kind = Teleport
	}
	switch kinds := []Kind{Teleport, Component, Closed, QuasiStationary}; {
	case !slices.Contains(kinds, o.Kind):
		return fmt.Errorf("the walk must be one of %q, not %q", kinds, o.Kind)
	case o.Kind != Teleport && (o.Beta != 0 || o.Restart != nil):
		return fmt.Errorf("the %s walk never restarts; beta and restart weights belong to the %s walk", o.Kind, Teleport)
	case !(o.Beta >= 0 && o.Beta <= 1):
		return fmt.Errorf("the restart probability beta must lie in (0, 1], not %g", o.Beta)
	case o.Beta == 0:
		o.Beta = 0.15
	}
	return nil
}

func restartVector(net *temporal.Network, weights map[string]float64) ([]float64, error) {
	restart := slices.Repeat([]float64{1 / float64(net.Nodes())}, net.Nodes())
	if weights == nil {
		return restart, nil
	}
	known := make(map[string]bool, len(weights))
	total := 0.0
	for i := range restart {
		w, given := weights[net.Label(i)]
		if !(w >= 0) {
			return nil, fmt.Errorf("node %q has restart weight %g; it must be 0 or more", net.Label(i), w)
		}
		if given {
			known[net.Label(i)] = true
		}
		restart[i], total = w, total+w
	}
	for label := range weights {
		if !known[label] {
			return nil, fmt.Errorf("the walk cannot restart at %q: the network has no such node", label)
		}
	}
	if total == 0 || math.IsInf(total, 0) {
		return nil, fmt.Errorf("the restart weights add up to %g; the sum must be positive and finite", total)
	}
	for i := range restart {
		restart[i] /= total
	}
	return restart, nil
}

func (r *Result) summarise(farm []bool) {
	undefined := slices.Repeat([]float64{math.NaN()}, len(r.days))
	r.Farm, r.Region, r.Leak, r.Size = undefined, slices.Clone(undefined), slices.Clone(undefined), make([]int, len(r.days))
	farmRestart := 0.0
	for i, is := range farm {
		if is {
			farmRestart += r.restart[i]
		}
	}
	for t, day := range r.days {
		if day.mass == nil {
			continue
		}
		r.Leak[t], r.Size[t] = day.leak, len(day.nodes)
		if r.Kind == Teleport {
			r.Size[t] = len(r.restart)
		}
		if farm == nil {
			continue
		}
		mass := day.rest * farmRestart
		for k, i := range day.nodes {
			if farm[i] {
				mass += day.mass[k] - day.rest*r.restart[i]
			}
		}
		r.Farm[t] = min(max(mass, 0), 1)
		r.Region[t] = 1 - r.Farm[t]
	}
}

func (r *Result) doubt() {
	report := func(format string, applies func(distribution) bool) {
		count := 0
		for _, day := range r.days {
			if applies(day) {
				count++
			}
		}
		if count > 0 {
			r.Doubts = append(r.Doubts, fmt.Sprintf(format, fmt.Sprintf("%d of %d snapshots", count, len(r.days))))
		}
	}
	lacking := map[Kind]string{Teleport: "no links", Closed: "no closed class of two or more nodes"}[r.Kind]
	if lacking == "" {
		lacking = "no strong component of two or more nodes"
	}
	report("The walk is undefined in %s, which have "+lacking+".", func(d distribution) bool { return d.mass == nil && !d.unsettled })
	report("The walk mixes too slowly to be solved in %s, and is left undefined there.", func(d distribution) bool { return d.unsettled })
	report("The largest strong component leaks in %s, so a walk on the whole snapshot would not stay in it.", func(d distribution) bool { return d.leak > 0 })
	report("Several components share the largest size in %s; the heaviest was taken.", func(d distribution) bool { return d.tied })
}
