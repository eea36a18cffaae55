package netio

import (
	"fmt"
	"math"
	"time"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// timeline is the time that a record's bins must cover.
type timeline struct {
	first, last instant
	// dated says that times count from 1970, and assumed that nothing but the wish
	// for weeks or months says so.
	dated, assumed bool
}

// layBins lays bins over the times that were read.
func (l *loader) layBins(chunks []binning.Chunk) (*binning.Bins, error) {
	if l.asSaved() {
		return l.first.saved.bins(&l.seen)
	}
	date, err := l.dateNumbers(chunks)
	if err != nil {
		return nil, err
	}
	t, err := l.bounds(date)
	if err != nil {
		return nil, err
	}
	o, f, times := l.options, l.times, l.seen.times()
	unixTimes := times.soonest.Seconds >= firstUnix && (f.unit <= billion || o.TimeUnit != "")
	t.dated = f.hasDates() || date != nil || f.kind == numbers && (o.Zone != "" || unixTimes)
	width, own, err := l.chooseWidth(chunks, t)
	if err != nil {
		return nil, err
	}
	if width.Unit == temporal.Steps && t.dated && t.last.Seconds < lastUnix {
		width = binning.FixedWidth(width.Length, billion)
	}
	// A week begins on Monday, so seconds from an unknown origin count from 1970 for it.
	t.assumed = !t.dated && (width.Unit == temporal.Week || width.Months > 0) && f.unit <= billion
	t.dated = t.dated && width.Unit != temporal.Steps || t.assumed
	if err := l.checkSpan(t, width); err != nil {
		return nil, err
	}
	var zone *time.Location
	if t.dated {
		zone = f.zone
	}
	calendar := t.dated && width.Calendar()
	exact := o.Start != "" || own && !calendar
	bins, err := binning.Lay(width, t.first, t.last, zone, exact)
	if err != nil {
		return nil, fmt.Errorf("%s; %w", times, err)
	}
	if o.End != "" {
		bins.End = t.last.Plus(instant{Nanos: 1})
	}
	if l.report.Lasting && !exact && straddles(chunks, times, bins) {
		doubt.Add(l.report, "straddled_bins", "The links last whole numbers of snapshots, but start and end "+
			"within them, so each counts in one more. Set %s to %s to align the snapshots.",
			option("Start"), times.soonest.text)
	}
	if t.assumed {
		doubt.Add(l.report, "unix_assumed", "Weeks and months follow the calendar, so the times were read "+
			"as Unix times, from 1970. To count from time 0, use 7d or 30d, or set %s.", option("Origin"))
	}
	return bins, nil
}

// straddles reports whether all times lie on a grid of the bins' width, but not on theirs.
func straddles(chunks []binning.Chunk, times extent, bins *binning.Bins) bool {
	if bins.Calendar() || times.soonest.instant == bins.Origin {
		return false
	}
	step, _ := ownStep(chunks, times.soonest.instant, times.latest.Minus(times.soonest.instant))
	return step == bins.Length
}

// bounds returns the times of the rows, or those of Start and End.
func (l *loader) bounds(date dating) (t timeline, err error) {
	o, times := l.options, l.seen.times()
	t.first, t.last = times.soonest.instant, l.seen.lastHeld()
	latest := t.last
	if l.seen.endless > 0 || l.first.changes {
		latest = binning.Forever
	}
	if o.Start != "" {
		if t.first, err = l.parseBound("Start", o.Start, date); err != nil {
			return t, err
		}
	}
	if o.End != "" {
		if t.last, err = l.parseBound("End", o.End, date); err != nil {
			return t, err
		}
		t.last = t.last.Previous()
	}
	if t.last.Before(t.first) || latest.Before(t.first) || t.last.Before(times.soonest.instant) {
		return t, fmt.Errorf("no row lies between %s and %s; %s", option("Start"), option("End"), times)
	}
	return t, nil
}

// parseBound reads Start or End, as a date or as the file writes its times.
func (l *loader) parseBound(field, text string, date dating) (instant, error) {
	if l.times.kind == dates || !isNumber(text) && (l.times.kind != clocks || !isClock(text)) {
		return parseDate(field, text, l.times)
	}
	t, err := (&timeReader{timeFormat: l.times}).read([]byte(text), place{})
	if err != nil {
		return t, fmt.Errorf("%s %q %w", option(field), text, err)
	} else if date != nil {
		return date(t), nil
	}
	return t, nil
}

// checkSpan refuses times that cannot be what they were taken for, before they
// make a mass of empty bins.
func (l *loader) checkSpan(t timeline, width binning.Width) error {
	// So many snapshots are allowed for any record, and so many more for each row.
	const freeSnapshots, snapshotsPerRow = 100_000, 20
	o, f, times := l.options, l.times, l.seen.times()
	span := t.last.Minus(t.first).Float()
	count := span / width.Length.Float()
	bounds := option("Start") + " and " + option("End")
	remedy := fmt.Sprintf("use a wider %s, correct a stray time, or set %s", option("Bin"), bounds)
	if f.kind == numbers && f.unit == 0 {
		remedy = fmt.Sprintf("if the times are not seconds but, say, milliseconds, set %s; or else %s",
			option("TimeUnit"), remedy)
	}
	switch {
	case t.dated && t.first.Seconds >= lastUnix && f.kind != dates:
		return fmt.Errorf("%s, which is after the year 2500; they are probably in %s: set %s to s, ms, us or ns",
			times, likelyUnit(t.first, f.unit), option("TimeUnit"))
	case t.dated && (t.last.Seconds >= lastUnix || t.first.Seconds < -2*lastUnix):
		return fmt.Errorf("%s, a span of %.0f years; such a time is probably a placeholder or a typing error: "+
			"correct it, or set %s", times, span/year, bounds)
	case count+2 > temporal.MaxSnapshots:
		return fmt.Errorf("%w: %s, which makes %.0f snapshots, over the limit of %d; %s",
			limit.ErrTooLarge, times, count, temporal.MaxSnapshots, remedy)
	case count > freeSnapshots+snapshotsPerRow*float64(l.seen.rows) && (o.Start == "" || o.End == ""):
		return fmt.Errorf("%s, which makes %.0f snapshots for %d rows, nearly all empty; %s",
			times, count, l.seen.rows, remedy)
	}
	return nil
}

// likelyUnit names the unit in which a time that is too large would be a recent one.
func likelyUnit(t instant, unit int64) string {
	if unit != 0 {
		return "another unit"
	}
	const digitsInSeconds = 11
	thousands := max(0, int(math.Log10(t.Float())-digitsInSeconds)/3)
	return [...]string{"milliseconds", "microseconds", "nanoseconds"}[min(2, thousands)]
}
