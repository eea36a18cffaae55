package names

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/text/table"
)

// someNames returns distinct names of all lengths, many of which share a start.
func someNames(count int) []string {
	random, texts := rng.New(4, 0), map[string]bool{}
	for range count {
		stems := []string{
			"",
			"F",
			"F-",
			"F\x00",
			"é",
			"7 bytes",
			strings.Repeat("long ", 20),
			string(rune('a' + random.IntN(26))),
		}
		stem := stems[random.IntN(len(stems))]
		texts[fmt.Sprintf("%s%0*d", stem, random.IntN(20), random.Int64N(1<<random.IntN(40)))] = true
		texts[stem+"x"] = true
	}
	return slices.Collect(maps.Keys(texts))
}

func TestSortAgreesWithAComparison(t *testing.T) {
	given := someNames(30_000)
	want := slices.SortedFunc(slices.Values(given), func(a, b string) int {
		stemA, stemB := strings.TrimRight(a, "0123456789"), strings.TrimRight(b, "0123456789")
		valueA, _ := strconv.Atoi(a[len(stemA):])
		valueB, _ := strconv.Atoi(b[len(stemB):])
		return cmp.Or(cmp.Compare(stemA, stemB), cmp.Compare(valueA, valueB), cmp.Compare(a, b))
	})
	if got, place := Sort(given); !slices.Equal(got, want) || got[place[7]] != given[7] {
		t.Error("the orders differ")
	}
}

// A name is one node whether it comes alone, in a column of text or as an integer.
func TestEveryWayInGivesOneNumber(t *testing.T) {
	given := append(someNames(5000), "-5", "9223372036854775807")
	var column table.Column
	var integers []int64
	var asIntegers []string
	for _, name := range given {
		column.Append([]byte(name))
		if n, err := strconv.ParseInt(name, 10, 64); err == nil && strconv.FormatInt(n, 10) == name {
			integers, asIntegers = append(integers, n), append(asIntegers, name)
		}
	}
	var first, second Set
	whole, texts, single := make([]int32, len(integers)), make([]int32, len(given)), make([]int32, len(given))
	first.Integers(whole, integers)
	first.Texts(texts, column.Bytes, column.Spans)
	for i, name := range given {
		single[i] = second.Number([]byte(" " + name))
	}
	merged, places := Merge([]*Set{&first, &second})
	if len(merged) != len(given) {
		t.Fatalf("%d names became %d", len(given), len(merged))
	}
	for i, name := range given {
		if a, b := merged[places[0][texts[i]]], merged[places[1][single[i]]]; a != name || b != name {
			t.Fatalf("%q became %q and %q", name, a, b)
		}
	}
	for i, name := range asIntegers {
		if got := merged[places[0][whole[i]]]; got != name {
			t.Fatalf("%s became %s", name, got)
		}
	}
}
