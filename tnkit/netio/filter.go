package netio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/names"
	"github.com/tnkit/tnkit/internal/text/table"
)

// filter is one condition of Options.Where, for one file.
type filter struct {
	text         string
	column, slot int
	// accepts says whether a cell passes that is below, equal to or above the value.
	accepts [3]bool

	value []byte
	// plain is the value without the differences of careless typing. It is nil for
	// ids, which must match exactly.
	plain []byte
	// At most one of these is set, if cells are compared as numbers or as dates.
	number *float64
	date   *datetext.Date
	// mark and orders are the decimal mark and the orders of day, month and year that the
	// column's cells allow so far. open says that a cell was met which they leave ambiguous.
	mark   delimited.Decimal
	orders datetext.Order
	open   bool
}

var comparisons = map[string][3]bool{
	"=": {false, true, false}, "==": {false, true, false}, "!=": {true, false, true},
	"<": {true, false, false}, "<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true},
}

func (f *format) addFilters(conditions []string) error {
	for _, text := range conditions {
		c, err := f.newFilter(text)
		if err != nil {
			return fmt.Errorf("%s %q %w", option("Where"), text, err)
		}
		f.filters = append(f.filters, c)
	}
	return nil
}

func (f *format) newFilter(text string) (c filter, err error) {
	const signs = "=!<>"
	at := max(0, strings.IndexAny(text, signs))
	rest := strings.TrimLeft(text[at:], signs)
	accepts, known := comparisons[text[at:len(text)-len(rest)]]
	if !known || at == 0 {
		return c, errors.New(`must be a column, one of = != < <= > >=, and a value, as in "species=pig"`)
	}
	value := names.Tidy(unquote(rest))
	c = filter{text: text, accepts: accepts, value: []byte(value), mark: f.mark, orders: f.times.orders}
	if c.column, err = f.filterColumn(unquote(text[:at])); err != nil {
		return c, err
	}
	c.slot = f.want(c.column)
	// Ids are text, so 007 is not 7, though it is below 10.
	if !c.ordering() && (c.column == f.at[source] || c.column == f.at[target]) {
		return c, nil
	}
	if number, err := delimited.LikelyPoint.Float(c.value); err == nil && !isMissing(value) {
		c.number = &number
	} else if date, _, err := datetext.Parse(c.value, c.orders); err == nil {
		c.date = &date
	} else if c.ordering() {
		return c, errors.New(`needs a number such as 1.5 or a date such as 2019-03-01 to compare with`)
	} else {
		c.plain = appendPlain([]byte{}, value)
	}
	return c, nil
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if n := len(text); n > 1 && text[0] == text[n-1] && (text[0] == '"' || text[0] == '\'') {
		return text[1 : n-1]
	}
	return text
}

// filterColumn finds a column by its heading, by its role, or as in "column4".
func (f *format) filterColumn(name string) (int, error) {
	const mostShown = 40
	h := f.headings()
	if columns := h.named(name); len(columns) == 1 {
		return columns[0], nil
	}
	if r := slices.Index(roleNames[:], strings.ToLower(name)); r >= 0 && f.at[r] >= 0 {
		return f.at[r], nil
	}
	var known []string
	for i := range h {
		if fold(name) == fmt.Sprint("column", i+1) {
			return i, nil
		}
		known = append(known, f.describe(i))
	}
	return 0, fmt.Errorf("names no one column; they are %s", quoteAll(known, mostShown))
}

func (c *filter) ordering() bool { return c.accepts[0] != c.accepts[2] }

// learn looks at a row, and reports whether the column still reads in two ways.
func (c *filter) learn(cells [][]byte) bool {
	if c.number != nil {
		c.open = (c.mark.Learn(cells[c.slot]) || c.open) && !c.mark.Settled()
	} else if c.date != nil {
		_, orders, err := datetext.Parse(cells[c.slot], c.orders)
		c.orders = cmp.Or(orders, c.orders)
		c.open = (c.open || errors.Is(err, datetext.ErrAmbiguous)) && !c.orders.Settled()
	}
	return c.open
}

// passes tests a cell. One without a value is neither below nor above any.
func (c *filter) passes(column *table.Column, cell []byte) (bool, error) {
	cell = bytes.TrimSpace(cell)
	if bytes.Equal(cell, c.value) {
		return c.accepts[1], nil
	}
	order, err := c.compare(column, cell)
	switch {
	case err == nil:
		return c.accepts[order+1], nil
	case errors.Is(err, datetext.ErrAmbiguous):
		return false, fmt.Errorf("%w; set %s to dmy, mdy or ymd", err, option("DateOrder"))
	case errors.Is(err, delimited.ErrAmbiguous) || errors.Is(err, delimited.ErrOtherMark):
		return false, numberError(err)
	case !c.ordering():
		return c.accepts[0], nil
	case isMissing(string(cell)):
		return false, nil
	}
	return false, err
}

func (c *filter) compare(column *table.Column, cell []byte) (int, error) {
	switch {
	case c.number != nil:
		x, err := markOf(column, c.mark).Float(cell)
		if err == nil && math.IsNaN(x) {
			err = errNotFinite
		}
		return cmp.Compare(x, *c.number), err
	case c.date != nil:
		date, _, err := datetext.Parse(cell, c.orders)
		if !c.date.Clock { // the value stands for its whole day
			date.Wall, date.Nano = date.Wall-(date.Wall%day+day)%day, 0
		} else if c.date.Zoned {
			date.Wall += int64(c.date.Offset - date.Offset)
		}
		return cmp.Or(cmp.Compare(date.Wall, c.date.Wall), cmp.Compare(date.Nano, c.date.Nano)), err
	}
	if c.plain == nil {
		return strings.Compare(names.Tidy(string(cell)), string(c.value)), nil
	}
	var buffer [64]byte
	return bytes.Compare(appendPlain(buffer[:0], string(cell)), c.plain), nil
}

// markOf returns the decimal mark of a column's cells, given that of the file's text.
func markOf(column *table.Column, text delimited.Decimal) delimited.Decimal {
	if column.Kind == table.Text {
		return text
	}
	return delimited.Point
}
