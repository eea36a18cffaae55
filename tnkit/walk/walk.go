package walk

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Kind selects a walk.
type Kind string

// The walks. Of several components of the largest size, the one with the
// greatest weight inside it is taken, and then the one with the first node.
const (
	// Teleport restarts with probability Beta at each step, and always at a dead
	// end. With the restart vector v, π ∝ (I − (1 − β)Pᵀ)⁻¹v, where a dead end's row
	// of P is zero. It is the default.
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
	// UniformRestart makes the teleporting walk restart at all nodes alike, as the
	// post's does. The mass then counts idle farms too. By default it restarts at a
	// node in proportion to the weight that leaves it in that snapshot.
	UniformRestart bool
	// Restart weighs, by label, the nodes at which it restarts in every snapshot.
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
	// FarmShare is the farms' share of the weight that the walk follows, with half
	// of a link's weight for each end. A farm mass above it means that flows gather
	// on the farms. It is NaN without links, and unless the network is hybrid.
	FarmShare []float64
	// Leak is the probability that a move of the whole snapshot's walk, starting
	// from the distribution, leaves the component. It is 0 for Teleport and Closed.
	Leak []float64
	// Size is the number of nodes that the walk is on, or 0 where it is undefined.
	Size []int
	doubt.Cautions

	nodes   int
	restart []float64               // nil unless it is the same in every snapshot
	days    map[int32]*distribution // of the snapshots with links
}

// distribution gives mass to some nodes, and rest × its restart probability to
// every other node.
type distribution struct {
	nodes           []int32
	mass            []float64
	rest, leak      float64
	farmShare       float64
	tied, unsettled bool
}

// Pi returns each node's probability in snapshot t.
func (r *Result) Pi(t int) []float64 {
	if t < 0 || t >= len(r.Size) {
		panic(fmt.Sprintf("walk: there is no snapshot %d; they are numbered 0 to %d", t, len(r.Size)-1))
	}
	day := r.days[int32(t)]
	if day == nil || day.mass == nil {
		return undefined(r.nodes)
	}
	pi := make([]float64, r.nodes)
	for i, v := range r.restart {
		pi[i] = day.rest * v
	}
	for k, i := range day.nodes {
		pi[i] = day.mass[k]
	}
	return pi
}

// MeanPi returns each node's mean probability over the snapshots in which the walk
// is defined, and NaN if there are none. Its time is linear in the links.
func (r *Result) MeanPi() []float64 {
	mean := make([]float64, r.nodes)
	var defined, rest float64
	for _, t := range slices.Sorted(maps.Keys(r.days)) {
		day := r.days[t]
		if day.mass == nil {
			continue
		}
		defined++
		rest += day.rest
		for k, i := range day.nodes {
			mean[i] += day.mass[k]
			if r.restart != nil {
				mean[i] -= day.rest * r.restart[i] // which the last loop gives to every node
			}
		}
	}
	for i, chance := range r.restart {
		mean[i] += rest * chance
	}
	normalise(mean, defined)
	return mean
}

