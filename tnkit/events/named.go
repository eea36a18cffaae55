package events

import (
	"errors"
	"fmt"
	"slices"
)

// Window is [Log.Between] for times as [Clock.Parse] reads them. An empty one
// leaves that side open. A window without rows is an error.
func (l *Log) Window(start, end string) (*Log, error) {
	if l == nil || l.Len() == 0 {
		return nil, errors.New("the log has no rows")
	}
	if start == "" && end == "" {
		return l, nil
	}
	first, last := l.Span()
	bounds := [2]Time{first, last}
	for i, text := range []string{start, end} {
		if text != "" {
			var err error
			if bounds[i], err = l.Clock().Parse(text); err != nil {
				return nil, err
			}
		}
	}
	window := l.Between(bounds[0], bounds[1])
	if window.Len() == 0 {
		return nil, fmt.Errorf("no row falls between %q and %q; the rows start from %s to %s",
			start, end, l.Clock().Format(first), l.Clock().Format(l.rows.Start[l.Len()-1]))
	}
	return window, nil
}

// Find returns the numbers of the named nodes.
func (l *Log) Find(names ...string) ([]int32, error) {
	number := make(map[string]int32, len(names))
	for _, name := range names {
		number[name] = -1
	}
	for i, label := range l.spec.Labels {
		if _, wanted := number[label]; wanted {
			number[label] = int32(i)
		}
	}
	nodes := make([]int32, len(names))
	for i, name := range names {
		nodes[i] = number[name]
	}
	if i := slices.Index(nodes, -1); i >= 0 {
		return nil, fmt.Errorf("no node is named %q; names are text, such as %q",
			names[i], l.spec.Labels[:min(3, l.Nodes())])
	}
	return nodes, nil
}

// Repeats reports whether row i differs from the row before it in nothing but
// its weight, as do the rows of a shipment that lists each animal.
func (l *Log) Repeats(i int) bool {
	r := &l.rows
	return i > 0 && r.To[i] == r.To[i-1] && r.From[i] == r.From[i-1] && r.Start[i] == r.Start[i-1] &&
		(r.End == nil || r.End[i] == r.End[i-1])
}

// Distinct returns the numbers of the rows for which [Log.Repeats] is false. Its loop
// has no branch that the processor could mispredict.
func (l *Log) Distinct() []int32 {
	n := l.Len()
	from, to, start, end := l.rows.From[:n], l.rows.To[:n], l.rows.Start[:n], l.rows.End
	if end == nil {
		end = start
	}
	distinct, count := make([]int32, n), min(n, 1)
	for i := 1; i < n; i++ {
		distinct[count] = int32(i)
		change := uint64((from[i]^from[i-1])|(to[i]^to[i-1])) | uint64((start[i]^start[i-1])|(end[i]^end[i-1]))
		count += int((change | -change) >> 63)
	}
	return distinct[:count]
}
