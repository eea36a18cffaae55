package delimited

import (
	"bytes"
	"slices"

	"github.com/tnkit/tnkit/internal/text/table"
)

// Grid finds all fields of a block at once, so that it can be read column by
// column. Its zero value is ready to use.
type Grid struct {
	text        []byte
	rows, width int
	quoted      bool
	// Field k lies between ends[k] and ends[k+1], with its quotation marks.
	ends []int32
}

// Split reports whether each line of the block is a row of the given number of
// fields that is neither empty nor a comment, and no field has a separator or a
// quotation mark in it. Other blocks need [Dialect.Rows].
func (g *Grid) Split(d Dialect, b Block, width int) bool {
	text, cells := b.text, b.Lines*width
	if d.Clocks || d.Separator == '\n' || cap(text) < len(text)+slack || cells > len(text) ||
		d.Separator != '\t' && bytes.IndexByte(text, '\t') >= 0 {
		return false
	}
	ends := slices.Grow(g.ends[:0], 1+cells+2*slack)[:1+cells+2*slack]
	ends[0] = -1
	*g = Grid{text, b.Lines, width, bytes.IndexByte(text, '"') >= 0, ends}
	if findStops(text, d.Separator, ends[1:]) != cells {
		return false
	}
	for k := 0; k < cells; k += width {
		start, end := ends[k]+1, ends[k+width]
		if c := text[start]; c == '#' || c == '%' || c == ' ' || text[end] != '\n' || int(end-start) < width {
			return false
		}
	}
	return (d.Separator != ' ' || !g.hasEmptyField()) && (!g.quoted || g.simplyQuoted())
}

func (g *Grid) hasEmptyField() bool {
	shortest, previous := int32(len(g.text)), g.ends[0]
	for _, end := range g.ends[1 : g.rows*g.width+1] {
		shortest, previous = min(shortest, end-previous), end
	}
	return shortest == 1
}

// simplyQuoted reports whether quotation marks only surround fields.
func (g *Grid) simplyQuoted() bool {
	marks, start := 0, int32(0)
	for _, end := range g.ends[1 : g.rows*g.width+1] {
		if g.text[start] == '"' {
			if end-start < 2 || g.text[end-1] != '"' {
				return false
			}
			marks += 2
		}
		start = end + 1
	}
	return marks == bytes.Count(g.text, []byte{'"'})
}

// Column makes c a column of the block's fields, without the blanks around them
// and without their quotation marks.
func (g *Grid) Column(column int, c *table.Column) {
	text, spans := g.text, slices.Grow(c.Spans[:0], g.rows)[:g.rows]
	c.Kind, c.Bytes, c.Spans = table.Text, text, spans
	for row, k := 0, column; row < len(spans); row, k = row+1, k+g.width {
		start, end := g.ends[k]+1, g.ends[k+1]
		if start < end && (text[start] <= '"' || text[end-1] == ' ') {
			start, end = g.trim(start, end)
		}
		spans[row] = table.Span{Start: start, End: end}
	}
}

func (g *Grid) trim(start, end int32) (_, _ int32) {
	if g.text[start] == '"' {
		return start + 1, end - 1
	}
	for start < end && g.text[start] == ' ' {
		start++
	}
	for start < end && g.text[end-1] == ' ' {
		end--
	}
	return start, end
}
