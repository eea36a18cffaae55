package rhythm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// seenLevel is the p-value up to which a signal has a rhythm that is already established.
const seenLevel = 0.001

// without returns a signal less the cycles of all lines but one, which may be nil.
// The matrix holds until the next call.
func (s *search) without(c *channel, but *line) *mat.Dense {
	for _, l := range s.lines {
		if l != but && c.cycles[l] == nil {
			if c.rest == nil {
				c.rest = mat.DenseCopyOf(c.values)
			}
			c.cycles[l] = subtract(c.rest, s.gaps, l.frequency, l.harmonics)
		}
	}
	c.restore(but)
	if c.rest == nil {
		return c.values
	}
	return c.rest
}

// restore puts a line's cycle back into the rest of the signal.
func (c *channel) restore(l *line) {
	if cycle := c.cycles[l]; cycle != nil {
		cycle.addTo(c.rest, 1)
		delete(c.cycles, l)
	}
}

// refine estimates each line in the signal that places it best. Lines that lie
// close pull at each other, so each is estimated without the others, in turn,
// until none moves (backfitting).
func (s *search) refine() {
	const mostRounds = 8
	for round, moved := 0, true; moved && round < mostRounds; round++ {
		moved = false
		for _, l := range s.lines {
			before := l.estimate
			s.refineLine(l)
			const settled = 0.1 // of the interval's width
			if s.crowded(l) && (round == 0 || math.Abs(l.frequency-before.frequency) > settled*l.width()) {
				moved = true
			}
		}
	}
}

// crowded reports whether another line is so near that its leakage counts.
func (s *search) crowded(l *line) bool {
	const reach = 16 // resolved frequencies, at which a line leaks 0.04% of its power
	return slices.ContainsFunc(s.lines, func(other *line) bool {
		return other != l && math.Abs(other.frequency-l.frequency) < reach*s.resolution()
	})
}

// refineLine sets a line's estimate and share, and finds which signals have it.
func (s *search) refineLine(l *line) {
	var best *estimate
	for _, c := range slices.Backward(s.channels) { // the activity comes last, so its share is kept
		if c != l.found && s.hopeless(c, l.frequency) {
			continue
		}
		values := s.without(c, l)
		e, seen := s.estimateIn(c, values, l)
		if l.seen[c.kind] = seen; !seen {
			continue
		}
		l.share = s.share(c, values, l.frequency)
		// Taking the narrower of two like intervals would make them too narrow on average,
		// so the activity is preferred. Close lines need every bit of precision to come apart.
		preference := 2.0
		if s.crowded(l) {
			preference = 1
		}
		if best == nil || e.width() < preference*best.width() {
			best = &e
		}
	}
	l.estimate = *best
}

// hopeless reports whether the scan shows so little at f that the full test is not worth its time.
func (s *search) hopeless(c *channel, f float64) bool {
	const plainNoise = 0.05 // a chance in the scan
	if s.slow(f) {
		return !c.scan.rises(f)
	}
	return c.scan.chance(f, c.scan.at(f)) > plainNoise
}

// estimateIn estimates a line from the values of a signal, and reports whether they have it.
func (s *search) estimateIn(c *channel, values *mat.Dense, l *line) (e estimate, seen bool) {
	taken, found := s.taken(l.frequency), c == l.found
	if found && !s.crowded(l) && !slices.ContainsFunc(l.harmonics, taken) { // no other line has disturbed it
		return l.estimate, true
	}
	fr := s.frame(values, l.frequency)
	if fr == nil {
		return l.estimate, found
	}
	f := l.frequency * float64(fr.merged)
	if !found && fr.test(f, 1)[0].p > seenLevel {
		return e, false
	}
	return fr.estimate(f, taken), true
}

// share returns the part of a signal's variance that the harmonics of f explain in the given values.
func (s *search) share(c *channel, values *mat.Dense, f float64) float64 {
	fr, whole := newFrame(values, s.gaps, f, mergeFor(f)), newFrame(c.values, s.gaps, f, mergeFor(f))
	if fr == nil {
		return math.NaN()
	}
	f *= float64(fr.merged)
	return min(1, fr.regress(f, fr.harmonics(f)).explained/energy(whole.values))
}
