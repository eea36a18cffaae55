package display

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/thin"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Axes describes the frame of a chart. The zero value fits linear axes to the data.
type Axes struct {
	X, Y Axis
	// Equal makes a unit as long on both axes, so that circles are round.
	Equal bool
	// Color and Palette are the scale of [Points] that have Values.
	Color   Axis
	Palette Palette
	// GroupOrder lists the Groups of [Points] and of a [Strip] in the order of
	// their colours, so that several figures can agree. Those that it lacks
	// follow in natural order: 2 before 10.
	GroupOrder []string
}

// Plot returns a chart of layers, each drawn over those before it. The legend
// lies above the data and never covers it.
func Plot(frame Axes, layers ...Layer) Figure {
	if err := axes.Check(frame.X, frame.Y, frame.Color); err != nil {
		return Failure(err)
	}
	for _, names := range []*[]string{&frame.X.Categories, &frame.Y.Categories, &frame.GroupOrder} {
		*names = slices.Clone(*names)
	}
	return Figure{body: &chart{axes: frame}}.Add(layers...)
}

// Add returns a chart or a heatmap with more layers over it. The axes of a chart
// widen to hold them. A plotter from outside this package is not copied, and
// makes the figure a picture without hover.
func (f Figure) Add(layers ...Layer) Figure {
	c, err := f.chart()
	if err == nil {
		c, err = c.with(layers...)
	}
	if err != nil {
		return Failure(err)
	}
	if f.body = c; c.hasForeign() {
		return f.tried()
	}
	return f
}

// chart returns the content of a figure that has axes.
func (f Figure) chart() (*chart, error) {
	c, ok := f.body.(*chart)
	if f.err == nil && !ok {
		return nil, errors.New("the figure is not a single chart or heatmap, so it has no axes")
	}
	return c, f.err
}

// chart is marks between axes.
type chart struct {
	axes   Axes
	marks  []mark
	frame  axes.Frame      // its scales and legend, before it is laid out
	groups axes.Categories // those of all its marks
	cells  *cells          // the matrix below the marks, in a heatmap
	kind   string          // what to call it, if not by its layers
}

// with returns the chart with more layers.
func (c chart) with(more ...Layer) (*chart, error) {
	var layers []Layer
	for _, m := range c.marks {
		layers = append(layers, m)
	}
	c.marks = nil
	for _, layer := range append(layers, more...) {
		if layer == nil {
			continue
		}
		m, err := markOf(layer)
		if err != nil {
			return nil, err
		}
		c.marks = append(c.marks, m)
	}
	c.chooseColors()
	arrangeBars(marksOf[*barMark](&c), c.axes.X)
	if c.cells == nil {
		c.fit()
	}
	c.frame.Legend = c.legend()
	return &c, nil
}

func markOf(layer Layer) (mark, error) {
	if isNil(layer) {
		return nil, errors.New("cannot draw a layer that is a nil pointer")
	}
	switch layer := layer.(type) {
	case ownLayer:
		return layer.mark()
	case *foreign:
		return layer, nil
	}
	return &foreign{Plotter: layer, series: series{color: Black}}, nil
}

// marksOf returns the chart's marks of one type.
func marksOf[M mark](c *chart) (found []M) {
	for _, m := range c.marks {
		if m, ok := m.(M); ok {
			found = append(found, m)
		}
	}
	return found
}

func (c *chart) hasForeign() bool { return len(marksOf[*foreign](c)) > 0 }

// chooseColors gives the first colours to groups, and the next to the marks
// that have none. A band shares its colour with the mark that follows it.
func (c *chart) chooseColors() {
	var groups []string
	for _, m := range c.marks {
		groups = append(groups, m.common().groups...)
	}
	c.groups = axes.NewCategories(c.axes.GroupOrder, groups)
	next, afterBand := len(c.groups.Names), false
	for _, m := range c.marks {
		s := m.common()
		if s.color != nil {
			continue
		}
		_, isBand := m.(*bandMark)
		if isBand && afterBand {
			next++
		}
		s.color, afterBand = SeriesColor(next), isBand
		if !isBand {
			next++
		}
	}
}

// fit settles the scales.
func (c *chart) fit() {
	r := ranges{x: axes.Data{Axis: c.axes.X}, y: axes.Data{Axis: c.axes.Y}, color: axes.Data{Axis: c.axes.Color}}
	for _, m := range c.marks {
		m.extend(&r)
	}
	xMargin, yMargin := 0.03, 0.05 // shares of the range
	if c.axes.Equal {
		xMargin = yMargin
	}
	if r.pitch > 0 && !r.x.Axis.Log {
		r.x.Widen(r.pitch / 2)
		xMargin = 0.01
	}
	if r.grounded {
		ground(&r.y)
	}
	c.frame = axes.Frame{Equal: c.axes.Equal, Gridded: true}
	if names := stripNames(c); names != nil {
		r.y.Axis = Axis{Label: c.axes.Y.Label, Categories: names}
		c.frame.Downward, c.frame.Gridded = true, false
	}
	c.frame.X, c.frame.Y = r.x.Scale(xMargin), r.y.Scale(yMargin)
	if r.colored {
		c.frame.Colors = r.color.ColorScale(c.axes.Palette)
		c.frame.Colors.Gaps = r.gaps
	}
}

