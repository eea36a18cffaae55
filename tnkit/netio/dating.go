package netio

import (
	"fmt"
	"slices"
	"time"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
)

// dating turns times that are numbers into dates.
type dating func(instant) instant

// dateNumbers gives dates to times that count from Origin or are calendar codes,
// which only all rows together can tell. It returns the rule, or nil.
func (l *loader) dateNumbers(chunks []binning.Chunk) (date dating, err error) {
	switch {
	case l.options.Origin != "":
		date, err = l.fromOrigin()
	case l.times.kind == numbers && l.options.TimeUnit == "":
		if date, err = l.fromCodes(chunks); date == nil && err == nil {
			err = l.checkNumbers()
		}
	}
	if date == nil || err != nil {
		return nil, err
	}
	for k := range chunks {
		for _, times := range []*binning.Times{&chunks[k].Start, &chunks[k].End} {
			for i := range times.Seconds {
				if t := times.At(i); !t.Open() {
					times.Set(i, date(t))
				}
			}
		}
	}
	for _, e := range []*extent{&l.seen.starts, &l.seen.ends} {
		e.soonest.instant, e.latest.instant = date(e.soonest.instant), date(e.latest.instant)
	}
	return date, nil
}

// parseDate reads an option that is a date.
func parseDate(field, text string, f timeFormat) (instant, error) {
	t, err := (&timeReader{timeFormat: f}).readDate([]byte(text), place{})
	if err != nil && isNumber(text) {
		err = datetext.ErrNotDate
	}
	if err != nil {
		return t, fmt.Errorf("%s %q %w", option(field), text, err)
	}
	return t, nil
}

func (l *loader) fromOrigin() (dating, error) {
	f, times := l.times, l.seen.times()
	if f.hasDates() {
		return nil, fmt.Errorf("the times are dates already, so leave out %s", option("Origin"))
	}
	origin, err := parseDate("Origin", l.options.Origin, f)
	if err != nil {
		return nil, err
	}
	months := l.monthsCounted()
	switch reach := max(times.latest.Seconds, -times.soonest.Seconds); {
	case reach > lastUnix || months > 0 && f.unit == 0 && float64(reach)*float64(months) > lastUnix/year*12:
		return nil, fmt.Errorf("%s, which is centuries from %s; set %s to their unit",
			times, option("Origin"), option("TimeUnit"))
	case months > 0 && f.unit == 0:
		l.times.period = fmt.Sprint(months, "mo")
		return func(t instant) instant {
			return binning.Of(origin.In(f.zone).AddDate(0, months*int(t.Seconds), 0))
		}, nil
	case f.kind == clocks: // readings of a clock, which may have changed that night
		y, m, d := origin.In(f.zone).Date()
		return func(t instant) instant {
			return binning.Of(time.Date(y, m, d, 0, 0, int(t.Seconds), int(t.Nanos), f.zone))
		}, nil
	}
	return func(t instant) instant { return after(origin, t, f.unit, f.zone) }, nil
}

// code is a way to write a stretch of the calendar as a year and a number.
type code struct {
	name, width string
	// A code is the year times base plus a number from 1 to most.
	base, most int64
	// letter stands for the stretch in a date such as 2019-W08.
	letter string
	// fewest is the number of distinct codes that is evidence without a heading.
	// Other numbers would pass about once in 70, 300,000 and 1,500 times.
	fewest int
}

var (
	monthCode   = code{"month", "1mo", 100, 12, "M", 2}
	weekCode    = code{"week", "1w", 100, 53, "W", 20}
	quarterCode = code{"quarter", "3mo", 10, 4, "Q", 8}
)

// The years that calendar codes are taken to have.
const firstCodeYear, lastCodeYear = 1900, 2099

// fromCodes recognises times such as 201912, 201952 and 20194 as months, ISO weeks
// and quarters. The heading may say which. If it does not, it takes a turn of the
// year to tell weeks and quarters from plain steps.
func (l *loader) fromCodes(chunks []binning.Chunk) (dating, error) {
	name, times := l.timeHeading(), l.seen.times()
	scale := max(1, l.times.unit/billion) // a heading such as "week" was taken for a unit
	if l.times.unit%billion != 0 || l.first.at[duration] >= 0 || scale > 1 && !namesWeek(name) {
		return nil, nil
	}
	for _, c := range []code{monthCode, weekCode, quarterCode} {
		named, found := c.namedBy(name), c.values(chunks, times, scale)
		turns := times.soonest.Seconds/scale/c.base != times.latest.Seconds/scale/c.base
		evident := len(found) >= c.fewest && (turns || c == monthCode)
		// Under the heading "date", 200105 is also the 5th of January 2020.
		alsoDays := times.soonest.Seconds >= 200101 && times.latest.Seconds <= 201212 && namesDate(name)
		switch {
		case found == nil || !named && !evident || c == monthCode && namesWeek(name):
			continue
		case c == monthCode && alsoDays:
			return nil, fmt.Errorf("%s, which may be months or days; write them as 2019-02 or 2019-02-18", times)
		case !named:
			doubt.Add(l.report, "calendar_codes", "Times such as %s were read as a year and a %s. "+
				"Set %s if they are plain numbers.", times.soonest.text, c.name, option("TimeUnit"))
		}
		return l.dateCodes(c, found, scale)
	}
	return nil, nil
}

func (c code) namedBy(heading string) bool {
	if c == weekCode {
		return namesWeek(heading)
	}
	return slices.Contains(words(heading), c.name) || fold(heading) == "year"+c.name
}

// values returns the set of times, in the file's unit, if each can be such a code.
func (c code) values(chunks []binning.Chunk, times extent, scale int64) map[int64]bool {
	if times.soonest.Seconds/scale < firstCodeYear*c.base || times.latest.Seconds/scale >= (lastCodeYear+1)*c.base {
		return nil
	}
	found := map[int64]bool{}
	for t := range allTimes(chunks) {
		value := t.Seconds / scale
		if t.Nanos != 0 || t.Seconds%scale != 0 || value%c.base > c.most || value%c.base == 0 && c != weekCode {
			return nil
		}
		found[value] = true
	}
	return found
}

func (l *loader) dateCodes(c code, found map[int64]bool, scale int64) (dating, error) {
	start := func(value int64) (instant, error) {
		text := fmt.Sprint(value/c.base, c.letter, value%c.base)
		date, _, err := datetext.Parse([]byte(text), datetext.AnyOrder)
		return binning.StartOfDay(date.Wall, l.times.zone), err
	}
	starts, wrong := map[int64]instant{}, int64(0)
	for value := range found {
		var err error
		if starts[value], err = start(value); err != nil {
			wrong = max(wrong, value)
		}
	}
	if wrong != 0 {
		return nil, fmt.Errorf("the times look like a year and a week, but %d is no ISO week; write the date of "+
			"each week's first day, or set %s if they are plain numbers", wrong, option("TimeUnit"))
	}
	l.times.period = c.width
	return func(t instant) instant {
		date, known := starts[t.Seconds/scale]
		if !known { // Start or End, for which a code that is no date falls outside all rows
			date, _ = start(t.Seconds / scale)
		}
		return date
	}, nil
}
