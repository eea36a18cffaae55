package display

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"
)

// Layer is something that [Plot] draws: a [Line], [Points], [Bars], a [Band],
// an [HLine] or a [VLine].
//
// In all of them a Name makes an entry in the legend, a nil X stands for
// 0, 1, 2 and so on, and a nil Color takes the next [SeriesColor].
type Layer interface{ series() (series, error) }

// Line joins points in their order. NaN leaves a gap, and a point between two
// gaps is drawn as a dot.
type Line struct {
	Name    string
	X, Y    []float64
	Color   color.Color
	Width   float64 // in pixels; 0 is 1.5
	Dashed  bool
	Step    bool // hold each value until the next
	Markers bool // also mark the points, where there is room
}

// Points is a scatter of markers.
type Points struct {
	Name  string
	X, Y  []float64
	Color color.Color
	Shape Shape
	Size  float64 // across, in pixels; 0 suits the number of points
	// Labels are written beside the points where they fit, and shown on hover.
	Labels []string
	// Values colour the points, on the Color axis of the chart.
	Values []float64
}

// Bars rise or hang from zero. Several layers stand side by side.
type Bars struct {
	Name  string
	X, Y  []float64
	Color color.Color
	// Stacked puts the bars on those of earlier stacked layers at the same X:
	// positive values above zero and negative ones below.
	Stacked bool
}

// Band shades the range from Low to High, such as an envelope.
type Band struct {
	Name         string
	X, Low, High []float64
	Color        color.Color
}

// HLine is a dashed horizontal line across the chart, gray unless it has a colour.
type HLine struct {
	Name  string
	Y     float64
	Color color.Color
}

// VLine is a dashed vertical line across the chart, gray unless it has a colour.
type VLine struct {
	Name  string
	X     float64
	Color color.Color
}

type seriesKind int

const (
	lineKind seriesKind = iota
	pointsKind
	barsKind
	bandKind
	hLineKind
	vLineKind
)

// series is the chart's own copy of a layer.
type series struct {
	kind   seriesKind
	name   string
	x, y   []float64
	base   []float64 // the other end of bars and bands
	values []float64
	labels []string
	color  color.Color
	size   float64 // of a line or a marker
	shape  Shape

	dashed, step, markers, stacked bool
	guide                          bool // it only helps the eye, so hovering ignores it
	nested                         bool // points in one place lie within each other
	lane                           int  // of bars that stand side by side
}

// own checks the lengths and copies the data.
func (s series) own(what string) (series, error) {
	if s.name != "" {
		what += fmt.Sprintf(" %q", s.name)
	}
	lengths := []int{len(s.x), len(s.base), len(s.values), len(s.labels)}
	for i, field := range []string{"X values", "Low values", "Values", "Labels"} {
		if n := lengths[i]; n != len(s.y) && (n > 0 || s.kind == bandKind && i == 1) {
			return s, fmt.Errorf("cannot draw %s: it has %d %s for %d points", what, n, field, len(s.y))
		}
	}
	if !(s.size >= 0 && s.size <= 100) {
		return s, fmt.Errorf("cannot draw %s: a width or size takes 0 to 100 pixels, not %g", what, s.size)
	}
	if s.x = slices.Clone(s.x); len(s.x) == 0 {
		s.x = counting(0, len(s.y))
	}
	s.y, s.base, s.values, s.labels = slices.Clone(s.y), slices.Clone(s.base), slices.Clone(s.values), slices.Clone(s.labels)
	return s, nil
}

// counting returns n whole numbers from first on.
func counting(first, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(first + i)
	}
	return values
}

func (l Line) series() (series, error) {
	return series{kind: lineKind, name: l.Name, x: l.X, y: l.Y, color: l.Color, size: cmp.Or(l.Width, 1.5),
		dashed: l.Dashed, step: l.Step, markers: l.Markers}.own("the line")
}

func (l Points) series() (series, error) {
	size := min(7, max(3, 10-2*math.Log10(float64(len(l.Y)+1))))
	return series{kind: pointsKind, name: l.Name, x: l.X, y: l.Y, color: l.Color, size: cmp.Or(l.Size, size),
		shape: l.Shape, labels: l.Labels, values: l.Values}.own("the scatter")
}

func (l Bars) series() (series, error) {
	return series{kind: barsKind, name: l.Name, x: l.X, y: l.Y, color: l.Color, stacked: l.Stacked}.own("the bar layer")
}

func (l Band) series() (series, error) {
	return series{kind: bandKind, name: l.Name, x: l.X, y: l.High, base: l.Low, color: l.Color}.own("the band")
}

func (l HLine) series() (series, error) {
	return series{kind: hLineKind, name: l.Name, x: []float64{math.NaN()}, y: []float64{l.Y}, color: cmp.Or(l.Color, muted), size: 1, dashed: true}, nil
}

func (l VLine) series() (series, error) {
	return series{kind: vLineKind, name: l.Name, x: []float64{l.X}, y: []float64{math.NaN()}, color: cmp.Or(l.Color, muted), size: 1, dashed: true}, nil
}

// guide is a line that only helps the eye.
type guide Line

func (l guide) series() (series, error) {
	s, err := Line(l).series()
	s.guide = true
	return s, err
}
