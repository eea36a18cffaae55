package display

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"strings"
)

// markup is content with an HTML form other than its picture. f is the figure
// that holds it. Styles must be inline: untrusted notebooks drop style sheets.
type markup interface {
	html(out *page, f Figure)
}

// page collects the HTML of one notebook output or one file.
type page struct {
	strings.Builder
	standalone bool    // it is a file, not an output
	fleeting   bool    // it is soon replaced, so speed counts for more than size
	hasECharts bool    // the file already carries the library
	area       float64 // of the pictures that share the size of an output
	last       *pen    // the picture that was written last
}

func (out *page) printf(format string, args ...any) { fmt.Fprintf(out, format, args...) }

// escape makes a user's text safe in an element or a quoted attribute. Jupyter
// would typeset what lies between dollar signs, but not within [literal].
func escape(text string) string { return html.EscapeString(printable(text)) }

const literal = `class="tnkit tex2jax_ignore mathjax_ignore"`

func (out *page) figure(f Figure) {
	f = f.settled()
	switch body := f.body.(type) {
	case nil:
	case markup:
		body.html(out, f)
	case explorable:
		if f.interactive {
			out.interactive(f, body)
		} else {
			out.picture(f)
		}
	default:
		out.picture(f)
	}
}

// picture writes the figure as an image, which shows even where a notebook is
// not trusted: inline SVG does not.
func (out *page) picture(f Figure) {
	p := f.record()
	out.last = p
	out.printf(`<img src="%s" alt="%s" width="%.0f" style="max-width:100%%;height:auto;vertical-align:top;margin:0">`,
		out.source(p, f.description()), escape(f.description()), p.w)
}

// allowance returns the bytes that a picture may take, and as many its script,
// if a notebook output is to stay under a megabyte. Panels share them by area.
func (out *page) allowance(w, h float64) int {
	share := 1.0
	if out.area > 0 {
		share = min(1, w*h/out.area)
	}
	return max(20_000, int(340_000*share))
}

// source returns the drawing as a data URL: SVG, or PNG where that is much smaller.
func (out *page) source(p *pen, description string) string {
	allowed := out.allowance(p.w, p.h)
	if p.weight() > heavy {
		return dataURL("image/png", p.preview(2, allowed))
	}
	svg := p.svg(description)
	if large := 40 << 10; len(svg) > large && !out.standalone && !out.fleeting || len(svg) > 10*large {
		if png := p.preview(2, allowed); 3*len(png) < 2*len(svg) || len(svg) > allowed {
			return dataURL("image/png", png)
		}
	}
	return dataURL("image/svg+xml", svg)
}

// titled writes the title and the caption of f as text around what body writes.
func (out *page) titled(f Figure, body func()) {
	out.WriteString(`<div style="margin:2px 0 8px 0">`)
	if title := joinFilled("  ", f.letter, f.title); title != "" {
		out.printf(`<div style="font-weight:bold;font-size:1.1em;margin:4px 0">%s</div>`, escape(title))
	}
	body()
	if f.caption != "" {
		out.printf(`<div style="font-size:0.9em;max-width:60em;margin:4px 0">%s</div>`, escape(f.caption))
	}
	out.WriteString(`</div>`)
}

func (g grid) html(out *page, f Figure) {
	w, h := f.extent()
	_, _, top, bottom := f.margins(w)
	boxes := g.boxes(box{0, 0, w, h - top - bottom})
	out.titled(f, func() {
		for i, cell := range g.aligned(boxes) {
			if i%g.columns == 0 {
				out.WriteString(`<div>`)
			}
			if g.columns == 1 {
				cell.width = cmp.Or(f.width, cell.width)
				if f.height != 0 {
					cell.height = boxes[i].h
				}
				out.figure(cell)
			} else {
				cell.width, cell.height = boxes[i].w, boxes[i].h
				style := "max-width:100%;margin-right:16px"
				if !g.holds(isText) { // pictures shrink a little before they wrap
					style = fmt.Sprintf("width:%.1f%%;min-width:%.0fpx;max-width:%.0fpx", math.Floor(1000*cell.width/w)/10, 0.7*cell.width, cell.width)
				}
				out.printf(`<div style="display:inline-block;vertical-align:top;%s">`, style)
				out.figure(cell)
				out.WriteString(`</div>`)
			}
			if (i+1)%g.columns == 0 || i == len(g.cells)-1 {
				out.WriteString(`</div>`)
			}
		}
	})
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
<style>body{font:14px/1.45 system-ui,Arial,sans-serif;color:#222;background:#fff;max-width:1100px;margin:2em auto;padding:0 1em}</style>
</head>
<body>
`, escape(cmp.Or(f.title, shorten(f.description(), 80), "Figure")))
	out.figure(f)
	out.WriteString("\n</body>\n</html>\n")
	return out.String()
}
