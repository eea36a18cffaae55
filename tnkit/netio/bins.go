package netio

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"time"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Seconds are taken for Unix times from firstUnix (mid-1979) on. Past lastUnix
// (the year 2500) they are a mistake, in the unit or in one row.
const (
	firstUnix = 3e8
	lastUnix  = 16725225600
)

// bins sorts times into snapshots.
type bins struct {
	width
	origin, end instant // times from origin on and before end are kept
	count       int
	axis        temporal.Axis
	starts      []int64 // of the bins and of the one after, if they follow a calendar
	assumed     bool    // small numbers were taken for Unix times
	chosen      bool    // the width is neither the user's nor the file's
}

// newBins lays bins over the times that were read.
func newBins(o Options, f timeFormat, seen tally, traits timeTraits, chunks []chunk) (*bins, error) {
	first, last := seen.soonest.instant, seen.latest.instant
	b := &bins{end: instant{seconds: math.MaxInt64}}
	var err error
	if o.Start != "" {
		if first, err = parseBound("Start", o.Start, f); err != nil {
			return nil, err
		}
	}
	if o.End != "" {
		if b.end, err = parseBound("End", o.End, f); err != nil {
			return nil, err
		}
		last = b.end.minus(instant{nanos: 1})
	}
	if last.before(first) || seen.latest.before(first) || last.before(seen.soonest.instant) {
		return nil, fmt.Errorf("no row lies between %s and %s; the times run from %s to %s",
			option("Start"), option("End"), seen.soonest, seen.latest)
	}
	dated := f.dates || f.excel || o.Zone != "" || seen.soonest.seconds >= firstUnix && (f.unit <= billion || o.TimeUnit != "")
	anchored, err := b.chooseWidth(o, f, seen, traits, chunks, dated)
	if err != nil {
		return nil, err
	}
	if b.unit == temporal.Steps && dated && last.seconds < lastUnix {
		b.width = fixedWidth(b.length, billion)
	}
	// A week begins on Monday, so seconds from an unknown origin count from 1970 for it.
	b.assumed = !dated && (b.unit == temporal.Week || b.months > 0) && f.unit <= billion
	dated = dated && b.unit != temporal.Steps || b.assumed
	if err := b.checkSpan(o, f, seen, first, last, dated); err != nil {
		return nil, err
	}
	b.origin = first
	b.axis = b.width.axis()
	if dated && b.calendar() {
		return b, b.followCalendar(f.zone, last, o.Start != "")
	} else if b.months > 0 {
		return nil, fmt.Errorf("months need dates, and the times run from %s to %s; use a width such as 30d, "+
			"or set %s if they are Unix times", seen.soonest, seen.latest, option("Zone"))
	}
	if o.Start == "" && !anchored {
		b.origin = floorTo(first, b.length)
	}
	if b.count = int(b.fixed(last)) + 1; dated {
		b.axis.Origin = time.Unix(b.origin.seconds, int64(b.origin.nanos)).In(f.zone)
	} else {
		b.axis.Start = b.origin.float() / float64(unitSeconds[b.unit])
	}
	return b, nil
}

// parseBound reads Start or End.
func parseBound(field, text string, f timeFormat) (instant, error) {
	r := timeReader{timeFormat: f}
	r.dates = f.dates || !isNumber(text)
	t, err := r.read([]byte(text), 0)
	if err != nil {
		return t, fmt.Errorf("%s %q %w", option(field), text, err)
	}
	return t, nil
}

// chooseWidth sets the width. It reports whether that is the file's own step,
// so that the first bin begins at the first time.
func (b *bins) chooseWidth(o Options, f timeFormat, seen tally, traits timeTraits, chunks []chunk, dated bool) (own bool, err error) {
	text, span := o.Bin, seen.latest.minus(seen.soonest.instant)
	if text == "" && (f.dates || f.excel) && traits.clock == 0 {
		switch {
		case span.seconds > 45*day && allDates(chunks, f.zone, func(t time.Time) bool { return t.Day() == 1 }):
			text = "1mo"
		case span.seconds > 0 && allDates(chunks, f.zone, func(t time.Time) bool { return t.Weekday() == time.Monday }):
			text = "1w"
		default:
			text = "1d"
		}
	} else if text == "" {
		step, ok := ownStep(chunks, seen.soonest.instant, seen.latest.instant, max(2000, seen.rows))
		switch {
		case ok && f.unit == 0 && !dated:
			b.length = step
			return true, nil
		case ok:
			b.width = fixedWidth(step, max(f.unit, units["d"]))
			return true, nil
		case span.seconds < 500 && !dated && f.unit == 0:
			return false, fmt.Errorf("the times, from %s to %s, have no common step; set %s to the width of a snapshot",
				seen.soonest, seen.latest, option("Bin"))
		}
		text, b.chosen = usualWidth(span, dated), true
	}
	if b.width, err = parseWidth(text, f.unit); err == nil && b.unit == temporal.Steps && f.dates {
		err = fmt.Errorf(`the times are dates, so %s needs a unit, as in "%sd" or "%[2]sh"`, option("Bin"), text)
	}
	return false, err
}

// allDates reports whether every time, as a date in the zone, passes a test.
func allDates(chunks []chunk, zone *time.Location, test func(time.Time) bool) bool {
	for _, c := range chunks {
		for _, seconds := range c.seconds {
			if !test(time.Unix(seconds, 0).In(zone)) {
				return false
			}
		}
	}
	return true
}

