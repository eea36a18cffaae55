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
				e := events.Event{From: r.Int32N(nodes), To: r.Int32N(nodes), Start: start()}
				e.End, e.Weight = e.Start+events.Time(r.IntN(2)), float64(r.IntN(3))
				rows.From, rows.To = append(rows.From, e.From), append(rows.To, e.To)
				rows.Start, rows.End = append(rows.Start, e.Start), append(rows.End, e.End)
				rows.Weight, want[i] = append(rows.Weight, e.Weight), e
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

func TestWithinKeepsAllRowsOnlyWhereTheNetworkCoversThem(t *testing.T) {
	rows := events.Rows{From: []int32{1, 0, 2}, To: []int32{0, 2, 1}, Start: []events.Time{0, 1, 2}}
	log := testutil.Must(events.New(events.Spec{Labels: temporal.Numbered(3)}, rows))
	net := testutil.Must(log.Bin("1"))
	for name, c := range map[string]struct {
		net  *temporal.Network
		from []int32
	}{
		"whole":       {net, []int32{1, 0, 2}},
		"window":      {testutil.Must(net.Window(0, 2)), []int32{1, 0}},
		"symmetrised": {testutil.Must(net.Symmetrised()), []int32{0, 0, 1}},
		"subset":      {testutil.Must(net.Subset("1", "2")), []int32{1}},
	} {
		if got := log.Within(c.net).Rows().From; !slices.Equal(got, c.from) {
			t.Errorf("%s: the sources are %v, want %v", name, got, c.from)
		}
	}
}
