// Package binning sorts rows with exact times into snapshots. It serves the event
// log and the loader, which bins rows as they were read and so does not pay for
// putting them in order.
package binning

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Lengths of time.
const (
	// Billion is the number of nanoseconds in a second.
	Billion = 1_000_000_000
	// Day is the number of seconds in a day.
	Day = 86400
	// MaxSeconds keeps the difference of two instants from overflowing.
	MaxSeconds = 1 << 62
)

// Instant is a time or a width in whole seconds and billionths, so that 0.3 is
// exactly three times 0.1. Times without a unit are kept as if they were seconds.
type Instant struct {
	Seconds int64
	Nanos   int32 // from 0 to 999,999,999
}

// Before reports whether a is earlier than b.
func (a Instant) Before(b Instant) bool {
	return a.Seconds < b.Seconds || a.Seconds == b.Seconds && a.Nanos < b.Nanos
}

// Plus returns a + b.
func (a Instant) Plus(b Instant) Instant {
	return normal(a.Seconds+b.Seconds, int64(a.Nanos)+int64(b.Nanos))
}

// Minus returns a − b.
func (a Instant) Minus(b Instant) Instant {
	return normal(a.Seconds-b.Seconds, int64(a.Nanos-b.Nanos))
}

// Previous returns the last instant before a.
func (a Instant) Previous() Instant { return a.Minus(Instant{Nanos: 1}) }

// Float returns the instant in seconds.
func (a Instant) Float() float64 { return float64(a.Seconds) + float64(a.Nanos)/Billion }

// normal carries whole seconds out of the nanoseconds.
func normal(seconds, nanos int64) Instant {
	carry := floorDiv(nanos, Billion)
	return Instant{seconds + carry, int32(nanos - carry*Billion)}
}

func floorDiv(a, b int64) int64 {
	q := a / b
	if a%b < 0 {
		q--
	}
	return q
}

// ErrNotTime completes a sentence that begins with a number that is no time.
var ErrNotTime = errors.New("is not a finite number of at most 18 digits")

// nanoPlaces is the number of decimal places that an instant keeps.
const nanoPlaces = 9

// ParseInstant reads a number to nine decimal places.
func ParseInstant(field []byte, mark delimited.Decimal) (Instant, error) {
	value, places, ok := mark.Digits(field)
	if !ok {
		text, err := mark.Plain(field)
		if err != nil {
			return Instant{}, err
		}
		value, places, ok = plainDigits(text)
	}
	if !ok || places == 0 && (value >= MaxSeconds || value <= -MaxSeconds) {
		return Instant{}, ErrNotTime
	}
	if places == 0 {
		return Instant{Seconds: value}, nil
	}
	scale := int64(math.Pow10(places))
	seconds := floorDiv(value, scale)
	rest := value - seconds*scale
	if places <= nanoPlaces {
		return Instant{seconds, int32(rest * (Billion / scale))}, nil
	}
	return normal(seconds, (rest+scale/Billion/2)/(scale/Billion)), nil
}

// plainDigits reads a number of sound syntax, which may have an exponent or more
// digits than fit, as value / 10^places.
func plainDigits(text string) (value int64, places int, ok bool) {
	if value, places, ok = delimited.Point.Digits([]byte(text)); ok {
		return value, places, true
	}
	x, _ := strconv.ParseFloat(text, 64) // overflow gives an infinity, which has no digits
	value, places, ok = delimited.Point.Digits(strconv.AppendFloat(nil, x, 'f', -1, 64))
	if !ok && math.Abs(x) < 1 {
		return int64(math.Round(x * Billion)), nanoPlaces, true
	}
	return value, places, ok
}

// ParseAmount reads a number of a unit.
func ParseAmount(text string, unit temporal.Unit) (Instant, error) {
	amount, err := ParseInstant([]byte(text), delimited.Point)
	if err != nil {
		return amount, err
	}
	amount, ok := amount.Times(Seconds(unit) * Billion)
	if !ok {
		return amount, ErrNotTime
	}
	return amount, nil
}

// Times converts an amount of a unit, given in nanoseconds, to seconds, and
// reports whether that fits. Amounts of minutes or more are rounded to the
// millisecond, so that 0.083333333 days is exactly two hours.
func (a Instant) Times(unit int64) (Instant, bool) {
	if unit <= Billion {
		per := Billion / unit
		seconds := floorDiv(a.Seconds, per)
		return Instant{seconds, int32((a.Seconds-seconds*per)*unit + int64(a.Nanos)/per)}, true
	}
	const milli = Billion / 1000
	per := unit / Billion
	millis := (int64(a.Nanos)*per + milli/2) / milli
	return normal(a.Seconds*per, millis*milli), -MaxSeconds/per < a.Seconds && a.Seconds < MaxSeconds/per-1
}

// In returns a time since 1970 as a date.
func (a Instant) In(zone *time.Location) time.Time {
	return time.Unix(a.Seconds, int64(a.Nanos)).In(zone)
}

// Of returns a date as a time since 1970.
func Of(date time.Time) Instant { return Instant{date.Unix(), int32(date.Nanosecond())} }

// Tick divides a tick by ten until it divides the given nanoseconds.
func Tick(tick time.Duration, nanos int) time.Duration {
	for nanos%int(tick) != 0 {
		tick /= 10
	}
	return tick
}