// checkSpan refuses times that cannot be what they were taken for, before they
// make a mass of empty bins.
func (b *bins) checkSpan(o Options, f timeFormat, seen tally, first, last instant, dated bool) error {
	span := fmt.Sprintf("the times run from %s to %s", seen.soonest, seen.latest)
	count := last.minus(first).float() / b.length.float()
	cause := fmt.Sprintf("use a wider %s, correct a stray time, or set %s and %s", option("Bin"), option("Start"), option("End"))
	if !f.dates && f.unit == 0 {
		cause = fmt.Sprintf("if the times are not seconds but, say, milliseconds, set %s; or else %s", option("TimeUnit"), cause)
	}
	switch {
	case dated && first.seconds >= lastUnix && !f.dates:
		likely := [...]string{"milliseconds", "microseconds", "nanoseconds"}[min(2, max(0, int(math.Log10(first.float())-11)/3))]
		if f.unit != 0 {
			likely = "another unit"
		}
		return fmt.Errorf("%s, which is after the year 2500; they are probably in %s: set %s to s, ms, us or ns", span, likely, option("TimeUnit"))
	case dated && (last.seconds >= lastUnix || first.seconds < -2*lastUnix):
		return fmt.Errorf("%s, a span of %.0f years; such a time is probably a placeholder or a typing error: correct it, or set %s and %s",
			span, last.minus(first).float()/(365.25*day), option("Start"), option("End"))
	case count+2 > temporal.MaxSnapshots:
		return fmt.Errorf("%w: %s, which makes %.0f snapshots, over the limit of %d; %s", limit.ErrTooLarge, span, count, temporal.MaxSnapshots, cause)
	case count > 100_000+20*float64(seen.rows) && (o.Start == "" || o.End == ""):
		return fmt.Errorf("%s, which makes %.0f snapshots for %d rows, nearly all empty; %s", span, count, seen.rows, cause)
	case dated && b.length.seconds > 100*366*day:
		return fmt.Errorf("%s can be at most 100 years when the times are dates", option("Bin"))
	case b.length.nanos != 0 && b.length.seconds >= 9e9:
		return fmt.Errorf("%s must be a whole number when it is so large", option("Bin"))
	}
	return nil
}

// followCalendar makes bins of days, weeks or months that hold origin and last.
func (b *bins) followCalendar(zone *time.Location, last instant, exact bool) error {
	origin := time.Unix(b.origin.seconds, int64(b.origin.nanos)).In(zone)
	if year, month, date := origin.Date(); !exact {
		wall := time.Date(year, month, date, 0, 0, 0, 0, time.UTC).Unix()
		if b.months > 0 {
			index := (12*year + int(month) - 1) / b.months * b.months
			wall = time.Date(index/12, time.Month(index%12+1), 1, 0, 0, 0, 0, time.UTC).Unix()
		} else if b.unit == temporal.Week {
			const monday = 4 * day
			wall = floorDiv(wall-monday, b.length.seconds)*b.length.seconds + monday
		} else {
			wall = floorDiv(wall, b.length.seconds) * b.length.seconds
		}
		b.origin = startOfDay(wall, zone)
		origin = time.Unix(b.origin.seconds, 0).In(zone)
	} else if b.months > 0 && date > 28 || b.origin.nanos != 0 {
		return errors.New("bins that follow the calendar need a " + option("Start") + " on a whole second, and months one on a day that every month has")
	}
	b.axis.Origin = origin
	for t := 0; t == 0 || b.starts[t-1] <= last.seconds; t++ {
		b.starts = append(b.starts, b.axis.Date(t).Unix())
	}
	if b.count = len(b.starts) - 1; zone == time.UTC && b.months == 0 {
		b.starts = nil // all bins are equally long
	}
	return nil
}

// floorTo returns the greatest multiple of length that is not after t.
func floorTo(t, length instant) instant {
	nanos := func(a instant) *big.Int {
		n := big.NewInt(a.seconds)
		return n.Add(n.Mul(n, big.NewInt(billion)), big.NewInt(int64(a.nanos)))
	}
	rest := new(big.Int).Mod(nanos(t), nanos(length))
	seconds, fraction := new(big.Int).DivMod(rest, big.NewInt(billion), new(big.Int))
	return t.minus(instant{seconds.Int64(), int32(fraction.Int64())})
}

// fixed returns how many whole widths lie between the origin and t.
func (b *bins) fixed(t instant) int64 {
	d := t.minus(b.origin)
	if b.length.nanos == 0 {
		return d.seconds / b.length.seconds
	}
	high, low := bits.Mul64(uint64(d.seconds), billion)
	low, carry := bits.Add64(low, uint64(d.nanos), 0)
	quotient, _ := bits.Div64(high+carry, low, uint64(b.length.seconds)*billion+uint64(b.length.nanos))
	return int64(quotient)
}

// index fills in the snapshot of each of a chunk's rows, or −1 if it is not kept.
func (b *bins) index(c *chunk, snapshots []int32) []int32 {
	if c.nanos == nil && b.starts == nil && b.length.nanos == 0 && b.origin.nanos == 0 && b.end.seconds == math.MaxInt64 {
		origin, length := b.origin.seconds, uint64(b.length.seconds)
		for k, seconds := range c.seconds {
			if snapshots[k] = -1; seconds >= origin {
				snapshots[k] = int32(uint64(seconds-origin) / length)
			}
		}
		return snapshots
	}
	for k := range snapshots {
		t, i := c.time(k), int64(-1)
		if !t.before(b.origin) && t.before(b.end) {
			i = b.fixed(t)
		}
		if i >= 0 && b.starts != nil {
			for i = min(i, int64(b.count-1)); t.seconds < b.starts[i]; {
				i--
			}
			for t.seconds >= b.starts[i+1] {
				i++
			}
		}
		snapshots[k] = int32(i)
	}
	return snapshots
}

func (c *chunk) time(i int) instant {
	if c.nanos == nil {
		return instant{seconds: c.seconds[i]}
	}
	return instant{c.seconds[i], c.nanos[i]}
}
