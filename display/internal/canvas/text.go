package canvas

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	stdfont "golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"

	"github.com/tnkit/tnkit/display/internal/words"
)

// Typeface is a font at a size in pixels.
type Typeface = font.Face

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

// TextStyle says how text looks and where it lies from its point. The zero
// value is 12 pixels of ink, to the right of the point and centred on its height.
type TextStyle struct {
	Size   float64
	Color  color.Color
	Bold   bool
	Anchor float64 // which part is at the point: 0 the left end, 0.5 the middle, 1 the right end
	Down   float64 // 1 hangs below the point, 0 is level with it, -1 stands on it
	Angle  float64 // anticlockwise, in radians
}

func (s TextStyle) face() Typeface {
	f := font.Font{Typeface: "Liberation", Variant: "Sans", Size: font.Length(cmp.Or(s.Size, 12))}
	if s.Bold {
		f.Weight = stdfont.WeightBold
		return Typeface{Font: f, Face: boldFont()}
	}
	return Typeface{Font: f, Face: regularFont()}
}

// Leading returns the distance from one line to the next.
func (s TextStyle) Leading() float64 { return math.Ceil(1.3 * cmp.Or(s.Size, 12)) }

// Width returns that of one line of text.
func (s TextStyle) Width(text string) (w float64) {
	for _, r := range runs(s.face(), text) {
		w += r.Width()
	}
	return w
}

// TextRun is text of one size, raised by so many pixels.
type TextRun struct {
	Text string
	Face Typeface
	rise float64
}

// Width allows a full square for each character that the font lacks, since the
// viewer of an SVG file takes it from another.
func (r TextRun) Width() float64 {
	text := TextOp{Typeface: r.Face, Text: r.Text}.Legible()
	return float64(r.Face.Width(text)) + 0.4*float64(r.Face.Font.Size)*float64(strings.Count(text, "□"))
}

// runs splits text at its superscripts and subscripts, which are set as small
// ordinary characters because fonts have only some of them.
func runs(face Typeface, text string) (runs []TextRun) {
	const scriptSize, raised, lowered = 0.75, 0.38, -0.18 // shares of the font's size
	var run strings.Builder
	rise := 0.0
	end := func() {
		if r := (TextRun{run.String(), face, rise * float64(face.Font.Size)}); r.Text != "" {
			if rise != 0 {
				r.Face.Font.Size *= scriptSize
			}
			runs = append(runs, r)
		}
		run.Reset()
	}
	for _, r := range words.Printable(text) {
		next := 0.0
		if i := slices.Index(scripts, r); i >= 0 {
			if r, next = scriptBases[i], raised; i >= superscripts {
				next = lowered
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

// Widest returns the width of the longest text.
func (s TextStyle) Widest(texts []string) (w float64) {
	for _, t := range texts {
		w = max(w, s.Width(t))
	}
	return w
}

// Fit shortens text with an ellipsis until it is at most width wide.
func (s TextStyle) Fit(text string, width float64) string {
	text = words.Shorten(text, max(1, int(width/2)))
	for n := len([]rune(text)); n > 1; n-- {
		w := s.Width(text)
		if w <= width+0.01 {
			break
		}
		n = max(2, min(n, int(float64(n)*width/w)+2))
		text = words.Shorten(text, n-1)
	}
	return text
}

// Wrap breaks text into lines no wider than width, and ends with an ellipsis
// if it needs more than most of them.
func (s TextStyle) Wrap(text string, width float64, most int) []string {
	var lines []string
	for paragraph := range strings.Lines(words.Shorten(text, 400*most)) {
		line := ""
		for _, word := range s.pieces(paragraph, width) {
			longer := words.JoinFilled(" ", line, word)
			if line != "" && s.Width(longer) > width {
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
		lines[i] = s.Fit(line, width)
	}
	return lines
}

// Text draws one line of text.
func (p *Pen) Text(at Point, text string, s TextStyle) {
	const capHeight = 0.72
	along, below := -s.Anchor*s.Width(text), (1+s.Down)/2*capHeight*cmp.Or(s.Size, 12)
	sin, cos := math.Sincos(s.Angle)
	runs := runs(s.face(), text)
	if len(runs) > 1 {
		s.Anchor = 0
	}
	for _, r := range runs {
		start := Point{at.X + along*cos + (below-r.rise)*sin, at.Y - along*sin + (below-r.rise)*cos}
		p.Ops = append(p.Ops, TextOp{r.Face, cmp.Or(s.Color, Ink), start, s.Angle, s.Anchor, r.Text})
		along += r.Width()
	}
}

// Lines draws lines of text, each below the one before.
func (p *Pen) Lines(at Point, lines []string, s TextStyle) {
	for i, line := range lines {
		p.Text(Point{at.X, at.Y + float64(i)*s.Leading()}, line, s)
	}
}

// Legible returns the text with a box for each character that its font lacks,
// which would otherwise vanish from PNG and PDF files without a trace.
func (o TextOp) Legible() string {
	return strings.Map(func(r rune) rune {
		if glyph, _ := o.Face.GlyphIndex(nil, r); glyph == 0 || r > 0xFFFF {
			return cmp.Or(lookalikes[r], '□')
		}
		return r
	}, o.Text)
}

// lookalikes stand in for signs that the font lacks.
var lookalikes = map[rune]rune{
	'⟨': '‹', '⟩': '›', '∈': 'ϵ', '∥': '‖', '∣': '|', '⋅': '·', '∗': '*', '∼': '~', '⇄': '↔', '⇒': '→',
}

// CaptionStyle is the small print below a figure.
var CaptionStyle = TextStyle{Size: 11, Color: Muted, Down: 1}

// TitleStyle is the heading above a figure.
var TitleStyle = TextStyle{Size: 13, Bold: true, Down: 1}

// pieces returns the words of a text. One that is wider than width, such as a path, is broken where it has to be.
func (s TextStyle) pieces(text string, width float64) (pieces []string) {
	for word := range strings.FieldsSeq(text) {
		for fitted := s.Fit(word, width); fitted != word && fitted != "…"; fitted = s.Fit(word, width) {
			head := strings.TrimSuffix(fitted, "…")
			pieces, word = append(pieces, head), word[len(head):]
		}
		pieces = append(pieces, word)
	}
	return pieces
}
