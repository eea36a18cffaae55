package words

import (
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

// Undefined stands for NaN and nil in text meant for reading.
const Undefined = "–"

// Format writes a value as tables and cards do: numbers to four significant
// digits, thousands grouped from 10,000 on, times without their trailing
// zeros, and a dash for NaN or nil.
func Format(value any) string {
	switch v := Basic(value).(type) {
	case nil:
		return Undefined
	case Percent:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return Format(float64(v))
		}
		return Significant(100*float64(v), 3) + "%"
	case float64:
		return Significant(v, 4)
	case int64, uint64:
		return Grouped(fmt.Sprint(v))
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

// Basic reduces a value to nil, Percent, time.Time, or the widest type of its
// kind. Anything else becomes a string.
func Basic(value any) any {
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

// Significant rounds v to so many digits, but never within its whole part.
func Significant(v float64, digits int) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return Undefined
	case math.IsInf(v, 1):
		return "∞"
	case math.IsInf(v, -1):
		return "-∞"
	case v == 0:
		return "0"
	case size >= math.Pow10(digits-1) && size < 1e12:
		return Grouped(strconv.FormatFloat(v, 'f', 0, 64))
	}
	return TidyExponent(strconv.FormatFloat(v, 'g', digits, 64))
}

// TidyExponent turns 1e+06 into 1e6.
func TidyExponent(number string) string {
	mantissa, exponent, ok := strings.Cut(number, "e")
	if !ok {
		return number
	}
	power, _ := strconv.Atoi(exponent)
	return mantissa + "e" + strconv.Itoa(power)
}

// Grouped puts commas into a number whose whole part has five digits or more.
func Grouped(number string) string {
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
