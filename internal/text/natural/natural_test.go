package natural

import (
	"cmp"
	"slices"
	"testing"
)

func TestNumbersWithinNamesAreOrderedByValue(t *testing.T) {
	names := []string{
		"",
		"01",
		"1",
		"1a",
		"2",
		"10",
		"11",
		"99999999999999999999999",
		"A",
		"x",
		"x2",
		"x2.9",
		"x2.10",
		"x10",
	}
	for i, a := range names {
		for j, b := range names {
			if got := Compare(a, b); got != cmp.Compare(i, j) {
				t.Errorf("Compare(%q, %q) = %d", a, b, got)
			}
		}
	}
	if got := Distinct([]string{"10", "2", "10", "1"}); !slices.Equal(got, []string{"1", "2", "10"}) {
		t.Errorf("Distinct gives %q", got)
	}
}
