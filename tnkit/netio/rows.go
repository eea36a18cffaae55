package netio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tnkit/tnkit/internal/datetext"
	"github.com/tnkit/tnkit/internal/delimited"
	"github.com/tnkit/tnkit/internal/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// format is all that must be known to read any one row of an edge list.
type format struct {
	*columns
	times    timeFormat
	mark     delimited.Decimal // of the weights
	comments string
	binary   bool
	usual    int // the number of fields that needs no second look
}

// sampleRows is the least number of rows from which a format is learned.
const sampleRows = 2000

// learn looks at the first rows, and at more while one of them is ambiguous, to
// settle whether times are dates, the order in dates and the decimal marks.
func (f *format) learn(table *delimited.Reader) error {
	var openTime, openWeight bool
	name := f.header.field(f.at[when])
	first := f.first.field(f.at[when])
	compact := isNumber(first) && isDate(first) && f.times.unit == 0 && (first[:2] == "19" || first[:2] == "20")
	f.times.dates = compact || !isNumber(first) && (isDate(first) || isClock(first) || f.times.unit == 0)
	f.usual = cmp.Or(f.width, len(f.first.fields))
	rows := 0
	for row := range table.Peek() {
		if row.Line <= f.header.number || row.Marked && f.comments != "none" {
			continue
		}
		field := row.Field(f.at[when])
		if f.times.dates {
			_, orders, err := datetext.Parse(field, f.times.orders)
			if orders != 0 {
				f.times.orders = orders
			} else if compact && !namesDate(name) && isNumber(string(field)) {
				f.times.dates = false // the first only looked like 20190208
			}
			openTime = (openTime || errors.Is(err, datetext.ErrAmbiguous)) && f.times.orders&(f.times.orders-1) != 0
		} else {
			openTime = f.times.mark.Learn(field) || openTime && !f.times.mark.Settled()
		}
		openWeight = f.mark.Learn(row.Field(f.at[weight])) || openWeight && !f.mark.Settled()
		if rows++; rows >= sampleRows && !openTime && !openWeight {
			break
		}
	}
	if f.times.unit == 0 && !f.times.dates {
		f.times.unit = unitOfName(name)
	}
	return table.Err()
}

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
	scratch []byte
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

// block reads the rows of a block that has at most the given number.
func (p *parser) block(row *delimited.Rows, most int) error {
	c := chunk{from: make([]int32, 0, most), to: make([]int32, 0, most), seconds: make([]int64, 0, most)}
	for row.Next() {
		if row.Line <= p.header.number || row.Marked {
			if skip, err := p.passOver(row); err != nil {
				return err
			} else if skip {
				continue
			}
		}
		if err := p.row(row, &c); err != nil {
			if row.Text() != p.header.text {
				return err
			}
			p.commented++ // files that were joined repeat their header
		}
	}
	p.blank += row.Blank
	p.chunks = append(p.chunks, c)
	if p.nodes.len() > temporal.MaxNodes {
		return fmt.Errorf("%w: the file has over %d nodes", limit.ErrTooLarge, temporal.MaxNodes)
	}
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
		p.scratch = append(append(append(p.scratch[:0], stamp...), ' '), row.Field(p.at[clock])...)
		stamp = p.scratch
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

// checkWidth refuses a row that overflows its header, as happens when a
// separator stands in a name or a number and shifts the fields after it.
func (p *parser) checkWidth(row *delimited.Rows) error {
	n := len(row.Fields)
	for len(row.Fields[n-1]) == 0 {
		n--
	}
	if p.width > 0 && n > p.width {
		return rowError(row, -1, "%s has %d fields and the header %d; put quotation marks around a value that holds the separator",
			quote(row.Text()), n, p.width)
	}
	if p.width == 0 && p.ragged == 0 && n != len(p.first.fields) && max(n, len(p.first.fields)) > slices.Max(p.at[:])+1 {
		p.ragged = row.Line
	}
	return nil
}

func (p *parser) fieldError(row *delimited.Rows, r role, field []byte, err error) error {
	if len(bytes.TrimSpace(field)) == 0 {
		return rowError(row, p.at[r], "the %s is missing in %s", roleNames[r], quote(row.Text()))
	}
	if r == when && p.times.dates && errors.Is(err, datetext.ErrNotDate) && row.Line == p.first.number {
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
	if err != nil {
		return 0, p.fieldError(row, weight, field, fmt.Errorf("%w (the link from %s to %s at time %s)", numberError(err),
			quote(row.Field(p.at[source])), quote(row.Field(p.at[target])), row.Field(p.at[when])))
	}
	return w, nil
}

// node returns the number of a row's source or target.
func (p *parser) node(row *delimited.Rows, r role) (int32, error) {
	field := row.Field(p.at[r])
	if len(field) == 0 {
		return 0, p.fieldError(row, r, field, nil)
	}
	name, known := field, p.nodes.len()
	if p.bipartite {
		p.scratch = append(append(p.scratch[:0], [...]string{"left ", "right "}[r]...), field...)
		name = p.scratch
	}
	i := p.nodes.number(name)
	if int(i) == known {
		if err := checkText(field); err != nil {
			return 0, p.fieldError(row, r, field, err)
		} else if strings.TrimSpace(string(field)) == "" {
			return 0, p.fieldError(row, r, nil, nil)
		}
	}
	if column := p.at[sourceRegion+r]; column >= 0 {
		if err := p.regions.note(i, row.Field(column), row.Line); err != nil {
			return 0, p.fieldError(row, sourceRegion+r, row.Field(column), err)
		}
	}
	return i, nil
}

// checkText refuses a name that would be kept other than its writer meant it.
func checkText(field []byte) error {
	if !utf8.Valid(field) {
		return fmt.Errorf(`is not UTF-8; set %s, such as "windows-1252", or save the file as CSV UTF-8`, option("Encoding"))
	}
	return nil
}
