package display

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	stdfont "golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
)

// typeface is a font at a size in pixels.
type typeface = font.Face

// Liberation Sans has the metrics of Arial and Helvetica, so an SVG file is laid
// out correctly with whichever of them a viewer has.
var (
	regularFont = sync.OnceValue(func() *opentype.Font { return parseFont(liberationsansregular.TTF) })
	boldFont    = sync.OnceValue(func() *opentype.Font { return parseFont(liberationsansbold.TTF) })
)

func parseFont(ttf []byte) *opentype.Font {
	f, err := opentype.Parse(ttf)
	if err != nil {
		panic(err) // the font is compiled in
	}
	return f
}

// textStyle says how text looks and where it lies from its point. The zero
// value is 12 pixels of ink, to the right of the point and centred on its height.
type textStyle struct {
	size   float64
	color  color.Color
	bold   bool
	anchor float64 // which part is at the point: 0 the left end, 0.5 the middle, 1 the right end
	down   float64 // 1 hangs below the point, 0 is level with it, -1 stands on it
	angle  float64 // anticlockwise, in radians
}

func (s textStyle) face() typeface {
	f := font.Font{Typeface: "Liberation", Variant: "Sans", Size: font.Length(cmp.Or(s.size, 12))}
	if s.bold {
		f.Weight = stdfont.WeightBold
		return typeface{Font: f, Face: boldFont()}
	}
	return typeface{Font: f, Face: regularFont()}
}

func (s textStyle) leading() float64 { return math.Ceil(1.3 * cmp.Or(s.size, 12)) }

func (s textStyle) width(text string) (w float64) {
	for _, r := range s.runs(text) {
		w += r.width()
	}
	return w
}

// textRun is text of one size, raised by so many pixels.
type textRun struct {
	text string
	face typeface
	rise float64
}

// width allows a full square for each character that the font lacks, since the
// viewer of an SVG file takes it from another.
func (r textRun) width() float64 {
	text := textOp{typeface: r.face, text: r.text}.legible()
	return float64(r.face.Width(text)) + 0.4*float64(r.face.Font.Size)*float64(strings.Count(text, "□"))
}

// runs splits text at its superscripts and subscripts, which are set as small
// ordinary characters because fonts have only some of them.
func (s textStyle) runs(text string) (runs []textRun) {
	face := s.face()
	var run strings.Builder
	rise := 0.0
	end := func() {
		if r := (textRun{run.String(), face, rise * float64(face.Font.Size)}); r.text != "" {
			if rise != 0 {
				r.face.Font.Size *= 0.75
			}
			runs = append(runs, r)
		}
		run.Reset()
	}
	for _, r := range printable(text) {
		next := 0.0
		if i := slices.Index(scripts, r); i >= 0 {
			if r, next = scriptBases[i], 0.38; i >= superscripts {
				next = -0.18
			}
		}
		if next != rise {
			end()
			rise = next
		}
		run.WriteRune(r)
	}
	end()
	return runs
}

var (
	scripts     = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵀ" + "₀₁₂₃₄₅₆₇₈₉₋₊ᵢⱼₖₙₜ")
	scriptBases = []rune("0123456789−+nT" + "0123456789−+ijknt")
)

const superscripts = 14 // how many of scripts are raised

// widest returns the width of the longest text.
func (s textStyle) widest(texts []string) (w float64) {
	for _, t := range texts {
		w = max(w, s.width(t))
	}
	return w
}

// fit shortens text with an ellipsis until it is at most width wide.
func (s textStyle) fit(text string, width float64) string {
	text = shorten(text, max(1, int(width/2)))
	for n := len([]rune(text)); n > 1; n-- {
		w := s.width(text)
		if w <= width+0.01 {
			break
		}
		n = max(2, min(n, int(float64(n)*width/w)+2))
		text = shorten(text, n-1)
	}
	return text
}

// wrap breaks text into lines no wider than width, and ends with an ellipsis
// if it needs more than most of them.
func (s textStyle) wrap(text string, width float64, most int) []string {
	var lines []string
	for paragraph := range strings.Lines(shorten(text, 400*most)) {
		line := ""
		for word := range strings.FieldsSeq(paragraph) {
			longer := joinFilled(" ", line, word)
			if line != "" && s.width(longer) > width {
				lines, longer = append(lines, line), word
			}
			line = longer
		}
		lines = append(lines, line)
	}
	if len(lines) > most {
		lines = append(lines[:most-1], lines[most-1]+" …")
	}
	for i, line := range lines {
		lines[i] = s.fit(line, width)
	}
	return lines
}

// text draws one line of text.
func (p *pen) text(at point, text string, s textStyle) {
	const capHeight = 0.72
	along, below := -s.anchor*s.width(text), (1+s.down)/2*capHeight*cmp.Or(s.size, 12)
	sin, cos := math.Sincos(s.angle)
	runs := s.runs(text)
	if len(runs) > 1 {
		s.anchor = 0
	}
	for _, r := range runs {
		start := point{at.x + along*cos + (below-r.rise)*sin, at.y - along*sin + (below-r.rise)*cos}
		p.ops = append(p.ops, textOp{r.face, cmp.Or(s.color, ink), start, s.angle, s.anchor, r.text})
		along += r.width()
	}
}

// lines draws lines of text, each below the one before.
func (p *pen) lines(at point, lines []string, s textStyle) {
	for i, line := range lines {
		p.text(point{at.x, at.y + float64(i)*s.leading()}, line, s)
	}
}

// printable replaces what would break a line, an XML file or a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, text)
}

// shorten cuts text to most characters, the last of them an ellipsis.
func shorten(text string, most int) string {
	n, cut := 0, 0
	for i := range text {
		if n++; n == most {
			cut = i
		} else if n > most {
			return text[:cut] + "…"
		}
	}
	return text
}

// joinFilled joins the parts that are not empty.
func joinFilled(separator string, parts ...string) string {
	filled := make([]string, 0, len(parts))
	for _, part := range parts {
		if part != "" {
			filled = append(filled, part)
		}
	}
	return strings.Join(filled, separator)
}

// legible returns the text with a box for each character that its font lacks,
// which would otherwise vanish from PNG and PDF files without a trace.
func (o textOp) legible() string {
	return strings.Map(func(r rune) rune {
		if glyph, _ := o.Face.GlyphIndex(nil, r); glyph == 0 || r > 0xFFFF {
			return cmp.Or(lookalikes[r], '□')
		}
		return r
	}, o.text)
}

var lookalikes = map[rune]rune{'⟨': '‹', '⟩': '›', '∈': 'ϵ', '∥': '‖', '∣': '|', '⋅': '·', '∗': '*', '∼': '~', '⇄': '↔', '⇒': '→'}
