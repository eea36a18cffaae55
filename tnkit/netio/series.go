package netio

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tnkit/tnkit/internal/delimited"
	"github.com/tnkit/tnkit/internal/limit"
)

// SeriesOptions says how to read columns of numbers. Its fields are those of
// [Options], and the zero value finds them unaided.
type SeriesOptions struct {
	Separator, Decimal, Encoding string
}

// Series holds columns of finite numbers, all of one length.
type Series struct {
	// Names are those of the header, or "1", "2", … without one.
	Names   []string
	Columns [][]float64
	// Skipped holds the lines above the numbers, the header among them.
	Skipped []string
}

// Column returns the column of a name or of a number, counted from 1.
func (s *Series) Column(name string) ([]float64, error) {
	i := slices.Index(s.Names, name)
	if i < 0 {
		i = slices.IndexFunc(s.Names, func(have string) bool { return fold(have) == fold(name) })
	}
	if n, err := strconv.Atoi(name); i < 0 && err == nil && n <= len(s.Columns) {
		i = n - 1
	}
	if i < 0 {
		return nil, fmt.Errorf("there is no column %q; the columns are %q", name, s.Names)
	}
	return s.Columns[i], nil
}

// LoadSeries reads a file of one number a line, or of several columns, with or
// without a header. Columns of dates or other text are left out. A value that
// is missing or not finite is a [*RowError], since leaving it out would shift
// all later ones.
func LoadSeries(path string, o SeriesOptions) (s *Series, err error) {
	err = withFile(path, func(file *os.File) error {
		s, err = ReadSeries(file, o)
		return err
	})
	return s, err
}

// ReadSeries is [LoadSeries] for numbers that are not in a file.
func ReadSeries(r io.Reader, o SeriesOptions) (*Series, error) {
	content, err := delimited.Unpack(r)
	if err != nil {
		return nil, err
	}
	table, err := openTable(content, o.Separator, o.Encoding, 1)
	if err != nil {
		return nil, err
	}
	if o.Separator == "" {
		if err := settleColumns(table, o); err != nil {
			return nil, err
		}
	}
	lines, err := firstLines(table)
	if err != nil {
		return nil, err
	}
	start := slices.IndexFunc(lines, isNumeric)
	if start < 0 {
		return nil, fmt.Errorf("the file has no row of numbers; line %d is %s", lines[0].number, quote(lines[0].text))
	}
	s := new(Series)
	var header line
	for _, l := range lines[:start] {
		if s.Skipped = append(s.Skipped, l.text); len(l.fields) == len(lines[start].fields) && (!l.marked || header.number == 0) {
			header = l
		}
	}
	var places []int
	for i := range lines[start].fields {
		if slices.ContainsFunc(lines[start:], func(l line) bool { return !l.marked && isNumber(l.field(i)) }) {
			places, s.Names = append(places, i), append(s.Names, header.field(i))
			if header.field(i) == "" {
				s.Names[len(s.Names)-1] = strconv.Itoa(len(s.Names))
			}
		}
	}
	if places == nil {
		return nil, fmt.Errorf("the file has no row of numbers; line %d is %s", lines[start].number, quote(lines[start].text))
	}
	return s, s.fill(table, o, lines[start], places)
}

// isNumeric reports whether a line is a row of values, sound or not, and no
// title or header.
func isNumeric(l line) bool {
	if l.marked || strings.HasPrefix(l.text, "sep=") {
		return isCellError([]byte(l.text)) && strings.Trim(l.text, "#") != ""
	}
	words := 0
	for _, field := range l.fields {
		if isWord(field) && !isNumber(field) && !isDate(field) {
			words++
		}
	}
	return words == 0 && fold(l.text) != "" || words == 1 && len(l.fields) > 2 && slices.ContainsFunc(l.fields, isNumber) && !strings.Contains(l.text, ":")
}

// settleColumns tells one number a line from a table, which "0,5" leaves open.
func settleColumns(table *delimited.Reader, o SeriesOptions) error {
	var whole, commas int // lines that are one number, and those of them with a comma
	var example, header string
	plain, other := false, 0
	for text := range strings.Lines(string(table.Head()[:min(len(table.Head()), 1<<14)])) {
		ended := strings.HasSuffix(text, "\n")
		text = strings.Trim(text, " \t\n;,")
		switch {
		case !ended || text == "" || text[0] == '#' || text[0] == '%':
		case isNumber(strings.Trim(text, `"`)) && !strings.ContainsAny(text, " \t"):
			if whole++; strings.Contains(text, ",") && text[0] != '"' {
				_, fraction, _ := strings.Cut(text, ",")
				commas, example = commas+1, text
				plain = plain || len(fraction) > 1 && fraction[0] == '0' || strings.ContainsAny(fraction, "eE")
			}
		case whole == 0 && isWord(text):
			header = text
		default:
			other++
		}
	}
	switch {
	case whole <= other, commas > 0 && o.Decimal != "," && strings.Contains(header, ","):
	case commas == whole && !plain && header == "" && o.Decimal == "":
		return fmt.Errorf(`a line such as %s can be one number with a decimal comma or two whole numbers; set %s to "," for one, or %s to "," for two`,
			quote(example), option("Decimal"), option("Separator"))
	case commas == 0 && table.Separator != ' ', commas == whole && o.Decimal == ".":
	default:
		table.Separator = ';' // a separator that these lines lack, and that leaves the decimal mark open
		if commas == 0 {
			table.Separator = '\t'
		}
	}
	return nil
}

// fill reads the numbers at the given places, from the first row on.
func (s *Series) fill(table *delimited.Reader, o SeriesOptions, first line, places []int) error {
	mark, err := decimalMark(table, o.Decimal)
	if err != nil {
		return err
	}
	isRow := func(row *delimited.Rows) bool {
		return row.Line >= first.number && (!row.Marked || isCellError(row.Fields[0]) && row.Fields[0][1] != '#')
	}
	for row := range table.Peek() {
		for _, i := range places {
			if isRow(row) {
				mark.Learn(row.Field(i))
			}
		}
		if mark.Settled() {
			break
		}
	}
	s.Columns = make([][]float64, len(places))
	for row := range table.Peek() {
		if !isRow(row) {
			continue
		}
		if n := len((line{fields: row.Strings()}).trimmed().fields); n > len(first.fields) {
			return rowError(row, -1, "%s has %d fields and line %d has %d", quote(row.Text()), n, first.number, len(first.fields))
		}
		if n := len(s.Columns[0]); n%(1<<16) == 0 {
			if err := limit.Memory(40*float64(n*len(places)), fmt.Sprintf("the first %d rows", n), "split the file"); err != nil {
				return err
			}
		}
		for k, i := range places {
			x, err := mark.Float(row.Field(i))
			if len(row.Field(i)) == 0 {
				return rowError(row, i, "the value is missing")
			} else if err == nil && (math.IsNaN(x) || math.IsInf(x, 0)) {
				err = errNotFinite
			}
			if err != nil {
				return rowError(row, i, "%s %w", quote(row.Field(i)), numberError(err))
			}
			s.Columns[k] = append(s.Columns[k], x)
		}
	}
	return table.Err()
}

var errNotFinite = errors.New("is not a finite number")