// legend lists the groups that occur, and then the named marks. Each name appears once.
func (c *chart) legend() (entries []axes.LegendEntry) {
	shownBy := map[string]groupedMark{}
	for _, m := range slices.Backward(marksOf[groupedMark](c)) {
		for _, name := range m.common().groups {
			shownBy[name] = m
		}
	}
	named := map[string]bool{"": true}
	for _, name := range c.groups.Names {
		if m := shownBy[name]; m != nil {
			named[name] = true
			entries = append(entries, axes.Entry(name, m.groupSwatch(c, c.groups.Color(name))))
		}
	}
	for _, m := range c.marks {
		if s := m.common(); !named[s.name] && len(s.groups) == 0 {
			named[s.name] = true
			entries = append(entries, axes.LegendEntry{Name: s.name, Thumb: markPlotter{c, m}})
		}
	}
	return entries
}

func (c *chart) size(width float64) (w, h float64) {
	if c.cells != nil {
		return c.cells.size(c, width)
	}
	if names := stripNames(c); names != nil {
		margin := c.layout(canvas.Rect(0, 0, cmp.Or(width, chartWidth), chartHeight)).Margin
		return chartWidth, margin[axes.Top] + margin[axes.Bottom] + stripHeight*float64(len(names))
	}
	if !c.axes.Equal {
		return chartWidth, min(chartHeight, max(0.8*cmp.Or(width, chartWidth), 160))
	}
	if w, h = 400, 370; c.frame.Colors != nil { // a square area, and room for the colour bar
		w = chartWidth
	}
	width = cmp.Or(width, w)
	return w, max(h+width-w, 0.7*width)
}

// The natural size of a chart: two fit side by side in a notebook.
const chartWidth, chartHeight = 480, 300

func (c *chart) describe() string {
	if c.cells != nil {
		return c.cells.describe()
	}
	kind := c.kind
	var names []string
	for _, m := range c.marks {
		kind = cmp.Or(kind, m.common().kind)
		names = append(names, m.common().name)
	}
	text := cmp.Or(kind, "Chart") + " of " + cmp.Or(c.axes.Y.Label, "y") + " against " + cmp.Or(c.axes.X.Label, "x")
	if c.frame.Colors != nil && c.frame.Colors.Label != "" {
		text += ", coloured by " + c.frame.Colors.Label
	}
	names = append(names, c.groups.Names...)
	return words.Shorten(words.JoinFilled(": ", text, words.JoinFilled(", ", names...)), 300)
}

// layout returns the chart's frame within b.
func (c *chart) layout(b canvas.Box) *axes.Frame { return c.frame.Layout(b) }

// allMarks returns the marks in the order of drawing, with the matrix below them and their labels above.
func (c *chart) allMarks() (all []mark) {
	if c.cells != nil {
		all = append(all, c.cells)
	}
	return append(append(all, c.marks...), new(pointLabels))
}

// plotters returns the marks as gonum/plot takes them.
func (c *chart) plotters() (all []plot.Plotter) {
	for _, m := range c.allMarks() {
		if m, ok := m.(*foreign); ok {
			all = append(all, m.Plotter)
			continue
		}
		all = append(all, markPlotter{c, m})
	}
	return all
}

// draw has the plotters draw in the chart's gonum plot, and draws the frame
// around them itself: gonum's cannot line up panels or keep circles round.
func (c *chart) draw(p *canvas.Pen, b canvas.Box) {
	f := c.layout(b)
	f.DrawGrid(p)
	limits := f.Plot()
	p.Record(f.Area, func(area draw.Canvas) {
		for _, plotter := range c.plotters() {
			plotter.Plot(area, limits)
		}
	})
	f.Draw(p, b)
}

// The points that the marks of a chart share. So many keep the SVG of a picture,
// and the packed data of an interactive chart, within a third of a megabyte.
const pictureBudget, interactiveBudget = 24_000, 8000

// budget returns how many points each mark may keep, so that the long ones share a total evenly.
func (c *chart) budget(total int) int {
	counts := make([]int, len(c.marks))
	for i, m := range c.marks {
		counts[i] = m.common().points
	}
	return max(8, thin.EvenShare(counts, total))
}
