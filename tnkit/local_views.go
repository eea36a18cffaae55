package tnkit

import (
	"fmt"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/local"
)

const (
	// mostSeries is the number of series that a figure draws unless it is told which.
	mostSeries = 6
	// mostRings is the length of a series up to which predictions are drawn as rings.
	mostRings = 150
)

// Card summarises the model. It leaves out what the fit cannot support.
func (r *LocalResult) Card() display.Figure {
	facts := []display.Fact{
		{Name: "Samples", Value: len(r.Series)},
		{Name: "Order", Value: r.Order()},
		determinedFact(r.Spectrum),
		{Name: "Relative residual", Value: r.Residual},
	}
	if !math.IsNaN(r.Trace()) {
		facts = append(facts,
			display.Fact{Name: "Trace", Value: r.Trace()}, display.Fact{Name: "Determinant", Value: r.Determinant()})
	}
	if symmetry := r.Bipartite(); symmetry != local.Undecided {
		facts = append(facts, display.Fact{Name: "Bipartite", Value: symmetry.String()})
	}
	return basis{r.Input, r.options, r.Cautions}.card("Local delay embedding", facts,
		r.Circle(), r.Scree(), r.Table().Title("Eigenvalues")).Lead(r.Finding())
}

// Card summarises the model.
func (r *LocalBlockResult) Card() display.Figure {
	series, samples := r.Series.Dims()
	return basis{r.Input, r.options, r.Cautions}.card("Block delay embedding", []display.Fact{
		{Name: "Series", Value: series},
		{Name: "Samples", Value: samples},
		{Name: "Delays", Value: r.Delays()},
		determinedFact(r.Spectrum),
		{Name: "Relative residual", Value: r.Residual},
	}, r.Circle(), r.Scree(), r.Table().Title("Eigenvalues")).Lead(r.Finding())
}

func determinedFact(s local.Spectrum) display.Fact {
	determined, _ := splitEigenvalues(s)
	count := fmt.Sprintf("%d of %d", len(determined), len(s.Eigenvalues))
	return display.Fact{Name: "Eigenvalues determined", Value: count}
}

func splitEigenvalues(s local.Spectrum) (determined, loose []complex128) {
	for i, value := range s.Eigenvalues {
		if s.Determined[i] {
			determined = append(determined, value)
		} else {
			loose = append(loose, value)
		}
	}
	return determined, loose
}

// Circle draws the eigenvalues in the complex plane, inside rings for the true
// ones if those are given.
func (r *LocalResult) Circle(truth ...complex128) display.Figure {
	return localCircle(r.Spectrum, truth)
}

// Circle is like [LocalResult.Circle].
func (r *LocalBlockResult) Circle(truth ...complex128) display.Figure {
	return localCircle(r.Spectrum, truth)
}

func localCircle(s local.Spectrum, truth []complex128) display.Figure {
	determined, loose := splitEigenvalues(s)
	var sets []display.Eigenvalues
	for _, set := range []display.Eigenvalues{
		{Name: "True", Values: truth, Reference: true},
		{Name: "Determined", Values: determined},
		{Name: "Not determined", Values: loose},
	} {
		if len(set.Values) > 0 {
			sets = append(sets, set)
		}
	}
	return display.UnitCircle(sets...).Title("Local eigenvalues")
}

// Scree draws the singular values of the Hankel matrix, whose drop gives the order.
func (r *LocalResult) Scree() display.Figure { return localScree(r.Spectrum) }

// Scree is like [LocalResult.Scree].
func (r *LocalBlockResult) Scree() display.Figure { return localScree(r.Spectrum) }

func localScree(s local.Spectrum) display.Figure {
	return display.Spectrum(s.SingularValues, display.SpectrumOptions{
		X: display.Axis{Label: "Index"}, Y: display.Axis{Label: "Singular value, relative to the first", Log: true},
	}).Title("Hankel matrix")
}

// Table lists the eigenvalues with their periods, their errors and the vertex's components.
func (r *LocalResult) Table() display.Figure { return localTable(r.Spectrum, r.Components) }

// Table lists the eigenvalues with their periods and errors.
func (r *LocalBlockResult) Table() display.Figure { return localTable(r.Spectrum, nil) }

