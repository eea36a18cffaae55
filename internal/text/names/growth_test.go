package names

import (
	"fmt"
	"testing"
)

func TestGrowthForetellsALargeTablesDoubling(t *testing.T) {
	const large, slotBytes = 1 << 18, 16
	var s Set
	doubled := 0
	for i := range 2 * large {
		before, foretold := len(s.slots), s.Growth(1)
		s.Number(fmt.Appendf(nil, "n%d", i))
		want := 0
		if len(s.slots) != before {
			want = slotBytes * len(s.slots)
		}
		if before >= large && foretold != want {
			t.Fatalf("name %d took %d bytes, and %d were foretold", i, want, foretold)
		} else if before >= large && want > 0 {
			doubled++
		}
	}
	if doubled == 0 {
		t.Error("the table never doubled")
	}
}
