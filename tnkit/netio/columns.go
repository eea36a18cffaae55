package netio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
)

var errNoRows = errors.New("the file has no rows of data; a network needs at least one, with a time, a source and a target")

// columns says where the rows of an edge list begin and what their fields mean.
type columns struct {
	at [roles]int // −1 for a role without a column
	// header is the last line before the rows. Without one its number is 0.
	header line
	titles []string // the lines above it that are no comments
	named  bool     // the header names the columns, and is no mere title
	first  line
	// width is the most fields that a row may have, or 0 for any number.
	width int

	undirected bool
	bipartite  bool // sources and targets are numbered apart
}

// findColumns reads the top of an edge list.
func findColumns(table *delimited.Reader, o Options) (*columns, error) {
	lines, err := firstLines(table)
	if err != nil {
		return nil, err
	}
	c := &columns{undirected: o.Undirected}
	names := newNamer(o)
	best, score := bestHeader(lines, names)
	positions, err := c.layout(o, lines)
	if err != nil {
		return nil, err
	}
	top := best
	if o.Columns != "" || positions != "" && (score < 3 || lines[best].marked) {
		if c.at, err = parsePositions(cmp.Or(o.Columns, positions), names); err != nil {
			return nil, err
		}
		if top = c.lastHeading(lines); score == 3 && !lines[best].marked {
			top = max(top, best)
		}
	} else if best < 0 {
		return nil, noHeader(lines)
	}
	rest := lines[top+1:]
	if len(rest) == 0 {
		return nil, errNoRows
	}
	c.first = rest[max(0, slices.IndexFunc(rest, func(l line) bool { return !l.marked }))]
	if top >= 0 {
		c.header = lines[top]
		for _, l := range lines[:top] {
			if !l.marked && !strings.HasPrefix(l.text, "sep=") {
				c.titles = append(c.titles, l.text)
			}
		}
	}
	if top < 0 && len(rest) > 1 && countsUp(rest[0].fields) && isDated(rest[1].field(c.at[when])) {
		c.header, c.first = rest[0], rest[1]
	}
	byName := c.at == [roles]int{}
	if table.Clocks && (byName && len(c.first.fields) < len(c.header.fields) || !byName && c.at[clock] >= 0) {
		table.Clocks = false // the time of day has a column of its own
		return findColumns(table, o)
	}
	if byName {
		if c.at, err = names.assign(c.header, c.first); err != nil {
			return nil, err
		}
		c.fitWidth(rest)
	}
	c.named = top == best && top >= 0 || c.header.marked || strings.HasPrefix(c.header.text, "sep=")
	return c, c.check(names)
}

// bestHeader returns the first of the lines that name the most columns, if one
// names at least two, or one with nothing but words; and how many it names.
func bestHeader(lines []line, names namer) (best, most int) {
	best = -1
	for i, l := range lines {
		words := !slices.ContainsFunc(l.fields, isNumber)
		score := names.score(l.fields)
		if score == 2 && words && slices.Contains(l.fields, "u") && slices.Contains(l.fields, "i") {
			score = 3
		}
		if l.marked && score < 3 || !words && score < 3 || len(l.fields) < 2 {
			continue
		}
		// Of whole headers the last comment wins, and yields to a row.
		if score > most || score == 3 && lines[best].marked {
			best, most = i, score
		}
	}
	return best, most
}

// layout returns the positions of a named or recognised layout, if any.
func (c *columns) layout(o Options, lines []line) (string, error) {
	name := strings.ToLower(o.Layout)
	if words := strings.Fields(strings.TrimPrefix(lines[0].text, "%")); lines[0].text[0] == '%' && len(words) == 2 &&
		slices.Contains([]string{"sym", "asym", "bip"}, words[0]) {
		name = cmp.Or(name, "konect")
		c.undirected, c.bipartite = c.undirected || words[0] != "asym", words[0] == "bip"
	}
	c.undirected = c.undirected || name == "sociopatterns"
	if name == "snap" && len(lines[len(lines)-1].fields) == 4 {
		name = "konect"
	}
	return choose("Layout", name, map[string]string{"": "", "sociopatterns": "time,source,target",
		"snap": "source,target,time", "konect": "source,target,weight,time"}, "sociopatterns, snap or konect")
}

func parsePositions(list string, names namer) (at [roles]int, err error) {
	for r := range at {
		at[r] = -1
	}
	for i, name := range strings.Split(list, ",") {
		r := slices.IndexFunc(roleNames[:], func(known string) bool { return fold(known) == fold(name) })
		switch {
		case fold(name) == "":
		case r < 0:
			return at, fmt.Errorf("%s has the role %q; the roles are %s, and - to skip a column",
				option("Columns"), name, strings.Join(roleNames[:], ", "))
		case at[r] >= 0:
			return at, fmt.Errorf("%s has the %s twice", option("Columns"), roleNames[r])
		default:
			at[r] = i
		}
	}
	for r, given := range names.given {
		switch {
		case given == "-" && role(r) > when:
			at[r] = -1
		case given != "":
			return at, fmt.Errorf("%s chooses a column by name, but the columns are given by position", option(roleOptions[r]))
		case at[r] < 0 && role(r) <= when:
			return at, fmt.Errorf(`%s lacks the %s; it needs at least "time,source,target", in the file's order`,
				option("Columns"), roleNames[r])
		}
	}
	return at, nil
}

