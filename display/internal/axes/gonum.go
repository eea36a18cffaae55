package axes

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// Plot returns a gonum plot of the plotters with the limits, scales, tickers and
// labels of a frame that has been laid out.
func (f *Frame) Plot(plotters ...plot.Plotter) *plot.Plot {
	p := plot.New()
	p.Add(plotters...)
	f.X.apply(&p.X, f.Area.W, true)
	f.Y.apply(&p.Y, f.Area.H, false)
	if f.Downward {
		p.Y.Scale = plot.InvertedScale{Normalizer: p.Y.Scale}
	}
	return p
}

func (s *Scale) apply(a *plot.Axis, length float64, horizontal bool) {
	a.Min, a.Max = s.Ends()
	a.Scale, a.Tick.Marker = *s, Ticker{*s, length, horizontal}
	a.Label.Text = s.Label
}

// FrameOf returns the frame in which a gonum plot places data within area.
func FrameOf(p *plot.Plot, area canvas.Box) *Frame {
	f, y := &Frame{Area: area}, p.Y
	if inverted, ok := y.Scale.(plot.InvertedScale); ok {
		f.Downward, y.Scale = true, inverted.Normalizer
	}
	f.X, f.Y = scaleOf(p.X), scaleOf(y)
	return f
}

func scaleOf(a plot.Axis) Scale {
	var s Scale
	switch known := a.Scale.(type) {
	case Scale:
		s = known
	case plot.LinearScale:
	case plot.LogScale:
		s.Log = true
	default:
		s.foreign = a.Norm
	}
	return s.between(a.Min, a.Max)
}

// Standalone is [Frame.Plot] for a plot that gonum draws whole. It has the
// frame's typeface, grid, legend and colour bar.
func (f *Frame) Standalone(title string, plotters ...plot.Plotter) *plot.Plot {
	p := f.Plot(append(append([]plot.Plotter{grid{f.Gridded}}, plotters...), surround{f.Colors})...)
	canvas.TitleStyle.Apply(&p.Title.TextStyle)
	p.Title.Text, p.Title.Padding = title, canvas.Length(canvas.Pad)
	line := draw.LineStyle{Color: canvas.AxisLine.Color, Width: canvas.Length(canvas.AxisLine.Width)}
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.LineStyle, a.Tick.LineStyle = line, line
		a.Padding, a.Label.Padding, a.Tick.Length = 0, canvas.Length(4), canvas.Length(tickLength)
		LabelStyle.Apply(&a.Label.TextStyle)
	}
	f.XLabels.Style.Apply(&p.X.Tick.Label)
	f.YLabels.Style.Apply(&p.Y.Tick.Label)
	if f.XLabels.Style.Angle != 0 {
		p.X.Tick.Label.Rotation = math.Pi / 2 // gonum leaves no room on the left for slanted names
		p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = draw.XRight, draw.YCenter
	}
	tickStyle.Apply(&p.Legend.TextStyle)
	p.Legend.Top, p.Legend.Padding, p.Legend.ThumbnailWidth = true, canvas.Length(4), canvas.Length(swatchWidth)
	for _, e := range f.Legend {
		p.Legend.Add(e.Name, e.Thumb)
	}
	return p
}

// grid is the plotter of [Frame.DrawGrid].
type grid struct{ shown bool }

func (g grid) Plot(c draw.Canvas, p *plot.Plot) {
	canvas.Paint(c, func(pen *canvas.Pen, area canvas.Box) {
		f := FrameOf(p, area)
		f.Gridded = g.shown
		f.XLabels.Ticks, f.YLabels.Ticks = f.X.ticksOf(p.X), f.Y.ticksOf(p.Y)
		f.DrawGrid(pen)
	})
}

// ticksOf returns the ticks of a gonum axis that are in view.
func (s *Scale) ticksOf(a plot.Axis) []Tick {
	var shown []plot.Tick
	for _, t := range a.Tick.Marker.Ticks(a.Min, a.Max) {
		if s.shows(t.Value) {
			shown = append(shown, t)
		}
	}
	return s.place(shown)
}

// surround is the plotter of the box around the data, and of the colour bar.
type surround struct{ colors *ColorScale }

func (s surround) Plot(c draw.Canvas, _ *plot.Plot) {
	canvas.Paint(c, func(pen *canvas.Pen, area canvas.Box) {
		pen.Stroke(canvas.AxisLine, area.Outline())
		if s.colors != nil {
			s.colors.DrawBar(pen, area, area.Grown(canvas.Pad))
		}
	})
}

// GlyphBoxes keeps room to the right of the data for the colour bar and the
// legend, which gonum would draw over the data.
func (s surround) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	room := p.Legend.Rectangle(draw.Canvas{}).Size().X + canvas.Length(canvas.Pad)
	if s.colors != nil {
		const usualHeight = 250
		room += canvas.Length(s.colors.BarWidth(usualHeight))
	}
	return []plot.GlyphBox{{X: 1, Y: 0.5, Rectangle: vg.Rectangle{Max: vg.Point{X: room}}}}
}
