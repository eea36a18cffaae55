package display

import (
	"cmp"
	"fmt"
	"strings"
)

// Figure is a picture, a table, a card or an arrangement of them. Its methods
// return changed copies. The zero Figure is empty, and layouts leave it out.
type Figure struct {
	body          content
	err           error
	title         string
	caption       string
	alt           string
	letter        string  // the panel letter that a layout gave it
	width, height float64 // zero for the natural size
	indent        sides   // added around the content, to line it up with other panels
	interactive   bool
	lettered      bool
}

// content is what a figure holds below its title. It may also implement
// [markup], [plain] and [explorable].
type content interface {
	// size returns the natural size in pixels, given the width that the user
	// asked for, or zero.
	size(width float64) (w, h float64)
	// draw paints the content within b.
	draw(p *pen, b box)
	// describe says in a sentence what is shown, for readers who cannot see it.
	describe() string
}

// plain is content with a text form that says more than its description.
type plain interface{ plain() string }

// picture is content that is drawn by a function.
type picture struct {
	w, h  float64
	about string
	paint func(p *pen, b box)
}

func (c picture) size(float64) (w, h float64) { return c.w, c.h }
func (c picture) draw(p *pen, b box)          { c.paint(p, b) }
func (c picture) describe() string            { return c.about }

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
const minSide, maxSide = 80, 4000

// Size sets the width and height in pixels, each from 80 to 4,000, or 0 to keep
// the natural one. There are 96 pixels to the inch, and text keeps its size of
// 9 points: Size(324, 240) fills one column of a two-column paper.
func (f Figure) Size(width, height int) Figure {
	for _, side := range []int{width, height} {
		if side != 0 && (side < minSide || side > maxSide) {
			return failuref("a figure cannot measure %d × %d: each side takes %d to %d pixels, or 0 for its natural length",
				width, height, minSide, maxSide)
		}
	}
	f.width, f.height = float64(width), float64(height)
	return f
}

// Interactive adds hover and zoom, in notebooks and HTML files, to a chart, a
// heatmap, or all those of a layout. Where scripts do not run it stays a
// picture, as does a chart of more than 60 layers and a heatmap that is pooled
// or has more than about 10,000 cells other than zero.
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
		return "[" + printable(f.description()) + "]"
	}
	return joinFilled("\n", printable(f.title), body.plain(), printable(f.caption))
}

func (f Figure) description() string {
	if f.alt != "" || f.body == nil {
		return f.alt
	}
	return joinFilled(". ", strings.TrimSuffix(f.title, "."), f.body.describe())
}

var (
	titleStyle   = textStyle{size: 13, bold: true, down: 1}
	captionStyle = textStyle{size: 11, color: muted, down: 1}
)

// margins returns the lines of the title and the caption, and the height that each takes.
func (f Figure) margins(width float64) (title, caption []string, top, bottom float64) {
	title = titleStyle.wrap(f.title, width-2*pad-f.letterWidth(), 3)
	caption = captionStyle.wrap(f.caption, width-2*pad, 12)
	if n := len(title); n > 0 || f.letter != "" {
		top = pad + float64(max(n, 1))*titleStyle.leading()
	}
	if n := len(caption); n > 0 {
		bottom = pad + float64(n)*captionStyle.leading()
	}
	return title, caption, top, bottom
}

func (f Figure) letterWidth() float64 {
	if f.letter == "" {
		return 0
	}
	return titleStyle.width(f.letter) + 12
}

// extent returns the size of the whole figure.
func (f Figure) extent() (w, h float64) {
	if f.body == nil {
		return minSide, minSide
	}
	w, h = f.body.size(f.width)
	w = cmp.Or(f.width, w)
	_, _, top, bottom := f.margins(w)
	return w, cmp.Or(f.height, top+h+bottom)
}

// inner returns the place of the content of a figure that fills b.
func (f Figure) inner(b box) box {
	_, _, above, below := f.margins(b.w)
	return b.inset(f.indent[leftSide], above+f.indent[topSide], f.indent[rightSide], below+f.indent[bottomSide])
}

// draw paints the whole figure within b.
func (f Figure) draw(p *pen, b box) {
	if f.body == nil {
		return
	}
	f = f.settled()
	title, caption, _, bottom := f.margins(b.w)
	p.text(point{b.x + pad, b.y + pad}, f.letter, textStyle{size: 15, bold: true, down: 0.85})
	p.lines(point{b.x + pad + f.letterWidth(), b.y + pad + 1}, title, titleStyle)
	f.body.draw(p, f.inner(b))
	p.lines(point{b.x + pad, b.bottom() - bottom + 1}, caption, captionStyle)
}

// record draws the figure at its own size.
func (f Figure) record() *pen {
	w, h := f.extent()
	p := &pen{w: w, h: h}
	f.draw(p, box{0, 0, w, h})
	return p
}
