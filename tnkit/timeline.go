package tnkit

import (
	"fmt"
	"strings"
	"time"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// timeline returns the start of each of so many snapshots, and the axis to plot them on.
func timeline(axis temporal.Axis, snapshots int) ([]float64, display.Axis) {
	if axis.Dated() {
		dates := make([]time.Time, snapshots)
		for t := range dates {
			dates[t] = axis.Date(t)
		}
		return display.Times(dates), display.Axis{Label: "Date", Zone: axis.Origin.Location()}
	}
	times := make([]float64, snapshots)
	for t := range times {
		times[t] = axis.Value(t)
	}
	return times, display.Axis{Label: "Time (" + axis.Unit.Plural() + ")"}
}

// snapshotName returns the start of snapshot t as a heading: a date, or "Day 17".
func snapshotName(axis temporal.Axis, t int) string {
	if axis.Dated() {
		return axis.Label(t)
	}
	unit := strings.TrimSuffix(axis.Unit.Plural(), "s")
	return strings.ToUpper(unit[:1]) + unit[1:] + " " + axis.Label(t)
}

// snapshotTime returns the start of snapshot t as a cell of a table.
func snapshotTime(axis temporal.Axis, t int) any {
	if axis.Dated() {
		return axis.Date(t)
	}
	return axis.Value(t)
}

func checkSnapshot(t, snapshots int) error {
	if t < 0 || t >= snapshots {
		return fmt.Errorf("there is no snapshot %d: they are numbered 0 to %d", t, snapshots-1)
	}
	return nil
}
