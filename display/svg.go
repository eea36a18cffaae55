package display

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
)

// svg returns the drawing as an SVG document. Shapes of one style share an
// element and coordinates are relative, which keeps notebooks small.
func (p *pen) svg(description string) []byte {
	var s svgWriter
	fmt.Fprintf(&s, `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%[1]s" height="%[2]s" viewBox="0 0 %[1]s %[2]s"`+
		` role="img" font-family="Liberation Sans,Arial,Helvetica,sans-serif" stroke-linejoin="round" xml:space="preserve">`+"\n"+
		`<title>%[3]s</title>`+"\n"+`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n",
		decimal(p.w), decimal(p.h), html.EscapeString(printable(description)))
	for _, o := range p.ops {
		switch o := o.(type) {
		case strokeOp:
			s.path(o.paths)
			fmt.Fprintf(&s, ` fill="none"%s stroke-width="%s"`, svgPaint("stroke", o.color), decimal(o.width))
			if len(o.dash) > 0 {
				s.WriteString(` stroke-dasharray="`)
				for _, d := range o.dash {
					s.WriteString(decimal(d) + " ")
				}
				s.Truncate(s.Len() - 1)
				s.WriteByte('"')
			}
			s.WriteString("/>\n")
		case fillOp:
			s.path(o.polygons)
			s.WriteString(svgPaint("fill", o.color) + "/>\n")
		case dotsOp:
			s.WriteString(`<path d="`)
			for _, at := range o.at { // a line of no length with round ends
				s.pair('M', hundredths(at.x), hundredths(at.y))
				s.WriteString("h0")
			}
			fmt.Fprintf(&s, `"%s stroke-width="%s" stroke-linecap="round"/>`+"\n", svgPaint("stroke", o.color), decimal(o.diameter))
		case textOp:
			s.text(o)
		case imageOp:
			sharp := ` image-rendering="optimizeSpeed" style="image-rendering:pixelated"`
			if size := o.image.Bounds().Size(); float64(size.X) > o.w && float64(size.Y) > o.h {
				sharp = "" // a screen would drop whole rows
			}
			fmt.Fprintf(&s, `<image x="%s" y="%s" width="%s" height="%s" preserveAspectRatio="none"%s xlink:href="%s"/>`+"\n",
				decimal(o.x), decimal(o.y), decimal(o.w), decimal(o.h), sharp, dataURL("image/png", encodePNG(o.image)))
		}
	}
	s.WriteString("</svg>\n")
	return s.Bytes()
}

type svgWriter struct{ bytes.Buffer }

// path opens a path element.
func (s *svgWriter) path(paths [][]point) {
	s.WriteString(`<path d="`)
	for _, path := range paths {
		var lastX, lastY float64
		for i, at := range path {
			x, y := hundredths(at.x), hundredths(at.y)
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

func (s *svgWriter) text(o textOp) {
	sin, cos := math.Sincos(o.angle)
	shift := o.anchor * textRun{text: o.text, face: o.typeface}.width()
	x, y := decimal(o.at.x+shift*cos), decimal(o.at.y-shift*sin)
	fmt.Fprintf(s, `<text x="%s" y="%s" font-size="%s"%s`, x, y, decimal(float64(o.Font.Size)), svgPaint("fill", o.color))
	if o.anchor == 1 {
		s.WriteString(` text-anchor="end"`)
	} else if o.anchor != 0 {
		s.WriteString(` text-anchor="middle"`)
	}
	if o.angle != 0 {
		fmt.Fprintf(s, ` transform="rotate(%s %s %s)"`, decimal(-o.angle*180/math.Pi), x, y)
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
	s.WriteString(">" + html.EscapeString(o.text) + "</text>\n")
}

func svgPaint(property string, c color.Color) string {
	paint := " " + property + `="` + hex(c) + `"`
	if a := nrgba(c).A; a != 0xff {
		paint += " " + property + `-opacity="` + decimal(float64(a)/0xff) + `"`
	}
	return paint
}

func hundredths(v float64) float64 { return math.Floor(100*v + 0.5) }

// decimal writes a length to two decimal places at most.
func decimal(v float64) string { return strconv.FormatFloat(hundredths(v)/100, 'f', -1, 64) }

func dataURL(mime string, content []byte) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(content)
}

func encodePNG(img image.Image) []byte {
	var b bytes.Buffer
	_ = png.Encode(&b, img) // only an empty image fails, and it has nothing to show
	return b.Bytes()
}
