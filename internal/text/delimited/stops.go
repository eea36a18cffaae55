package delimited

import (
	"encoding/binary"
	"math/bits"
)

// findStopsPortably writes the places of the separators and line feeds in a text to ends,
// and returns their number. It stops early when fewer than slack places are left.
// The text must have a capacity of slack bytes beyond its length.
func findStopsPortably(text []byte, separator byte, ends []int32) (n int) {
	for at := 0; at < len(text) && n+slack <= len(ends); at += 64 {
		found := stops((*[64]byte)(text[at:at+64]), separator)
		if left := len(text) - at; left < 64 {
			found &= 1<<left - 1
		}
		for ; found != 0; found, n = found&(found-1), n+1 {
			ends[n] = int32(at + bits.TrailingZeros64(found))
		}
	}
	return n
}

// stops has a bit for each byte that is the separator or a line feed.
func stops(text *[64]byte, separator byte) (found uint64) {
	const (
		lowBits = 0x7f * eachByte
		// gather moves the high bit of each byte of a word into the top byte.
		gather = 0x0002040810204081
	)
	pattern := uint64(separator) * eachByte
	for i := 0; i < 64; i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		a, b := word^pattern, word^'\n'*eachByte
		others := (a&lowBits + lowBits | a) & (b&lowBits + lowBits | b)
		found = found>>8 | (^others&highBits)*gather&(0xff<<56)
	}
	return found
}
