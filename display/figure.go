package display

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Figure is a picture, a table, a card or an arrangement of them. Its methods
// return changed copies. The zero Figure is empty, and layouts leave it out.
type Figure struct {
	body          content
	err           error
	title         string
	lead          string
	caption       string
	alt           string
	letter        string     // the panel letter that a layout gave it
	width, height float64    // zero for the natural size
	indent        axes.Sides // added around the content, to line it up with other panels
	dpi           float64    // zero for the usual resolution
	interactive   bool
	lettered      bool
}

// content is what a figure holds below its title. It may also implement
// [markup] and [plain].
type content interface {
	// size returns the natural size in pixels, given the width that the user
	// asked for, or zero.
	size(width float64) (w, h float64)
	// draw paints the content within b.
	draw(p *canvas.Pen, b canvas.Box)
	// describe says in a sentence what is shown, for readers who cannot see it.
	describe() string
}

// plain is content with a text form that says more than its description.
type plain interface{ plain() string }

// picture is content that is drawn by a function.
type picture struct {
	w, h  float64
	about string
	paint func(p *canvas.Pen, b canvas.Box)
}

func (c picture) size(float64) (w, h float64)      { return c.w, c.h }
func (c picture) draw(p *canvas.Pen, b canvas.Box) { c.paint(p, b) }
func (c picture) describe() string                 { return c.about }

// Failure returns a figure that stands for one that could not be made.
func Failure(err error) Figure { return Figure{err: err} }

func failuref(format string, args ...any) Figure { return Failure(fmt.Errorf(format, args...)) }

// Err returns the reason why the figure, or a part of it, could not be made.
func (f Figure) Err() error { return f.err }

// Title sets the heading. An empty one removes it.
func (f Figure) Title(title string) Figure {
	f.title = title
	return f
}

// Lead sets a sentence below the title, such as the finding that opens a card.
func (f Figure) Lead(sentence string) Figure {
	f.lead = sentence
	return f
}

// Caption sets a note in small print below the figure.
func (f Figure) Caption(caption string) Figure {
	f.caption = caption
	return f
}

// Alt replaces the description that screen readers get.
func (f Figure) Alt(description string) Figure {
	f.alt = description
	return f
}

// The bounds of [Figure.Size], in pixels.
const minSide, maxSide = 80, canvas.MaxSide

// Size sets the width and height in pixels, each from 80 to 4,000, or 0 to keep
// the natural one. There are 96 pixels to the inch, and text keeps its size of
// 9 points: Size(324, 240) fills one column of a two-column paper.
func (f Figure) Size(width, height int) Figure {
	for _, side := range []int{width, height} {
		if side != 0 && (side < minSide || side > maxSide) {
			return failuref("a figure cannot measure %d × %d: each side takes %d to %d pixels, "+
				"or 0 for its natural length", width, height, minSide, maxSide)
		}
	}
	f.width, f.height = float64(width), float64(height)
	return f
}

// Interactive adds hover and zoom, in notebooks and HTML files, to a chart, a
// heatmap, or each of those in a layout or a card. On a drawing or a player,
// hovering names the nodes. Where scripts do not run the figure
// stays a picture, as does a chart of more than 60 layers and a heatmap with more
// than 15,000 filled cells.
func (f Figure) Interactive() Figure {
	f.interactive = true
	return f
}

// Lettered marks the panels of a layout A, B, C and so on, in reading order.
func (f Figure) Lettered() Figure {
	f.lettered = true
	return f
}

// String returns the figure as plain text: cards and tables in full, and a
// one-line description of a picture.
func (f Figure) String() string {
	if f.err != nil {
		return "error: " + f.err.Error()
	}
	if f.body == nil {
		return ""
	}
	body, ok := f.body.(plain)
	if !ok {
		return "[" + words.Printable(f.description()) + "]"
	}
	return words.JoinFilled("\n", words.Printable(f.title), words.Printable(f.lead),
		body.plain(), words.Printable(f.caption))
}

func (f Figure) description() string {
	if f.alt != "" || f.body == nil {
		return f.alt
	}
	return words.JoinFilled(". ", strings.TrimSuffix(f.title, "."), strings.TrimSuffix(f.lead, "."),
		f.body.describe())
}

// margins are the lines of text around a figure's content, and the height that they take.
type margins struct {
	title, lead, caption []string
	top, bottom          float64
}

var (
	leadStyle   = canvas.TextStyle{Size: 13, Down: 1}
	letterStyle = canvas.TextStyle{Size: 15, Bold: true, Down: 0.85}
)

func (f Figure) margins(width float64) (m margins) {
	const mostTitleLines, mostLines = 3, 12
	width -= 2 * canvas.Pad
	m.title = canvas.TitleStyle.Wrap(f.title, width-f.letterWidth(), mostTitleLines)
	m.lead = leadStyle.Wrap(f.lead, min(width, widestText), mostLines)
	m.caption = canvas.CaptionStyle.Wrap(f.caption, width, mostLines)
	if n := len(m.title); n > 0 || f.letter != "" {
		m.top = canvas.Pad + float64(max(n, 1))*canvas.TitleStyle.Leading()
	}
	if n := len(m.lead); n > 0 {
		m.top += canvas.Pad + float64(n)*leadStyle.Leading()
	}
	if n := len(m.caption); n > 0 {
		m.bottom = canvas.Pad + float64(n)*canvas.CaptionStyle.Leading()
	}
	return m
}

func (f Figure) letterWidth() float64 {
	if f.letter == "" {
		return 0
	}
	return canvas.TitleStyle.Width(f.letter) + 12
}

// extent returns the size of the whole figure.
func (f Figure) extent() (w, h float64) {
	if f.body == nil {
		return minSide, minSide
	}
	w, h = f.body.size(f.width)
	w = cmp.Or(f.width, w)
	m := f.margins(w)
	return w, cmp.Or(f.height, m.top+h+m.bottom)
}

// inner returns the place of the content of a figure that fills b.
func (f Figure) inner(b canvas.Box) canvas.Box {
	m, in := f.margins(b.W), f.indent
	return b.Inset(in[axes.Left], m.top+in[axes.Top], in[axes.Right], m.bottom+in[axes.Bottom])
}

// place returns where the content lies in the figure's own picture.
func (f Figure) place() canvas.Box {
	w, h := f.extent()
	return f.inner(canvas.Rect(0, 0, w, h))
}

// draw paints the whole figure within b.
func (f Figure) draw(p *canvas.Pen, b canvas.Box) {
	if f.body == nil {
		return
	}
	f = f.settled()
	m, left, top := f.margins(b.W), b.X+canvas.Pad, b.Y+canvas.Pad
	p.Text(canvas.Pt(left, top), f.letter, letterStyle)
	p.Lines(canvas.Pt(left+f.letterWidth(), top+1), m.title, canvas.TitleStyle)
	p.Lines(canvas.Pt(left, b.Y+m.top-float64(len(m.lead))*leadStyle.Leading()), m.lead, leadStyle)
	f.body.draw(p, f.inner(b))
	p.Lines(canvas.Pt(left, b.Bottom()-m.bottom+1), m.caption, canvas.CaptionStyle)
}

// record draws the figure at its own size.
func (f Figure) record() *canvas.Pen {
	w, h := f.extent()
	p := &canvas.Pen{W: w, H: h}
	f.draw(p, canvas.Rect(0, 0, w, h))
	return p
}
