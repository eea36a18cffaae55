package names

import (
	"slices"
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
	for _, s := range sets {
		places = append(places, make([]int32, len(s.names)))
	}
	if !slices.ContainsFunc(sets, func(s *Set) bool { return s.hashed > 0 }) {
		return mergeSmall(sets, places), places
	}
	all := new(Set)
	for k, s := range sets {
		untidy := func(name string) bool { return len(Tidy(name)) != len(name) || !IsASCII(name) }
		if k == 0 && !s.integers && !slices.ContainsFunc(s.names, untidy) {
			*all = *s
			for i := range places[0] {
				places[0][i] = int32(i)
			}
		} else {
			s.slots = nil
			all.absorb(s.names, places[k])
		}
		*s = Set{}
	}
	unsorted := all.names
	*all = Set{}
	names, place := Sort(unsorted)
	for _, numbers := range places {
		for i, number := range numbers {
			numbers[i] = place[number]
		}
	}
	return names, places
}

// absorb numbers the tidy forms of some names, and keeps new ones without a copy.
func (s *Set) absorb(names []string, numbers []int32) {
	s.names = slices.Grow(s.names, len(names))
	for i, name := range names {
		name = Tidy(name)
		text := unsafe.Slice(unsafe.StringData(name), len(name))
		if len(name) <= smallDigits {
			numbers[i] = s.Number(text)
			continue
		}
		s.reserve(1)
		at := s.find(keyOf(text))
		if at.number == 0 {
			s.names = append(s.names, name)
			at.number = int32(len(s.names))
		}
		numbers[i] = at.number - 1
	}
}

// mergeSmall is Merge for sets of small whole numbers, which are tidy and whose
// tables are in order.
func mergeSmall(sets []*Set, places [][]int32) (names []string) {
	values, most := 0, 0
	for _, s := range sets {
		values, most = max(values, len(s.small)), max(most, len(s.names))
	}
	names = make([]string, 0, most+most/8)
	for value := range values {
		name := ""
		for k, s := range sets {
			if value < len(s.small) && s.small[value] != 0 {
				number := s.small[value] - 1
				places[k][number], name = int32(len(names)), s.names[number]
			}
		}
		if name != "" {
			names = append(names, name)
		}
	}
	for _, s := range sets {
		*s = Set{}
	}
	return names
}
