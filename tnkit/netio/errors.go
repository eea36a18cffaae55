package netio

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tnkit/tnkit/internal/text/delimited"
)

// RowError is a fault at one place in a file.
type RowError struct {
	// Line and Column count from 1. Column is 0 when the fault is the whole row's.
	// In a file that is not text, Line is the number of the row.
	Line, Column int
	Err          error

	rowName string
}

func (e *RowError) Error() string {
	at := fmt.Sprint(cmp.Or(e.rowName, "line"), " ", e.Line)
	if e.Column == 0 {
		return fmt.Sprintf("%s: %v", at, e.Err)
	}
	return fmt.Sprintf("%s, column %d: %v", at, e.Column, e.Err)
}

func (e *RowError) Unwrap() error { return e.Err }

// rowError describes a fault in a field of text, counted from 0, or with −1 in the row.
func rowError(row *delimited.Rows, field int, format string, args ...any) error {
	return &RowError{Line: row.Line, Column: field + 1, Err: fmt.Errorf(format, args...)}
}

var (
	errNoRows = errors.New("the file has no rows of data; " +
		"a network needs at least one, with a time, a source and a target")
	errEmpty     = errors.New("the file is empty")
	errNotFinite = errors.New("is not a finite number")
)

// inputFile is one of the files that a load reads.
type inputFile struct {
	index   int
	name    string // empty if there is no other
	rowName string
}

// place is a row of a file. The zero value is no place.
type place struct {
	file *inputFile
	line int
}

func (p place) found() bool { return p.file != nil }

func (p place) compare(q place) int {
	return cmp.Or(cmp.Compare(p.file.index, q.file.index), cmp.Compare(p.line, q.line))
}

func (p place) before(q place) bool { return p.compare(q) < 0 }

// note moves p to q if that comes first.
func (p *place) note(q place) {
	if q.found() && (!p.found() || q.before(*p)) {
		*p = q
	}
}

func (p place) String() string {
	if !p.found() {
		return "no line"
	} else if p.file.name == "" {
		return fmt.Sprint(p.file.rowName, " ", p.line)
	}
	return fmt.Sprint(p.file.rowName, " ", p.line, " of ", p.file.name)
}

// quote shows text from a file in a message.
func quote[T string | []byte](text T) string {
	const longest = 120
	if len(text) > longest {
		return fmt.Sprintf("%q…", strings.ToValidUTF8(string(text[:longest]), ""))
	}
	return fmt.Sprintf("%q", text)
}

// quoteAll lists texts from a file, of which it shows at most the given number.
func quoteAll(texts []string, most int) string {
	var list []string
	for _, text := range texts[:min(len(texts), most)] {
		list = append(list, quote(text))
	}
	return joinSome(list, len(texts))
}

// joinSome lists the first of count items, as in "a, b and 3 more".
func joinSome(items []string, count int) string {
	if count > len(items) {
		return strings.Join(items, ", ") + " and " + strconv.Itoa(count-len(items)) + " more"
	} else if count > 1 {
		return strings.Join(items[:count-1], ", ") + " and " + items[count-1]
	}
	return strings.Join(items, "")
}

// numberError adds the remedy to the errors that the decimal mark settles.
func numberError(err error) error {
	if errors.Is(err, delimited.ErrAmbiguous) || errors.Is(err, delimited.ErrOtherMark) {
		return fmt.Errorf(`%w; set %s to "." or ","`, err, option("Decimal"))
	}
	return err
}

// checkText refuses a name that would be kept other than its writer meant it.
func checkText(text string) error {
	if !utf8.ValidString(text) {
		return fmt.Errorf(`is not UTF-8; set %s, such as "windows-1252", or save the file as CSV UTF-8`,
			option("Encoding"))
	}
	return nil
}
