package gof

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Result is the outcome of a test.
type Result struct {
	// Model is the name given in the options.
	Model string
	// Replicates, Seed and Level are the options that were used.
	Replicates int
	Seed       uint64
	Level      float64
	// P is the p-value of all curves together, and Rejected says that P ≤ Level.
	P        float64
	Rejected bool
	// Checks holds a comparison for each curve.
	Checks []Check
	// SpectralDistance is the mean over the snapshots of the distance between the
	// observed and the expected spectrum, or NaN if no spectrum was measured.
	SpectralDistance float64
	// Axis and Snapshots are those of the observation.
	Axis      temporal.Axis
	Snapshots int
	// Doubts says, in whole sentences, why the verdict may mislead.
	Doubts []string
}

// Check compares one observed curve with the replicates' curves.
type Check struct {
	Name string
	// Observed is the observation's curve and Mean that of the replicates.
	Observed, Mean []float64
	// Low and High are the global envelope: the range of all networks but the
	// most extreme share Level. The observation can leave an envelope only if the
	// model is rejected, and then it leaves or touches at least one.
	Low, High []float64
	// PointLow and PointHigh hold a share 1 − Level of the replicates at each
	// point by itself.
	PointLow, PointHigh []float64
	// Average is the curve's mean over its points. It is tested too, and has
	// its own part of the global envelope.
	Average struct{ Observed, Mean, Low, High float64 }
	// Deviation is the mean of |Observed − Mean|, over the points that have both.
	Deviation float64
	// Coverage is the share of those points that lie within the pointwise band.
	Coverage float64
	// Outside lists the points at which Observed leaves the global envelope.
	Outside []int
	// P is the p-value of a test of this curve alone. Of many curves, some have a
	// small one by chance.
	P float64
}

// Escapes reports whether the observed curve, or its average, leaves the global
// envelope.
func (c *Check) Escapes() bool {
	return len(c.Outside) > 0 || c.Average.Observed < c.Average.Low || c.Average.Observed > c.Average.High
}

// summarise makes the result of the rows of the observation and the replicates.
func (d *design) summarise(ctx context.Context, rows [][]float64) (*Result, error) {
	r := &Result{
		Model: d.Model, Replicates: d.Replicates, Seed: d.Seed, Level: d.Level, Checks: make([]Check, len(d.Curves)),
		SpectralDistance: math.NaN(), Axis: temporal.Axis(d.Axis), Snapshots: d.Snapshots,
	}
	samples, offsets, uses := make([]*sample, len(d.Curves)), []int{0}, map[string]int{}
	for c, shape := range d.Curves {
		offsets = append(offsets, offsets[c]+shape.Length)
		r.Checks[c].Name = shape.Name
		if uses[shape.Name]++; uses[shape.Name] > 1 {
			r.Checks[c].Name += fmt.Sprintf(" (%d)", uses[shape.Name])
		}
	}
	err := parallel.For(ctx, len(samples), func(_, c int) error {
		samples[c] = newSample(rows, offsets[c], d.Curves[c])
		return samples[c].rank(ctx, &r.Checks[c], d.Level)
	})
	if err != nil {
		return nil, err
	}
	overall := newDepths(len(rows))
	for _, s := range samples {
		for i, depth := range s.depths {
			overall[i].add(depth)
		}
	}
	p := pValues(overall)
	r.P, r.Rejected = p[0], p[0] <= d.Level

	var constant, undefined, lacking []string
	for c, s := range samples {
		check := &r.Checks[c]
		s.enclose(check, func(network int) bool { return p[network] > d.Level })
		check.score()
		switch {
		case math.IsNaN(check.P):
			undefined = append(undefined, check.Name)
		case !s.varies:
			constant = append(constant, check.Name)
		case s.lacking > 0:
			lacking = append(lacking, fmt.Sprintf("%s (%d of %d)", check.Name, s.lacking, len(check.Observed)))
		}
		if check.Name == spectralDistance {
			r.SpectralDistance = check.Average.Observed
		}
	}
	if len(undefined) == len(samples) {
		return nil, errors.New("nothing can be tested: no curve is defined at the same point for the observation and for a replicate")
	}
	if lacking != nil {
		r.doubt("Some points are not tested because the observation is undefined there, unlike most replicates: %s.", strings.Join(lacking, ", "))
	}
	if undefined != nil {
		r.doubt("These curves are undefined and test nothing: %s.", strings.Join(undefined, ", "))
	}
	if constant != nil {
		r.doubt("These curves are the same in the observation and in every replicate, and test nothing: %s.", strings.Join(constant, ", "))
	}
	if 1/float64(len(rows)) > d.Level {
		r.doubt("No model can be rejected at level %g with fewer than %.0f replicates.", d.Level, math.Ceil(1/d.Level)-1)
	} else if chance := 2 * math.Sqrt(d.Level*(1-d.Level)/float64(len(rows))); math.Abs(r.P-d.Level) < chance && r.P > slices.Min(p) {
		r.doubt("The p-value is so near the level that other replicates could change the verdict; use more of them.")
	}
	return r, nil
}

func (r *Result) doubt(format string, args ...any) {
	r.Doubts = append(r.Doubts, fmt.Sprintf(format, args...))
}

// score fills in the summaries of a check's curves.
func (c *Check) score() {
	points := 0.0
	for t, v := range c.Observed {
		if math.IsNaN(v) || math.IsNaN(c.Mean[t]) {
			continue
		}
		points++
		c.Deviation += math.Abs(v - c.Mean[t])
		if v >= c.PointLow[t] && v <= c.PointHigh[t] {
			c.Coverage++
		}
		if v < c.Low[t] || v > c.High[t] {
			c.Outside = append(c.Outside, t)
		}
	}
	c.Deviation, c.Coverage = c.Deviation/points, c.Coverage/points
	if points == 0 {
		c.P = math.NaN()
	}
}
