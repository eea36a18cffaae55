package dmd

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// ErrOverflow is wrapped by the error for a forecast that outgrows float64.
var ErrOverflow = errors.New("the forecast overflows")

// Reconstruct returns the fitted snapshots as the sum of the modes' terms, on
// top of whatever the centring took off. The result has a real weight for every
// snapshot and link, and is refused if that is too large.
func (r *Result) Reconstruct() (*temporal.Network, error) {
	const what, remedy = "the reconstruction", "decompose fewer nodes or snapshots"
	if err := r.roomFor(r.Len(), what, remedy); err != nil {
		return nil, err
	}
	shapes, path := r.shapes, r.dynamics()
	if r.defective {
		shapes, path = r.replay()
	}
	out, err := r.render(r.Len(), shapes, path, what, remedy)
	if err != nil {
		return nil, err
	}
	return snap.With(r.Network, out), nil
}

// Forecast returns the snapshots that follow the fitted ones, by applying the
// fitted rule again and again to the last of them. Weights are real numbers and
// may be negative. At rank 0 every snapshot is the mean.
func (r *Result) Forecast(steps int) (*temporal.Network, error) {
	if steps < 1 || steps > temporal.MaxSnapshots {
		return nil, fmt.Errorf("a forecast has 1 to %d steps, not %d", temporal.MaxSnapshots, steps)
	}
	const what, remedy = "the forecast", "forecast fewer steps"
	if err := r.roomFor(steps, what, remedy); err != nil {
		return nil, err
	}
	shapes, path := r.ahead(steps)
	out, err := r.render(steps, shapes, path, what, remedy)
	if err != nil {
		return nil, err
	}
	for i, w := range out.Data {
		if math.IsNaN(w) || math.IsInf(w, 0) {
			return nil, fmt.Errorf("%w at step %d, because a mode grows; %s", ErrOverflow, i/out.Links+1, remedy)
		}
	}
	return snap.With(r.Network.WithAxis(r.Network.Axis().Shift(r.Len())), out), nil
}

// roomFor refuses so many snapshots if they would not fit with their coefficients.
func (r *Result) roomFor(steps int, what, remedy string) error {
	return limit.Memory(8*float64(steps)*float64(r.Rank()+len(r.Network.Links())), what, remedy)
}

// ahead returns the forecast as sums of snapshots, and their coefficients at
// each step. Both are nil at rank 0.
func (r *Result) ahead(steps int) (shapes *gram.Runs, path *mat.Dense) {
	if r.rule == nil {
		return nil, nil
	}
	last, _ := r.rule.inverse.Dims()
	return r.run(last, steps, r.Options.Delays)
}

// run applies the rule from one of the states on, and follows one of the stacked
// snapshots, 0 being the earliest. It returns sums of snapshots, and their
// coefficients at each step: the images of U with the state, and the mean of S₂ with 1.
func (r *Result) run(state, steps, stacked int) (shapes *gram.Runs, path *mat.Dense) {
	n, rank := r.rule.inverse.Dims()
	share := 0.0
	if r.Options.Centering == Affine {
		share = 1 / float64(n)
	}
	shapes, path = r.rule.inverse.Placed(stacked+1, r.Len(), share), mat.NewDense(steps, rank+1, nil)
	copy(path.RawRowView(0), r.rule.states.Row(state))
	for t := range steps {
		row := path.RawRowView(t)
		for i := 0; i < rank && t > 0; i++ {
			row[i] = floats.Dot(r.Operator.RawRowView(i), path.RawRowView(t - 1)[:rank]) + r.rule.drift[i]
		}
		row[rank] = 1
	}
	return shapes, path
}

// replay returns the first snapshot, and the rest as the rule makes them of it.
func (r *Result) replay() (shapes *gram.Runs, path *mat.Dense) {
	m := r.Len()
	later, steps := r.run(0, m-1, 0)
	first := mat.NewDense(m, 1, nil)
	first.Set(0, 0, 1)
	sums, path := new(mat.Dense), new(mat.Dense)
	path.Augment(first, gram.Placed(steps, 1, m))
	sums.Augment(first, later.Dense())
	return gram.EveryRow(sums), path
}

// checkDefect looks at a rule that is exact although its modes do not add up to
// the data. That happens when it has too few eigenvectors, as for a polynomial
// trend. The reconstruction is then the replay, if that is better.
func (r *Result) checkDefect() {
	// A repeated eigenvalue is computed to only half the digits of a simple one, so the
	// residuals that count as exact here are larger than elsewhere.
	const exactFit, nearlyExact, muchBetter = 1e-6, 1e-4, 10
	inexact := slices.ContainsFunc(r.Modes, func(m Mode) bool { return m.Residual > nearlyExact })
	if r.RelativeError < exactFit || r.free() < 1 || inexact {
		return
	}
	shapes, path := r.replay()
	withSnapshots, mutual := r.data.Products(shapes)
	var misfit mat.Dense
	misfit.Scale(-2, withSnapshots.Dense())
	linalg.MulAdd(&misfit, 1, path, mutual)
	misfit.MulElem(&misfit, path)
	relative := math.Sqrt(max(0, 1+mat.Sum(&misfit)/floats.Sum(r.data.Norms())))
	if relative < min(r.RelativeError/muchBetter, nearlyExact) {
		r.RelativeError, r.defective = relative, true
	}
}

// render adds sums of snapshots, with a row of coefficients per step in path, to the
// mean that the centring took off. Without sums it returns the mean.
func (r *Result) render(steps int, shapes *gram.Runs, path *mat.Dense, what, remedy string) (*snap.Dense, error) {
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
		out.Add(gram.Columns(path, lo, hi), r.data.Combine(shapes.Columns(lo, hi)))
	}
	return out.Dense, nil
}
