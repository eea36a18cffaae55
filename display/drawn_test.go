package display

import (
	"bytes"
	"image/color"
	"math"
	"slices"
	"testing"
)

var nan = math.NaN()

const hostile = "A&B </script>"

// drawn is what a figure put on its page.
type drawn struct {
	*pen
	frame *frame // nil unless the figure has axes
}

func drawnBy(t *testing.T, f Figure) drawn {
	t.Helper()
	if f.Err() != nil {
		t.Fatal(f.Err())
	}
	d := drawn{pen: f.record()}
	if body, ok := f.body.(framed); ok {
		d.frame = body.frame(f.inner(box{0, 0, d.w, d.h}))
	}
	return d
}

func opsOf[T op](d drawn) (found []T) {
	for _, o := range d.ops {
		if o, ok := o.(T); ok {
			found = append(found, o)
		}
	}
	return found
}

func (d drawn) words() (words []string) {
	for _, o := range opsOf[textOp](d) {
		words = append(words, o.text)
	}
	return words
}

// within returns the paths that lie in the area of the data, which leaves out the legend.
func (d drawn) within(paths ...[]point) [][]point {
	return slices.DeleteFunc(slices.Clone(paths), func(path []point) bool { return !d.frame.area.inset(-1, -1, -1, -1).contains(path[0]) })
}

func (d drawn) strokes(c color.Color) (paths [][]point) {
	for _, o := range opsOf[strokeOp](d) {
		if o.color == c {
			paths = append(paths, d.within(o.paths...)...)
		}
	}
	return paths
}

func (d drawn) fills(c color.Color) (polygons [][]point) {
	for _, o := range opsOf[fillOp](d) {
		if o.color == c {
			polygons = append(polygons, d.within(o.polygons...)...)
		}
	}
	return polygons
}

func (d drawn) dots(c color.Color) (at []point) {
	for _, o := range opsOf[dotsOp](d) {
		if o.color == c && len(d.within(o.at)) > 0 {
			at = append(at, o.at...)
		}
	}
	return at
}

// read returns the values at a place on linear axes, as a reader would take them from the limits.
func (d drawn) read(p point) (x, y float64) {
	f := d.frame
	return f.x.lo + (p.x-f.area.x)/f.area.w*(f.x.hi-f.x.lo), f.y.lo + (f.area.bottom()-p.y)/f.area.h*(f.y.hi-f.y.lo)
}

// reach returns the values that paths span.
func (d drawn) reach(paths ...[]point) (xs, ys extent) {
	for _, p := range slices.Concat(paths...) {
		x, y := d.read(p)
		xs.add(x)
		ys.add(y)
	}
	return xs, ys
}

// bounds returns the box around the ink of a text.
func (o textOp) bounds() box {
	var xs, ys extent
	sin, cos := math.Sincos(o.angle)
	w, h := textRun{text: o.text, face: o.typeface}.width(), 0.7*float64(o.Font.Size)
	for _, p := range (box{0, -h, w, h}).outline() {
		xs.add(o.at.x + p.x*cos + p.y*sin)
		ys.add(o.at.y - p.x*sin + p.y*cos)
	}
	return box{xs.lo, ys.lo, xs.hi - xs.lo, ys.hi - ys.lo}.inset(0.01, 0, 0.01, 0)
}

func labelsOf(ticks []tick) (labels []string) {
	for _, t := range ticks {
		if t.label != "" {
			labels = append(labels, joinFilled("/", t.label, t.below))
		}
	}
	return labels
}

func written(t *testing.T, f Figure, format string) string {
	t.Helper()
	var file bytes.Buffer
	if err := f.Write(&file, format); err != nil {
		t.Fatalf("as %s: %v", format, err)
	}
	return file.String()
}
