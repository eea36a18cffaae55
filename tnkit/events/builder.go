package events

import (
	"fmt"
	"time"

	"github.com/tnkit/tnkit/internal/text/names"
	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Builder makes a log of dated rows between named nodes, given in any order. Its
// zero value is ready to use. For times that are numbers, see [New].
type Builder struct {
	// Undirected says that a row leads both ways.
	Undirected bool

	nodes      names.Set
	rows       Rows
	start, end []time.Time
}

// Add records an instant.
func (b *Builder) Add(from, to string, at time.Time, weight float64) {
	b.AddLasting(from, to, at, at, weight)
}

// AddLasting records a link that lasts from start until end, which is excluded.
func (b *Builder) AddLasting(from, to string, start, end time.Time, weight float64) {
	b.rows.From = append(b.rows.From, b.nodes.Number([]byte(from)))
	b.rows.To = append(b.rows.To, b.nodes.Number([]byte(to)))
	b.rows.Weight = append(b.rows.Weight, weight)
	b.start, b.end = append(b.start, start), append(b.end, end)
}

// Build returns the log and empties the builder. Nodes are numbered as those of a
// loaded file are, and dates are in the zone of the first row.
func (b *Builder) Build() (*Log, error) {
	all := *b
	*b = Builder{Undirected: all.Undirected}
	clock := Clock{Tick: time.Second, Unit: temporal.Second, Zone: time.UTC}
	for i, start := range all.start {
		if i == 0 {
			clock.Zone = start.Location()
		}
		clock.Tick = binning.Tick(binning.Tick(clock.Tick, start.Nanosecond()), all.end[i].Nanosecond())
	}
	labels, places := names.Merge([]*names.Set{&all.nodes})
	rows := all.rows
	for i := range all.start {
		start, end := clock.At(all.start[i]), clock.At(all.end[i])
		if start <= -maxTicks || end >= maxTicks {
			return nil, fmt.Errorf("row %d is too far from 1970 for times to the nanosecond; round them", i)
		}
		rows.From[i], rows.To[i] = places[0][rows.From[i]], places[0][rows.To[i]]
		rows.Start, rows.End = append(rows.Start, start), append(rows.End, end)
	}
	return New(Spec{Labels: labels, Undirected: all.Undirected, Clock: clock}, rows)
}
