package netio

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// chunk holds the rows of a block. Its nodes are numbered by its parser.
type chunk struct {
	from, to []int32
	seconds  []int64
	nanos    []int32   // nil when all are 0
	weight   []float64 // nil when all are 1
}

// moment is a time with the place and the spelling that it has in the file.
type moment struct {
	instant
	line int
	text []byte
}

func (m moment) String() string { return fmt.Sprintf("%s (line %d)", m.text, m.line) }

// parser reads the blocks of one goroutine.
type parser struct {
	*format
	timer   timeReader
	nodes   interner
	regions regionLog
	chunks  []chunk
	tally
	// The chunks' arrays are cut from these.
	ends    huge.Slab[int32]
	seconds huge.Slab[int64]
	weights huge.Slab[float64]

	scratch []byte
	values  []int64
	large   bool // whole numbers too large for a table have been ids
	grid    delimited.Grid
}

// tally is what parsers have seen, apart from the links.
type tally struct {
	rows, blank, commented, unweighted, zeros int
	soonest, latest                           moment
	ragged                                    int // a line with another number of fields than the first row
}

func (t *tally) add(other tally) {
	for _, m := range []moment{other.soonest, other.latest} {
		if m.line != 0 && (t.soonest.line == 0 || m.before(t.soonest.instant) || m.instant == t.soonest.instant && m.line < t.soonest.line) {
			t.soonest = m
		}
		if m.line != 0 && (t.latest.line == 0 || t.latest.before(m.instant) || m.instant == t.latest.instant && m.line < t.latest.line) {
			t.latest = m
		}
	}
	t.rows, t.blank, t.commented = t.rows+other.rows, t.blank+other.blank, t.commented+other.commented
	t.unweighted, t.zeros, t.ragged = t.unweighted+other.unweighted, t.zeros+other.zeros, earliest(t.ragged, other.ragged)
}

// block reads a block into a new chunk.
func (p *parser) block(dialect delimited.Dialect, b delimited.Block) error {
	c := chunk{from: p.ends.Take(b.Lines)[:0], to: p.ends.Take(b.Lines)[:0], seconds: p.seconds.Take(b.Lines)[:0]}
	if !p.integers(dialect, b, &c) && !p.cells(dialect, b, &c) {
		if err := p.eachRow(dialect.Rows(b), &c); err != nil {
			return err
		}
	}
	p.chunks = append(p.chunks, c)
	if p.nodes.len() > temporal.MaxNodes {
		return fmt.Errorf("%w: the file has over %d nodes", limit.ErrTooLarge, temporal.MaxNodes)
	}
	return nil
}

func (p *parser) eachRow(row *delimited.Rows, c *chunk) error {
	for row.Next() {
		if row.Line <= p.header.number || row.Marked {
			if skip, err := p.passOver(row); err != nil {
				return err
			} else if skip {
				continue
			}
		}
		if err := p.row(row, c); err != nil {
			// Files that were joined repeat their header, and Windows's copy ends them with Ctrl-Z.
			if text := strings.TrimPrefix(row.Text(), joint); text != p.header.text && text != "\x1a" {
				return err
			}
			p.commented++
		}
	}
	p.blank += row.Blank
	return nil
}

// passOver reports whether a row is a heading or a comment.
func (p *parser) passOver(row *delimited.Rows) (bool, error) {
	if row.Line <= p.header.number && !row.Marked || row.Line == p.header.number {
		return true, nil
	}
	if row.Line > p.header.number && p.comments != "skip" {
		if p.comments == "none" {
			return false, nil
		}
		lead := row.Fields[0]
		if len(row.Field(p.at[source])) > 0 && len(row.Field(p.at[target])) > 0 && len(row.Fields) >= len(p.first.fields) {
			if p.at[when] == 0 && isCellError(lead) && len(row.Fields) == len(p.first.fields) {
				return false, nil
			}
			trial := timeReader{timeFormat: p.times}
			if _, err := trial.read(row.Field(p.at[when]), row.Line); err == nil && len(lead) > 1 && lead[1] != ' ' {
				return false, rowError(row, -1, `%s begins as a comment does but reads as a link; set %s to "skip" if such `+
					`lines are comments, or to "none" if they are rows`, quote(row.Text()), option("Comments"))
			}
		}
	}
	p.commented++
	return true, nil
}

