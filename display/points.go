package display

import (
	"cmp"
	"errors"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/geometry"
	"github.com/tnkit/tnkit/display/internal/thin"
	"github.com/tnkit/tnkit/display/internal/words"
)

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
	// Groups colour the points by category instead, and make the legend. The empty group is gray.
	Groups []string

	visits bool // they are those of an orbit, so points in one place lie within each other
}

// Plot implements [plot.Plotter].
func (l Points) Plot(c draw.Canvas, p *plot.Plot) { alone(l).Plot(c, p) }

// DataRange implements [plot.DataRanger].
func (l Points) DataRange() (xMin, xMax, yMin, yMax float64) { return alone(l).DataRange() }

// Thumbnail implements [plot.Thumbnailer].
func (l Points) Thumbnail(c *draw.Canvas) { alone(l).Thumbnail(c) }

type pointMark struct {
	Points
	series
}

func (l Points) mark() (mark, error) {
	s := series{name: l.Name, color: l.Color, points: len(l.Y), kind: "Scatter plot"}
	err := s.check("the scatter", l.Size, xLength(l.X),
		length{"Values", len(l.Values), true}, length{"Labels", len(l.Labels), true},
		length{"Groups", len(l.Groups), true})
	l.X, l.Y = positions(l.X, len(l.Y)), slices.Clone(l.Y)
	l.Values, l.Labels, l.Groups = slices.Clone(l.Values), slices.Clone(l.Labels), slices.Clone(l.Groups)
	if len(l.Groups) > 0 {
		if s.groups, s.color = l.Groups, Gray; len(l.Values) > 0 {
			err = errors.New("cannot draw the scatter: its colours can show Values or Groups, but not both")
		}
	}
	// Markers shrink from 7 pixels for up to 30 points to 3 pixels for 3,000.
	l.Size = cmp.Or(l.Size, min(7, max(3, 10-2*math.Log10(float64(len(l.Y)+1)))))
	return &pointMark{l, s}, err
}

func (m *pointMark) extend(r *ranges) {
	r.x.Add(m.X...)
	r.y.Add(m.Y...)
	r.color.Add(m.Values...)
	r.colored = r.colored || len(m.Values) > 0
	r.gaps = r.gaps || slices.ContainsFunc(m.Values, func(v float64) bool { return !canvas.Finite(v) })
}

// groupedMark is a mark whose colours can stand for groups.
type groupedMark interface {
	mark
	// groupSwatch returns the legend's sample of the group with that colour.
	groupSwatch(c *chart, shade color.Color) axes.Swatch
}

func (m *pointMark) groupSwatch(_ *chart, shade color.Color) axes.Swatch {
	return func(p *canvas.Pen, b canvas.Box) { p.Marks(m.Shape, min(max(m.Size, 6), 11), shade, b.Centre()) }
}

func (m *pointMark) swatch(p *canvas.Pen, b canvas.Box) { m.groupSwatch(nil, m.color)(p, b) }

func (m *pointMark) shapes(v view) []geometry.Shape {
	if m.visits && v.zoom == 1 {
		if rings := m.nested(v); rings != nil {
			return rings
		}
	}
	budget := v.budget / 2
	if m.Shape == Ring {
		budget /= 6 // its outline has some twenty corners
	}
	var placed, floored []int
	for _, i := range thin.Points(v.Frame, m.X, m.Y, max(budget, 8)) {
		if v.AtFloor(m.X[i], m.Y[i]) {
			floored = append(floored, i)
		} else {
			placed = append(placed, i)
		}
	}
	markers, floor := m.markers(v, placed), m.markers(v, floored)
	floor.Floor = true
	const mostRimmed = 300 // more rims would darken the picture
	var rims geometry.Markers
	if rims.Color = canvas.Muted; len(m.Values) > 0 && m.Shape == Dot && len(placed) <= mostRimmed {
		rims.At, rims.Size = markers.At, m.Size+1 // a rim lets pale colours show on white
	}
	return []geometry.Shape{rims, markers, floor}
}

// markers returns the points with those indices.
func (m *pointMark) markers(v view, indices []int) geometry.Markers {
	markers := geometry.Markers{Shape: m.Shape, Size: m.Size, Color: m.color}
	markers.Hover.Text = func(k int) string { return m.hover(v, indices[k]) }
	for _, i := range indices {
		markers.At = append(markers.At, v.At(m.X[i], m.Y[i]))
		if scale := v.chart.frame.Colors; len(m.Values) > 0 {
			markers.Colors = append(markers.Colors, scale.Color(m.Values[i]))
		} else if len(m.Groups) > 0 {
			markers.Colors = append(markers.Colors, v.chart.groups.Color(m.Groups[i]))
		}
	}
	return markers
}

func (m *pointMark) hover(v view, i int) string {
	name, label, value := m.Name, "", ""
	if len(m.Labels) > 0 {
		label = m.Labels[i]
	}
	if scale := v.chart.frame.Colors; len(m.Values) > 0 {
		value = cmp.Or(scale.Label, "Value") + ": " + scale.Format(m.Values[i])
	} else if len(m.Groups) > 0 {
		name = words.JoinFilled(": ", name, m.Groups[i])
	}
	return lines(name, label, v.xText(m.X[i]), v.yText("", v.Y.Format(m.Y[i])), value)
}

// implicit is embedded in the marks that a chart makes for itself, which are no layers.
type implicit struct{ series }

func (*implicit) Plot(draw.Canvas, *plot.Plot)   {}
func (*implicit) extend(*ranges)                 {}
func (*implicit) swatch(*canvas.Pen, canvas.Box) {}

// pointLabels is the mark of the labels of all a chart's points, which have to keep clear of each other.
type pointLabels struct{ implicit }

func (*pointLabels) shapes(v view) []geometry.Shape {
	const most = 2000 // points to label, and as many to keep clear of
	var labelled, bare geometry.Labels
	for _, m := range marksOf[*pointMark](v.chart) {
		for i := 0; i < len(m.Y) && len(labelled) < most && (len(bare) < most || len(m.Labels) > 0); i++ {
			l := canvas.Label{At: v.At(m.X[i], m.Y[i]), Size: m.Size}
			if len(m.Labels) > 0 && m.Labels[i] != "" {
				l.Text = m.Labels[i]
				labelled = append(labelled, l)
			} else if len(bare) < most {
				bare = append(bare, l)
			}
		}
	}
	return []geometry.Shape{append(labelled, bare...)}
}
