package canvas

import (
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Apply gives a text style of gonum/plot this typeface, size and ink.
func (s TextStyle) Apply(style *text.Style) {
	style.Font, style.Color = s.face().Font, Ink
	style.Font.Size = Length(float64(style.Font.Size))
	style.Handler = scriptHandler{text.Plain{Fonts: font.DefaultCache}}
}

// scriptHandler is gonum's handler of plain text, but sets superscripts and subscripts as [Pen.Text] does.
type scriptHandler struct{ text.Plain }

func (h scriptHandler) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
	h.Plain.Draw(scriptCanvas{c}, txt, style, at)
}

type scriptCanvas struct{ vg.Canvas }

func (c scriptCanvas) FillString(face font.Face, at vg.Point, txt string) {
	for _, r := range runs(face, txt) {
		c.Canvas.FillString(r.Face, vg.Point{X: at.X, Y: at.Y + vg.Length(r.rise)}, r.Text)
		at.X += vg.Length(r.Width())
	}
}
