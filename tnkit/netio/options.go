package netio

import (
	"fmt"
	"strings"
)

// Options says how to read an edge list. The zero value suits a file whose
// header has usual names, such as time, source, target and weight.
type Options struct {
	// Layout names the columns of a public collection's files: "sociopatterns"
	// (time, source, target; undirected), "snap" (source, target, time; of four
	// columns the third is the weight) or "konect" (source, target, weight,
	// time), which is also known by its first line.
	Layout string
	// Columns gives the roles of the columns by position, as in
	// "time,source,target". The other roles are weight, clock (the time of day
	// that goes with a date), until, duration, source-region, target-region, and
	// "-" to skip a column. Further columns are ignored.
	Columns string
	// Source, Target, Time and Weight choose columns by their names in the
	// header. Letter case and punctuation do not count. With Weight "-", every
	// row counts 1.
	Source, Target, Time, Weight string
	// Until or Duration names the column with the end of each link, which is
	// excluded, or with its length. A link then counts its weight in every bin that
	// it overlaps, and one without an end lasts to the end of the record. Time alone
	// makes rows instants.
	Until, Duration string
	// Where keeps the rows that meet all conditions, such as "species=pig" or
	// "rssi>=-80". The comparisons are =, !=, <, <=, > and >=. Letter case
	// counts only in the source and the target.
	Where []string
	// Sheet names the sheet of a workbook.
	Sheet string

	// Bin is the width of a snapshot: "500ms", "20s", "15m", "1h", "1d", "1w",
	// "1mo", "1y", or a bare number in the file's own unit. Bins are half-open
	// and begin at multiples of their width. Days, weeks (from Monday) and months
	// follow the calendar of Zone. Without it, a width that suits the record is
	// chosen, and the report says why.
	Bin string
	// Start and End bound the times that are kept, End excluded, and are written
	// as the file's times or as dates. The first bin begins at Start.
	Start, End string
	// TimeUnit is the unit of times that are numbers: "s" (the default), "ms",
	// "us", "ns", "m", "h", "d", "w", or "excel" for a spreadsheet's day numbers.
	// They are Unix times if all are after mid-1979 or Zone is set.
	TimeUnit string
	// Origin is the date of time 0, such as "2013-06-24", for times that count from
	// the start of a study, or the day of times that have no date.
	Origin string
	// Zone is the time zone, such as "Europe/Amsterdam", of the calendar and of
	// times that name none. The default is UTC.
	Zone string
	// DateOrder is "dmy", "mdy" or "ymd". It is needed only when no date in the
	// file tells, as 03/04/2019 does not.
	DateOrder string

	// Undirected makes (u, v) and (v, u) one link.
	Undirected bool
	// Binary gives weight 1 to every link that occurs in a bin, where otherwise
	// weights add up. Rows of weight 0 are then no links.
	Binary bool

	// Nodes is the path of a table with a row for each node, whose columns
	// become node attributes. NodeColumns names them if it has no header, as in
	// "id,class,gender".
	Nodes, NodeColumns string
	// NodeSheet names the sheet of Nodes or Regions, in a workbook with several tables.
	NodeSheet string
	// SourceRegion and TargetRegion name the columns with the regions of a row's
	// two nodes; usual names are found unaided, and "-" ignores them. Regions is
	// the path of a table of nodes and regions. Either gives the node attribute
	// "region".
	SourceRegion, TargetRegion, Regions string

	// Separator is a character, "tab" or "space". Decimal is "." or ",".
	// Encoding, such as "windows-1252", is for text that is neither UTF-8 nor
	// marked as UTF-16.
	Separator, Decimal, Encoding string
	// Comments settles a line that begins with # or % and also reads as a link,
	// as a row of hashtags does: "skip" takes it for a comment, "none" for a row.
	Comments string
}

// option names a field of [Options] for those who set it in Go and for those
// who set it on the command line.
func option(field string) string {
	flag := strings.Join(words(field), "-")
	if field == "Zone" {
		flag = "tz"
	}
	return fmt.Sprintf("%s (--%s)", field, flag)
}

// choose returns what a table gives for an option's value, in any letter case.
func choose[T any](field, value string, table map[string]T, allowed string) (T, error) {
	chosen, ok := table[strings.ToLower(strings.TrimSpace(value))]
	if !ok {
		return chosen, fmt.Errorf("%s must be %s, not %q", option(field), allowed, value)
	}
	return chosen, nil
}
