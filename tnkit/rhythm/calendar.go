package rhythm

import (
	"math"
	"time"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Calendar is a period of the calendar. The empty value stands for none.
type Calendar string

// The periods that a record with a unit of time is expected to have.
const (
	Day   Calendar = "day"
	Week  Calendar = "week"
	Month Calendar = "month"
	Year  Calendar = "year"
)

var calendars = []Calendar{Day, Week, Month, Year}

// Length returns the mean length of the period in a unit of time other than steps.
func (c Calendar) Length(unit temporal.Unit) float64 {
	if c == Year {
		return 12 * Month.Length(unit)
	}
	return temporal.Unit(c).Seconds() / unit.Seconds()
}

// calendarFrequencies returns the calendar's frequencies, in cycles per step of
// the given width. Time without a unit has none.
func calendarFrequencies(unit temporal.Unit, width float64) (frequencies []float64) {
	if unit.Seconds() == 0 {
		return nil
	}
	for _, c := range calendars {
		frequencies = append(frequencies, width/c.Length(unit))
	}
	return frequencies
}

// calendarOf returns the calendar's period that lies within twice the rhythm's
// interval, or as near as habits that shift with the seasons put it.
func calendarOf(r Rhythm, unit temporal.Unit) Calendar {
	const shifting, farthest = 0.002, 0.05 // shares of the period
	reach := min(max(r.High-r.Low, shifting*r.Period), farthest*r.Period)
	for _, c := range calendars {
		if unit.Seconds() > 0 && math.Abs(c.Length(unit)-r.Period) <= reach {
			return c
		}
	}
	return ""
}

// Clock places snapshots in the cycle of a rhythm. A rhythm of the calendar
// follows the calendar, with its changes of the clocks: on a dated axis its
// cycle begins at midnight, on Monday, or with the month or the year.
type Clock struct {
	// Period is the length of a cycle in the axis's unit: the calendar's, if the rhythm is one of those.
	Period float64
	// Slots is the number of equal parts into which [Clock.Slot] divides the cycle:
	// about one for each snapshot.
	Slots int

	axis     temporal.Axis
	calendar Calendar
}

// Clock returns the clock of a rhythm on an axis, with at most so many slots.
func (r Rhythm) Clock(axis temporal.Axis, mostSlots int) Clock {
	c := Clock{Period: r.Period, axis: axis, calendar: r.Calendar}
	if r.Calendar != "" {
		c.Period = r.Calendar.Length(axis.Unit)
	}
	snapshots := max(2, int(math.Round(c.Period/axis.Width())))
	c.Slots = min(snapshots, mostSlots)
	for fewer := c.Slots; 2*fewer > c.Slots; fewer-- { // slots of whole snapshots, if there are such
		if snapshots%fewer == 0 {
			c.Slots = fewer
			break
		}
	}
	return c
}

// Phase returns the part of the cycle, from 0 to 1, that has passed when snapshot t begins.
func (c Clock) Phase(t int) float64 {
	cycles := c.axis.Value(t) / c.Period
	if c.calendar != "" && c.axis.Dated() {
		date := c.axis.Date(t)
		hour, minute, second := date.Clock()
		day := float64(3600*hour+60*minute+second) / 86400
		switch c.calendar {
		case Day:
			cycles = day
		case Week:
			cycles = (float64((date.Weekday()+6)%7) + day) / 7
		default:
			days := time.Date(date.Year(), date.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
			if cycles = (float64(date.Day()-1) + day) / float64(days); c.calendar == Year {
				cycles = (float64(date.Month()-1) + cycles) / 12
			}
		}
	}
	return cycles - math.Floor(cycles)
}

// Slot returns the slot of snapshot t. Where a slot is about one snapshot long
// that is the nearest, and otherwise the one in which the snapshot begins.
func (c Clock) Slot(t int) int {
	halfSnapshot := c.axis.Width() / c.Period / 2
	return int((c.Phase(t)+halfSnapshot*(1-1e-9))*float64(c.Slots)) % c.Slots
}
