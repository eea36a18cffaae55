package netio

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Report accounts for every line of an edge list.
// Rows = Edges + Merged + Outside + Zero.
type Report struct {
	// Rows is the number of rows of data, and Edges that of the distinct pairs
	// of snapshot and link that they made.
	Rows, Edges int
	// Merged counts the rows that repeated a link within its bin.
	Merged int
	// Outside counts the rows before Start or from End on.
	Outside int
	// Zero counts the rows of weight 0 that a binary network leaves out.
	Zero int
	// SelfLoops counts the rows from a node to itself. They are kept.
	SelfLoops int
	// Blank and Comments count the lines that were skipped as such. A header that
	// is repeated further down counts as a comment.
	Blank, Comments int
	// Unlinked counts the rows of the table of nodes, or of regions, about nodes
	// that have no link. Those nodes are not in the network.
	Unlinked int
	// Titles holds the other lines above the header, which were skipped.
	Titles []string
	// Columns says which column had which role, as in "time: Day", and Ignored
	// names the others.
	Columns, Ignored []string
	// First and Last are the earliest and the latest time, as the file has them.
	First, Last string
	// Credit names the source of a public data set.
	Credit string
	// Doubts are sentences about things that were read as written, but may not
	// have been meant so.
	Doubts []string
}

func (r *Report) doubt(format string, args ...any) {
	r.Doubts = append(r.Doubts, fmt.Sprintf(format, args...))
}

func newReport(c *format, seen tally) *Report {
	r := &Report{Rows: seen.rows, Zero: seen.zeros, Blank: seen.blank, Comments: seen.commented, Titles: c.titles,
		First: string(seen.soonest.text), Last: string(seen.latest.text)}
	if c.header.number > 0 && !c.named {
		r.Titles = append(r.Titles, c.header.text)
	}
	for i := range max(len(c.header.fields), len(c.first.fields)) {
		if role := slices.Index(c.at[:], i); role >= 0 {
			r.Columns = append(r.Columns, roleNames[role]+": "+c.describe(i))
		} else {
			r.Ignored = append(r.Ignored, c.describe(i))
		}
	}
	if c.header.number == 0 && countsUp(c.first.fields) && seen.rows > 1 && seen.latest.seconds > 10*int64(seen.rows) {
		r.doubt("Line %d, %s, was read as a link. If it is the header that pandas gives unnamed columns, delete it.", c.first.number, quote(c.first.text))
	}
	if seen.unweighted > 0 {
		r.doubt("The weight is empty in %d of the rows; each counts 1.", seen.unweighted)
	}
	for role, number := range c.dotted {
		if number != "" {
			r.doubt(`The %s %s was read with a decimal point. If the point parts thousands, set %s to ",".`, roleNames[role], number, option("Decimal"))
		}
	}
	if seen.ragged > 0 {
		r.doubt("Line %d has another number of fields than line %d. If a name holds the separator, its row was misread.",
			seen.ragged, c.first.number)
	}
	return r
}

func (r *Report) count(net *temporal.Network) {
	for _, count := range net.EdgeCounts() {
		r.Edges += count
	}
	r.Merged = r.Rows - r.Outside - r.Zero - r.Edges
}

// doubtTimes notes what is odd about the times and their bins.
func (r *Report) doubtTimes(o Options, f timeFormat, traits timeTraits, b *bins, net *temporal.Network) {
	width := b.axis.Unit.Format(b.axis.Width())
	if b.chosen {
		r.doubt("Snapshots of %s were chosen to suit the span. Set %s for others.", width, option("Bin"))
	}
	if b.assumed {
		r.doubt("Weeks and months follow the calendar, so the times were read as Unix times, from 1970. To count from time 0, use 7d or 30d.")
	}
	if b.count == 1 && r.First != r.Last && !f.dates && f.unit == 0 && b.unit != temporal.Steps {
		r.doubt("All rows fall in one snapshot, with their times read as seconds. Set %s if they are not.", option("TimeUnit"))
	}
	if !f.dates && isRounded(r.Last) && strings.Index(r.Last, "E") <= 7 && b.axis.Dated() {
		r.doubt("The time %s looks as if a spreadsheet has rounded it, by up to hours.", r.Last)
	}
	if f.dates && traits.clock == 0 && b.length.seconds < day {
		r.doubt("The dates have no time of day, so every row falls in the first snapshot of its day.")
	}
	if traits.repeated > 0 && !b.calendar() {
		r.doubt("Line %d has a time in the hour that came twice when clocks went back. Such times were put in its first passing.", traits.repeated)
	}
	if traits.offset > 0 && o.Zone == "" && b.calendar() {
		r.doubt("Days follow UTC, though line %d has a time in another zone. Set %s for local days.", traits.offset, option("Zone"))
	}
	run, longest, end := 0, 0, 0
	for t, count := range net.EdgeCounts() {
		if run++; count > 0 {
			run = 0
		} else if run > longest && t+1 < b.count {
			longest, end = run, t
		}
	}
	if longest > 100 && 3*longest > b.count && o.Start == "" && o.End == "" {
		r.doubt("No row falls in the %d snapshots from %s to %s. If the rows beyond this gap are strays, set %s or %s.",
			longest, b.axis.Label(end-longest+1), b.axis.Label(end), option("Start"), option("End"))
	}
}
