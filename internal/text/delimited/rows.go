package delimited

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
)

// Dialect says how rows are split.
type Dialect struct {
	// Separator parts the fields. A space stands for any run of spaces and
	// tabs, and a line feed for a table of one column.
	Separator byte
	// Clocks keeps "2019-02-08 10:00" in one field although spaces separate.
	Clocks bool
	// KeepQuotes makes a line of just "" a row, as it is in a table of one column.
	KeepQuotes bool
}

// Rows steps through the rows of a block. Fields lose the blanks around them
// and their quotation marks, in which a separator, a line end and a doubled
// quotation mark are text. Rows without content are passed over.
type Rows struct {
	// Line is the number of the row's first line, from 1.
	Line int
	// Fields holds the row's fields until the next call of Next.
	Fields [][]byte
	// Marked says that the row begins with # or %, as comments do.
	Marked bool
	// Blank counts the rows passed over so far.
	Blank int

	dialect   Dialect
	text      []byte
	start, at int
	lines     int  // lines before position at
	more      bool // text may end inside a row
}

// Rows returns a cursor before the first row of b.
func (d Dialect) Rows(b Block) *Rows {
	return &Rows{dialect: d, text: b.text, lines: b.FirstLine - 1}
}

// Next moves to the next row and reports whether there is one.
func (r *Rows) Next() bool {
	for r.at < len(r.text) {
		if r.text[r.at] == '\n' {
			r.at, r.lines, r.Blank = r.at+1, r.lines+1, r.Blank+1
			continue
		}
		if !r.splitPlain() {
			r.split()
		}
		for _, field := range r.Fields {
			if len(field) > 0 {
				return true
			}
		}
		if r.dialect.KeepQuotes && r.Text() == `""` {
			return true
		}
		r.Blank++
	}
	return false
}

// Text returns the row as the file has it.
func (r *Rows) Text() string { return string(r.text[r.start : r.at-1]) }

// Field returns field i, or nothing if the row is shorter or i is negative.
func (r *Rows) Field(i int) []byte {
	if uint(i) < uint(len(r.Fields)) {
		return r.Fields[i]
	}
	return nil
}

// Width returns the number of fields, without the empty ones at the end.
func (r *Rows) Width() int {
	n := len(r.Fields)
	for n > 0 && len(r.Fields[n-1]) == 0 {
		n--
	}
	return n
}

// Strings returns a copy of the fields.
func (r *Rows) Strings() []string {
	fields := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		fields[i] = string(field)
	}
	return fields
}

// Split returns the fields of one line.
func (d Dialect) Split(line string) []string {
	rows := d.Rows(Block{text: []byte(line + "\n")})
	rows.Next()
	return rows.Strings()
}

// splitPlain reads a row, eight bytes at a time, if each of its fields begins and
// ends with an ordinary character or is simply quoted. It leaves other rows to split.
func (r *Rows) splitPlain() bool {
	if r.dialect.Clocks {
		return false
	}
	text, separator, fields := r.text, r.dialect.Separator, r.Fields[:0]
	for start := r.at; ; {
		first := text[start]
		var end int
		if first == '"' {
			if end = stop(text, start+1, '"'); end < 0 || text[end] != '"' {
				return false
			}
			fields = append(fields, text[start+1:end])
			end++
		} else {
			if end = stop(text, start, separator); end < 0 || end == start && separator == ' ' {
				return false
			}
			// Blanks and the marks of comments are among the characters up to '%'.
			if end > start && (first <= '%' || text[end-1] == ' ') {
				return false
			}
			fields = append(fields, text[start:end])
		}
		if text[end] == '\n' {
			r.start, r.at, r.lines = r.at, end+1, r.lines+1
			r.Line, r.Marked, r.Fields = r.lines, false, fields
			return true
		} else if text[end] != separator {
			return false
		}
		start = end + 1
	}
}

