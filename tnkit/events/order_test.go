package events_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func TestALogHasTheOrderOfAComparisonSort(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for name, start := range map[string]func() events.Time{
		"one time":    func() events.Time { return 7 },
		"days":        func() events.Time { return events.Time(86400 * r.IntN(9)) },
		"seconds":     func() events.Time { return events.Time(r.IntN(1e6) - 5e5) },
		"every scale": func() events.Time { return events.Time(r.Int64() >> r.IntN(63) * (2*r.Int64N(2) - 1) / 2) },
	} {
		for _, nodes := range []int32{2, 300} {
			var rows events.Rows
			want := make([]events.Event, 40_000)
			for i := range want {
				e := events.Event{From: r.Int32N(nodes), To: r.Int32N(nodes), Start: start(), Weight: float64(r.IntN(3))}
				e.End = e.Start + events.Time(r.IntN(2))
				rows.From, rows.To, rows.Weight = append(rows.From, e.From), append(rows.To, e.To), append(rows.Weight, e.Weight)
				rows.Start, rows.End, want[i] = append(rows.Start, e.Start), append(rows.End, e.End), e
			}
			slices.SortFunc(want, func(a, b events.Event) int {
				return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To),
					cmp.Compare(a.End, b.End), cmp.Compare(a.Weight, b.Weight))
			})
			log := testutil.Must(events.New(events.Spec{Labels: temporal.Numbered(int(nodes))}, rows))
			for i, e := range want {
				if log.At(i) != e {
					t.Fatalf("%s among %d nodes: row %d is %v, want %v", name, nodes, i, log.At(i), e)
				}
			}
		}
	}
}
