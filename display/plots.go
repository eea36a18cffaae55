package display

import (
	"cmp"
	"math"
	"math/cmplx"
)

// called gives a chart the name by which its description calls it.
func (f Figure) called(kind string) Figure {
	if c, ok := f.body.(*chart); ok {
		c.kind = kind
	}
	return f
}

// SpectrumOptions holds the settings of [Spectrum].
type SpectrumOptions struct {
	X, Y Axis
	// Cumulative adds the running total as a line.
	Cumulative bool
}

// Spectrum draws values, such as shares of energy, against their rank from 1
// on: as bars, or as marked points on a logarithmic axis. It is interactive.
func Spectrum(values []float64, opts SpectrumOptions) Figure {
	opts.X.Label = cmp.Or(opts.X.Label, "Mode")
	ranks, name := counting(1, len(values)), ""
	var total Layer
	if opts.Cumulative {
		sums, sum := make([]float64, len(values)), 0.0
		for i, v := range values {
			sum += v
			sums[i] = sum
		}
		name, total = "Each", Line{Name: "Cumulative", X: ranks, Y: sums, Markers: true}
	}
	var each Layer = Bars{Name: name, X: ranks, Y: values}
	if opts.X.Log || opts.Y.Log {
		each = Line{Name: name, X: ranks, Y: values, Markers: true}
	}
	return Plot(Axes{X: opts.X, Y: opts.Y}, each, total).called("Spectrum").Interactive()
}

// Eigenvalues is a set of points for [UnitCircle].
type Eigenvalues struct {
	Name   string
	Values []complex128
	// Labels are written beside the values where they fit, and shown on hover.
	Labels []string
	// Reference draws the set as rings, so that values that match it lie inside them.
	Reference bool
}

// UnitCircle draws sets of eigenvalues in the complex plane, with the unit circle.
func UnitCircle(sets ...Eigenvalues) Figure {
	const corners = 180
	ring := Line{Color: Gray, Width: 1, guide: true}
	for i := range corners + 1 {
		z := cmplx.Rect(1, 2*math.Pi*float64(i%corners)/corners)
		ring.X, ring.Y = append(ring.X, real(z)), append(ring.Y, imag(z))
	}
	layers := []Layer{ring}
	var references, others int
	for _, set := range sets {
		points := Points{Name: set.Name, Labels: set.Labels}
		for _, z := range set.Values {
			points.X, points.Y = append(points.X, real(z)), append(points.Y, imag(z))
		}
		if set.Reference {
			// Each further set of rings is larger, so that several can match. The first is black.
			points.Shape, points.Size = Ring, float64(12+4*(references%4))
			points.Color = SeriesColor(6 + references)
			references++
		} else {
			points.Shape = []Shape{Dot, Cross, Triangle, Diamond, Square}[others%5]
			others++
		}
		layers = append(layers, points)
	}
	plane := Axes{X: Axis{Label: "Re λ"}, Y: Axis{Label: "Im λ"}, Equal: true}
	return Plot(plane, layers...).called("Unit circle and eigenvalues in a plot")
}