func undefined(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

// defaultBeta is the restart probability of the post, and the usual one of PageRank.
const defaultBeta = 0.15

// The size of a result: for each snapshot, and more for one that has links.
const snapshotBytes, dayBytes = 5 * 8, 160

// Fit finds the walk's distribution in every snapshot, to about 1e-11.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Result, error) {
	if net == nil {
		return nil, errors.New("a walk needs a network")
	}
	if err := opts.complete(); err != nil {
		return nil, err
	}
	restart, err := restartVector(net, opts)
	if err != nil {
		return nil, err
	}
	active := snap.Active(snap.Of(net))
	bytes := snapshotBytes*float64(net.Len()) + dayBytes*float64(len(active))
	if err := limit.Memory(bytes, "the walk", "use wider bins"); err != nil {
		return nil, err
	}
	farm, days := hybrid.Farms(net), make([]distribution, len(active))
	ctx, meter := progress.Start(ctx, len(active))
	err = parallel.For(ctx, len(active), func(_, k int) error {
		defer meter.Add(1)
		w := walkers.Get().(*walker)
		defer walkers.Put(w)
		if err := w.load(net, active[k], opts); err != nil {
			return err
		}
		share := w.share(farm)
		switch {
		case len(w.moves) == 0:
		case opts.Kind == Teleport:
			days[k] = w.teleport(ctx, opts.Beta, restart)
		default:
			days[k] = w.component(ctx, opts.Kind)
		}
		days[k].farmShare = share
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	r := &Result{Axis: net.Axis(), Kind: opts.Kind, nodes: net.Nodes(), restart: restart}
	r.days = make(map[int32]*distribution, len(active))
	for k, t := range active {
		r.days[int32(t)] = &days[k]
	}
	r.summarise(net.Len(), farm)
	r.addDoubts()
	return r, nil
}

func (o *Options) complete() error {
	if o.Kind == "" {
		o.Kind = Teleport
	}
	switch kinds := []Kind{Teleport, Component, Closed, QuasiStationary}; {
	case !slices.Contains(kinds, o.Kind):
		return fmt.Errorf("the walk must be one of %q, not %q", kinds, o.Kind)
	case o.Kind != Teleport && (o.Beta != 0 || o.Restart != nil || o.UniformRestart):
		return fmt.Errorf("the %s walk never restarts; beta and the restart belong to the %s walk", o.Kind, Teleport)
	case o.Restart != nil && o.UniformRestart:
		return errors.New("the walk restarts either uniformly or by the given weights, not both")
	case !(o.Beta >= 0 && o.Beta <= 1):
		return fmt.Errorf("the restart probability beta must lie in (0, 1], not %g", o.Beta)
	case o.Beta == 0:
		o.Beta = defaultBeta
	}
	return nil
}

// restartVector returns each node's chance of a restart, or nil if that follows
// each snapshot's weights.
func restartVector(net *temporal.Network, opts Options) ([]float64, error) {
	weights := opts.Restart
	if weights == nil && !opts.UniformRestart {
		return nil, nil
	}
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

func (r *Result) summarise(snapshots int, farm []bool) {
	r.Farm, r.Leak, r.Size = undefined(snapshots), undefined(snapshots), make([]int, snapshots)
	r.Region, r.FarmShare = r.Farm, r.Farm
	if farm != nil {
		r.Region, r.FarmShare = undefined(snapshots), undefined(snapshots)
	}
	for t, day := range r.days {
		r.FarmShare[t] = day.farmShare
		if day.mass == nil {
			continue
		}
		r.Leak[t], r.Size[t] = day.leak, len(day.nodes)
		if r.restart != nil {
			r.Size[t] = r.nodes
		}
	}
	if farm != nil {
		r.divideMass(farm)
	}
}

// divideMass fills in the mass on the farms and on the regions.
func (r *Result) divideMass(farm []bool) {
	farmRestart := 0.0
	for i, chance := range r.restart {
		if farm[i] {
			farmRestart += chance
		}
	}
	for t, day := range r.days {
		if day.mass == nil {
			continue
		}
		active, idleRestart := 0.0, farmRestart
		for k, i := range day.nodes {
			if farm[i] {
				active += day.mass[k]
			}
			if farm[i] && r.restart != nil {
				idleRestart -= r.restart[i]
			}
		}
		r.Farm[t] = min(max(active+day.rest*idleRestart, 0), 1)
		r.Region[t] = 1 - r.Farm[t]
	}
}

func (r *Result) addDoubts() {
	var solved, unsettled, leaking, tied int
	tally := func(count *int, applies bool) {
		if applies {
			*count++
		}
	}
	for _, day := range r.days {
		tally(&solved, day.mass != nil)
		tally(&unsettled, day.unsettled)
		tally(&leaking, day.leak > 0)
		tally(&tied, day.tied)
	}
	report := func(count int, code, format string) {
		if count > 0 {
			doubt.Add(r, code, format, fmt.Sprintf("%d of %d snapshots", count, len(r.Size)))
		}
	}
	lacking := "no strong component of two or more nodes"
	switch r.Kind {
	case Teleport:
		lacking = "no links between two nodes"
	case Closed:
		lacking = "no closed class of two or more nodes"
	}
	report(len(r.Size)-solved-unsettled, "walk_undefined", "The walk is undefined in %s, which have "+lacking+".")
	report(unsettled, "walk_unsettled", "The walk mixes too slowly to be solved in %s, and is left undefined there.")
	report(leaking, "walk_leaks",
		"The largest strong component leaks in %s, so a walk on the whole snapshot would not stay in it.")
	report(tied, "walk_tied", "Several components share the largest size in %s; the heaviest was taken.")
}
