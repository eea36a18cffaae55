package events

import (
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Between returns the rows from start on and before end, on the same nodes. A
// lasting row is cut to that time.
func (l *Log) Between(start, end Time) *Log {
	return l.mapped(l.spec, func(e *Event) bool { return e.cut(start, end) })
}

// cut shortens an event to a time, and reports whether any of it is left.
func (e *Event) cut(start, end Time) bool {
	if e.Start == e.End {
		return start <= e.Start && e.Start < end
	}
	e.Start, e.End = max(e.Start, start), min(e.End, end)
	return e.Start < e.End
}

// Within returns the rows among a network's nodes and in the time of its
// snapshots, with the network's numbers for the nodes, its direction and its
// provenance. It takes a log along when its network is cut down or symmetrised.
func (l *Log) Within(net *temporal.Network) *Log {
	spec := Spec{net.Labels(), !net.Directed(), l.spec.Clock, net.Provenance()}
	start, end := spec.Clock.Snapshot(net.Axis(), 0), spec.Clock.Snapshot(net.Axis(), net.Len())
	if first, last := l.Span(); start <= first && last <= end &&
		spec.Undirected == l.spec.Undirected && slices.Equal(spec.Labels, l.spec.Labels) {
		return &Log{spec, l.rows} // all rows stay as they are
	}
	known := make(map[string]int32, net.Nodes())
	for i, label := range spec.Labels {
		known[label] = int32(i) + 1
	}
	number := make([]int32, l.Nodes())
	for i, label := range l.spec.Labels {
		number[i] = known[label] - 1
	}
	return l.mapped(spec, func(e *Event) bool {
		e.From, e.To = number[e.From], number[e.To]
		return e.From >= 0 && e.To >= 0 && e.cut(start, end)
	})
}

// Group returns the log between groups of nodes, given the groups' names and each
// node's place among them. The rows of a node whose place is negative are left out.
func (l *Log) Group(groups []string, groupOf []int) (*Log, error) {
	if len(groupOf) != l.Nodes() || slices.ContainsFunc(groupOf, func(g int) bool { return g >= len(groups) }) {
		return nil, fmt.Errorf("each of the %d nodes needs a group below %d", l.Nodes(), len(groups))
	}
	spec := l.spec
	spec.Labels = slices.Clone(groups)
	return l.mapped(spec, func(e *Event) bool {
		e.From, e.To = int32(groupOf[e.From]), int32(groupOf[e.To])
		return e.From >= 0 && e.To >= 0
	}), nil
}

// Binary returns the rows whose weight is not 0, each with weight 1.
func (l *Log) Binary() *Log {
	return l.mapped(l.spec, func(e *Event) bool {
		kept := e.Weight != 0
		e.Weight = 1
		return kept
	})
}

// mapped returns the log of the events that change keeps, as it leaves them.
func (l *Log) mapped(spec Spec, change func(*Event) (keep bool)) *Log {
	rows := makeRows(l.Len(), l.Lasting(), l.rows.Weight != nil)
	var e Event
	for i := range l.Len() {
		if e = l.At(i); change(&e) {
			rows.add(e)
		}
	}
	return collect(spec, rows)
}
