package canvas

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/vector"
)

// brush paints lines, dots and intricate shapes on an opaque image, in a time
// that is proportional to their size. vgimg takes time that grows with the square
// of how often a path crosses a row of pixels: minutes for a dozen noisy series.
type brush struct {
	img     *image.RGBA
	scale   float64 // image pixels to each pixel
	cover   []uint8 // of each image pixel, by the shape that is being painted
	touched []int32 // the pixels with any cover
}

func newBrush(img *image.RGBA, scale float64) *brush {
	return &brush{img: img, scale: scale, cover: make([]uint8, len(img.Pix)/4)}
}

func (b *brush) stroke(o StrokeOp) {
	for _, path := range o.Paths {
		dash, left := 0, math.Inf(1) // the current dash or gap, and its remaining length
		if sum := 0.0; len(o.Dash) > 0 {
			for _, d := range o.Dash {
				sum += math.Abs(d)
			}
			if sum*b.scale >= 1 { // finer patterns look solid
				left = o.Dash[0]
			}
		}
		for i := 1; i < len(path); i++ {
			from, to := path[i-1], path[i]
			length := math.Hypot(to.X-from.X, to.Y-from.Y)
			for ; left < length && length < 4*MaxSide; dash++ {
				cut := Point{from.X + (to.X-from.X)*left/length, from.Y + (to.Y-from.Y)*left/length}
				if dash%2 == 0 {
					b.segment(from, cut, o.Width)
				}
				from, length, left = cut, length-left, math.Abs(o.Dash[(dash+1)%len(o.Dash)])
			}
			if left -= min(left, length); dash%2 == 0 {
				b.segment(from, to, o.Width)
			}
		}
	}
	b.paint(o.Color)
}

func (b *brush) dots(o DotsOp) {
	for _, at := range o.At {
		b.segment(at, at, o.Diameter)
	}
	b.paint(o.Color)
}

func (b *brush) fill(o FillOp) {
	var xs, ys Extent
	var polygons [][]Point
	page := Box{W: float64(b.img.Rect.Dx()) / b.scale, H: float64(b.img.Rect.Dy()) / b.scale}
	for _, polygon := range o.Polygons {
		polygon = ClipPolygon(polygon, page)
		for _, p := range polygon {
			xs.Add(p.X * b.scale)
			ys.Add(p.Y * b.scale)
		}
		polygons = append(polygons, polygon)
	}
	r := image.Rect(int(xs.Lo), int(ys.Lo), int(xs.Hi)+1, int(ys.Hi)+1).Intersect(b.img.Rect)
	shape, mask := vector.NewRasterizer(r.Dx(), r.Dy()), image.NewAlpha(image.Rectangle{Max: r.Size()})
	for _, polygon := range polygons {
		to := shape.MoveTo
		for _, p := range polygon {
			to(float32(p.X*b.scale)-float32(r.Min.X), float32(p.Y*b.scale)-float32(r.Min.Y))
			to = shape.LineTo
		}
		shape.ClosePath()
	}
	shape.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for y := range r.Dy() {
		for x, cover := range mask.Pix[y*mask.Stride:][:r.Dx()] {
			if i := (r.Min.Y+y)*b.img.Rect.Dx() + r.Min.X + x; cover > 0 {
				b.cover[i], b.touched = cover, append(b.touched, int32(i))
			}
		}
	}
	b.paint(o.Color)
}

// segment covers what lies within half a width of the line from p to q.
func (b *brush) segment(p, q Point, width float64) {
	if q.Y < p.Y {
		p, q = q, p
	}
	w, h := b.img.Rect.Dx(), b.img.Rect.Dy()
	x0, y0, dx, dy := p.X*b.scale-0.5, p.Y*b.scale-0.5, (q.X-p.X)*b.scale, (q.Y-p.Y)*b.scale
	if !Finite(x0 + y0 + dx + dy) {
		return
	}
	// A line thinner than a pixel is a pixel wide, and paler.
	reach, full := max(width*b.scale, 1)/2+0.5, 255*min(width*b.scale, 1)
	// Each row is visited within half a length of where the line crosses it. A pixel's
	// cover follows from its distance to the nearest point of the segment.
	square := max(dx*dx+dy*dy, 1e-12)
	slope, half, inverse := 0.0, math.Inf(1), 1/square
	if dy > 1e-6 {
		slope, half = dx/dy, reach*math.Sqrt(square)/dy
	}
	first, last := max(0, x0+min(dx, 0)-reach), min(float64(w-1), x0+max(dx, 0)+reach)
	for y := math.Ceil(max(0, y0-reach)); y <= min(float64(h-1), y0+dy+reach); y++ {
		centre, row := x0+slope*(y-y0), int(y)*w
		from, to := first, last
		if centre-half > from {
			from = centre - half
		}
		if centre+half < to {
			to = centre + half
		}
		for x := math.Ceil(from); x <= to; x++ {
			i := row + int(x)
			if b.cover[i] == 255 {
				continue
			}
			t := ((x-x0)*dx + (y-y0)*dy) * inverse
			if t < 0 {
				t = 0
			} else if t > 1 {
				t = 1
			}
			ex, ey := x-x0-t*dx, y-y0-t*dy
			share := reach - math.Sqrt(ex*ex+ey*ey)
			if share > 1 {
				share = 1
			}
			if cover := int(share * full); cover > int(b.cover[i]) {
				if b.cover[i] == 0 {
					b.touched = append(b.touched, int32(i))
				}
				b.cover[i] = uint8(cover)
			}
		}
	}
}

// paint lays a colour on what is covered, and starts a new shape.
func (b *brush) paint(c color.Color) {
	n := NRGBA(c)
	for _, i := range b.touched {
		alpha, pixel := int(b.cover[i])*int(n.A), b.img.Pix[4*i:4*i+3]
		for k, v := range [3]uint8{n.R, n.G, n.B} {
			pixel[k] = uint8((int(v)*alpha + int(pixel[k])*(255*255-alpha) + 255*255/2) / (255 * 255))
		}
		b.cover[i] = 0
	}
	b.touched = b.touched[:0]
}
