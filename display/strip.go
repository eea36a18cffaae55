package display

import (
	"errors"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/geometry"
	"github.com/tnkit/tnkit/display/internal/thin"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Strip is a timeline of categories, such as the state of each snapshot. Each X,
// in ascending order, is coloured by its group, and the empty group leaves a gap.
//
// Strips divide the height of their chart into rows, which their Names label.
// Among layers that have y values they are pale, as a background.
type Strip struct {
	Name   string
	X      []float64
	Groups []string
}

// Plot implements [plot.Plotter].
func (l Strip) Plot(c draw.Canvas, p *plot.Plot) { alone(l).Plot(c, p) }

// DataRange implements [plot.DataRanger].
func (l Strip) DataRange() (xMin, xMax, yMin, yMax float64) { return alone(l).DataRange() }

// Thumbnail implements [plot.Thumbnailer].
func (l Strip) Thumbnail(c *draw.Canvas) { alone(l).Thumbnail(c) }

// stripHeight is the natural height of a row, in pixels.
const stripHeight = 36

type stripMark struct {
	Strip
	series
}

func (l Strip) mark() (mark, error) {
	s := series{name: l.Name, color: Gray, points: len(l.Groups), kind: "Timeline", groups: slices.Clone(l.Groups)}
	err := s.check("the strip", 0, xLength(l.X))
	if err == nil && !thin.Ascending(l.X) {
		err = errors.New("cannot draw the strip: its X values must ascend")
	}
	l.X, l.Groups = positions(l.X, len(l.Groups)), s.groups
	return &stripMark{l, s}, err
}

// stripNames returns the labels of the rows of a chart that has strips and no
// y values, and nil for any other chart.
func stripNames(c *chart) (names []string) {
	for _, m := range c.marks {
		switch m := m.(type) {
		case *stripMark:
			names = append(names, m.Name)
		case *vLineMark, *spanMark:
		default:
			return nil
		}
	}
	return names
}

func (m *stripMark) extend(r *ranges) {
	r.x.Add(m.X...)
	r.pitch = max(r.pitch, leastGap(r.x.Axis, m.X))
}

// stripColor returns a group's colour as the strips of the chart show it.
func stripColor(c *chart, shade color.Color) color.Color {
	if stripNames(c) == nil {
		return canvas.Translucent(shade, shadeOpacity)
	}
	return shade
}

func (*stripMark) groupSwatch(c *chart, shade color.Color) axes.Swatch {
	return func(p *canvas.Pen, b canvas.Box) { p.Fill(stripColor(c, shade), b.Inset(2, 0, 2, 0).Outline()) }
}

func (m *stripMark) swatch(p *canvas.Pen, b canvas.Box) { p.Fill(m.color, b.Outline()) }

// stretch is a run of positions in one group, between two x coordinates on the page.
type stretch struct {
	group       string
	first, last int
	left, right float64
}

// stretches joins neighbours of one group. A stretch that is narrower than half
// a pixel also takes in the neighbours of other groups.
func (m *stripMark) stretches(v view) (all []stretch) {
	pitch := leastGap(v.X.Axis, m.X)
	page := func(x float64) float64 { return v.upright(x)[0].X }
	for i, x := range m.X {
		next := stretch{m.Groups[i], i, i, page(x - pitch/2), page(x + pitch/2)}
		if next.group == "" || !canvas.Finite(next.left+next.right) {
			continue
		}
		if len(all) > 0 {
			last := &all[len(all)-1]
			adjacent := last.last == i-1 && x-m.X[i-1] < 1.5*pitch // months and days differ a little
			if adjacent && last.group == next.group || next.right-last.left < 0.5 {
				last.last, last.right = i, next.right
				continue
			}
			if adjacent {
				last.right = next.left
			}
		}
		all = append(all, next)
	}
	return all
}

func (m *stripMark) shapes(v view) (shapes []geometry.Shape) {
	strips := marksOf[*stripMark](v.chart)
	height := v.Area.H / float64(len(strips))
	row := canvas.Rect(0, v.Area.Y+float64(slices.Index(strips, m))*height, 0, height)
	if stripNames(v.chart) != nil {
		row = row.Inset(0, 0.1*height, 0, 0.1*height)
	}
	byGroup := map[string][]stretch{}
	for _, s := range m.stretches(v) {
		byGroup[s.group] = append(byGroup[s.group], s)
	}
	for _, name := range v.chart.groups.Names {
		list, boxes := byGroup[name], geometry.Boxes{Color: stripColor(v.chart, v.chart.groups.Color(name))}
		for _, s := range list {
			boxes.Boxes = append(boxes.Boxes, canvas.Rect(s.left, row.Y, max(s.right-s.left, 0.5), row.H))
		}
		if stripNames(v.chart) != nil {
			boxes.Hover.Text = func(k int) string {
				when := v.xText(m.X[list[k].first])
				if list[k].last > list[k].first {
					when += " to " + v.X.Format(m.X[list[k].last])
				}
				return lines(words.JoinFilled(": ", m.Name, name), when)
			}
		}
		shapes = append(shapes, boxes)
	}
	return shapes
}
