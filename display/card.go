package display

import (
	"slices"
	"strings"
)

// Fact is a line of a card. Its value is written by [Format].
type Fact struct {
	Name  string
	Value any
}

// Card summarises a result: its facts, the doubts that a reader should know of,
// and its main figures and tables. Pictures that follow each other share rows
// where they fit.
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
	proseWidth = 640
	doubtLabel = "Caution: "
)

var bodyStyle = textStyle{down: 1}

// flow draws the facts from the top left of b and returns their height.
func (c facts) flow(p *pen, b box) float64 {
	x, y, width := b.x+pad, b.y+pad, min(b.w, proseWidth+200)-2*pad
	indent := min(bodyStyle.widest(c.names), width/2)
	for i, name := range c.names {
		lines := bodyStyle.wrap(c.values[i], width-indent-16, 8)
		p.text(point{x, y}, bodyStyle.fit(name, indent), textStyle{color: muted, down: 1})
		p.lines(point{x + indent + 16, y}, lines, bodyStyle)
		y += float64(max(1, len(lines)))*bodyStyle.leading() + 1
	}
	for _, doubt := range c.doubts {
		lines := bodyStyle.wrap(doubtLabel+doubt, width-10, 12)
		height := float64(len(lines)) * bodyStyle.leading()
		p.fill(Orange, box{x, y + 2, 3, height}.outline())
		p.lines(point{x + 10, y + 6}, lines, bodyStyle)
		y += height + 6
	}
	return y - b.y + 2
}

func (c facts) size(width float64) (w, h float64) {
	if width == 0 {
		if width = proseWidth; len(c.doubts) == 0 {
			width = min(max(width/2, 2*max(bodyStyle.widest(c.names), bodyStyle.widest(c.values))+4*pad), width)
		}
	}
	return width, c.flow(new(pen), box{w: width})
}

func (c facts) draw(p *pen, b box) { c.flow(p, b) }
func (c facts) describe() string   { return "Summary" }

func (c facts) plain() string {
	var lines []string
	width := 0
	for _, name := range c.names {
		width = max(width, columns(name))
	}
	for i, name := range c.names {
		lines = append(lines, "  "+printable(name)+strings.Repeat(" ", width-columns(name)+2)+printable(c.values[i]))
	}
	for _, doubt := range c.doubts {
		lines = append(lines, "  "+doubtLabel+printable(doubt))
	}
	return strings.Join(lines, "\n")
}

func (c facts) html(out *page, _ Figure) {
	const cell = `text-align:left;vertical-align:top;padding:1px 16px 1px 0;border:none`
	out.WriteString(`<table style="` + tableStyle + `">`)
	for i, name := range c.names {
		out.printf(`<tr style="background:transparent"><th style="%[1]s">%[2]s</th><td style="%[1]s">%[3]s</td></tr>`,
			cell, escape(name), escape(c.values[i]))
	}
	out.WriteString(`</table>`)
	for _, doubt := range c.doubts {
		out.printf(`<div style="border-left:4px solid %s;padding:2px 8px;margin:6px 0;max-width:60em"><b>%s</b>%s</div>`,
			hex(Orange), doubtLabel, escape(doubt))
	}
}

// Text returns a paragraph of plain text. It keeps its line breaks, and is cut
// after 100,000 characters.
func Text(text string) Figure { return Figure{body: prose{text: shorten(text, mostText)}} }

const mostText = 100_000

type prose struct {
	text  string
	fixed bool // its columns line up in a fixed-width font
}

func (c prose) lines(width float64) []string { return bodyStyle.wrap(c.text, width-2*pad, 200) }

func (c prose) size(width float64) (w, h float64) {
	if width == 0 {
		width = max(proseWidth/2, bodyStyle.widest(c.lines(proseWidth))+2*pad+1)
	}
	return width, float64(len(c.lines(width)))*bodyStyle.leading() + 1.5*pad
}

func (c prose) draw(p *pen, b box) { p.lines(point{b.x + pad, b.y + pad}, c.lines(b.w), bodyStyle) }
func (c prose) describe() string   { return shorten(c.text, 200) }

func (c prose) plain() string {
	lines := strings.Split(c.text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

func (c prose) html(out *page, f Figure) {
	lines := strings.Split(c.text, "\n")
	for i, line := range lines {
		lines[i] = escape(line)
	}
	out.titled(f, func() {
		if c.fixed {
			out.printf(`<pre>%s</pre>`, strings.Join(lines, "\n"))
		} else {
			out.printf(`<div style="max-width:60em">%s</div>`, strings.Join(lines, "<br>"))
		}
	})
}
