package netio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
)

// format is all that must be known to read any one row of one file.
type format struct {
	*layout
	file  *inputFile
	saved *preamble // nil unless tnkit saved the file
	// wanted lists the columns that are read, and slot has each role's place in it, or −1.
	wanted  []int
	slot    [roles]int
	filters []filter

	times timeFormat
	// day is the date of times of day that have none in their rows.
	day string
	// mark is the decimal mark of all numbers but the times.
	mark delimited.Decimal
	// durationUnit is the unit of durations in nanoseconds, or 0 if they have none.
	durationUnit int64
	// openOrder and openMark say that some dates, times or weights read in two ways.
	openOrder bool
	openMark  [weight + 1]bool

	comments string
	binary   bool
}

// newFormat reads the top of a file. It changes the options to what a saved network implies.
func newFormat(ctx context.Context, src rowSource, file *inputFile, o *Options) (f *format, err error) {
	f = &format{file: file, binary: o.Binary}
	if f.saved, err = readPreamble(src, o); err != nil {
		return nil, err
	}
	if f.saved != nil {
		f.layout = f.saved.layout
	} else if f.layout, err = findLayout(ctx, src, *o, file.name); err != nil {
		return nil, err
	}
	rules := map[string]string{"": "", "skip": "skip", "none": "none"}
	if f.comments, err = choose("Comments", o.Comments, rules, `"skip" or "none"`); err != nil {
		return nil, err
	}
	if f.mark, err = decimalMark(src.dialect(), o.Decimal); err != nil {
		return nil, err
	}
	if f.times, err = newTimeFormat(*o); err != nil {
		return nil, err
	}
	f.times.mark = f.mark
	for r, column := range f.at {
		f.slot[r] = f.want(column)
	}
	return f, f.addFilters(o.Where)
}

func findLayout(ctx context.Context, src rowSource, o Options, fileName string) (*layout, error) {
	top, err := firstLines(ctx, src)
	if err != nil {
		return nil, err
	}
	l, err := locateRows(top, src.about(), o)
	if err != nil {
		return nil, err
	}
	if text := src.dialect(); text != nil && text.Clocks && l.clockApart() {
		text.Clocks = false
		return findLayout(ctx, src, o, fileName)
	}
	l.daily = fileName != "" && dateInName(fileName) != ""
	return l, l.assignRoles(o)
}

// want has a column read, and returns its place in a batch. It returns −1 for −1.
func (f *format) want(column int) int {
	if column >= 0 && !slices.Contains(f.wanted, column) {
		f.wanted = append(f.wanted, column)
	}
	return slices.Index(f.wanted, column)
}

func (f *format) open() bool { return f.openOrder || f.openMark[when] || f.openMark[weight] }

// sampleRows is the least number of rows from which a format is learned.
const sampleRows = 500

// learn looks at the first rows, and at more while one of them is ambiguous, to
// settle what kind of times they have, the order in dates and the decimal marks.
func (f *format) learn(ctx context.Context, src rowSource, o Options) error {
	s := study{format: f, tabs: src.dialect() != nil && src.dialect().Separator == '\t'}
	if f.timeless {
		f.day, f.times.kind = dateInName(f.file.name), dates
		s.first = f.day
	}
	if err := src.peek(ctx, f, s.see); err != nil {
		return err
	}
	name := f.header.field(f.at[when])
	if s.compact && 2*s.notDates >= s.rows && !namesDate(name) {
		f.times.kind = numbers // some only looked like 20190208
	}
	if f.times.kind == numbers && f.times.unit == 0 {
		f.times.unit = unitOfName(name)
		if f.times.unit > billion && isDated(s.first) {
			f.times.unit = 0 // Unix seconds under a heading such as "day"
		}
	}
	for r, number := range s.dotted {
		if number != "" {
			doubt.Add(f, "decimal_point", `The %s %s was read with a decimal point. If the point parts thousands, `+
				`set %s to ",".`, roleNames[r], number, option("Decimal"))
		}
	}
	return cmp.Or(f.findDay(o), f.findDurationUnit())
}

// study is the state of [format.learn].
type study struct {
	*format
	// tabs separate the fields, as when a spreadsheet of any country saves text.
	tabs bool
	// first is the first time, and compact says that it looks like 20190208.
	first          string
	compact        bool
	rows, notDates int
	// dotted has a number such as 1.250 whose column does not say if it is over 1,000.
	dotted [weight + 1]string
}

// see learns from a row, and reports whether more are needed.
func (s *study) see(cells [][]byte) bool {
	if s.rows++; len(cells[s.slot[source]]) == 0 || len(cells[s.slot[target]]) == 0 {
		return true
	}
	for _, r := range []role{when, until} {
		if s.slot[r] >= 0 && len(cells[s.slot[r]]) > 0 && !s.timeless {
			s.seeTime(cells[s.slot[r]])
		}
	}
	for _, r := range []role{weight, duration} {
		if s.slot[r] >= 0 {
			s.seeNumber(weight, &s.mark, cells[s.slot[r]])
		}
	}
	openFilter := false
	for i := range s.filters {
		openFilter = s.filters[i].learn(cells) || openFilter
	}
	return s.rows < sampleRows || s.first == "" || s.open() || openFilter
}

