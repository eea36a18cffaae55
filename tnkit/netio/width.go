package netio

import (
	"fmt"
	"iter"
	"math"
	"strconv"
	"time"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// chooseWidth returns the width of the bins, and notes the reason for it. Own says
// that it is the file's own step, so that the first bin begins at the first time.
func (l *loader) chooseWidth(chunks []binning.Chunk, t timeline) (width binning.Width, own bool, err error) {
	f, text, reason := l.times, l.options.Bin, &l.report.BinReason
	switch {
	case text != "":
	case f.period != "":
		text, *reason = f.period, "Each time in the file names such a stretch of the calendar."
	case f.hasDates() && !l.traits.clock:
		text, *reason = calendarWidth(chunks, l.seen.times(), f.zone)
	default:
		return l.suitableWidth(chunks, t)
	}
	if count, err := strconv.Atoi(text); err == nil && f.period != "" { // a number of such stretches
		period, _ := binning.ParseWidth(f.period, 0)
		if text = fmt.Sprint(count, f.period[1:]); period.Months > 0 {
			text = fmt.Sprint(count*period.Months, "mo")
		}
	}
	if width, err = binning.ParseWidth(text, f.unit); err != nil {
		return width, false, fmt.Errorf("%s %w", option("Bin"), err)
	}
	if width.Unit == temporal.Steps && f.kind == dates {
		err = fmt.Errorf(`the times are dates, so %s needs a unit, as in "%sd" or "%[2]sh"`, option("Bin"), text)
	}
	return width, false, err
}

// allTimes yields the starts and the ends that are not open.
func allTimes(chunks []binning.Chunk) iter.Seq[instant] {
	return func(yield func(instant) bool) {
		for _, c := range chunks {
			for _, times := range [...]binning.Times{c.Start, c.End} {
				for i := range times.Seconds {
					if t := times.At(i); !t.Open() && !yield(t) {
						return
					}
				}
			}
		}
	}
}

// calendarWidth chooses the width for dates without a time of day.
func calendarWidth(chunks []binning.Chunk, times extent, zone *time.Location) (width, reason string) {
	const overAMonth = 45 * day
	span := times.latest.Minus(times.soonest.instant).Seconds
	firsts, mondays := span > overAMonth, span > 0
	for t := range allTimes(chunks) {
		date := t.In(zone)
		firsts, mondays = firsts && date.Day() == 1, mondays && date.Weekday() == time.Monday
		if !firsts && !mondays {
			return "1d", "The times are dates without a time of day."
		}
	}
	if firsts {
		return "1mo", "Every date is the first of a month."
	}
	return "1w", "Every date is a Monday."
}

const (
	// A file's own step is its width if it makes at most fewSteps snapshots. It may
	// make more if the file is a series of snapshots, of which seriesShare have
	// rows. Contact sensors that report every 20 seconds fill about half.
	fewSteps    = 2000
	seriesShare = 0.9
	// A chosen width makes at most mostChosen snapshots, which every analysis takes
	// in seconds. It makes at most fewChosen unless each has rowsPerChosen rows on
	// average, since nearly empty snapshots show only noise.
	mostChosen, fewChosen, rowsPerChosen = 1000, 100, 5
)

// suitableWidth chooses the width for times of day and for numbers.
func (l *loader) suitableWidth(chunks []binning.Chunk, t timeline) (width binning.Width, own bool, err error) {
	f, times := l.times, l.seen.times()
	span, rows := times.latest.Minus(times.soonest.instant), l.seen.rows-l.seen.incomplete-l.seen.filtered
	plain := f.unit == 0 && !t.dated
	step, steps := ownStep(chunks, times.soonest.instant, span)
	if steps == 1 {
		step = instant{Seconds: max(1, f.unit/billion)}
	}
	// Plain numbers in steps of 1 or less count steps rather than seconds.
	counted := plain && !(instant{Seconds: 1}).Before(step) || l.first.lasting()
	series := steps <= float64(rows) && (counted || filledShare(chunks, times, step, steps) >= seriesShare)
	if steps <= fewSteps || series {
		l.report.BinReason = "It is the step of the file's own times."
		if plain {
			return binning.Width{Length: step}, true, nil
		}
		return binning.FixedWidth(step, max(f.unit, day*billion)), true, nil
	}
	if plain && span.Seconds < mostChosen/2 {
		return width, false, fmt.Errorf("%s and have no common step; set %s to the width of a snapshot",
			times, option("Bin"))
	}
	most := min(mostChosen, max(fewChosen, rows/rowsPerChosen))
	width = usualWidth(t.last.Minus(t.first), step, t.dated, most)
	l.report.BinReason = fmt.Sprintf("It is the narrowest usual width that gives at most %d snapshots, "+
		"which suits a record of %d rows.", most, rows)
	read := ""
	if plain {
		read = ", with its times read as seconds"
	}
	axis := width.Axis()
	doubt.Add(l.report, "bin_chosen", "Snapshots of %s were chosen to suit the record%s. Set %s for others.",
		axis.Unit.Format(axis.Width()), read, option("Bin"))
	return width, false, nil
}

// ownStep returns the greatest length of which every time is a whole number after
// the first, and the number of snapshots that it makes.
func ownStep(chunks []binning.Chunk, first, span instant) (step instant, steps float64) {
	scale := int64(1)
	for _, c := range chunks {
		if c.Start.Nanos != nil || c.End.Nanos != nil {
			scale = billion
		}
	}
	if span.Seconds > math.MaxInt64/scale-1 {
		return instant{Nanos: 1}, math.Inf(1)
	} else if span == (instant{}) {
		return span, 1
	}
	ticks := func(t instant) int64 { return t.Seconds*scale + int64(t.Nanos) }
	divisor := ticks(span)
	for t := range allTimes(chunks) {
		for rest := ticks(t.Minus(first)) % divisor; rest != 0; { // Euclid's algorithm
			divisor, rest = rest, divisor%rest
		}
		if divisor == 1 {
			break
		}
	}
	return instant{Seconds: divisor / scale, Nanos: int32(divisor % scale)}, float64(ticks(span)/divisor) + 1
}

// filledShare returns the share of a file's own steps at which it has a row.
func filledShare(chunks []binning.Chunk, times extent, step instant, steps float64) float64 {
	filled, count := make([]bool, int(steps)), 0
	for t := range allTimes(chunks) {
		if i := int(math.Round(t.Minus(times.soonest.instant).Float() / step.Float())); !filled[i] {
			filled[i] = true
			count++
		}
	}
	return float64(count) / steps
}

// usualWidth returns the narrowest usual width that cuts a span into at most the
// given number of bins. A width of a few of the file's own steps must be a whole
// number of them, or bins of more and of fewer steps would make a rhythm.
func usualWidth(span, step instant, dated bool, most int) (width binning.Width) {
	const manySteps = 100
	widths := []string{"1s", "10s", "1m", "10m", "1h", "1d", "7d", "30d", "365d"}
	if dated {
		widths = append(widths[:6], "1w", "1mo", "1y")
	}
	for _, text := range widths {
		width, _ = binning.ParseWidth(text, 0) // these widths all parse
		steps := width.Length.Float() / step.Float()
		even := steps >= manySteps || width.Calendar() || math.Abs(steps-math.Round(steps)) < 1e-9*steps
		if even && span.Float() < float64(most-1)*width.Length.Float() {
			break
		}
	}
	return width
}
