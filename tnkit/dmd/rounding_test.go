package dmd_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/dmd"
)

func asWritten(format string, w float64) float64 {
	return testutil.Must(strconv.ParseFloat(fmt.Sprintf(format, w), 64))
}

func TestRoundingErrorsAreNoModes(t *testing.T) {
	for _, format := range []string{"%.2f", "%.4f", "%.6f", "%.10f", "%.4g", "%.6g", "%.12g"} {
		for _, c := range []struct {
			links, snapshots, delays int
			period                   float64
		}{
			{6, 28, 0, 7}, {30, 24, 0, 7}, {1, 41, 3, 10}, {30, 96, 5, 24}, {30, 40, 0, 5}, {30, 60, 0, 7.31},
			{3, 60, 2, 7.31},
		} {
			r := fit(t, star(c.links, c.snapshots, steps, func(t float64, j int) float64 {
				return asWritten(format, 2+math.Cos(2*math.Pi*t/c.period+float64(j*j)+0.3))
			}), dmd.Options{Delays: c.delays})
			testutil.SameSpectrum(t, fmt.Sprint(format, c), r.Eigenvalues, pair(1, c.period), 1e-3)
			testutil.Close(t, fmt.Sprint(format, c), r.Rhythms(), []float64{c.period}, 0.01)
		}
		r := fit(t, star(12, 30, steps, func(t float64, j int) float64 {
			return asWritten(format, math.Pow(0.8, t)*math.Sqrt(float64(j+2)))
		}), dmd.Options{})
		testutil.SameSpectrum(t, format+" decay", r.Eigenvalues, []complex128{0.8}, 1e-3)
	}
}

func TestRoundingIsSeenInAnyUnit(t *testing.T) {
	for _, c := range [][2]float64{{1, 0}, {1e-9, 0}, {math.Pi, 0}, {1, 1e9}, {1.0 / 3, 1000}} {
		net := star(20, 42, steps, func(t float64, j int) float64 {
			return c[1] + c[0]*math.Round(50+40*math.Cos(2*math.Pi*t/7+float64(j)))
		})
		testutil.SameSpectrum(t, fmt.Sprint(c), fit(t, net, dmd.Options{}).Eigenvalues, pair(1, 7), 1e-3)
	}
}

func TestWeakModesAreNoRoundingErrors(t *testing.T) {
	harmonic := star(20, 42, steps, func(t float64, j int) float64 {
		return asWritten("%.2f", math.Cos(2*math.Pi*t/7+float64(j))+0.05*math.Cos(4*math.Pi*t/7+float64(j*j)))
	})
	testutil.SameSpectrum(t, "a harmonic", fit(t, harmonic, dmd.Options{}).Eigenvalues,
		slices.Concat(pair(1, 7), pair(1, 3.5)), 1e-3)
	random := rng.New(1, 0)
	offset := star(30, 70, steps, func(t float64, j int) float64 {
		return 1e7 + math.Cos(2*math.Pi*t/7+float64(j)) + 0.1*random.NormFloat64()
	})
	testutil.SameSpectrum(t, "beside a large mean", fit(t, offset, dmd.Options{Centering: dmd.None}).Eigenvalues,
		append(pair(1, 7), 1), 0.01)
	whole := star(2, 12, steps, func(t float64, j int) float64 { return math.Pow(2, t) + float64(j)*math.Pow(-1, t) })
	testutil.SameSpectrum(t, "whole numbers", fit(t, whole, dmd.Options{}).Eigenvalues, []complex128{2, -1}, 1e-9)
}
