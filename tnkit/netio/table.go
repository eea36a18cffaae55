package netio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/tnkit/tnkit/internal/system/atomicfile"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/npy"
)

// RowError is a fault at one place in a file.
type RowError struct {
	// Line and Column count from 1. Column is 0 when the fault is the whole row's.
	Line, Column int
	Err          error
}

func (e *RowError) Error() string {
	if e.Column == 0 {
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	}
	return fmt.Sprintf("line %d, column %d: %v", e.Line, e.Column, e.Err)
}

func (e *RowError) Unwrap() error { return e.Err }

// rowError describes a fault in a field, counted from 0, or with −1 in the row.
func rowError(row *delimited.Rows, field int, format string, args ...any) error {
	return &RowError{row.Line, field + 1, fmt.Errorf(format, args...)}
}

// quote shows text from a file in a message.
func quote[T string | []byte](text T) string {
	if len(text) > 120 {
		return fmt.Sprintf("%q…", strings.ToValidUTF8(string(text[:120]), ""))
	}
	return fmt.Sprintf("%q", text)
}

// withFile runs read on the file and puts the path before its error.
func withFile(path string, read func(*os.File) error) error {
	atomicfile.Protect(path)
	file, err := os.Open(path)
	if err == nil {
		err = read(file)
		_ = file.Close() // it was only read
	}
	if cause, ok := err.(*fs.PathError); ok && cause.Path == path { //nolint:errorlint // a wrapped one is about another file
		err = cause.Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// openTable starts on unpacked content with at least the given number of columns.
func openTable(content io.Reader, separator, encoding string, columns int) (*delimited.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		charset, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fmt.Errorf(`%s must be a name such as "windows-1252", not %q`, option("Encoding"), encoding)
		}
		decoder = charset.NewDecoder()
	}
	table := delimited.NewReader(transform.NewReader(content, xunicode.BOMOverride(decoder)))
	head := table.Head()[:min(len(table.Head()), 1024)]
	switch {
	case bytes.HasPrefix(head, []byte(npy.Magic)):
		return nil, errors.New("this is a NumPy array, not a table of text")
	case bytes.Count(head, []byte{0}) > len(head)/100:
		return nil, errors.New("this is not a table of text; save it as CSV in UTF-8, plain or packed with gzip or zip")
	}
	return table, table.Sniff(separator, columns)
}

// decimalMark returns what is known of the decimal mark before any row is read.
func decimalMark(table *delimited.Reader, given string) (delimited.Decimal, error) {
	return choose("Decimal", given, map[string]delimited.Decimal{
		"": table.DefaultDecimal(), ".": delimited.Point, ",": delimited.Comma}, `"." or ","`)
}

// numberError adds the remedy to the errors that the decimal mark settles.
func numberError(err error) error {
	if errors.Is(err, delimited.ErrAmbiguous) || errors.Is(err, delimited.ErrOtherMark) {
		return fmt.Errorf(`%w; set %s to "." or ","`, err, option("Decimal"))
	}
	return err
}

// line is a copy of one of a table's first rows.
type line struct {
	number int
	text   string
	// fields has no empty fields at its end, and no comment mark at its start.
	fields []string
	marked bool
}

// firstLines returns the rows among which the header and the first data are sought.
func firstLines(table *delimited.Reader) ([]line, error) {
	const unmarked, all = 50, 2000
	var lines []line
	seen := 0
	for row := range table.Peek() {
		l := line{row.Line, row.Text(), row.Strings(), row.Marked}
		if !l.marked {
			seen++
		} else {
			l.fields = uncomment(table, l.text)
		}
		if lines = append(lines, l.trimmed()); seen == unmarked || len(lines) == all {
			break
		}
	}
	if table.Err() == nil && len(lines) == 0 {
		return nil, errors.New("the file is empty")
	}
	return lines, table.Err()
}

// uncomment returns the fields of a comment, which may be a header. A mark with
// a separator after it is the name of a column of row numbers.
func uncomment(table *delimited.Reader, text string) []string {
	return table.Split(strings.TrimLeft(text, "#% \t"))
}

func (l line) trimmed() line {
	for len(l.fields) > 0 && l.fields[len(l.fields)-1] == "" {
		l.fields = l.fields[:len(l.fields)-1]
	}
	return l
}

func (l line) field(i int) string {
	if uint(i) < uint(len(l.fields)) {
		return l.fields[i]
	}
	return ""
}

// fold reduces a column's name to its letters and digits, in lower case.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// tidy gives a name the one form that all its look-alikes share: accents are
// joined to their letters, and no blanks surround it.
func tidy(name []byte) []byte {
	if name = bytes.TrimSpace(name); isASCII(name) {
		return name
	}
	if rest := bytes.TrimSpace(bytes.TrimPrefix(name, []byte(joint))); len(rest) > 0 {
		name = rest
	}
	return norm.NFC.Bytes(name)
}

// joint is the byte order mark, which stays inside files that were joined.
const joint = "\ufeff"

func isASCII[T string | []byte](text T) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

func isNumber(field string) bool {
	_, err := delimited.Unknown.Plain([]byte(field))
	return !errors.Is(err, delimited.ErrNotNumber)
}

// isWord reports whether a field could be a column's name and could not be a
// value, sound or missing.
func isWord(field string) bool {
	missing := []string{"", "na", "nan", "null", "none", "nat", "nil", "inf", "infinity", "unknown", "missing"}
	folded := fold(field)
	return !slices.Contains(missing, folded) && !isCellError([]byte(field)) && unicode.IsLetter([]rune(folded)[0])
}

// isCellError reports whether a field is what a spreadsheet leaves of a failed
// formula or a narrow column, such as #N/A, #REF! or ####.
func isCellError(field []byte) bool {
	text := string(field)
	return text == "#N/A" || text == "#NAME?" || len(text) > 2 && strings.Trim(text, "#") == "" ||
		strings.HasPrefix(text, "#") && strings.HasSuffix(text, "!") && text == strings.ToUpper(text)
}
