package tnkit

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func ExamplePOD() {
	net := Must(generators.Sinusoids(generators.SinusoidsOptions{}))
	pod := Must(POD(net, PODOptions{}))
	fmt.Printf("two modes hold %.0f%%\n", 100*(pod.Energy[0]+pod.Energy[1]))
	// Output: two modes hold 81%
}

func ExampleDMD() {
	net := Must(generators.Sinusoids(generators.SinusoidsOptions{Periods: []float64{6}}))
	fmt.Printf("periods: %.1f\n", Must(DMD(net, DMDOptions{Delays: 5})).Rhythms())
	// Output: periods: [6.0]
}

func ExampleDMDSweep() {
	net := Must(generators.Sinusoids(generators.SinusoidsOptions{Periods: []float64{6}}))
	fmt.Printf("period %.1f stays put\n", Must(DMDSweep(net, DMDSweepOptions{})).Clusters[0].Period)
	// Output: period 6.0 stays put
}

// circling returns 20 days on which a → b goes as 4 cos and c → a as 3 sin, of period 4.
func circling() *temporal.Network {
	var b temporal.Builder
	for t := range 20 {
		b.Add(t, 0, 1, 9+[]float64{4, 0, -4, 0}[t%4])
		b.Add(t, 2, 0, 9+[]float64{0, 3, 0, -3}[t%4])
	}
	net := testutil.Must(b.Build(temporal.Spec{Labels: []string{"a", "b", "c"}, Snapshots: 20,
		Axis: temporal.Axis{Unit: temporal.Day}}))
	return testutil.Must(net.WithAttribute("team", []string{"red", "blue", "red"}))
}

func wantText(t *testing.T, f display.Figure, texts ...string) {
	t.Helper()
	got := strings.Join(strings.Fields(written(t, f, "txt")), " ")
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("%q is missing from %q", text, got)
		}
	}
}

func TestPODViews(t *testing.T) {
	r := testutil.Must(POD(circling(), PODOptions{}))
	wantText(t, r.Card(), "Modes 2", "Energy in mode 1 64%")
	wantText(t, r.Table(), "1 160 64% 64% 60%")
	wantText(t, r.StrongestLinks(2, 1), "c a 1 100% red red")
	wantInPicture(t, r.Orbit(2, 1), "Mode 2 (36%)", "Time (days)")
	wantInPicture(t, r.Timeline(), "Mode 1 (64%)", "Mode 2 (36%)")
	wantInPicture(t, r.Mode(1, "team"), "blue", "red")
	wantInPicture(t, r.MeanNetwork(), "Mean weight")
	if csv := written(t, r.CoordinateTable(), "csv"); !strings.HasPrefix(csv, "time,Mode 1,Mode 2") ||
		strings.Count(csv, "\n") != 21 {
		t.Errorf("coordinates:\n%s", csv)
	}
	wantInPicture(t, testutil.Must(POD(circling(), PODOptions{Rank: 1})).Orbit(), "Coordinates over time")
	for i, f := range []display.Figure{r.Mode(0), r.Mode(1, "age"), r.Orbit(1), r.Orbit(1, 3),
		r.Timeline(9), r.StrongestLinks(1, 0)} {
		if f.Err() == nil {
			t.Errorf("mistake %d made a figure", i)
		}
	}
}

func TestStrongestLinksAreTheLargestInMagnitude(t *testing.T) {
	a := mat.NewDense(6, 6, nil)
	a.Apply(func(u, v int, _ float64) float64 { return float64((u*6+v)*11%36) * math.Pow(-1, float64(v)) }, a)
	net := testutil.Must(temporal.FromMatrices(temporal.Spec{}, []mat.Matrix{a}))
	wantText(t, strongestLinks(net.Snapshot(0), 3, "Weight"), "Share 2 1 -35 ", " 4 2 34 ", " 0 3 -33 ")
}

func TestDMDViews(t *testing.T) {
	r := testutil.Must(DMD(circling(), DMDOptions{HoldOut: 4}))
	wantText(t, r.Card(), "Periods found 4 days", "1 steady", "Reconstruction error 0%", "Period (days)",
		"4 yes – 0 steady 5 100% 0")
	wantText(t, r.StrongestLinks(1, 5), "a b 0.8 64%", "c a 0.6 36%")
	wantText(t, r.ForecastScore(), "The mean 3.536")
	wantInPicture(t, r.UnitCircle(), "4 days")
	wantInPicture(t, r.UnitCircle(1i, -1i), "Reference")
	wantInPicture(t, r.Mode(1), "Magnitude", "Phase (radians)", "period 4 days")
	wantInPicture(t, r.ForecastPlot(), "Truth", "Forecast")
	wantInPicture(t, r.ForecastErrors(), "Last snapshot", "Mean")
	testutil.Close(t, "forecast total weight", r.HoldOut.TotalWeight, []float64{22, 21, 14, 15}, 1e-9)
	wantText(t, testutil.Must(DMDSweep(circling(), DMDSweepOptions{})).Card(), "over half of the fits 1", "4 1 100%")
}

func TestDMDViewsOfNoise(t *testing.T) {
	r := testutil.Must(DMD(testutil.Must(generators.WhiteER(generators.WhiteEROptions{Snapshots: 25})), DMDOptions{}))
	wantText(t, r.Card(), "Periods found none", "Rank 0", "Nothing stands above the noise")
	wantInPicture(t, r.UnitCircle(), "Re λ")
	for want, f := range map[string]display.Figure{"set a rank": r.Mode(1), "HoldOut": r.ForecastPlot()} {
		if f.Err() == nil || !strings.Contains(f.Err().Error(), want) {
			t.Errorf("error %v, want one about %q", f.Err(), want)
		}
	}
}
