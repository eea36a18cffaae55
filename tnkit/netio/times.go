package netio

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
)

type instant = binning.Instant

const (
	day     = binning.Day
	billion = binning.Billion
	// excelZero is 1899-12-30, from which spreadsheets count days. They end in 9999.
	excelZero, excelEnd = -25569 * day, 3e6 * day
	// Seconds are taken for Unix times from firstUnix (mid-1979) on. Past lastUnix
	// (the year 2500) they are a mistake, in the unit or in one row.
	firstUnix, lastUnix = 3e8, 16725225600
)

// timeKind is what a column of times holds.
type timeKind int

const (
	numbers timeKind = iota
	dates
	clocks     // times of day without a date
	excelDates // a spreadsheet's day numbers
)

func (k timeKind) String() string {
	return [...]string{"numbers", "dates", "times of day", "day numbers"}[k]
}

// timeFormat says how a column writes its times.
type timeFormat struct {
	kind   timeKind
	unit   int64 // of numbers, in nanoseconds; 0 if nothing says
	mark   delimited.Decimal
	orders datetext.Order
	zone   *time.Location
	// period is the width of a bin, such as "1w", if each time names such a stretch.
	period string
}

func newTimeFormat(o Options) (f timeFormat, err error) {
	if f.zone, err = time.LoadLocation(o.Zone); err != nil || o.Zone == "Local" {
		return f, fmt.Errorf(`%s must be a name such as "Europe/Amsterdam" or "UTC", not %q`, option("Zone"), o.Zone)
	}
	if strings.EqualFold(o.TimeUnit, "excel") {
		f.kind, f.unit = excelDates, day*billion
	} else if o.TimeUnit != "" {
		f.unit, err = choose("TimeUnit", o.TimeUnit, binning.Units, "s, ms, us, ns, m, h, d, w or excel")
		if err != nil {
			return f, err
		}
	}
	f.orders, err = choose("DateOrder", o.DateOrder, map[string]datetext.Order{"": datetext.AnyOrder,
		"dmy": datetext.DayFirst, "mdy": datetext.MonthFirst, "ymd": datetext.YearFirst}, "dmy, mdy or ymd")
	return f, err
}

// hasDates reports whether the file itself writes dates.
func (f timeFormat) hasDates() bool { return f.kind == dates || f.kind == excelDates }

// unitOfName returns the unit that a column's name gives, as "day", "time_ms"
// and "time (h)" do, or 0. A letter or two alone name no unit.
func unitOfName(name string) int64 {
	list := words(name)
	if len(list) == 0 || len(list) == 1 && len(list[0]) < 3 {
		return 0
	}
	return binning.Units[list[len(list)-1]]
}

func namesDate(name string) bool {
	name = fold(name)
	return strings.Contains(name, "date") || strings.Contains(name, "datum") || name == "day"
}

func namesWeek(name string) bool {
	return strings.Contains(fold(name), "week") || vocabulary("wk yw yyyyww").hasAny(words(name))
}

// timeTraits records what kinds of times a column had.
type timeTraits struct {
	clock     bool // with a time of day other than midnight
	shortYear bool // with a year of two digits
	// These are the first rows of their kinds.
	offset   place // with an offset from UTC other than 0
	local    place // with no offset
	repeated place // in the hour that comes twice when clocks go back
}

func (t *timeTraits) add(other timeTraits) {
	t.clock, t.shortYear = t.clock || other.clock, t.shortYear || other.shortYear
	t.offset.note(other.offset)
	t.local.note(other.local)
	t.repeated.note(other.repeated)
}

// timeReader reads the times of one goroutine's rows.
type timeReader struct {
	timeFormat
	timeTraits
	// Wall clock readings from steadyFrom to steadyTo are ahead of UTC by ahead.
	steadyFrom, steadyTo, ahead int64
}

// read returns the time in a field. Its error completes a sentence that begins
// with the field.
func (r *timeReader) read(field []byte, at place) (instant, error) {
	switch r.kind {
	case dates:
		return r.readDate(field, at)
	case clocks:
		t, ok := parseClock(field)
		if !ok {
			return t, errors.New("is not a time of day, as the first times are")
		}
		return t, nil
	}
	t, err := binning.ParseInstant(field, r.mark)
	if err != nil || r.unit == 0 {
		return t, numberError(err)
	}
	t, ok := t.Times(r.unit)
	if !ok || r.kind == excelDates && (t.Seconds < 0 || t.Seconds > excelEnd) {
		return t, errors.New("is too large a time in its unit")
	}
	if r.kind == excelDates { // spreadsheets keep too few digits for fractions of a second
		wall := excelZero + t.Seconds + int64(t.Nanos/(billion/2))
		return r.locate(datetext.Date{Wall: wall, Clock: wall%day != 0}, at)
	}
	return t, nil
}

// parseClock reads a time of day, or a time elapsed such as 25:10:00, as the time since 0:00.
func parseClock(field []byte) (instant, bool) {
	var days int
	if hours, rest, ok := bytes.Cut(field, []byte{':'}); ok && len(hours) <= len("99999") {
		if n, err := strconv.Atoi(string(hours)); err == nil && n >= 24 {
			days, field = n/24, fmt.Appendf(nil, "%d:%s", n%24, rest)
		}
	}
	date, _, err := datetext.Parse(field, datetext.AnyOrder)
	t := instant{Seconds: int64(days)*day + date.Wall - int64(date.Offset), Nanos: date.Nano}
	return t, errors.Is(err, datetext.ErrOnlyClock)
}

