package tnkit

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Orbit draws the path of the snapshots in the plane of two modes, 1 and 2
// unless others are given, coloured by time. A network with a single mode has
// no such plane, and gets its [PODResult.Timeline].
func (r *PODResult) Orbit(modes ...int) display.Figure {
	if len(modes) == 0 && r.Rank() == 1 {
		return r.Timeline()
	}
	x, y, axes, err := r.plane(modes)
	if err != nil {
		return display.Failure(err)
	}
	times, axis := timeline(r.Network.Axis(), r.Network.Len())
	return display.Orbit(x, y, display.OrbitOptions{X: axes.X, Y: axes.Y, Times: times, Time: axis}).Title("Orbit")
}

// plane returns the snapshots' coordinates on two modes, by default 1 and 2.
func (r *PODResult) plane(modes []int) (x, y []float64, axes display.Axes, err error) {
	if len(modes) == 0 {
		modes = []int{1, 2}
	}
	if len(modes) != 2 {
		return nil, nil, axes, fmt.Errorf("an orbit lies in the plane of 2 modes, not %d", len(modes))
	}
	if x, err = r.Coordinate(modes[0]); err == nil {
		y, err = r.Coordinate(modes[1])
	}
	if err != nil {
		return nil, nil, axes, err
	}
	axes.X.Label, axes.Y.Label, axes.Equal = r.modeLabel(modes[0]), r.modeLabel(modes[1]), true
	return x, y, axes, nil
}

// OrbitBy draws the snapshots as [PODResult.Orbit] does, coloured by "hour",
// "weekday" or "state". The states are those that [States] finds by default; for
// others see [PODResult.OrbitByState].
func (r *PODResult) OrbitBy(colour string, modes ...int) display.Figure {
	axis, snapshots := r.Network.Axis(), r.Network.Len()
	switch colour {
	case "hour":
		hours, err := hoursOfDay(axis, snapshots)
		if err != nil {
			return display.Failure(err)
		}
		x, y, axes, err := r.plane(modes)
		if err != nil {
			return display.Failure(err)
		}
		axes.Color, axes.Palette = hourScale(hours, r.Network.EdgeCounts())
		return display.Plot(axes, display.Points{X: x, Y: y, Values: hours}).Title("Orbit by hour")
	case "weekday":
		names, days, err := weekdays(axis, snapshots)
		if err != nil {
			return display.Failure(err)
		}
		return r.orbitInGroups(names, days, modes).Title("Orbit by weekday")
	case "state":
		found, err := States(r.Network, StatesOptions{})
		if err != nil {
			return display.Failure(err)
		}
		return r.OrbitByState(found, modes...)
	}
	return display.Failure(fmt.Errorf(`an orbit is coloured by "hour", "weekday" or "state", not %q`, colour))
}

// hourScale spans the hours that have links, or is cyclic if they go round the clock.
func hourScale(hours []float64, links []int) (display.Axis, display.Palette) {
	const longestDay = 18
	scale := display.Axis{Label: "Hour of the day", Min: hoursPerDay}
	for t, hour := range hours {
		if links[t] > 0 {
			scale.Min, scale.Max = min(scale.Min, hour), max(scale.Max, hour)
		}
	}
	if span := scale.Max - scale.Min; span > 0 && span <= longestDay {
		return scale, display.Sequential
	}
	scale.Min, scale.Max = 0, hoursPerDay
	return scale, display.Cyclic
}

// orbitInGroups colours each snapshot by its place among the names, and leaves
// out those whose place is negative.
func (r *PODResult) orbitInGroups(names []string, groupOf []int, modes []int) display.Figure {
	x, y, axes, err := r.plane(modes)
	if err != nil {
		return display.Failure(err)
	}
	var points display.Points
	for t, g := range groupOf {
		if g >= 0 && !math.IsNaN(x[t]) {
			points.X, points.Y = append(points.X, x[t]), append(points.Y, y[t])
			points.Groups = append(points.Groups, names[g])
		}
	}
	axes.GroupOrder = names
	return display.Plot(axes, points)
}

const hoursPerDay, daysPerWeek = 24, 7

// hoursOf returns a length of time on an axis in hours, or 0 if the axis has no unit.
func hoursOf(axis temporal.Axis, length float64) float64 {
	return length * axis.Unit.Seconds() / temporal.Hour.Seconds()
}

// checkNarrower returns an error unless a snapshot is shorter than so many hours.
func checkNarrower(axis temporal.Axis, hours float64, what string) error {
	if width := hoursOf(axis, axis.Width()); width == 0 || width >= hours {
		return fmt.Errorf("snapshots of %s have no %s", axis.Format(axis.Width()), what)
	}
	return nil
}

// hoursOfDay returns the hour at which each snapshot begins. Without dates, time 0
// counts as midnight.
func hoursOfDay(axis temporal.Axis, snapshots int) ([]float64, error) {
	if err := checkNarrower(axis, hoursPerDay, "hour of the day"); err != nil {
		return nil, err
	}
	hours := make([]float64, snapshots)
	for t := range hours {
		if axis.Dated() {
			hour, minute, _ := axis.Date(t).Clock()
			hours[t] = float64(hour) + float64(minute)/60
		} else {
			hour := hoursOf(axis, axis.Value(t))
			hours[t] = hour - hoursPerDay*math.Floor(hour/hoursPerDay)
		}
	}
	return hours, nil
}

// weekdays returns the days' names, and the day on which each snapshot begins.
// Without dates, the days are counted from time 0.
func weekdays(axis temporal.Axis, snapshots int) (names []string, days []int, err error) {
	if err := checkNarrower(axis, hoursPerDay*daysPerWeek, "weekday"); err != nil {
		return nil, nil, err
	}
	for day := range daysPerWeek {
		name := fmt.Sprintf("Days %d, %d, …", day, day+daysPerWeek)
		if axis.Dated() {
			name = time.Weekday((day + 1) % daysPerWeek).String()
		}
		names = append(names, name)
	}
	days = make([]int, snapshots)
	for t := range days {
		if axis.Dated() {
			days[t] = slices.Index(names, axis.Date(t).Weekday().String())
		} else {
			day := int(math.Floor(hoursOf(axis, axis.Value(t)) / hoursPerDay))
			days[t] = (day%daysPerWeek + daysPerWeek) % daysPerWeek
		}
	}
	return names, days, nil
}
