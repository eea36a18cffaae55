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

func (r *Rows) at(i int) Event {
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
// as they are given and as they are kept, and its place in the order.
const bytesPerEvent = 64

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
	for i := range n {
		if err := spec.check(rows.at(i)); err != nil {
			return nil, fmt.Errorf("row %d %w", i, err)
		}
	}
	spec.Labels = slices.Clone(spec.Labels)
	return collect(spec, rows), nil
}

func (s *Spec) check(e Event) error {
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

// collect makes a log of a sorted copy of sound rows.
func collect(spec Spec, rows Rows) *Log {
	if spec.Undirected {
		from, to := make([]int32, len(rows.From)), make([]int32, len(rows.To))
		for i := range from {
			from[i], to[i] = min(rows.From[i], rows.To[i]), max(rows.From[i], rows.To[i])
		}
		rows.From, rows.To = from, to
	}
	if slices.Equal(rows.End, rows.Start) {
		rows.End = nil
	}
	if !slices.ContainsFunc(rows.Weight, func(w float64) bool { return w != 1 }) {
		rows.Weight = nil
	}
	order := rows.order()
	return &Log{spec, Rows{
		From: gather(rows.From, order), To: gather(rows.To, order),
		Start: gather(rows.Start, order), End: gather(rows.End, order), Weight: gather(rows.Weight, order),
	}}
}

// makeRows returns empty columns with room for count rows.
func makeRows(count int, lasting, weighted bool) Rows {
	r := Rows{From: make([]int32, 0, count), To: make([]int32, 0, count), Start: make([]Time, 0, count)}
	if lasting {
		r.End = make([]Time, 0, count)
	}
	if weighted {
		r.Weight = make([]float64, 0, count)
	}
	return r
}

// add appends an event to the columns that are not nil.
func (r *Rows) add(e Event) {
	r.From, r.To, r.Start = append(r.From, e.From), append(r.To, e.To), append(r.Start, e.Start)
	if r.End != nil {
		r.End = append(r.End, e.End)
	}
	if r.Weight != nil {
		r.Weight = append(r.Weight, e.Weight)
	}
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
	rows := makeRows(count, false, true)
	var buffer snap.Buffer
	for t := range net.Len() {
		index, weight := snap.Of(net).Row(t, &buffer)
		if len(index) == 0 {
			continue
		}
		at := spec.Clock.Snapshot(net.Axis(), t)
		for k, j := range index {
			link := net.Links()[j]
			rows.add(Event{link.From, link.To, at, at, weight[k]})
		}
	}
	return collect(spec, rows), nil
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
