package canvas

import (
	"image"
	"image/draw"
)

// Resampled returns img at another size. Pixels that grow stay sharp, and those
// that shrink are averaged, so that none is lost.
func Resampled(img image.Image, w, h int) *image.RGBA {
	size := img.Bounds().Size()
	src, dst := image.NewRGBA(image.Rectangle{Max: size}), image.NewRGBA(image.Rect(0, 0, w, h))
	draw.Draw(src, src.Rect, img, img.Bounds().Min, draw.Src)
	span := func(i, from, to int) (first, end int) {
		if from <= to {
			first = (2*i + 1) * from / (2 * to)
			return first, first + 1
		}
		return i * from / to, (i + 1) * from / to
	}
	for y, last := 0, -1; y < h; y++ {
		row := dst.Pix[y*dst.Stride:][:dst.Stride]
		top, bottom := span(y, size.Y, h)
		if top == last {
			copy(row, dst.Pix[(y-1)*dst.Stride:])
			continue
		}
		last = top
		for x := range w {
			left, right := span(x, size.X, w)
			var sum [4]int
			for i := top; i < bottom; i++ {
				for k, v := range src.Pix[src.PixOffset(left, i):src.PixOffset(right, i)] {
					sum[k%4] += int(v)
				}
			}
			for k, v := range sum {
				row[4*x+k] = uint8(v / ((right - left) * (bottom - top)))
			}
		}
	}
	return dst
}

// Sharpened repeats the pixels of coarse images, which some viewers of SVG and
// PDF files would blur.
func (p *Pen) Sharpened() *Pen {
	for i, o := range p.Ops {
		if o, ok := o.(ImageOp); ok {
			p.Ops[i] = ImageOp{o.Box, enlarged(o.Image, o.sharpSize())}
		}
	}
	return p
}

// sharpSize returns a multiple of the image's size with about two pixels to each that it covers.
func (o ImageOp) sharpSize() image.Point {
	size := o.Image.Bounds().Size()
	return image.Pt(size.X*max(1, int(2*min(o.W, MaxSide))/size.X), size.Y*max(1, int(2*min(o.H, MaxSide))/size.Y))
}

// enlarged returns img at a greater size, with its palette if it has one.
func enlarged(img image.Image, size image.Point) image.Image {
	src, ok := img.(*image.Paletted)
	if !ok {
		return Resampled(img, size.X, size.Y)
	}
	dst, from := image.NewPaletted(image.Rectangle{Max: size}, src.Palette), src.Rect
	for y := range size.Y {
		row := src.Pix[y*from.Dy()/size.Y*src.Stride:]
		for x := range size.X {
			dst.Pix[y*size.X+x] = row[x*from.Dx()/size.X]
		}
	}
	return dst
}
