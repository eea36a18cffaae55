package netio

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

const year = 365.25 * day

// checkRows refuses a record without links, and rows that contradict each other.
func (l *loader) checkRows() error {
	seen, traits, o := &l.seen, l.traits, l.options
	if saved := l.first.saved; saved != nil {
		if err := saved.check(seen.rows); err != nil || saved.asSaved {
			return err
		}
	}
	// Two-digit years that span nearly a century lie on both sides of its start.
	const longestShortYears = 90 * year
	times := seen.times()
	switch {
	case seen.rows == 0:
		return errNoRows
	case seen.rows == seen.incomplete:
		return fmt.Errorf("no row has both a source (%s) and a target (%s)",
			l.first.describe(l.first.at[source]), l.first.describe(l.first.at[target]))
	case seen.rows == seen.incomplete+seen.filtered:
		return fmt.Errorf("none of the %d rows meets %s %s", seen.rows, option("Where"),
			quoteAll(o.Where, len(o.Where)))
	case !times.found():
		return errors.New("no link has a time, and a temporal network needs them")
	case seen.directed.found() && seen.undirected.found() && !o.Undirected:
		column := l.first.describe(l.first.at[linkType])
		return fmt.Errorf("the column %q says that the link on %s is directed and that on %s is not; "+
			"set %s to read all as undirected, or keep one kind with %s",
			column, seen.directed, seen.undirected, option("Undirected"), option("Where"))
	case traits.offset.found() && traits.local.found() && o.Zone == "":
		return fmt.Errorf("the time on %s has an offset from UTC and that on %s has none; "+
			"set %s to the zone of such times", traits.offset, traits.local, option("Zone"))
	case traits.shortYear && times.latest.Minus(times.soonest.instant).Float() > longestShortYears:
		return fmt.Errorf("%s, with years of two digits read as %d to %d, which is unlikely; "+
			"write years with four digits", times, datetext.FirstShortYear, datetext.FirstShortYear+99)
	}
	return nil
}

// checkNumbers refuses numbers of no stated unit that are unlikely to be seconds
// or steps. For those that count years or months, it turns Bin into such a count.
func (l *loader) checkNumbers() error {
	const (
		// These are a spreadsheet's day numbers of the years 1970 and 2050.
		firstSerial, lastSerial = 25569, 55000
		// Larger numbers in a column of dates are no count of steps.
		mostSteps = 1e5
	)
	times, unit, name := l.seen.times(), l.times.unit, l.timeHeading()
	first, last := times.soonest.instant, times.latest.instant
	bin, _ := binning.ParseWidth(l.options.Bin, 0) // load has checked it
	small := unit == 0 && last.Seconds < firstUnix
	asSeconds := small && bin.Unit != temporal.Steps
	months := l.monthsCounted()
	scale := max(1, unit/billion)
	serial := first.Seconds >= firstSerial*scale && last.Seconds < lastSerial*scale
	fractionsInOneBin := first.Nanos != 0 && last.Nanos != 0 && last.Minus(first).Before(bin.Length)
	switch {
	case serial && (namesDate(name) || asSeconds && (bin.Calendar() || fractionsInOneBin)):
		return fmt.Errorf(`%s and look like a spreadsheet's day numbers; set %s to "excel" if they are, `+
			`or else to their unit, such as "s"`, times, option("TimeUnit"))
	case small && (namesDate(name) || months > 0) && (first.Seconds >= mostSteps || asSeconds && months == 0):
		return fmt.Errorf(`%s, which in the column %q are neither dates nor likely to be seconds; write them as `+
			`2019-02-18 or 2019-02, or set %s to what they count, such as "d"`, times, name, option("TimeUnit"))
	case asSeconds && months > 0 && (bin.Months == 0 || bin.Months%months != 0):
		return fmt.Errorf("%s and count whole %ss, so %s must too", times, fold(name), option("Bin"))
	case asSeconds && months > 0:
		l.options.Bin = strconv.Itoa(bin.Months / months)
	case serial && unit == 0 && l.first.positions == "":
		doubt.Add(l.report, "day_numbers", `Times such as %s were read as plain numbers. If they are a `+
			`spreadsheet's day numbers, set %s to "excel".`, times.soonest.text, option("TimeUnit"))
	}
	return nil
}

func (l *loader) timeHeading() string { return l.first.header.field(l.first.at[when]) }

// monthsCounted returns the months in a step of times that count months or years, or 0.
func (l *loader) monthsCounted() int {
	return map[string]int{"month": 1, "year": 12}[fold(l.timeHeading())]
}
