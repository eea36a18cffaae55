package generators

import (
	"math/rand/v2"
	"sync"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// persistenceStage holds the nodes, the first day and the weights of the persistence
// model: all that is fixed before a run.
type persistenceStage struct {
	spec  temporal.Spec
	focal string
	side  []uint8    // 0 for a farm and 1 for a region
	sizes [2]float64 // the number of nodes on each side
	runs  []int      // the bounds of the runs of nodes on one side

	first      []weightedLink // the links of day 0, in order, if firstBirth is 1
	firstBirth int            // the first day on which links are born
	weights    [4][]float64   // by block, the weights that a new link draws from
	steady     bool           // a surviving link keeps its weight
}

type weightedLink struct {
	temporal.Link
	weight float64
}

func (s *persistenceStage) divide(isFarm func(node int) bool) {
	s.side = make([]uint8, len(s.spec.Labels))
	for i := range s.side {
		if !isFarm(i) {
			s.side[i] = 1
		}
		s.sizes[s.side[i]]++
		if i == 0 || s.side[i] != s.side[i-1] {
			s.runs = append(s.runs, i)
		}
	}
	s.runs = append(s.runs, len(s.side))
}

func (s *persistenceStage) block(l temporal.Link) uint8 { return s.side[l.From]<<1 | s.side[l.To] }

// history is one run of the model. Pairs of nodes are independent, so each is
// played through all its days before the next, and the links come out in order.
type history struct {
	*persistenceStage
	r           *rand.Rand
	persistence float64

	links   []temporal.Link
	entries []linkDay
	lives   []life
	gone    int // the day on which the last link failed to survive
}

// histories are reused, because goodness of fit draws thousands of small networks.
var histories = sync.Pool{New: func() any { return new(history) }}

type linkDay struct {
	link, day int32
	weight    float64
}

// life is a run of entries from a link's birth on. Until [history.weigh], those
// after the first hold the factor by which the weight changes.
type life struct {
	days  int32
	block uint8
	pick  int32 // the first weight's place among the observed ones of the block, or -1 if the entry has it
}

// play draws a birth for every pair and day, jumping from one success to the next.
func (h *history) play(birth [4]float64) {
	first, days := h.first, h.spec.Snapshots-h.firstBirth
	for from := range h.side {
		for i, low := range h.runs[:len(h.runs)-1] {
			block := h.block(temporal.Link{From: int32(from), To: int32(low)})
			if h.spec.Undirected {
				low = max(low, from)
			}
			for k := range rng.Successes(h.r, (h.runs[i+1]-low)*days, birth[block]) {
				link := temporal.Link{From: int32(from), To: int32(low + k/days)}
				for ; len(first) > 0 && first[0].Compare(link) <= 0; first = first[1:] {
					h.live(first[0].Link, 0, first[0].weight, life{pick: -1})
				}
				if link.From != link.To {
					h.bear(link, h.firstBirth+k%days, block)
				}
			}
		}
	}
	for _, l := range first {
		h.live(l.Link, 0, l.weight, life{pick: -1})
	}
	h.weigh()
}

// bear draws the weight of a new link, and follows it.
func (h *history) bear(link temporal.Link, day int, block uint8) {
	if seen := h.weights[block]; seen != nil {
		h.live(link, day, 0, life{block: block, pick: int32(h.r.IntN(len(seen)))})
	} else {
		h.live(link, day, shipmentSize(h.r.Float64()), life{pick: -1})
	}
}

// live follows a link from its birth to its end, unless it is present already.
func (h *history) live(link temporal.Link, day int, weight float64, l life) {
	if len(h.links) == 0 || h.links[len(h.links)-1] != link {
		h.links = append(h.links, link)
	} else if day < h.gone {
		return
	}
	for h.gone = day; h.gone < h.spec.Snapshots; {
		h.entries = append(h.entries, linkDay{int32(len(h.links) - 1), int32(h.gone), weight})
		h.gone++
		u := h.r.Float64()
		if u >= h.persistence {
			break
		}
		if weight = 1; !h.steady {
			weight = leastFactor + factorRange*u/h.persistence // given survival, the quotient is uniform
		}
	}
	l.days = int32(h.gone - day)
	h.lives = append(h.lives, l)
}

// weigh gives every entry its weight. Looking the observed weights up in a loop of
// their own lets the processor fetch many from memory at once.
func (h *history) weigh() {
	first := 0
	for _, l := range h.lives {
		if l.pick >= 0 {
			h.entries[first].weight = h.weights[l.block][l.pick]
		}
		first += int(l.days)
	}
	first = 0
	for _, l := range h.lives {
		for k := first + 1; k < first+int(l.days); k++ {
			h.entries[k].weight *= h.entries[k-1].weight
		}
		first += int(l.days)
	}
}

// network sorts the entries by day.
func (h *history) network() (*temporal.Network, error) {
	next := make([]int, h.spec.Snapshots+2)
	for _, e := range h.entries {
		next[e.day+2]++
	}
	for t := range h.spec.Snapshots {
		next[t+2] += next[t+1]
	}
	s := &snap.Sparse{
		Links:  len(h.links),
		Start:  next[:len(next)-1],
		Index:  huge.Make[int32](len(h.entries)),
		Weight: huge.Make[float64](len(h.entries)),
	}
	for _, e := range h.entries {
		at := &next[e.day+1]
		s.Index[*at], s.Weight[*at] = e.link, e.weight
		*at++
	}
	links := huge.Make[temporal.Link](len(h.links))
	copy(links, h.links)
	return filled(h.spec, links, snap.Compact(s))
}