func (s *study) seeTime(cell []byte) {
	if s.first == "" {
		s.first = string(cell)
		s.chooseKind()
	}
	if s.times.kind != dates {
		s.seeNumber(when, &s.times.mark, cell)
		return
	}
	_, orders, err := datetext.Parse(cell, s.times.orders)
	if orders != 0 {
		s.times.orders = orders
	} else if s.compact && isNumber(string(cell)) {
		s.notDates++
	}
	s.openOrder = (s.openOrder || errors.Is(err, datetext.ErrAmbiguous)) && !s.times.orders.Settled()
}

func (s *study) seeNumber(r role, mark *delimited.Decimal, cell []byte) {
	if s.openMark[r] = mark.Learn(cell) || s.openMark[r]; mark.Settled() {
		s.dotted[r], s.openMark[r] = "", false
	} else if s.tabs && s.dotted[r] == "" && bytes.IndexByte(cell, '.') >= 0 && isNumber(string(cell)) {
		s.dotted[r] = string(cell)
	}
}

// chooseKind tells the kind of times by the first.
func (s *study) chooseKind() {
	first, t := s.first, &s.times
	s.compact = isNumber(first) && isDate(first) && t.unit == 0 && (first[:2] == "19" || first[:2] == "20")
	switch {
	case s.at[dayOfMonth] >= 0:
		t.kind = dates
	case s.at[month] >= 0 || monthCode.namedBy(s.header.field(s.at[when])) && isMonthAndShortYear(first):
		t.kind, t.period = dates, "1mo"
	case s.at[quarter] >= 0 || isDate(first) && strings.ContainsAny(first, "Qq"):
		t.kind, t.period = dates, "3mo"
	case s.at[week] >= 0 || namesWeek(s.header.field(s.at[when])) && isYearAndNumber([]byte(first)):
		t.kind, t.period = dates, "1w"
	case isClock(first):
		t.kind, t.unit = clocks, billion
	case s.compact || !isNumber(first) && (isDate(first) || t.unit == 0):
		t.kind = dates
	}
}

// findDay gives times of day a date: that in the name of one of several files.
func (f *format) findDay(o Options) error {
	if f.times.kind != clocks || f.file.name == "" {
		return nil
	}
	if date := dateInName(f.file.name); date != "" && o.Origin == "" {
		f.day, f.times.kind = date, dates
	} else if f.file.index > 0 && o.Origin == "" {
		return fmt.Errorf("the times have no dates, so the files' days are unknown; put its date in the name of each, "+
			"as in 2019-03-01.csv, or set %s if all are of one day", option("Origin"))
	}
	return nil
}

// dateInName returns the date in the name of a file, as 2019-03-01, or nothing.
func dateInName(name string) string {
	found := regexp.MustCompile(`((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)`).FindStringSubmatch(path.Base(name))
	if found == nil || !isDate(strings.Join(found[1:], "-")) {
		return ""
	}
	return strings.Join(found[1:], "-")
}

// mayRestart reports whether the times of a file may count from its own day's start,
// as those of an earlier file of another day do.
func (f *format) mayRestart(earlier *format) bool {
	withinDay := func(f *format) bool {
		t, err := binning.ParseInstant([]byte(f.first.field(f.at[when])), f.times.mark)
		return err == nil && t.Seconds < day && f.times.kind == numbers && f.times.unit < day*billion
	}
	if !withinDay(f) || !withinDay(earlier) {
		return false
	}
	date, other := dateInName(f.file.name), dateInName(earlier.file.name)
	return date != other || f.first.field(f.at[when]) == earlier.first.field(earlier.at[when])
}

// findDurationUnit takes the unit of durations from their heading, or from the times.
func (f *format) findDurationUnit() error {
	if f.at[duration] < 0 {
		return nil
	}
	c := f.headings()[min(f.at[duration], len(f.headings())-1)]
	f.durationUnit = cmp.Or(unitOfName(c.text), f.times.unit)
	if f.durationUnit == 0 && f.times.kind == dates && isNumber(c.first()) {
		return fmt.Errorf(`the times are dates, and nothing says in what unit the column %q is; `+
			`set %s, such as to "s" or "d"`, f.describe(f.at[duration]), option("TimeUnit"))
	}
	return nil
}

// parseDuration reads a number of the durations' unit, or a length such as 1:30:00 or 90s.
func (f *format) parseDuration(cell []byte, mark delimited.Decimal) (instant, error) {
	length, err := binning.ParseInstant(cell, mark)
	if errors.Is(err, delimited.ErrNotNumber) {
		if length, ok := parseClock(cell); ok {
			return length, nil
		} else if string(bytes.TrimRight(cell, "smhdw")) == "0" { // no width of a bin, but a length
			return instant{}, nil
		} else if w, err := binning.ParseWidth(string(cell), 0); err == nil && w.Months == 0 && cell[0]-'0' <= 9 {
			return w.Length, nil
		}
	}
	if err != nil {
		return length, numberError(err)
	}
	length, ok := length.Times(cmp.Or(f.durationUnit, billion))
	if !ok || length.Seconds < 0 {
		return length, errors.New("is negative or too large")
	}
	return length, nil
}
