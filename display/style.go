package display

import (
	"image/color"
	"time"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

// Axis describes a coordinate or a colour scale. The zero value is a linear
// axis without a label that fits the data. Its fields are:
//
//   - Label, its name and unit.
//   - Min and Max, the limits. If both are zero the axis fits the data, and NaN
//     leaves that one end to the data.
//   - Log, for a logarithmic axis. Zero and negative values are marked at its floor.
//   - Percent, which labels 0.25 as 25%.
//   - Zone, for an axis of dates in that time zone. Its values are then Unix
//     seconds, as [Times] returns them.
//   - Categories, the names of the positions 0, 1, 2 and so on.
type Axis = axes.Axis

// Times returns instants as the Unix seconds that an axis of dates takes.
func Times(times []time.Time) []float64 {
	seconds := make([]float64, len(times))
	for i, t := range times {
		seconds[i] = axes.Seconds(t)
	}
	return seconds
}

// The colours of series, after Okabe and Ito's set for colour-blind readers.
// Layers without a colour take them in this order.
var (
	Blue   = SeriesColor(0)
	Orange = SeriesColor(1)
	Green  = SeriesColor(2)
	Red    = SeriesColor(3)
	Purple = SeriesColor(4)
	Sky    = SeriesColor(5)
	Black  = SeriesColor(6)
	Gray   = SeriesColor(7)
)

// SeriesColor returns the colour of series number i, counted from 0. Colours
// repeat after twelve.
func SeriesColor(i int) color.Color { return canvas.SeriesColor(i) }

// Palette is a way to turn numbers into colours.
type Palette = axes.Palette

const (
	// Automatic is Diverging for values of both signs, Sparse for a heatmap
	// that is binary or mostly zero, and Sequential otherwise.
	Automatic = axes.Automatic
	// Sequential runs from dark purple to yellow (viridis).
	Sequential = axes.Sequential
	// Diverging runs from blue through white at zero to red (ColorBrewer's RdBu).
	Diverging = axes.Diverging
	// Cyclic is for angles, from -π to π unless the axis has limits (after
	// Crameri's romaO, with a darker middle that shows on white).
	Cyclic = axes.Cyclic
	// Sparse is white at its low end and otherwise runs from light to dark blue,
	// so that a few small values show among many zeros.
	Sparse = axes.Sparse
)

// Shape is the form of a marker.
type Shape = canvas.Shape

// The shapes. Ring and Cross let a marker below them show through.
const (
	Dot      = canvas.Dot
	Ring     = canvas.Ring
	Cross    = canvas.Cross
	Square   = canvas.Square
	Triangle = canvas.Triangle
	Diamond  = canvas.Diamond
)

// Percent is a float64 share that tables and cards show as a percentage: 0.25
// is 25%. Exported tables hold the share itself.
type Percent = words.Percent

// Format writes a value as tables and cards do: numbers to four significant
// digits, thousands grouped from 10,000 on, times without their trailing
// zeros, and a dash for NaN or nil.
func Format(value any) string { return words.Format(value) }
