package netio

import (
	"fmt"
	"strconv"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

// check refuses times that the file leaves open.
func (e *edgeList) check() error {
	switch {
	case e.saved != nil:
		return e.saved.check(e.seen.rows)
	case e.seen.rows == 0:
		return errNoRows
	case e.traits.offset > 0 && e.traits.local > 0 && e.options.Zone == "":
		return fmt.Errorf("the time on line %d has an offset from UTC and that on line %d has none; set %s to the zone of such times",
			e.traits.offset, e.traits.local, option("Zone"))
	case e.times.dates || e.options.TimeUnit != "":
		return nil
	}
	return e.checkNumbers()
}

// checkNumbers refuses numbers of no stated unit that are unlikely to be seconds
// or steps. For those that count years or months, it turns Bin into such a count.
func (e *edgeList) checkNumbers() error {
	first, last := e.seen.soonest, e.seen.latest
	span, name := fmt.Sprintf("the times run from %s to %s", first, last), e.header.field(e.at[when])
	bin, _ := parseWidth(e.options.Bin, 0) // parse has checked it
	asSeconds := bin.unit != temporal.Steps && e.times.unit == 0 && last.seconds < firstUnix
	months := map[string]int{"month": 1, "year": 12}[fold(name)]
	scale := max(1, e.times.unit/billion)
	serial := first.seconds >= 25569*scale && last.seconds < 55000*scale // 1970 to 2050
	switch {
	case serial && (namesDate(name) || asSeconds &&
		(bin.calendar() || first.nanos != 0 && last.nanos != 0 && last.minus(first.instant).before(bin.length))):
		return fmt.Errorf(`%s and look like a spreadsheet's day numbers; set %s to "excel" if they are, `+
			`or else to their unit, such as "s"`, span, option("TimeUnit"))
	case (namesDate(name) || months > 0) && e.times.unit == 0 && last.seconds < firstUnix && (first.seconds >= 1e5 || asSeconds && months == 0):
		return fmt.Errorf(`%s, which in the column %q are neither dates nor likely to be seconds; write them as 2019-02-18 `+
			`or 2019-02, or set %s to what they count, such as "d"`, span, name, option("TimeUnit"))
	case asSeconds && months > 0 && (bin.months == 0 || bin.months%months != 0):
		return fmt.Errorf("%s and count whole %ss, so %s must too", span, fold(name), option("Bin"))
	case asSeconds && months > 0:
		e.options.Bin = strconv.Itoa(bin.months / months)
	}
	return nil
}
