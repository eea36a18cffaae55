package phrase

import (
	"strings"
	"testing"
)

func TestAListCountsWhatItLeavesOut(t *testing.T) {
	for items, want := range map[string]string{
		"":        "",
		"a":       `"a"`,
		"a b c":   `"a", "b", "c"`,
		"a b c d": `"a", "b" and 2 more`,
	} {
		if got := List("%q", strings.Fields(items), 2); got != want {
			t.Errorf("the list of %q is %s, want %s", items, got, want)
		}
	}
}

func TestOnlyTheFirstLetterIsCapitalised(t *testing.T) {
	for text, want := range map[string]string{"": "", "één dag": "Één dag", "3 days": "3 days"} {
		if got := Capitalised(text); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}
