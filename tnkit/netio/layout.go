package netio

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tnkit/tnkit/internal/text/table"
	"github.com/tnkit/tnkit/tnkit/doubt"
)

// layout says where the rows of an edge list begin and what their fields mean.
type layout struct {
	conventions
	doubt.Cautions
	// at has the column of each role, or −1.
	at [roles]int
	// header is the last line before the rows. It has no fields if there is none,
	// and the number 0 if it is no row of the file.
	header line
	named  bool     // the header names the columns, and is no mere title
	titles []string // the lines above it that are no comments
	// rows are the first rows of data, and first is the very first.
	rows  []line
	first line
	// width is the most fields that a row may have, or 0 for any number.
	width int
	// daily says that the file is one of several and has a date in its name. If it is
	// timeless too, that date is the time of all rows, and at[when] repeats at[source].
	daily, timeless bool
}

// locateRows finds the header and the first rows among the top lines of a file. If
// the columns' roles are given by position, it sets them too.
func locateRows(top []line, about table.About, o Options) (l *layout, err error) {
	if about.Names != nil {
		top = slices.Insert(top, 0, line{text: strings.Join(about.Names, ","), fields: about.Names})
	}
	l = &layout{at: noColumns()}
	if l.conventions, err = conventionsOf(top, o.Layout); err != nil {
		return nil, err
	}
	l.undirected = l.undirected || about.Undirected
	best, score := 0, finder{givenNames(o), l.usual}.score(top[0].fields)
	if about.Names == nil {
		best, score = bestHeader(top, finder{givenNames(o), l.usual})
	}
	// A whole header outweighs the positions of a dialect, but not those that are given.
	complete := score == wholeHeader && !top[best].marked
	if complete {
		l.positions = ""
	}
	l.positions = cmp.Or(o.Columns, about.Roles, l.positions)
	last := best
	if l.positions != "" {
		if l.at, err = parsePositions(l.positions); err != nil {
			return nil, err
		}
		if last = l.lastHeading(top); about.Names != nil {
			last = 0
		} else if complete {
			last = max(last, best)
		}
	} else if best < 0 {
		return nil, noHeader(top)
	}
	if last < 0 && len(top) > 1 && countsUp(top[0].fields) && isDated(top[1].field(l.at[when])) {
		last = 0 // the header that pandas gives to unnamed columns
	}
	if err := l.splitTop(top, last); err != nil {
		return nil, err
	}
	l.named = last >= 0 && last == best || l.header.marked || strings.HasPrefix(l.header.text, "sep=")
	return l, nil
}

func noColumns() (at [roles]int) {
	for r := range at {
		at[r] = -1
	}
	return at
}

// splitTop takes line last as the header, those above it as titles and the others as rows.
func (l *layout) splitTop(top []line, last int) error {
	for i, row := range top {
		switch {
		case i == last:
			l.header = row
		case row.marked:
		case i > last:
			l.rows = append(l.rows, row)
		case !strings.HasPrefix(row.text, "sep="):
			l.titles = append(l.titles, row.text)
		}
	}
	if last+1 == len(top) {
		return errNoRows
	}
	if l.first = top[last+1]; l.rows != nil {
		l.first = l.rows[0]
	}
	return nil
}

// bestHeader returns the line that names the most columns, and how many it names.
// A whole header counts wherever it stands: the first that is a row, or else the
// last that is a comment. Any other must be a row without numbers and dates. If no
// line names a column, the header is the line of words just above the first values.
func bestHeader(top []line, f finder) (best, most int) {
	best = -1
	for i, l := range top {
		isValue := func(field string) bool { return isNumber(field) || isDate(field) }
		if len(l.fields) < 2 || all(l.fields, isValue) {
			continue
		}
		score := f.score(l.fields)
		plain := !l.marked && !slices.ContainsFunc(l.fields, isValue)
		switch {
		case score == wholeHeader && !l.marked:
			return i, score
		case score == wholeHeader, plain && score > most:
			best, most = i, score
		case plain && most == 0 && len(l.fields) > 2 && i+1 < len(top) && len(top[i+1].fields) == len(l.fields):
			best = i
		}
	}
	return best, most
}

func parsePositions(list string) (at [roles]int, err error) {
	at, known := noColumns(), roleNames[:untilClock]
	for i, name := range strings.Split(list, ",") {
		r := slices.IndexFunc(known, func(role string) bool { return fold(role) == fold(name) })
		switch {
		case fold(name) == "":
		case r < 0:
			return at, fmt.Errorf("%s has the role %q; the roles are %s, and - to skip a column",
				option("Columns"), name, strings.Join(known, ", "))
		case at[r] >= 0:
			return at, fmt.Errorf("%s has the %s twice", option("Columns"), roleNames[r])
		default:
			at[r] = i
		}
	}
	if r := slices.Index(at[:when+1], -1); r >= 0 {
		return at, fmt.Errorf(`%s lacks the %s; it needs at least "time,source,target", in the file's order`,
			option("Columns"), roleNames[r])
	}
	return at, nil
}

