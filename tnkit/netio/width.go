package netio

import (
	"fmt"
	"math"
	"strings"

	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// width is the width of a bin.
type width struct {
	length instant // in seconds; for months, their average
	months int     // or 0
	// unit is that in which the width was given. Days and weeks then follow the
	// calendar, and Steps stands for a bare number.
	unit temporal.Unit
}

var unitSeconds = map[temporal.Unit]int64{temporal.Steps: 1, temporal.Second: 1, temporal.Minute: 60, temporal.Hour: 3600,
	temporal.Day: day, temporal.Week: 7 * day, temporal.Month: 2629746}

// parseWidth reads a width such as "15m". A bare number is in the unit of the
// file's times, given in nanoseconds, or 0 if they have none.
func parseWidth(text string, fileUnit int64) (width, error) {
	bad := fmt.Errorf(`%s must be a positive width such as "20s", "15m", "1h", "1d", "1w" or "1mo", or a bare number, not %q`,
		option("Bin"), text)
	text = strings.TrimSpace(text)
	digits := strings.TrimRightFunc(text, func(r rune) bool { return (r < '0' || r > '9') && r != '.' })
	name := strings.TrimSpace(text[len(digits):])
	if digits == "" {
		digits = "1"
	}
	amount, err := parseInstant([]byte(digits), delimited.Point)
	if err != nil || strings.Contains(digits, ",") || !(instant{}).before(amount) || name == "M" { // pandas's month
		return width{}, bad
	}
	name = strings.ToLower(name)
	if months := map[string]int{"mo": 1, "month": 1, "y": 12, "yr": 12, "year": 12}[strings.TrimSuffix(name, "s")]; months > 0 {
		if amount.nanos != 0 || amount.seconds > 1e4 {
			return width{}, bad
		}
		months *= int(amount.seconds)
		return width{instant{seconds: int64(months) * unitSeconds[temporal.Month]}, months, temporal.Month}, nil
	}
	unit, known := units[name]
	if name == "" && fileUnit == 0 {
		return width{length: amount}, nil
	} else if name == "" {
		unit, known = fileUnit, true
	}
	if !known {
		return width{}, bad
	}
	length, ok := amount.times(unit)
	if !ok || length == (instant{}) {
		return width{}, bad
	}
	return fixedWidth(length, unit), nil
}

// fixedWidth gives a length the largest unit that divides it and is at most the
// given number of nanoseconds: 24h stays 24 hours, and 1.5d becomes 36 hours.
// Seconds, which are seldom chosen for their own sake, may become hours.
func fixedWidth(length instant, largest int64) width {
	for _, unit := range []temporal.Unit{temporal.Week, temporal.Day, temporal.Hour, temporal.Minute} {
		if s := unitSeconds[unit]; length.nanos == 0 && length.seconds%s == 0 && (s*billion <= largest || largest <= billion && s < day) {
			return width{length: length, unit: unit}
		}
	}
	return width{length: length, unit: temporal.Second}
}

// ownStep returns the greatest length of which every time is a whole number
// after the first, if that makes at most the given number of snapshots.
func ownStep(chunks []chunk, first, last instant, most int) (instant, bool) {
	span, scale := last.minus(first), int64(1)
	for _, c := range chunks {
		if c.nanos != nil {
			scale = billion
		}
	}
	if span.seconds > math.MaxInt64/scale-1 {
		return instant{}, false
	}
	ticks := func(t instant) int64 { return t.seconds*scale + int64(t.nanos) }
	step := ticks(span)
	for _, c := range chunks {
		for i := 0; i < len(c.seconds) && step > 1; i++ {
			for rest := ticks(c.time(i).minus(first)) % step; rest != 0; {
				step, rest = rest, step%rest
			}
		}
	}
	if step == 0 {
		return instant{seconds: 1}, true
	}
	return instant{step / scale, int32(step % scale)}, ticks(span)/step < int64(most)
}

// usualWidth returns the narrowest usual width that cuts a span into at most 500 bins.
func usualWidth(span instant, dated bool) string {
	widths := []string{"1s", "1m", "1h", "1d", "7d"}
	if dated {
		widths = append(widths[:4], "1w", "1mo")
	}
	for _, text := range widths {
		if w, _ := parseWidth(text, 0); span.float() < 500*w.length.float() { // these widths all parse
			return text
		}
	}
	return widths[len(widths)-1]
}

// calendar reports whether bins of this width follow the calendar, given dates.
func (w width) calendar() bool { return unitSeconds[w.unit] >= day }

// axis returns the undated axis from 0 with snapshots of this width.
func (w width) axis() temporal.Axis {
	return temporal.Axis{Unit: w.unit, Step: w.length.float() / float64(unitSeconds[w.unit])}
}
