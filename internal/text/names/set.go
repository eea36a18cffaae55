// Package names numbers the distinct names in columns, and puts them in order.
package names

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/text/delimited"
	"github.com/tnkit/tnkit/internal/text/table"
)

// Set numbers distinct names from 0. Its zero value is ready to use. A large whole
// number that comes both as text and as an integer has two numbers until [Merge].
type Set struct {
	// small holds the numbers, plus 1, of the names that are small whole numbers in
	// their plain spelling, as most ids are. The other names are in slots, an open
	// hash table that is at most half full.
	small  []int32
	slots  []slot
	hashed int
	// integers says that some slots have the key of an integer.
	integers bool

	names []string
	arena []byte // the latest names point into it
	bytes int
}

// key identifies a name. The top byte of high is the length of a short name, which
// the other bytes then spell, or else longName or integerName. A long name is known
// by 88 bits of a hash with a random seed: the chance that any two of 50 million
// share them is below 1e-11.
type key struct {
	low  uint64
	high uint32
}

const (
	shortName   = 11 // the most bytes that a key spells
	longName    = 0xff << 24
	integerName = 0xfe << 24
	smallLimit  = 1 << 21
	smallDigits = 7
)

type slot struct {
	low    uint64
	high   uint32
	number int32 // plus 1
}

var seed, otherSeed = rand.Uint64(), rand.Uint64() | 1<<63

func keyOf(name []byte) key {
	n := len(name)
	if n > shortName {
		hash := xxh3.Hash128Seed(name, seed)
		return key{hash.Lo, uint32(hash.Hi) | longName}
	}
	var padded [shortName + 1]byte
	if cap(name) < len(padded) {
		name = padded[:copy(padded[:], name)]
	}
	name = name[:len(padded)]
	low, high := binary.LittleEndian.Uint64(name), binary.LittleEndian.Uint32(name[8:])
	return key{low & keyMasks[n].low, high&keyMasks[n].high | uint32(n)<<24}
}

// keyMasks has, for each length, the bits of a key that a name of that length fills.
var keyMasks = func() (masks [shortName + 1]key) {
	for n := range masks {
		masks[n] = key{1<<(8*n) - 1, 1<<(8*max(0, n-8)) - 1}
	}
	return masks
}()

// hash mixes a key with the folded multiplication of wyhash, twice.
func (k key) hash() uint64 {
	high, low := bits.Mul64(k.low^seed, uint64(k.high)^otherSeed)
	high, low = bits.Mul64(high^low, otherSeed)
	return high ^ low
}

// smallValue reads a small whole number in its plain spelling.
func smallValue(name []byte) (int32, bool) {
	if cap(name) <= smallDigits {
		name = append(make([]byte, 0, smallDigits+1), name...)
	}
	value, whole := delimited.Whole(name)
	return int32(value), whole && value < smallLimit && (name[0] != '0' || len(name) == 1)
}

// Names returns the names by their numbers. The slice is the set's own.
func (s *Set) Names() []string { return s.names }

// Bytes returns the length of all names together.
func (s *Set) Bytes() int { return s.bytes }

// Number returns the number of a name.
func (s *Set) Number(name []byte) int32 {
	if value, ok := smallValue(name); ok {
		return s.numberOfSmall(value)
	}
	s.reserve(1)
	at := s.find(keyOf(name))
	if at.number == 0 {
		at.number = s.add(name)
	}
	return at.number - 1
}

// group is the number of names that are looked up together. With many names,
// nearly all the time of a look-up is a cache miss, and the processor can then
// overlap the misses.
const group = 64

// Texts fills numbers with those of the names at the spans of a text.
func (s *Set) Texts(numbers []int32, text []byte, spans []table.Span) {
	var keys [group]key
	var places [group]int
	for start := 0; start < len(spans); start += group {
		n := 0
		for i := start; i < min(start+group, len(spans)); i++ {
			name := text[spans[i].Start:spans[i].End]
			if uint(len(name)-1) < smallDigits && name[0]-'0' <= 9 {
				if value, ok := smallValue(name); ok {
					numbers[i] = s.numberOfSmall(value)
					continue
				}
			}
			keys[n], places[n] = keyOf(name), i
			n++
		}
		s.lookUp(numbers, keys[:n], places[:n], func(i int) []byte { return text[spans[i].Start:spans[i].End] })
	}
}