// lastHeading returns the last of the titles and headers that stand above rows
// whose columns are given by position, or −1.
func (l *layout) lastHeading(top []line) int {
	last := -1
	for i, row := range top {
		time := row.field(l.at[when])
		numberedNodes := isNumber(row.field(l.at[source])) || isNumber(row.field(l.at[target]))
		wordsOnly := isWord(time) && !isDate(time) && !numberedNodes
		title := len(row.fields) == 1 && isWord(row.text)
		fromPandas := row.field(0) == "" && countsUp(row.fields[min(1, len(row.fields)):])
		switch {
		case row.marked:
		case wordsOnly || title || fromPandas || strings.HasPrefix(row.text, "sep="):
			last = i
		case isNumber(time) || isDate(time) || isClock(time):
			return last
		}
	}
	return min(last, len(top)-2) // no time reads, and the rows will say why
}

func noHeader(top []line) error {
	i := slices.IndexFunc(top, func(l line) bool { return !l.marked && len(l.fields) > 2 })
	if i < 0 {
		i = slices.IndexFunc(top, func(l line) bool { return !l.marked })
	}
	if i < 0 {
		return errNoRows
	}
	return fmt.Errorf("the file has no header, so say which column is which; line %d is %s: "+
		`set %s to their roles in order, such as "time,source,target", or %s to %s`,
		top[i].number, quote(top[i].text), option("Columns"), option("Layout"), layoutNames())
}

// clockApart reports whether a time of day after a space has a column of its own.
func (l *layout) clockApart() bool {
	return l.at[clock] >= 0 || l.positions == "" && len(l.first.fields) < len(l.header.fields)
}

// extraFields returns how many more fields than the header all the first rows
// have, or 0 if they differ.
func (l *layout) extraFields() int {
	if slices.ContainsFunc(l.rows, func(row line) bool { return len(row.fields) != len(l.first.fields) }) {
		return 0
	}
	return len(l.first.fields) - len(l.header.fields)
}

// hasRowNames reports whether rows begin with a number that has no heading, as
// R's write.table writes them: in quotation marks, or else pushing the dates aside.
func (l *layout) hasRowNames() bool {
	if l.extraFields() != 1 || !isNumber(l.first.field(0)) {
		return false
	}
	if strings.HasPrefix(l.header.text, `"`) && !strings.HasPrefix(l.header.text, `""`) &&
		strings.HasPrefix(l.first.text, `"`+l.first.field(0)+`"`) {
		return true
	}
	for i, row := range l.rows {
		if row.field(0) != strconv.Itoa(i+1) {
			return false
		}
	}
	times, _ := finder{}.candidates(newHeadings(l.header.fields, nil), when)
	return len(times) == 1 && isDated(l.first.field(times[0]+1)) && !isDated(l.first.field(times[0]))
}

// assignRoles gives each role its column.
func (l *layout) assignRoles(o Options) error {
	f := finder{givenNames(o), l.usual}
	if l.positions != "" {
		return cmp.Or(l.assignGiven(f), l.check(f))
	}
	if l.hasRowNames() {
		l.header.fields = slices.Insert(l.header.fields, 0, "")
	}
	if err := l.assignByName(f, len(o.Where) > 0); err != nil {
		return err
	}
	l.width = len(l.header.fields)
	if extra := l.extraFields(); extra > 1 && slices.Max(l.at[:]) < l.width-1 {
		l.width += extra // the last heading stands for a list, as JODIE's does for its features
	}
	return l.check(f)
}

// assignGiven applies the names that the user gave to columns known by position.
func (l *layout) assignGiven(f finder) error {
	for r, name := range f.given {
		columns := newHeadings(l.header.fields, nil).named(name)
		switch {
		case name == "" || role(r) == weight && l.changes:
		case name == "-" && role(r) > when:
			l.at[r] = -1
		case len(columns) == 1:
			l.at[r] = columns[0]
		default:
			return fmt.Errorf("%s chooses a column by name, but the columns are given by position",
				option(roleOptions[r]))
		}
	}
	return nil
}

func (l *layout) check(f finder) error {
	for r, i := range l.at {
		// An end that is a time of day shares the start's date.
		shares := role(r) == until && l.at[untilClock] >= 0 || role(r) == when && l.timeless
		if other := slices.Index(l.at[:], i); i >= 0 && other != r && !shares {
			return fmt.Errorf("column %d cannot be both the %s and the %s", i+1, roleNames[other], roleNames[r])
		}
	}
	if l.at[until] >= 0 && l.at[duration] >= 0 {
		return fmt.Errorf("a link has an end or a duration; set one of %s and %s", option("Until"), option("Duration"))
	}
	name := l.header.field(l.at[when])
	h := newHeadings([]string{name}, nil)
	if l.positions != "" && f.given[when] == "" && min(h.rank(0, source), h.rank(0, target)) <= shortName {
		return fmt.Errorf("column %d is given as the time, but line %d calls it %q; correct %s or leave it out",
			l.at[when]+1, l.header.number, name, option("Columns"))
	}
	return nil
}

func (l *layout) lasting() bool { return l.at[until] >= 0 || l.at[duration] >= 0 }

// describe names a column for the report.
func (l *layout) describe(i int) string {
	return cmp.Or(strings.ToValidUTF8(l.header.field(i), "\ufffd"), fmt.Sprintf("column %d", i+1))
}

// headings returns the header with a heading, perhaps empty, for every column.
func (l *layout) headings() headingSet {
	fields := make([]string, max(len(l.header.fields), len(l.first.fields)))
	copy(fields, l.header.fields)
	return newHeadings(fields, l.rows)
}

func (l *layout) uses(column int) bool { return slices.Contains(l.at[:], column) }
