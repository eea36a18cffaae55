package gof

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/doubt"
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
	// Reason says how the observation departs from a rejected model, as a clause
	// that can follow "because". It is empty if the model is not rejected.
	Reason string
	// Checks holds a comparison for each curve.
	Checks []Check
	// Axis and Snapshots are those of the observation.
	Axis      temporal.Axis
	Snapshots int
	// Focal is the observation's focal region, if it is hybrid.
	Focal string
	// Provenance is the observation's, with the test's own settings at the end.
	Provenance temporal.Provenance
	// Cautions are the doubts about the load and then those about the verdict.
	doubt.Cautions
}

// Check compares one observed curve with the replicates' curves.
type Check struct {
	Name string
	// Over and First say what the points belong to, as in [statistic.Curve].
	Over  string
	First int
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
func (c *Check) Escapes() bool { return len(c.Outside) > 0 || c.AverageEscapes() }

// AverageEscapes reports whether the observed average leaves the global envelope.
func (c *Check) AverageEscapes() bool {
	return c.Average.Observed < c.Average.Low || c.Average.Observed > c.Average.High
}

// summarise makes the result of the rows of the observation and the replicates.
func (d *design) summarise(ctx context.Context, rows [][]float64) (*Result, error) {
	r := &Result{
		Model: d.Model, Replicates: d.Replicates, Seed: d.Seed, Level: d.Level,
		Checks: make([]Check, len(d.Curves)), Axis: temporal.Axis(d.Axis), Snapshots: d.Snapshots, Focal: d.Focal,
		Cautions: doubt.Cautions{Doubts: d.Doubts, DoubtCodes: d.DoubtCodes},
	}
	r.Provenance = temporal.Provenance{Input: d.Input, Weights: d.Weights, Settings: d.Settings, Cautions: r.Cautions}
	samples, offsets, uses := make([]*sample, len(d.Curves)), []int{0}, map[string]int{}
	for c, shape := range d.Curves {
		offsets = append(offsets, offsets[c]+shape.Length)
		r.Checks[c] = Check{Name: shape.Name, Over: shape.Over, First: shape.First}
		uses[shape.Name]++
		if uses[shape.Name] > 1 {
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

	for c, s := range samples {
		s.enclose(&r.Checks[c], func(network int) bool { return p[network] > d.Level })
		r.Checks[c].score()
	}
	if !slices.ContainsFunc(r.Checks, func(c Check) bool { return !math.IsNaN(c.P) }) {
		return nil, errors.New("nothing can be tested: " +
			"no curve is defined at the same point for the observation and for a replicate")
	}
	if r.Rejected {
		r.Reason = r.reason(samples)
	}
	r.doubtCurves(samples)
	r.doubtVerdict(slices.Min(p))
	return r, nil
}

// doubtCurves names the curves that test nothing, or not all of their points.
func (r *Result) doubtCurves(samples []*sample) {
	var constant, undefined, lacking []string
	for c, s := range samples {
		switch check := r.Checks[c]; {
		case math.IsNaN(check.P):
			undefined = append(undefined, check.Name)
		case !s.varies:
			constant = append(constant, check.Name)
		case s.lacking > 0:
			lacking = append(lacking, fmt.Sprintf("%s (%d of %d)", check.Name, s.lacking, len(check.Observed)))
		}
	}
	report := func(names []string, code, format string) {
		if names != nil {
			doubt.Add(r, code, format, strings.Join(names, ", "))
		}
	}
	report(lacking, "points_untested",
		"Some points are not tested because the observation is undefined there, unlike most replicates: %s.")
	report(undefined, "curves_undefined", "These curves are undefined and test nothing: %s.")
	report(constant, "curves_constant",
		"These curves are the same in the observation and in every replicate, and test nothing: %s.")
}

// doubtVerdict says when there are too few replicates. least is the smallest
// p-value of any network, which no observation could have gone below.
func (r *Result) doubtVerdict(least float64) {
	networks := float64(r.Replicates + 1)
	standardError := math.Sqrt(r.Level * (1 - r.Level) / networks) // of a p-value at the level
	switch {
	case 1/networks > r.Level:
		doubt.Add(r, "few_replicates",
			"No model can be rejected at level %g with fewer than %.0f replicates.", r.Level, math.Ceil(1/r.Level)-1)
	case math.Abs(r.P-r.Level) < 2*standardError && r.P > least:
		doubt.Add(r, "near_level",
			"The p-value is so near the level that other replicates could change the verdict; use more of them.")
	}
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