func (p *parser) row(row *delimited.Rows, c *chunk) error {
	if len(row.Fields) != p.usual {
		if err := p.checkWidth(row); err != nil {
			return err
		}
	}
	stamp := row.Field(p.at[when])
	if p.at[clock] >= 0 {
		stamp = p.joinClock(stamp, row.Field(p.at[clock]))
	}
	t, err := p.timer.read(stamp, row.Line)
	if err != nil {
		return p.fieldError(row, when, stamp, err)
	}
	w := 1.0
	if p.at[weight] >= 0 {
		if w, err = p.weight(row); err != nil {
			return err
		}
	}
	if t.before(p.soonest.instant) || p.rows == 0 {
		p.soonest = moment{t, row.Line, append(p.soonest.text[:0], stamp...)}
	}
	if p.latest.before(t) || p.rows == 0 {
		p.latest = moment{t, row.Line, append(p.latest.text[:0], stamp...)}
	}
	from, err := p.node(row, source)
	if err != nil {
		return err
	}
	to, err := p.node(row, target)
	if err != nil {
		return err
	}
	p.rows++
	if p.binary && w == 0 {
		p.zeros++
		return nil
	}
	if t.nanos != 0 && c.nanos == nil {
		c.nanos = make([]int32, len(c.from), cap(c.from))
	}
	if w != 1 && c.weight == nil && !p.binary {
		c.weight = slices.Repeat([]float64{1}, cap(c.from))[:len(c.from)]
	}
	c.from, c.to, c.seconds = append(c.from, from), append(c.to, to), append(c.seconds, t.seconds)
	if c.nanos != nil {
		c.nanos = append(c.nanos, t.nanos)
	}
	if c.weight != nil {
		c.weight = append(c.weight, w)
	}
	return nil
}

func (p *parser) joinClock(date, clock []byte) []byte {
	p.scratch = append(append(append(p.scratch[:0], date...), ' '), clock...)
	return p.scratch
}

// checkWidth refuses a row that overflows its header, as happens when a
// separator stands in a name or a number and shifts the fields after it.
func (p *parser) checkWidth(row *delimited.Rows) error {
	n := row.Width()
	if p.width > 0 && n == p.width+1 && row.Line == p.first.number {
		return rowError(row, -1, "%s has %d fields and the header %d; put quotation marks around a value that holds the separator, "+
			"or give every column's role with %s, and - for row numbers", quote(row.Text()), n, p.width, option("Columns"))
	} else if p.width > 0 && n > p.width {
		return rowError(row, -1, "%s has %d fields and the header %d; put quotation marks around a value that holds the separator",
			quote(row.Text()), n, p.width)
	}
	if p.width == 0 && p.ragged == 0 && n != len(p.first.fields) && max(n, len(p.first.fields)) > slices.Max(p.at[:])+1 {
		p.ragged = row.Line
	}
	return nil
}

// fieldError puts a missing field or an older encoding before any other cause.
func (p *parser) fieldError(row *delimited.Rows, r role, field []byte, err error) error {
	if len(bytes.TrimSpace(field)) == 0 {
		return rowError(row, p.at[r], "the %s is missing in %s", roleNames[r], quote(row.Text()))
	}
	if cause := checkText(field); cause != nil {
		err = cause
	} else if r == when && p.times.dates && errors.Is(err, datetext.ErrNotDate) && row.Line == p.first.number {
		err = errors.New("is neither a number nor a date")
	}
	return rowError(row, p.at[r], "the %s %s %w", roleNames[r], quote(field), err)
}

func (p *parser) weight(row *delimited.Rows) (float64, error) {
	field := row.Field(p.at[weight])
	if len(field) == 0 {
		p.unweighted++
		return 1, nil
	}
	w, err := p.mark.Float(field)
	if err == nil && (math.IsNaN(w) || math.IsInf(w, 0)) {
		err = errNotFinite
	}
	if err == nil {
		return w, nil
	}
	err = fmt.Errorf("of the link from %s to %s at time %s %w",
		quote(row.Field(p.at[source])), quote(row.Field(p.at[target])), row.Field(p.at[when]), numberError(err))
	if row.Line == p.first.number && isWord(string(field)) {
		err = fmt.Errorf(`%w; if the column holds no weights, set %s to "-"`, err, option("Weight"))
	}
	return 0, p.fieldError(row, weight, field, err)
}

// node returns the number of a row's source or target.
func (p *parser) node(row *delimited.Rows, r role) (int32, error) {
	field := row.Field(p.at[r])
	if len(bytes.TrimSpace(field)) == 0 || !utf8.Valid(field) {
		return 0, p.fieldError(row, r, field, nil)
	}
	if p.bipartite {
		p.scratch = append(append(p.scratch[:0], [...]string{"left ", "right "}[r]...), field...)
		field = p.scratch
	}
	node := p.nodes.number(field)
	if region := row.Field(p.at[sourceRegion+r]); !utf8.Valid(region) {
		return 0, p.fieldError(row, sourceRegion+r, region, nil)
	} else if len(region) > 0 {
		p.regions.note(node, region, row.Line)
	}
	return node, nil
}

// checkText refuses a name that would be kept other than its writer meant it.
func checkText(field []byte) error {
	if !utf8.Valid(field) {
		return fmt.Errorf(`is not UTF-8; set %s, such as "windows-1252", or save the file as CSV UTF-8`, option("Encoding"))
	}
	return nil
}
