package display

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/geometry"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Layer is something that [Plot] draws: a [Line], [Points], [Bars], a [Band], a
// [Strip], [Segments], [Spans], an [HLine], a [VLine], or any other gonum/plot
// Plotter.
//
// In the layers of this package a Name makes an entry in the legend, a nil X
// stands for 0, 1, 2 and so on, and a nil Color takes the next [SeriesColor].
// They also give their ranges and thumbnails, so any gonum plot can take them.
// There they panic, as gonum's own do, on data that [Plot] would refuse.
type Layer interface{ plot.Plotter }

// ownLayer is a layer of this package.
type ownLayer interface {
	// mark checks the layer and copies its data.
	mark() (mark, error)
}

// mark is a chart's own copy of a layer. It embeds that layer, so that another
// chart can be made of it.
type mark interface {
	Layer
	common() *series
	// extend adds the mark's values to those that the axes have to hold.
	extend(r *ranges)
	// shapes returns the mark's geometry, for the picture and the interactive chart alike.
	shapes(v view) []geometry.Shape
	// swatch draws the mark's sample in the legend.
	swatch(p *canvas.Pen, b canvas.Box)
}

// series is what all marks have.
type series struct {
	name   string
	color  color.Color // nil until the chart chooses one
	points int         // how many it has, before thinning
	kind   string      // what a chart is called that begins with it, or ""
	groups []string    // the category of each point, if colours stand for those
}

func (s *series) common() *series { return s }

// length is the length of a field of a layer, which may be optional.
type length struct {
	field    string
	n        int
	optional bool
}

// check returns an error unless each field has a value for every point, and size suits a line or a marker.
func (s *series) check(what string, size float64, lengths ...length) error {
	const largest = 100
	if s.name != "" {
		what += fmt.Sprintf(" %q", s.name)
	}
	for _, l := range lengths {
		if l.n != s.points && (l.n > 0 || !l.optional) {
			return fmt.Errorf("cannot draw %s: it has %d %s for %d points", what, l.n, l.field, s.points)
		}
	}
	if !(size >= 0 && size <= largest) {
		return fmt.Errorf("cannot draw %s: a width or size takes 0 to %d pixels, not %g", what, largest, size)
	}
	return nil
}

func xLength(x []float64) length { return length{"X values", len(x), true} }

// positions returns a copy of x or, if that is empty, the numbers from 0 to n-1.
func positions(x []float64, n int) []float64 {
	if len(x) == 0 {
		return counting(0, n)
	}
	return slices.Clone(x)
}

// counting returns n whole numbers from first on.
func counting(first, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(first + i)
	}
	return values
}

// ranges collects what the scales of a chart have to hold.
type ranges struct {
	x, y, color axes.Data
	colored     bool    // some points have values for a colour bar
	gaps        bool    // some of those values are missing
	pitch       float64 // the width that each x takes, as a bar does, or 0
	grounded    bool    // bars stand on the zero of y
}

// view is where a mark is drawn.
type view struct {
	*axes.Frame
	chart  *chart
	budget int // about how many points the mark may keep
	// zoom is how many times larger the frame is than the picture, so that an
	// interactive chart has detail to reveal.
	zoom float64
}

// width returns that of the data's area in the picture.
func (v view) width() float64 { return v.Area.W / v.zoom }

// xText is the line with which hovering names an x.
func (v view) xText(x float64) string { return words.JoinFilled(": ", v.X.Label, v.X.Format(x)) }

// yText is the line with which hovering gives the value of a series.
func (v view) yText(name, value string) string { return cmp.Or(name, v.Y.Label, "y") + ": " + value }

// lines joins the lines of a hover text.
func lines(texts ...string) string { return words.JoinFilled("\n", texts...) }

// gap is the point that breaks a path.
var gap = canvas.Pt(math.NaN(), math.NaN())

// markPlotter is a mark of a chart as gonum/plot sees it.
type markPlotter struct {
	chart *chart
	mark  mark
}

// alone returns the plotter of a layer that is in no chart.
func alone(layer Layer) markPlotter {
	c, err := chart{}.with(layer)
	if err != nil {
		panic(err)
	}
	return markPlotter{c, c.marks[0]}
}

func (m markPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	canvas.Paint(c, func(pen *canvas.Pen, area canvas.Box) {
		for _, shape := range m.mark.shapes(view{axes.FrameOf(p, area), m.chart, m.chart.budget(pictureBudget), 1}) {
			shape.Draw(pen, area)
		}
	})
}

// DataRange is empty, from +∞ to -∞, along an axis on which the mark has no value.
func (m markPlotter) DataRange() (xMin, xMax, yMin, yMax float64) {
	var r ranges
	m.mark.extend(&r)
	r.x.Widen(r.pitch / 2)
	ends := func(d axes.Data) (lo, hi float64) {
		if !d.Any {
			return math.Inf(1), math.Inf(-1)
		}
		return d.Lo, d.Hi
	}
	xMin, xMax = ends(r.x)
	yMin, yMax = ends(r.y)
	return xMin, xMax, yMin, yMax
}

func (m markPlotter) Thumbnail(c *draw.Canvas) { canvas.Paint(*c, m.mark.swatch) }

// foreign is the mark of a plotter from outside this package. It draws itself.
type foreign struct {
	plot.Plotter
	series
}

func (m *foreign) extend(r *ranges) {
	if ranger, ok := m.Plotter.(plot.DataRanger); ok {
		xMin, xMax, yMin, yMax := ranger.DataRange()
		r.x.Add(xMin, xMax)
		r.y.Add(yMin, yMax)
		r.x.Fractional, r.y.Fractional = true, true // whole ends say nothing of the values between
	}
}

func (*foreign) shapes(view) []geometry.Shape   { return nil }
func (*foreign) swatch(*canvas.Pen, canvas.Box) {}
