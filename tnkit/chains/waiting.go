package chains

import (
	"github.com/tnkit/tnkit/internal/numerics/buckets"
)

// waiting says what each node holds when waiting is limited: its own bit, and what
// came by the arcs that are open or ended recently. The union over that sliding
// window is kept as a queue made of two stacks, so each arc is added twice at most.
type waiting struct {
	*graph
	// Each arc has a slot. Those of a node's incoming arcs lie together, from first[node]
	// on and in order of their last moments, so that its window is read in one piece.
	slot, first []int32
	// carried[k] holds the sources that have crossed the arc of slot k. In the front of
	// a window it also holds those of the later arcs of the front.
	carried []set
	// last[k] is the last moment of that arc.
	last    []moment
	windows []window
	// next links the slots of the lasting arcs into a node, from its window's field lasting.
	next []int32
	held set
}

// A window is a range of one node's slots whose arcs have ended: its front runs from
// head to middle, and its back from middle to tail. The node's slots stop at end.
type window struct {
	head, middle, tail, end int32
	own                     int32
	lasting                 int32
	back                    set // the union over the back
}

func newWaiting(g *graph) *waiting {
	count := len(g.arcs)
	byEnd := buckets.New(g.moments(), count, func(i int) int32 { return g.arcs[i].last }).Items
	arrivals := buckets.New(g.log.Nodes(), count, func(k int) int32 { return g.arcs[byEnd[k]].to })
	w := &waiting{
		graph: g, slot: make([]int32, count), first: arrivals.Start, carried: make([]set, count),
		last: make([]moment, count), windows: make([]window, g.log.Nodes()), next: make([]int32, count),
	}
	for slot, k := range arrivals.Items {
		w.slot[byEnd[k]], w.last[slot] = int32(slot), g.arcs[byEnd[k]].last
	}
	return w
}

func (w *waiting) reset(sources []int32) {
	clear(w.carried)
	for u := range w.windows {
		first := w.first[u]
		w.windows[u] = window{head: first, middle: first, tail: first, end: w.first[u+1], own: none, lasting: none}
	}
	for k, u := range sources {
		w.windows[u].own = int32(k)
	}
}

// opens notes that the lasting arc i has begun.
func (w *waiting) opens(i int) {
	into := &w.windows[w.arcs[i].to]
	w.next[w.slot[i]], into.lasting = into.lasting, w.slot[i]
}

// holding returns the sources whose paths can go on from node u now, but for those
// that an instant brings now. The set holds until the next call, which may not be
// for an earlier moment.
func (w *waiting) holding(u int32, now moment) *set {
	q := &w.windows[u]
	for q.head < q.end && w.horizon[w.last[q.head]] < now {
		q.head++
	}
	for q.tail = max(q.tail, q.head); q.tail < q.end && w.last[q.tail] < now; q.tail++ {
		q.back.add(&w.carried[q.tail])
	}
	if q.head >= q.middle { // the front is used up, and the back becomes the front
		for k := q.tail - 1; k > q.head; k-- {
			w.carried[k-1].add(&w.carried[k])
		}
		q.middle, q.back = q.tail, set{}
	}
	w.held = q.back
	if q.head < q.middle {
		w.held.add(&w.carried[q.head])
	}
	for link := &q.lasting; *link != none; {
		if k := *link; w.last[k] < now {
			*link = w.next[k]
		} else {
			w.held.add(&w.carried[k])
			link = &w.next[k]
		}
	}
	if q.own != none {
		w.held.insert(int(q.own))
	}
	return &w.held
}
