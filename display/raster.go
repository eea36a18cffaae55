package display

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

// Draw paints the figure on a gonum/plot canvas, filling it. That gives the
// formats of gonum's other back ends, such as EPS and TIFF, and places a figure
// among plots of one's own. A figure that could not be made paints its error.
func (f Figure) Draw(c draw.Canvas) {
	if f.err != nil {
		f = Text(f.String())
	}
	size := c.Size()
	p := &pen{w: float64(size.X) * pixelsPerPoint, h: float64(size.Y) * pixelsPerPoint}
	f.draw(p, box{0, 0, p.w, p.h})
	c.Push()
	defer c.Pop()
	for _, o := range p.sharpened().ops {
		replay(c, o, 1/pixelsPerPoint)
	}
}

// replay paints an operation on a canvas with scale units to the pixel.
func replay(c draw.Canvas, o op, scale float64) {
	at := func(p point) vg.Point {
		return vg.Point{X: c.Min.X + vg.Length(p.x*scale), Y: c.Max.Y - vg.Length(p.y*scale)}
	}
	trace := func(paths ...[]point) (out vg.Path) {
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
	case strokeOp:
		style := draw.LineStyle{Color: o.color, Width: vg.Length(o.width * scale)}
		for _, d := range o.dash {
			style.Dashes = append(style.Dashes, vg.Length(d*scale))
		}
		c.SetLineStyle(style)
		c.Stroke(trace(o.paths...))
	case fillOp:
		c.SetColor(o.color)
		c.Fill(trace(o.polygons...))
	case dotsOp:
		c.SetColor(o.color)
		for _, centre := range o.at {
			c.Fill(trace(circle(centre, o.diameter/2)))
		}
	case textOp:
		o.Font.Size *= vg.Length(scale)
		c.Push()
		c.SetColor(o.color)
		c.Translate(at(o.at))
		c.Rotate(o.angle)
		c.FillString(o.typeface, vg.Point{}, o.legible())
		c.Pop()
	case imageOp:
		c.DrawImage(vg.Rectangle{Min: at(point{o.x, o.bottom()}), Max: at(point{o.right(), o.y})}, o.image)
	}
}

// raster paints the drawing with scale image pixels to each pixel.
func (p *pen) raster(scale float64) *image.RGBA {
	c := vgimg.NewWith(vgimg.UseWH(vg.Length(math.Ceil(p.w*scale)), vg.Length(math.Ceil(p.h*scale))), vgimg.UseDPI(72))
	img := c.Image().(*image.RGBA)
	canvas, fast := draw.New(c), newBrush(img, scale)
	for _, o := range p.ops {
		switch o := o.(type) {
		case strokeOp:
			fast.stroke(o)
		case dotsOp:
			fast.dots(o)
		case fillOp:
			if corners(o.polygons) > 100 {
				fast.fill(o)
			} else {
				replay(canvas, o, scale)
			}
		case imageOp: // vgimg would blur it
			round := func(v float64) int { return int(math.Round(v * scale)) }
			if to := image.Rect(round(o.x), round(o.y), round(o.right()), round(o.bottom())); !to.Empty() && to.Dx()*to.Dy() <= len(img.Pix) {
				imagedraw.Draw(img, to, resampled(o.image, to.Dx(), to.Dy()), image.Point{}, imagedraw.Over)
			}
		case textOp:
			for _, piece := range o.unkerned() {
				replay(canvas, piece, scale)
			}
		}
	}
	return img
}

// unkerned parts a text between the letters that its font kerns, because vgimg
// moves them by the same number of pixels at every size.
func (o textOp) unkerned() (pieces []textOp) {
	text, piece := o.legible(), o
	sin, cos := math.Sincos(o.angle)
	from, last := 0, sfnt.GlyphIndex(0)
	for i, r := range text {
		glyph, _ := o.Face.GlyphIndex(nil, r)
		if kern, _ := o.Face.Kern(nil, last, glyph, 1<<16, stdfont.HintingNone); kern != 0 && i > 0 {
			piece.text = text[from:i]
			along := float64(o.Width(text[:i+utf8.RuneLen(r)]) - o.Width(string(r)))
			pieces, from, piece.at = append(pieces, piece), i, point{o.at.x + along*cos, o.at.y - along*sin}
		}
		last = glyph
	}
	piece.text = text[from:]
	return append(pieces, piece)
}

func corners(paths [][]point) (n int) {
	for _, path := range paths {
		n += len(path)
	}
	return n
}
