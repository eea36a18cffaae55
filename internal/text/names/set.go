// Package names numbers the distinct names in columns, and puts them in order.
package names

import (
	"math/bits"
	"slices"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/table"
)

// Set numbers distinct names from 0. Its zero value is ready to use. A large whole
// number that comes both as text and as an integer has two numbers until [Merge].
type Set struct {
	// small holds the numbers, plus 1, of the names that are small whole numbers in
	// their plain spelling, as most ids are.
	small []int32
	// slots is an open hash table, at most half full, of all that came as text and
	// of the other integers.
	slots  []slot
	filled int

	entries []stored
	arenas  [][]byte
	bytes   int
	// irregular says that some name may not be tidy, or may be there twice.
	irregular bool
	// invalid is the number plus 1 of the first name that is not UTF-8, or 0.
	invalid int32
}

// stored is a name's place in the arenas. For a small whole number, arena is
// negative and start is its value.
type stored struct{ arena, start, length int32 }

type slot struct {
	low    uint64
	high   uint32
	number int32 // plus 1
}

const (
	smallLimit  = 1 << 21
	smallDigits = 7
	// group is the number of names that are looked up together. With many names,
	// most of the time of a look-up is a cache miss, and the processor can then
	// overlap the misses.
	group = 256
)

// Len returns the number of names.
func (s *Set) Len() int { return len(s.entries) }

// Bytes returns the length of all names together, but for small whole numbers.
func (s *Set) Bytes() int { return s.bytes }

// Name returns the name of a number.
func (s *Set) Name(number int32) string {
	e := s.entries[number]
	if e.arena < 0 {
		return strconv.Itoa(int(e.start))
	}
	return unsafe.String(unsafe.SliceData(s.arenas[e.arena][e.start:]), e.length)
}

// Invalid returns the number of the first name that is not UTF-8, if there is one.
func (s *Set) Invalid() (number int32, found bool) { return s.invalid - 1, s.invalid != 0 }

// Number returns the number of a name.
func (s *Set) Number(name []byte) int32 {
	s.reserve(1)
	k := keyOf(name)
	at := probe(s.slots, k, k.hash()&uint32(len(s.slots)-1))
	if at.number == 0 {
		*at = slot{k.low, k.high, s.add(name) + 1}
		s.filled++
	}
	return at.number - 1
}

// Texts fills numbers with those of the names at the spans of a text.
func (s *Set) Texts(numbers []int32, text []byte, spans []table.Span) {
	var keys [group]key
	text = text[:cap(text)]
	for ; len(spans) > 0; numbers, spans = numbers[min(group, len(spans)):], spans[min(group, len(spans)):] {
		some := spans[:min(group, len(spans))]
		for i, span := range some {
			if start, n := int(span.Start), int(span.End-span.Start); n <= shortName && start+keySize <= len(text) {
				keys[i%group] = shortKey((*[keySize]byte)(text[start:]), n)
			} else {
				keys[i%group] = keyOf(text[span.Start:span.End])
			}
		}
		s.lookUp(numbers, keys[:len(some)], func(i int) int32 { return s.add(text[some[i].Start:some[i].End]) })
	}
}

// Integers fills numbers with those of the names that are the given whole numbers.
func (s *Set) Integers(numbers []int32, values []int64) {
	for i := 0; i < len(values); i++ {
		value := uint64(values[i])
		if value < uint64(len(s.small)) && s.small[value] != 0 {
			numbers[i] = s.small[value] - 1
		} else if value < smallLimit {
			numbers[i] = s.numberOfSmall(int32(value))
		} else {
			some := values[i:min(i+group, len(values))]
			s.largeIntegers(numbers[i:], some)
			i += len(some) - 1
		}
	}
}

// largeIntegers is Integers for one group, in which not all are small.
func (s *Set) largeIntegers(numbers []int32, values []int64) {
	var keys [group]key
	for i, value := range values {
		keys[i] = key{uint64(value), integerName}
	}
	s.irregular = true
	s.lookUp(numbers, keys[:len(values)], func(i int) int32 {
		var digits [24]byte
		return s.add(strconv.AppendInt(digits[:0], values[i], 10))
	})
}

