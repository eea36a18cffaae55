package doubt

import (
	"slices"
	"testing"
)

func TestInheritedDoubtsComeFirstAndOnce(t *testing.T) {
	var load Cautions
	Add(&load, "gap", "A gap of %d%%.", 40)
	var result struct{ Cautions }
	Add(&result, "short", "Few snapshots.")
	Inherit(&result, load)
	Inherit(&result, load)
	if want := []string{"A gap of 40%.", "Few snapshots."}; !slices.Equal(result.Doubts, want) {
		t.Errorf("sentences %q, want %q", result.Doubts, want)
	}
	if !slices.Equal(result.DoubtCodes, []string{"gap", "short"}) || !result.Doubted("gap") || load.Doubted("short") {
		t.Errorf("codes %q of the result and %q of the load", result.DoubtCodes, load.DoubtCodes)
	}
}

func TestCopiesDoNotShareLaterDoubts(t *testing.T) {
	var first Cautions
	for _, code := range []string{"a", "b", "c"} {
		Add(&first, code, "%s", code)
	}
	second := first
	Add(&first, "d", "d")
	Add(&second, "e", "e")
	if first.Doubts[3] != "d" || second.Doubts[3] != "e" {
		t.Errorf("the copies have %q and %q", first.Doubts, second.Doubts)
	}
}
