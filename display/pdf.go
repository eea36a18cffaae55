package display

import (
	"bytes"
	"image/color"
	"math"
	"strconv"
	"time"

	"codeberg.org/go-pdf/fpdf"
)

// pdf returns the drawing as a page of its own size, with the letters that it
// uses embedded. gonum's PDF canvas would lose all but Western European ones.
func (p *pen) pdf(description string) ([]byte, error) {
	const k = 1 / pixelsPerPoint
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: k * p.w, Ht: k * p.h}})
	doc.SetTitle(printable(description), true)
	doc.SetCatalogSort(true) // with the fixed dates, the same figure gives the same file
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.SetAutoPageBreak(false, 0)
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	opacity := uint8(0xff)
	paint := func(set func(r, g, b int), c color.Color) {
		n := nrgba(c)
		if set(int(n.R), int(n.G), int(n.B)); n.A != opacity {
			opacity = n.A
			doc.SetAlpha(float64(n.A)/0xff, "Normal")
		}
	}
	trace := func(style string, paths [][]point) {
		for _, path := range paths {
			for i, at := range path {
				if i == 0 {
					doc.MoveTo(k*at.x, k*at.y)
				} else {
					doc.LineTo(k*at.x, k*at.y)
				}
			}
			if closed(path) {
				doc.ClosePath()
			}
		}
		doc.DrawPath(style)
	}
	fonts, widths := map[string]bool{}, map[int]bool{}
	for i, o := range p.ops {
		switch o := o.(type) {
		case strokeOp:
			var dash []float64
			for _, d := range o.dash {
				dash = append(dash, k*d)
			}
			paint(doc.SetDrawColor, o.color)
			doc.SetLineWidth(k * o.width)
			doc.SetDashPattern(dash, 0)
			trace("D", o.paths)
		case fillOp:
			paint(doc.SetFillColor, o.color)
			trace("F", o.polygons)
		case dotsOp:
			paint(doc.SetDrawColor, o.color)
			doc.SetLineWidth(k * o.diameter)
			doc.SetDashPattern(nil, 0)
			doc.SetLineCapStyle("round")
			for _, at := range o.at { // a line of no length with round ends
				doc.MoveTo(k*at.x, k*at.y)
				doc.LineTo(k*at.x, k*at.y)
			}
			doc.DrawPath("D")
			doc.SetLineCapStyle("butt")
		case textOp:
			if !fonts[o.Name()] {
				var ttf bytes.Buffer
				if _, err := o.Face.WriteSourceTo(nil, &ttf); err != nil {
					return nil, err
				}
				doc.AddUTF8FontFromBytes(o.Name(), "", ttf.Bytes())
				fonts[o.Name()] = true
			}
			doc.SetFont(o.Name(), "", k*float64(o.Font.Size))
			paint(doc.SetTextColor, o.color)
			doc.TransformBegin()
			doc.TransformRotate(o.angle*180/math.Pi, k*o.at.x, k*o.at.y)
			doc.Text(k*o.at.x, k*o.at.y, o.legible())
			doc.TransformEnd()
		case imageOp:
			name, options := strconv.Itoa(i), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
			size := o.sharpSize()
			for widths[size.X] { // fpdf writes images of one width in random order
				size.X++
			}
			widths[size.X] = true
			paint(doc.SetFillColor, paper)
			doc.RegisterImageOptionsReader(name, options, bytes.NewReader(encodePNG(enlarged(o.image, size))))
			doc.ImageOptions(name, k*o.x, k*o.y, k*o.w, k*o.h, false, options, 0, "")
		}
	}
	var out bytes.Buffer
	err := doc.Output(&out)
	return out.Bytes(), err
}
