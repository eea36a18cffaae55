package chains

import (
	"slices"
	"sort"
)

// waiting schedules the unions that say what each node holds when waiting is limited:
// its own bit, and what came by the arcs that ended recently. The union over that sliding
// window is kept as a queue made of two stacks, so each arc is added twice at most.
type waiting struct {
	*schedule
	windows []window
	// The cells own+u and back+u hold the bit of node u, and that with the back of its
	// window. The cell nothing stays empty.
	own, back, nothing int32
}

// A window holds what has come to one node.
type window struct {
	// ended is in order of the last moments. Its first entries are the front, in which each
	// cell also holds the sources of the later ones, and the others are the back.
	ended []load
	front int
	// open has the crossings that were not yet found to have ended, the last to end first.
	open []load
}

// A load is the cell of the sources that have crossed an arc, and that arc's last moment.
type load struct {
	cell int32
	last moment
}

func newWaiting(s *schedule) *waiting {
	n := int32(s.log.Nodes())
	w := &waiting{schedule: s, windows: make([]window, n), own: s.cells, back: s.cells + n, nothing: s.cells + 2*n}
	s.cells = w.nothing + 1
	return w
}

// arrive notes a direct arc, whose sources are in the given cell.
func (w *waiting) arrive(a arc, cell int32) {
	w.advance(a.to, a.first)
	w.push(a.to, load{cell, a.last})
}

// open returns an empty cell for the sources that a search takes across an arc.
func (w *waiting) open(a arc) int32 {
	w.advance(a.to, a.first)
	q, cell := &w.windows[a.to], w.join(w.nothing, w.nothing)
	at := sort.Search(len(q.open), func(k int) bool { return q.open[k].last < a.last })
	q.open = slices.Insert(q.open, at, load{cell, a.last})
	return cell
}

func (w *waiting) push(u int32, l load) {
	w.windows[u].ended = append(w.windows[u].ended, l)
	w.add(w.back+u, l.cell)
}

// advance moves the window of node u on to a moment.
func (w *waiting) advance(u int32, now moment) {
	q := &w.windows[u]
	for k := len(q.open) - 1; k >= 0 && q.open[k].last < now; k-- {
		w.push(u, q.open[k])
		q.open = q.open[:k]
	}
	for len(q.ended) > 0 && w.horizon[q.ended[0].last] < now {
		w.release(q.ended[0].cell)
		q.ended, q.front = q.ended[1:], q.front-1
	}
}

// holding returns a new cell with the sources whose paths can go on from node u now,
// but for those that come by a crossing that is still open.
func (w *waiting) holding(u int32, now moment) int32 {
	w.advance(u, now)
	q := &w.windows[u]
	if q.front < 0 { // a part of the back has expired, and the rest becomes the front
		for k := len(q.ended) - 1; k > 0; k-- {
			w.add(q.ended[k-1].cell, q.ended[k].cell)
		}
		q.front, w.unions = len(q.ended), append(w.unions, union{w.back + u, w.own + u, w.nothing})
	}
	if q.front == 0 {
		return w.join(w.back+u, w.nothing)
	}
	return w.join(w.back+u, q.ended[0].cell)
}
