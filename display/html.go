package display

import (
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"math"
	"strings"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

// markup is content with an HTML form other than its picture. f is the figure
// that holds it. Styles must be inline: untrusted notebooks drop style sheets.
type markup interface {
	html(out *page, f Figure)
}

// page collects the HTML of one notebook output or one file.
type page struct {
	strings.Builder
	standalone bool        // it is a file, not an output
	fleeting   bool        // it is soon replaced, so speed counts for more than size
	hasECharts bool        // the file already carries the library
	area       float64     // of the pictures that share the size of an output
	last       *canvas.Pen // the picture that was written last
	ids        int         // how many it has given out
	times      []float64   // within [Linked], where the slider's frames lie on the charts
}

func (out *page) printf(format string, args ...any) { fmt.Fprintf(out, format, args...) }

// escape makes a user's text safe in an element or a quoted attribute. Jupyter
// would typeset what lies between dollar signs, but not within [literal].
func escape(text string) string { return html.EscapeString(words.Printable(text)) }

const literal = `class="tnkit tex2jax_ignore mathjax_ignore"`

func (out *page) figure(f Figure) {
	f = f.settled()
	switch body := f.body.(type) {
	case nil:
	case markup:
		body.html(out, f)
	default:
		out.picture(f)
	}
}

// variant is a figure at the size at which it shows under a CSS media query.
type variant struct {
	Figure
	media string // empty for the figure as it is
}

// phoneWidth is what the margins of a page leave of a screen of 390 pixels.
const phoneWidth = 358

// variants returns the figure and, in a file, the figure laid out anew for a
// phone, and any screen on which its text would otherwise shrink by more than a fifth.
func (out *page) variants(f Figure) []variant {
	const leastScale, margins = 0.8, 32
	w, h := f.extent()
	_, animated := f.body.(animation) // a second set of frames would double its size
	if !out.standalone || w <= phoneWidth || animated {
		return []variant{{f, ""}}
	}
	narrow := f
	narrow.width, narrow.height, narrow.indent = phoneWidth, 0, [4]float64{}
	if _, isChart := f.body.(*chart); isChart && f.height != 0 {
		_, natural := narrow.extent()
		narrow.height = min(natural, h+canvas.TitleStyle.Leading()) // its title or legend may take a line more
	}
	media := fmt.Sprintf("screen and (max-width:%.0fpx)", max(leastScale*w, phoneWidth)+margins)
	return []variant{{f, ""}, {narrow, media}}
}

// picture writes the figure as an image, which shows even where a notebook is
// not trusted: inline SVG does not.
func (out *page) picture(f Figure) {
	description, variants := f.description(), out.variants(f)
	if len(variants) > 1 {
		p := variants[1].record()
		out.printf(`<picture><source media="%s" width="%.0f" srcset="%s">`,
			variants[1].media, p.W, out.source(p, description))
		defer out.WriteString(`</picture>`)
	}
	out.last = f.record()
	out.printf(`<img src="%s" alt="%s" width="%.0f" style="max-width:100%%;height:auto;vertical-align:top;margin:0">`,
		out.source(out.last, description), escape(description), out.last.W)
}

// allowance returns the bytes that a picture may take, and as many its script,
// if a notebook output is to stay under a megabyte. Panels share them by area.
func (out *page) allowance(w, h float64) int {
	const whole, least = 340_000, 20_000
	share := 1.0
	if out.area > 0 {
		share = min(1, w*h/out.area)
	}
	return max(least, int(whole*share))
}

// source returns the drawing as a data URL: SVG, or PNG where that is much smaller.
func (out *page) source(p *canvas.Pen, description string) string {
	allowed := out.allowance(p.W, p.H)
	if p.Weight() > canvas.Heavy {
		return canvas.DataURL("image/png", p.Preview(2, allowed))
	}
	large := 40 << 10 // bytes of SVG from which it is worth the time to try a PNG
	if out.standalone || out.fleeting {
		large *= 10
	}
	svg := p.SVG(description)
	if len(svg) > large {
		if png := p.Preview(2, allowed); 3*len(png) < 2*len(svg) || len(svg) > allowed {
			return canvas.DataURL("image/png", png)
		}
	}
	return canvas.DataURL("image/svg+xml", svg)
}

// titled writes the title, the lead and the caption of f as text around what body writes.
func (out *page) titled(f Figure, body func()) {
	out.WriteString(`<div style="margin:2px 0 8px 0">`)
	if title := words.JoinFilled("  ", f.letter, f.title); title != "" {
		out.printf(`<div style="font-weight:bold;font-size:1.1em;margin:4px 0">%s</div>`, escape(title))
	}
	if f.lead != "" {
		out.printf(`<div class="tnkit-lead" style="font-size:1.1em;max-width:54em;margin:4px 0 8px 0">%s</div>`,
			escape(f.lead))
	}
	body()
	if f.caption != "" {
		out.printf(`<div style="font-size:0.9em;max-width:60em;margin:4px 0">%s</div>`, escape(f.caption))
	}
	out.WriteString(`</div>`)
}

func (g grid) html(out *page, f Figure) {
	if g.role == reportRole {
		out.report(f, g.cells)
		return
	}
	if g.times != nil {
		outer := out.times
		out.times = g.times
		out.WriteString(`<div class="tnkit-linked">`)
		defer func() {
			out.times = outer
			out.WriteString(`</div>`)
		}()
	}
	w, _ := f.extent()
	boxes := g.boxes(canvas.Rect(0, 0, w, f.place().H))
	out.titled(f, func() {
		for i, cell := range g.aligned(boxes) {
			if i%g.columns == 0 {
				out.WriteString(`<div>`)
			}
			if g.columns == 1 {
				cell.width = cmp.Or(f.width, cell.width)
				if f.height != 0 {
					cell.height = boxes[i].H
				}
				out.figure(cell)
			} else {
				cell.width, cell.height = boxes[i].W, boxes[i].H
				out.panel(cell, w, g.holds(isText))
			}
			if (i+1)%g.columns == 0 || i == len(g.cells)-1 {
				out.WriteString(`</div>`)
			}
		}
	})
}

// panel writes a figure of a row of that width. Pictures shrink a little before
// they wrap, unless the row has text.
func (out *page) panel(f Figure, rowWidth float64, withText bool) {
	const leastScale = 0.7
	style := "max-width:100%;margin-right:16px"
	if !withText {
		style = fmt.Sprintf("width:%.1f%%;min-width:%.0fpx;max-width:%.0fpx",
			math.Floor(1000*f.width/rowWidth)/10, leastScale*f.width, f.width)
	}
	out.printf(`<div class="tnkit-panel" style="display:inline-block;vertical-align:top;%s">`, style)
	out.figure(f)
	out.WriteString(`</div>`)
}

// fragment returns the figure as the HTML of a notebook output.
func (f Figure) fragment() string { return f.output().String() }

func (f Figure) output() *page {
	out := &page{area: f.pictureArea()}
	out.WriteString(`<div ` + literal + `>`)
	out.figure(f)
	out.WriteString(`</div>`)
	return out
}

// pictureArea returns the square pixels of the figure that are not text.
func (f Figure) pictureArea() (area float64) {
	if !f.holds(isText) {
		w, h := f.extent()
		return w * h
	}
	if g, ok := f.body.(grid); ok {
		for _, cell := range g.cells {
			area += cell.pictureArea()
		}
	}
	return area
}

//go:embed page.css
var pageCSS string

// document returns the figure as an HTML file.
func (f Figure) document() string {
	out := page{standalone: true}
	out.printf(`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>%s</title>
<link rel="icon" href="data:,">
<style>
%s</style>
</head>
<body>
<main>
`, escape(cmp.Or(f.firstTitle(), f.firstDescription())), pageCSS)
	out.figure(f)
	out.WriteString("\n</main>\n</body>\n</html>\n")
	return out.String()
}

// firstTitle returns the title of the figure or, if it has none, that of its first panel with one.
func (f Figure) firstTitle() string {
	g, _ := f.body.(grid)
	for i := 0; f.title == "" && i < len(g.cells); i++ {
		f.title = g.cells[i].firstTitle()
	}
	return f.title
}

// firstDescription returns a short description of the figure's first panel.
func (f Figure) firstDescription() string {
	if g, ok := f.body.(grid); ok && f.alt == "" {
		return g.cells[0].firstDescription()
	}
	return cmp.Or(words.Shorten(f.description(), 80), "Figure")
}
