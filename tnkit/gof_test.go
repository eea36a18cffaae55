package tnkit_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func TestGOFViewsShowTheTest(t *testing.T) {
	written := func(f display.Figure, format string) string {
		var b strings.Builder
		if err := f.Write(&b, format); err != nil {
			t.Fatal(err)
		}
		return b.String()
	}
	observed := testutil.Must(generators.Persistence(generators.PersistenceOptions{Seed: 1}))
	distinct := gof.Statistic{Name: "distinct <links>",
		Measure: func(_ context.Context, net *temporal.Network) ([]gof.Curve, error) {
			return []gof.Curve{{Values: []float64{float64(len(net.Links()))}}}, nil
		}}
	fit := testutil.Must(tnkit.GOF(observed, generators.PersistenceOptions{Persistence: new(0.1)}.Draw,
		tnkit.GOFOptions{
			Replicates: 39, Name: "fickle", Statistics: []gof.Statistic{gof.Turnover(tnkit.TurnoverOptions{}),
				distinct},
		}))
	for what, c := range map[string]struct {
		text  string
		wants []string
	}{
		"card": {fit.Card().String(), []string{"fickle", "  rejected at the 5% level", "0.025",
			"9 of 10 points and the average"}},
		"envelope": {written(fit.Envelope("Link persistence"), "svg"),
			[]string{"Link persistence", "Global 95%", "Outside", "Time (days)"}},
		"number": {written(fit.Envelope("distinct <links>"), "svg"), []string{"Distinct &lt;links&gt;"}},
		"curves": {written(fit.Curves(), "csv"), []string{fmt.Sprintf("\nlinks,10,%d,", observed.EdgeCounts()[9]),
			fmt.Sprintf("\ndistinct <links>,0,%d,", len(observed.Links()))}},
		"no curve": {fmt.Sprint(fit.Envelope("lynx").Err()), []string{`no curve "lynx"`, `"link novelty"`}},
	} {
		for _, want := range c.wants {
			if !strings.Contains(c.text, want) {
				t.Errorf("the %s lacks %q:\n%.1500s", what, want, c.text)
			}
		}
	}
}

func ExampleGOF() {
	observed := tnkit.Must(generators.Persistence(generators.PersistenceOptions{Seed: 1}))
	wrong := generators.PersistenceOptions{Persistence: new(0.4)}
	fit := tnkit.Must(tnkit.GOF(observed, wrong.Draw, tnkit.GOFOptions{Replicates: 39}))
	fmt.Println(fit.P, fit.Rejected)
	// Output: 0.025 true
}

func ExampleMergeGOF() {
	folder := tnkit.Must(os.MkdirTemp("", "shards"))
	defer func() { tnkit.Check(os.RemoveAll(folder)) }()

	observed := tnkit.Must(generators.Persistence(generators.PersistenceOptions{Seed: 1}))
	for shard := 1; shard <= 3; shard++ {
		tnkit.Must(tnkit.GOFShard(observed, gof.Shuffle(observed), tnkit.GOFOptions{Replicates: 99}, shard, 3, folder))
	}
	fit := tnkit.Must(tnkit.MergeGOF(folder))
	fmt.Println(fit.Replicates, fit.Rejected)
	// Output: 99 true
}
