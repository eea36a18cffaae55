package dmd

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/gram"
	"github.com/tnkit/tnkit/internal/limit"
	"github.com/tnkit/tnkit/internal/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// ErrOverflow is wrapped by the error for a forecast that outgrows float64.
var ErrOverflow = errors.New("the forecast overflows")

// Reconstruct returns the fitted snapshots as the sum of the modes' terms, on
// top of whatever the centring took off. The result has a real weight for every
// snapshot and link, and is refused if that is too large.
func (r *Result) Reconstruct() (*temporal.Network, error) {
	out, err := r.render(r.Len(), r.shapes, r.dynamics, "the reconstruction", "decompose fewer nodes or snapshots")
	if err != nil {
		return nil, err
	}
	return r.Network.Derive(r.Network.Axis(), out), nil
}

// Forecast returns the snapshots that follow the fitted ones, by applying the
// fitted rule again and again to the last of them. Weights are real numbers and
// may be negative. At rank 0 every snapshot is the mean.
func (r *Result) Forecast(steps int) (*temporal.Network, error) {
	if steps < 1 || steps > temporal.MaxSnapshots {
		return nil, fmt.Errorf("a forecast has 1 to %d steps, not %d", temporal.MaxSnapshots, steps)
	}
	const what, remedy = "the forecast", "forecast fewer steps"
	if err := limit.Memory(8*float64(steps)*float64(r.Rank()+len(r.Network.Links())), what, remedy); err != nil {
		return nil, err
	}
	shapes, path := r.run(steps)
	out, err := r.render(steps, shapes, path, what, remedy)
	if err != nil {
		return nil, err
	}
	for i, w := range out.Data {
		if w-w != 0 {
			return nil, fmt.Errorf("%w at step %d, because a mode grows; %s", ErrOverflow, i/out.Links+1, remedy)
		}
	}
	return r.Network.Derive(r.Network.Axis().Shift(r.Len()), out), nil
}

// run applies the rule. It returns sums of snapshots, and their coefficients at
// each step: the images of U with the state, and the mean of S₂ with 1.
func (r *Result) run(steps int) (shapes, path *mat.Dense) {
	rank, first := r.Rank(), r.Options.Delays+1
	if rank == 0 {
		return nil, nil
	}
	shapes, path = mat.NewDense(r.Len(), rank+1, nil), mat.NewDense(steps, rank+1, nil)
	gram.Rows(shapes, first, r.Len()).Copy(r.rule.inverse)
	for t := first; t < r.Len() && r.Options.Centering == Affine; t++ {
		shapes.Set(t, rank, 1/float64(r.Len()-first))
	}
	copy(path.RawRowView(0), r.rule.states.RawRowView(r.Len()-first))
	for t := range steps {
		row := path.RawRowView(t)
		for i := 0; i < rank && t > 0; i++ {
			row[i] = floats.Dot(r.Operator.RawRowView(i), path.RawRowView(t - 1)[:rank]) + r.rule.drift[i]
		}
		row[rank] = 1
	}
	return shapes, path
}

// render adds sums of snapshots, with a row of coefficients per step, to the
// mean that the centring took off. Without sums it returns the mean.
func (r *Result) render(steps int, shapes, coefficients *mat.Dense, what, remedy string) (*snap.Dense, error) {
	base := r.data.Mean()
	if r.Options.Centering == None && shapes != nil {
		base = make([]float64, len(base))
	}
	out, err := gram.NewCanvas(steps, base, what, remedy)
	if err != nil || shapes == nil {
		return out.Dense, err
	}
	_, columns := shapes.Dims()
	for lo := 0; lo < columns; lo += r.data.Batch() {
		hi := min(lo+r.data.Batch(), columns)
		out.Add(gram.Columns(coefficients, lo, hi), r.data.Combine(gram.Columns(shapes, lo, hi)))
	}
	return out.Dense, nil
}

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
		index, weight := r.Network.Storage().Row(t, &buf)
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
	shapes, path := r.run(steps)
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
