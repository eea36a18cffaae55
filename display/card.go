package display

import (
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Fact is a line of a card. Its value is written by [Format].
type Fact struct {
	Name  string
	Value any
}

// Card summarises a result: its facts, the doubts that a reader should know of,
// and its main figures and tables. Pictures that follow each other share rows
// where they fit. [Figure.Lead] puts the result's finding above the facts.
func Card(title string, list []Fact, doubts []string, figures ...Figure) Figure {
	head := facts{doubts: slices.Clone(doubts)}
	for _, fact := range list {
		head.names, head.values = append(head.names, fact.Name), append(head.values, Format(fact.Value))
	}
	const cardWidth = 1000
	parts := []Figure{{body: head}}
	var row []Figure
	used := 0.0
	for _, f := range figures {
		w, _ := f.extent()
		if f.holds(isText) {
			w = cardWidth
		}
		if used += w; used > cardWidth {
			parts, row, used = append(parts, Row(row...)), nil, w
		}
		row = append(row, f)
	}
	return Column(append(parts, Row(row...))...).Title(title)
}

// facts is the head of a card.
type facts struct{ names, values, doubts []string }

const (
	proseWidth = 640 // pixels, the natural width of a paragraph
	widestText = 840 // beyond this, lines are hard to follow
	doubtLabel = "Caution: "
)

var bodyStyle = canvas.TextStyle{Down: 1}

// flow draws the facts from the top left of b and returns their height.
func (c facts) flow(p *canvas.Pen, b canvas.Box) float64 {
	const columnGap, barIndent, mostLines = 16, 10, 40
	x, y, width := b.X+canvas.Pad, b.Y+canvas.Pad, min(b.W, widestText)-2*canvas.Pad
	indent := min(bodyStyle.Widest(c.names), width/2)
	for i, name := range c.names {
		names := bodyStyle.Wrap(name, indent, mostLines)
		values := bodyStyle.Wrap(c.values[i], width-indent-columnGap, mostLines)
		p.Lines(canvas.Pt(x, y), names, canvas.TextStyle{Color: canvas.Muted, Down: 1})
		p.Lines(canvas.Pt(x+indent+columnGap, y), values, bodyStyle)
		y += float64(max(1, len(names), len(values)))*bodyStyle.Leading() + 1
	}
	for _, doubt := range c.doubts {
		lines := bodyStyle.Wrap(doubtLabel+doubt, width-barIndent, mostLines)
		height := float64(len(lines)) * bodyStyle.Leading()
		p.Fill(Orange, canvas.Rect(x, y+2, 3, height).Outline())
		p.Lines(canvas.Pt(x+barIndent, y+6), lines, bodyStyle)
		y += height + 6
	}
	return y - b.Y + 2
}

func (c facts) size(width float64) (w, h float64) {
	if width == 0 {
		if width = proseWidth; len(c.doubts) == 0 {
			column := max(bodyStyle.Widest(c.names), bodyStyle.Widest(c.values))
			width = min(max(width/2, 2*column+4*canvas.Pad), width)
		}
	}
	return width, c.flow(new(canvas.Pen), canvas.Box{W: width})
}

func (c facts) draw(p *canvas.Pen, b canvas.Box) { c.flow(p, b) }
func (c facts) describe() string                 { return "Summary" }

func (c facts) plain() string {
	var lines []string
	width := 0
	for _, name := range c.names {
		width = max(width, words.Columns(name))
	}
	for i, name := range c.names {
		gap := strings.Repeat(" ", width-words.Columns(name)+2)
		lines = append(lines, "  "+words.Printable(name)+gap+words.Printable(c.values[i]))
	}
	for _, doubt := range c.doubts {
		lines = append(lines, "  "+doubtLabel+words.Printable(doubt))
	}
	return strings.Join(lines, "\n")
}

func (c facts) html(out *page, _ Figure) {
	const cell = `text-align:left;vertical-align:top;padding:1px 16px 1px 0;border:none;white-space:normal`
	const wrapped = `max-width:54em;overflow-wrap:anywhere` // a long path breaks too
	out.WriteString(`<table style="` + tableStyle + `">`)
	for i, name := range c.names {
		out.printf(`<tr style="background:transparent"><th style="%s">%s</th>`, cell, escape(name))
		out.printf(`<td style="%s;%s">%s</td></tr>`, cell, wrapped, escape(c.values[i]))
	}
	out.WriteString(`</table>`)
	for _, doubt := range c.doubts {
		out.printf(`<div style="border-left:4px solid %s;padding:2px 8px;margin:6px 0;%s"><b>%s</b>%s</div>`,
			canvas.Hex(Orange), wrapped, doubtLabel, escape(doubt))
	}
}
