package watch

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/spread"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/walk"
)

// Options configures [Nodes].
type Options struct {
	// Focal keeps the table and the sentinels to the nodes of one region. Paths and
	// outbreaks still run through all nodes.
	Focal string
	// Sentinels is the number of sentinels to choose (10).
	Sentinels int
	// Transmission is the chance that a row infects. By default it is 1, so that an
	// outbreak fills its contact chain.
	Transmission float64
	// Recovery and Latency are as in [spread.Options].
	Recovery, Latency string
	// Strict requires each step of a path or an outbreak to be later than the last.
	Strict bool
	// Runs is the number of outbreaks. By default it is 20,000, or fewer where they
	// are so large that this would take over a second or so.
	Runs int
	// Seed selects the random numbers.
	Seed uint64
}

// Node holds the measures of one node. Rows from a node to itself are left out.
type Node struct {
	// Number is the node's number in the network.
	Number int32
	// Region is empty if the nodes have no regions.
	Region string
	// The degrees and chains are those of [chains.Result].
	InDegree, OutDegree, InChain, OutChain int
	// InVolume and OutVolume are the weights of its rows. In an undirected network
	// each row counts in both.
	InVolume, OutVolume float64
	// Mass is the mean over the snapshots of its probability in [walk.Fit]'s default
	// walk: on the hybrid network if there is a focal region. It is NaN if a weight
	// is negative.
	Mass float64
	// DaysActive counts the days on which it has a row, or the steps if times have no unit.
	DaysActive int
	// RegularPartners counts the nodes of other regions with which it has rows on
	// two days or more, and ImportPressure is the weight that it receives from
	// other regions. Both are 0 if the nodes have no regions.
	RegularPartners int
	ImportPressure  float64
}

// Volume returns the weight that the node sends and receives.
func (n Node) Volume() float64 { return n.InVolume + n.OutVolume }

// Result holds the measures of the nodes, and the sentinels.
type Result struct {
	// Log is the log that was given.
	Log *events.Log
	// Options are those that were given.
	Options Options
	// Focal is the focal region as the nodes spell it, or empty.
	Focal string
	// Nodes has the sentinels first, in the order of their choice, and then the other
	// nodes by descending volume.
	Nodes []Node
	// Sentinels scores the chosen nodes, and Busiest as many of the greatest volume,
	// on the same outbreaks.
	Sentinels, Busiest spread.Detection
	// Runs is the number of outbreaks that were simulated.
	Runs int
	doubt.Cautions
}

// Nodes measures the nodes of a network whose rows are in log, and chooses sentinels.
func Nodes(ctx context.Context, net *temporal.Network, log *events.Log, opts Options) (*Result, error) {
	return NodesWith(ctx, net, log, nil, opts)
}

// NodesWith is [Nodes] for a log whose chains may have been counted already. If reach is nil,
// or is that of other rows or other paths, they are counted anew.
func NodesWith(
	ctx context.Context, net *temporal.Network, log *events.Log, reach *chains.Result, opts Options,
) (*Result, error) {
	regions, err := regionsOf(net, log, opts.Focal != "")
	if err != nil {
		return nil, err
	}
	if paths := (chains.Options{Strict: opts.Strict}); reach == nil || reach.Log != log || reach.Options != paths {
		if reach, err = chains.Fit(ctx, log, paths); err != nil {
			return nil, err
		}
	}
	r := &Result{Log: log, Options: opts, Nodes: make([]Node, log.Nodes())}
	for i := range r.Nodes {
		r.Nodes[i] = Node{
			Number: int32(i), Region: regions[i], Mass: math.NaN(),
			InDegree: reach.InDegree[i], OutDegree: reach.OutDegree[i],
			InChain: reach.InChain[i], OutChain: reach.OutChain[i],
		}
	}
	r.countRows()
	if opts.Focal != "" {
		contracted, err := hybrid.Contract(ctx, net, hybrid.Options{Focal: opts.Focal, Unknown: unknownRegion})
		if err != nil {
			return nil, err
		}
		// The farms are the first nodes of a hybrid network, in their old order.
		net, r.Focal = contracted.Network, contracted.Focal
		r.Nodes = slices.DeleteFunc(r.Nodes, func(n Node) bool { return n.Region != r.Focal })
	}
	if hasNegativeWeight(log) {
		doubtSigns(r)
	} else if err := r.addMass(ctx, net); err != nil {
		return nil, err
	}
	if err := r.chooseSentinels(ctx); err != nil {
		return nil, err
	}
	return r, nil
}

