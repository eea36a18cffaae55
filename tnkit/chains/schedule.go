package chains

import (
	"iter"
	"slices"

	"github.com/tnkit/tnkit/internal/system/limit"
)

// A schedule is the work of a sweep, which is the same whatever the sources. It names
// sets of sources by the numbers of their cells. Cell v holds the sources that have
// reached node v, and the cells after the nodes' hold what is needed for a while.
//
// Most arcs are direct: they pass on what their sender held before their moment. That
// takes a fixed list of unions, in which the processor has no branch to wait for. Only
// the other arcs need a search.
type schedule struct {
	*graph
	unions    []union
	crossings []crossing
	rounds    []round
	// senders are in order of their first arcs.
	senders []sender
	// periods is the number of parts of the time in which new pairs are counted, or 0.
	periods int

	cells int32
	spare []int32 // cells that can be used again
	// waiting is nil if waiting has no limit. A node then passes on all that has reached it.
	waiting *waiting
}

// A union fills a cell with the members of cells a and b.
type union struct{ into, a, b int32 }

// A crossing is an arc that needs a search. It takes the sources in one cell to another.
type crossing struct {
	arc
	source, target int32
}

// A place in a schedule counts the unions and the crossings before it.
type place struct{ unions, crossings int32 }

// A round has some unions, and then crossings that begin at one moment. It lies in one period.
type round struct {
	end    place
	period int32
}

// A sender sends nothing before a place, which lies in the given round.
type sender struct {
	node, round int32
	first       place
}

const (
	unionBytes, crossingBytes = 12, 24
	// waitingUnions is about the number of unions for an arc if waiting is limited.
	waitingUnions = 5
)

// newSchedule orders the work on a graph. If new pairs are to be counted, ends has the
// last moment of each period, and no arc begins after the last of them.
func newSchedule(g *graph, ends []moment) (*schedule, error) {
	n, unions, crossings := g.log.Nodes(), 0, 0
	for _, m := range g.byMoment() {
		unions, crossings = unions+len(m.direct), crossings+len(m.searched)
	}
	if g.horizon != nil {
		unions = waitingUnions * len(g.arcs)
	} else if g.strict {
		unions += crossings
	}
	bytes := float64(unionBytes*unions + crossingBytes*crossings)
	if err := limit.Memory(bytes, "the chains", "choose a shorter window"); err != nil {
		return nil, err
	}
	s := &schedule{
		graph: g, unions: make([]union, 0, unions), crossings: make([]crossing, 0, crossings),
		periods: len(ends), cells: int32(n),
	}
	if g.horizon != nil {
		s.waiting = newWaiting(s)
	}
	sends, period := make([]bool, n), int32(0)
	for now, m := range g.byMoment() {
		for ; ends != nil && ends[period] < now; period++ {
			s.rounds = append(s.rounds, round{s.end(), period})
		}
		for _, a := range m.all {
			if !sends[a.from] {
				sends[a.from], s.senders = true, append(s.senders, sender{a.from, int32(len(s.rounds)), s.end()})
			}
		}
		if s.addMoment(m); len(m.searched) > 0 {
			s.rounds = append(s.rounds, round{s.end(), period})
		}
	}
	s.rounds = append(s.rounds, round{s.end(), period})
	return s, nil
}

// simultaneous holds the arcs that begin at one moment.
type simultaneous struct{ all, direct, searched []arc }

// byMoment yields the arcs of each moment, which hold until the next. An arc is direct if
// its sender receives nothing at that moment, and no link of the log lasts.
func (g *graph) byMoment() iter.Seq2[moment, *simultaneous] {
	return func(yield func(moment, *simultaneous) bool) {
		var m simultaneous
		received, lasting := slices.Repeat([]moment{never}, g.log.Nodes()), g.log.Lasting()
		for rest := g.arcs; len(rest) > 0; rest = rest[len(m.all):] {
			now, count := rest[0].first, 0
			for ; count < len(rest) && rest[count].first == now; count++ {
				received[rest[count].to] = now
			}
			m.all, m.direct, m.searched = rest[:count], m.direct[:0], m.searched[:0]
			for _, a := range m.all {
				if lasting || received[a.from] == now {
					m.searched = append(m.searched, a)
				} else {
					m.direct = append(m.direct, a)
				}
			}
			if !yield(now, &m) {
				return
			}
		}
	}
}

// addMoment lets the searched arcs pass on what the direct ones bring, unless order is strict.
func (s *schedule) addMoment(m *simultaneous) {
	if !s.strict {
		s.addDirect(m.direct)
	}
	before := len(s.crossings)
	for _, a := range m.searched {
		c := crossing{a, a.from, a.to}
		if s.waiting != nil {
			c.source, c.target = s.waiting.holding(a.from, a.first), s.waiting.open(a)
		} else if s.strict {
			c.source = s.join(a.from, a.from)
		}
		s.crossings = append(s.crossings, c)
	}
	if s.strict {
		s.addDirect(m.direct)
	}
	for _, c := range s.crossings[before:] {
		if c.source != c.from {
			s.release(c.source)
		}
	}
}

func (s *schedule) addDirect(arcs []arc) {
	for _, a := range arcs {
		carried := a.from
		if s.waiting != nil {
			carried = s.waiting.holding(a.from, a.first)
			s.waiting.arrive(a, carried)
		}
		s.add(a.to, carried)
	}
}

func (s *schedule) end() place { return place{int32(len(s.unions)), int32(len(s.crossings))} }

// add schedules the addition of one cell's members to another cell.
func (s *schedule) add(into, cell int32) { s.unions = append(s.unions, union{into, into, cell}) }

// join schedules the union of two cells in a free one, which it returns.
func (s *schedule) join(a, b int32) (cell int32) {
	if last := len(s.spare) - 1; last >= 0 {
		cell, s.spare = s.spare[last], s.spare[:last]
	} else {
		cell = s.cells
		s.cells++
	}
	s.unions = append(s.unions, union{cell, a, b})
	return cell
}

// release frees a cell that nothing scheduled from now on reads.
func (s *schedule) release(cell int32) { s.spare = append(s.spare, cell) }
