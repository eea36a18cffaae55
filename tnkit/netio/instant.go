package netio

import (
	"math"
	"strconv"

	"github.com/tnkit/tnkit/internal/text/delimited"
)

const billion = 1_000_000_000

// instant is a time or a width in whole seconds and billionths, so that 0.3 is
// exactly three times 0.1. Times without a unit are kept as if they were seconds.
type instant struct {
	seconds int64
	nanos   int32
}

func (a instant) before(b instant) bool {
	return a.seconds < b.seconds || a.seconds == b.seconds && a.nanos < b.nanos
}

func (a instant) minus(b instant) instant {
	return normal(a.seconds-b.seconds, int64(a.nanos-b.nanos))
}

func (a instant) float() float64 { return float64(a.seconds) + float64(a.nanos)/billion }

func normal(seconds, nanos int64) instant {
	carry := floorDiv(nanos, billion)
	return instant{seconds + carry, int32(nanos - carry*billion)}
}

func floorDiv(a, b int64) int64 {
	q := a / b
	if a%b < 0 {
		q--
	}
	return q
}

// maxSeconds keeps the difference of two instants from overflowing.
const maxSeconds = 1 << 62

// parseInstant reads a number to nine decimal places.
func parseInstant(field []byte, mark delimited.Decimal) (instant, error) {
	value, places, ok := mark.Digits(field)
	if !ok {
		text, err := mark.Plain(field)
		if err != nil {
			return instant{}, numberError(err)
		}
		if value, places, ok = delimited.Point.Digits([]byte(text)); !ok {
			x, _ := strconv.ParseFloat(text, 64) // Plain has checked the syntax
			if value, places, ok = delimited.Point.Digits(strconv.AppendFloat(nil, x, 'f', -1, 64)); !ok && math.Abs(x) < 1 {
				value, places, ok = int64(math.Round(x*billion)), 9, true
			}
		}
	}
	if !ok || places == 0 && (value >= maxSeconds || value <= -maxSeconds) {
		return instant{}, errNotTime
	}
	if places == 0 {
		return instant{seconds: value}, nil
	}
	scale := int64(math.Pow10(places))
	seconds := floorDiv(value, scale)
	rest := value - seconds*scale
	if places <= 9 {
		return instant{seconds, int32(rest * (billion / scale))}, nil
	}
	return normal(seconds, (rest+scale/billion/2)/(scale/billion)), nil
}

// times converts an amount of a unit, given in nanoseconds, to seconds. Amounts
// of minutes or more are rounded to the millisecond, which mends the hour that
// is written as 0.083333333 days.
func (a instant) times(unit int64) (instant, bool) {
	if unit <= billion {
		per := billion / unit
		seconds := floorDiv(a.seconds, per)
		return instant{seconds, int32((a.seconds-seconds*per)*unit + int64(a.nanos)/per)}, true
	}
	per := unit / billion
	millis := (int64(a.nanos)*per + 500_000) / 1_000_000
	return normal(a.seconds*per, millis*1_000_000), -maxSeconds/per < a.seconds && a.seconds < maxSeconds/per-1
}
