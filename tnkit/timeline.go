package tnkit

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/text/phrase"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// timeline returns the start of each of so many snapshots, and the axis to plot them on.
func timeline(axis temporal.Axis, snapshots int) ([]float64, display.Axis) {
	return timesBetween(axis, 0, snapshots)
}

// timesBetween is [timeline] for the snapshots from first up to end.
func timesBetween(axis temporal.Axis, first, end int) ([]float64, display.Axis) {
	snapshots := make([]int, end-first)
	for i := range snapshots {
		snapshots[i] = first + i
	}
	return timesOf(axis, end, snapshots)
}

// timesOf is [timeline] for some snapshots of a record of the given length. Time
// without dates is in the least unit in which the record's length is under 1,000.
func timesOf(axis temporal.Axis, length int, snapshots []int) ([]float64, display.Axis) {
	if axis.Dated() {
		dates := make([]time.Time, len(snapshots))
		for i, t := range snapshots {
			dates[i] = axis.Date(t)
		}
		return display.Times(dates), display.Axis{Label: "Date", Zone: axis.Origin.Location()}
	}
	const longest = 1000
	span, unit := float64(length)*axis.Width(), axis.Unit
	factor := 1.0
	for _, step := range [][2]temporal.Unit{
		{temporal.Second, temporal.Minute}, {temporal.Minute, temporal.Hour}, {temporal.Hour, temporal.Day},
	} {
		if unit == step[0] && span*factor >= longest {
			unit, factor = step[1], axis.Unit.Seconds()/step[1].Seconds()
		}
	}
	times := make([]float64, len(snapshots))
	for i, t := range snapshots {
		times[i] = axis.Value(t) * factor
	}
	return times, display.Axis{Label: "Time (" + unit.Plural() + ")"}
}

// snapshotName returns the start of snapshot t as a heading: a date, "Day 17", or
// for many minutes or seconds "Hour 283:40".
func snapshotName(axis temporal.Axis, t int) string {
	if axis.Dated() {
		return axis.Label(t)
	}
	const minute, hour = 60, 3600
	seconds := axis.Value(t) * axis.Unit.Seconds()
	if axis.Unit.Seconds() < hour && seconds >= 2*hour && seconds == math.Round(seconds) {
		whole := int64(seconds)
		name := fmt.Sprintf("Hour %d:%02d", whole/hour, whole%hour/minute)
		if axis.Unit == temporal.Second {
			name += fmt.Sprintf(":%02d", whole%minute)
		}
		return name
	}
	unit := strings.TrimSuffix(axis.Unit.Plural(), "s")
	return phrase.Capitalised(unit) + " " + axis.Label(t)
}

// snapshotTime returns the start of snapshot t as a cell of a table.
func snapshotTime(axis temporal.Axis, t int) any {
	if axis.Dated() {
		return axis.Date(t)
	}
	return axis.Value(t)
}

// snapshotCell is [snapshotTime] for a table that people read, where a bare number would lack its unit.
func snapshotCell(axis temporal.Axis, t int) any {
	if axis.Dated() {
		return axis.Date(t)
	}
	return snapshotName(axis, t)
}

func checkSnapshot(t, snapshots int) error {
	if t < 0 || t >= snapshots {
		return fmt.Errorf("there is no snapshot %d: they are numbered 0 to %d", t, snapshots-1)
	}
	return nil
}
