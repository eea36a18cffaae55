package canvas

import (
	"image"
	imagedraw "image/draw"
	"math"
	"unicode/utf8"

	stdfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// replay paints an operation on a canvas with scale units to the pixel.
func replay(c draw.Canvas, o Op, scale float64) {
	at := func(p Point) vg.Point {
		return vg.Point{X: c.Min.X + vg.Length(p.X*scale), Y: c.Max.Y - vg.Length(p.Y*scale)}
	}
	trace := func(paths ...[]Point) (out vg.Path) {
		for _, path := range paths {
			for i, p := range path {
				if i == 0 {
					out.Move(at(p))
				} else {
					out.Line(at(p))
				}
			}
		}
		return out
	}
	switch o := o.(type) {
	case StrokeOp:
		style := draw.LineStyle{Color: o.Color, Width: vg.Length(o.Width * scale)}
		for _, d := range o.Dash {
			style.Dashes = append(style.Dashes, vg.Length(d*scale))
		}
		c.SetLineStyle(style)
		c.Stroke(trace(o.Paths...))
	case FillOp:
		c.SetColor(o.Color)
		c.Fill(trace(o.Polygons...))
	case DotsOp:
		c.SetColor(o.Color)
		for _, centre := range o.At {
			c.Fill(trace(Circle(centre, o.Diameter/2)))
		}
	case TextOp:
		o.Font.Size *= vg.Length(scale)
		c.Push()
		c.SetColor(o.Color)
		c.Translate(at(o.At))
		c.Rotate(o.Angle)
		c.FillString(o.Typeface, vg.Point{}, o.Legible())
		c.Pop()
	case ImageOp:
		c.DrawImage(vg.Rectangle{Min: at(Point{o.X, o.Bottom()}), Max: at(Point{o.Right(), o.Y})}, o.Image)
	}
}

// Raster paints the drawing with scale image pixels to each pixel.
func (p *Pen) Raster(scale float64) *image.RGBA {
	const mostCorners = 100 // of a shape that vgimg fills faster than the brush
	w, h := vg.Length(math.Ceil(p.W*scale)), vg.Length(math.Ceil(p.H*scale))
	c := vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(72)) // a point is then a pixel
	img := c.Image().(*image.RGBA)
	canvas, fast := draw.New(c), newBrush(img, scale)
	for _, o := range p.Ops {
		switch o := o.(type) {
		case StrokeOp:
			fast.stroke(o)
		case DotsOp:
			fast.dots(o)
		case FillOp:
			if Corners(o.Polygons) > mostCorners {
				fast.fill(o)
			} else {
				replay(canvas, o, scale)
			}
		case ImageOp: // vgimg would blur it
			round := func(v float64) int { return int(math.Round(v * scale)) }
			to := image.Rect(round(o.X), round(o.Y), round(o.Right()), round(o.Bottom()))
			if !to.Empty() && to.Dx()*to.Dy() <= len(img.Pix) {
				imagedraw.Draw(img, to, Resampled(o.Image, to.Dx(), to.Dy()), image.Point{}, imagedraw.Over)
			}
		case TextOp:
			for _, piece := range o.unkerned() {
				replay(canvas, piece, scale)
			}
		}
	}
	return img
}

// unkerned parts a text between the letters that its font kerns, because vgimg
// moves them by the same number of pixels at every size.
func (o TextOp) unkerned() (pieces []TextOp) {
	text, piece := o.Legible(), o
	sin, cos := math.Sincos(o.Angle)
	from, last := 0, sfnt.GlyphIndex(0)
	for i, r := range text {
		glyph, _ := o.Face.GlyphIndex(nil, r)
		if kern, _ := o.Face.Kern(nil, last, glyph, 1<<16, stdfont.HintingNone); kern != 0 && i > 0 {
			piece.Text = text[from:i]
			along := float64(o.Width(text[:i+utf8.RuneLen(r)]) - o.Width(string(r)))
			pieces, from, piece.At = append(pieces, piece), i, Point{o.At.X + along*cos, o.At.Y - along*sin}
		}
		last = glyph
	}
	piece.Text = text[from:]
	return append(pieces, piece)
}

// Corners counts the points of paths.
func Corners(paths [][]Point) (n int) {
	for _, path := range paths {
		n += len(path)
	}
	return n
}
