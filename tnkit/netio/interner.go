package netio

import (
	"math/bits"
	"math/rand/v2"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/tnkit/tnkit/internal/system/huge"
	"github.com/tnkit/tnkit/internal/text/delimited"
)

// interner numbers distinct texts. Its zero value is ready to use.
type interner struct {
	// small holds the numbers, plus 1, of the texts that are small whole numbers
	// in their plain spelling, as most ids are. The other texts are in slots, an
	// open hash table that is at most half full.
	small  []int32
	slots  []slot
	hashed int

	text []byte // all texts, end to end
	ends []int
}

// slot knows its text by 96 bits of a hash with a random seed. The chance that
// any two of the 50 million nodes allowed share them is below 1e-13.
type slot struct {
	hash   uint64
	check  uint32
	number int32 // plus 1
}

const smallLimit = 1 << 21

var seed = rand.Uint64()

// smallValue reads a small whole number in its plain spelling.
func smallValue(text []byte) (int32, bool) {
	if len(text) > 7 || text[0]-'0' > 9 {
		return 0, false
	} else if cap(text) < 8 {
		text = append(make([]byte, 0, 8), text...)
	}
	value, whole := delimited.Whole(text)
	return int32(value), whole && value < smallLimit && (text[0] != '0' || len(text) == 1)
}

func (in *interner) len() int { return len(in.ends) }

func (in *interner) at(i int32) []byte {
	if i == 0 {
		return in.text[:in.ends[0]]
	}
	return in.text[in.ends[i-1]:in.ends[i]]
}

// texts returns all texts by their numbers.
func (in *interner) texts() []string {
	all, start, texts := string(in.text), 0, make([]string, in.len())
	for i, end := range in.ends {
		texts[i], start = all[start:end], end
	}
	return texts
}

// number returns the number of a text, which is not empty.
func (in *interner) number(text []byte) int32 {
	if value, ok := smallValue(text); ok {
		return in.numberOfSmall(value)
	}
	in.reserve(1)
	return in.search(xxh3.Hash128Seed(text, seed), text)
}

// numberAll fills numbers with those of as many texts, or reports false if one
// is empty. With many texts, nearly all the time of a look-up is a cache miss,
// and this lets the processor overlap the misses.
func (in *interner) numberAll(numbers []int32, text func(i int) []byte) bool {
	var hashes [64]xxh3.Uint128
	var places [len(hashes)]int
	for start := 0; start < len(numbers); start += len(hashes) {
		n := 0
		for i := start; i < min(start+len(hashes), len(numbers)); i++ {
			name := text(i)
			if len(name) == 0 {
				return false
			} else if len(name) < 8 {
				if value, ok := smallValue(name); ok {
					numbers[i] = ^value
					continue
				}
			}
			hashes[n], places[n] = xxh3.Hash128Seed(name, seed), i
			n++
		}
		in.reserve(n)
		slots, mask := in.slots, uint64(len(in.slots)-1)
		for k, hash := range hashes[:n] {
			numbers[places[k]] = slots[hash.Lo&mask].number // only to fetch the slot
		}
		for k, hash := range hashes[:n] {
			if s := &slots[hash.Lo&mask]; s.hash == hash.Lo && s.check == uint32(hash.Hi) && s.number != 0 {
				numbers[places[k]] = s.number - 1
			} else {
				numbers[places[k]] = in.search(hash, text(places[k]))
			}
		}
	}
	in.numberSmall(numbers)
	return true
}

// numberSmall replaces each ^value in a list by the number of that small value.
func (in *interner) numberSmall(list []int32) {
	for i, entry := range list {
		if entry >= 0 {
			continue
		} else if int(^entry) < len(in.small) && in.small[^entry] != 0 {
			list[i] = in.small[^entry] - 1
		} else {
			list[i] = in.numberOfSmall(^entry)
		}
	}
}

// add stores a new text and returns its number plus 1.
func (in *interner) add(text []byte) int32 {
	in.text = append(in.text, text...)
	in.ends = append(in.ends, len(in.text))
	return int32(len(in.ends))
}

func (in *interner) numberOfSmall(value int32) int32 {
	if int(value) >= len(in.small) {
		in.small = append(in.small, make([]int32, 1<<bits.Len32(uint32(value))-len(in.small))...)
	}
	if in.small[value] == 0 {
		var digits [8]byte
		in.small[value] = in.add(strconv.AppendInt(digits[:0], int64(value), 10))
	}
	return in.small[value] - 1
}

// search finds or adds a text, for which there must be room.
func (in *interner) search(hash xxh3.Uint128, text []byte) int32 {
	slots, mask := in.slots, uint64(len(in.slots)-1)
	for i := hash.Lo; ; i++ {
		s := &slots[i&mask]
		if s.number == 0 {
			*s = slot{hash.Lo, uint32(hash.Hi), in.add(text)}
			in.hashed++
		} else if s.hash != hash.Lo || s.check != uint32(hash.Hi) {
			continue
		}
		return s.number - 1
	}
}

// reserve makes room for more texts.
func (in *interner) reserve(more int) {
	if 2*(in.hashed+more) <= len(in.slots) {
		return
	}
	old := in.slots
	// A small table grows in long strides, since moving costs more than its memory.
	in.slots = huge.Make[slot](max(2<<bits.Len(uint(in.hashed+more)), min(16*len(old), 1<<18)))
	clear(in.slots) // fresh pages that are first read and then written fault twice
	mask := uint64(len(in.slots) - 1)
	for _, s := range old {
		if s.number != 0 {
			i := s.hash
			for in.slots[i&mask].number != 0 {
				i++
			}
			in.slots[i&mask] = s
		}
	}
}
