package netio

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"strconv"

	"github.com/tnkit/tnkit/internal/delimited"
)

// interner numbers distinct texts. Its zero value is ready to use.
//
// With many texts, nearly all the time of a look-up is a cache miss. So texts
// can be handed in for a ticket and the tickets redeemed many at a time, which
// lets the processor overlap the misses.
type interner struct {
	// small holds the numbers, plus 1, of the texts that are small whole numbers
	// in their plain spelling, as most ids are. The other texts are in slots, an
	// open hash table that is at most half full.
	small  []int32
	slots  []slot
	hashed int

	text []byte // all texts, end to end
	ends []int

	// A ticket is a place in the queue, or ^value for a small number.
	queue []request
}

// key is a text itself, with its length, if it has at most 15 bytes. Otherwise
// it is the text's hash and 0.
type key struct{ a, b uint64 }

type slot struct {
	key    key
	number int32 // plus 1
}

type request struct {
	key    key
	text   []byte
	number int32
}

const smallLimit = 1 << 21

var (
	seed = maphash.MakeSeed()
	salt = maphash.String(seed, "") // keeps the places of keys from being foreseen
)

func keyOf(text []byte) key {
	switch n := len(text); {
	case n > 15:
		return key{maphash.Bytes(seed, text), 0}
	case n >= 8: // the two words overlap, which makes room for the length
		return key{binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[n-8:])&^0xff | uint64(n)}
	case n >= 4:
		return key{uint64(binary.LittleEndian.Uint32(text))<<32 | uint64(binary.LittleEndian.Uint32(text[n-4:])), uint64(n)}
	default:
		return key{uint64(text[0])<<16 | uint64(text[n/2])<<8 | uint64(text[n-1]), uint64(n)}
	}
}

// smallValue reads a small whole number in its plain spelling.
func smallValue(text []byte) (int32, bool) {
	if cap(text) < 8 {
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
	return in.search(keyOf(text), text)
}

// ticket stands for the number of a text, which must stay as it is until redeem.
func (in *interner) ticket(text []byte) int32 {
	if value, ok := smallValue(text); ok {
		return ^value
	}
	in.queue = append(in.queue, request{key: keyOf(text), text: text})
	return int32(len(in.queue) - 1)
}

// redeem replaces tickets by numbers. Tickets that it is not given become void.
func (in *interner) redeem(lists ...[]int32) {
	for batch := range slices.Chunk(in.queue, 32) {
		for i := 0; i < len(batch) && in.hashed > 0; i++ {
			batch[i].number = in.slots[in.home(batch[i].key)].number // only to fetch the slot
		}
		for i := range batch {
			batch[i].number = in.search(batch[i].key, batch[i].text)
		}
	}
	for _, tickets := range lists {
		for i, ticket := range tickets {
			if ticket >= 0 {
				tickets[i] = in.queue[ticket].number
			} else if int(^ticket) < len(in.small) && in.small[^ticket] != 0 {
				tickets[i] = in.small[^ticket] - 1
			} else {
				tickets[i] = in.numberOfSmall(^ticket)
			}
		}
	}
	in.queue = in.queue[:0]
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

func (in *interner) search(k key, text []byte) int32 {
	if 2*in.hashed >= len(in.slots) {
		in.grow()
	}
	for i := in.home(k); ; i = (i + 1) & (len(in.slots) - 1) {
		s := &in.slots[i]
		if s.number == 0 {
			*s = slot{k, in.add(text)}
			in.hashed++
		} else if s.key.a != k.a || s.key.b != k.b || k.b == 0 && !bytes.Equal(in.at(s.number-1), text) {
			continue
		}
		return s.number - 1
	}
}

func (in *interner) home(k key) int {
	high, low := bits.Mul64(k.a^salt, k.b^0x9e3779b97f4a7c15)
	return int((high ^ low) * 0xd6e8feb86659fd93 >> 32 & uint64(len(in.slots)-1))
}

func (in *interner) grow() {
	old := in.slots
	in.slots = make([]slot, max(64, 2*len(old)))
	for _, s := range old {
		if s.number != 0 {
			i := in.home(s.key)
			for in.slots[i].number != 0 {
				i = (i + 1) & (len(in.slots) - 1)
			}
			in.slots[i] = s
		}
	}
}
