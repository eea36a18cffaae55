package netio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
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
	var all interner
	for k, part := range parts {
		for i := range numbers[k] {
			numbers[k][i] = all.number(tidy(part.at(int32(i))))
		}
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
	labels, place = make([]string, 0, len(texts)), make([]int32, len(texts))
	type entry struct {
		stem   string
		value  uint64
		number int32
	}
	entries := make([]entry, len(texts))
	for i := range entries {
		whole, e := texts[i], entry{number: int32(i)}
		end := len(whole)
		for scale := uint64(1); end > max(0, len(whole)-19) && whole[end-1]-'0' <= 9; end, scale = end-1, 10*scale {
			e.value += scale * uint64(whole[end-1]-'0')
		}
		e.stem = whole[:end]
		entries[i] = e
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if order := strings.Compare(a.stem, b.stem); order != 0 {
			return order
		} else if a.value != b.value {
			return cmp.Compare(a.value, b.value)
		}
		return strings.Compare(texts[a.number], texts[b.number])
	})
	for _, e := range entries {
		place[e.number], labels = int32(len(labels)), append(labels, texts[e.number])
	}
	return labels, place
}
