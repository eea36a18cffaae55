package netio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Report accounts for every line of an edge list. Unless links last,
// Rows = Edges + Merged + Outside + Zero + Incomplete + Filtered.
type Report struct {
	// Files is the number of files that were read.
	Files int
	// Rows is the number of rows of data, and Edges that of the distinct pairs
	// of snapshot and link that they made.
	Rows, Edges int
	// Merged counts the rows that repeated a link within its bin. A lasting link
	// counts in each bin in which it did.
	Merged int
	// Outside counts the rows before Start or from End on.
	Outside int
	// Zero counts the rows of weight 0 that a binary network leaves out.
	Zero int
	// Incomplete counts the rows without a source or a target, and Filtered those
	// that do not meet Where. Their nodes are not in the network on their account.
	Incomplete, Filtered int
	// SelfLoops counts the rows from a node to itself. They are kept.
	SelfLoops int
	// Lasting says that links have an end, and Removals counts the rows that end one.
	Lasting  bool
	Removals int
	// Blank, Comments and Totals count the lines that were skipped as such. A header
	// that is repeated further down counts as a comment.
	Blank, Comments, Totals int
	// Unlinked counts the rows of the table of nodes, or of regions, about nodes
	// that have no link. Those nodes are not in the network.
	Unlinked int
	// Titles holds the other lines above the header, which were skipped.
	Titles []string
	// Columns says which column had which role, as in "time: Day", and Ignored
	// names the others. Of several files, these three describe the first.
	Columns, Ignored []string
	// First and Last are the earliest and the latest time, as the file has them.
	First, Last string
	// BinReason is a sentence on why the snapshots have their width, if Bin was not set.
	BinReason string
	// Credit names the source of a public data set.
	Credit string
	// Cautions are about things that were read as written, but may not have been meant so.
	doubt.Cautions
}

// LeftOut returns the number of rows of data that are in no snapshot.
func (r *Report) LeftOut() int { return r.Outside + r.Zero + r.Incomplete + r.Filtered }

// addFile accounts for one file, which had the given number of rows of data.
func (r *Report) addFile(f *format, skipped skippedLines, rows int) {
	r.Blank += skipped.blank
	r.Comments += skipped.comments
	r.Lasting = r.Lasting || f.lasting() || f.changes
	r.Cautions = doubt.Join(r.Cautions, f.Cautions)
	if skipped.ragged > 0 && !r.Doubted("ragged_rows") {
		doubt.Add(r, "ragged_rows", "There is another number of fields on %s than on line %d. "+
			"If a name holds the separator, its row was misread.", place{f.file, skipped.ragged}, f.first.number)
	}
	if f.declared > 0 && f.declared != rows {
		doubt.Add(r, "declared_rows", "%s declares %d rows and has %d, so it is cut short or was edited.",
			cmp.Or(f.file.name, "The file"), f.declared, rows)
	}
}

// addRows accounts for the rows of all files, and describes the columns of the first.
func (r *Report) addRows(f *format, seen *tally) {
	r.Rows, r.Zero, r.Incomplete, r.Filtered = seen.rows, seen.zeros, seen.incomplete, seen.filtered
	r.Blank, r.Comments, r.Totals = r.Blank+seen.blank, r.Comments+seen.headers, seen.totals
	r.First, r.Last = seen.times().soonest.text, seen.times().latest.text
	if r.Titles = f.titles; f.header.number > 0 && !f.named {
		r.Titles = append(r.Titles, f.header.text)
	}
	for i := range max(len(f.header.fields), len(f.first.fields)) {
		if role := slices.Index(f.at[:], i); role >= 0 {
			r.Columns = append(r.Columns, roleNames[role]+": "+f.describe(i))
		} else {
			r.Ignored = append(r.Ignored, f.describe(i))
		}
	}
	if f.timeless {
		r.Columns = append(r.Columns, "time: the date in the file's name")
	}
	// In a file that counts its steps from 0, a first row of 0, 1, 2 is no surprise.
	const secondsPerRow = 10
	if f.header.fields == nil && countsUp(f.first.fields) && seen.rows > 1 &&
		seen.starts.latest.Seconds > secondsPerRow*int64(seen.rows) {
		doubt.Add(r, "numbered_header", "Line %d, %s, was read as a link. If it is the header that pandas gives "+
			"unnamed columns, delete it.", f.first.number, quote(f.first.text))
	}
	if seen.incomplete > 0 {
		doubt.Add(r, "incomplete_rows", "Rows without a source or a target were skipped: %d of %d, the first on %s.",
			seen.incomplete, seen.rows, seen.firstIncomplete)
	}
	if seen.unweighted > 0 {
		doubt.Add(r, "empty_weights", "The weight is empty in %d of the rows; each counts 1.", seen.unweighted)
	}
	if seen.endless > 0 {
		doubt.Add(r, "open_ends", "Links without an end last to the end of the record (such rows: %d).", seen.endless)
	}
}

