package tnkit

import (
	"context"
	"math"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// holdingsOf returns the network whose rows paths follow: for a contracted network
// that of its holdings, since contraction invents paths.
func holdingsOf(source Source) (*Network, error) {
	if networkOf(source) == nil {
		return nil, errNoNetwork
	}
	if h, ok := source.(*HybridNetwork); ok && h.holdings != nil {
		return h.holdings, nil
	}
	return View(source), nil
}

// analyseRows is [analyse] for a method that reads the log. It also returns the
// network that the log belongs to.
func analyseRows[R doubt.Holder](
	title string, source Source, method func(context.Context, *Network, *events.Log) (R, error),
) (net *Network, result R, err error) {
	if net, err = holdingsOf(source); err != nil {
		return nil, result, err
	}
	log, err := net.Events()
	if err != nil {
		return nil, result, err
	}
	result, err = compute(title, func(ctx context.Context) (R, error) { return method(ctx, net, log) })
	if err == nil {
		doubt.Inherit(result, rowsBasis(log, nil, doubt.Cautions{}).doubts())
	}
	return net, result, err
}

// spanOf writes when the first and the last row of a log start.
func spanOf(log *events.Log) string {
	clock := log.Clock()
	first, last := log.At(0).Start, log.At(log.Len()-1).Start
	if clock.Dated() {
		return clock.Format(first) + " to " + clock.Format(last)
	}
	return clock.Format(first) + " to " + timeText(clock, last)
}

// timeText writes a time for a sentence: a date, or a number with its unit.
func timeText(clock events.Clock, t events.Time) string {
	if clock.Dated() {
		return clock.Format(t)
	}
	return clock.Format(t) + " " + clock.Unit.Plural()
}

// timeCell returns a time as a cell of a table.
func timeCell(clock events.Clock, t events.Time) any {
	if clock.Dated() {
		return clock.Date(t)
	}
	return clock.In(t, clock.Unit)
}

// timeValue returns a time as a value of a JSON object.
func timeValue(clock events.Clock, t events.Time) any {
	if clock.Dated() {
		return clock.Format(t)
	}
	return clock.In(t, clock.Unit)
}

// A timeScale places times, or lengths of time, on the axis of a chart.
type timeScale struct {
	axis display.Axis
	unit temporal.Unit
	// origin is added to a time, and perTick converts the sum.
	origin  events.Time
	perTick float64
}

func (s timeScale) at(t events.Time) float64 { return float64(t+s.origin) * s.perTick }

func (s timeScale) all(times []events.Time) []float64 {
	values := make([]float64, len(times))
	for i, t := range times {
		values[i] = s.at(t)
	}
	return values
}

// lengthScale is in the unit that suits a length of so many ticks.
func lengthScale(clock events.Clock, label string, ticks float64) timeScale {
	unit := clock.Unit
	if unit != temporal.Steps && unit != temporal.Month {
		unit, _ = temporal.Axis{Unit: temporal.Second}.Natural(ticks * clock.In(1, temporal.Second))
	}
	axis := display.Axis{Label: label + " (" + unit.Plural() + ")"}
	return timeScale{axis: axis, unit: unit, perTick: clock.In(1, unit)}
}

// lengthText writes a length of so many ticks in the unit that suits it.
func lengthText(clock events.Clock, ticks float64) string {
	scale := lengthScale(clock, "", ticks)
	return scale.unit.Format(ticks * scale.perTick)
}

// logScale is for the times of a log: dates if it has them.
func logScale(log *events.Log) timeScale {
	clock := log.Clock()
	if clock.Dated() {
		return timeScale{axis: display.Axis{Label: "Date", Zone: clock.Zone}, perTick: clock.In(1, temporal.Second)}
	}
	start, end := log.Span()
	return lengthScale(clock, "Time", math.Abs(float64(end-start)))
}
