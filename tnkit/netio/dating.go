package netio

import (
	"fmt"
	"math"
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
		date, err = l.fromOrigin(chunks)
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

func (l *loader) fromOrigin(chunks []binning.Chunk) (dating, error) {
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
	case f.unit == day*billion && f.zone != time.UTC: // days differ in length, and so have no common step
		if distinctCodes(chunks, codeScale{unit: day}, func(int64) bool { return true }) != nil {
			l.times.period = "1d"
		}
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
	// Random numbers of the same length would then pass for months about once in 70
	// times, for weeks once in 300,000, for quarters once in 1,500, and for days hardly ever.
	fewest int
}

var (
	monthCode   = code{"month", "1mo", 100, 12, "M", 2}
	weekCode    = code{"week", "1w", 100, 53, "W", 20}
	quarterCode = code{"quarter", "3mo", 10, 4, "Q", 8}
	dayCode     = code{"day", "1d", 1000, 366, "", 20}
	// Without its heading, 201904 is a month.
	paddedQuarterCode = code{"quarter", "3mo", 100, 4, "Q", math.MaxInt}
)

// The years that calendar codes are taken to have.
const firstCodeYear, lastCodeYear = 1900, 2099

// fromCodes recognises times such as 201912 or 2019.12, 201952, 20194 and 2019365 as
// months, ISO weeks, quarters and days. The heading may say which. If it does not, it
// takes a turn of the year to tell all but months from plain steps.
func (l *loader) fromCodes(chunks []binning.Chunk) (dating, error) {
	name, times := l.timeHeading(), l.seen.times()
	s := codeScale{unit: max(1, l.times.unit/billion)} // a heading such as "week" was taken for a unit
	if l.times.unit%billion != 0 || l.first.at[duration] >= 0 || s.unit > 1 && s.unit != day && !namesWeek(name) {
		return nil, nil
	}
	s.pointed = times.latest.Seconds/s.unit <= lastCodeYear
	first, _ := s.read(times.soonest.instant)
	last, _ := s.read(times.latest.instant)
	for _, c := range []code{paddedQuarterCode, monthCode, weekCode, quarterCode, dayCode} {
		if first < firstCodeYear*c.base || last >= (lastCodeYear+1)*c.base || s.unit == day && c != dayCode {
			continue
		}
		named, found := c.namedBy(name), c.values(chunks, s)
		turns := first/c.base != last/c.base
		evident := len(found) >= c.fewest && (turns || c == monthCode && !s.pointed) ||
			c != paddedQuarterCode && c.runsIntoNewYear(found)
		// Under the heading "date", 200105 is also the 5th of January 2020.
		alsoDays := first >= 200101 && last <= 201212 && namesDate(name) && !s.pointed
		switch {
		case found == nil || !named && !evident || c == monthCode && namesWeek(name):
			continue
		case c == monthCode && alsoDays:
			return nil, fmt.Errorf("%s, which may be months or days; write them as 2019-02 or 2019-02-18", times)
		case !named:
			doubt.Add(l.report, "calendar_codes", "Times such as %s were read as a year and a %s. "+
				"Set %s if they are plain numbers.", times.soonest.text, c.name, option("TimeUnit"))
		}
		return l.dateCodes(c, found, s)
	}
	return nil, l.checkShortYears(chunks, codeScale{unit: s.unit})
}

// runsIntoNewYear reports whether three or more codes include the last of one year
// and the first of the next.
func (c code) runsIntoNewYear(found map[int64]bool) bool {
	last := c.most
	if c == weekCode || c == dayCode {
		last-- // most years are the shorter ones
	}
	for value := range found {
		if len(found) > 2 && value%c.base >= last && found[(value/c.base+1)*c.base+1] {
			return true
		}
	}
	return false
}

// checkShortYears refuses numbers that begin with a year of two digits and jump where
// the calendar turns: 99 to 0 under "year", 1912 to 2001 under "month", or 190131 to 190201.
func (l *loader) checkShortYears(chunks []binning.Chunk, s codeScale) error {
	const century = 100
	name, times := l.timeHeading(), l.seen.times()
	first, _ := s.read(times.soonest.instant)
	last, _ := s.read(times.latest.instant)
	short := false
	switch {
	case fold(name) == "year" && first == 0 && last == century-1:
		short = len(distinctCodes(chunks, s, func(int64) bool { return true })) < century/2
	case monthCode.namedBy(name) && first > century && last < century*century:
		short = monthCode.runsIntoNewYear(monthCode.values(chunks, s))
	case weekCode.namedBy(name) && first > century && last < century*century:
		short = weekCode.runsIntoNewYear(weekCode.values(chunks, s))
	case first >= 100101 && last <= 991231 && first/century != last/century:
		// Six other digits are a date once in 27 times.
		found := distinctCodes(chunks, s, func(value int64) bool { return isDate(fmt.Sprint("20", value)) })
		short = len(found) > 5 || len(found) > 2 && namesDate(name)
	}
	if !short {
		return nil
	}
	return fmt.Errorf("%s and look like dates with years of two digits; write years with four digits, "+
		"or set %s if they are plain numbers", times, option("TimeUnit"))
}

// distinctCodes returns the set of times if each is a whole number that passes a test.
func distinctCodes(chunks []binning.Chunk, s codeScale, valid func(int64) bool) map[int64]bool {
	found := map[int64]bool{}
	for t := range allTimes(chunks) {
		value, exact := s.read(t)
		if !exact || !found[value] && !valid(value) {
			return nil
		}
		found[value] = true
	}
	return found
}

func (c code) namedBy(heading string) bool {
	if c == weekCode {
		return namesWeek(heading)
	}
	return slices.Contains(words(heading), c.name) || fold(heading) == "year"+c.name
}

// codeScale says how the codes of a file were read as times.
type codeScale struct {
	unit int64 // in seconds
	// pointed says that a decimal point parts the year from two more digits.
	pointed bool
}

// read returns the code of a time, and whether the time is exactly that.
func (s codeScale) read(t instant) (value int64, exact bool) {
	if s.pointed && t.Seconds > 0 {
		const hundredth = billion / 100
		t = instant{Seconds: 100*t.Seconds + int64(t.Nanos/hundredth), Nanos: t.Nanos % hundredth}
	}
	return t.Seconds / s.unit, t.Nanos == 0 && t.Seconds%s.unit == 0
}

// values returns the set of codes if each time can be one.
func (c code) values(chunks []binning.Chunk, s codeScale) map[int64]bool {
	numbered := false
	found := distinctCodes(chunks, s, func(value int64) bool {
		number := value % c.base
		numbered = numbered || number != 0
		// Some count a week 0, which is then refused as no ISO week.
		return number <= c.most && (number != 0 || c == weekCode)
	})
	if !numbered { // whole years, or a count of weeks
		return nil
	}
	return found
}

func (l *loader) dateCodes(c code, found map[int64]bool, s codeScale) (dating, error) {
	start := func(value int64) (instant, error) {
		if c == dayCode {
			date := time.Date(int(value/c.base), time.January, int(value%c.base), 0, 0, 0, 0, time.UTC)
			return binning.StartOfDay(date.Unix(), l.times.zone), nil
		}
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
		value, _ := s.read(t)
		date, known := starts[value]
		if !known { // Start or End, for which a code that is no date falls outside all rows
			date, _ = start(value)
		}
		return date
	}, nil
}
