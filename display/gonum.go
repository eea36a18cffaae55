package display

import (
	"sync/atomic"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// Gonum returns a chart or a heatmap as a new gonum plot, with its marks as
// plotters and its scales, ticks, typeface, legend and colour bar. Add plotters
// or change its axes, and then give it to [Show] or [From], or use its own methods.
//
// gonum lays the plot out, so its legend stands to the right of the data, and
// circles and square cells stretch with it. [Figure.Add] keeps the figure's own layout.
func (f Figure) Gonum() (*plot.Plot, error) {
	c, err := f.chart()
	if err != nil {
		return nil, err
	}
	return c.layout(f.place()).Standalone(f.title, c.plotters()...), nil
}

// Draw paints the figure on a gonum/plot canvas, filling it. That gives the
// formats of gonum's other back ends, such as EPS and TIFF, and places a figure
// among plots of one's own. A figure that could not be made paints its error.
func (f Figure) Draw(c draw.Canvas) {
	if f.err != nil {
		f = Text(f.String())
	}
	canvas.Paint(c, f.draw)
}

// fromGonum makes a figure of a function that draws on a gonum canvas.
func fromGonum(paint func(draw.Canvas)) Figure {
	type drawn struct {
		box canvas.Box
		pen canvas.Pen
	}
	var last atomic.Pointer[drawn] // a plot of many points is slow to draw again
	return Figure{body: picture{w: chartWidth, h: 320, about: "A gonum plot", paint: func(p *canvas.Pen, b canvas.Box) {
		d := last.Load()
		if d == nil || d.box != b {
			d = &drawn{box: b}
			d.pen.Record(b.Grown(-canvas.Pad), paint)
			last.Store(d)
		}
		p.Ops = append(p.Ops, d.pen.Ops...)
	}}}.tried()
}

// tried draws the figure once, and returns a failure if that panics, as
// gonum/plot does on data that it cannot draw.
func (f Figure) tried() (result Figure) {
	defer func() {
		if cause := recover(); cause != nil {
			result = failuref("gonum/plot cannot draw this plot: %v", cause)
		}
	}()
	f.record()
	return f
}
