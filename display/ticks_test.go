package display

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/internal/testutil"
)

func TestTicks(t *testing.T) {
	amsterdam := testutil.Must(time.LoadLocation("Europe/Amsterdam"))
	dates := func(from, to string) Axis {
		ends := Times([]time.Time{
			testutil.Must(
				time.ParseInLocation(time.DateTime, from, amsterdam),
			),
			testutil.Must(time.ParseInLocation(time.DateTime, to, amsterdam)),
		})
		return Axis{Min: ends[0], Max: ends[1], Zone: amsterdam}
	}
	for want, axis := range map[string]Axis{
		"−1.0 −0.5 0 0.5 1.0":             {Min: -1, Max: 1},
		"0% 20% 40% 60% 80% 100%":         {Max: 1, Percent: true},
		"0 5,000 10,000 15,000 20,000":    {Max: 20_000},
		"0 1e−9 2e−9 3e−9 4e−9":           {Max: 4e-9},
		"1 10 100 1000":                   {Min: 1, Max: 1000, Log: true},
		"10⁻¹⁵ 10⁻¹⁰ 10⁻⁵ 10⁰":            {Min: 1e-16, Max: 1, Log: true},
		"0 10 20 30 40":                   {Categories: strings.Split(Format(counting(0, 50)), ", ")},
		"Jan/2019 Apr Jul Oct Jan/2020":   dates("2019-01-01 00:00:00", "2020-01-01 00:00:00"),
		"4 Mar/2019 11 Mar 18 Mar 25 Mar": dates("2019-03-01 00:00:00", "2019-03-29 00:00:00"), // Mondays
		// The clocks go forward, and then back.
		"00:00/31 Mar 2019 01:00 03:00 04:00 05:00":   dates("2019-03-31 00:00:00", "2019-03-31 05:00:00"),
		"01:00/27 Oct 2019 02:00 02:00 03:00 04:00":   dates("2019-10-27 01:00:00", "2019-10-27 04:00:00"),
		"29 Mar/2019 30 Mar 31 Mar 1 Apr 2 Apr 3 Apr": dates("2019-03-29 00:00:00", "2019-04-03 00:00:00"),
	} {
		s := axes.Data{Axis: axis}.Scale(0)
		if got := strings.Join(labelsOf(s.Fitting(240, true)), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFewDaysOnAWideAxisHaveNoHours(t *testing.T) {
	s := axes.Data{Axis: Axis{Max: 4 * 86400, Zone: time.UTC}}.Scale(0)
	if got := strings.Join(labelsOf(s.Fitting(900, true)), " "); got != "1 Jan/1970 2 Jan 3 Jan 4 Jan 5 Jan" {
		t.Error(got)
	}
}

func TestAShortAxisHasThreeLabels(t *testing.T) {
	for i, centre := range noise(1, 300) {
		half := 1 + float64(i)/30
		s := axes.Data{Axis: Axis{Min: centre - half, Max: centre + half}}.Scale(0)
		if labels := labelsOf(s.Fitting(140, false)); len(labels) < 3 || len(labels) > 9 {
			t.Errorf("from %g to %g: %q", s.Lo, s.Hi, labels)
		}
	}
}
