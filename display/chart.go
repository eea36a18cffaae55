package display

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Axes describes the frame of a chart. The zero value fits linear axes to the data.
type Axes struct {
	X, Y Axis
	// Equal makes a unit as long on both axes, so that circles are round.
	Equal bool
	// Color and Palette are the scale of [Points] that have Values.
	Color   Axis
	Palette Palette
}

// Plot returns a chart of layers, each drawn over those before it. The legend
// lies above the data and never covers it.
func Plot(axes Axes, layers ...Layer) Figure {
	if err := checkAxes(axes.X, axes.Y, axes.Color); err != nil {
		return Failure(err)
	}
	c := &chart{equal: axes.Equal}
	colored, bands := 0, 0
	for _, layer := range layers {
		if layer == nil {
			continue
		}
		s, err := layer.series()
		if err != nil {
			return Failure(err)
		}
		if s.color == nil {
			if s.kind == bandKind { // it shares the colour of the line that follows it
				colored += bands
			}
			if s.color, bands = SeriesColor(colored), 1; s.kind != bandKind {
				colored, bands = colored+1, 0
			}
		}
		c.series = append(c.series, s)
	}
	c.arrangeBars()
	c.fit(axes)
	return Figure{body: c}
}

type chart struct {
	series []series
	x, y   scale
	colors *colorScale
	equal  bool
	lanes  int     // how many bars stand side by side
	pitch  float64 // the least distance between bars along x
	kind   string  // what to call it, if not by its layers
}

// arrangeBars gives each bar its base, its top and its lane.
func (c *chart) arrangeBars() {
	var last *series // the stacked layer before
	var above, below []float64
	c.pitch = math.Inf(1)
	for k := range c.series {
		s := &c.series[k]
		if s.kind != barsKind {
			continue
		}
		for x, i := sortedCopy(s.x), 1; i < len(x); i++ {
			if gap := x[i] - x[i-1]; gap > 0 && gap < c.pitch {
				c.pitch = gap
			}
		}
		s.base, s.lane = make([]float64, len(s.y)), c.lanes
		if !s.stacked || last == nil {
			c.lanes++
		}
		if !s.stacked {
			continue
		}
		if last != nil {
			s.lane = last.lane
		}
		if last == nil || !slices.Equal(last.x, s.x) {
			above, below = stackedAt(s.x, c.series[:k])
		}
		for i, v := range s.y {
			end := &above[i]
			if v < 0 {
				end = &below[i]
			}
			if finite(v) {
				s.base[i], s.y[i], *end = *end, *end+v, *end+v
			}
		}
		last = s
	}
	if !finite(c.pitch) {
		c.pitch = 1
	}
}

func sortedCopy(x []float64) []float64 {
	if slices.IsSorted(x) {
		return x
	}
	return slices.Sorted(slices.Values(x))
}

// stackedAt returns how far the stacked bars of earlier layers reach at each x.
func stackedAt(x []float64, earlier []series) (above, below []float64) {
	reach := map[float64][2]float64{}
	for _, s := range earlier {
		for i, v := range s.y {
			if s.stacked && finite(v) {
				r := reach[s.x[i]]
				reach[s.x[i]] = [2]float64{max(r[0], v), min(r[1], v)}
			}
		}
	}
	above, below = make([]float64, len(x)), make([]float64, len(x))
	for i, at := range x {
		above[i], below[i] = reach[at][0], reach[at][1]
	}
	return above, below
}

