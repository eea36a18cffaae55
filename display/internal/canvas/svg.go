package canvas

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/png"
	"math"
	"strconv"

	stdfont "golang.org/x/image/font"

	"github.com/tnkit/tnkit/display/internal/words"
)

// SVG returns the drawing as an SVG document. Shapes of one style share an
// element and coordinates are relative, which keeps notebooks small.
func (p *Pen) SVG(description string) []byte {
	var s svgWriter
	s.WriteString(`<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"`)
	fmt.Fprintf(&s, ` width="%[1]s" height="%[2]s" viewBox="0 0 %[1]s %[2]s" role="img"`, Decimal(p.W), Decimal(p.H))
	s.WriteString(` font-family="Liberation Sans,Arial,Helvetica,sans-serif" stroke-linejoin="round"`)
	fmt.Fprintf(&s, ` xml:space="preserve">`+"\n<title>%s</title>\n", html.EscapeString(words.Printable(description)))
	s.WriteString(`<rect width="100%" height="100%" fill="#fff"/>` + "\n")
	for _, o := range p.Ops {
		switch o := o.(type) {
		case StrokeOp:
			s.path(o.Paths)
			fmt.Fprintf(&s, ` fill="none"%s stroke-width="%s"`, SVGPaint("stroke", o.Color), Decimal(o.Width))
			if len(o.Dash) > 0 {
				s.WriteString(` stroke-dasharray="`)
				for _, d := range o.Dash {
					s.WriteString(Decimal(d) + " ")
				}
				s.Truncate(s.Len() - 1)
				s.WriteByte('"')
			}
			s.WriteString("/>\n")
		case FillOp:
			s.path(o.Polygons)
			s.WriteString(SVGPaint("fill", o.Color) + "/>\n")
		case DotsOp:
			s.WriteString(`<path d="`)
			for _, at := range o.At { // a line of no length with round ends
				s.pair('M', hundredths(at.X), hundredths(at.Y))
				s.WriteString("h0")
			}
			fmt.Fprintf(&s, `"%s stroke-width="%s" stroke-linecap="round"/>`+"\n",
				SVGPaint("stroke", o.Color), Decimal(o.Diameter))
		case TextOp:
			s.text(o)
		case ImageOp:
			sharp := ` image-rendering="optimizeSpeed" style="image-rendering:pixelated"`
			if size := o.Image.Bounds().Size(); float64(size.X) > o.W && float64(size.Y) > o.H {
				sharp = "" // a screen would drop whole rows
			}
			fmt.Fprintf(&s, `<image x="%s" y="%s" width="%s" height="%s" preserveAspectRatio="none"`+
				`%s xlink:href="%s"/>`+"\n",
				Decimal(o.X), Decimal(o.Y), Decimal(o.W), Decimal(o.H), sharp,
				DataURL("image/png", encodePNG(o.Image)))
		}
	}
	s.WriteString("</svg>\n")
	return s.Bytes()
}

type svgWriter struct{ bytes.Buffer }

// path opens a path element.
func (s *svgWriter) path(paths [][]Point) {
	s.WriteString(`<path d="`)
	for _, path := range paths {
		var lastX, lastY float64
		for i, at := range path {
			x, y := hundredths(at.X), hundredths(at.Y)
			switch {
			case i == 0:
				s.pair('M', x, y)
			case i == len(path)-1 && closed(path):
				s.WriteByte('z')
			default:
				s.pair('l', x-lastX, y-lastY)
			}
			lastX, lastY = x, y
		}
	}
	s.WriteByte('"')
}

// pair writes a command and two lengths given in hundredths of a pixel.
func (s *svgWriter) pair(command byte, x, y float64) {
	b := strconv.AppendFloat(append(s.AvailableBuffer(), command), x/100, 'f', -1, 64)
	s.Write(strconv.AppendFloat(append(b, ' '), y/100, 'f', -1, 64))
}

func (s *svgWriter) text(o TextOp) {
	sin, cos := math.Sincos(o.Angle)
	shift := o.Anchor * TextRun{Text: o.Text, Face: o.Typeface}.Width()
	x, y := Decimal(o.At.X+shift*cos), Decimal(o.At.Y-shift*sin)
	fmt.Fprintf(s, `<text x="%s" y="%s" font-size="%s"`, x, y, Decimal(float64(o.Font.Size)))
	s.WriteString(SVGPaint("fill", o.Color))
	if o.Anchor == 1 {
		s.WriteString(` text-anchor="end"`)
	} else if o.Anchor != 0 {
		s.WriteString(` text-anchor="middle"`)
	}
	if o.Angle != 0 {
		fmt.Fprintf(s, ` transform="rotate(%s %s %s)"`, Decimal(-o.Angle*180/math.Pi), x, y)
	}
	if o.Font.Weight >= stdfont.WeightSemiBold {
		s.WriteString(` font-weight="bold"`)
	}
	if o.Font.Style != stdfont.StyleNormal {
		s.WriteString(` font-style="italic"`)
	}
	switch cmp.Or(o.Font.Variant, "Serif") {
	case "Serif":
		s.WriteString(` font-family="Liberation Serif,Times New Roman,serif"`)
	case "Mono":
		s.WriteString(` font-family="Liberation Mono,Courier New,monospace"`)
	}
	s.WriteString(">" + html.EscapeString(o.Text) + "</text>\n")
}

// SVGPaint returns the attributes that give a property, such as "fill", a colour and its opacity.
func SVGPaint(property string, c color.Color) string {
	paint := " " + property + `="` + Hex(c) + `"`
	if a := NRGBA(c).A; a != 0xff {
		paint += " " + property + `-opacity="` + Decimal(float64(a)/0xff) + `"`
	}
	return paint
}

func hundredths(v float64) float64 { return math.Floor(100*v + 0.5) }

// Decimal writes a length to two decimal places at most.
func Decimal(v float64) string { return strconv.FormatFloat(hundredths(v)/100, 'f', -1, 64) }

// DataURL returns content as a URL.
func DataURL(mime string, content []byte) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(content)
}

func encodePNG(img image.Image) []byte {
	var b bytes.Buffer
	_ = png.Encode(&b, img) // only an empty image fails, and it has nothing to show
	return b.Bytes()
}

// SplitSVG returns the SVG document in parts, cut before the operations at those positions.
func (p *Pen) SplitSVG(positions ...int) (parts []string) {
	whole, from := p.SVG(""), 0
	for _, n := range positions {
		head := Pen{W: p.W, H: p.H, Ops: p.Ops[:n]}
		to := bytes.LastIndex(head.SVG(""), []byte("</svg>"))
		parts = append(parts, string(whole[from:to]))
		from = to
	}
	return append(parts, string(whole[from:]))
}
