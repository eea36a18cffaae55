package canvas

import (
	"image"
	"math"
)

// Preview returns the drawing as a PNG for a screen, smaller than scale if it
// would take more than so many bytes.
func (p *Pen) Preview(scale float64, most int) []byte {
	const mostPixels = 3e6 // about those of a screen
	_, file := p.compact(p.within(scale, mostPixels), most)
	return file
}

// compact returns the drawing as an image whose PNG file has at most so many bytes, and that file.
func (p *Pen) compact(scale float64, most int) (image.Image, []byte) {
	if p.screen == nil || float64(p.screen.Rect.Dx()) < scale*p.W {
		p.screen = p.Raster(scale)
	}
	for {
		img := p.screen
		if w := int(math.Ceil(scale * p.W)); w < img.Rect.Dx() {
			img = Resampled(img, w, int(math.Ceil(scale*p.H)))
		}
		reduced := indexed(img)
		file := encodePNG(reduced)
		if len(file) <= most {
			return reduced, file
		}
		scale *= 0.9 * math.Sqrt(float64(most)/float64(len(file)))
	}
}

// Heavy is the weight beyond which shapes are better kept as pixels.
const Heavy = 900_000

// Weight estimates the bytes that the shapes take as vectors: those of an SVG
// element, and of each of its points.
func (p *Pen) Weight() (bytes int) {
	for _, o := range p.Ops {
		switch o := o.(type) {
		case StrokeOp:
			bytes += 50 + 11*Corners(o.Paths)
		case FillOp:
			bytes += 30 + 11*Corners(o.Polygons)
		case DotsOp:
			bytes += 70 + 16*len(o.At)
		}
	}
	return bytes
}

// Light returns the drawing for a vector format: itself or, if it is heavy, its
// text over one image of all else.
func (p *Pen) Light() *Pen {
	if p.Weight() <= Heavy {
		return p
	}
	shapes, out := &Pen{W: p.W, H: p.H}, &Pen{W: p.W, H: p.H, Ops: []Op{nil}}
	for _, o := range p.Ops {
		if _, ok := o.(TextOp); ok {
			out.Ops = append(out.Ops, o)
		} else {
			shapes.Ops = append(shapes.Ops, o)
		}
	}
	const printScale, mostPixels = 3, 6e6
	img, _ := shapes.compact(p.within(printScale, mostPixels), Heavy*2/3) // base 64 adds a third
	out.Ops[0] = ImageOp{Box{0, 0, p.W, p.H}, img}
	return out
}
