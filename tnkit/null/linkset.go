package null

import (
	"math/bits"
	"slices"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

// linkSet holds the links of one snapshot, none a self-loop. It is a matrix of
// bits or a hash table with linear probing, whichever is smaller.
type linkSet struct {
	nodes      uint64
	undirected bool
	words      []uint64
	shift      int   // turns a hash into a place in the table; 0 for a matrix
	touched    int32 // keeps the compiler from dropping reads that only fill the cache
}

func newLinkSet(net *temporal.Network) *linkSet {
	s := &linkSet{nodes: uint64(net.Nodes()), undirected: !net.Directed()}
	// Up to 2^cachedOrder words stay in the second-level cache. A matrix of that size is used
	// even if it is the larger. The table has 2^order places: four or more for each link, and
	// within the cache sixteen, since the processor cannot predict a collision.
	const cachedOrder = 16
	size, order := s.nodes*s.nodes/64+1, bits.Len(uint(4*slices.Max(net.EdgeCounts())+1))
	order = max(order, min(order+2, cachedOrder))
	if size > 1<<max(order, cachedOrder) {
		size, s.shift = 1<<order, 64-order
	}
	s.words = make([]uint64, size)
	return s
}

// key is never 0, which marks a free place in the table.
func (s *linkSet) key(l temporal.Link) uint64 {
	if s.undirected && l.From > l.To {
		l.From, l.To = l.To, l.From
	}
	return uint64(l.From)*s.nodes + uint64(l.To)
}

// find returns the place of a key in the table, or the free one that it would take.
func (s *linkSet) find(key uint64) int {
	const goldenRatio = 0x9e3779b97f4a7c15 // the multiplier of Fibonacci hashing
	at := int(key * goldenRatio >> s.shift)
	for s.words[at] != key && s.words[at] != 0 {
		at = (at + 1) & (len(s.words) - 1)
	}
	return at
}

// swap exchanges the targets of two links, unless that would repeat a link or
// make a self-loop. If turn is set, an undirected second link is turned round first.
func (s *linkSet) swap(first, second *temporal.Link, turn bool) {
	a, b := *first, *second
	if s.undirected && turn {
		b.From, b.To = b.To, b.From
	}
	c, d := temporal.Link{From: a.From, To: b.To}, temporal.Link{From: b.From, To: a.To}
	if c.From == c.To || d.From == d.To || s.has(s.key(c)) || s.has(s.key(d)) {
		return
	}
	s.toggle(s.key(a))
	s.toggle(s.key(b))
	s.toggle(s.key(c))
	s.toggle(s.key(d))
	*first, *second = c, d
}

func (s *linkSet) has(key uint64) bool {
	if s.shift == 0 {
		return s.words[key/64]>>(key%64)&1 != 0
	}
	return s.words[s.find(key)] != 0
}

func (s *linkSet) toggle(key uint64) {
	if s.shift == 0 {
		s.words[key/64] ^= 1 << (key % 64)
	} else {
		s.toggleInTable(key)
	}
}

func (s *linkSet) toggleInTable(key uint64) {
	at := s.find(key)
	// After a deletion, the keys up to the next free place are entered again.
	for s.words[at] ^= key; s.words[at] != key; {
		at = (at + 1) & (len(s.words) - 1)
		moved := s.words[at]
		if moved == 0 {
			return
		}
		s.words[at] = 0
		s.words[s.find(moved)] = moved
	}
}
