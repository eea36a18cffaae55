package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tnkit/tnkit/internal/text/table"
)

const (
	secondsPerDay = 86400
	// julian1970 is the Julian day number of 1 January 1970.
	julian1970 = 2440588
)

// interpret turns the result from stored values into what they mean. What no
// kind of column holds exactly becomes text.
func (d *decoder) interpret(c *column) error {
	stored := d.result
	switch {
	case c.physical == format.Int96:
		d.julianTimestamps(stored)
	case c.meaning == asTimestamp:
		d.result.Kind, d.result.Tick, d.result.UTC = table.Timestamp, c.tick, c.utc
	case c.meaning == asUnsigned && c.physical == format.Int32:
		for i, value := range stored.Ints {
			stored.Ints[i] = int64(uint32(value))
		}
	case c.meaning == asUnsigned && slices.ContainsFunc(stored.Ints, func(value int64) bool { return value < 0 }):
		return d.write(len(stored.Ints), func(text []byte, i int) ([]byte, error) {
			return strconv.AppendUint(text, uint64(stored.Ints[i]), 10), nil
		})
	case c.meaning == asClock:
		return d.write(len(stored.Ints), func(text []byte, i int) ([]byte, error) {
			return time.Unix(0, stored.Ints[i]*int64(c.tick)).UTC().AppendFormat(text, "15:04:05.999999999"), nil
		})
	case c.meaning == asDuration:
		return d.write(len(stored.Ints), func(text []byte, i int) ([]byte, error) {
			return append(placePoint(strconv.AppendInt(text, stored.Ints[i], 10), c.scale), 's'), nil
		})
	case c.meaning == asDecimal && stored.Kind == table.Integer && c.scale > 0:
		return d.write(len(stored.Ints), func(text []byte, i int) ([]byte, error) {
			return placePoint(strconv.AppendInt(text, stored.Ints[i], 10), c.scale), nil
		})
	case stored.Kind == table.Text && c.meaning != asText && c.physical != format.Boolean:
		return d.write(len(stored.Spans), func(text []byte, i int) ([]byte, error) {
			return c.spell(text, stored.Entry(i))
		})
	}
	return nil
}

// write replaces the result with texts, each of which spell appends to an empty buffer.
func (d *decoder) write(count int, spell func(text []byte, i int) ([]byte, error)) (err error) {
	d.written.Reset(table.Text)
	var text []byte
	for i := range count {
		if text, err = spell(text[:0], i); err != nil {
			return err
		}
		if len(d.written.Bytes)+len(text) > math.MaxInt32 {
			return errors.New("a page holds over 2 GB of text")
		}
		d.written.Append(text)
	}
	d.result = d.written
	return nil
}

// spell appends the text of a value that is stored as bytes.
func (c *column) spell(text, value []byte) ([]byte, error) {
	switch {
	case c.meaning == asDecimal && len(value) <= maxDecimalBytes:
		number := new(big.Int).SetBytes(value)
		if len(value) > 0 && value[0] >= 0x80 { // negative, in two's complement
			number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
		}
		return placePoint(number.Append(text, 10), c.scale), nil
	case c.meaning == asDecimal || c.meaning != asStored && len(value) != c.width:
		return nil, fmt.Errorf("a value has %d bytes, which its type does not allow", len(value))
	case c.meaning == asUUID:
		return fmt.Appendf(text, "%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:]), nil
	case c.meaning == asInterval:
		order := binary.LittleEndian
		months, days, millis := order.Uint32(value), order.Uint32(value[4:]), order.Uint32(value[8:])
		if months != 0 { // they have no fixed length
			return fmt.Appendf(text, "%d months %d days %d ms", months, days, millis), nil
		}
		text = strconv.AppendInt(text, int64(days)*secondsPerDay*1000+int64(millis), 10)
		return append(placePoint(text, 3), 's'), nil
	case utf8.Valid(value) && !bytes.ContainsFunc(value, unicode.IsControl): // older writers do not mark text
		return append(text, value...), nil
	}
	return hex.AppendEncode(append(text, "0x"...), value), nil
}

// placePoint divides a written integer by 10 to the power of scale, and leaves no zeros after the last decimal.
func placePoint(integer []byte, scale int) []byte {
	sign := 0
	if integer[0] == '-' {
		sign = 1
	}
	for len(integer)-sign <= scale {
		integer = slices.Insert(integer, sign, '0')
	}
	decimal := slices.Insert(integer, len(integer)-scale, '.')
	return bytes.TrimSuffix(bytes.TrimRight(decimal, "0"), []byte("."))
}

// julianTimestamps reads INT96, in which Spark stores a moment as nanoseconds of
// a Julian day. The unit is a microsecond if a date lies beyond the 292 years
// from 1970 that nanoseconds reach.
func (d *decoder) julianTimestamps(stored table.Column) {
	const nanosecondDays = math.MaxInt64/int64(24*time.Hour) - 1
	days, tick := d.setInts(len(stored.Spans)), time.Nanosecond
	for i := range days {
		days[i] = int64(int32(binary.LittleEndian.Uint32(stored.Entry(i)[8:]))) - julian1970
		if max(days[i], -days[i]) > nanosecondDays {
			tick = time.Microsecond
		}
	}
	for i, day := range days {
		nanos := int64(binary.LittleEndian.Uint64(stored.Entry(i)))
		d.ints[i] = day*int64(24*time.Hour/tick) + nanos/int64(tick)
	}
	d.result.Kind, d.result.Tick, d.result.UTC = table.Timestamp, tick, true
}
