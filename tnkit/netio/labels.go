package netio

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
)

// interner numbers distinct texts in the order in which it meets them. Its zero
// value is ready to use.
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

// slot holds a text's number plus 1 and its key: the text itself if it is at
// most shortText bytes long, and otherwise its hash.
type slot struct {
	key    [2]uint64
	number int32
}

const (
	smallDigits = 7
	shortText   = 15
)

var seed = maphash.MakeSeed()

func (in *interner) len() int { return len(in.ends) }

func (in *interner) at(i int32) []byte {
	if i == 0 {
		return in.text[:in.ends[0]]
	}
	return in.text[in.ends[i-1]:in.ends[i]]
}

func (in *interner) add(text []byte) int32 {
	in.text = append(in.text, text...)
	in.ends = append(in.ends, len(in.text))
	return int32(len(in.ends))
}

// number returns the number of a text, which is not empty.
func (in *interner) number(text []byte) int32 {
	if len(text) > smallDigits || text[0] == '0' && len(text) > 1 {
		return in.search(text)
	}
	value := 0
	for _, c := range text {
		if c-'0' > 9 {
			return in.search(text)
		}
		value = 10*value + int(c-'0')
	}
	if value >= len(in.small) {
		if value >= 1<<21 {
			return in.search(text)
		}
		in.small = append(in.small, make([]int32, 1<<bits.Len(uint(value))-len(in.small))...)
	}
	if in.small[value] == 0 {
		in.small[value] = in.add(text)
	}
	return in.small[value] - 1
}

func (in *interner) search(text []byte) int32 {
	var key [2]uint64
	switch n := len(text); {
	case n > shortText:
		key = [2]uint64{maphash.Bytes(seed, text), 0}
	case n >= 8: // the two words overlap, and the shift makes room for the length
		key = [2]uint64{binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[n-8:])&^0xff | uint64(n)}
	case n >= 4:
		key = [2]uint64{uint64(binary.LittleEndian.Uint32(text))<<32 | uint64(binary.LittleEndian.Uint32(text[n-4:])), uint64(n)}
	default:
		key = [2]uint64{uint64(text[0])<<16 | uint64(text[n/2])<<8 | uint64(text[n-1]), uint64(n)}
	}
	if 2*in.hashed >= len(in.slots) {
		in.grow()
	}
	for i := in.home(key); ; i = (i + 1) & (len(in.slots) - 1) {
		s := &in.slots[i]
		if s.number == 0 {
			*s = slot{key, in.add(text)}
			in.hashed++
		} else if s.key != key || key[1] == 0 && !bytes.Equal(in.at(s.number-1), text) {
			continue
		}
		return s.number - 1
	}
}

// salt keeps the places of keys from being foreseen.
var salt = maphash.String(seed, "")

func (in *interner) home(key [2]uint64) int {
	high, low := bits.Mul64(key[0]^salt, key[1]^0x9e3779b97f4a7c15)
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

// sorted returns the texts in the order of nodes, and each text's place in it.
// Texts are ordered by what comes before their last digits, then by the value
// of those digits, so that 9 is before 10 and F9 before F10.
func (in *interner) sorted() (labels []string, place []int32) {
	type entry struct {
		stem   string
		value  uint64
		number int32
	}
	all, start := string(in.text), 0
	texts, entries := make([]string, in.len()), make([]entry, in.len())
	for i, end := range in.ends {
		text, e := all[start:end], entry{number: int32(i)}
		e.stem = text[:max(len(strings.TrimRight(text, "0123456789")), len(text)-19)]
		for _, c := range []byte(text[len(e.stem):]) {
			e.value = 10*e.value + uint64(c-'0')
		}
		texts[i], entries[i], start = text, e, end
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.stem != b.stem {
			return strings.Compare(a.stem, b.stem)
		} else if a.value != b.value {
			return cmp.Compare(a.value, b.value)
		}
		return strings.Compare(texts[a.number], texts[b.number])
	})
	labels, place = make([]string, len(entries)), make([]int32, len(entries))
	for i, e := range entries {
		labels[i], place[e.number] = texts[e.number], int32(i)
	}
	return labels, place
}
