package binning

import (
	"fmt"
	"strings"
	"time"

	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Width is the width of a bin.
type Width struct {
	// Length is in seconds. For months it is their mean length.
	Length Instant
	// Months is the number of months, or 0 for a width of fixed length.
	Months int
	// Unit is that in which the width was given. Days and weeks then follow the
	// calendar, and Steps stands for a bare number.
	Unit temporal.Unit
}

// meanMonth is a twelfth of the Gregorian year, in seconds.
const meanMonth = 2629746

var unitSeconds = map[temporal.Unit]int64{
	temporal.Steps: 1, temporal.Second: 1, temporal.Minute: 60, temporal.Hour: 3600,
	temporal.Day: Day, temporal.Week: 7 * Day, temporal.Month: meanMonth,
}

// Seconds returns the length of a unit, which is 1 for a step and 0 for no known unit.
func Seconds(unit temporal.Unit) int64 { return unitSeconds[unit] }

// Units gives the nanoseconds in each unit of fixed length, by all its names.
var Units = func() map[string]int64 {
	table := map[string]int64{}
	for length, names := range map[time.Duration]string{
		time.Nanosecond: "ns nanosecond", time.Microsecond: "us µs μs microsecond", time.Millisecond: "ms millisecond",
		time.Second: "s sec second", time.Minute: "m min minute", time.Hour: "h hr hour",
		Day * time.Second: "d day", 7 * Day * time.Second: "w wk week",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = int64(length)
			if len(name) > 1 && !strings.HasSuffix(name, "s") {
				table[name+"s"] = int64(length)
			}
		}
	}
	return table
}()

var monthsIn = map[string]int{"mo": 1, "month": 1, "y": 12, "yr": 12, "year": 12}

// mostMonths keeps a width in months or years from overflowing.
const mostMonths = 10_000

// ParseWidth reads a width such as "15m". A bare number is in the unit of the
// times, given in nanoseconds, or 0 if they have none. The error completes a
// sentence that begins with the name of the width.
func ParseWidth(text string, timeUnit int64) (Width, error) {
	bad := fmt.Errorf(`must be a positive width such as "20s", "15m", "1h", "1d", "1w" or "1mo", `+
		"or a bare number, not %q", text)
	text = strings.TrimSpace(text)
	digits := strings.TrimRightFunc(text, func(r rune) bool { return (r < '0' || r > '9') && r != '.' })
	name := strings.TrimSpace(text[len(digits):])
	if digits == "" {
		digits = "1"
	}
	amount, err := ParseInstant([]byte(digits), delimited.Point)
	// A capital M is a month in pandas, and would be a minute here.
	if err != nil || strings.Contains(digits, ",") || !(Instant{}).Before(amount) || name == "M" {
		return Width{}, bad
	}
	name = strings.ToLower(name)
	if months := monthsIn[strings.TrimSuffix(name, "s")]; months > 0 {
		if amount.Nanos != 0 || amount.Seconds > mostMonths {
			return Width{}, bad
		}
		months *= int(amount.Seconds)
		return Width{Instant{Seconds: int64(months) * meanMonth}, months, temporal.Month}, nil
	}
	unit, known := Units[name]
	if name == "" && timeUnit == 0 {
		return Width{Length: amount}, nil
	} else if name == "" {
		unit, known = timeUnit, true
	}
	if !known {
		return Width{}, bad
	}
	length, ok := amount.Times(unit)
	if !ok || length == (Instant{}) {
		return Width{}, bad
	}
	return FixedWidth(length, unit), nil
}

// FixedWidth gives a length the largest unit that divides it and is at most the
// given number of nanoseconds: 24h stays 24 hours, and 1.5d becomes 36 hours.
// Seconds, which are seldom chosen for their own sake, may become hours.
func FixedWidth(length Instant, largest int64) Width {
	for _, unit := range []temporal.Unit{temporal.Week, temporal.Day, temporal.Hour, temporal.Minute} {
		s := Seconds(unit)
		allowed := s*Billion <= largest || largest <= Billion && s < Day
		if allowed && length.Nanos == 0 && length.Seconds%s == 0 {
			return Width{Length: length, Unit: unit}
		}
	}
	return Width{Length: length, Unit: temporal.Second}
}

// Calendar reports whether bins of this width follow the calendar, given dates.
func (w Width) Calendar() bool { return Seconds(w.Unit) >= Day }

// Axis returns the undated axis from 0 with snapshots of this width.
func (w Width) Axis() temporal.Axis {
	return temporal.Axis{Unit: w.Unit, Step: w.Length.Float() / float64(Seconds(w.Unit))}
}
