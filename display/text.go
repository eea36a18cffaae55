package display

import (
	"strings"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Text returns a paragraph of plain text. It keeps its line breaks, and is cut
// after 100,000 characters.
func Text(text string) Figure { return Figure{body: prose{text: words.Shorten(text, mostText)}} }

const mostText = 100_000

type prose struct {
	text  string
	fixed bool // its columns line up in a fixed-width font

}

func (c prose) lines(width float64) []string { return bodyStyle.Wrap(c.text, width-2*canvas.Pad, 200) }

func (c prose) size(width float64) (w, h float64) {
	if width == 0 {
		width = max(proseWidth/2, bodyStyle.Widest(c.lines(proseWidth))+2*canvas.Pad+1)
	}
	return width, float64(len(c.lines(width)))*bodyStyle.Leading() + 1.5*canvas.Pad
}

func (c prose) draw(p *canvas.Pen, b canvas.Box) {
	p.Lines(canvas.Pt(b.X+canvas.Pad, b.Y+canvas.Pad), c.lines(b.W), bodyStyle)
}

func (c prose) describe() string { return words.Shorten(c.text, 200) }

func (c prose) plain() string {
	lines := strings.Split(c.text, "\n")
	for i, line := range lines {
		lines[i] = words.Printable(line)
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
			out.printf(`<pre style="overflow-x:auto">%s</pre>`, strings.Join(lines, "\n"))
		} else {
			out.printf(`<div style="max-width:60em">%s</div>`, strings.Join(lines, "<br>"))
		}
	})
}
