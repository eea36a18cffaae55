package display

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// Axis describes a coordinate or a colour scale. The zero value is a linear
// axis without a label that fits the data.
type Axis struct {
	Label string
	// Min and Max are the limits. If both are zero the axis fits the data, and
	// NaN leaves that one end to the data.
	Min, Max float64
	// Log makes the axis logarithmic. Zero and negative values are marked at its floor.
	Log bool
	// Percent labels 0.25 as 25%.
	Percent bool
	// Zone makes it an axis of dates in that time zone. Its values are then
	// Unix seconds, as [Times] returns them.
	Zone *time.Location
	// Categories names the positions 0, 1, 2 and so on.
	Categories []string
}

// Times returns instants as the Unix seconds that an axis of dates takes.
func Times(times []time.Time) []float64 {
	seconds := make([]float64, len(times))
	for i, t := range times {
		seconds[i] = float64(t.Unix()) + float64(t.Nanosecond())/1e9
	}
	return seconds
}

// limits returns the ends that the user set, and NaN for the others.
func (a Axis) limits() (lo, hi float64) {
	lo, hi = a.Min, a.Max
	unset := lo == 0 && hi == 0
	if unset || !finite(lo) || a.Log && lo == 0 {
		lo = math.NaN()
	}
	if unset || !finite(hi) {
		hi = math.NaN()
	}
	return lo, hi
}

func checkAxes(axes ...Axis) error {
	for _, a := range axes {
		switch lo, hi := a.limits(); {
		case lo >= hi:
			return fmt.Errorf("an axis cannot run from %g to %g: Min must be below Max, or NaN to fit the data", lo, hi)
		case a.Log && (lo < 0 || hi <= 0):
			return fmt.Errorf("a logarithmic axis cannot run from %g to %g: its limits must be positive", a.Min, a.Max)
		case a.Log && (a.Zone != nil || len(a.Categories) > 0):
			return fmt.Errorf("an axis of dates or categories cannot be logarithmic")
		}
	}
	return nil
}

// extent summarises the finite values on an axis. The zero value has none.
type extent struct {
	lo, hi     float64
	least      float64 // the smallest positive value, or 0
	any        bool
	fractional bool // some value is not a whole number
}

func (e *extent) add(values ...float64) {
	for _, v := range values {
		if !finite(v) {
			continue
		}
		if v < e.lo || !e.any {
			e.lo = v
		}
		if v > e.hi || !e.any {
			e.hi = v
		}
		if v > 0 && (v < e.least || e.least == 0) {
			e.least = v
		}
		e.any, e.fractional = true, e.fractional || v != math.Trunc(v)
	}
}

// scale is an axis with settled limits.
type scale struct {
	Axis
	lo, hi  float64 // the limits, as logarithms on a logarithmic axis
	whole   bool    // ticks belong on whole numbers only
	floored bool    // values that have no logarithm lie at lo
	// knee, if not zero, makes the scale linear for values well below that size
	// and logarithmic for those above it, of either sign.
	knee float64
}

// newScale fits an axis to its data, with a margin as a share of their range.
func newScale(a Axis, e extent, margin float64) scale {
	a.Categories = slices.Clone(a.Categories)
	const year1, year9999 = -62135596800, 253402300799
	if e.lo < year1 || e.hi > year9999 { // these are no dates
		a.Zone = nil
	}
	a.Percent = a.Percent && max(-e.lo, e.hi) < 1e300
	s := scale{Axis: a, lo: e.lo, hi: e.hi, whole: e.any && !e.fractional && !a.Percent && e.hi/2-e.lo/2 >= 1}
	lo, hi := a.limits()
	switch {
	case len(a.Categories) > 0:
		s.lo, s.hi, margin = -0.5, float64(len(a.Categories))-0.5, 0
	case a.Log && e.least > 0:
		s.lo, s.hi = math.Log10(e.least), math.Log10(e.hi)
	case a.Log || !e.any:
		s.lo, s.hi = 0, 1
	}
	if a.Log {
		lo, hi = math.Log10(lo), math.Log10(hi)
		if s.floored = e.any && e.lo <= 0; s.floored {
			s.lo -= max(0.3, 0.1*(s.hi-s.lo))
		}
	}
	s.widen(margin)
	reach := s.hi/2 - s.lo/2
	if !math.IsNaN(lo) {
		if s.lo = lo; s.hi <= lo {
			s.hi = lo + reach
		}
	}
	if !math.IsNaN(hi) {
		if s.hi = hi; s.lo >= hi {
			s.lo = hi - reach
		}
	}
	s.widen(0)
	return s
}

// widen adds the margin, and opens a range that is empty or only rounding error.
func (s *scale) widen(margin float64) {
	size, half := max(math.Abs(s.lo), math.Abs(s.hi)), s.hi/2-s.lo/2
	by := 2 * margin * half
	switch {
	case half > 1e-13*size && half > 1e-300:
	case s.Zone != nil:
		by = max(3600, 1e-6*size)
	case s.Log || size < 1e-290:
		by = 1
	default:
		by = 0.1 * size
	}
	s.lo, s.hi = max(s.lo-by, -math.MaxFloat64), min(s.hi+by, math.MaxFloat64)
}

// share returns where v lies, from 0 at the low end to 1 at the high end, and
// NaN for a value that is not finite.
func (s *scale) share(v float64) float64 {
	if !finite(v) {
		return math.NaN()
	}
	if s.Log {
		if v <= 0 {
			return 0
		}
		v = math.Log10(v)
	}
	lo, hi := s.lo, s.hi
	if s.knee > 0 {
		v, lo, hi = math.Asinh(v/s.knee), math.Asinh(lo/s.knee), math.Asinh(hi/s.knee)
	}
	t := (v/2 - lo/2) / (hi/2 - lo/2) // halves cannot overflow
	const far = 1e9
	if math.Abs(t) > far {
		return math.Copysign(far, t)
	}
	return t
}

// ends returns the limits as values.
func (s *scale) ends() (lo, hi float64) {
	if s.Log {
		return max(math.Pow(10, s.lo), math.SmallestNonzeroFloat64), min(math.Pow(10, s.hi), math.MaxFloat64)
	}
	return s.lo, s.hi
}

// format writes one value of the axis in full.
func (a Axis) format(v float64) string {
	switch i := int(v); {
	case !finite(v):
		return undefined
	case float64(i) == v && i >= 0 && i < len(a.Categories):
		return a.Categories[i]
	case a.Zone != nil:
		return Format(time.UnixMilli(int64(math.Round(1000 * v))).In(a.Zone))
	case a.Percent:
		return Format(Percent(v))
	}
	return Format(v)
}
