package netio

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
)

var errNotTime = errors.New("is not a finite number of at most 18 digits")

const (
	day       = 86400
	excelZero = -25569 * day // 1899-12-30, from which spreadsheets count days
)

// units gives the nanoseconds in each unit of fixed length.
var units = func() map[string]int64 {
	table := map[string]int64{}
	for length, names := range map[time.Duration]string{
		time.Nanosecond: "ns nanosecond", time.Microsecond: "us µs μs microsecond", time.Millisecond: "ms millisecond",
		time.Second: "s sec second", time.Minute: "m min minute", time.Hour: "h hr hour",
		day * time.Second: "d day", 7 * day * time.Second: "w wk week",
	} {
		for name := range strings.FieldsSeq(names) {
			if table[name] = int64(length); len(name) > 1 && !strings.HasSuffix(name, "s") {
				table[name+"s"] = int64(length)
			}
		}
	}
	return table
}()

// timeFormat says how a column writes its times.
type timeFormat struct {
	dates  bool  // dates, not numbers
	excel  bool  // numbers that are a spreadsheet's dates
	unit   int64 // of numbers, in nanoseconds; 0 if nothing says
	mark   delimited.Decimal
	orders datetext.Order
	zone   *time.Location
}

func newTimeFormat(o Options, mark delimited.Decimal) (f timeFormat, err error) {
	f.mark = mark
	if f.zone, err = time.LoadLocation(o.Zone); err != nil || o.Zone == "Local" {
		return f, fmt.Errorf(`%s must be a name such as "Europe/Amsterdam" or "UTC", not %q`, option("Zone"), o.Zone)
	}
	if f.excel = strings.EqualFold(o.TimeUnit, "excel"); f.excel {
		f.unit = units["d"]
	} else if o.TimeUnit != "" {
		if f.unit, err = choose("TimeUnit", o.TimeUnit, units, "s, ms, us, ns, m, h, d, w or excel"); err != nil {
			return f, err
		}
	}
	f.orders, err = choose("DateOrder", o.DateOrder, map[string]datetext.Order{"": datetext.AnyOrder,
		"dmy": datetext.DayFirst, "mdy": datetext.MonthFirst, "ymd": datetext.YearFirst}, "dmy, mdy or ymd")
	return f, err
}

// unitOfName returns the unit that a column's name gives, as "day", "time_ms"
// and "time (h)" do, or 0.
func unitOfName(name string) int64 {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(" _.()[]", r) })
	if len(words) == 0 || len(words) == 1 && len(words[0]) < 3 {
		return 0
	}
	return units[words[len(words)-1]]
}

func namesDate(name string) bool {
	name = fold(name)
	return strings.Contains(name, "date") || strings.Contains(name, "datum") || name == "day"
}

// timeTraits records what kinds of times a column had, by the line of a row of
// each kind, or 0.
type timeTraits struct {
	clock    int // with a time of day
	offset   int // with an offset from UTC other than 0
	local    int // with no offset
	repeated int // in the hour that comes twice when clocks go back
}

func (t *timeTraits) add(other timeTraits) {
	t.clock, t.offset = earliest(t.clock, other.clock), earliest(t.offset, other.offset)
	t.local, t.repeated = earliest(t.local, other.local), earliest(t.repeated, other.repeated)
}

func earliest(a, b int) int {
	if a == 0 || b != 0 && b < a {
		return b
	}
	return a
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
func (r *timeReader) read(field []byte, line int) (instant, error) {
	if r.dates {
		// Once place has noted the column's traits, most dates need nothing of it.
		if wall, ok := datetext.ISO(field); ok && (r.clock != 0 || len(field) == len(time.DateOnly)) {
			if field[len(field)-1] == 'Z' {
				return instant{seconds: wall}, nil
			} else if r.local != 0 && r.steady(wall) {
				return instant{seconds: wall - r.ahead}, nil
			}
		}
		return r.readDate(field, line)
	}
	t, err := parseInstant(field, r.mark)
	if err != nil || r.unit == 0 {
		return t, err
	}
	t, ok := t.times(r.unit)
	if !ok || r.excel && (t.seconds < 0 || t.seconds > 3e6*day) {
		return t, errors.New("is too large a time in its unit")
	}
	if r.excel { // spreadsheets keep too few digits for fractions of a second
		wall := excelZero + t.seconds + int64(t.nanos/(billion/2))
		return r.place(datetext.Date{Wall: wall, Clock: wall%day != 0}, line)
	}
	return t, nil
}

func (r *timeReader) readDate(field []byte, line int) (instant, error) {
	date, _, err := datetext.Parse(field, r.orders)
	if err == nil {
		return r.place(date, line)
	}
	if errors.Is(err, datetext.ErrAmbiguous) {
		err = fmt.Errorf("%w, and no other date in the file tells which; set %s to dmy, mdy or ymd", err, option("DateOrder"))
	} else if isNumber(string(field)) {
		err = fmt.Errorf("%w, as the first times are; if they all are plain numbers, set %s", err, option("TimeUnit"))
	}
	return instant{}, err
}

func (r *timeReader) steady(wall int64) bool {
	return r.zone == time.UTC || r.steadyFrom <= wall && wall < r.steadyTo
}

// place returns the instant at which a clock had the given reading.
func (r *timeReader) place(date datetext.Date, line int) (instant, error) {
	if date.Clock && r.clock == 0 {
		r.clock = line
	}
	if date.Zoned {
		if date.Offset != 0 && r.offset == 0 {
			r.offset = line
		}
		return instant{date.Wall - int64(date.Offset), date.Nano}, nil
	}
	if r.local == 0 {
		r.local = line
	}
	if date.Zone == nil && r.steady(date.Wall) {
		return instant{date.Wall - r.ahead, date.Nano}, nil
	}
	// Clocks change at most once in the two days around a reading.
	early, late := time.Unix(date.Wall-day, 0).In(r.zone), time.Unix(date.Wall+day, 0).In(r.zone)
	_, change := early.ZoneBounds()
	var fits []int64
	for _, near := range []time.Time{early, late} {
		_, offset := near.Zone()
		t := date.Wall - int64(offset)
		name, actual := time.Unix(t, 0).In(r.zone).Zone()
		if actual == offset && (date.Zone == nil || name == string(date.Zone)) && (fits == nil || fits[0] != t) {
			fits = append(fits, t)
		}
	}
	switch {
	case fits == nil && date.Zone != nil:
		return instant{}, fmt.Errorf("is in the zone %s, which is not that of %s at the time; set %s to the place, "+
			`such as "Europe/Amsterdam"`, date.Zone, r.zone, option("Zone"))
	case fits == nil && date.Clock:
		return instant{}, fmt.Errorf("did not occur in %s, where clocks skipped it; check %s", r.zone, option("Zone"))
	case fits == nil: // the day had no midnight
		return instant{seconds: change.Unix()}, nil
	case len(fits) > 1 && date.Clock && r.repeated == 0:
		r.repeated = line
	}
	from, to := time.Unix(fits[0], 0).In(r.zone).ZoneBounds()
	r.steadyFrom, r.steadyTo, r.ahead = from.Unix()+day, to.Unix()-day, date.Wall-fits[0]
	if to.IsZero() {
		r.steadyTo = maxSeconds
	}
	return instant{fits[0], date.Nano}, nil
}

// startOfDay returns the first instant of the day whose midnight reads wall.
func startOfDay(wall int64, zone *time.Location) instant {
	r := timeReader{timeFormat: timeFormat{zone: zone}}
	t, _ := r.place(datetext.Date{Wall: wall}, 0) // only a time of day or a named zone can fail
	return t
}
