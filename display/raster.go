package display

import (
	"image"
	"math"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// raster paints the drawing with scale image pixels to each pixel.
func (p *pen) raster(scale float64) *image.RGBA {
	c := vgimg.NewWith(vgimg.UseWH(vg.Length(math.Ceil(p.w*scale)), vg.Length(math.Ceil(p.h*scale))), vgimg.UseDPI(72))
	img := c.Image().(*image.RGBA)
	height := float64(img.Rect.Dy())
	at := func(p point) vg.Point { return vg.Point{X: vg.Length(p.x * scale), Y: vg.Length(height - p.y*scale)} }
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
	for _, o := range p.ops {
		switch o := o.(type) {
		case strokeOp:
			var dash []vg.Length
			for _, d := range o.dash {
				dash = append(dash, vg.Length(d*scale))
			}
			c.SetColor(o.color)
			c.SetLineWidth(vg.Length(o.width * scale))
			c.SetLineDash(dash, 0)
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
			c.FillString(o.typeface, vg.Point{}, o.text)
			c.Pop()
		case imageOp:
			round := func(v float64) int { return int(math.Round(v * scale)) }
			to := image.Rect(round(o.x), round(o.y), round(o.right()), round(o.bottom()))
			xdraw.NearestNeighbor.Scale(img, to, o.image, o.image.Bounds(), xdraw.Over, nil)
		}
	}
	return img
}

// sharpened repeats the pixels of coarse images, which some viewers of SVG and
// PDF files would blur.
func (p *pen) sharpened() *pen {
	for i, o := range p.ops {
		if o, ok := o.(imageOp); ok {
			p.ops[i] = imageOp{o.box, enlarged(o)}
		}
	}
	return p
}

func enlarged(o imageOp) image.Image {
	size := o.image.Bounds().Size()
	across, down := max(1, int(2*o.w)/size.X), max(1, int(2*o.h)/size.Y)
	bounds := image.Rect(0, 0, size.X*across, size.Y*down)
	if src, ok := o.image.(*image.Paletted); ok {
		dst := image.NewPaletted(bounds, src.Palette)
		for i := range dst.Pix {
			dst.Pix[i] = src.ColorIndexAt(src.Rect.Min.X+i%dst.Stride/across, src.Rect.Min.Y+i/dst.Stride/down)
		}
		return dst
	}
	dst := image.NewRGBA(bounds)
	xdraw.NearestNeighbor.Scale(dst, bounds, o.image, o.image.Bounds(), xdraw.Src, nil)
	return dst
}
