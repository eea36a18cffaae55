package chains

import (
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/buckets"
)

// never is later than every moment.
const never moment = math.MaxInt32

// index holds a graph's arcs by sender, and then in order of their first moments.
type index struct {
	*graph
	start []int32 // node u sends sent[start[u]:start[u+1]]
	sent  []arc
	// latest[k] is the greatest last moment of the sender's arcs up to sent[k].
	latest []moment
}

func (g *graph) indexed() *index {
	bySender := buckets.New(g.log.Nodes(), len(g.arcs), func(i int) int32 { return g.arcs[i].from })
	x := &index{g, bySender.Start, make([]arc, len(g.arcs)), bySender.Items}
	for k, i := range bySender.Items { // whose memory becomes that of latest
		x.sent[k] = g.arcs[i]
		if x.latest[k] = x.sent[k].last; k > 0 && x.sent[k-1].from == x.sent[k].from {
			x.latest[k] = max(x.latest[k], x.latest[k-1])
		}
	}
	return x
}

// degrees counts each node's distinct partners.
func (x *index) degrees() (in, out []int) {
	n := x.log.Nodes()
	in, out = make([]int, n), make([]int, n)
	lastSender := slices.Repeat([]int32{none}, n)
	for _, a := range x.sent {
		if lastSender[a.to] != a.from {
			lastSender[a.to] = a.from
			in[a.to]++
			out[a.from]++
		}
	}
	return in, out
}

// A step is the crossing of an arc.
type step struct {
	node, before int32 // the node reached, and the step that led to its sender
	count        int32 // of the steps so far
	at           moment
	// The next arc must be open from the moment ready on, and begin by deadline.
	ready, deadline moment
	// fresh says that no earlier step reached the node.
	fresh bool
}

// A searcher follows the paths from one node at a time. A search costs only as much
// as the arcs that it looks at.
type searcher struct {
	*index
	steps []step
	// crossed[k] is the earliest moment at which sent[k] was crossed, and touched
	// lists the positions where there is one.
	crossed []moment
	touched []int32
	// skip[k] leads so far ahead, past arcs that were crossed at their first moment.
	skip []int32
	// soonest is the earliest arrival at each node.
	soonest []moment
}

func newSearcher(x *index) *searcher {
	return &searcher{
		index: x, crossed: slices.Repeat([]moment{never}, len(x.sent)), skip: make([]int32, len(x.sent)+1),
		soonest: slices.Repeat([]moment{never}, x.log.Nodes()),
	}
}

// explore searches breadth first, so that each arc is first crossed in the fewest
// steps. A lasting arc is crossed again whenever that can be done earlier. The steps, of
// which the first is the root itself, hold until the next call. Each arc that it looks
// at takes 1 from the budget; if less than nothing is left, it gives up.
func (s *searcher) explore(root int32, budget int) (steps []step, left int) {
	for _, k := range s.touched {
		s.crossed[k], s.skip[k], s.soonest[s.sent[k].to] = never, 0, never
	}
	s.touched, s.steps = s.touched[:0], append(s.steps[:0], step{node: root, before: none, deadline: never})
	for i := 0; i < len(s.steps); i++ {
		here := s.steps[i]
		begin, end := s.start[here.node], s.start[here.node+1]
		ended, _ := slices.BinarySearch(s.latest[begin:end], here.ready)
		for k := s.pending(begin + int32(ended)); k < end && s.sent[k].first <= here.deadline; k = s.pending(k + 1) {
			if budget--; budget < 0 {
				return nil, budget
			}
			if at := max(s.sent[k].first, here.ready); at <= s.sent[k].last && at < s.crossed[k] {
				s.cross(k, at, int32(i))
			}
		}
	}
	return s.steps, budget
}

// pending returns the first position from k on whose arc may yet be crossed earlier.
func (s *searcher) pending(k int32) int32 {
	for ; s.skip[k] > 0; k += s.skip[k] {
		s.skip[k] += s.skip[k+s.skip[k]]
	}
	return k
}

// cross takes sent[k] at a moment, after the given step.
func (s *searcher) cross(k int32, at moment, before int32) {
	a := s.sent[k]
	if s.crossed[k], s.touched = at, append(s.touched, k); at == a.first {
		s.skip[k] = 1
	}
	// Without a limit on waiting, only a node's earlier arrival can lead anywhere new.
	if a.to == s.steps[0].node || s.horizon == nil && at >= s.soonest[a.to] {
		return
	}
	next := step{
		node: a.to, before: before, count: s.steps[before].count + 1,
		at: at, ready: at, deadline: never, fresh: s.soonest[a.to] == never,
	}
	if s.strict {
		next.ready |= 1
	}
	if s.horizon != nil {
		next.deadline = s.horizon[a.last]
	}
	s.soonest[a.to], s.steps = min(at, s.soonest[a.to]), append(s.steps, next)
}