// lastHeading returns the last of the titles and headers that stand above rows
// whose columns are given by position, or −1.
func (c *columns) lastHeading(lines []line) int {
	last := -1
	for i, l := range lines {
		time := l.field(c.at[when])
		numbers := isNumber(l.field(c.at[source])) || isNumber(l.field(c.at[target]))
		switch {
		case l.marked:
		case isWord(time) && !isDate(time) && !numbers, len(l.fields) == 1 && isWord(l.text),
			l.field(0) == "" && countsUp(l.fields[min(1, len(l.fields)):]), strings.HasPrefix(l.text, "sep="):
			last = i
		case isNumber(time) || isDate(time):
			return last
		}
	}
	return min(last, len(lines)-2) // no time reads, and the rows will say why
}

// countsUp reports whether fields are 0, 1, 2 and so on, as pandas names columns
// that have no names.
func countsUp(fields []string) bool {
	for i, field := range fields {
		if field != strconv.Itoa(i) {
			return false
		}
	}
	return len(fields) > 2
}

func isDate(field string) bool {
	_, orders, _ := datetext.Parse([]byte(field), datetext.AnyOrder)
	return orders != 0
}

// isDated reports whether a field is a date or a Unix time.
func isDated(field string) bool {
	t, err := parseInstant([]byte(field), delimited.Unknown)
	return isDate(field) || err == nil && t.seconds >= firstUnix
}

func isClock(field string) bool {
	_, _, err := datetext.Parse([]byte(field), datetext.AnyOrder)
	return errors.Is(err, datetext.ErrOnlyClock)
}

func noHeader(lines []line) error {
	i := slices.IndexFunc(lines, func(l line) bool { return !l.marked && len(l.fields) > 2 })
	if i < 0 {
		i = slices.IndexFunc(lines, func(l line) bool { return !l.marked })
	}
	if i < 0 {
		return errNoRows
	}
	return fmt.Errorf("the file has no header with usual names, so say which column is which; line %d is %s: "+
		`set %s to their roles in order, such as "time,source,target", or %s to sociopatterns, snap or konect, `+
		"or name them with %s, %s and %s", lines[i].number, quote(lines[i].text),
		option("Columns"), option("Layout"), option("Time"), option("Source"), option("Target"))
}

// fitWidth sets how many fields a row may have under its header.
func (c *columns) fitWidth(rows []line) {
	c.width = len(c.header.fields)
	extra := len(c.first.fields) - c.width
	if extra <= 0 || slices.ContainsFunc(rows, func(l line) bool { return !l.marked && len(l.fields) != c.width+extra }) {
		return
	}
	switch {
	case extra == 1 && (strings.HasPrefix(c.header.text, `"`) && strings.HasPrefix(c.first.text, `"`+c.first.fields[0]+`"`) &&
		isNumber(c.first.fields[0]) && !strings.HasPrefix(c.header.text, `""`) || numbered(rows) && c.datesShifted()):
		// R's write.table puts row numbers first and gives them no name.
		c.header.fields, c.width = append([]string{""}, c.header.fields...), c.width+1
		for r, i := range c.at {
			if i >= 0 {
				c.at[r]++
			}
		}
	case extra > 1 && slices.Max(c.at[:]) < c.width-1: // the last name stands for a list
		c.width += extra
	}
}

// numbered reports whether rows begin with 1, 2, 3 and so on.
func numbered(rows []line) bool {
	for i, l := range rows {
		if l.field(0) != strconv.Itoa(i+1) {
			return false
		}
	}
	return true
}

// datesShifted reports whether the first date stands one column after its name.
func (c *columns) datesShifted() bool {
	return isDated(c.first.field(c.at[when]+1)) && !isDated(c.first.field(c.at[when]))
}

func (c *columns) check(names namer) error {
	for r, i := range c.at {
		if other := slices.Index(c.at[:], i); i >= 0 && other != r {
			return fmt.Errorf("column %d cannot be both the %s and the %s", i+1, roleNames[other], roleNames[r])
		}
	}
	name := []string{c.header.field(c.at[when])}
	if names.given[when] == "" && (names.candidates(name, source) != nil || names.candidates(name, target) != nil) {
		return fmt.Errorf("column %d is given as the time, but line %d calls it %q; correct %s or leave it out",
			c.at[when]+1, c.header.number, name[0], option("Columns"))
	}
	return nil
}

// describe names a role's column for the report.
func (c *columns) describe(i int) string {
	return cmp.Or(strings.ToValidUTF8(c.header.field(i), "\ufffd"), fmt.Sprintf("column %d", i+1))
}
