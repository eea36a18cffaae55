package rhythm

import (
	"math"
	"slices"
)

const (
	// clearly is the ratio of powers by which one peak is clearly stronger than another.
	clearly = 3
	// mostWander is how far a harmonic may stray, as a share of the distance between harmonics.
	mostWander = 0.1
)

// belongs reports whether the peak at f is part of one of the rhythms found: a
// harmonic, the alias of a harmonic, a side peak, or a combination tone of two.
// The day, the week, the month and the year belong to no other period.
func (s *search) belongs(f float64, sc *scan) bool {
	if slices.ContainsFunc(s.lines, func(l *line) bool { return math.Abs(f-l.frequency) < s.resolution() }) {
		return true
	}
	if s.onCalendar(f) != 0 {
		return false
	}
	for i, l := range s.lines {
		if s.isHarmonic(f, l, sc) || s.isAlias(f, l, sc) || s.isSidePeak(f, l, sc) {
			return true
		}
		for _, other := range s.lines[:i] {
			if s.isCombination(f, l, other, sc) {
				return true
			}
		}
	}
	return false
}

// multiple returns h if f lies on harmonic h of the line, and otherwise 0.
func (s *search) multiple(f float64, l *line) int {
	if h := math.Round(f / l.frequency); math.Abs(f-h*l.frequency) <= s.tolerance(h, l) {
		return int(h)
	}
	return 0
}

// tolerance returns how far from its place harmonic h of a line may peak. Beside
// the error of the estimate, a cycle's phase wanders, as when clocks change, and
// that moves harmonic h by h times as much.
func (s *search) tolerance(h float64, l *line) float64 {
	wander := min(h*s.resolution()/2, mostWander*l.frequency)
	return max(s.resolution()/2, wander) + h*l.width()/2
}

// isHarmonic reports whether f is a harmonic that describes the shape of the
// line's cycle. A high harmonic that rivals the fundamental and towers over those
// beside it is a rhythm of its own, as the day is within the week. The calendar's
// periods keep all their harmonics.
func (s *search) isHarmonic(f float64, l *line, sc *scan) bool {
	const firstSeparate = 4
	h := s.multiple(f, l)
	if h < firstSeparate || h <= 2*cycleSteps && s.onCalendar(l.frequency) != 0 {
		return h > 0
	}
	if clearly*clearly*sc.at(f) < sc.at(l.frequency) {
		return true
	}
	for _, other := range []int{h - 2, h - 1, h + 1, h + 2} {
		if clearly*sc.at(f*float64(other)/float64(h)) > sc.at(f) && f*float64(other)/float64(h) <= 0.5 {
			return true
		}
	}
	return false
}

// isAlias reports whether f is where a harmonic above the Nyquist frequency
// appears, as happens when a period is not a whole number of steps. The power of
// harmonic h of a cycle with jumps falls as 1/h², which bounds that of its alias.
func (s *search) isAlias(f float64, l *line, sc *scan) bool {
	const slack = 4
	ratio := sc.at(f) / sc.at(l.frequency)
	for h := 2.0; h <= cycleSteps && ratio < slack/(h*h); h++ {
		if h*l.frequency > 0.5 && math.Abs(f-alias(h*l.frequency)) <= s.tolerance(h, l) {
			return true
		}
	}
	return false
}

// isSidePeak reports whether f comes from a change in the strength of the line,
// as weekends make in the day's. Such peaks are weaker than the harmonic beside
// them, and either lie in its skirt or have a twin on its other side.
func (s *search) isSidePeak(f float64, l *line, sc *scan) bool {
	const (
		skirt    = 3 // resolved frequencies
		weakTwin = 8 // the ratio of powers up to which two peaks are twins
	)
	power, below := sc.at(f), math.Floor(f/l.frequency)
	for _, h := range []float64{below, below + 1} {
		carrier := h * l.frequency
		if h == 0 || carrier > 0.5 || sc.at(carrier) < clearly*power {
			continue
		}
		if math.Abs(f-carrier) < skirt*s.resolution() || weakTwin*sc.at(2*carrier-f) > power {
			return true
		}
	}
	return false
}

// isCombination reports whether f is a weak sum or difference of low harmonics of
// two lines, which arises when one rhythm multiplies the other.
func (s *search) isCombination(f float64, a, b *line, sc *scan) bool {
	const order = 3
	if clearly*sc.at(f) > max(sc.at(a.frequency), sc.at(b.frequency)) {
		return false
	}
	for i := 1.0; i <= order; i++ {
		for j := -float64(order); j <= order; j++ {
			tone := alias(i*a.frequency + j*b.frequency)
			if math.Abs(f-tone) <= (s.resolution()+i*a.width()+math.Abs(j)*b.width())/2 {
				return true
			}
		}
	}
	return false
}
