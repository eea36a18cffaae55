package display

import (
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
)

// side describes the rows or the columns of a heatmap.
type side struct {
	axes.Scale
	n, blocks int
	values    []float64 // the coordinate of each, or nil
	groups    []string  // the group of each, or nil
}

// mostBlocks is about the number of pixels along a side.
const mostBlocks = 500

func newSide(what string, n int, a Axis, values []float64, groups []string) (side, error) {
	for _, l := range []length{{"names", len(a.Categories), true}, {"coordinates", len(values), true},
		{"groups", len(groups), true}} {
		if l.n != 0 && l.n != n {
			return side{}, fmt.Errorf("the heatmap has %d %s but %d %s for them", n, what, l.n, l.field)
		}
	}
	s := side{n: n, values: slices.Clone(values), groups: slices.Clone(groups)}
	s.divide(mostBlocks)
	a.Min, a.Max, a.Log = 0, 0, false
	if len(values) == 0 || len(a.Categories) > 0 {
		a.Zone = nil
	}
	span := axes.Data{Axis: a}
	if step, even := evenStep(values); even && len(a.Categories) == 0 {
		span.Add(values...)
		span.Widen(step / 2)
	} else {
		if len(a.Categories) == 0 {
			names := axes.Scale{Axis: a}
			for _, v := range values {
				span.Axis.Categories = append(span.Axis.Categories, names.Format(v))
			}
		}
		span.Axis.Zone = nil
		span.Add(0, float64(n-1))
		span.Widen(0.5)
	}
	s.Scale = span.Scale(0)
	for i, name := range groups {
		if i == 0 || name != groups[i-1] {
			s.Groups = append(s.Groups, axes.Group{Name: name, From: s.edge(i)})
		}
		s.Groups[len(s.Groups)-1].To = s.edge(i + 1)
	}
	return s, nil
}

// evenStep returns the spacing of values, and whether they ascend evenly.
func evenStep(values []float64) (step float64, even bool) {
	const tolerance = 0.2 // of a step, since months and days differ a little
	if len(values) < 2 {
		return 0, false
	}
	step = (values[len(values)-1] - values[0]) / float64(len(values)-1)
	even = step > 0 && canvas.Finite(step)
	for i, v := range values {
		even = even && math.Abs(v-values[0]-float64(i)*step) <= tolerance*step
	}
	return step, even
}

// edge returns the value on the axis at which row or column i begins.
func (s *side) edge(i int) float64 {
	t := float64(i) / float64(s.n)
	return (1-t)*s.Lo + t*s.Hi
}

// position returns where a coordinate lies on the axis. That differs from the
// coordinate where those are uneven, and so are shown as names.
func (s *side) position(v float64) float64 {
	if len(s.values) == 0 || len(s.Categories) == 0 {
		return v
	}
	if i, found := slices.BinarySearch(s.values, v); found {
		return float64(i)
	}
	return math.NaN()
}

// borders returns the values at which the group changes, unless lines there would hide the cells.
func (s *side) borders() (values []float64) {
	const mostGroups = 60
	for i := 1; i < len(s.Groups) && len(s.Groups) <= mostGroups; i++ {
		values = append(values, s.Groups[i].From)
	}
	return values
}

// divide parts the side into at most so many blocks.
func (s *side) divide(most int) { s.blocks = (s.n-1)/((s.n-1)/most+1) + 1 }

// block returns the block that holds row or column i.
func (s *side) block(i int) int { return i * s.blocks / s.n }

// first returns the first row or column of a block.
func (s *side) first(block int) int   { return (block*s.n + s.blocks - 1) / s.blocks }
func (s *side) members(block int) int { return s.first(block+1) - s.first(block) }

// describe names the rows or columns of a block, with their groups.
func (s *side) describe(block int) string {
	name := func(i int) string {
		text := s.Format(float64(i))
		if len(s.values) > 0 && len(s.Categories) == 0 {
			text = s.Format(s.values[i])
		}
		if len(s.groups) > 0 {
			text += " (" + s.groups[i] + ")"
		}
		return text
	}
	if s.members(block) > 1 {
		return name(s.first(block)) + " to " + name(s.first(block+1)-1)
	}
	return name(s.first(block))
}
