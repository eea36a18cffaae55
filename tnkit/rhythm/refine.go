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
			moved = moved || len(s.lines) > 1 && math.Abs(l.frequency-before.frequency) > l.width()/8 ||
				round == 0 && s.crowded(l)
		}
	}
}

// crowded reports whether another line is so near that its leakage counts.
func (s *search) crowded(l *line) bool {
	const reach = 10 // resolved frequencies, at which a line leaks 0.1% of its power
	return slices.ContainsFunc(s.lines, func(other *line) bool {
		return other != l && math.Abs(other.frequency-l.frequency) < reach*s.resolution()
	})
}

// refineLine sets a line's estimate and share, and finds which signals have it.
func (s *search) refineLine(l *line) {
	var best *estimate
	for _, c := range slices.Backward(s.channels) { // the activity comes last, so its share stays
		values := s.without(c, l)
		fr := s.frame(values, l.frequency)
		if fr == nil {
			continue
		}
		f := l.frequency * float64(fr.merged)
		if l.seen[c.kind] = c == l.found || fr.test(f, 1)[0].p <= seenLevel; !l.seen[c.kind] {
			continue
		}
		l.share = s.share(c, values, l.frequency)
		e := l.estimate
		if c != l.found || len(s.lines) > 1 {
			e = fr.estimate(f, s.taken(l.frequency))
		}
		if best == nil || e.width() < best.width() {
			best = &e
		}
	}
	if best != nil {
		l.estimate = *best
	}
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
