package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/system/parallel"
)

// Sort returns names in order, and each name's place in it. Names are ordered by
// their stem, which is what comes before their last digits, and then by the value
// of those digits, so that 9 is before 10 and F9 before F10.
func Sort(names []string) (sorted []string, place []int32) {
	s := sorter{names: names}
	entries := make([]entry, len(names))
	eachEntry(entries, func(i int, e *entry) {
		name, stem := names[i], len(names[i])
		for stem > max(0, len(name)-valueDigits) && name[stem-1]-'0' <= 9 {
			stem--
		}
		*e = entry{index: int32(i), stem: int32(stem)}
	})
	s.sort(entries, make([]entry, len(entries)), 0)
	sorted, place = make([]string, len(names)), make([]int32, len(names))
	eachEntry(entries, func(i int, e *entry) { sorted[i], place[e.index] = names[e.index], int32(i) })
	return sorted, place
}

const (
	// valueDigits is the most digits that always fit in a uint64.
	valueDigits = 19
	// keyBytes of a stem make one key. Its last byte says how many there are.
	keyBytes = 7
	// Fewer entries than fewEntries are sorted faster by comparison than by radix.
	fewEntries = 48
)

// entry is a name while it is sorted.
type entry struct {
	key         uint64
	index, stem int32
}

// eachEntry calls visit for every entry, on several cores if they are many.
func eachEntry(entries []entry, visit func(i int, e *entry)) {
	const entriesPerJob = 1 << 13
	parallel.Runs(len(entries), entriesPerJob, func(start, end int) {
		for i := start; i < end; i++ {
			visit(i, &entries[i])
		}
	})
}

type sorter struct{ names []string }

// sort orders entries whose stems agree in their first depth bytes.
func (s sorter) sort(entries, scratch []entry, depth int) {
	if len(entries) < fewEntries {
		slices.SortFunc(entries, s.compare)
		return
	}
	eachEntry(entries, func(_ int, e *entry) {
		rest := s.names[e.index][depth:min(int(e.stem), depth+keyBytes)]
		key := uint64(len(rest))
		for k := range len(rest) {
			key |= uint64(rest[k]) << (8 * (keyBytes - k))
		}
		e.key = key
	})
	eachRun(entries, scratch, func(run []entry) {
		if byte(run[0].key) == keyBytes {
			s.sort(run, scratch, depth+keyBytes)
		} else {
			s.sortByValue(run, scratch)
		}
	})
}

// sortByValue orders entries of one stem.
func (s sorter) sortByValue(entries, scratch []entry) {
	eachEntry(entries, func(_ int, e *entry) { e.key = s.value(*e) })
	eachRun(entries, scratch, func(run []entry) { slices.SortFunc(run, s.compare) })
}

func (s sorter) value(e entry) (value uint64) {
	for _, digit := range []byte(s.names[e.index][e.stem:]) {
		value = 10*value + uint64(digit-'0')
	}
	return value
}

func (s sorter) compare(a, b entry) int {
	nameA, nameB := s.names[a.index], s.names[b.index]
	if c := strings.Compare(nameA[:a.stem], nameB[:b.stem]); c != 0 {
		return c
	}
	return cmp.Or(cmp.Compare(s.value(a), s.value(b)), strings.Compare(nameA, nameB))
}

// eachRun sorts entries by key, and calls tie for each run of several equal keys.
func eachRun(entries, scratch []entry, tie func(run []entry)) {
	sortByKey(entries, scratch[:len(entries)])
	for start := 0; start < len(entries); {
		end := start + 1
		for end < len(entries) && entries[end].key == entries[start].key {
			end++
		}
		if end-start > 1 {
			tie(entries[start:end])
		}
		start = end
	}
}

// sortByKey is a least-significant-digit radix sort that skips the bytes in which
// all keys agree.
func sortByKey(entries, scratch []entry) {
	if len(entries) < fewEntries {
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
		return
	}
	var varying uint64
	for _, e := range entries {
		varying |= e.key ^ entries[0].key
	}
	from, to := entries, scratch
	for shift := 0; shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var next [256]int
		for _, e := range from {
			next[byte(e.key>>shift)]++
		}
		at := 0
		for digit, count := range next {
			next[digit], at = at, at+count
		}
		for _, e := range from {
			digit := byte(e.key >> shift)
			to[next[digit]] = e
			next[digit]++
		}
		from, to = to, from
	}
	copy(entries, from)
}
