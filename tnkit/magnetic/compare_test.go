package magnetic_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/magnetic"
)

func TestDensityIsASumOfReflectedGaussians(t *testing.T) {
	r := &magnetic.Result{Values: [][]float64{{0, 0.03, 1.2345, 2}, {}}}
	for _, opts := range []magnetic.DensityOptions{{Bandwidth: 0.05}, {Points: 2001, Bandwidth: 0.3}} {
		points, density, err := r.Density(opts)
		if err != nil {
			t.Fatal(err)
		}
		want := make([]float64, len(points))
		for i, x := range points {
			for _, v := range r.Values[0] {
				g := distuv.Normal{Mu: v, Sigma: opts.Bandwidth}
				want[i] += (g.Prob(x) + g.Prob(-x) + g.Prob(4-x)) / 4
			}
		}
		testutil.Close(t, "density", density.RawRowView(0), want, 1e-9)
		testutil.Close(t, "area, and an empty snapshot",
			[]float64{integrate.Trapezoidal(points, density.RawRowView(0)), density.At(1, 7)},
			[]float64{1, math.NaN()}, 1e-9)
	}
	for _, bad := range []magnetic.DensityOptions{{Points: 1}, {Points: 1 << 40}, {Bandwidth: -1}, {Bandwidth: 1e-6},
		{Bandwidth: math.NaN()}} {
		if _, _, err := r.Density(bad); err == nil {
			t.Errorf("%+v is accepted", bad)
		}
	}
}

func TestDistances(t *testing.T) {
	a := &magnetic.Result{Values: [][]float64{{0, 2}, {0.5}, {0, 2}, {}}}
	b := &magnetic.Result{Values: [][]float64{{0, 2}, {1.5}, {0, 1, 1, 2}, {1}}}
	testutil.Close(t, "values", testutil.Must(a.Distances(b)), []float64{0, 1, math.Sqrt(0.5), math.NaN()}, 1e-15)
	testutil.Close(t, "densities", testutil.Must(a.DensityDistances(b, magnetic.DensityOptions{})),
		[]float64{0, 1, 0.5, math.NaN()}, 1e-9)
	for _, other := range []*magnetic.Result{nil, {Values: b.Values[:2]}} {
		_, byValue := a.Distances(other)
		if _, byDensity := a.DensityDistances(other, magnetic.DensityOptions{}); byValue == nil || byDensity == nil {
			t.Errorf("%v is accepted", other)
		}
	}
}
