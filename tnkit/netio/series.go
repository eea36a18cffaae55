package netio

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/unpack"
	"github.com/tnkit/tnkit/tnkit/doubt"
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
	// Cautions are about skipped lines that may have been values.
	doubt.Cautions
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
	err = withFile(atomicfile.ExpandHome(path), nil, func(r io.Reader) error {
		s, err = ReadSeries(r, o)
		return err
	})
	return s, err
}

// ReadSeries is [LoadSeries] for numbers that are not in a file.
func ReadSeries(r io.Reader, o SeriesOptions) (s *Series, err error) {
	if file, ok := r.(*os.File); ok {
		atomicfile.ProtectFile(file)
	}
	err = onlyFile(r, func(f *unpack.File) error {
		s, err = readSeries(f, o)
		return err
	})
	return s, err
}

func readSeries(f *unpack.File, o SeriesOptions) (*Series, error) {
	if format := formatOf(sampleOf(f)); format != nil {
		return nil, fmt.Errorf("this is %s, and a series is read from text; save its numbers as CSV", format.name)
	}
	table, err := openText(f, o.Separator, o.Encoding, 1)
	if err != nil {
		return nil, err
	}
	if o.Separator == "" {
		if err := settleColumns(table, o); err != nil {
			return nil, err
		}
	}
	lines, err := firstLines(context.Background(), textSource{table})
	if err != nil {
		return nil, err
	}
	places := numericColumns(lines)
	usual := len(lines[len(lines)-1].fields)
	start := slices.IndexFunc(lines, func(l line) bool { return holdsValues(l, places, usual) })
	if places == nil || start < 0 {
		return nil, fmt.Errorf("the file has no row of numbers; line %d is %s", lines[0].number, quote(lines[0].text))
	}
	s, width := new(Series), len(lines[start].fields)
	var header line
	for _, l := range lines[:start] {
		// The header is the last row that is wide enough, or else the last such comment.
		comment := l.marked && len(l.fields) == width && (header.number == 0 || header.marked)
		if comment || !l.marked && len(l.fields) >= width {
			header = l
		}
	}
	if !header.marked && slices.ContainsFunc(strings.Fields(header.field(places[0])), isNumber) {
		doubt.Add(s, "value_as_header", "Line %d, %s, was read as the header and not as a value.",
			header.number, quote(header.text))
	}
	width = max(width, len(header.fields), places[0]+1)
	places = slices.DeleteFunc(places, func(i int) bool { return i >= width })
	for k, i := range places {
		s.Names = append(s.Names, cmp.Or(header.field(i), strconv.Itoa(k+1)))
	}
	table.KeepQuotes = width == 1
	if err := s.fill(table, o, lines[start].number, width, places); err != nil {
		return nil, err
	}
	return s, nil
}

// numericColumns returns the columns that hold a number in the later half of the
// lines, which is clear of headings.
func numericColumns(lines []line) (places []int) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return l.marked })
	for _, l := range lines[max(0, len(lines)-1)/2:] {
		for i, field := range l.fields {
			if isNumber(field) {
				places = append(places, i)
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// holdsValues reports whether a line is a row of values, sound or not, and no
// title, header or row of units.
func holdsValues(l line, places []int, width int) bool {
	if l.marked {
		return isCellError(l.text) && strings.Trim(l.text, "#") != ""
	}
	if strings.HasPrefix(l.text, "sep=") || strings.HasSuffix(l.field(0), ":") {
		return false
	}
	hasWord, hasAny := false, false
	for _, i := range places {
		hasWord = hasWord || isWord(l.field(i))
		hasAny = hasAny || fold(l.field(i)) != ""
	}
	// A full row that begins with its time or its number has values, even if one is a word.
	indexed := len(l.fields) > 1 && (isNumber(l.field(0)) || isDate(l.field(0)))
	return hasAny && !hasWord || indexed && (!hasWord || len(l.fields) == width)
}

// settleColumns tells one number a line from a table, which "0,5" leaves open.
func settleColumns(table *delimited.Reader, o SeriesOptions) error {
	var whole, commas int // lines that are one number, and those of them with a comma
	var example, header string
	// fractional says that some comma must be a decimal mark, because what follows it
	// begins with 0 or has an exponent, as in "1,05", and so cannot be a second column.
	fractional, other := false, 0
	const sampled = 1 << 14
	for text := range strings.Lines(string(table.Head()[:min(len(table.Head()), sampled)])) {
		ended := strings.HasSuffix(text, "\n")
		text = strings.Trim(text, " \t\n;,")
		switch {
		case !ended || text == "" || text[0] == '#' || text[0] == '%':
		case isNumber(strings.Trim(text, `"`)) && !strings.ContainsAny(text, " \t"):
			if whole++; strings.Contains(text, ",") && text[0] != '"' {
				_, fraction, _ := strings.Cut(text, ",")
				commas, example = commas+1, text
				fractional = fractional || len(fraction) > 1 && fraction[0] == '0' ||
					strings.ContainsAny(fraction, "eE")
			}
		case whole == 0 && isWord(text):
			header = text
		default:
			other++
		}
	}
	switch {
	case whole <= other, commas > 0 && o.Decimal != "," && strings.Contains(header, ","):
		// Most lines, or the header, have several fields.
	case commas == whole && !fractional && header == "" && o.Decimal == "":
		return fmt.Errorf(`a line such as %s can be one number with a decimal comma or two whole numbers; `+
			`set %s to "," for one, or %s to "," for two`, quote(example), option("Decimal"), option("Separator"))
	case commas == 0 && table.Separator != ' ', commas == whole && o.Decimal == ".":
		// The separator that was found is right.
	default:
		table.Separator = ';' // a separator that these lines lack, and that leaves the decimal mark open
		if commas == 0 {
			table.Separator = '\t'
		}
	}
	return nil
}

// fill reads the numbers at the given places, from the first row on.
func (s *Series) fill(table *delimited.Reader, o SeriesOptions, first, width int, places []int) error {
	mark, err := decimalMark(&table.Dialect, o.Decimal)
	if err != nil {
		return err
	}
	isRow := func(row *delimited.Rows) bool {
		return row.Line >= first && (!row.Marked || isCellError(string(row.Fields[0])) && row.Fields[0][1] != '#')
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
	previous := 0
	for row := range table.Peek() {
		skipped := row.Line - previous - 1
		if previous = row.Line; !isRow(row) {
			continue
		}
		if skipped > 0 && row.Line > first && !s.Doubted("empty_line") {
			doubt.Add(s, "empty_line", "Line %d is empty and was skipped. If it stands for a missing value, "+
				"all later ones are shifted.", row.Line-1)
		}
		if n := row.Width(); n > width {
			return rowError(row, -1, "%s has %d fields and the rows above it %d", quote(row.Text()), n, width)
		}
		if places[0] > 0 && totalWords.has(fold(string(row.Field(0)))) {
			return rowError(row, -1, "%s sums up the other rows and is no sample; delete it", quote(row.Text()))
		}
		if err := s.add(row, places, mark); err != nil {
			return err
		}
	}
	return table.Err()
}

// add appends a row's numbers to the columns.
func (s *Series) add(row *delimited.Rows, places []int, mark delimited.Decimal) error {
	const bytesPerValue, checkEvery = 40, 1 << 16 // a value's text stays in memory too
	if n := len(s.Columns[0]); n%checkEvery == 0 {
		what := fmt.Sprintf("the first %d rows", n)
		if err := limit.Total(bytesPerValue*float64(n*len(places)), what, "split the file"); err != nil {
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
	return nil
}
