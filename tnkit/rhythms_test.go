package tnkit

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func ExampleRhythms() {
	net := Must(generators.PeriodicER(generators.PeriodicEROptions{Period: 7}))
	fmt.Println(Must(Rhythms(net, RhythmOptions{})).Finding())
	// Output: The network has a rhythm of exactly 7 steps.
}

func ExampleForecast() {
	net := Must(generators.PeriodicER(generators.PeriodicEROptions{Period: 7}))
	score := Must(Forecast(net, ForecastOptions{HoldOut: 14})).HoldOut
	fmt.Printf("average precision %.2f; the mean's is %.2f\n", score.Model.AveragePrecision,
		score.Mean.AveragePrecision)
	// Output: average precision 1.00; the mean's is 0.47
}

// shiftWork returns five days in bins of 20 minutes. The early shift meets from
// 06:00 to 12:00, and the late one, with more to say, from 12:00 to 18:00.
func shiftWork(axis temporal.Axis) *temporal.Network {
	const snapshots = 5 * 72
	random := rng.New(1, 0)
	var b temporal.Builder
	for t := range snapshots {
		if shift := t%72/18 - 1; shift == 0 || shift == 1 {
			b.Add(t, 2*shift, 2*shift+1, float64((1+3*shift)*(8+random.IntN(3))))
		}
	}
	spec := temporal.Spec{Labels: []string{"a", "b", "c", "d"}, Snapshots: snapshots, Undirected: true, Axis: axis}
	return testutil.Must(testutil.Must(b.Build(spec)).WithAttribute("shift",
		[]string{"early", "early", "late", "late"}))
}

var twentyMinutes = temporal.Axis{Step: 20, Unit: temporal.Minute}

func TestRhythmViews(t *testing.T) {
	dated := twentyMinutes
	dated.Origin = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	r := testutil.Must(Rhythms(shiftWork(dated), RhythmOptions{}))
	wantText(t, r.Card(), "The network has a rhythm of 24.0", "hours", "40 minutes to 2.5 days")
	wantText(t, r.StrongestLinks(1, 1), "c d 79.9% 15:00")
	wantText(t, r.GroupShares(1, "shift"), "late 79.9% 15:00", "early 20.1% 09:00")
	wantInPicture(t, r.Periodogram(), "Noise level", "24 hours", "Period (hours)")
	wantInPicture(t, r.Cycle(1, "shift"), "Hour of the day", "early", "late")
	wantInPicture(t, r.Amplitude(1), "Relative amplitude")
	wantInPicture(t, display.Column(r.Figures()...), "by shift")
	for i, f := range []display.Figure{r.Cycle(2), r.Cycle(1, "age"), r.Amplitude(0), r.StrongestLinks(1, 0)} {
		if f.Err() == nil {
			t.Errorf("mistake %d made a figure", i)
		}
	}
}

func TestNoRhythmIsSaidPlainly(t *testing.T) {
	for snapshots, want := range map[int]string{5: "too short", 60: "No rhythm stands out"} {
		net := testutil.Must(generators.WhiteER(generators.WhiteEROptions{Snapshots: snapshots}))
		r := testutil.Must(Rhythms(net, RhythmOptions{}))
		wantText(t, r.Card(), want)
		if list, ok := r.JSON()["rhythms"].([]any); !ok || len(list) > 0 || len(r.Figures()) > 0 {
			t.Errorf("rhythms %#v", r.JSON()["rhythms"])
		}
	}
}

func TestPeriodsHaveNaturalUnitsAndTheDigitsThatTheirIntervalBears(t *testing.T) {
	for want, r := range map[string]rhythm.Rhythm{
		"24.0 hours (23.9 to 24.1)":    {Period: 1440, Low: 1435, High: 1445},
		"24.00 hours (23.98 to 24.02)": {Period: 1440, Low: 1439, High: 1441},
		"7.00 days (6.80 to 7.20)":     {Period: 10080, Low: 9800, High: 10360},
		"90.0 minutes (88.0 to 92.0)":  {Period: 90, Low: 88, High: 92},
		"exactly 24 hours":             {Period: 1440, Low: 1440, High: 1440},
	} {
		if got := periodWithInterval(twentyMinutes, r); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
	if name := snapshotName(twentyMinutes, 851); name != "Hour 283:40" {
		t.Errorf("snapshot 851 is called %q", name)
	}
	times, x := timeline(twentyMinutes, 360)
	if x.Label != "Time (hours)" || math.Abs(times[72]-24) > 1e-12 {
		t.Errorf("snapshot 72 is at %g on the axis %q", times[72], x.Label)
	}
}

func TestASmallUnitCircleKeepsItsPeriod(t *testing.T) {
	r := testutil.Must(DMD(shiftWork(twentyMinutes), DMDOptions{Delays: 72, Rank: 6}))
	wantText(t, r.Card(), "Periods found 24 hours", "Period (hours)")
	wantInPicture(t, display.Row(r.UnitCircle(), r.UnitCircle()).Size(648, 240), ">24 hours<")
	chart := testutil.Must(json.Marshal(testutil.Must(r.UnitCircle().ECharts())))
	if !strings.Contains(string(chart), "24 hours") {
		t.Error("the interactive chart has no period to show on hover")
	}
}

func TestForecastViews(t *testing.T) {
	r := testutil.Must(Forecast(shiftWork(twentyMinutes), ForecastOptions{HoldOut: 72}))
	wantText(t, r.Card(), "average precision is 1,", "One period ago", "Every link seen", "shorter than a week")
	wantInPicture(t, r.Plot(), "Links expected", "Time (hours)")
	wantInPicture(t, display.Column(r.Figures()...), "Truth", "Forecast error")
	csv := written(t, r.Table(), "csv")
	if !strings.HasPrefix(csv, "step,source,target,probability,weight") || !strings.Contains(csv, "\n19,a,b,") {
		t.Errorf("the table begins %.200s", csv)
	}
	noon := testutil.Must(r.Weights()).Snapshot(40)
	testutil.Close(t, "weights after noon", []float64{noon.At(0, 1), noon.At(2, 3)}, []float64{0, 36}, 4)
	if testutil.Must(Forecast(r.Network, ForecastOptions{})).ForecastScore().Err() == nil {
		t.Error("a forecast without a hold-out has a score")
	}
}
