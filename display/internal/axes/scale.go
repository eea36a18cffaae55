package axes

import (
	"math"
	"slices"
	"time"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Scale is an axis with settled limits.
type Scale struct {
	Axis
	// Lo and Hi are the limits, as logarithms on a logarithmic axis.
	Lo, Hi float64
	// Whole says that ticks belong on whole numbers only or, among dates, on whole days.
	Whole bool
	// Floored says that there are values without a logarithm, which lie at Lo.
	Floored bool
	// Knee, if not zero, makes the scale linear for values well below that size
	// and logarithmic for those above it, of either sign (an asinh scale).
	Knee float64
	// Groups, if there are any, are labelled instead of the values.
	Groups []Group

	foreign func(float64) float64 // replaces Share for a gonum scale of an unknown kind
}

// Group is a named stretch of an axis, between two values.
type Group struct {
	Name string  `json:"name"`
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// The Unix seconds of the years 1 and 9999, beyond which values are no dates.
const firstDate, lastDate = -62135596800, 253402300799

// Scale fits the axis to its data, with a margin as a share of their range.
func (d Data) Scale(margin float64) Scale {
	s := Scale{Axis: d.Axis, Lo: d.Lo, Hi: d.Hi}
	s.Categories = slices.Clone(s.Categories)
	if d.Lo < firstDate || d.Hi > lastDate {
		s.Zone = nil
	}
	s.Percent = s.Percent && max(-d.Lo, d.Hi) < 1e300 // a hundred times more would overflow
	s.Whole = d.Any && !d.Fractional && !s.Percent && (s.Zone == nil || !d.timeOfDay)
	switch {
	case len(s.Categories) > 0:
		s.Lo, s.Hi, margin = -0.5, float64(len(s.Categories))-0.5, 0
	case s.Log && d.Least > 0:
		s.Lo, s.Hi = math.Log10(d.Least), math.Log10(d.Hi)
	case s.Log || !d.Any:
		s.Lo, s.Hi = 0, 1
	}
	if s.Floored = s.Log && d.Any && d.Lo <= 0; s.Floored {
		s.Lo -= max(0.3, 0.1*(s.Hi-s.Lo)) // the floor stands clear of the least positive value
	}
	s.widen(margin)
	s.applyLimits()
	return s
}

// applyLimits moves the ends to those that the user set. An end that is left to
// the data gives way if it would lie on the wrong side.
func (s *Scale) applyLimits() {
	lo, hi := Limits(s.Axis)
	if s.Log {
		lo, hi = math.Log10(lo), math.Log10(hi)
	}
	half := s.Hi/2 - s.Lo/2
	if !math.IsNaN(lo) {
		if s.Lo = lo; s.Hi <= lo {
			s.Hi = lo + half
		}
	}
	if !math.IsNaN(hi) {
		if s.Hi = hi; s.Lo >= hi {
			s.Lo = hi - half
		}
	}
	s.widen(0)
	if !math.IsNaN(lo+hi) && s.Zone == nil && s.Hi-s.Lo < 1 {
		s.Whole = false // the user asks for a finer view
	}
}

// widen adds the margin, and opens a range that is empty or only rounding error.
func (s *Scale) widen(margin float64) {
	const roundingError, tiny = 1e-13, 1e-290
	size, half := max(math.Abs(s.Lo), math.Abs(s.Hi)), s.Hi/2-s.Lo/2
	var by float64
	switch {
	case half > roundingError*size && half > tiny:
		by = 2 * margin * half
	case s.Zone != nil:
		by = max(hour, 1e-6*size)
	case s.Log || size < tiny:
		by = 1
	case s.Whole:
		by = max(1, 0.1*size)
	default:
		by = 0.1 * size
	}
	s.Lo, s.Hi = max(s.Lo-by, -math.MaxFloat64), min(s.Hi+by, math.MaxFloat64)
}

// stretch gives the axis another range about the same centre.
func (s *Scale) stretch(span float64) {
	if centre := s.Lo/2 + s.Hi/2; canvas.Finite(centre+span) && canvas.Finite(centre-span) {
		s.Lo, s.Hi = centre-span/2, centre+span/2
	}
}

// Share returns where v lies, from 0 at the low end to 1 at the high end, and
// NaN for a value that is not finite.
func (s *Scale) Share(v float64) float64 {
	switch {
	case !canvas.Finite(v):
		return math.NaN()
	case s.foreign != nil:
		return s.foreign(v)
	case s.Log && v <= 0:
		return 0
	case s.Log:
		v = math.Log10(v)
	}
	lo, hi := s.Lo, s.Hi
	if s.Knee > 0 {
		v, lo, hi = math.Asinh(v/s.Knee), math.Asinh(lo/s.Knee), math.Asinh(hi/s.Knee)
	}
	t := (v/2 - lo/2) / (hi/2 - lo/2) // halves cannot overflow
	const far = 1e9                   // far off the page, and yet finite in pixels
	if math.Abs(t) > far {
		return math.Copysign(far, t)
	}
	return t
}

// Normalize is [Scale.Share] for other limits. It makes a Scale a gonum/plot Normalizer.
func (s Scale) Normalize(lo, hi, v float64) float64 {
	s = s.between(lo, hi)
	return s.Share(v)
}

// between returns the scale with those values as its limits.
func (s Scale) between(lo, hi float64) Scale {
	if oldLo, oldHi := s.Ends(); lo == oldLo && hi == oldHi {
		return s
	}
	if s.Log {
		if lo <= 0 { // a plotter of gonum's has reached to zero, which lies at the floor
			lo, _ = s.Ends()
		}
		lo, hi = math.Log10(lo), math.Log10(hi)
	}
	s.Lo, s.Hi = lo, hi
	return s
}

// Ends returns the limits as values.
func (s *Scale) Ends() (lo, hi float64) {
	if s.Log {
		return max(math.Pow(10, s.Lo), math.SmallestNonzeroFloat64), min(math.Pow(10, s.Hi), math.MaxFloat64)
	}
	return s.Lo, s.Hi
}

// Format writes one value of the axis in full.
func (s *Scale) Format(v float64) string {
	const digits = 6
	switch i := int(v); {
	case !canvas.Finite(v):
		return words.Undefined
	case float64(i) == v && i >= 0 && i < len(s.Categories):
		return s.Categories[i]
	case s.Zone != nil:
		return words.Format(time.UnixMilli(int64(math.Round(1000 * v))).In(s.Zone))
	case s.Percent:
		return words.Format(words.Percent(v))
	}
	return words.Significant(v, digits)
}
