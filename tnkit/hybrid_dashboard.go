package tnkit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/walk"
)

const dashboardWidth, panelHeight = 920, 260

// Dashboard shows the map with its day slider above the three families of
// statistics, in which the slider marks its day. Its caption names the input, the
// weights and the settings, and gives the doubts.
func (r *HybridResult) Dashboard() display.Figure {
	var notes []string
	note := func(name, value string) {
		if value != "" {
			notes = append(notes, name+": "+strings.TrimSuffix(value, ".")+".")
		}
	}
	note("Input", r.basis.provenance.Input)
	note("Weights", r.basis.provenance.Weights)
	note("Settings", strings.Join(r.basis.settings(), "; "))
	for _, doubt := range r.Doubts {
		note("Caution", doubt)
	}
	return r.dashboard().Caption(strings.Join(notes, " ")).Title(r.title())
}

func (r *HybridResult) dashboard() display.Figure {
	c := r.clock()
	charts := append(r.Turnover.blockCharts(c), r.Turnover.tea(c), r.Turnover.tna(c))
	if r.Network != nil {
		charts = append(charts, r.Network.volume(c))
	}
	if r.showsWalk() {
		charts = append(charts, r.Walk.mass(c))
	}
	all := append(figures(charts, unmarked), r.Magnetic.heatmap(c), r.Magnetic.zeros(c).figure(unmarked))
	if r.Network == nil {
		return panels(2, all...).Interactive()
	}
	return r.Network.above(c, panels(2, all...))
}

// above puts the map above charts over time, in which its slider marks its day.
func (h *HybridNetwork) above(c snapshotClock, charts display.Figure) display.Figure {
	return display.Linked(h.Player(), c.all, charts).Interactive()
}

// showsWalk is false for a teleporting walk without farms, whose chart would only
// count the nodes.
func (r *HybridResult) showsWalk() bool { return r.Walk.hasFarms || r.Walk.Kind != walk.Teleport }

// statistics returns the main chart of each family, with a mark at one snapshot.
func (r *HybridResult) statistics(mark, columns int) display.Figure {
	c := r.clock()
	charts := []timeChart{r.Turnover.tea(c), r.Turnover.tna(c), r.Walk.mass(c)}
	return panels(columns, append(figures(charts, mark), r.Magnetic.heatmap(c))...)
}

// panels fills the width of a dashboard with so many columns of figures.
func panels(columns int, figures ...display.Figure) display.Figure {
	for i, f := range figures {
		figures[i] = f.Size(dashboardWidth/columns, panelHeight)
	}
	return display.Grid(columns, figures...)
}

// snapshotClock is the time axis that the charts of one result share.
type snapshotClock struct {
	axis display.Axis
	all  []float64 // the time of every snapshot
	// shown lists the snapshots that a chart draws, and times their times. The
	// inside of a run of empty snapshots looks like its two ends, and a long record
	// leaves it out.
	shown []int
	times []float64
	// span is 1, unless each that is shown is the busiest of so many snapshots.
	span int
}

// A record of up to wholeRecord snapshots is drawn with its empty ones. No chart
// draws more than mostShown, which is far more than a screen resolves.
const wholeRecord, mostShown = 5000, 25_000

// newClock returns the clock of so many snapshots. The size of an empty one is 0.
func newClock(axis temporal.Axis, snapshots int, size func(t int) int) snapshotClock {
	c := snapshotClock{span: 1}
	c.all, c.axis = timeline(axis, snapshots)
	for t := 0; t < snapshots && len(c.shown) <= mostShown; t++ {
		if snapshots <= wholeRecord || t == 0 || t == snapshots-1 || size(t-1)+size(t)+size(t+1) > 0 {
			c.shown = append(c.shown, t)
		}
	}
	if len(c.shown) > mostShown {
		c.shown, c.span = nil, (snapshots+wholeRecord-1)/wholeRecord
		for first := 0; first < snapshots; first += c.span {
			busiest := first
			for t := first; t < min(first+c.span, snapshots); t++ {
				if size(t) > size(busiest) {
					busiest = t
				}
			}
			c.shown = append(c.shown, busiest)
		}
	}
	c.times = c.series(func(t int) float64 { return c.all[t] })
	return c
}

// series returns a value for each snapshot that is shown.
func (c snapshotClock) series(at func(t int) float64) []float64 {
	values := make([]float64, len(c.shown))
	for i, t := range c.shown {
		values[i] = at(t)
	}
	return values
}

// line returns the line of a value for every snapshot.
func (c snapshotClock) line(name string, values []float64) display.Line {
	const mostMarkers = 40
	y := c.series(func(t int) float64 { return values[t] })
	return display.Line{Name: name, X: c.times, Y: y, Markers: len(c.all) <= mostMarkers}
}

func (h *HybridNetwork) clock() snapshotClock {
	return newClock(h.Axis(), h.Len(), func(t int) int { return snap.Of(h.Temporal()).Count(t) })
}

func (r *TurnoverResult) clock() snapshotClock {
	return newClock(r.Axis, len(r.Edges.Total), func(t int) int { return r.Edges.Total[t] })
}

func (r *WalkResult) clock() snapshotClock {
	return newClock(r.Axis, len(r.Size), func(t int) int { return r.Size[t] })
}

func (r *MagneticResult) clock() snapshotClock {
	return newClock(r.Axis, len(r.Nodes), func(t int) int { return r.Nodes[t] })
}

func (r *HybridResult) clock() snapshotClock {
	if r.Network != nil {
		return r.Network.clock()
	}
	return r.Turnover.clock()
}

// timeChart is a chart over snapshots that can still take a mark at one of them.
type timeChart struct {
	title  string
	clock  snapshotClock
	y      display.Axis
	layers []display.Layer
}

// unmarked stands for no snapshot.
const unmarked = -1

func (c timeChart) figure(mark int) display.Figure {
	layers := c.layers
	if mark != unmarked {
		layers = append(slices.Clip(layers), display.VLine{X: c.clock.all[mark], Color: display.Black})
	}
	f := display.Plot(display.Axes{X: c.clock.axis, Y: c.y}, layers...).Title(c.title)
	if c.clock.span > 1 {
		f = f.Caption(fmt.Sprintf("Of every %d snapshots, the busiest is drawn.", c.clock.span))
	}
	return f
}

func figures(charts []timeChart, mark int) (list []display.Figure) {
	for _, chart := range charts {
		list = append(list, chart.figure(mark))
	}
	return list
}