// unknownRegion is the region of the nodes that have none, where others have one.
const unknownRegion = "unknown"

// regionsOf returns each node's region, or empty texts if there are none and none are needed.
func regionsOf(net *temporal.Network, log *events.Log, needed bool) ([]string, error) {
	switch {
	case net == nil || log == nil || net.Nodes() != log.Nodes():
		return nil, errors.New("a network and a log of the same nodes are needed")
	case needed || hybrid.HasRegions(net):
		return hybrid.Regions(net, unknownRegion)
	}
	return make([]string, net.Nodes()), nil
}

func hasNegativeWeight(log *events.Log) bool {
	return slices.ContainsFunc(log.Rows().Weight, func(w float64) bool { return w < 0 })
}

func doubtSigns(r doubt.Holder) {
	doubt.Add(r, "negative_weights", "Some weights are negative, so there is no π-mass, and volumes add up magnitudes.")
}

// countRows fills in the measures that are sums over the rows.
func (r *Result) countRows() {
	const never = math.MinInt64
	type partnership struct {
		firstDay int64
		regular  bool
	}
	partners := map[temporal.Link]partnership{}
	lastDay := slices.Repeat([]int64{never}, len(r.Nodes))
	clock, day, previous := r.Log.Clock(), int64(never), events.Time(never)
	for i := range r.Log.Len() {
		e := r.Log.At(i)
		if e.From == e.To {
			continue
		}
		if e.Start != previous {
			day, previous = dayOf(clock, e.Start), e.Start
		}
		endDay := day
		if e.End > e.Start {
			endDay = dayOf(clock, e.End-1)
		}
		from, to := &r.Nodes[e.From], &r.Nodes[e.To]
		send(from, to, math.Abs(e.Weight))
		if !r.Log.Directed() {
			send(to, from, math.Abs(e.Weight))
		}
		for _, node := range []*Node{from, to} {
			if counted := max(lastDay[node.Number], day-1); endDay > counted {
				lastDay[node.Number] = endDay
				node.DaysActive += int(endDay - counted)
			}
		}
		if from.Region == to.Region {
			continue
		}
		pair := temporal.Link{From: min(e.From, e.To), To: max(e.From, e.To)}
		known, met := partners[pair]
		if !met {
			known.firstDay = day
			partners[pair] = known
		}
		if !known.regular && known.firstDay != endDay {
			partners[pair] = partnership{regular: true}
			from.RegularPartners++
			to.RegularPartners++
		}
	}
}

func send(from, to *Node, weight float64) {
	from.OutVolume += weight
	to.InVolume += weight
	if from.Region != to.Region {
		to.ImportPressure += weight
	}
}

// dayOf numbers the calendar day of a time, or its step if times have no unit.
func dayOf(clock events.Clock, t events.Time) int64 {
	if clock.Dated() {
		const secondsPerDay = 24 * 60 * 60
		year, month, day := clock.Date(t).Date()
		return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
	}
	if clock.Unit == temporal.Steps {
		return int64(math.Floor(clock.In(t, temporal.Steps)))
	}
	return int64(math.Floor(clock.In(t, temporal.Day)))
}

// addMass gives entry i of Nodes the mean mass of the network's node i.
func (r *Result) addMass(ctx context.Context, net *temporal.Network) error {
	walked, err := walk.Fit(ctx, net, walk.Options{})
	if err != nil {
		return err
	}
	for i, mass := range walked.MeanPi()[:len(r.Nodes)] {
		r.Nodes[i].Mass = mass
	}
	return nil
}
