package forecast

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// A Forecaster fills in, for each of a network's links at a step counted from 0,
// a number that is higher the likelier the link is, and its weight. It is called
// for the steps in order, and then for all of them again.
type Forecaster func(step int, likelihood, weight []float64)

// noLinks is the name of the empty forecast.
const noLinks = "no links"

// Score compares a forecast and five baselines with the snapshots held out.
type Score struct {
	// Model is the forecast that was scored.
	Model Errors
	// Empty has no links. Last repeats the last known snapshot, and Period the last
	// known cycle of the strongest rhythm; without a rhythm its numbers are NaN.
	// Mean has each link's mean weight, and ranks links by how often they occurred.
	// Seen has every link that has occurred, with its mean weight when it did.
	Empty, Last, Period, Mean, Seen Errors
	// TotalWeight is the sum of the link weights in each snapshot of the forecast.
	TotalWeight []float64
}

// Errors measures one forecast.
type Errors struct {
	// Name is what a sentence calls it, as in "the last snapshot".
	Name string
	// Steps has the norm of the difference from the true adjacency matrix at each
	// step, or NaN once the forecast overflows. RMS is their root mean square.
	Steps []float64
	RMS   float64
	// AveragePrecision is the area under the curve of precision against recall, over
	// all steps and all links that ever occur in the network, with equal ranks taken
	// together. It is NaN if the snapshots held out have no link.
	AveragePrecision float64
}

// Baselines returns the five baselines.
func (s *Score) Baselines() []Errors { return []Errors{s.Empty, s.Last, s.Period, s.Mean, s.Seen} }

// Evaluate scores a forecast of a network's last holdOut snapshots.
func Evaluate(ctx context.Context, net *temporal.Network, holdOut int, forecast Forecaster) (*Score, error) {
	if holdOut < 1 || holdOut >= net.Len() {
		return nil, fmt.Errorf("of %d snapshots, 1 to %d can be held out, not %d", net.Len(), net.Len()-1, holdOut)
	}
	rhythms, err := rhythmsOf(ctx, net, net.Len()-holdOut)
	if err != nil {
		return nil, err
	}
	return evaluate(ctx, net, net.Len()-holdOut, forecast, rhythms)
}

func evaluate(
	ctx context.Context, net *temporal.Network, known int, model Forecaster, rhythms []rhythm.Rhythm,
) (*Score, error) {
	j := newJudge(net, known)
	s := &Score{TotalWeight: make([]float64, j.steps)}
	totalled := func(step int, likelihood, weight []float64) {
		model(step, likelihood, weight)
		s.TotalWeight[step] = defined(floats.Sum(weight))
	}
	counts, sums := j.totals()
	period := cycleSnapshots(rhythms, net.Axis())
	for _, c := range []struct {
		errors   *Errors
		name     string
		cycle    int
		forecast Forecaster
	}{
		{&s.Model, "the forecast", j.steps, totalled},
		{&s.Empty, noLinks, 1, func(int, []float64, []float64) {}},
		{&s.Last, "the last snapshot", 1, j.repeat(1)},
		{&s.Period, "one period ago", period, j.repeat(period)},
		{&s.Mean, "the mean", 1, func(_ int, likelihood, weight []float64) {
			copy(likelihood, counts)
			floats.ScaleTo(weight, 1/float64(known), sums)
		}},
		{&s.Seen, "every link seen", 1, func(_ int, likelihood, weight []float64) {
			for link, count := range counts {
				likelihood[link], weight[link] = min(count, 1), sums[link]/max(count, 1)
			}
		}},
	} {
		*c.errors = Errors{RMS: math.NaN(), AveragePrecision: math.NaN()}
		if c.cycle > 0 {
			var err error
			if *c.errors, err = j.measure(ctx, c.forecast, c.cycle); err != nil {
				return nil, err
			}
		}
		c.errors.Name = c.name
	}
	return s, nil
}

// defined turns an infinity into NaN.
func defined(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.NaN()
	}
	return x
}

// judge holds the truth.
type judge struct {
	snapshots    snap.Matrix
	known, steps int
	// entries is how many entries of the adjacency matrix each link fills.
	entries []float64
}

func newJudge(net *temporal.Network, known int) *judge {
	j := &judge{snapshots: snap.Of(net), known: known, steps: net.Len() - known}
	j.entries = slices.Repeat([]float64{1}, len(net.Links()))
	for k, link := range net.Links() {
		if !net.Directed() && link.From != link.To {
			j.entries[k] = 2
		}
	}
	return j
}

// totals returns how often each link occurs in the known snapshots, and the sum of its weights.
func (j *judge) totals() (counts, sums []float64) {
	counts, sums = make([]float64, len(j.entries)), make([]float64, len(j.entries))
	var buffer snap.Buffer
	for t := range j.known {
		index, weights := j.snapshots.Row(t, &buffer)
		for e, link := range index {
			counts[link]++
			sums[link] += weights[e]
		}
	}
	return counts, sums
}

// repeat returns the forecast that goes through the last known snapshots again.
func (j *judge) repeat(snapshots int) Forecaster {
	var buffer snap.Buffer
	return func(step int, likelihood, weight []float64) {
		clear(likelihood)
		clear(weight)
		index, weights := j.snapshots.Row(j.known-snapshots+step, &buffer)
		for e, link := range index {
			likelihood[link], weight[link] = 1, weights[e]
		}
	}
}

// measure scores a forecast that repeats after so many steps. It holds one step
// at a time: a first pass finds the ranks of the true links, and a second counts
// the forecasts above each of them.
func (j *judge) measure(ctx context.Context, forecast Forecaster, cycle int) (Errors, error) {
	likelihood, weight := make([]float64, len(j.entries)), make([]float64, len(j.entries))
	e := Errors{Steps: make([]float64, j.steps)}
	var hits []float64
	var buffer snap.Buffer
	cycle = min(cycle, j.steps)
	for first := range cycle {
		if err := ctx.Err(); err != nil {
			return e, err
		}
		forecast(first, likelihood, weight)
		for step := first; step < j.steps; step += cycle {
			index, truth := j.snapshots.Row(j.known+step, &buffer)
			e.Steps[step] = defined(j.distance(weight, index, truth))
			for _, link := range index {
				hits = append(hits, likelihood[link])
			}
		}
	}
	e.RMS = defined(floats.Norm(e.Steps, 2) / math.Sqrt(float64(j.steps)))
	if e.AveragePrecision = math.NaN(); len(hits) == 0 || math.IsNaN(e.RMS) {
		return e, nil
	}
	curve := newPrecisionCurve(hits)
	for first := range cycle {
		if err := ctx.Err(); err != nil {
			return e, err
		}
		forecast(first, likelihood, weight)
		curve.count(likelihood, (j.steps-first+cycle-1)/cycle)
	}
	e.AveragePrecision = curve.area()
	return e, nil
}

// distance returns the norm of the difference between forecast weights and a snapshot.
func (j *judge) distance(weight []float64, index []int32, truth []float64) float64 {
	sum := 0.0
	for link, w := range weight {
		if len(index) > 0 && int(index[0]) == link {
			w, index, truth = w-truth[0], index[1:], truth[1:]
		}
		sum += j.entries[link] * w * w
	}
	return math.Sqrt(sum)
}
