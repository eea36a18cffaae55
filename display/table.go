package display

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Table returns a table with a value for each column in each row. Values are
// text, numbers, [Percent], complex numbers, booleans, times or nil, and are
// shown as [Format] writes them, but with the decimal points of a column in line.
//
// A table of more than 40 rows is shown by its first 20 and its last 5, and one
// of more than 30 columns by its first 30. Saved as CSV or JSON it has them
// all, at full precision.
func Table(header []string, rows [][]any) Figure {
	if len(header) == 0 {
		return failuref("a table needs at least one column")
	}
	t := table{header: slices.Clone(header), cells: make([]any, 0, len(rows)*len(header))}
	for i, row := range rows {
		if len(row) != len(header) {
			return failuref("row %d of the table has %d values, but there are %d columns", i+1, len(row), len(header))
		}
		for _, value := range row {
			t.cells = append(t.cells, basic(value))
		}
	}
	return Figure{body: t}
}

type table struct {
	header []string
	cells  []any // row after row, as basic returns them
}

func (t table) rows() int       { return len(t.cells) / len(t.header) }
func (t table) row(i int) []any { return t.cells[i*len(t.header) : (i+1)*len(t.header)] }

// excerpt is the part of a table that is shown.
type excerpt struct {
	rows    [][]string // the header first
	numeric []bool     // by column
	note    string     // what was left out
}

func (t table) excerpt() excerpt {
	const most, head, tail, mostColumns = 40, 20, 5, 30
	n, shown := t.rows(), min(len(t.header), mostColumns)
	e := excerpt{rows: [][]string{t.header[:shown]}, numeric: make([]bool, shown)}
	values := make([][]any, shown) // by column
	for i := 0; i < n; i++ {
		if n > most && i == head {
			i = n - tail
		}
		e.rows = append(e.rows, make([]string, shown))
		for j, value := range t.row(i)[:shown] {
			values[j] = append(values[j], value)
			switch value.(type) {
			case float64, int64, uint64, complex128, Percent:
				e.numeric[j] = true
			}
		}
	}
	for j, column := range values {
		for i, text := range formatColumn(column) {
			e.rows[i+1][j] = shorten(text, 300)
		}
	}
	if n > most {
		e.rows = slices.Insert(e.rows, 1+head, slices.Repeat([]string{"…"}, shown))
	}
	if n > most || shown < len(t.header) {
		e.note = fmt.Sprintf("Part of %s rows × %s columns. CSV and JSON files hold them all.", Format(n), Format(len(t.header)))
	} else if n == 0 {
		e.note = "No rows."
	}
	return e
}

func (t table) describe() string {
	return shorten(fmt.Sprintf("Table of %s rows: %s", Format(t.rows()), strings.Join(t.header, ", ")), 300)
}

// columns returns how many columns of a terminal text takes.
func columns(text string) (n int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n += 2
		} else if !unicode.Is(unicode.Mn, r) {
			n++
		}
	}
	return n
}

func (t table) plain() string {
	e := t.excerpt()
	widths := make([]int, len(e.numeric))
	for _, row := range e.rows {
		for j, text := range row {
			widths[j] = max(widths[j], columns(text))
		}
	}
	var lines []string
	for _, row := range e.rows {
		line := ""
		for j, text := range row {
			if gap := strings.Repeat(" ", widths[j]-columns(text)); e.numeric[j] {
				line += "  " + gap + printable(text)
			} else {
				line += "  " + printable(text) + gap
			}
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return joinFilled("\n  ", strings.Join(lines, "\n"), e.note)
}

const tableStyle = "border-collapse:collapse;margin:4px 0;font-size:inherit;table-layout:auto;width:auto"

func (t table) html(out *page, f Figure) {
	e := t.excerpt()
	f.caption = joinFilled(" ", e.note, f.caption)
	out.titled(f, func() {
		out.WriteString(`<div style="overflow-x:auto"><table style="` + tableStyle + `"><thead>`)
		for i, row := range e.rows {
			out.WriteString(`<tr>`)
			for j, text := range row {
				tag, style := "td", "padding:2px 8px;text-align:left"
				if e.numeric[j] {
					style = "padding:2px 8px;text-align:right"
				}
				if i == 0 {
					tag, style = "th", style+";border-bottom:1px solid #888"
				} else if len(text) <= 25 { // a date or a complex number is one word
					style += ";white-space:nowrap"
				}
				out.printf(`<%s style="%s">%s</%[1]s>`, tag, style, escape(text))
			}
			if out.WriteString(`</tr>`); i == 0 {
				out.WriteString(`</thead><tbody>`)
			}
		}
		out.WriteString(`</tbody></table></div>`)
	})
}

const rowHeight, cellPad = 19, 8

func (e excerpt) widths() []float64 {
	widths := make([]float64, len(e.numeric))
	for i, row := range e.rows {
		for j, text := range row {
			widths[j] = max(widths[j], min(textStyle{bold: i == 0}.width(text), proseWidth)+2*cellPad)
		}
	}
	return widths
}

func (t table) size(float64) (w, h float64) {
	e := t.excerpt()
	w, h = max(spread(e.widths(), 0), captionStyle.width(e.note), 240), float64(len(e.rows))*rowHeight
	if e.note != "" {
		h += rowHeight
	}
	return w + 2*pad, h + 2*pad
}

// draw sets the table as journals do, with three rules.
func (t table) draw(p *pen, b box) {
	e, b := t.excerpt(), b.inset(pad, pad, pad, pad)
	widths := e.widths()
	natural, height := t.size(0)
	zoom := min(1, b.w/(natural-2*pad), b.h/(height-2*pad))
	step := zoom * rowHeight
	x := b.x
	for j, w := range widths {
		for i, row := range e.rows {
			style, at := textStyle{size: 12 * zoom, bold: i == 0}, point{x + zoom*cellPad, b.y + (float64(i)+0.5)*step}
			if e.numeric[j] {
				style.anchor, at.x = 1, x+zoom*(w-cellPad)
			}
			p.text(at, style.fit(row[j], zoom*(w-cellPad)), style)
		}
		x += zoom * w
	}
	end := b.y + float64(len(e.rows))*step
	for _, y := range []float64{b.y, b.y + step, end} {
		p.stroke(axisLine, []point{{b.x, y}, {x, y}})
	}
	p.text(point{b.x, end + step/2}, e.note, textStyle{size: 11 * zoom, color: muted})
}
