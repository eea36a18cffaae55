package events

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func TestDistinctRowsAreThoseThatRepeatNone(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for count := range 60 {
		var rows Rows
		for range count {
			start := Time(r.IntN(3) - 1)
			rows.From, rows.To = append(rows.From, r.Int32N(2)), append(rows.To, r.Int32N(2))
			rows.Start, rows.End = append(rows.Start, start), append(rows.End, start+Time(r.IntN(1+count%2)))
		}
		log := testutil.Must(New(Spec{Labels: temporal.Numbered(2)}, rows))
		want := []int32{}
		for i := range count {
			if !log.Repeats(i) {
				want = append(want, int32(i))
			}
		}
		if got := log.Distinct(); !slices.Equal(got, want) {
			t.Fatalf("of %d rows, %v are distinct, want %v", count, got, want)
		}
	}
}
