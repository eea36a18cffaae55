package main

import (
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestDMDCommand(t *testing.T) {
	var got struct {
		Eigenvalues [][2]float64
		Periods     []float64
		HoldOut     struct{ Skill float64 } `json:"hold_out"`
		Sweep       []struct{ Period, Share float64 }
	}
	weekly := cmplx.Rect(1, 2*math.Pi/7)
	report := analyseWeekly(t, &got, "dmd", "--hold-out", "7", "--sweep")
	testutil.SameSpectrum(t, "affine", testutil.Complexes(got.Eigenvalues), []complex128{weekly, cmplx.Conj(weekly)},
		1e-9)
	testutil.Close(t, "period, skill, sweep",
		append(got.Periods, got.HoldOut.Skill, got.Sweep[0].Period, got.Sweep[0].Share), []float64{7, 1, 7, 1}, 1e-9)
	for _, want := range []string{"7 days", "Forecast against truth", "Phase", "Periods of each fit"} {
		if !strings.Contains(report, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	analyseWeekly(t, &got, "dmd", "--centering", "none", "--delays", "1", "--rank", "3")
	testutil.SameSpectrum(t, "uncentred", testutil.Complexes(got.Eigenvalues),
		[]complex128{1, weekly, cmplx.Conj(weekly)}, 1e-9)
	if _, err := execute(t, "dmd", weeklyFile(t), "--bin", "1d", "--delays", "40"); err == nil ||
		!strings.Contains(err.Error(), "at most 25 delays") {
		t.Errorf("too many delays: %v", err)
	}
}

func TestRhythmsCommand(t *testing.T) {
	var got struct {
		Unit    string
		Rhythms []struct{ Period, Low, High, P float64 }
	}
	report := analyseWeekly(t, &got, "rhythms")
	if got.Unit != "days" || len(got.Rhythms) != 1 || !strings.Contains(report, "Periodogram") {
		t.Fatalf("%+v", got)
	}
	week := got.Rhythms[0]
	testutil.Close(t, "period, interval, p", []float64{week.Period, week.Low, week.High, week.P}, []float64{7, 7, 7, 0},
		1e-9)
}

func TestForecastCommand(t *testing.T) {
	var got struct {
		Steps   int
		HoldOut struct{ Model, Mean, Skill float64 } `json:"hold_out"`
	}
	table := filepath.Join(t.TempDir(), "forecast.csv")
	analyseWeekly(t, &got, "forecast", "--steps", "3", "--hold-out", "7", "--table", table)
	if got.Steps != 3 || got.HoldOut.Skill < 0.99 || got.HoldOut.Model >= got.HoldOut.Mean {
		t.Errorf("%+v", got)
	}
	rows := string(testutil.Must(os.ReadFile(table)))
	if !strings.HasPrefix(rows, "step,source,target,probability,weight\n1,") || !strings.Contains(rows, "\n3,") {
		t.Errorf("the table is\n%s", rows)
	}
}
