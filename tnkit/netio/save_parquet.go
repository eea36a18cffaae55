package netio

import (
	"io"
	"strconv"
	"time"

	"github.com/tnkit/tnkit/internal/formats/parquet"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// groupRows is the length of a row group. It makes pages of a megabyte, the size
// that Parquet's writers aim at.
const groupRows = 1 << 17

// writeParquet writes the rows of [Write] as a table, and its comments as metadata.
func writeParquet(w io.Writer, net *temporal.Network) error {
	file, names, axis := parquet.NewWriter(w), portableLabels(net.Labels()), net.Axis()
	unit := timestampUnit(axis, net.Len())
	var rows savedRows
	flush := func() error {
		times := parquet.Floats("time", rows.values)
		if axis.Dated() {
			times = parquet.Timestamps("time", rows.dates, unit)
		}
		err := file.Group(parquet.Integers("snapshot", rows.snapshots), times,
			parquet.Strings("source", rows.sources, names), parquet.Strings("target", rows.targets, names),
			parquet.Floats("weight", rows.weights))
		rows = savedRows{}
		return err
	}
	for t, count := range net.EdgeCounts() {
		if count == 0 {
			continue
		}
		value, date := axisNumber(axis, t), axis.Date(t).UnixMicro()
		if unit == time.Nanosecond {
			date = axis.Date(t).UnixNano()
		}
		for link, weight := range net.Snapshot(t).Edges() {
			rows.snapshots = append(rows.snapshots, int64(t))
			rows.values, rows.dates = append(rows.values, value), append(rows.dates, date)
			rows.sources, rows.targets = append(rows.sources, link.From), append(rows.targets, link.To)
			rows.weights = append(rows.weights, weight)
			if len(rows.weights) < groupRows {
				continue
			}
			if err := flush(); err != nil {
				return err
			}
		}
	}
	if err := flush(); err != nil {
		return err
	}
	return file.Close(string(savedComments(net)))
}

// savedRows is a row group. Its times are the dates if the axis has any, and
// otherwise the values.
type savedRows struct {
	snapshots, dates []int64
	values, weights  []float64
	sources, targets []int32
}

// axisNumber returns the start of a snapshot as its label shows it: 0.3, where
// three steps of 0.1 make 0.30000000000000004.
func axisNumber(axis temporal.Axis, t int) float64 {
	value, _ := strconv.ParseFloat(axis.Label(t), 64) // the label of a date gives 0, which is not used
	return value
}

// timestampUnit returns a microsecond, which every reader of Parquet takes,
// unless the axis needs nanoseconds and lies within the years that they reach.
func timestampUnit(axis temporal.Axis, snapshots int) time.Duration {
	fine := func(t int) bool { return axis.Date(t).Nanosecond()%int(time.Microsecond) != 0 }
	fits := func(t int) bool { return time.Unix(0, axis.Date(t).UnixNano()).Equal(axis.Date(t)) }
	if (fine(0) || fine(1)) && fits(0) && fits(snapshots) {
		return time.Nanosecond
	}
	return time.Microsecond
}
