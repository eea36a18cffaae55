package local

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/stream"
)

const (
	// liftRounding is the size up to which a weight or a singular value is taken for
	// rounding, when each observable has length 1. It leaves room for a condition number of 10⁵.
	liftRounding = 1e-11
	// closedResidual is the largest residual of an observable that the dictionary spans.
	closedResidual = 100 * liftRounding
)

// Observable is a named function of the state.
type Observable struct {
	Name string
	Of   func(x []float64) float64
}

// Dictionary is a list of observables: the coordinates of a lifted system.
type Dictionary []Observable

// At returns the lifted state: the value of every observable at x.
func (d Dictionary) At(x []float64) []float64 {
	values := make([]float64, len(d))
	for i, observable := range d {
		values[i] = observable.Of(x)
	}
	return values
}

// LiftOptions configures [Lift].
type LiftOptions struct {
	// Low and High bound every coordinate of the random states on which the
	// map is tried. If both are zero they are −1 and 1.
	Low, High float64
	Seed      uint64
}

// Lifted is a nonlinear map written as a linear system of observables.
type Lifted struct {
	// System has one vertex for each observable, under its name.
	System *System
	// Residuals holds, for each observable, the share of its next value that
	// no combination of the dictionary gives. All are near 1e-16 if the
	// dictionary spans a Koopman-invariant subspace.
	Residuals []float64
	// Cautions name the observables that leave the dictionary's span.
	doubt.Cautions
}

// Lift finds the matrix A for which d.At(step(x)) = A·d.At(x), by least squares
// on random states of the given dimension (Section 3.5; extended DMD). Weights
// that are only rounding become zero, so the dependency graph is the true one.
func Lift(step func(x []float64) []float64, dimension int, d Dictionary, opts LiftOptions) (*Lifted, error) {
	n := len(d)
	names := make([]string, n)
	for i, observable := range d {
		if observable.Of == nil || observable.Name == "" || slices.Contains(names[:i], observable.Name) {
			return nil, fmt.Errorf("observable %d (%q) needs a function and a name of its own", i, observable.Name)
		}
		names[i] = observable.Name
	}
	if n > maxDense {
		return nil, fmt.Errorf("%w: a dictionary has up to %d observables, not %d", limit.ErrTooLarge, maxDense, n)
	}
	if step == nil || dimension < 1 || n == 0 {
		return nil, errors.New("a lift needs a map, the dimension of its state and an observable at least")
	}
	before, after, err := observe(step, dimension, d, opts)
	if err != nil {
		return nil, err
	}
	scales, nextScales := unitColumns(before), unitColumns(after)
	weights, rank, err := linalg.LeastSquares(before, after, liftRounding)
	if err != nil {
		return nil, err
	}
	if rank < n {
		return nil, fmt.Errorf("the %d observables span only %d dimensions; "+
			"drop those that are combinations of others", n, rank)
	}
	linalg.MulAdd(after, -1, before, weights)
	result := &Lifted{Residuals: make([]float64, n)}
	for i := range n {
		result.Residuals[i] = mat.Norm(after.ColView(i), 2)
		if result.Residuals[i] > closedResidual {
			doubt.Add(result, "open_dictionary", "The dictionary misses %.3g%% of the next value of %s, so the linear "+
				"system is only an approximation.", 100*result.Residuals[i], names[i])
		}
	}
	result.System, err = assemble(n, func(add func(i, j int, v float64)) {
		for i := range n {
			for j := range n {
				if w := weights.At(j, i); math.Abs(w) > liftRounding {
					add(i, j, w*nextScales[i]/scales[j])
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	result.System.labels = names
	return result, nil
}

// observe returns the observables, in columns, at random states and one step later.
func observe(
	step func([]float64) []float64, dimension int, d Dictionary, opts LiftOptions,
) (before, after *mat.Dense, err error) {
	if opts.Low == 0 && opts.High == 0 {
		opts.Low, opts.High = -1, 1
	}
	if !(opts.Low < opts.High && dense.Finite(opts.High-opts.Low)) {
		return nil, nil, fmt.Errorf("the states need finite bounds with Low under High, not %g and %g",
			opts.Low, opts.High)
	}
	states := 4*len(d) + 200 // far more than there are weights in a row, so that a misfit shows
	before, after = mat.NewDense(states, len(d), nil), mat.NewDense(states, len(d), nil)
	random := rng.New(opts.Seed, stream.Probe)
	x := make([]float64, dimension)
	for k := range states {
		for i := range x {
			x[i] = opts.Low + (opts.High-opts.Low)*random.Float64()
		}
		next := step(slices.Clone(x))
		if len(next) != dimension {
			return nil, nil, fmt.Errorf("the map returned %d values for a state of %d", len(next), dimension)
		}
		before.SetRow(k, d.At(x))
		after.SetRow(k, d.At(next))
		for i := range d {
			if !dense.Finite(before.At(k, i)) || !dense.Finite(after.At(k, i)) {
				return nil, nil, fmt.Errorf("%s is not finite at the state %.3g or one step later; "+
					"set Low and High to where it is", d[i].Name, x)
			}
		}
	}
	return before, after, nil
}

// unitColumns scales the non-zero columns of a to length 1 and returns the
// lengths that they had.
func unitColumns(a *mat.Dense) []float64 {
	_, columns := a.Dims()
	lengths := make([]float64, columns)
	for j := range lengths {
		column := mat.Col(nil, j, a)
		if lengths[j] = floats.Norm(column, 2); lengths[j] > 0 {
			dense.Divide(column, lengths[j])
			a.SetCol(j, column)
		}
	}
	return lengths
}