// fit settles the scales.
func (c *chart) fit(axes Axes) {
	var x, y, values extent
	colored, gaps := false, false
	for _, s := range c.series {
		x.add(s.x...)
		y.add(s.y...)
		if s.kind == bandKind || !axes.Y.Log {
			y.add(s.base...)
		}
		values.add(s.values...)
		colored = colored || len(s.values) > 0
		gaps = gaps || slices.ContainsFunc(s.values, func(v float64) bool { return !finite(v) })
	}
	xMargin := 0.03
	if c.equal {
		xMargin = 0.05
	}
	if c.lanes > 0 && !axes.X.Log {
		x.lo, x.hi, xMargin = max(x.lo-c.pitch/2, -math.MaxFloat64), min(x.hi+c.pitch/2, math.MaxFloat64), 0.01
	}
	if c.lanes > 0 && axes.Y.Log && y.least > 0 {
		y.least = cmp.Or(y.least/2, y.least) // so that the shortest bar shows
	}
	if lo, _ := axes.Y.limits(); c.lanes > 0 && y.lo == 0 && math.IsNaN(lo) && !axes.Y.Log { // bars stand on the axis
		if axes.Y.Min = 0; axes.Y.Max == 0 {
			axes.Y.Max = math.NaN()
		}
	}
	c.x, c.y = newScale(axes.X, x, xMargin), newScale(axes.Y, y, 0.05)
	if colored {
		c.colors = newColorScale(axes.Color, axes.Palette, values)
		c.colors.gaps = gaps
	}
}

func (c *chart) size(width float64) (w, h float64) {
	if w, h = 480, 300; c.equal {
		w, h = 400, 370
	}
	if c.equal && c.colors != nil {
		w = 480
	}
	if width = cmp.Or(width, w); c.equal {
		return w, max(h+width-w, 0.7*width)
	}
	return w, min(h, max(0.8*width, 160))
}

func (c *chart) describe() string {
	kind := "Chart"
	var names []string
	for _, s := range slices.Backward(c.series) {
		if s.kind <= barsKind {
			kind = [...]string{"Line chart", "Scatter plot", "Bar chart"}[s.kind]
		}
		if s.name != "" {
			names = append(names, s.name)
		}
	}
	slices.Reverse(names)
	text := cmp.Or(c.kind, kind) + " of " + cmp.Or(c.y.Label, "y") + " against " + cmp.Or(c.x.Label, "x")
	if c.colors != nil && c.colors.Label != "" {
		text += ", coloured by " + c.colors.Label
	}
	return shorten(joinFilled(": ", text, strings.Join(names, ", ")), 300)
}

// frame lays the chart out within b.
func (c *chart) frame(b box) *frame {
	f := &frame{x: c.x, y: c.y, colors: c.colors, equal: c.equal}
	named := map[string]bool{"": true}
	for _, s := range c.series {
		if !named[s.name] {
			named[s.name] = true
			f.legend = append(f.legend, legendEntry{s.name, s.swatch})
		}
	}
	f.layout(b)
	return f
}

func (c *chart) draw(p *pen, b box) {
	f := c.frame(b)
	f.drawGrid(p)
	budget := c.budget(24000)
	for _, s := range c.series {
		switch s.kind {
		case lineKind:
			s.drawLine(p, f, budget)
		case pointsKind:
			s.drawPoints(p, f, budget)
		case barsKind:
			c.drawBars(p, f, s, budget)
		case bandKind:
			s.drawBand(p, f, budget)
		case hLineKind:
			y := f.y.share(s.y[0])
			p.stroke(s.line(), clipLine([]point{f.place(0, y), f.place(1, y)}, f.area)...)
		case vLineKind:
			x := f.x.share(s.x[0])
			p.stroke(s.line(), clipLine([]point{f.place(x, 0), f.place(x, 1)}, f.area)...)
		}
	}
	if c.lanes > 0 && c.y.lo < 0 && !c.y.Log {
		y := f.y.share(0)
		p.stroke(axisLine, clipLine([]point{f.place(0, y), f.place(1, y)}, f.area)...)
	}
	f.draw(p, b)
	c.drawLabels(p, f)
}

// budget returns how many points each series may keep, so that the long ones
// share a total evenly.
func (c *chart) budget(total int) int {
	lengths := make([]int, len(c.series))
	for i, s := range c.series {
		lengths[i] = len(s.y)
	}
	return max(8, min(evenShare(lengths, total), math.MaxInt32))
}
