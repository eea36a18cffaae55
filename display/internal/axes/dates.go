package axes

import (
	"math"
	"time"

	"gonum.org/v1/plot"
)

// Lengths of time in seconds. The month and the year are averages.
const minute, hour, day, month, year = 60, 3600, 86400, 2629800, 31557600

// calendarSteps are the spacings of ticks from a second to a year.
var calendarSteps = []float64{
	1, 2, 5, 10, 15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
	hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 7 * day, 14 * day,
	month, 2 * month, 3 * month, 6 * month, year,
}

// dateTicks follows the calendar and the clock of the axis's zone. The second
// line of a label appears where it changes.
func (s *Scale) dateTicks(steps float64) (ticks []plot.Tick) {
	rough := (s.Hi - s.Lo) / steps
	if s.Whole || s.Hi-s.Lo >= 3*day { // the data is daily, or there are enough midnights to label
		rough = max(rough, day)
	}
	nth, layout, layoutBelow := s.calendar(rough)
	last := ""
	for i := 0; ; i++ {
		at := nth(i)
		t := plot.Tick{Value: Seconds(at), Label: at.Format(layout)}
		if !(s.Share(t.Value) <= 1+slack) {
			return ticks
		}
		if !s.shows(t.Value) {
			continue
		}
		if below := at.Format(layoutBelow); below != last {
			t.Label, last = t.Label+"\n"+below, below
		}
		ticks = append(ticks, t)
	}
}

// calendarStep returns the least round spacing that is at least rough seconds.
func calendarStep(rough float64) float64 {
	if rough < 0.5 {
		step, _ := roundStep(max(rough, 1e-6))
		return step
	}
	for _, step := range calendarSteps {
		if step >= rough {
			return step
		}
	}
	years, _ := roundStep(rough / year)
	return years * year
}

// calendar returns round instants at least rough seconds apart, from about the
// low end of the axis on, and the layouts of the two lines of their labels.
func (s *Scale) calendar(rough float64) (nth func(i int) time.Time, layout, below string) {
	const date = "2 Jan 2006"
	step := calendarStep(rough)
	start := time.Unix(int64(math.Floor(s.Lo)), 0).In(s.Zone)
	y, m, d := start.Date()
	midnight := func(y int, m time.Month, d int) time.Time { return time.Date(y, m, d, 0, 0, 0, 0, s.Zone) }
	switch n := int(step); {
	case step < 1:
		skip, length := int((s.Lo-math.Floor(s.Lo))/step), time.Duration(math.Round(step*1e9))
		return func(i int) time.Time { return start.Add(time.Duration(skip+i) * length) }, "15:04:05.999999", date
	case step <= hour: // these steps go on through an hour that the clocks repeat
		if layout = "15:04"; step < minute {
			layout = "15:04:05"
		}
		past := (start.Minute()*minute + start.Second()) % n
		return func(i int) time.Time { return start.Add(time.Duration(i*n-past) * time.Second) }, layout, date
	case step < day:
		first := start.Hour() * hour / n * n
		return func(i int) time.Time { return time.Date(y, m, d, 0, 0, first+i*n, 0, s.Zone) }, "15:04", date
	case step < month:
		if step >= 7*day { // weeks begin on the first Monday in view
			if d -= (int(start.Weekday()) + 6) % 7; midnight(y, m, d).Before(start) {
				d += 7
			}
		}
		return func(i int) time.Time { return midnight(y, m, d+i*(n/day)) }, "2 Jan", "2006"
	case step < year:
		return func(i int) time.Time { return midnight(y, time.Month(1+i*(n/month)), 1) }, "Jan", "2006"
	}
	years := int(math.Round(step / year))
	return func(i int) time.Time { return midnight((y/years+i)*years, 1, 1) }, "2006", ""
}
