package table

import (
	"math"
	"strconv"
	"time"
)

// Kind is the type of a column's values. It may differ from batch to batch, and
// cells of mixed types are given as Text, with dates as in ISO 8601.
type Kind uint8

// The kinds of column.
const (
	Text      Kind = iota // in Bytes and Spans, and perhaps Codes
	Integer               // in Ints
	Float                 // in Floats; NaN is null
	Timestamp             // in Ints, as a count of Tick since 1970
)

// Span is the place of a text in a column's Bytes.
type Span struct{ Start, End int32 }

// Column holds a value for each row of a batch. Null rows have one too, which
// means nothing. The zero value is an empty column of text.
type Column struct {
	Kind Kind
	// Null marks the rows without a value, and may be nil. An empty text is null too.
	Null []bool

	// Text i is Bytes[Spans[i].Start:Spans[i].End]. Row i has text i, or in a
	// column that is coded with a dictionary, text Codes[i].
	Bytes []byte
	Spans []Span
	Codes []int32
	// Dictionary, unless 0, identifies the texts of a coded column. Batches that
	// give a column the same Dictionary have the same texts, which are then looked
	// up once for all of them.
	Dictionary int

	Ints   []int64
	Floats []float64

	// Tick is the unit of a Timestamp: 24 hours for dates, or else a second or a
	// power of ten below it.
	Tick time.Duration
	// UTC says that timestamps are moments. Otherwise they are readings of a clock
	// in the zone that the user names.
	UTC bool
}

// Reset empties the column and keeps its memory.
func (c *Column) Reset(kind Kind) {
	*c = Column{Kind: kind, Bytes: c.Bytes[:0], Spans: c.Spans[:0], Ints: c.Ints[:0], Floats: c.Floats[:0]}
}

// Append adds a text to a column of text.
func (c *Column) Append(text []byte) {
	start := len(c.Bytes)
	c.Bytes = append(c.Bytes, text...)
	c.Spans = append(c.Spans, Span{int32(start), int32(len(c.Bytes))})
}

// Entry returns text i of a column of text, whether or not it is coded.
func (c *Column) Entry(i int) []byte { return c.Bytes[c.Spans[i].Start:c.Spans[i].End] }

// Cell returns the value of a row as text, which is empty for null. A value of
// another kind is written into the buffer, which may be nil.
func (c *Column) Cell(row int, buffer []byte) []byte {
	switch {
	case c.Null != nil && c.Null[row]:
		return nil
	case c.Kind == Integer:
		return strconv.AppendInt(buffer[:0], c.Ints[row], 10)
	case c.Kind == Float && math.IsNaN(c.Floats[row]):
		return nil
	case c.Kind == Float:
		return strconv.AppendFloat(buffer[:0], c.Floats[row], 'f', -1, 64)
	case c.Kind == Timestamp:
		return time.Unix(c.Unix(row)).UTC().AppendFormat(buffer[:0], c.layout())
	case c.Codes != nil:
		return c.Entry(int(c.Codes[row]))
	}
	return c.Entry(row)
}

// Unix returns a timestamp as seconds since 1970 and nanoseconds, from 0.
func (c *Column) Unix(row int) (seconds, nanos int64) {
	if c.Tick >= time.Second {
		return c.Ints[row] * int64(c.Tick/time.Second), 0
	}
	perSecond := int64(time.Second / c.Tick)
	seconds, ticks := c.Ints[row]/perSecond, c.Ints[row]%perSecond
	if ticks < 0 {
		seconds, ticks = seconds-1, ticks+perSecond
	}
	return seconds, ticks * int64(c.Tick)
}

func (c *Column) layout() string {
	switch {
	case c.Tick > time.Second:
		return time.DateOnly
	case c.UTC:
		return time.RFC3339Nano
	}
	return "2006-01-02 15:04:05.999999999"
}
