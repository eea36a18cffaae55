package temporal

import (
	"errors"
	"fmt"
	"math"
	"sort"
	"strconv"
	"time"

	"github.com/tnkit/tnkit/internal/text/datetext"
)

// Unit is the unit of a time axis, in the singular.
type Unit string

// The units that tnkit knows. Steps stands for time without a unit.
const (
	Steps  Unit = ""
	Second Unit = "second"
	Minute Unit = "minute"
	Hour   Unit = "hour"
	Day    Unit = "day"
	Week   Unit = "week"
	Month  Unit = "month"
)

// Plural returns the unit as an axis label shows it: "days", or "steps".
func (u Unit) Plural() string { return u.singular() + "s" }

func (u Unit) singular() string {
	if u == Steps {
		return "step"
	}
	return string(u)
}

// Format writes an amount of the unit to four digits, as in "1.5 days".
func (u Unit) Format(amount float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(amount, 'g', 4, 64), 64) // its input is a number
	text := strconv.FormatFloat(rounded, 'g', 8, 64)
	if text == "1" {
		return "1 " + u.singular()
	}
	return text + " " + u.Plural()
}

// Seconds returns the length of the unit, with a month as a twelfth of the mean
// Gregorian year. It is 0 for Steps and for a unit that tnkit does not know.
func (u Unit) Seconds() float64 {
	switch u {
	case Second:
		return 1
	case Minute:
		return 60
	case Hour:
		return 3600
	case Day:
		return 86400
	case Week:
		return 7 * 86400
	case Month:
		return 365.2425 / 12 * 86400
	}
	return 0
}

// Axis says when each snapshot begins. The zero value counts steps 0, 1, 2, ….
type Axis struct {
	// Start is the time of snapshot 0, in Unit. On a dated axis it is 0.
	Start float64
	// Step is the width of a snapshot, in Unit; 0 means 1.
	Step float64
	// Unit is the unit of Start and Step, and of periods found in the network.
	Unit Unit
	// Origin, unless zero, is the date at which snapshot 0 begins. Days, weeks
	// and months then follow the calendar of its location, so a day can have 23
	// or 25 hours.
	Origin time.Time
}

// Width returns the width of a snapshot, in the axis's unit.
func (a Axis) Width() float64 {
	if a.Step == 0 {
		return 1
	}
	return a.Step
}

// Value returns the start of snapshot t in the axis's unit. Any t is allowed,
// also one past the network's end.
func (a Axis) Value(t int) float64 { return a.Start + float64(t)*a.Width() }

// Natural returns the unit in which people would give a length of time on the
// axis, and the factor that converts to it: hours and 1/60 for 1,440 minutes.
// Seconds, minutes and hours give way to the next unit from two of those on.
func (a Axis) Natural(length float64) (unit Unit, factor float64) {
	const least = 2
	unit, factor = a.Unit, 1
	for _, step := range [][2]Unit{{Second, Minute}, {Minute, Hour}, {Hour, Day}} {
		larger := a.Unit.Seconds() / step[1].Seconds()
		if unit == step[0] && math.Abs(length)*larger >= least {
			unit, factor = step[1], larger
		}
	}
	return unit, factor
}

// Format writes a length of time on the axis in its natural unit, as in "24 hours".
func (a Axis) Format(length float64) string {
	unit, factor := a.Natural(length)
	return unit.Format(length * factor)
}

// Dated reports whether snapshots have calendar dates.
func (a Axis) Dated() bool { return !a.Origin.IsZero() }

// Date returns the moment at which snapshot t begins on a dated axis.
func (a Axis) Date(t int) time.Time {
	amount := float64(t) * a.Width()
	year, month, day := a.Origin.Date()
	switch a.Unit {
	case Month:
		return a.wallClock(year, month+time.Month(amount), day)
	case Week:
		return a.wallClock(year, month, day+7*int(amount))
	case Day:
		return a.wallClock(year, month, day+int(amount))
	}
	whole, fraction := math.Modf(amount * max(1, a.Unit.Seconds()))
	nanos := int64(a.Origin.Nanosecond()) + int64(math.Round(fraction*1e9))
	return time.Unix(a.Origin.Unix()+int64(whole), nanos).In(a.Origin.Location())
}

// wallClock returns the origin's time of day on another date. Where a clock
// change skips that time, it returns the moment of the change.
func (a Axis) wallClock(year int, month time.Month, day int) time.Time {
	hour, minute, second := a.Origin.Clock()
	if a.Origin.Add(-time.Second).Day() != a.Origin.Day() {
		hour, minute, second = 0, 0, 0 // the origin opens its day, even if that day had no midnight
	}
	date := time.Date(year, month, day, hour, minute, second, a.Origin.Nanosecond(), a.Origin.Location())
	if date.Day() != time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Day() {
		_, date = date.ZoneBounds()
	}
	return date
}

// Label returns the start of snapshot t as a reader would write it:
// "2013-12-02 11:00", "2019-02-08" or "17".
func (a Axis) Label(t int) string {
	if !a.Dated() {
		return strconv.FormatFloat(a.Value(t), 'g', 15, 64)
	}
	switch a.Unit {
	case Month:
		return a.Date(t).Format("2006-01")
	case Week, Day:
		return a.Date(t).Format(time.DateOnly)
	case Hour, Minute:
		return a.Date(t).Format("2006-01-02 15:04")
	}
	return a.Date(t).Format("2006-01-02 15:04:05.999999999")
}

// Shift returns the axis whose snapshot 0 is this axis's snapshot t.
func (a Axis) Shift(t int) Axis {
	if a.Dated() {
		a.Origin = a.Date(t)
	} else {
		a.Start = a.Value(t)
	}
	return a
}

// Index returns the snapshot of a dated axis that holds the date: −1 if that
// is before the first, and a number past the network's end if it is later.
func (a Axis) Index(date time.Time) int {
	after := func(t int) bool { return a.Date(t).After(date) }
	end := 1
	for end <= MaxSnapshots && !after(end) {
		end *= 2
	}
	return sort.Search(end, after) - 1
}

// reached returns a test of whether a snapshot begins at or after a written time.
func (a Axis) reached(text string) (func(t int) bool, error) {
	if !a.Dated() {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(value) {
			return nil, fmt.Errorf("the snapshots have no dates, so a time is a number of %s, not %q", a.Unit.Plural(),
				text)
		}
		return func(t int) bool { return a.Value(t) >= value-1e-9*a.Width() }, nil
	}
	date, _, err := datetext.Parse([]byte(text), datetext.AnyOrder)
	if err == nil && date.Zone != nil && !date.Zoned {
		err = errors.New("names a zone")
	}
	if err != nil {
		return nil, fmt.Errorf(`%q %w; write it as "2019-03-01" or "2019-03-01 12:00"`, text, err)
	}
	return func(t int) bool {
		start := a.Date(t)
		_, offset := start.Zone()
		if date.Zoned {
			offset = int(date.Offset)
		}
		return !start.Before(time.Unix(date.Wall-int64(offset), int64(date.Nano)))
	}, nil
}
