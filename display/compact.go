package display

import (
	"image"
	"math"
)

// preview returns the drawing as a PNG for a screen, smaller than scale if it
// would take more than so many bytes.
func (p *pen) preview(scale float64, most int) []byte {
	_, file := p.compact(p.within(scale, 3e6), most)
	return file
}

// compact returns the drawing as an image whose PNG file has at most so many bytes, and that file.
func (p *pen) compact(scale float64, most int) (image.Image, []byte) {
	if p.screen == nil || float64(p.screen.Rect.Dx()) < scale*p.w {
		p.screen = p.raster(scale)
	}
	for {
		img := p.screen
		if w := int(math.Ceil(scale * p.w)); w < img.Rect.Dx() {
			img = resampled(img, w, int(math.Ceil(scale*p.h)))
		}
		reduced := indexed(img)
		file := encodePNG(reduced)
		if len(file) <= most {
			return reduced, file
		}
		scale *= 0.9 * math.Sqrt(float64(most)/float64(len(file)))
	}
}

// heavy is the weight beyond which shapes are better kept as pixels.
const heavy = 900_000

// weight estimates the bytes that the shapes take as vectors.
func (p *pen) weight() (bytes int) {
	for _, o := range p.ops {
		switch o := o.(type) {
		case strokeOp:
			bytes += 50 + 11*corners(o.paths)
		case fillOp:
			bytes += 30 + 11*corners(o.polygons)
		case dotsOp:
			bytes += 70 + 16*len(o.at)
		}
	}
	return bytes
}

// light returns the drawing for a vector format: itself or, if it is heavy, its
// text over one image of all else.
func (p *pen) light() *pen {
	if p.weight() <= heavy {
		return p
	}
	shapes, out := &pen{w: p.w, h: p.h}, &pen{w: p.w, h: p.h, ops: []op{nil}}
	for _, o := range p.ops {
		if _, ok := o.(textOp); ok {
			out.ops = append(out.ops, o)
		} else {
			shapes.ops = append(shapes.ops, o)
		}
	}
	img, _ := shapes.compact(p.within(3, 6e6), heavy*2/3)
	out.ops[0] = imageOp{box{0, 0, p.w, p.h}, img}
	return out
}
