package events

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Spec describes a log apart from its rows.
type Spec struct {
	// Labels names the nodes. The log of a network numbers them as the network does.
	Labels []string
	// Undirected says that a row leads both ways.
	Undirected bool
	// Clock says what the times mean.
	Clock Clock
	// Provenance says where the rows came from.
	Provenance temporal.Provenance
}

// Rows holds rows column by column. Row i leads from node From[i] to node To[i].
type Rows struct {
	From, To []int32
	// A row lasts from Start until End, which is excluded. With End equal to Start
	// it is an instant. End is nil if all rows are instants.
	Start, End []Time
	// Weight is nil if all weights are 1.
	Weight []float64
}

// Event is one row. For an instant, End equals Start.
type Event struct {
	From, To   int32
	Start, End Time
	Weight     float64
}

func (r Rows) at(i int) Event {
	e := Event{r.From[i], r.To[i], r.Start[i], r.Start[i], 1}
	if r.End != nil {
		e.End = r.End[i]
	}
	if r.Weight != nil {
		e.Weight = r.Weight[i]
	}
	return e
}

// Log is a list of rows in order of their start, then of source, target, end and
// weight. The order in which they were given therefore changes nothing. Repeated
// rows and self-loops are kept, and in an undirected log From ≤ To.
type Log struct {
	spec Spec
	rows Rows
}

// bytesPerEvent is the memory that a row takes while a log is made: its columns
// as they were given and as they are kept, and an Event for sorting.
const bytesPerEvent = 80

func checkMemory(rows int) error {
	return limit.Memory(bytesPerEvent*float64(rows), fmt.Sprintf("a log of %d rows", rows), "keep a shorter time")
}

// New returns the log of the given rows, which it copies. They may be in any order.
func New(spec Spec, rows Rows) (*Log, error) {
	n := len(rows.Start)
	if len(rows.From) != n || len(rows.To) != n || rows.End != nil && len(rows.End) != n ||
		rows.Weight != nil && len(rows.Weight) != n {
		return nil, errors.New("the columns of a log differ in length")
	}
	if err := cmp.Or(spec.Clock.check(), checkMemory(n)); err != nil {
		return nil, err
	}
	list := make([]Event, n)
	for i := range list {
		list[i] = rows.at(i)
		if err := spec.check(list[i]); err != nil {
			return nil, fmt.Errorf("row %d %w", i, err)
		}
	}
	spec.Labels = slices.Clone(spec.Labels)
	return collect(spec, list), nil
}

func (s Spec) check(e Event) error {
	switch n := uint(len(s.Labels)); {
	case uint(e.From) >= n || uint(e.To) >= n:
		return fmt.Errorf("leads from node %d to node %d, and the nodes are 0 to %d", e.From, e.To, len(s.Labels)-1)
	case e.End < e.Start:
		return fmt.Errorf("ends at %s, before its start at %s", s.Clock.Format(e.End), s.Clock.Format(e.Start))
	case math.IsNaN(e.Weight) || math.IsInf(e.Weight, 0):
		return fmt.Errorf("has the weight %g; weights must be finite", e.Weight)
	}
	return nil
}

// collect sorts sound events and makes a log of them.
func collect(spec Spec, list []Event) *Log {
	lasting, weighted := false, false
	for i, e := range list {
		if spec.Undirected && e.From > e.To {
			list[i].From, list[i].To = e.To, e.From
		}
		lasting = lasting || e.End != e.Start
		weighted = weighted || e.Weight != 1
	}
	slices.SortFunc(list, compare)
	n := len(list)
	rows := Rows{From: make([]int32, n), To: make([]int32, n), Start: make([]Time, n)}
	if lasting {
		rows.End = make([]Time, n)
	}
	if weighted {
		rows.Weight = make([]float64, n)
	}
	for i, e := range list {
		rows.From[i], rows.To[i], rows.Start[i] = e.From, e.To, e.Start
		if lasting {
			rows.End[i] = e.End
		}
		if weighted {
			rows.Weight[i] = e.Weight
		}
	}
	return &Log{spec, rows}
}

func compare(a, b Event) int {
	switch {
	case a.Start != b.Start:
		return cmp.Compare(a.Start, b.Start)
	case a.From != b.From:
		return cmp.Compare(a.From, b.From)
	}
	return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.End, b.End), cmp.Compare(a.Weight, b.Weight))
}

// Of returns the log with a row for each link of each snapshot, which is an
// instant at the snapshot's start.
func Of(net *temporal.Network) (*Log, error) {
	if net == nil {
		return nil, errors.New("there is no network")
	}
	count := 0
	for _, links := range net.EdgeCounts() {
		count += links
	}
	if err := checkMemory(count); err != nil {
		return nil, err
	}
	spec := Spec{net.Labels(), !net.Directed(), clockOf(net.Axis(), net.Len()), net.Provenance()}
	list := make([]Event, 0, count)
	var buffer snap.Buffer
	for t := range net.Len() {
		index, weight := snap.Of(net).Row(t, &buffer)
		if len(index) == 0 {
			continue
		}
		at := spec.Clock.Snapshot(net.Axis(), t)
		for k, j := range index {
			link := net.Links()[j]
			list = append(list, Event{link.From, link.To, at, at, weight[k]})
		}
	}
	return collect(spec, list), nil
}

// Len returns the number of rows.
func (l *Log) Len() int { return len(l.rows.Start) }

// At returns row i, counted from 0.
func (l *Log) At(i int) Event { return l.rows.at(i) }

// Rows returns the log's own columns, which must not be changed.
func (l *Log) Rows() Rows { return l.rows }

// Spec returns the description from which a log of this shape is made.
func (l *Log) Spec() Spec {
	spec := l.spec
	spec.Labels = slices.Clone(spec.Labels)
	return spec
}

// Nodes returns the number of nodes, those without a row included.
func (l *Log) Nodes() int { return len(l.spec.Labels) }

// Label returns the name of node i.
func (l *Log) Label(i int) string { return l.spec.Labels[i] }

// Directed reports whether a row leads only from its source to its target.
func (l *Log) Directed() bool { return !l.spec.Undirected }

// Lasting reports whether any row ends later than it starts.
func (l *Log) Lasting() bool { return l.rows.End != nil }

// Clock says what the times mean.
func (l *Log) Clock() Clock { return l.spec.Clock }

// Provenance says where the rows came from.
func (l *Log) Provenance() temporal.Provenance { return l.spec.Provenance }

// Span returns the shortest time that holds all rows, its end excluded. It is 0
// and 0 for a log without rows.
func (l *Log) Span() (start, end Time) {
	if l.Len() == 0 {
		return 0, 0
	}
	end = l.rows.Start[l.Len()-1] + 1
	if l.Lasting() {
		end = max(end, slices.Max(l.rows.End))
	}
	return l.rows.Start[0], end
}
