package gof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/internal/text/settings"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/null"
	"github.com/tnkit/tnkit/tnkit/statistic"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Model draws one network, with r as its only source of chance. It is called
// from several goroutines at once.
//
// If the observation is a hybrid network and the model draws holdings with
// regions, each replicate is contracted around the observation's focal region.
type Model = null.Model

type (
	// Statistic measures a network; see package [statistic].
	Statistic = statistic.Statistic
	// Curve is a list of numbers that describes a network.
	Curve = statistic.Curve
)

// Options configures [Fit] and [Simulate].
type Options struct {
	// Replicates is the number of networks drawn from the model; 0 means 999.
	Replicates int
	// Seed selects the replicates.
	Seed uint64
	// Level is the chance of rejecting a true model; 0 means 0.05.
	Level float64
	// Statistics are tested together. The default is [statistic.Defaults].
	Statistics []Statistic
	// Name is what reports call the model.
	Name string `setting:"-"`
}

// The settings that zero [Options] stand for.
const (
	DefaultReplicates = 999
	DefaultLevel      = 0.05
)

const maxReplicates = 10_000_000

// settings describes the options that differ from their defaults.
func (o Options) settings() []string {
	if o.Replicates == DefaultReplicates {
		o.Replicates = 0
	}
	if o.Level == DefaultLevel {
		o.Level = 0
	}
	if fmt.Sprint(o.Statistics) == fmt.Sprint(statistic.Defaults()) || len(o.Statistics) == 0 {
		o.Statistics = nil
	}
	return settings.Of(o)
}

// Fit tests the model against the observed network. The replicates are computed
// in parallel, and only their curves are kept.
func Fit(ctx context.Context, observed *temporal.Network, model Model, opts Options) (*Result, error) {
	e, err := prepare(ctx, observed, model, opts)
	if err != nil {
		return nil, err
	}
	rows, err := e.replicate(ctx, 0, e.Replicates)
	if err != nil {
		return nil, err
	}
	return e.summarise(ctx, slices.Insert(rows, 0, e.observed))
}

// design is what a result needs besides the measurements. Each network is
// measured into a row, which holds its curves end to end.
type design struct {
	Model      string     `json:"model"`
	Replicates int        `json:"replicates"`
	Seed       uint64     `json:"seed"`
	Level      float64    `json:"level"`
	Statistics []string   `json:"statistics"`
	Curves     []shape    `json:"curves"`
	Snapshots  int        `json:"snapshots"`
	Axis       storedAxis `json:"axis"`

	// These say what was observed. Format 1 of a shard lacks them.
	Focal      string   `json:"focal,omitzero"`
	Input      string   `json:"input,omitzero"`
	Weights    string   `json:"weights,omitzero"`
	Settings   []string `json:"settings,omitzero"`
	Doubts     []string `json:"doubts,omitzero"`
	DoubtCodes []string `json:"doubt_codes,omitzero"`
}

type shape struct {
	Name   string `json:"name"`
	Length int    `json:"length"`
	Width  int    `json:"width"`
	Over   string `json:"over,omitzero"`
	First  int    `json:"first,omitzero"`
}

func (s shape) String() string { return fmt.Sprintf("{%s %d %d}", s.Name, s.Length, s.Width) }

func (d *design) check() error {
	switch {
	case d.Replicates < 1 || d.Replicates > maxReplicates:
		return fmt.Errorf("a test needs 1 to %d replicates, not %d", maxReplicates, d.Replicates)
	case !(d.Level > 0 && d.Level < 1):
		return fmt.Errorf("the level must lie between 0 and 1, as 0.05 does, not %g", d.Level)
	case len(d.Curves) == 0:
		return fmt.Errorf("the statistics %q have no curves for this network; "+
			"some need a hybrid network, and some a longer record", d.Statistics)
	case len(d.Doubts) != len(d.DoubtCodes):
		return errors.New("the doubts and their codes differ in number")
	}
	for _, c := range d.Curves {
		if c.Length < 1 || c.Length > math.MaxInt32 || c.Width < 0 || c.Length%max(c.Width, 1) != 0 {
			return fmt.Errorf("the curve %q has %d values and width %d; it needs one or more whole points",
				c.Name, c.Length, c.Width)
		}
	}
	return nil
}

func (d *design) rowLength() (length int) {
	for _, c := range d.Curves {
		length += c.Length
	}
	return length
}

func fitsMemory(rows, length int) error {
	const rankingBytes = 200 // for the depths and averages of a row
	bytes := float64(rows) * (8*float64(length) + rankingBytes)
	return limit.Memory(bytes, "the curves of the replicates", "use fewer replicates, snapshots or statistics")
}

// experiment measures the replicates of a design.
type experiment struct {
	design
	net        *temporal.Network
	model      Model
	statistics []Statistic
	catalogue  *catalogue
	curves     [][]Curve // the observation's, by statistic
	observed   []float64 // the same as a row
}

