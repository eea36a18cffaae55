package names

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/unicode/norm"
)

// ByteOrderMark stays inside files that were joined.
const ByteOrderMark = "\ufeff"

// Tidy gives a name the one form that all its look-alikes share: accents are
// joined to their letters, and no blanks surround it.
func Tidy(name string) string {
	name = strings.TrimSpace(name)
	if IsASCII(name) {
		return name
	}
	if rest := strings.TrimSpace(strings.TrimPrefix(name, ByteOrderMark)); rest != "" {
		name = rest
	}
	return norm.NFC.String(name)
}

// IsASCII reports whether a text has only ASCII characters.
func IsASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// Merge uses up several sets. It returns their names, tidied and in the order of
// [Sort], and for each set the places there of the names that it numbered.
func Merge(sets []*Set) (names []string, places [][]int32) {
	most := 0
	for _, s := range sets {
		places = append(places, make([]int32, s.Len()))
		most = max(most, s.Len())
	}
	if !slices.ContainsFunc(sets, func(s *Set) bool { return s.arenas != nil }) {
		return mergeSmall(sets, places, most), places
	}
	u := union{names: make([]string, 0, most+most/8)}
	for k, s := range sets {
		if k == 0 && !s.irregular && s.small == nil {
			u.adopt(s, places[k])
		} else {
			u.absorb(s, places[k])
		}
		*s = Set{}
	}
	u.table = Set{}
	names, place := Sort(u.names)
	for _, numbers := range places {
		for i, number := range numbers {
			numbers[i] = place[number]
		}
	}
	return names, places
}

// union numbers the tidy names of several sets. It does not copy their bytes.
type union struct {
	table Set // only its slots
	names []string
}

// adopt starts from a set whose slots have all its names, which are tidy.
func (u *union) adopt(s *Set, numbers []int32) {
	u.table.slots, u.table.filled = s.slots, s.filled
	for i := range int32(s.Len()) {
		u.names, numbers[i] = append(u.names, s.Name(i)), i
	}
}

func (u *union) absorb(s *Set, numbers []int32) {
	s.slots = nil
	var names [group]string
	var keys [group]key
	for start := 0; start < s.Len(); start += group {
		n := min(group, s.Len()-start)
		for i := range n {
			if names[i] = s.Name(int32(start + i)); s.irregular {
				names[i] = Tidy(names[i])
			}
			keys[i] = keyOf(unsafe.Slice(unsafe.StringData(names[i]), len(names[i])))
		}
		u.table.lookUp(numbers[start:], keys[:n], func(i int) int32 {
			u.names = append(u.names, names[i])
			return int32(len(u.names) - 1)
		})
	}
}

// mergeSmall is Merge for sets of small whole numbers, which are tidy and whose
// tables are in order. The largest set has the given number of names.
func mergeSmall(sets []*Set, places [][]int32, most int) (names []string) {
	values := 0
	for _, s := range sets {
		values = max(values, len(s.small))
	}
	names = make([]string, 0, most+most/8)
	text := make([]byte, 0, smallDigits*cap(names))
	for value := range values {
		found := false
		for k, s := range sets {
			if value < len(s.small) && s.small[value] != 0 {
				places[k][s.small[value]-1], found = int32(len(names)), true
			}
		}
		if start := len(text); found {
			text = strconv.AppendInt(text, int64(value), 10)
			names = append(names, unsafe.String(&text[start], len(text)-start))
		}
	}
	for _, s := range sets {
		*s = Set{}
	}
	return names
}
