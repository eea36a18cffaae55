// Package axes turns values into positions and colours, and draws what explains
// them: axes, ticks, legends and colour bars.
//
// A [Scale] is a gonum/plot Normalizer and a [Ticker] a gonum/plot Ticker, so
// both serve in any gonum plot. A [Frame] lays them out around the data.
package axes

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// Axis describes a coordinate or a colour scale. The zero value is a linear
// axis without a label that fits the data.
type Axis struct {
	Label string
	// Min and Max are the limits. If both are zero the axis fits the data, and
	// NaN leaves that one end to the data.
	Min, Max float64
	// Log makes the axis logarithmic. Zero and negative values are marked at its floor.
	Log bool
	// Percent labels 0.25 as 25%.
	Percent bool
	// Zone makes it an axis of dates in that time zone. Its values are then Unix seconds.
	Zone *time.Location
	// Categories names the positions 0, 1, 2 and so on.
	Categories []string
}

// Seconds returns an instant as the value that an axis of dates takes.
func Seconds(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }

// Limits returns the ends of an axis that the user set, and NaN for the others.
func Limits(a Axis) (lo, hi float64) {
	lo, hi = a.Min, a.Max
	unset := lo == 0 && hi == 0
	if unset || !canvas.Finite(lo) || a.Log && lo == 0 {
		lo = math.NaN()
	}
	if unset || !canvas.Finite(hi) {
		hi = math.NaN()
	}
	return lo, hi
}

// Check returns an error for the first axis whose settings contradict each other.
func Check(axes ...Axis) error {
	for _, a := range axes {
		switch lo, hi := Limits(a); {
		case lo >= hi:
			return fmt.Errorf("an axis cannot run from %g to %g: Min must be below Max, or NaN to fit the data", lo, hi)
		case a.Log && (lo < 0 || hi <= 0):
			return fmt.Errorf("a logarithmic axis cannot run from %g to %g: its limits must be positive", a.Min, a.Max)
		case a.Log && (a.Zone != nil || len(a.Categories) > 0):
			return errors.New("an axis of dates or categories cannot be logarithmic")
		}
	}
	return nil
}

// Data summarises the values that an axis has to hold.
type Data struct {
	Axis Axis
	canvas.Extent
	timeOfDay bool // on an axis of dates, some value is not a midnight
}

// Add takes more values into account. It ignores those that are not finite.
func (d *Data) Add(values ...float64) {
	d.Extent.Add(values...)
	for i := 0; d.Axis.Zone != nil && !d.timeOfDay && i < len(values); i++ {
		if v := values[i]; canvas.Finite(v) {
			h, m, s := time.Unix(int64(v), 0).In(d.Axis.Zone).Clock()
			d.timeOfDay = h+m+s > 0 || v != math.Trunc(v)
		}
	}
}

// Unit returns the width of a lone bar: a day among dates, an hour among times
// of day, and otherwise 1.
func (d *Data) Unit() float64 {
	switch {
	case d.Axis.Zone == nil:
		return 1
	case d.timeOfDay:
		return hour
	}
	return day
}

// Widen makes room on both sides of the values, such as for the width of bars.
func (d *Data) Widen(by float64) {
	d.Lo, d.Hi = max(d.Lo-by, -math.MaxFloat64), min(d.Hi+by, math.MaxFloat64)
}
