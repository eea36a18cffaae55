package netio

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
)

// line is a copy of one of a table's first rows.
type line struct {
	number int
	text   string
	// fields has no empty fields at its end, and no comment mark at its start.
	fields []string
	// marked says that the line begins as a comment does.
	marked bool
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

// words splits a name at punctuation, at the capitals of fromAddress or PULocation
// and between letters and digits. It returns the words in lower case.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	letters := []rune(name + "  ")
	for i, r := range letters[:len(letters)-2] {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		beginsWord := unicode.IsLower(previous) || unicode.IsLower(letters[i+1]) && unicode.IsLower(letters[i+2])
		if unicode.IsUpper(r) && beginsWord || unicode.IsDigit(r) != unicode.IsDigit(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.Fields(spaced.String())
}

// vocabulary is a list of words with a space between them.
type vocabulary string

func (v vocabulary) has(word string) bool {
	for known := range strings.SplitSeq(string(v), " ") {
		if known == word {
			return true
		}
	}
	return false
}

func (v vocabulary) hasAny(words []string) bool { return slices.ContainsFunc(words, v.has) }

// without returns the words that are not in the vocabulary.
func (v vocabulary) without(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), v.has)
}

const (
	missingWords vocabulary = "na nan null none nat nil"
	totalWords   vocabulary = "total totals sum grandtotal subtotal mean average all totaal summe gesamt totale"
)

// isMissing reports whether a field is empty or says that it has no value.
func isMissing(field string) bool { return fold(field) == "" || missingWords.has(fold(field)) }

func isNumber(field string) bool {
	_, err := delimited.Unknown.Plain([]byte(field))
	return !errors.Is(err, delimited.ErrNotNumber)
}

// isWord reports whether a field could be a column's name and could not be a
// value, sound or missing.
func isWord(field string) bool {
	const values vocabulary = "inf infinity unknown missing"
	folded := fold(field)
	return !isMissing(field) && !values.has(folded) && !isCellError(field) && unicode.IsLetter([]rune(folded)[0])
}

// isCellError reports whether a field is what a spreadsheet leaves of a failed
// formula or a narrow column, such as #N/A, #REF! or ####.
func isCellError(field string) bool {
	return field == "#N/A" || field == "#NAME?" || len(field) > 2 && strings.Trim(field, "#") == "" ||
		strings.HasPrefix(field, "#") && strings.HasSuffix(field, "!") && field == strings.ToUpper(field)
}

func isDate(field string) bool {
	_, orders, _ := datetext.Parse([]byte(field), datetext.AnyOrder)
	return orders != 0
}

// isDated reports whether a field is a date or a Unix time.
func isDated(field string) bool {
	t, err := binning.ParseInstant([]byte(field), delimited.Unknown)
	return isDate(field) || err == nil && t.Seconds >= firstUnix
}

// isClock reports whether a field is a time of day, or a time elapsed, without a date.
func isClock(field string) bool {
	_, ok := parseClock([]byte(field))
	return ok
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

// all reports whether there are values and each passes a test.
func all(values []string, test func(string) bool) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return !test(value) })
}