// Integers fills numbers with those of the names that are the given whole numbers.
func (s *Set) Integers(numbers []int32, values []int64) {
	var keys [group]key
	var places [group]int
	digits := make([]byte, 0, 20)
	spell := func(i int) []byte { return strconv.AppendInt(digits, values[i], 10) }
	n := 0
	for i, value := range values {
		if uint64(value) < uint64(len(s.small)) && s.small[value] != 0 {
			numbers[i] = s.small[value] - 1
			continue
		} else if uint64(value) < smallLimit {
			numbers[i] = s.numberOfSmall(int32(value))
			continue
		}
		keys[n], places[n], s.integers = key{uint64(value), integerName}, i, true
		if n++; n == group {
			s.lookUp(numbers, keys[:], places[:], spell)
			n = 0
		}
	}
	s.lookUp(numbers, keys[:n], places[:n], spell)
}

// lookUp sets the numbers at some places, and adds the names that are new.
func (s *Set) lookUp(numbers []int32, keys []key, places []int, name func(place int) []byte) {
	s.reserve(len(keys))
	var homes [group]uint64
	slots, mask := s.slots, uint64(len(s.slots)-1)
	for k, key := range keys {
		homes[k] = key.hash() & mask
		numbers[places[k]] = slots[homes[k]].number // only to fetch the slot
	}
	for k, key := range keys {
		at := &slots[homes[k]]
		if at.low != key.low || at.high != key.high || at.number == 0 {
			if at = s.find(key); at.number == 0 {
				at.number = s.add(name(places[k]))
			}
		}
		numbers[places[k]] = at.number - 1
	}
}

// find returns the slot of a key, for which there must be room. If the key is
// new, the caller sets the slot's number.
func (s *Set) find(k key) *slot {
	mask := uint64(len(s.slots) - 1)
	for i := k.hash(); ; i++ {
		at := &s.slots[i&mask]
		if at.number == 0 {
			at.low, at.high = k.low, k.high
			s.hashed++
			return at
		} else if at.low == k.low && at.high == k.high {
			return at
		}
	}
}

// add stores a new name and returns its number plus 1.
func (s *Set) add(name []byte) int32 {
	const smallestArena, largestArena = 1 << 10, 1 << 20
	if len(name) > cap(s.arena)-len(s.arena) {
		s.arena = make([]byte, 0, max(len(name), min(smallestArena+s.bytes, largestArena)))
	}
	if len(s.names) == cap(s.names) {
		s.names = append(make([]string, 0, 2*len(s.names)+group), s.names...)
	}
	start := len(s.arena)
	s.arena = append(s.arena, name...)
	s.names = append(s.names, unsafe.String(unsafe.SliceData(s.arena[start:]), len(name)))
	s.bytes += len(name)
	return int32(len(s.names))
}

func (s *Set) numberOfSmall(value int32) int32 {
	if int(value) >= len(s.small) {
		s.small = append(s.small, make([]int32, 1<<bits.Len32(uint32(value))-len(s.small))...)
	}
	if s.small[value] == 0 {
		var digits [smallDigits]byte
		s.small[value] = s.add(strconv.AppendInt(digits[:0], int64(value), 10))
	}
	return s.small[value] - 1
}

// reserve makes room for more keys.
func (s *Set) reserve(more int) {
	if 2*(s.hashed+more) <= len(s.slots) {
		return
	}
	// A small table grows in long strides, since moving costs more than its memory.
	const stride, smallTable = 16, 1 << 18
	old := s.slots
	s.slots = huge.Make[slot](max(2<<bits.Len(uint(s.hashed+more)), min(stride*len(old), smallTable)))
	clear(s.slots) // fresh pages that are first read and then written fault twice
	s.hashed = 0
	for _, at := range old {
		if at.number != 0 {
			s.find(key{at.low, at.high}).number = at.number
		}
	}
}
