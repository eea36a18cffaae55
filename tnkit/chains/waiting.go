package chains

import (
	"github.com/tnkit/tnkit/internal/numerics/buckets"
)

// waiting says what each node holds when waiting is limited: its own bit, and what
// came by the arcs that are open or ended recently. The union over that sliding
// window is kept as a queue made of two stacks, so each arc is added twice at most.
type waiting struct {
	*graph
	// carried[i] holds the sources that have crossed arc i. In the front of a window
	// it also holds those of the later arcs of the front.
	carried []set
	// arrivals lists each node's incoming arcs in order of their last moments.
	arrivals buckets.Index
	windows  []window
	// next links the lasting arcs into a node, from its window's field lasting.
	next []int32
	held set
}

// A window is a range of one node's arrivals that have ended: its front runs from
// head to middle, and its back from middle to tail.
type window struct {
	head, middle, tail int32
	back               set // the union over the back
	own                int32
	lasting            int32
}

func newWaiting(g *graph) *waiting {
	byEnd := buckets.New(g.moments(), len(g.arcs), func(i int) int32 { return g.arcs[i].last }).Items
	arrivals := buckets.New(g.log.Nodes(), len(g.arcs), func(k int) int32 { return g.arcs[byEnd[k]].to })
	for at, k := range arrivals.Items {
		arrivals.Items[at] = byEnd[k]
	}
	return &waiting{
		graph: g, carried: make([]set, len(g.arcs)), arrivals: arrivals,
		windows: make([]window, g.log.Nodes()), next: make([]int32, len(g.arcs)),
	}
}

func (w *waiting) reset(sources []int32) {
	clear(w.carried)
	for u := range w.windows {
		w.windows[u] = window{own: none, lasting: none}
	}
	for k, u := range sources {
		w.windows[u].own = int32(k)
	}
}

// opens notes that the lasting arc i has begun.
func (w *waiting) opens(i int) {
	into := &w.windows[w.arcs[i].to]
	w.next[i], into.lasting = into.lasting, int32(i)
}

// holding returns the sources whose paths can go on from node u now, but for those
// that an instant brings now. The set holds until the next call, which may not be
// for an earlier moment.
func (w *waiting) holding(u int32, now moment) *set {
	q, arrivals := &w.windows[u], w.arrivals.Of(u)
	for ; int(q.tail) < len(arrivals) && w.arcs[arrivals[q.tail]].last < now; q.tail++ {
		q.back.add(&w.carried[arrivals[q.tail]])
	}
	for q.head < q.tail && w.horizon[w.arcs[arrivals[q.head]].last] < now {
		q.head++
	}
	if q.head >= q.middle { // the front is used up, and the back becomes the front
		for k := q.tail - 1; k > q.head; k-- {
			w.carried[arrivals[k-1]].add(&w.carried[arrivals[k]])
		}
		q.middle, q.back = q.tail, set{}
	}
	w.held = q.back
	if q.head < q.middle {
		w.held.add(&w.carried[arrivals[q.head]])
	}
	for link := &q.lasting; *link != none; {
		if i := *link; w.arcs[i].last < now {
			*link = w.next[i]
		} else {
			w.held.add(&w.carried[i])
			link = &w.next[i]
		}
	}
	if q.own != none {
		w.held.insert(int(q.own))
	}
	return &w.held
}
