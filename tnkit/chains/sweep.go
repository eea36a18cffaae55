package chains

import (
	"context"
	"iter"
	"math/bits"
	"slices"

	"github.com/tnkit/tnkit/internal/system/huge"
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

// exceeds reports whether s has a member that t lacks.
func (s *set) exceeds(t *set) bool {
	return s[0]&^t[0]|s[1]&^t[1]|s[2]&^t[2]|s[3]&^t[3]|s[4]&^t[4]|s[5]&^t[5]|s[6]&^t[6]|s[7]&^t[7] != 0
}

// add adds the members of t, and reports whether any was new.
func (s *set) add(t *set) bool {
	if !t.exceeds(s) {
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

// A sweep follows a schedule, and finds the nodes that each of up to setSize sources
// reaches. It is scratch space for one worker.
type sweep struct {
	*schedule
	// sets are the schedule's cells. They begin with reached, in which entry v holds the
	// sources that have reached v, and v itself if it is one.
	sets, reached []set
	// gains counts the pairs of source and node joined in each period, if there are periods.
	gains []int

	now    moment
	period int32
	// outgoing lists the crossings from each node that may still be open. If waiting is
	// limited, incoming lists the lasting ones to it.
	outgoing, incoming lists
	// queue lists crossings that have brought their target something to pass on now, and
	// queued marks their target cells.
	queue  []int32
	queued []bool
}

// lists holds a linked list of crossings for each node.
type lists struct{ first, next []int32 }

func (l lists) push(u, i int32) { l.next[i], l.first[u] = l.first[u], i }

func (l lists) reset() {
	for u := range l.first {
		l.first[u] = none
	}
}

func newSweep(plan *schedule) *sweep {
	n := plan.log.Nodes()
	newLists := func() lists { return lists{make([]int32, n), make([]int32, len(plan.crossings))} }
	s := &sweep{
		schedule: plan, sets: huge.Make[set](int(plan.cells)), queued: make([]bool, plan.cells), outgoing: newLists(),
	}
	if s.reached = s.sets[:n]; plan.periods > 0 {
		s.gains = make([]int, plan.periods)
	}
	if plan.waiting != nil && plan.log.Lasting() {
		s.incoming = newLists()
	}
	return s
}

// sweepAll runs a sweep for every setSize of the senders that are wanted, and
// calls visit after each, from several goroutines. It returns the workers' sweeps.
func (s *schedule) sweepAll(
	ctx context.Context, wanted func(node int32) bool, visit func(s *sweep, sources []sender),
) ([]*sweep, error) {
	sources := slices.DeleteFunc(slices.Clone(s.senders), func(u sender) bool { return !wanted(u.node) })
	blocks := slices.Collect(slices.Chunk(sources, setSize))
	sweeps := make([]*sweep, parallel.Workers(len(blocks)))
	const listBytes = 8 // for a crossing
	bytes := (setBytes*int(s.cells) + listBytes*len(s.crossings)) * len(sweeps)
	if err := limit.Memory(float64(bytes), "the chains", "choose a shorter window"); err != nil {
		return nil, err
	}
	ctx, meter := progress.Start(ctx, len(blocks))
	err := parallel.For(ctx, len(blocks), func(worker, b int) error {
		if sweeps[worker] == nil {
			sweeps[worker] = newSweep(s)
		}
		sweeps[worker].run(blocks[b])
		visit(sweeps[worker], blocks[b])
		meter.Add(1)
		return nil
	})
	return slices.DeleteFunc(sweeps, func(s *sweep) bool { return s == nil }), err
}

// run fills reached for sources that are in order of their first arcs.
func (s *sweep) run(sources []sender) {
	clear(s.sets)
	s.outgoing.reset()
	s.incoming.reset()
	for k, u := range sources {
		s.reached[u.node].insert(k)
		if w := s.waiting; w != nil {
			s.sets[w.own+u.node].insert(k)
			s.sets[w.back+u.node].insert(k)
		}
	}
	// Earlier arcs carry nothing at first, but may still be open.
	at := sources[0].first
	for i := range at.crossings {
		if s.crossings[i].lasts() {
			s.opens(i)
		}
	}
	for _, r := range s.rounds[sources[0].round:] {
		s.period = r.period
		s.unite(s.unions[at.unions:r.end.unions])
		s.cross(at.crossings, r.end.crossings)
		at = r.end
	}
}

func (s *sweep) unite(unions []union) {
	sets, gained := s.sets, 0
	for _, u := range unions {
		into, a, b := &sets[u.into], &sets[u.a], &sets[u.b]
		if s.gains != nil && int(u.into) < len(s.reached) && b.exceeds(into) {
			gained += b.beyond(into)
		}
		into[0], into[1], into[2], into[3] = a[0]|b[0], a[1]|b[1], a[2]|b[2], a[3]|b[3]
		into[4], into[5], into[6], into[7] = a[4]|b[4], a[5]|b[5], a[6]|b[6], a[7]|b[7]
	}
	if s.gains != nil {
		s.gains[s.period] += gained
	}
}

// opens lets crossing i carry what reaches its sender from now on. Under strict order,
// that is too late for an instant.
func (s *sweep) opens(i int32) {
	c := &s.crossings[i]
	if c.lasts() || !s.strict {
		s.outgoing.push(c.from, i)
	}
	if c.lasts() && s.waiting != nil {
		s.incoming.push(c.to, i)
	}
}

// stillOpen yields the crossings in the list of node u, and drops those that have ended.
func (s *sweep) stillOpen(l lists, u int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for link := &l.first[u]; *link != none; {
			if i := *link; s.crossings[i].last < s.now {
				*link = l.next[i]
			} else if link = &l.next[i]; !yield(i) {
				return
			}
		}
	}
}

// cross sends along crossings that begin at one moment what their senders hold.
func (s *sweep) cross(begin, end int32) {
	for i := begin; i < end; i++ {
		c := &s.crossings[i]
		s.now = c.first
		s.opens(i)
		if s.incoming.first != nil {
			for j := range s.stillOpen(s.incoming, c.from) {
				s.sets[c.source].add(&s.sets[s.crossings[j].target])
			}
		}
	}
	for i := begin; i < end; i++ {
		s.deliver(i, &s.sets[s.crossings[i].source])
	}
	s.passOn()
}

// deliver takes sources across crossing i.
func (s *sweep) deliver(i int32, sources *set) {
	c := &s.crossings[i]
	if s.gains != nil {
		s.gains[s.period] += sources.beyond(&s.reached[c.to])
	}
	if !s.sets[c.target].add(sources) {
		return
	}
	if c.target != c.to {
		s.reached[c.to].add(sources)
	}
	if s.outgoing.first[c.to] != none && !s.queued[c.target] {
		s.queued[c.target] = true
		s.queue = append(s.queue, i)
	}
}

// passOn takes what has just arrived along the open crossings, breadth first, until
// nothing changes.
func (s *sweep) passOn() {
	for len(s.queue) > 0 {
		round := len(s.queue)
		for _, i := range s.queue[:round] {
			c := &s.crossings[i]
			s.queued[c.target] = false
			for j := range s.stillOpen(s.outgoing, c.to) {
				s.deliver(j, &s.sets[c.target])
			}
		}
		s.queue = slices.Delete(s.queue, 0, round)
	}
}
