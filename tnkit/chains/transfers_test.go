package chains_test

import (
	"slices"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/netio"
)

func transfers(t testing.TB) *events.Log {
	path := testutil.Data(t, "livestock/epicontacttrace_transfers.csv.gz")
	record := testutil.Must(netio.LoadRecord(t.Context(), []string{path}, netio.Options{}))
	return testutil.Must(record.Events(t.Context()))
}

// The figures are those of the results that EpiContactTrace ships.
func TestTheTransfersGiveEpiContactTracesFigures(t *testing.T) {
	log, window := transfers(t), chains.Options{Start: "2005-08-02", End: "2005-11-01"}
	r := testutil.Must(chains.Fit(t.Context(), log, window))
	sum := func(counts []int) (total int) {
		for _, count := range counts {
			total += count
		}
		return total
	}
	i := testutil.Must(log.Find("584"))[0]
	window.Strict = true
	got := []int{
		len(r.InChain), sum(r.InDegree), sum(r.OutDegree), sum(r.InChain), sum(r.OutChain),
		slices.Max(r.InChain), slices.Max(r.OutChain), r.InDegree[i], r.OutDegree[i], r.InChain[i], r.OutChain[i],
		testutil.Must(chains.Fit(t.Context(), log, window)).Pairs,
	}
	if want := []int{11904, 13799, 13799, 28441, 28441, 595, 103, 8, 1, 325, 2, 24038}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkTransfers(b *testing.B) {
	log := transfers(b)
	for b.Loop() {
		testutil.Must(chains.Fit(b.Context(), log, chains.Options{Strict: true}))
	}
}
