package watch

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
	"github.com/tnkit/tnkit/internal/text/natural"
	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/walk"
)

// RegionsOptions configures [Regions].
type RegionsOptions struct {
	// Strict requires each step of a path to be later than the one before.
	Strict bool
}

// Region describes one region as the focal one.
type Region struct {
	Code     string
	Holdings int
	// Within, Imports and Exports are the weights of the rows inside it, into it and
	// out of it. In an undirected network a row across its border counts in the last two.
	Within, Imports, Exports float64
	// Share is its holdings' share of all weight, each end of a row counting half.
	Share float64
	// Mass is the mean π-mass on its holdings in its hybrid network. It is NaN if a
	// weight is negative.
	Mass float64
	// Pairs counts the ordered pairs of its holdings that a path joins, truly and in
	// its hybrid network.
	Pairs chains.Cost
}

// ImportPressure returns the weight that the region imports for each of its holdings.
func (r Region) ImportPressure() float64 { return r.Imports / float64(r.Holdings) }

// Comparison holds all regions, in the order of their codes.
type Comparison struct {
	// Log is the log that was given.
	Log *events.Log
	// Options are those that were given.
	Options RegionsOptions
	Regions []Region
	doubt.Cautions
}

// Regions takes each region in turn as the focal one, in a network whose rows are in log.
func Regions(ctx context.Context, net *temporal.Network, log *events.Log, opts RegionsOptions) (*Comparison, error) {
	regions, err := regionsOf(net, log, true)
	if err != nil {
		return nil, err
	}
	codes := slices.Compact(slices.SortedFunc(slices.Values(regions), natural.Compare))
	c := &Comparison{Log: log, Options: opts, Regions: make([]Region, len(codes))}
	home := make([]*Region, len(regions))
	for i, code := range regions {
		k, _ := slices.BinarySearchFunc(codes, code, natural.Compare)
		home[i] = &c.Regions[k]
		home[i].Code = code
		home[i].Holdings++
	}
	c.addWeights(home)
	if k := slices.Index(codes, unknownRegion); k >= 0 {
		doubt.Add(c, "unknown_region", "%d holdings have no region, and count as one named %q.",
			c.Regions[k].Holdings, unknownRegion)
	}
	costs, err := chains.Contraction(ctx, log, regions, codes, chains.Options{Strict: opts.Strict})
	if err != nil {
		return nil, err
	}
	for k, cost := range costs {
		c.Regions[k].Pairs, c.Regions[k].Mass = cost, math.NaN()
	}
	if hasNegativeWeight(log) {
		doubtSigns(c)
	} else if err := c.addMasses(ctx, net); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Comparison) addMasses(ctx context.Context, net *temporal.Network) error {
	ctx, meter := progress.Start(ctx, len(c.Regions))
	inner := parallel.Within(ctx, len(c.Regions))
	return parallel.For(ctx, len(c.Regions), func(_, k int) error {
		defer meter.Add(1)
		region := &c.Regions[k]
		contracted, err := hybrid.Contract(inner, net, hybrid.Options{Focal: region.Code, Unknown: unknownRegion})
		if err != nil {
			return err
		}
		walked, err := walk.Fit(inner, contracted.Network, walk.Options{})
		if err == nil {
			region.Mass = floats.Sum(walked.MeanPi()[:region.Holdings])
		}
		return err
	})
}

func (c *Comparison) addWeights(home []*Region) {
	total := 0.0
	for i := range c.Log.Len() {
		e := c.Log.At(i)
		from, to, weight := home[e.From], home[e.To], math.Abs(e.Weight)
		total += weight
		from.Share += weight / 2
		to.Share += weight / 2
		if from == to {
			from.Within += weight
			continue
		}
		from.Exports += weight
		to.Imports += weight
		if !c.Log.Directed() {
			from.Imports += weight
			to.Exports += weight
		}
	}
	for k := range c.Regions {
		c.Regions[k].Share /= total
	}
}
