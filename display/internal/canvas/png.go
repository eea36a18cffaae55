package canvas

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"math"
	"slices"
)

// within lowers a scale until the raster has at most so many pixels.
func (p *Pen) within(scale, pixels float64) float64 { return min(scale, math.Sqrt(pixels/(p.W*p.H))) }

// PNG returns the drawing with scale image pixels to each pixel. The file states
// its resolution, so that it is placed at the figure's size.
func (p *Pen) PNG(scale float64) []byte {
	file := encodePNG(indexed(p.Raster(scale)))
	const headerEnd, metresPerInch = 33, 0.0254 // the signature and the IHDR chunk come first
	perMetre := uint32(math.Ceil(PixelsPerInch * scale / metresPerInch))
	chunk := []byte("pHYs")
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre) // across
	chunk = binary.BigEndian.AppendUint32(chunk, perMetre) // down
	chunk = append(chunk, 1)                               // the unit is the metre
	length := binary.BigEndian.AppendUint32(nil, uint32(len(chunk)-len("pHYs")))
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))
	return slices.Concat(file[:headerEnd], length, chunk, file[headerEnd:])
}

// indexed reduces an image to 256 colours, which makes its file a third of the
// size. A figure has few colours but for the smoothing of edges: the commonest
// stay exact, and the rest go to where the error would be greatest.
func indexed(img *image.RGBA) *image.Paletted {
	type shade struct {
		color.RGBA
		count, distance int // its pixels, and how far it is from its entry
		entry           uint8
	}
	pixel := func(i int) uint32 { return binary.LittleEndian.Uint32(img.Pix[4*i:]) }
	n := len(img.Pix) / 4
	// Colours that agree in the top six bits of each channel are counted as one shade.
	key := func(v uint32) uint32 { return v>>2&0x3f | v>>4&0xfc0 | v>>6&0x3f000 }
	table := make([]int32, 1<<18)
	var shades []shade
	for i := 0; i < n; {
		v, start := pixel(i), i
		for i++; i < n && pixel(i) == v; i++ {
		}
		c := color.RGBA{uint8(v), uint8(v >> 8), uint8(v >> 16), 0xff}
		if table[key(v)] == 0 {
			shades = append(shades, shade{RGBA: c, distance: math.MaxInt32})
			table[key(v)] = int32(len(shades))
		}
		s := &shades[table[key(v)]-1]
		if i-start > s.count { // a flat area outweighs the edges seen before it
			s.RGBA = c
		}
		s.count += i - start
	}
	out := image.NewPaletted(img.Rect, nil)
	for len(out.Palette) < 256 {
		worst := slices.MaxFunc(shades, func(a, b shade) int {
			return cmp.Compare(a.count*a.distance, b.count*b.distance)
		})
		if worst.distance == 0 {
			break
		}
		for i := range shades {
			s := &shades[i]
			r, g, b := int(s.R)-int(worst.R), int(s.G)-int(worst.G), int(s.B)-int(worst.B)
			if d := r*r + g*g + b*b; d < s.distance {
				s.distance, s.entry = d, uint8(len(out.Palette))
			}
		}
		out.Palette = append(out.Palette, worst.RGBA)
	}
	for i := range out.Pix {
		out.Pix[i] = shades[table[key(pixel(i))]-1].entry
	}
	return out
}
