package display

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Percent is a share that tables and cards show as a percentage: 0.25 is 25%.
// Exported tables hold the share itself.
type Percent float64

// undefined stands for NaN and nil in text meant for reading.
const undefined = "–"

// Format writes a value as tables and cards do: numbers to four significant
// digits, thousands grouped from 10,000 on, times without their trailing
// zeros, and a dash for NaN or nil.
func Format(value any) string {
	switch v := basic(value).(type) {
	case nil:
		return undefined
	case Percent:
		if !finite(float64(v)) {
			return Format(float64(v))
		}
		return significant(100*float64(v), 3) + "%"
	case float64:
		return significant(v, 4)
	case int64, uint64:
		return grouped(fmt.Sprint(v))
	case complex128:
		if imag(v) == 0 || math.IsNaN(real(v)+imag(v)) {
			return Format(real(v) + imag(v))
		}
		sign := " + "
		if imag(v) < 0 {
			sign = " - "
		}
		return Format(real(v)) + sign + Format(math.Abs(imag(v))) + "i"
	case bool:
		if v {
			return "yes"
		}
		return "no"
	case time.Time:
		text := v.Format("2006-01-02 15:04:05.999")
		if v.Second() == 0 && v.Nanosecond() == 0 {
			text = strings.TrimSuffix(strings.TrimSuffix(text, ":00"), " 00:00")
		}
		return text
	default:
		return fmt.Sprint(v)
	}
}

// formatColumn writes values as [Format] does, but gives numbers of a similar
// size equally many decimal places, and times the same form.
func formatColumn(values []any) []string {
	texts, places, clock := make([]string, len(values)), 0, false
	var sizes extent
	for i, value := range values {
		texts[i] = Format(value)
		if v, unit, ok := fraction(value); ok {
			_, decimals, _ := strings.Cut(strings.TrimSuffix(texts[i], unit), ".")
			if places = max(places, len(decimals)); strings.Contains(texts[i], "e") {
				places = math.MaxInt
			}
			sizes.add(math.Abs(v))
		} else if _, ok := value.(time.Time); ok {
			clock = clock || len(texts[i]) > len(time.DateOnly)
		}
	}
	for i, value := range values {
		if v, unit, ok := fraction(value); ok && places <= 6 && sizes.hi <= 200*sizes.least {
			texts[i] = grouped(strconv.FormatFloat(cmp.Or(v, 0), 'f', places, 64)) + unit // -0 loses its sign
		} else if _, ok := value.(time.Time); ok && clock && len(texts[i]) == len(time.DateOnly) {
			texts[i] += " 00:00"
		}
	}
	return texts
}

// fraction returns a finite float64 or Percent as the number that is shown.
func fraction(value any) (v float64, unit string, ok bool) {
	if share, ok := value.(Percent); ok {
		return 100 * float64(share), "%", finite(100 * float64(share))
	}
	v, ok = value.(float64)
	return v, "", ok && finite(v)
}

// basic reduces a value to nil, Percent, time.Time, or the widest type of its
// kind. Anything else becomes a string.
func basic(value any) any {
	switch value.(type) {
	case nil, Percent, time.Time, float64, string:
		return value
	case fmt.Stringer, error:
		return fmt.Sprint(value)
	}
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return v.Float()
	case v.CanComplex():
		return v.Complex()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.Kind() == reflect.Slice:
		parts := make([]string, v.Len())
		for i := range parts {
			parts[i] = Format(v.Index(i).Interface())
		}
		return strings.Join(parts, ", ")
	}
	return fmt.Sprint(value)
}

// significant rounds v to so many digits, but never within its whole part.
func significant(v float64, digits int) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return undefined
	case math.IsInf(v, 1):
		return "∞"
	case math.IsInf(v, -1):
		return "-∞"
	case v == 0:
		return "0"
	case size >= math.Pow10(digits-1) && size < 1e12:
		return grouped(strconv.FormatFloat(v, 'f', 0, 64))
	}
	return tidyExponent(strconv.FormatFloat(v, 'g', digits, 64))
}

// tidyExponent turns 1e+06 into 1e6.
func tidyExponent(number string) string {
	mantissa, exponent, ok := strings.Cut(number, "e")
	if !ok {
		return number
	}
	power, _ := strconv.Atoi(exponent)
	return mantissa + "e" + strconv.Itoa(power)
}

// grouped puts commas into a number whose whole part has five digits or more.
func grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	first := strings.Count(whole, "-")
	if len(whole)-first < 5 {
		return number
	}
	for i := len(whole) - 3; i > first; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}
