package rhythm

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	// mostRhythms is how many rhythms are reported at most.
	mostRhythms = 6
	// mostFailures is how many candidates of a signal may fail before the rest are
	// passed over. The calendar's periods are always tested.
	mostFailures = 12
	// A peak with fewer cycles than this is a candidate if it rises at all, since
	// the scan's medians then have no frequencies without harmonics to rest on.
	scanCycles = 8
)

// line is a rhythm, with its frequency in cycles per step.
type line struct {
	estimate
	p, share float64
	// found is the signal that established it, and seen says which kinds have it.
	found *channel
	seen  [2]bool
}

// channel is a signal with the search's work on it.
type channel struct {
	*signal
	scan *scan
	// rest is the signal less the fitted cycles of some lines.
	rest   *mat.Dense
	cycles map[*line]*regression
}

// search finds the rhythms of a record one after another.
type search struct {
	*record
	channels []*channel
	// calendar has the calendar's frequencies that the record can show.
	calendar []float64
	level    float64
	lines    []*line
}

func newSearch(rec *record, calendar []float64, level float64) *search {
	s := &search{record: rec, level: level}
	s.calendar = slices.DeleteFunc(calendar, func(f float64) bool { return f < s.lowest() || f > 0.5 })
	for _, sig := range rec.signals {
		s.channels = append(s.channels, &channel{signal: sig, scan: newScan(sig), cycles: map[*line]*regression{}})
	}
	return s
}

// resolution is the least difference of frequency that the record can show.
func (s *search) resolution() float64 { return 1 / float64(s.length) }

// lowest is the least frequency that is searched. A little slack admits exactly two cycles.
func (s *search) lowest() float64 { return (leastCycles - 0.05) * s.resolution() }

// slow reports whether f has too few cycles for the scan to judge it.
func (s *search) slow(f float64) bool { return f < scanCycles*s.resolution() }

// onCalendar returns the calendar's frequency that cannot be told from f, or 0.
func (s *search) onCalendar(f float64) float64 {
	const drift = 0.001 // clocks change, and months differ in length
	for _, known := range s.calendar {
		if math.Abs(f-known) < max(s.resolution()/2, drift*known) {
			return known
		}
	}
	return 0
}

// run returns the lines.
func (s *search) run(ctx context.Context) ([]*line, error) {
	if s.repeat != nil {
		return s.exactLines(), ctx.Err()
	}
	for _, c := range s.channels {
		failures := 0
		for _, candidate := range s.candidates(c) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			f := candidate.frequency
			tired := failures >= mostFailures && s.onCalendar(f) == 0
			if tired || len(s.lines) == mostRhythms || s.belongs(f, c.scan) {
				continue
			}
			if l := s.confirm(c, f, math.Inf(1)); l != nil {
				s.accept(l)
			} else {
				failures++
			}
		}
	}
	s.refine()
	return s.lines, nil
}

// candidates returns the peaks that are worth a test, the most powerful first.
func (s *search) candidates(c *channel) []peak {
	peaks := slices.DeleteFunc(c.scan.peaks(s.lowest()), func(p peak) bool {
		if s.slow(p.frequency) {
			return !c.scan.rises(p.frequency)
		}
		if s.onCalendar(p.frequency) != 0 {
			return false
		}
		return c.scan.chance(p.frequency, p.power)*s.trials(p.frequency) > 1
	})
	slices.SortStableFunc(peaks, func(a, b peak) int { return cmp.Compare(b.power, a.power) })
	return peaks
}

// trials returns the Bonferroni factor for the search of one signal at frequency
// f. Each octave gets the same share of the error rate, so that the evidence
// which a period needs hardly depends on the width of the bins.
func (s *search) trials(f float64) float64 {
	return max(1, f/s.resolution()*math.Log(0.5/s.lowest()))
}

// confirm tests the peak at f and returns its line, or nil if noise explains it.
// The Bonferroni factor is at most the given one.
func (s *search) confirm(c *channel, f, mostTrials float64) *line {
	known := s.onCalendar(f)
	fr := s.frame(s.without(c, nil), cmp.Or(known, f))
	if fr == nil {
		return nil
	}
	merged := float64(fr.merged)
	// A peak is the highest of a continuum, which noise crosses more often than
	// the resolved frequencies alone (Davies's bound).
	searched := func(p float64) float64 {
		crossings := 1 + math.Sqrt(-math.Pi/3*math.Log(max(p, math.SmallestNonzeroFloat64)))
		return p * min(s.trials(f)*crossings, mostTrials)
	}
	// The signals share the error rate equally, and so do the calendar and the search.
	shares, p := float64(len(s.channels)*(1+min(len(s.calendar), 1))), 1.0
	if known != 0 {
		p = shares * float64(len(s.calendar)) * fr.test(known*merged, 1)[0].p
	}
	if p > s.level {
		// A search finds the top of any hump in the spectrum, so its peak must stand above that.
		h := fr.test(f*merged, 1)[0]
		p = shares * searched(h.noise.chance(h.power/h.noise.hump, fr.atNyquist(f*merged)))
	}
	if p > s.level {
		return nil
	}
	return &line{estimate: fr.estimate(f*merged, s.taken(f)), p: p, found: c}
}

// taken returns a test of whether a harmonic of f goes with a faster line. That is
// so if it is one of that line's harmonics, as the week's seventh is the day. If the
// line is itself a harmonic of f, it is also so for the side peaks from half its
// frequency on, which follow the phase of the faster cycle.
func (s *search) taken(f float64) func(harmonic int) bool {
	return func(h int) bool {
		return h > 1 && slices.ContainsFunc(s.lines, func(l *line) bool {
			if l.frequency < f+s.resolution() {
				return false
			}
			ratio := l.frequency / f
			nested := math.Abs(math.Remainder(ratio, 1)) < mostWander
			return s.multiple(f*float64(h), l) > 0 || nested && float64(2*h) > ratio
		})
	}
}

// frame returns the whitened frame for frequency f, or nil if it holds too few cycles.
func (s *search) frame(values *mat.Dense, f float64) *frame {
	fr := newFrame(values, s.gaps, f, mergeFor(f))
	if fr == nil || float64((fr.columns()+1)*fr.merged)*f < s.lowest()/s.resolution() {
		return nil
	}
	return fr.whitened(f * float64(fr.merged))
}

// accept adds a line, drops those that are its harmonics, and looks for a
// fundamental of which it is a harmonic itself.
func (s *search) accept(l *line) {
	s.lines = slices.DeleteFunc(s.lines, func(other *line) bool {
		folded := s.onCalendar(other.frequency) == 0 && s.isHarmonic(other.frequency, l, l.found.scan)
		if folded {
			l.p = min(l.p, other.p)
			for _, c := range s.channels {
				c.restore(other)
			}
		}
		return folded
	})
	s.lines = append(s.lines, l)
	for divisor := min(2*cycleSteps, int(l.frequency/s.lowest())); divisor > 1; divisor-- {
		// The factors make all divisors together a fifth as likely to err as the search.
		f, trials := l.frequency/float64(divisor), float64(5*divisor*(divisor-1))
		for _, c := range s.channels {
			faint := c.scan.chance(f, c.scan.at(f))*trials > 1
			if s.slow(f) && divisor <= scanCycles {
				faint = !c.scan.rises(f)
			}
			if faint || len(s.lines) == mostRhythms || s.belongs(f, c.scan) {
				continue
			}
			if fundamental := s.confirm(c, f, trials); fundamental != nil {
				s.accept(fundamental)
				return
			}
		}
	}
}
