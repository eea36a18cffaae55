package delimited

import (
	"encoding/binary"
	"math/bits"
)

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// notDigits has a high bit set in the first byte of a word that is no digit, if
// the word has had '0' taken from each byte by exclusive or.
func notDigits(digits uint64) uint64 { return (digits + (0x80-10)*eachByte | digits) & highBits }

// decimalValue reads the first n of such digits, for n from 1 to 8.
func decimalValue(digits uint64, n int) uint64 {
	value := (digits << ((8 - n) * 8 & 63)) * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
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

// Integers reads a block in which every line is the given number of plain whole
// numbers, of up to 15 digits and without a sign or a leading zero. It stores
// them column by column in the buffer, or in a larger one, and returns them. For any
// other block it reports false, and [Dialect.Rows] must be used. Most large edge
// lists are of this kind, and are read three times faster so.
func (d Dialect) Integers(b Block, width int, buffer []int64) ([]int64, bool) {
	if cap(b.text) < len(b.text)+16 || 2*b.Lines*width > len(b.text) || d.Separator-'0' <= 9 {
		return buffer, false
	}
	if cap(buffer) < b.Lines*width {
		buffer = make([]int64, b.Lines*width*9/8)
	}
	text, values := b.text[:len(b.text)+16], buffer[:b.Lines*width]
	at := 0
	for row := range b.Lines { // each line feed ends a row, so the last row ends the block
		for k := row; k < len(values); k += b.Lines {
			window := text[at : at+16]
			digits := binary.LittleEndian.Uint64(window) ^ '0'*eachByte
			n := bits.TrailingZeros64(notDigits(digits)) / 8
			value := decimalValue(digits, n)
			if n == 8 {
				low := binary.LittleEndian.Uint64(window[8:]) ^ '0'*eachByte
				if more := bits.TrailingZeros64(notDigits(low)) / 8; more > 0 {
					value, n = value*wholePowers[more]+decimalValue(low, more), n+more
				}
			}
			stop := d.Separator
			if k+b.Lines >= len(values) {
				stop = '\n'
			}
			if window[n&15] != stop || n == 0 || byte(digits) == 0 && n > 1 {
				return buffer, false
			}
			values[k], at = int64(value), at+n+1
		}
	}
	return values, true
}

var wholePowers = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}
