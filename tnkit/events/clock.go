package events

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Time is a time or a length of time, in whole ticks of a [Clock], so that times
// compare and subtract exactly.
type Time int64

// Clock says what times mean. The zero value counts whole steps.
type Clock struct {
	// Tick is the length of 1 in a [Time]: a second, which 0 stands for, or a power
	// of ten below it. Without a unit, a step is kept as if it were a second.
	Tick time.Duration
	// Unit is the unit in which times without dates, and bare lengths, are read
	// and written.
	Unit temporal.Unit
	// Zone, unless nil, makes times count from 1970 and is the zone of their dates.
	Zone *time.Location
}

func (c Clock) tick() int64 { return int64(cmp.Or(c.Tick, time.Second)) }

func (c Clock) perSecond() int64 { return int64(time.Second) / c.tick() }

func (c Clock) check() error {
	if c.Tick < 0 || int64(time.Second)%c.tick() != 0 {
		return fmt.Errorf("the tick of a clock must divide a second, and %v does not", c.Tick)
	}
	if binning.Seconds(c.Unit) == 0 {
		return fmt.Errorf("%q is not a unit of time", c.Unit)
	}
	return nil
}

// Dated reports whether times are dates.
func (c Clock) Dated() bool { return c.Zone != nil }

// Date returns a time of a dated clock as a date.
func (c Clock) Date(t Time) time.Time {
	return c.instant(t).In(cmp.Or(c.Zone, time.UTC))
}

// At returns the first time of a dated clock that is not before the date.
func (c Clock) At(date time.Time) Time {
	return c.ceiling(binning.Of(date))
}

// In returns a length of time, or a time without a date, in a unit. A month is a
// twelfth of the mean year.
func (c Clock) In(t Time, unit temporal.Unit) float64 {
	return float64(t) / (float64(c.perSecond()) * float64(binning.Seconds(unit)))
}

// Format writes a time as a reader would: "2019-03-01", "2019-03-01 12:05:20" or "17".
func (c Clock) Format(t Time) string {
	if !c.Dated() {
		return strconv.FormatFloat(c.In(t, c.Unit), 'f', -1, 64)
	}
	date := c.Date(t)
	if hour, minute, second := date.Clock(); hour+minute+second+date.Nanosecond() == 0 {
		return date.Format(time.DateOnly)
	}
	return date.Format("2006-01-02 15:04:05.999999999")
}

// Parse reads a time: a date in the clock's zone, such as "2019-03-01" or
// "2019-03-01 12:00", or without dates a number of the clock's unit. It returns
// the first time that is not before it.
func (c Clock) Parse(text string) (Time, error) {
	if !c.Dated() {
		at, err := binning.ParseAmount(text, c.Unit)
		if err != nil {
			return 0, fmt.Errorf("the rows have no dates, so a time is a number of %s, not %q", c.Unit.Plural(), text)
		}
		return c.ceiling(at), nil
	}
	date, _, err := datetext.Parse([]byte(text), datetext.AnyOrder)
	if err != nil || date.Zone != nil && !date.Zoned {
		return 0, fmt.Errorf(`%q is not a date such as "2019-03-01" or "2019-03-01 12:00"`, text)
	}
	wall := time.Unix(date.Wall-int64(date.Offset), int64(date.Nano)).UTC()
	if date.Zoned {
		return c.At(wall), nil
	}
	hour, minute, second := wall.Clock()
	return c.At(time.Date(wall.Year(), wall.Month(), wall.Day(), hour, minute, second, wall.Nanosecond(), c.Zone)), nil
}

// Length reads a positive length of time, such as "20s", "3d" or a bare number of
// the clock's unit, and rounds it down to whole ticks. A day has 24 hours.
func (c Clock) Length(text string) (Time, error) {
	width, err := binning.ParseWidth(text, c.unitNanos())
	if err != nil {
		return 0, fmt.Errorf("a length of time %w", err)
	}
	length := width.Length
	return c.ceiling(binning.Instant{Seconds: length.Seconds, Nanos: length.Nanos - length.Nanos%int32(c.tick())}), nil
}

// unitNanos is the length of the clock's unit, or 0 for steps.
func (c Clock) unitNanos() int64 {
	if c.Unit == temporal.Steps {
		return 0
	}
	return binning.Seconds(c.Unit) * int64(time.Second)
}

// Snapshot returns the first time that is not before the start of snapshot t.
func (c Clock) Snapshot(axis temporal.Axis, t int) Time {
	if axis.Dated() {
		return c.At(axis.Date(t))
	}
	ticks := axis.Value(t) * float64(binning.Seconds(axis.Unit)) * float64(c.perSecond())
	if isWhole(ticks) {
		ticks = math.Round(ticks)
	}
	return Time(max(-maxTicks, min(math.Ceil(ticks), maxTicks)))
}

// maxTicks keeps the difference of two times from overflowing.
const maxTicks = 1<<62 - 1<<10

// isWhole reports whether a number is whole but for the rounding of a few operations.
func isWhole(x float64) bool {
	const rounding = 1e-14
	return math.Abs(x-math.Round(x)) <= rounding*max(1, math.Abs(x))
}

func (c Clock) instant(t Time) binning.Instant {
	at, _ := binning.Instant{Seconds: int64(t)}.Times(c.tick()) // a unit up to a second cannot overflow
	return at
}

// ceiling returns the first time that is not before an instant.
func (c Clock) ceiling(at binning.Instant) Time {
	if most := maxTicks / c.perSecond(); at.Seconds >= most {
		return maxTicks
	} else if at.Seconds <= -most {
		return -maxTicks
	}
	return Time(at.Seconds*c.perSecond() + (int64(at.Nanos)+c.tick()-1)/c.tick())
}

// clockOf returns the clock with the longest tick on which snapshots begin.
func clockOf(axis temporal.Axis, snapshots int) Clock {
	c := Clock{Tick: time.Second, Unit: axis.Unit}
	unit := float64(binning.Seconds(axis.Unit))
	start, step := axis.Start*unit, axis.Width()*unit
	reach := math.Abs(start) + step*float64(snapshots)
	if axis.Dated() {
		c.Zone = axis.Origin.Location()
		start = float64(axis.Origin.Nanosecond()) / float64(time.Second)
		reach += math.Abs(float64(axis.Origin.Unix()))
	}
	for ; c.Tick > 1; c.Tick /= 10 {
		ticks := float64(c.perSecond())
		if isWhole(start*ticks) && isWhole(step*ticks) || 10*reach*ticks > maxTicks {
			break
		}
	}
	return c
}
