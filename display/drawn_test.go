package display

import (
	"bytes"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

var nan = math.NaN()

const hostile = "A&B </script>"

// drawn is what a figure put on its page.
type drawn struct {
	*canvas.Pen
	frame *axes.Frame // nil unless the figure has axes
}

func drawnBy(t *testing.T, f Figure) drawn {
	t.Helper()
	if f.Err() != nil {
		t.Fatal(f.Err())
	}
	d := drawn{Pen: f.record()}
	if body, ok := f.body.(*chart); ok {
		d.frame = body.layout(f.inner(canvas.Rect(0, 0, d.W, d.H)))
	}
	return d
}

func opsOf[T canvas.Op](d drawn) (found []T) {
	for _, o := range d.Ops {
		if o, ok := o.(T); ok {
			found = append(found, o)
		}
	}
	return found
}

func (d drawn) words() (words []string) {
	for _, o := range opsOf[canvas.TextOp](d) {
		words = append(words, o.Text)
	}
	return words
}

// within returns the paths that lie in the area of the data, which leaves out the legend.
func (d drawn) within(paths ...[]canvas.Point) [][]canvas.Point {
	return slices.DeleteFunc(
		slices.Clone(paths),
		func(path []canvas.Point) bool { return !d.frame.Area.Inset(-1, -1, -1, -1).Contains(path[0]) },
	)
}

func (d drawn) strokes(c color.Color) (paths [][]canvas.Point) {
	for _, o := range opsOf[canvas.StrokeOp](d) {
		if o.Color == c {
			paths = append(paths, d.within(o.Paths...)...)
		}
	}
	return paths
}

func (d drawn) fills(c color.Color) (polygons [][]canvas.Point) {
	for _, o := range opsOf[canvas.FillOp](d) {
		if o.Color == c {
			polygons = append(polygons, d.within(o.Polygons...)...)
		}
	}
	return polygons
}

func (d drawn) dots(c color.Color) (at []canvas.Point) {
	for _, o := range opsOf[canvas.DotsOp](d) {
		if o.Color == c && len(d.within(o.At)) > 0 {
			at = append(at, o.At...)
		}
	}
	return at
}

// read returns the values at a place on linear axes, as a reader would take them from the limits.
func (d drawn) read(p canvas.Point) (x, y float64) {
	f := d.frame
	return f.X.Lo + (p.X-f.Area.X)/f.Area.W*(f.X.Hi-f.X.Lo), f.Y.Lo + (f.Area.Bottom()-p.Y)/f.Area.H*(f.Y.Hi-f.Y.Lo)
}

// reach returns the values that paths span.
func (d drawn) reach(paths ...[]canvas.Point) (xs, ys canvas.Extent) {
	for _, p := range slices.Concat(paths...) {
		x, y := d.read(p)
		xs.Add(x)
		ys.Add(y)
	}
	return xs, ys
}

// bounds returns the box around the ink of a text.
func bounds(o canvas.TextOp) canvas.Box {
	var xs, ys canvas.Extent
	sin, cos := math.Sincos(o.Angle)
	w, h := canvas.TextRun{Text: o.Text, Face: o.Typeface}.Width(), 0.7*float64(o.Font.Size)
	for _, p := range (canvas.Rect(0, -h, w, h)).Outline() {
		xs.Add(o.At.X + p.X*cos + p.Y*sin)
		ys.Add(o.At.Y - p.X*sin + p.Y*cos)
	}
	return canvas.Rect(xs.Lo, ys.Lo, xs.Hi-xs.Lo, ys.Hi-ys.Lo).Inset(0.01, 0, 0.01, 0)
}

func labelsOf(ticks []axes.Tick) (labels []string) {
	for _, t := range ticks {
		if t.Label != "" {
			labels = append(labels, words.JoinFilled("/", t.Label, t.Below))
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
