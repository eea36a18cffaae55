package turnover

import (
	"cmp"
	"slices"

	"github.com/tnkit/tnkit/internal/system/huge"
)

// Part is the turnover of some of a network's links or nodes. It takes no memory
// for the snapshots that have none of them.
type Part struct {
	// Total is their number, added up over the snapshots.
	Total int
	// Novelty and Persistence are the mean shares that are new and that persist,
	// over the snapshots that have any. They are NaN if none has.
	Novelty, Persistence float64

	days []day
}

// day holds the counts of a snapshot in which a part is not empty.
type day struct{ t, persist, reactivated, first int32 }

func (d day) total() int { return int(d.persist) + int(d.reactivated) + int(d.first) }

// At returns the counts of snapshot t.
func (p *Part) At(t int) Counts {
	var c Counts
	k, found := slices.BinarySearchFunc(p.days, t, func(d day, t int) int { return cmp.Compare(int(d.t), t) })
	if found {
		d := p.days[k]
		c = Counts{Persist: int(d.persist), New: int(d.first), Reactivated: int(d.reactivated)}
	}
	if k > 0 && int(p.days[k-1].t) == t-1 {
		c.Churn = p.days[k-1].total() - c.Persist
	}
	return c
}

// The kinds of sighting of a link or a node. The first three are the number of
// snapshots since the last sighting, with 2 for any longer absence.
const (
	repeated = iota
	persisting
	reactivated
	firstSeen
	kinds
)

// classes is the number of parts that a counter tells apart: the four blocks.
const classes = 4

// counter follows a set of items through the snapshots, in order.
type counter struct {
	after []int32 // one past the last snapshot that held each item, or 0
	seen  [classes][kinds]int32
	parts [classes]Part
}

func newCounter(items int) *counter { return &counter{after: huge.Make[int32](items)} }

// see notes an item of snapshot t. It is written to compile without branches,
// because the processor could not predict them.
func (c *counter) see(item int32, class uint8, t int) {
	after := int(c.after[item])
	kind := min(t+1-after, reactivated)
	if after == 0 {
		kind = firstSeen
	}
	c.seen[class%classes][uint(kind)%kinds]++
	c.after[item] = int32(t + 1)
}

// close ends snapshot t.
func (c *counter) close(t int) {
	for class, seen := range c.seen {
		if d := (day{int32(t), seen[persisting], seen[reactivated], seen[firstSeen]}); d.total() > 0 {
			c.parts[class].days = append(c.parts[class].days, d)
		}
	}
	clear(c.seen[:])
}

func (c *counter) finish() []*Part {
	parts := make([]*Part, classes)
	for class, p := range c.parts {
		for _, d := range p.days {
			p.Total += d.total()
			p.Novelty += float64(d.first) / float64(d.total())
			p.Persistence += float64(d.persist) / float64(d.total())
		}
		p.Novelty /= float64(len(p.days))
		p.Persistence /= float64(len(p.days))
		parts[class] = &p
	}
	return parts
}
