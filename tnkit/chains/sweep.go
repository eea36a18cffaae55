package chains

import (
	"context"
	"math/bits"
	"slices"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/system/progress"
)

// A set has a bit for each source of one sweep. It fills a cache line.
type set [setWords]uint64

const (
	setWords = 8
	setSize  = 64 * setWords
	setBytes = 8 * setWords
)

// add adds the members of t, and reports whether any was new.
func (s *set) add(t *set) bool {
	fresh := t[0]&^s[0] | t[1]&^s[1] | t[2]&^s[2] | t[3]&^s[3] | t[4]&^s[4] | t[5]&^s[5] | t[6]&^s[6] | t[7]&^s[7]
	if fresh == 0 {
		return false
	}
	for w := range s {
		s[w] |= t[w]
	}
	return true
}

func (s *set) insert(member int) { s[member/64] |= 1 << (member % 64) }

// beyond counts the members that t lacks.
func (s *set) beyond(t *set) (count int) {
	for w := range s {
		count += bits.OnesCount64(s[w] &^ t[w])
	}
	return count
}

// none ends a linked list of arcs.
const none = -1

// A sweep passes through the arcs in order of time, and finds the nodes that each
// of up to setSize sources reaches. It is scratch space for one worker.
type sweep struct {
	*graph
	// reached[v] holds the sources that have reached v, and v itself if it is one.
	reached []set
	// gains, unless nil, counts the pairs of source and node joined at each moment.
	gains []int
	// waiting is nil if waiting has no limit. A node then passes on all of reached.
	waiting *waiting

	now moment
	// open[u] and next link the arcs from u that may still be crossed now.
	open, next []int32
	// queue lists arcs that have brought their target something to pass on now, and
	// queued marks their [sweep.cell].
	queue  []int32
	queued []bool
	before []set
}

func newSweep(g *graph) *sweep {
	n := g.log.Nodes()
	s := &sweep{
		graph: g, reached: make([]set, n), open: make([]int32, n), next: make([]int32, len(g.arcs)),
		queued: make([]bool, max(n, len(g.arcs))),
	}
	if g.horizon != nil {
		s.waiting = newWaiting(g)
	}
	return s
}

// sweepAll runs a sweep for every setSize of the senders that are wanted, and
// calls visit after each, from several goroutines. It returns the workers' sweeps.
func (g *graph) sweepAll(
	ctx context.Context, wanted func(node int32) bool, countGains bool, visit func(s *sweep, sources []int32),
) ([]*sweep, error) {
	// Senders are taken in order of their first arc, before which a sweep has no work.
	var sources, firstArcs []int32
	seen := make([]bool, g.log.Nodes())
	for i, a := range g.arcs {
		if !seen[a.from] && wanted(a.from) {
			sources, firstArcs = append(sources, a.from), append(firstArcs, int32(i))
		}
		seen[a.from] = true
	}
	blocks := slices.Collect(slices.Chunk(sources, setSize))
	sweeps := make([]*sweep, parallel.Workers(len(blocks)))
	sets := g.log.Nodes() + len(g.arcs)/4 // the second term stands for the lists of arcs
	if g.horizon != nil {
		sets += g.log.Nodes() + len(g.arcs)
	}
	err := limit.Memory(setBytes*float64(sets)*float64(len(sweeps)), "the chains", "choose a shorter window")
	if err != nil {
		return nil, err
	}
	ctx, meter := progress.Start(ctx, len(blocks))
	err = parallel.For(ctx, len(blocks), func(worker, b int) error {
		if sweeps[worker] == nil {
			sweeps[worker] = newSweep(g)
			if countGains {
				sweeps[worker].gains = make([]int, g.moments())
			}
		}
		sweeps[worker].run(blocks[b], int(firstArcs[b*setSize]))
		visit(sweeps[worker], blocks[b])
		meter.Add(1)
		return nil
	})
	return slices.DeleteFunc(sweeps, func(s *sweep) bool { return s == nil }), err
}

// run fills reached for sources that send nothing before arc number begin.
func (s *sweep) run(sources []int32, begin int) {
	clear(s.reached)
	for u := range s.open {
		s.open[u] = none
	}
	for k, u := range sources {
		s.reached[u].insert(k)
	}
	if s.waiting != nil {
		s.waiting.reset(sources)
	}
	// Earlier arcs carry nothing at first, but may still be open.
	s.now = s.arcs[begin].first
	for i, a := range s.arcs[:begin] {
		if a.last >= s.now {
			s.opens(i)
		}
	}
	for begin < len(s.arcs) {
		s.now = s.arcs[begin].first
		end := begin
		for ; end < len(s.arcs) && s.arcs[end].first == s.now; end++ {
			s.opens(end)
		}
		s.cross(begin, end)
		s.passOn()
		begin = end
	}
}

// opens lets arc i carry what reaches its sender from now on. Under strict order,
// that is too late for an instant.
func (s *sweep) opens(i int) {
	a := &s.arcs[i]
	if a.lasts() || !s.strict {
		s.next[i], s.open[a.from] = s.open[a.from], int32(i)
	}
	if a.lasts() && s.waiting != nil {
		s.waiting.opens(i)
	}
}

// cross sends along the arcs that begin now what their senders hold.
func (s *sweep) cross(begin, end int) {
	if !s.strict {
		for i := begin; i < end; i++ {
			s.deliver(int32(i), s.holding(s.arcs[i].from))
		}
		return
	}
	s.before = s.before[:0]
	for _, a := range s.arcs[begin:end] {
		s.before = append(s.before, *s.holding(a.from))
	}
	for k := range s.before {
		s.deliver(int32(begin+k), &s.before[k])
	}
}

// holding returns the sources whose paths can go on from node u now.
func (s *sweep) holding(u int32) *set {
	if s.waiting != nil {
		return s.waiting.holding(u, s.now)
	}
	return &s.reached[u]
}

// cell returns where the sources that have crossed arc i are kept, and its number:
// with the arc if they will expire, and otherwise with its target.
func (s *sweep) cell(i int32) (*set, int32) {
	if s.waiting != nil {
		return &s.waiting.carried[s.waiting.slot[i]], i
	}
	return &s.reached[s.arcs[i].to], s.arcs[i].to
}

// deliver takes sources across arc i.
func (s *sweep) deliver(i int32, sources *set) {
	to := s.arcs[i].to
	if s.gains != nil {
		s.gains[s.now] += sources.beyond(&s.reached[to])
	}
	cell, number := s.cell(i)
	if !cell.add(sources) {
		return
	}
	if s.waiting != nil {
		s.reached[to].add(sources)
	}
	if s.open[to] != none && !s.queued[number] {
		s.queued[number] = true
		s.queue = append(s.queue, i)
	}
}

// passOn takes what has just arrived along the open arcs, breadth first, until
// nothing changes. It drops the arcs that it finds to have ended.
func (s *sweep) passOn() {
	for len(s.queue) > 0 {
		round := len(s.queue)
		for _, i := range s.queue[:round] {
			cell, number := s.cell(i)
			s.queued[number] = false
			for link := &s.open[s.arcs[i].to]; *link != none; {
				if j := *link; s.arcs[j].last < s.now {
					*link = s.next[j]
				} else {
					s.deliver(j, cell)
					link = &s.next[j]
				}
			}
		}
		s.queue = slices.Delete(s.queue, 0, round)
	}
}