func (r *timeReader) readDate(field []byte, at place) (instant, error) {
	if r.period == "1w" && isYearAndNumber(field) {
		field = slices.Concat(field[:5], []byte{'W'}, field[5:])
	}
	date, _, err := datetext.Parse(field, r.orders)
	if err != nil && r.period == "1mo" && isMonthAndShortYear(string(field)) {
		date, _, err = datetext.Parse(slices.Concat([]byte("1 "), field), datetext.DayFirst)
	}
	if err == nil {
		return r.locate(date, at)
	}
	if errors.Is(err, datetext.ErrAmbiguous) {
		err = fmt.Errorf("%w, and no other date in the file tells which; set %s to dmy, mdy or ymd",
			err, option("DateOrder"))
	} else if isNumber(string(field)) {
		err = fmt.Errorf("%w, as the first times are; if they all are plain numbers, set %s", err, option("TimeUnit"))
	}
	return instant{}, err
}

// isYearAndNumber reports whether a field is such as 2019-08, a month or a week.
func isYearAndNumber(field []byte) bool {
	return len(field) > len("2019-") && len(field) <= len("2019-08") && strings.IndexByte("-/_", field[4]) >= 0 &&
		isNumber(string(field[:4])) && isNumber(string(field[5:]))
}

// isMonthAndShortYear reports whether a field is such as Nov-19, as spreadsheets show a month.
func isMonthAndShortYear(field string) bool {
	return isWord(field) && !isDate(field) && isDate("1 "+field)
}

// quickly returns the time of a clock reading, or of a moment in UTC, if
// [timeReader.locate] has nothing to look up or to note for it.
func (r *timeReader) quickly(wall int64, utc bool) (seconds int64, ok bool) {
	if !r.clock && wall%day != 0 {
		return 0, false
	} else if utc {
		return wall, true
	}
	return wall - r.ahead, r.local.found() && r.steady(wall)
}

func (r *timeReader) steady(wall int64) bool {
	return r.zone == time.UTC || r.steadyFrom <= wall && wall < r.steadyTo
}

// locate returns the instant at which a clock had the given reading.
func (r *timeReader) locate(date datetext.Date, at place) (instant, error) {
	r.clock = r.clock || date.Wall%day != 0 || date.Nano != 0
	r.shortYear = r.shortYear || date.ShortYear
	if date.Zoned {
		if date.Offset != 0 {
			r.offset.note(at)
		}
		return instant{Seconds: date.Wall - int64(date.Offset), Nanos: date.Nano}, nil
	}
	r.local.note(at)
	if date.Zone == nil && r.steady(date.Wall) {
		return instant{Seconds: date.Wall - r.ahead, Nanos: date.Nano}, nil
	}
	fits := r.moments(date)
	switch {
	case fits == nil && date.Zone != nil:
		return instant{}, fmt.Errorf("is in the zone %s, which is not that of %s at the time; set %s to the place, "+
			`such as "Europe/Amsterdam"`, date.Zone, r.zone, option("Zone"))
	case fits == nil && date.Clock:
		return instant{}, fmt.Errorf("did not occur in %s, where clocks skipped it; check %s", r.zone, option("Zone"))
	case fits == nil: // the day had no midnight
		return binning.StartOfDay(date.Wall, r.zone), nil
	case len(fits) > 1 && date.Clock:
		r.repeated.note(at)
	}
	from, to := time.Unix(fits[0], 0).In(r.zone).ZoneBounds()
	r.steadyFrom, r.steadyTo, r.ahead = from.Unix()+day, to.Unix()-day, date.Wall-fits[0]
	if to.IsZero() {
		r.steadyTo = binning.MaxSeconds
	}
	return instant{Seconds: fits[0], Nanos: date.Nano}, nil
}

// moments returns the Unix times at which the zone's clocks had a reading: none,
// one or two. Clocks change at most once in the two days around it.
func (r *timeReader) moments(date datetext.Date) (fits []int64) {
	for _, near := range []int64{date.Wall - day, date.Wall + day} {
		_, offset := time.Unix(near, 0).In(r.zone).Zone()
		t := date.Wall - int64(offset)
		name, actual := time.Unix(t, 0).In(r.zone).Zone()
		if actual == offset && (date.Zone == nil || name == string(date.Zone)) && !slices.Contains(fits, t) {
			fits = append(fits, t)
		}
	}
	return fits
}

// after returns the time that is a length after t. If the length counts whole days
// or weeks, they follow the calendar of the zone.
func after(t, length instant, unit int64, zone *time.Location) instant {
	if zone == time.UTC || unit < day*billion || length.Nanos != 0 || length.Seconds%day != 0 ||
		max(length.Seconds, -length.Seconds) > lastUnix {
		return t.Plus(length)
	}
	return binning.Of(t.In(zone).AddDate(0, 0, int(length.Seconds/day)))
}
