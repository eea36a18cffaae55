package netio

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tnkit/tnkit/internal/system/parallel"
)

// merge returns the names in several interners, tidied and in the order of nodes,
// and for each interner the nodes that its numbers stand for.
func merge(parts []*interner) (labels []string, numbers [][]int32) {
	hashed, values := 0, 0
	for _, part := range parts {
		numbers = append(numbers, make([]int32, part.len()))
		hashed, values = hashed+part.hashed, max(values, len(part.small))
	}
	if hashed == 0 { // small numbers are tidy, and their tables are in order
		text, ends := make([]byte, 0, len(parts[0].text)), make([]int, 0, parts[0].len())
		for value := range values {
			found := false
			for k, part := range parts {
				if value < len(part.small) && part.small[value] != 0 {
					numbers[k][part.small[value]-1], found = int32(len(ends)), true
				}
			}
			if found {
				text = strconv.AppendInt(text, int64(value), 10)
				ends = append(ends, len(text))
			}
		}
		return (&interner{text: text, ends: ends}).texts(), numbers
	}
	all, rest := new(interner), 0
	if !slices.ContainsFunc(parts[0].text, func(c byte) bool { return c <= ' ' || c >= utf8.RuneSelf }) { // tidy already
		all, rest = parts[0], 1
		for i := range numbers[0] {
			numbers[0][i] = int32(i)
		}
	}
	for k := rest; k < len(parts); k++ {
		all.numberAll(numbers[k], func(i int) []byte { return tidy(parts[k].at(int32(i))) }) // no name is blank
	}
	labels, place := sortLabels(all.texts())
	for _, number := range numbers {
		for i := range number {
			number[i] = place[number[i]]
		}
	}
	return labels, numbers
}

// sortLabels returns the texts in the order of nodes, and each text's place in it.
// Texts are ordered by what comes before their last digits, then by the value
// of those digits, so that 9 is before 10 and F9 before F10.
func sortLabels(texts []string) (labels []string, place []int32) {
	size := 0
	for _, text := range texts {
		size += len(text) + 9
	}
	s := labelSorter{texts: texts, keys: make([]byte, 0, size), starts: make([]int, 1, len(texts)+1)}
	order := make([]int32, len(texts))
	for i, text := range texts {
		end, value := len(text), uint64(0)
		for scale := uint64(1); end > max(0, len(text)-19) && text[end-1]-'0' <= 9; end, scale = end-1, 10*scale {
			value += scale * uint64(text[end-1]-'0')
		}
		s.keys = binary.BigEndian.AppendUint64(append(append(s.keys, text[:end]...), 0), value)
		s.starts, order[i] = append(s.starts, len(s.keys)), int32(i)
	}
	labels, place = make([]string, len(texts)), make([]int32, len(texts))
	s.sort(order, place, 0)
	for i, number := range order {
		place[number], labels[i] = int32(i), texts[number]
	}
	return labels, place
}

// labelSorter is a radix sort of texts by keys, and of equal keys by the texts.
type labelSorter struct {
	texts  []string
	keys   []byte // end to end
	starts []int
}

// key returns a text's key without its first bytes.
func (s *labelSorter) key(number int32, depth int) []byte {
	end := s.starts[number+1]
	return s.keys[min(end, s.starts[number]+depth):end]
}

// sort orders numbers whose keys agree in their first depth bytes.
func (s *labelSorter) sort(order, scratch []int32, depth int) {
	if len(order) < 12 || depth > 64 {
		slices.SortFunc(order, func(a, b int32) int {
			if c := bytes.Compare(s.key(a, 0), s.key(b, 0)); c != 0 {
				return c
			}
			return strings.Compare(s.texts[a], s.texts[b])
		})
		return
	}
	shared := s.key(order[0], depth)
	for i := 1; i < len(order) && len(shared) > 0; i++ {
		for key := s.key(order[i], depth); !bytes.HasPrefix(key, shared); {
			shared = shared[:min(len(key), len(shared)-1)]
		}
	}
	digit := func(number int32) int {
		if key := s.key(number, depth+len(shared)); len(key) > 0 {
			return int(key[0])
		}
		return 0
	}
	var ends [257]int32
	for _, number := range order {
		ends[digit(number)+1]++
	}
	for d := range 256 {
		ends[d+1] += ends[d]
	}
	starts := ends
	for _, number := range order {
		d := digit(number)
		scratch[ends[d]] = number
		ends[d]++
	}
	copy(order, scratch)
	bucket := func(_, d int) {
		if from, to := starts[d], starts[d+1]; to-from > 1 {
			s.sort(order[from:to], scratch[from:to], depth+len(shared)+1)
		}
	}
	if len(order) > 1<<14 {
		parallel.Each(256, bucket)
		return
	}
	for d := range 256 {
		bucket(0, d)
	}
}
