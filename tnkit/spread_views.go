package tnkit

import (
	"image/color"
	"slices"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/spread"
)

// A scenario is an outcome with the name and the colour of its curves.
type scenario struct {
	*spread.Outcome
	name  string
	color color.Color
}

func (r *SpreadResult) scenarios() []scenario {
	if r.Controlled == nil {
		return []scenario{{&r.Outcome, "", display.Blue}}
	}
	return []scenario{{&r.Outcome, "No control", display.Blue}, {r.Controlled, "Under control", display.Orange}}
}

// Curve draws how many nodes have been infected by each time: the mean of the runs,
// and a band that holds nine in ten of them.
func (r *SpreadResult) Curve() display.Figure {
	return r.curve("Nodes infected so far", false).Title("Epidemic curve")
}

// Infectious is [SpreadResult.Curve] for the nodes that are infectious at each time.
func (r *SpreadResult) Infectious() display.Figure {
	return r.curve("Nodes infectious", true).Title("Infectious nodes")
}

func (r *SpreadResult) curve(label string, current bool) display.Figure {
	const points = 200
	start, end := r.Log.Span()
	caption := "The line is the mean, and the band holds nine runs in ten."
	scale := lengthScale(r.Log.Clock(), "Time since the first infection", float64(end-start))
	if r.seeded() {
		scale, start = logScale(r.Log), min(r.Start, end-1)
		scale.origin = start
	} else {
		caption += " Each run ends with the record."
	}
	delays := slices.Compact(rowsOf(points+1, func(k int) events.Time {
		return events.Time(float64(end-1-start) * float64(k) / points)
	}))
	x := scale.all(delays)
	var bands, lines []display.Layer
	for _, s := range r.scenarios() {
		curve, infectious := s.Curve(delays)
		if current {
			curve = infectious
		}
		band, line := display.Band{X: x, Color: s.color}, display.Line{Name: s.name, X: x, Color: s.color}
		for _, at := range curve {
			band.Low, band.High, line.Y = append(band.Low, at.Low), append(band.High, at.High), append(line.Y, at.Mean)
		}
		bands, lines = append(bands, band), append(lines, line)
	}
	return display.Plot(display.Axes{X: scale.axis, Y: display.Axis{Label: label}}, append(bands, lines...)...).
		Caption(caption).Interactive()
}

// SizeDistribution draws the share of the runs that infect at least each number of nodes.
func (r *SpreadResult) SizeDistribution() display.Figure {
	var layers []display.Layer
	for _, s := range r.scenarios() {
		line := tailLine(s.Sizes, 1/float64(len(s.Sizes)))
		line.Name, line.Color = s.name, s.color
		layers = append(layers, line)
	}
	skewed := float64(slices.Max(r.Sizes)) > decade*r.Size().Mean
	return display.Plot(display.Axes{
		X: display.Axis{Label: "Nodes infected", Log: skewed},
		Y: display.Axis{Label: "Runs with at least so many", Percent: true, Min: 0, Max: 1},
	}, layers...).Title("Sizes of the outbreaks").Interactive()
}

// Map draws each node's chance of infection where it lies. Nodes that no run infects
// are left out, and the seeds have a ring.
func (r *SpreadResult) Map() display.Figure {
	nodes := r.atRisk()
	slices.Reverse(nodes) // the likeliest are drawn on top
	opts, caption, err := r.setting.place(nodes)
	if err != nil {
		return display.Failure(err)
	}
	opts.Color = display.Axis{Label: "Chance of infection", Percent: true}
	for k, i := range nodes {
		seed := slices.Contains(r.Options.From, r.Log.Label(int(i)))
		if seed {
			opts.Labels[k] = r.Log.Label(int(i))
		}
		opts.Values, opts.Marked = append(opts.Values, r.Probability[i]), append(opts.Marked, seed)
	}
	return display.Graph(len(nodes), nil, opts).Title("Outbreaks from " + r.origin()).Caption(caption)
}