func localTable(s local.Spectrum, components []complex128) display.Figure {
	header := []string{"Eigenvalue", "Modulus", "Period (steps)", "Error", "Determined"}
	if components != nil {
		header = append(header, "Component")
	}
	keys := []string{"eigenvalue", "modulus", "period", "error", "determined", "component"}
	rows, periods := make([][]any, len(s.Eigenvalues)), s.Periods()
	for i, value := range s.Eigenvalues {
		rows[i] = []any{value, cmplx.Abs(value), periods[i], s.Errors[i], s.Determined[i]}
		if components != nil {
			rows[i] = append(rows[i], components[i])
		}
	}
	return display.Table(header, rows).Keys(keys[:len(header)]...)
}

// Forecast draws the series and so many predicted steps, over the true series if
// that is given. The true series starts at step 0 too.
func (r *LocalResult) Forecast(steps int, truth ...float64) display.Figure {
	next, err := r.Predict(steps)
	if err != nil {
		return display.Failure(err)
	}
	n := len(r.Series)
	known := display.Line{Name: "Samples", Y: r.Series, Color: display.Blue, Markers: true}
	if len(truth) > 0 {
		known.Name, known.Y = "True series", truth[:min(len(truth), n+steps)]
	}
	x := stepsFrom(n, steps)
	var predicted display.Layer = display.Points{Name: "Prediction", X: x, Y: next, Color: display.Red,
		Shape: display.Ring}
	if n+steps > mostRings || len(truth) == 0 {
		predicted = display.Line{
			Name: "Prediction", X: x, Y: next, Color: display.Red, Dashed: len(truth) > 0, Markers: true,
		}
	}
	last := display.VLine{Name: "Last fitted sample", X: float64(n) - 1}
	return display.Plot(seriesAxes, known, predicted, last).Title("Local prediction")
}

// Forecast draws the first six series and so many predicted steps of each.
func (r *LocalBlockResult) Forecast(steps int) display.Figure {
	next, err := r.Predict(steps)
	if err != nil {
		return display.Failure(err)
	}
	series, n := r.Series.Dims()
	layers := []display.Layer{display.VLine{Name: "Last fitted sample", X: float64(n) - 1}}
	for i := range min(series, mostSeries) {
		color, known := display.SeriesColor(i), r.Series.RawRowView(i)
		predicted := append([]float64{known[n-1]}, next.RawRowView(i)...)
		layers = append(layers, display.Line{Name: fmt.Sprint("Series ", i+1), Y: known, Color: color},
			display.Line{X: stepsFrom(n-1, steps+1), Y: predicted, Color: color, Dashed: true})
	}
	return display.Plot(seriesAxes, layers...).Title("Block prediction")
}

// stepsFrom returns count whole numbers from first on.
func stepsFrom(first, count int) []float64 {
	return floats.Span(make([]float64, count+1), float64(first), float64(first+count))[:count]
}

// Eigenvector draws the component of eigenvalue k, counted from 1, that each
// vertex finds in its own row of states.
func (r *LocalResult) Eigenvector(k int, states *mat.Dense) display.Figure {
	if k < 1 || k > r.Order() {
		return display.Failure(fmt.Errorf("there is no eigenvalue %d; they count from 1 to %d", k, r.Order()))
	}
	if states == nil {
		return display.Failure(errNoSystem)
	}
	n, _ := states.Dims()
	re := display.Bars{Name: "Real part", X: stepsFrom(1, n)}
	im := display.Bars{Name: "Imaginary part", X: re.X}
	for v := range n {
		components, err := r.ComponentsOf(states.RawRowView(v))
		if err != nil {
			return display.Failure(err)
		}
		re.Y, im.Y = append(re.Y, real(components[k-1])), append(im.Y, imag(components[k-1]))
	}
	layers := []display.Layer{re, im}
	if imag(r.Eigenvalues[k-1]) == 0 {
		layers = []display.Layer{display.Bars{X: re.X, Y: re.Y}}
	}
	return display.Plot(componentAxes, layers...).Title("Eigenvector for λ = " + display.Format(r.Eigenvalues[k-1]))
}
