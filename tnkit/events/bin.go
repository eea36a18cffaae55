package events

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/tnkit/internal/binning"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Bin sorts the rows into snapshots of a width: "20s", "1h", "1d", "1w", "1mo", or
// a bare number of the clock's unit. Bins are half-open and begin at multiples of
// their width; with dates, days, weeks and months follow the calendar. The weights
// of a link within a bin add up, and a lasting row counts in every bin that it
// overlaps.
func (l *Log) Bin(width string) (*temporal.Network, error) {
	clock := l.spec.Clock
	w, err := binning.ParseWidth(width, clock.unitNanos())
	if err != nil {
		return nil, fmt.Errorf("the width of a bin %w", err)
	}
	if l.Len() == 0 {
		return nil, errors.New("a log without rows has no snapshots")
	}
	if clock.Dated() && w.Unit == temporal.Steps {
		w = binning.FixedWidth(w.Length, binning.Billion)
	}
	start, end := l.Span()
	bins, err := binning.Lay(w, clock.instant(start), clock.instant(end-1), clock.Zone, false)
	if err != nil {
		return nil, fmt.Errorf("the rows run from %s to %s: %w", clock.Format(start), clock.Format(end-1), err)
	}
	chunk := binning.Chunk{
		From: slices.Clone(l.rows.From), To: slices.Clone(l.rows.To), Weight: slices.Clone(l.rows.Weight),
		Start: clock.instants(l.rows.Start), End: clock.instants(l.rows.End),
	}
	net, _, err := bins.Fill([]binning.Chunk{chunk}, l.spec.Labels, l.spec.Undirected)
	if err != nil {
		return nil, err
	}
	return net.WithProvenance(l.spec.Provenance), nil
}

func (c Clock) instants(times []Time) (column binning.Times) {
	if times != nil {
		column.Seconds = make([]int64, len(times))
	}
	for i, t := range times {
		column.Set(i, c.instant(t))
	}
	return column
}