func prepare(ctx context.Context, net *temporal.Network, model Model, opts Options) (*experiment, error) {
	if net == nil || model == nil {
		return nil, errors.New("a test needs an observed network and a model")
	}
	from := net.Provenance()
	e := &experiment{net: net, model: model, statistics: opts.Statistics, design: design{
		Model: opts.Name, Seed: opts.Seed,
		Replicates: cmp.Or(opts.Replicates, DefaultReplicates), Level: cmp.Or(opts.Level, DefaultLevel),
		Snapshots: net.Len(), Axis: storedAxis(net.Axis()), Focal: hybrid.Focal(net),
		Input: from.Input, Weights: from.Weights, Settings: slices.Concat(from.Settings, opts.settings()),
		Doubts: from.Doubts, DoubtCodes: from.DoubtCodes,
	}}
	if len(e.statistics) == 0 {
		e.statistics = statistic.Defaults()
	}
	length := 0
	for _, s := range e.statistics {
		if s.Measure == nil {
			return nil, fmt.Errorf("the statistic %q has no function to measure with", s.Name)
		}
		curves, err := s.Measure(ctx, net)
		if err != nil {
			return nil, err
		}
		for _, c := range curves {
			length += len(c.Values)
		}
		// Even a shard is refused, since it is of no use if the whole cannot be merged.
		if err := fitsMemory(min(e.Replicates, maxReplicates), length); err != nil {
			return nil, err
		}
		e.Statistics, e.curves = append(e.Statistics, s.Name), append(e.curves, curves)
	}
	e.catalogue = newCatalogue(net)
	var err error
	if e.observed, e.Curves, err = e.join(e.curves); err != nil {
		return nil, err
	}
	return e, e.check()
}

func (e *experiment) measure(ctx context.Context, net *temporal.Network) (row []float64, shapes []shape, err error) {
	curves, order := make([][]Curve, len(e.statistics)), e.catalogue.order(net)
	for i, s := range e.statistics {
		if s.PerSnapshot && order != nil {
			curves[i] = reorder(e.curves[i], order)
		} else if curves[i], err = s.Measure(ctx, net); err != nil {
			return nil, nil, err
		}
	}
	return e.join(curves)
}

// join lays the curves of all statistics end to end.
func (e *experiment) join(curves [][]Curve) (row []float64, shapes []shape, err error) {
	row = make([]float64, 0, len(e.observed))
	for i, s := range e.statistics {
		for _, c := range curves[i] {
			if at := slices.IndexFunc(c.Values, func(v float64) bool { return math.IsInf(v, 0) }); at >= 0 {
				return nil, nil, fmt.Errorf("the curve %q is infinite at position %d; use NaN for an undefined value",
					c.Name, at)
			}
			row = append(row, c.Values...)
			shapes = append(shapes, shape{cmp.Or(c.Name, s.Name), len(c.Values), c.Width, c.Over, c.First})
		}
	}
	return row, shapes, nil
}

// replicate returns the rows of the replicates in [first, end).
func (e *experiment) replicate(ctx context.Context, first, end int) ([][]float64, error) {
	rows := make([][]float64, end-first)
	ctx, meter := progress.Start(ctx, len(rows))
	inner := parallel.Within(ctx, len(rows))
	return rows, parallel.For(ctx, len(rows), func(_, i int) error {
		defer meter.Add(1)
		var shapes []shape
		net, err := e.draw(inner, first+i)
		if err == nil {
			rows[i], shapes, err = e.measure(inner, net)
		}
		if err == nil && !slices.Equal(shapes, e.Curves) {
			err = fmt.Errorf("its curves, as name, length and width, are %v and the observation's are %v",
				shapes, e.Curves)
		}
		if err != nil {
			return fmt.Errorf("replicate %d: %w", first+i+1, err)
		}
		return nil
	})
}

func (e *experiment) draw(ctx context.Context, i int) (*temporal.Network, error) {
	// Generators use the streams of a seed from 0 up. Replicates use those from 2⁶³
	// up, so that none repeats an observation that was generated from the same seed.
	net, err := e.model(rng.New(e.Seed, 1<<63|uint64(i)))
	switch {
	case err != nil:
		return nil, err
	case net == nil:
		return nil, errors.New("the model returned no network")
	case net.Len() != e.net.Len():
		return nil, fmt.Errorf("the model drew %d snapshots and the observation has %d", net.Len(), e.net.Len())
	case net.Directed() != e.net.Directed():
		return nil, errors.New("the model's network and the observation must both be directed or both undirected")
	case hybrid.Is(net) == (e.Focal != ""):
		return net, nil
	case e.Focal == "":
		return nil, errors.New("the model drew a hybrid network and the observation is not one; contract it first")
	case !hybrid.HasRegions(net):
		return nil, errors.New("the observation is a hybrid network and the model's nodes have no regions; " +
			"see hybrid.Mark")
	}
	contraction, err := hybrid.NewContraction(net, hybrid.Options{Focal: e.Focal})
	if err != nil {
		return nil, err
	}
	return contraction.Apply(ctx, net)
}