// stop returns the place of the first c or control character from i on, or −1.
func stop(text []byte, i int, c byte) int {
	for pattern := uint64(c) * eachByte; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		// A subtraction borrows from the high bit of a byte that is below the amount.
		equal := ((word ^ pattern) - eachByte) &^ (word ^ pattern)
		control := (word - ' '*eachByte) &^ word
		if stops := (equal | control) & highBits; stops != 0 {
			return i + bits.TrailingZeros64(stops)/8
		}
	}
	return -1
}

// split reads one row. It reports false if it needs more text to close a
// quotation mark.
func (r *Rows) split() bool {
	text, i, separator := r.text, r.at, r.dialect.Separator
	other := separator
	if separator == ' ' {
		other = '\t'
	}
	fields := r.Fields[:0]
	r.start, r.lines = i, r.lines+1
	r.Line, r.Marked = r.lines, false
	for {
		c := text[i]
		for c == ' ' || c == '\t' && separator != '\t' {
			i++
			c = text[i]
		}
		if c == '\n' && separator == ' ' {
			break
		}
		if len(fields) == 0 {
			r.Marked = c == '#' || c == '%'
		}
		start := i
		var field []byte
		if c == '"' {
			if field, i = r.quoted(i); i < 0 {
				return false
			}
		}
		closed := i
		for c = text[i]; c != separator && c != '\n' && c != other; c = text[i] {
			i++
		}
		end := i
		for end > closed && (text[end-1] == ' ' || text[end-1] == '\t') {
			end--
		}
		if closed == start || end > closed { // text after the closing mark makes the marks text
			field = text[start:end]
		}
		if last := len(fields) - 1; r.dialect.Clocks && last >= 0 && continuesDate(fields[last], field) {
			fields[last] = bytes.Join([][]byte{fields[last], field}, []byte{' '})
		} else {
			fields = append(fields, field)
		}
		if c == '\n' {
			break
		}
		i++
	}
	r.Fields, r.at = fields, i+1
	return true
}

// quoted reads the field that opens at position i. It returns the content and
// the position after the closing mark, which is −1 if there is none. A mark is
// plain text if it is in a comment and not closed on its line, or if the next one
// is on a later line and ends no field: two stray marks must not swallow rows.
// Only such a mark can be left open in a block, whose rows are whole.
func (r *Rows) quoted(i int) (field []byte, end int) {
	text, doubled := r.text, false
	if r.Marked {
		text = text[:i+bytes.IndexByte(text[i:], '\n')+1]
	}
	for end = i + 1; ; end, doubled = end+1, true {
		next := bytes.IndexByte(text[end:], '"')
		if next < 0 && (r.Marked || !r.more) {
			return nil, i
		} else if next < 0 {
			return nil, -1
		}
		if end += next + 1; text[end] != '"' {
			break
		}
	}
	field = text[i+1 : end-1]
	lines := bytes.Count(field, newline)
	after := bytes.TrimLeft(text[end:], " ")[0]
	endsField := text[end] == r.dialect.Separator || after == r.dialect.Separator || after == '\n'
	if lines > 0 && !endsField {
		return nil, i
	}
	r.lines += lines
	if doubled {
		field = bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))
	}
	return field, end
}

// continuesDate reports whether field is the time of day of the date before it.
func continuesDate(before, field []byte) bool {
	if len(before) < 6 || len(field) < 2 || before[0]-'0' > 9 {
		return false
	}
	if bytes.IndexByte(before, ':') >= 0 {
		return strings.EqualFold(string(field), "am") || strings.EqualFold(string(field), "pm")
	}
	colon := bytes.IndexByte(field, ':')
	if colon < 1 || colon > 2 || field[0]-'0' > 9 || bytes.Count(field, []byte{':'}) > 3 {
		return false
	}
	mark := bytes.IndexAny(before, "-/.")
	return mark > 0 && bytes.Count(before, before[mark:mark+1]) == 2
}
