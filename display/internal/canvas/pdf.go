package canvas

import (
	"bytes"
	"image/color"
	"math"
	"strconv"
	"time"

	"codeberg.org/go-pdf/fpdf"

	"github.com/tnkit/tnkit/display/internal/words"
)

// PDF returns the drawing as a page of its own size, with the letters that it
// uses embedded. gonum's PDF canvas would lose all but Western European ones.
func (p *Pen) PDF(description string) ([]byte, error) {
	const k = 1 / pixelsPerPoint
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: k * p.W, Ht: k * p.H}})
	doc.SetTitle(words.Printable(description), true)
	doc.SetCatalogSort(true) // with the fixed dates, the same figure gives the same file
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetAutoPageBreak(false, 0)
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	opacity := uint8(0xff)
	paint := func(set func(r, g, b int), c color.Color) {
		n := NRGBA(c)
		if set(int(n.R), int(n.G), int(n.B)); n.A != opacity {
			opacity = n.A
			doc.SetAlpha(float64(n.A)/0xff, "Normal")
		}
	}
	trace := func(style string, paths [][]Point) {
		for _, path := range paths {
			for i, at := range path {
				if i == 0 {
					doc.MoveTo(k*at.X, k*at.Y)
				} else {
					doc.LineTo(k*at.X, k*at.Y)
				}
			}
			if closed(path) {
				doc.ClosePath()
			}
		}
		doc.DrawPath(style)
	}
	fonts, widths := map[string]bool{}, map[int]bool{}
	for i, o := range p.Ops {
		switch o := o.(type) {
		case StrokeOp:
			var dash []float64
			for _, d := range o.Dash {
				dash = append(dash, k*d)
			}
			paint(doc.SetDrawColor, o.Color)
			doc.SetLineWidth(k * o.Width)
			doc.SetDashPattern(dash, 0)
			trace("D", o.Paths)
		case FillOp:
			paint(doc.SetFillColor, o.Color)
			trace("F", o.Polygons)
		case DotsOp:
			paint(doc.SetDrawColor, o.Color)
			doc.SetLineWidth(k * o.Diameter)
			doc.SetDashPattern(nil, 0)
			doc.SetLineCapStyle("round")
			for _, at := range o.At { // a line of no length with round ends
				doc.MoveTo(k*at.X, k*at.Y)
				doc.LineTo(k*at.X, k*at.Y)
			}
			doc.DrawPath("D")
			doc.SetLineCapStyle("butt")
		case TextOp:
			if !fonts[o.Name()] {
				var ttf bytes.Buffer
				if _, err := o.Face.WriteSourceTo(nil, &ttf); err != nil {
					return nil, err
				}
				doc.AddUTF8FontFromBytes(o.Name(), "", ttf.Bytes())
				fonts[o.Name()] = true
			}
			doc.SetFont(o.Name(), "", k*float64(o.Font.Size))
			paint(doc.SetTextColor, o.Color)
			doc.TransformBegin()
			doc.TransformRotate(o.Angle*180/math.Pi, k*o.At.X, k*o.At.Y)
			doc.Text(k*o.At.X, k*o.At.Y, o.Legible())
			doc.TransformEnd()
		case ImageOp:
			name, options := strconv.Itoa(i), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
			size := o.sharpSize()
			for widths[size.X] { // fpdf writes images of one width in random order
				size.X++
			}
			widths[size.X] = true
			paint(doc.SetFillColor, Paper)
			doc.RegisterImageOptionsReader(name, options, bytes.NewReader(encodePNG(enlarged(o.Image, size))))
			doc.ImageOptions(name, k*o.X, k*o.Y, k*o.W, k*o.H, false, options, 0, "")
		}
	}
	var out bytes.Buffer
	err := doc.Output(&out)
	return out.Bytes(), err
}
