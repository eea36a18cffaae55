package delimited

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// Grid finds all fields of a block at once, so that it can be read column by
// column. Its zero value is ready to use.
type Grid struct {
	text  []byte
	width int
	// Field k lies between ends[k] and ends[k+1], with its quotation marks.
	ends []int32
}

// Split reports whether the block is UTF-8 and each of its lines a row of the
// given number of fields, none of them a comment, with blanks around it, or with
// a separator or a quotation mark in it. Other blocks need [Dialect.Rows].
func (g *Grid) Split(d Dialect, b Block, width int) bool {
	text, cells := b.text, b.Lines*width
	if d.Clocks || d.Separator == '\n' || cap(text) < len(text)+slack || cells > len(text) ||
		d.Separator != '\t' && bytes.IndexByte(text, '\t') >= 0 || !utf8.Valid(text) {
		return false
	}
	ends, n := slices.Grow(g.ends[:0], cells+65)[:cells+65], 1
	g.text, g.width, g.ends, ends[0] = text, width, ends, -1
	for at := 0; at < len(text) && n <= cells; at += 64 {
		found := stops((*[64]byte)(text[at:at+64]), d.Separator)
		if left := len(text) - at; left < 64 {
			found &= 1<<left - 1
		}
		for ; found != 0; found, n = found&(found-1), n+1 {
			ends[n] = int32(at + bits.TrailingZeros64(found))
		}
	}
	if n != cells+1 || int(ends[cells]) != len(text)-1 {
		return false
	}
	marks := 0
	for k := 0; k < cells; k += width {
		if c := text[ends[k]+1]; c == '#' || c == '%' || text[ends[k+width]] != '\n' {
			return false
		}
	}
	start := ends[0] + 1
	for _, end := range ends[1 : cells+1] {
		if first := text[start]; first == '"' {
			if marks += 2; end-start < 2 || text[end-1] != '"' {
				return false
			}
		} else if first == ' ' || end > start && text[end-1] == ' ' || end == start && d.Separator == ' ' {
			return false
		}
		start = end + 1
	}
	return marks == bytes.Count(text, []byte{'"'})
}

// stops has a bit for each byte that is the separator or a line feed.
func stops(text *[64]byte, separator byte) (found uint64) {
	const lowBits = 0x7f * eachByte
	pattern := uint64(separator) * eachByte
	for i := 0; i < 64; i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		a, b := word^pattern, word^'\n'*eachByte
		others := (a&lowBits + lowBits | a) & (b&lowBits + lowBits | b)
		found = found>>8 | (^others&highBits)*0x0002040810204081&(0xff<<56)
	}
	return found
}

// Cell returns a field, without its quotation marks.
func (g *Grid) Cell(row, column int) []byte {
	k := row*g.width + column
	start, end := g.ends[k]+1, g.ends[k+1]
	if g.text[start] == '"' {
		return g.text[start+1 : end-1]
	}
	return g.text[start:end]
}
