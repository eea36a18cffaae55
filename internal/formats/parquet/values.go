package parquet

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/parquet-go/parquet-go/format"

	"github.com/tnkit/tnkit/internal/text/table"
)

// decoder turns the values of a page into a column, and keeps its memory for the next.
type decoder struct {
	result table.Column

	ints, lengths []int64
	floats        []float64
	bits          []int32
	spans         []table.Span
	joined        []byte       // values that do not lie whole in the page
	written       table.Column // values written as text
}

// decode sets the result to count values of the cursor's column.
func (d *decoder) decode(c *cursor, encoding format.Encoding, data []byte, count int) (err error) {
	if encoding == format.ByteStreamSplit && c.width > 0 && count*c.width <= len(data) {
		encoding, data = format.Plain, d.interleave(data, c.width, count)
	}
	integer := c.physical == format.Int32 || c.physical == format.Int64
	bytes := c.physical == format.ByteArray || c.physical == format.FixedLenByteArray
	switch {
	case c.physical == format.Boolean:
		err = d.booleans(encoding, data, count)
	case encoding == format.Plain && c.physical == format.ByteArray:
		err = d.prefixed(data, count)
	case encoding == format.Plain:
		err = d.plain(c.column, data, count)
	case encoding == format.DeltaBinaryPacked && integer:
		err = d.deltas(c.column, data, count)
	case encoding == format.DeltaLengthByteArray && bytes:
		err = d.afterLengths(data, count)
	case encoding == format.DeltaByteArray && bytes:
		err = d.sharingPrefixes(c, data, count)
	default:
		err = unsupported(encoding)
	}
	if err != nil {
		return err
	}
	return d.interpret(c.column)
}

// interleave undoes BYTE_STREAM_SPLIT, which stores all first bytes, then all second ones.
func (d *decoder) interleave(data []byte, width, count int) []byte {
	d.joined = resize(d.joined, width*count)
	for k := range width {
		for i, b := range data[k*count:][:count] {
			d.joined[i*width+k] = b
		}
	}
	return d.joined
}

func (d *decoder) booleans(encoding format.Encoding, data []byte, count int) (err error) {
	const lengthBytes = 4
	d.bits, d.spans = resize(d.bits, count), resize(d.spans, count)
	switch {
	case encoding == format.Plain && count <= 8*len(data):
		for i := range d.bits {
			d.bits[i] = int32(data[i/8] >> (i % 8))
		}
	case encoding == format.RLE && len(data) >= lengthBytes:
		err = decodeRuns(d.bits, data[lengthBytes:], 1)
	default:
		err = errShort
	}
	words := [2]table.Span{{Start: 0, End: 5}, {Start: 5, End: 9}}
	for i, bit := range d.bits {
		d.spans[i] = words[bit&1]
	}
	d.result = table.Column{Bytes: []byte("falsetrue"), Spans: d.spans}
	return err
}

// plain decodes values of a fixed width.
func (d *decoder) plain(c *column, data []byte, count int) error {
	if count*c.width > len(data) {
		return errShort
	}
	order := binary.LittleEndian
	switch c.physical {
	case format.Int32:
		d.setInts(count)
		for i := range d.ints {
			d.ints[i] = int64(int32(order.Uint32(data[4*i:])))
		}
	case format.Int64:
		ints := d.setInts(count)
		for i := range ints {
			ints[i] = int64(order.Uint64(data[8*i:][:8]))
		}
	case format.Float:
		d.setFloats(count)
		for i := range d.floats {
			d.floats[i] = widen(math.Float32frombits(order.Uint32(data[4*i:])))
		}
	case format.Double:
		floats := d.setFloats(count)
		for i := range floats {
			floats[i] = math.Float64frombits(order.Uint64(data[8*i:][:8]))
		}
	default:
		d.setTexts(data, count)
		for i := range d.spans {
			d.spans[i] = table.Span{Start: int32(i * c.width), End: int32((i + 1) * c.width)}
		}
	}
	return nil
}

func (d *decoder) setInts(count int) []int64 {
	d.ints = resize(d.ints, count)
	d.result = table.Column{Kind: table.Integer, Ints: d.ints}
	return d.ints
}

func (d *decoder) setFloats(count int) []float64 {
	d.floats = resize(d.floats, count)
	d.result = table.Column{Kind: table.Float, Floats: d.floats}
	return d.floats
}

func (d *decoder) setTexts(data []byte, count int) []table.Span {
	d.spans = resize(d.spans, count)
	d.result = table.Column{Bytes: data, Spans: d.spans}
	return d.spans
}

// widen returns the number that a 32-bit float prints as: 0.1, and not
// 0.10000000149. A whole number stays exact.
func widen(x float32) float64 {
	wide := float64(x)
	if wide == math.Trunc(wide) {
		return wide
	}
	var buffer [32]byte
	wide, _ = strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], wide, 'g', -1, 32)), 64) // it is a number
	return wide
}

func (d *decoder) deltas(c *column, data []byte, count int) error {
	_, err := decodeDeltas(d.setInts(count), data)
	if c.physical == format.Int32 {
		for i, value := range d.ints {
			d.ints[i] = int64(int32(value)) // the sums wrap around
		}
	}
	return err
}

// prefixed decodes texts that each follow their length.
func (d *decoder) prefixed(data []byte, count int) error {
	spans, end := d.setTexts(data, count), 0
	for i := range spans {
		start := end + 4
		if start > len(data) {
			return errShort
		}
		end = start + int(binary.LittleEndian.Uint32(data[end:start]))
		spans[i] = table.Span{Start: int32(start), End: int32(end)}
	}
	if end > len(data) {
		return errShort
	}
	return nil
}

// afterLengths decodes texts that follow all their lengths.
func (d *decoder) afterLengths(data []byte, count int) error {
	d.lengths = resize(d.lengths, count)
	data, err := decodeDeltas(d.lengths, data)
	if err != nil {
		return err
	}
	spans, end := d.setTexts(data, count), int32(0)
	for i, length := range d.lengths {
		if uint32(length) > uint32(len(data))-uint32(end) {
			return errShort
		}
		spans[i] = table.Span{Start: end, End: end + int32(length)}
		end = spans[i].End
	}
	return nil
}

// sharingPrefixes decodes texts that each begin with so many bytes of the one before.
func (d *decoder) sharingPrefixes(c *cursor, data []byte, count int) error {
	d.ints = resize(d.ints, count)
	data, err := decodeDeltas(d.ints, data)
	if err == nil {
		err = d.afterLengths(data, count)
	}
	if err != nil {
		return err
	}
	total, previous := 0, 0
	for i, shared := range d.ints {
		if int(uint32(shared)) > previous || total > math.MaxInt32 {
			return errShort
		}
		previous = int(uint32(shared)) + len(d.result.Entry(i))
		total += previous
	}
	if err := c.grow(total, 0); err != nil {
		return err
	}
	if total > math.MaxInt32 {
		return errShort
	}
	joined, before := resize(d.joined, total)[:0], 0
	for i, shared := range d.ints {
		start := len(joined)
		joined = append(append(joined, joined[before:][:uint32(shared)]...), d.result.Entry(i)...)
		d.spans[i], before = table.Span{Start: int32(start), End: int32(len(joined))}, start
	}
	d.joined, d.result.Bytes = joined, joined
	return nil
}
