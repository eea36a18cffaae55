package dmd

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// Score compares a forecast, and two that need no model, with the snapshots held out.
type Score struct {
	// Model is the decomposition's forecast, Last repeats the last fitted
	// snapshot, and Mean repeats the mean of the fitted snapshots.
	Model, Last, Mean Errors
	// TotalWeight is the sum of the link weights in each snapshot of the model's forecast.
	TotalWeight []float64
}

// Errors measures a forecast by the norm of its difference from the true adjacency matrix.
type Errors struct {
	// Steps has the norm at each step, or NaN once the forecast overflows.
	Steps []float64
	// RMS is their root mean square.
	RMS float64
}

// Skill returns the share of the better baseline's squared error that the model
// removes. It is 1 for a perfect forecast, and 0 or less for a useless one.
func (s *Score) Skill() float64 {
	ratio := s.Model.RMS / min(s.Last.RMS, s.Mean.RMS)
	return defined(1 - ratio*ratio)
}

// defined turns an infinity into NaN.
func defined(x float64) float64 { return x + (x - x) }

func (r *Result) score(ctx context.Context) (*Score, error) {
	steps, links := r.Options.HoldOut, len(r.Network.Links())
	var buf snap.Buffer
	load := func(t int, weights []float64) []float64 {
		clear(weights)
		index, weight := snap.Of(r.Network).Row(t, &buf)
		for e, j := range index {
			weights[j] = weight[e]
		}
		return weights
	}
	last, truth := load(r.Len()-1, make([]float64, links)), make([]float64, links)
	record := func(e *Errors, forecast []float64) {
		sum := 0.0
		for j, w := range truth {
			sum += r.data.Multiplicity(j) * (w - forecast[j]) * (w - forecast[j])
		}
		e.Steps = append(e.Steps, defined(math.Sqrt(sum)))
	}

	s := new(Score)
	shapes, path := r.ahead(steps)
	batch := max(1, 1<<24/links)
	for lo := 0; lo < steps; lo += batch {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n, part := min(batch, steps-lo), path
		if path != nil {
			part = gram.Rows(path, lo, lo+n)
		}
		forecast, err := r.render(n, shapes, part, "the forecast", "hold out fewer snapshots")
		if err != nil {
			return nil, err
		}
		for t := range n {
			load(r.Len()+lo+t, truth)
			record(&s.Model, forecast.Values(t))
			record(&s.Last, last)
			record(&s.Mean, r.data.Mean())
			s.TotalWeight = append(s.TotalWeight, defined(floats.Sum(forecast.Values(t))))
		}
	}
	for _, e := range []*Errors{&s.Model, &s.Last, &s.Mean} {
		e.RMS = floats.Norm(e.Steps, 2) / math.Sqrt(float64(steps))
	}
	return s, nil
}
