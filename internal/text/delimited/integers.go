package delimited

import (
	"encoding/binary"
	"slices"

	"github.com/tnkit/tnkit/internal/text/table"
)

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// notDigits has a high bit set in the first byte of a word that is no digit, if
// the word has had '0' taken from each byte by exclusive or.
func notDigits(digits uint64) uint64 { return (digits + (0x80-10)*eachByte | digits) & highBits }

// decimalValue reads the first n of such digits, for n from 1 to 8.
func decimalValue(digits uint64, n int) uint64 { return eightDigits(digits << ((8 - n) * 8 & 63)) }

// eightDigits joins the digits in pairs, then in fours, and then all eight.
func eightDigits(digits uint64) uint64 {
	value := digits * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	value = value * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return value * (10000<<32 + 1) >> 32
}

// Whole reads a field of one to eight digits, all at once. It declines all
// else, and also the few fields so near the end of their block that eight bytes
// cannot be loaded.
func Whole(field []byte) (value uint64, ok bool) {
	if uint(len(field)-1) >= 8 || cap(field) < 8 {
		return 0, false
	}
	digits := binary.LittleEndian.Uint64(field[:8]) ^ '0'*eachByte
	return decimalValue(digits, len(field)), notDigits(digits)<<((8-len(field))*8&63) == 0
}

// mostDigits is the length of the longest number that [Grid.Integers] reads.
const mostDigits = 16

// Integers makes c a column of integers if all its fields are plain whole numbers,
// of up to 16 digits and without a sign or a leading zero, and reports whether they
// are. Most large edge lists have such columns.
func (g *Grid) Integers(column int, c *table.Column) bool {
	c.Kind, c.Ints = table.Integer, slices.Grow(c.Ints[:0], g.rows)[:g.rows]
	return readIntegers(g.text, g.ends[column:], g.width, c.Ints)
}

// readIntegersPortably reads the field after ends[0], that after ends[width], and so on.
func readIntegersPortably(text []byte, ends []int32, width int, values []int64) bool {
	text = text[:len(text)+mostDigits]
	for row, k := 0, 0; row < len(values); row, k = row+1, k+width {
		start := int(ends[k]) + 1
		n, window := int(ends[k+1])-start, (*[mostDigits]byte)(text[start:])
		digits := binary.LittleEndian.Uint64(window[:]) ^ '0'*eachByte
		if uint(n-1) >= mostDigits || byte(digits) == 0 && n > 1 {
			return false
		}
		var value uint64
		if n > 8 {
			if notDigits(digits) != 0 {
				return false
			}
			n -= 8
			value = eightDigits(digits) * wholePowers[n]
			digits = binary.LittleEndian.Uint64(window[8:]) ^ '0'*eachByte
		}
		if digits <<= (8 - n) * 8 & 63; notDigits(digits) != 0 {
			return false
		}
		values[row] = int64(value + eightDigits(digits))
	}
	return true
}

var wholePowers = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}