func (r *Report) addCounts(counts binning.Counts, edges int) {
	r.Edges, r.Outside, r.SelfLoops = edges, counts.Outside, counts.SelfLoops
	r.Merged += counts.Placed - edges
}

func countEdges(net *temporal.Network) (edges int) {
	for _, count := range net.EdgeCounts() {
		edges += count
	}
	return edges
}

// doubtTimes notes what is odd about the times and their bins.
func (l *loader) doubtTimes(b *binning.Bins, net *temporal.Network) {
	r, f, o, traits := l.report, l.times, l.options, l.traits
	asSeconds := f.kind == numbers && f.unit == 0 && f.period == "" && b.Unit != temporal.Steps
	if asSeconds && b.Count == 1 && r.First != r.Last {
		doubt.Add(r, "one_snapshot", "All rows fall in one snapshot, with their times read as seconds. "+
			"Set %s if they are not.", option("TimeUnit"))
	}
	if f.kind == numbers && isRounded(r.Last) && strings.Index(r.Last, "E") <= len("1.54962") && b.Axis.Dated() {
		doubt.Add(r, "rounded_times", "The time %s looks as if a spreadsheet has rounded it, by up to hours.", r.Last)
	}
	if f.kind == clocks && o.Origin == "" {
		doubt.Add(r, "clock_only", "The times have no date. They were read as hours and minutes from one midnight, "+
			"so rows of different days are mixed. Set %s to give that day a date.", option("Origin"))
	}
	if f.kind == dates && !traits.clock && b.Length.Seconds < day {
		doubt.Add(r, "no_time_of_day",
			"The dates have no time of day, so every row falls in the first snapshot of its day.")
	}
	if traits.repeated.found() && !b.Calendar() {
		doubt.Add(r, "repeated_hour", "The time on %s is in the hour that came twice when clocks went back. "+
			"Such times were put in its first passing.", traits.repeated)
	}
	if traits.offset.found() && o.Zone == "" && b.Calendar() {
		doubt.Add(r, "utc_days", "Days follow UTC, though the time on %s is in another zone. Set %s for local days.",
			traits.offset, option("Zone"))
	} else if l.storedZone != "" && o.Zone == "" && b.Length.Seconds >= day {
		doubt.Add(r, "utc_days", "Days follow UTC, though the file's times are of the zone %s. Set %s for local days.",
			quote(l.storedZone), option("Zone"))
	}
	if from, to := longestGap(net.EdgeCounts()); isStrayGap(to-from, b.Count) && o.Start == "" && o.End == "" {
		doubt.Add(r, "long_gap", "No row falls in the %d snapshots from %s to %s. If the rows beyond this gap are "+
			"strays, set %s or %s.", to-from, b.Axis.Label(from), b.Axis.Label(to-1), option("Start"), option("End"))
	}
}

// longestGap returns the longest run of empty snapshots before one that is not.
func longestGap(counts []int) (from, to int) {
	start := 0
	for t, count := range counts {
		if count == 0 {
			continue
		}
		if t-start > to-from {
			from, to = start, t
		}
		start = t + 1
	}
	return from, to
}

// isStrayGap reports whether a gap is likelier to come from a wrong date than from
// a night or a weekend: it is long and a third of the record, or nearly all of it.
func isStrayGap(gap, snapshots int) bool {
	const long, notShort = 100, 30
	return gap > long && 3*gap > snapshots || gap > notShort && 5*gap > 4*snapshots
}
