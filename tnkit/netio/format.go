package netio

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/tnkit/tnkit/internal/text/datetext"
	"github.com/tnkit/tnkit/internal/text/delimited"
)

// format is all that must be known to read any one row of an edge list.
type format struct {
	*columns
	times    timeFormat
	mark     delimited.Decimal // of the weights
	comments string
	binary   bool
	dotted   [roles]string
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
	rows, numbers := 0, 0
	for row := range table.Peek() {
		if row.Line <= f.header.number || row.Marked && f.comments != "none" {
			continue
		}
		field := row.Field(f.at[when])
		if f.times.dates {
			_, orders, err := datetext.Parse(field, f.times.orders)
			if orders != 0 {
				f.times.orders = orders
			} else if compact && isNumber(string(field)) {
				numbers++
			}
			openTime = (openTime || errors.Is(err, datetext.ErrAmbiguous)) && f.times.orders&(f.times.orders-1) != 0
		} else {
			openTime = f.times.mark.Learn(field) || openTime && !f.times.mark.Settled()
		}
		openWeight = f.mark.Learn(row.Field(f.at[weight])) || openWeight && !f.mark.Settled()
		if table.Separator == '\t' { // as spreadsheets save text, in any country
			f.noteDotted(row, when, f.times.mark)
			f.noteDotted(row, weight, f.mark)
		}
		if rows++; rows >= sampleRows && !openTime && !openWeight {
			break
		}
	}
	if 2*numbers >= max(1, rows) && !namesDate(name) {
		f.times.dates = false // some only looked like 20190208
	}
	if f.times.unit == 0 && !f.times.dates {
		f.times.unit = unitOfName(name)
	}
	return table.Err()
}

// noteDotted keeps the first number such as 1.250, while nothing in its column
// says whether that is more than a thousand.
func (f *format) noteDotted(row *delimited.Rows, r role, mark delimited.Decimal) {
	if field := row.Field(f.at[r]); mark.Settled() {
		f.dotted[r] = ""
	} else if f.dotted[r] == "" && bytes.IndexByte(field, '.') >= 0 && isNumber(string(field)) {
		f.dotted[r] = string(field)
	}
}
