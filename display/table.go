package display

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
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
	t.keys = t.header
	for i, row := range rows {
		if len(row) != len(header) {
			return failuref("row %d of the table has %d values, but there are %d columns", i+1, len(row), len(header))
		}
		for _, value := range row {
			t.cells = append(t.cells, words.Basic(value))
		}
	}
	return Figure{body: t}
}

// Keys names the columns of a table in its CSV and JSON files, so that those can
// have short, stable keys while people read headings in words.
func (f Figure) Keys(keys ...string) Figure {
	t, ok := f.body.(table)
	switch {
	case f.err != nil:
		return f
	case !ok:
		return failuref("only a table has keys")
	case len(keys) != len(t.header):
		return failuref("the table has %d columns but %d keys for them", len(t.header), len(keys))
	}
	t.keys = slices.Clone(keys)
	f.body = t
	return f
}

type table struct {
	header []string
	keys   []string // the names of the columns in CSV and JSON files
	cells  []any    // row after row, as basic returns them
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
			e.rows[i+1][j] = words.Shorten(text, 300)
		}
	}
	if n > most {
		e.rows = slices.Insert(e.rows, 1+head, slices.Repeat([]string{"…"}, shown))
	}
	if n > most || shown < len(t.header) {
		e.note = fmt.Sprintf("Part of %s rows × %s columns. CSV and JSON files hold them all.",
			Format(n), Format(len(t.header)))
	} else if n == 0 {
		e.note = "No rows."
	}
	return e
}

func (t table) describe() string {
	return words.Shorten(fmt.Sprintf("Table of %s rows: %s", Format(t.rows()), strings.Join(t.header, ", ")), 300)
}

func (t table) plain() string {
	e := t.excerpt()
	widths := make([]int, len(e.numeric))
	for _, row := range e.rows {
		for j, text := range row {
			widths[j] = max(widths[j], words.Columns(text))
		}
	}
	var lines []string
	for _, row := range e.rows {
		line := ""
		for j, text := range row {
			if gap := strings.Repeat(" ", widths[j]-words.Columns(text)); e.numeric[j] {
				line += "  " + gap + words.Printable(text)
			} else {
				line += "  " + words.Printable(text) + gap
			}
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return words.JoinFilled("\n  ", strings.Join(lines, "\n"), e.note)
}

const tableStyle = "border-collapse:collapse;margin:4px 0;font-size:inherit;table-layout:auto;width:auto"

func (t table) html(out *page, f Figure) {
	e := t.excerpt()
	f.caption = words.JoinFilled(" ", e.note, f.caption)
	out.titled(f, func() {
		out.WriteString(`<div class="tnkit-table" style="overflow-x:auto"><table style="` + tableStyle + `"><thead>`)
		for i, row := range e.rows {
			out.WriteString(`<tr>`)
			for j, text := range row {
				tag, style := "td", "padding:2px 8px;text-align:left"
				if e.numeric[j] {
					style = "padding:2px 8px;text-align:right"
				}
				if i == 0 {
					tag, style = "th", style+";vertical-align:bottom;border-bottom:1px solid #888"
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
			widths[j] = max(widths[j], min(canvas.TextStyle{Bold: i == 0}.Width(text), proseWidth)+2*cellPad)
		}
	}
	return widths
}

func (t table) size(float64) (w, h float64) {
	e := t.excerpt()
	w, h = max(spread(e.widths(), 0), canvas.CaptionStyle.Width(e.note), 240), float64(len(e.rows))*rowHeight
	if e.note != "" {
		h += rowHeight
	}
	return w + 2*canvas.Pad, h + 2*canvas.Pad
}

// draw sets the table as journals do, with three rules.
func (t table) draw(p *canvas.Pen, b canvas.Box) {
	e, b := t.excerpt(), b.Inset(canvas.Pad, canvas.Pad, canvas.Pad, canvas.Pad)
	widths := e.widths()
	natural, height := t.size(0)
	zoom := min(1, b.W/(natural-2*canvas.Pad), b.H/(height-2*canvas.Pad))
	step := zoom * rowHeight
	x := b.X
	for j, w := range widths {
		for i, row := range e.rows {
			style := canvas.TextStyle{Size: 12 * zoom, Bold: i == 0}
			at := canvas.Pt(x+zoom*cellPad, b.Y+(float64(i)+0.5)*step)
			if e.numeric[j] {
				style.Anchor, at.X = 1, x+zoom*(w-cellPad)
			}
			p.Text(at, style.Fit(row[j], zoom*(w-cellPad)), style)
		}
		x += zoom * w
	}
	end := b.Y + float64(len(e.rows))*step
	for _, y := range []float64{b.Y, b.Y + step, end} {
		p.Stroke(canvas.AxisLine, []canvas.Point{canvas.Pt(b.X, y), canvas.Pt(x, y)})
	}
	p.Text(canvas.Pt(b.X, end+step/2), e.note, canvas.TextStyle{Size: 11 * zoom, Color: canvas.Muted})
}
