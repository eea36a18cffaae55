package netio

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Record is what a load gives: the snapshots, the report, and the way to the log.
type Record struct {
	Network *temporal.Network
	Report  *Report

	// A record of rows with their own times has those rows, or else what it takes
	// to read them again.
	rows    *rawLog
	paths   []string
	options Options
}

// mostRowsKept is the number of rows that a record keeps for its log, at 16 bytes
// or more each. Larger files are read again if the log is asked for, so that an
// analysis of snapshots does not hold them.
const mostRowsKept = 1 << 18

// readAgain makes a record get its rows from the files.
func (r *Record) readAgain(paths []string, o Options) {
	o.Nodes, o.Regions = "", ""
	r.rows, r.paths, r.options = nil, nil, o
	for _, path := range paths {
		if full, err := filepath.Abs(path); err == nil {
			path = full
		}
		r.paths = append(r.paths, path)
	}
}

// Events returns the log of the rows that the network was made of, with their own
// times. A saved network and a stack of matrices have only their snapshots' times.
// Large files are read a second time, which fails if they give another network.
func (r *Record) Events(ctx context.Context) (*events.Log, error) {
	rows := r.rows
	if rows == nil && r.paths != nil {
		again, err := load(ctx, inputs{paths: r.paths}, r.options, true)
		if err != nil {
			return nil, fmt.Errorf("the rows' own times are read from the file again: %w", err)
		}
		if net, err := again.Network.WithAttributesOf(r.Network); err != nil || !net.Equal(r.Network) {
			return nil, errors.New(r.Network.Provenance().Input + " has changed since it was loaded; load it again")
		}
		rows = again.rows
	}
	if rows == nil {
		return events.Of(r.Network)
	}
	return rows.log(r.Network)
}

// rawLog holds the rows of a network in the order in which they were read.
type rawLog struct {
	chunks []binning.Chunk
	// unit is that of the file's numbers in nanoseconds, or 0.
	unit int64
}

func (r *rawLog) log(net *temporal.Network) (*events.Log, error) {
	count, lasting, weighted := 0, false, false
	for _, c := range r.chunks {
		count += len(c.From)
		lasting, weighted = lasting || c.End.Seconds != nil, weighted || c.Weight != nil
	}
	const bytesPerRow = 32
	what := fmt.Sprintf("a log of %d rows", count)
	if err := limit.Memory(bytesPerRow*float64(count), what, "keep a shorter time"); err != nil {
		return nil, err
	}
	clock := r.clock(net.Axis())
	perSecond := int64(time.Second / clock.Tick)
	ticks := func(t instant) events.Time {
		return events.Time(t.Seconds*perSecond + int64(t.Nanos)/int64(clock.Tick))
	}
	rows := events.Rows{
		From: make([]int32, 0, count), To: make([]int32, 0, count), Start: make([]events.Time, 0, count),
	}
	for _, c := range r.chunks {
		rows.From, rows.To = append(rows.From, c.From...), append(rows.To, c.To...)
		ends := c.End
		if ends.Seconds == nil {
			ends = c.Start
		}
		for i := range c.From {
			rows.Start = append(rows.Start, ticks(c.Start.At(i)))
			if lasting {
				rows.End = append(rows.End, ticks(ends.At(i)))
			}
			if weighted && c.Weight == nil {
				rows.Weight = append(rows.Weight, 1)
			}
		}
		rows.Weight = append(rows.Weight, c.Weight...)
	}
	spec := events.Spec{Labels: net.Labels(), Undirected: !net.Directed(), Clock: clock, Provenance: net.Provenance()}
	return events.New(spec, rows)
}

// clock returns the clock with the longest tick that has all times, or else with
// the shortest on which they do not overflow.
func (r *rawLog) clock(axis temporal.Axis) events.Clock {
	clock := events.Clock{Tick: time.Second, Unit: temporal.Second}
	if axis.Dated() {
		clock.Zone = axis.Origin.Location()
	} else if axis.Unit == temporal.Steps {
		clock.Unit = temporal.Steps
	}
	for _, unit := range []temporal.Unit{temporal.Minute, temporal.Hour, temporal.Day, temporal.Week} {
		if binning.Seconds(unit)*billion == r.unit {
			clock.Unit = unit
		}
	}
	var reach int64
	for _, c := range r.chunks {
		for _, times := range []binning.Times{c.Start, c.End} {
			for i, nanos := range times.Nanos {
				clock.Tick = binning.Tick(clock.Tick, int(nanos))
				reach = max(reach, times.Seconds[i], -times.Seconds[i])
			}
			for _, seconds := range times.Seconds[len(times.Nanos):] {
				reach = max(reach, seconds, -seconds)
			}
		}
	}
	for clock.Tick < time.Second && reach >= binning.MaxSeconds/int64(time.Second/clock.Tick)-1 {
		clock.Tick *= 10
	}
	return clock
}