// lookUp fills numbers with those of a group of keys. For a key that is new, fresh
// gives the number.
func (s *Set) lookUp(numbers []int32, keys []key, fresh func(i int) int32) {
	s.reserve(len(keys))
	numbers, slots, mask := numbers[:len(keys)], s.slots, uint32(len(s.slots)-1)
	var homes [group]uint32
	for i, k := range keys {
		homes[i%group] = k.hash() & mask
	}
	for i, home := range homes[:len(keys)] { // so short a loop has many slots under way at once
		numbers[i] = slots[home].number - 1
	}
	// Most keys are in their home slots. The others are listed without a branch, which
	// the processor could not predict.
	var away [group]uint8
	count := 0
	for i, k := range keys {
		at := &slots[homes[i%group]]
		away[uint(count)%group] = uint8(i)
		difference := (at.low ^ k.low) | uint64(at.high^k.high)
		count += int((difference | -difference) >> 63)
	}
	for _, listed := range away[:count] {
		i, k := int(listed), keys[listed]
		at := probe(slots, k, homes[i])
		if at.number == 0 {
			*at = slot{k.low, k.high, fresh(i) + 1}
			s.filled++
		}
		numbers[i] = at.number - 1
	}
}

// probe returns the slot that has a key, or else the empty one in which it belongs.
func probe(slots []slot, k key, home uint32) *slot {
	for ; ; home = (home + 1) & uint32(len(slots)-1) {
		if at := &slots[home]; at.low == k.low && at.high == k.high || at.number == 0 {
			return at
		}
	}
}

// add returns the number of a name that is not in the slots.
func (s *Set) add(name []byte) int32 {
	if value, ok := smallValue(name); ok {
		return s.numberOfSmall(value)
	}
	const smallestArena, largestArena = 1 << 10, 1 << 20
	last := len(s.arenas) - 1
	if last < 0 || len(name) > cap(s.arenas[last])-len(s.arenas[last]) {
		s.arenas = append(s.arenas, make([]byte, 0, max(len(name), min(smallestArena+s.bytes, largestArena))))
		last++
	}
	number := s.enter(stored{int32(last), int32(len(s.arenas[last])), int32(len(name))})
	s.arenas[last] = append(s.arenas[last], name...)
	s.bytes += len(name)
	if len(name) == 0 || name[0] <= ' ' || name[len(name)-1] <= ' ' || !IsASCII(s.Name(number)) {
		s.irregular = true
		if s.invalid == 0 && !utf8.Valid(name) {
			s.invalid = number + 1
		}
	}
	return number
}

func (s *Set) enter(e stored) int32 {
	if len(s.entries) == cap(s.entries) {
		s.entries = slices.Grow(s.entries, len(s.entries)+group)
	}
	s.entries = append(s.entries, e)
	return int32(len(s.entries) - 1)
}

// smallValue reads a small whole number in its plain spelling.
func smallValue(name []byte) (int32, bool) {
	var padded [smallDigits + 1]byte
	if len(name) > smallDigits {
		return 0, false
	}
	value, whole := delimited.Whole(padded[:copy(padded[:], name)])
	return int32(value), whole && value < smallLimit && (name[0] != '0' || len(name) == 1)
}

func (s *Set) numberOfSmall(value int32) int32 {
	if int(value) >= len(s.small) {
		s.small = append(s.small, make([]int32, 1<<bits.Len32(uint32(value))-len(s.small))...)
	}
	if s.small[value] == 0 {
		s.small[value] = s.enter(stored{arena: -1, start: value}) + 1
	}
	return s.small[value] - 1
}

// Growth returns the bytes that the set may allocate at once while it takes so many more names.
func (s *Set) Growth(more int) int {
	if 2*(s.filled+more) <= len(s.slots) {
		return 0
	}
	return 2 * len(s.slots) * int(unsafe.Sizeof(slot{}))
}

// reserve makes room for more keys.
func (s *Set) reserve(more int) {
	if 2*(s.filled+more) > len(s.slots) {
		s.grow(s.filled + more)
	}
}

func (s *Set) grow(keys int) {
	// A small table grows in long strides, since moving costs more than its memory.
	const stride, smallTable = 16, 1 << 18
	slots := huge.Make[slot](max(2<<bits.Len(uint(keys)), min(stride*len(s.slots), smallTable)))
	clear(slots) // fresh pages that are first read and then written fault twice
	mask := uint32(len(slots) - 1)
	for _, old := range s.slots {
		if k := (key{old.low, old.high}); old.number != 0 {
			*probe(slots, k, k.hash()&mask) = old
		}
	}
	s.slots = slots
}
