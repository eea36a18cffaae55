package states_test

import (
	"slices"
	"testing"

	"github.com/tnkit/tnkit/internal/numerics/kmeans"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/states"
)

// falseFindings counts the trials with more than one state, with a change, with
// either, and with an unusual snapshot.
func falseFindings(t testing.TB, m model, trials int) (split, changed, either, unusual int) {
	count := func(counter *int, found bool) {
		if found {
			*counter++
		}
	}
	for seed := range uint64(trials) {
		r := testutil.Must(states.Fit(t.Context(), m.draw(seed), states.Options{}))
		count(&split, len(r.States) > 1)
		count(&changed, len(r.Changes) > 0)
		count(&either, len(r.States) > 1 || len(r.Changes) > 0)
		count(&unusual, len(r.Unusual) > 0)
	}
	return split, changed, either, unusual
}

// recoveries counts the trials with an adjusted Rand index over 0.9, and those in which
// the changes are the planted ones, each within two snapshots.
func recoveries(t testing.TB, c contacts, changes []int, trials int) (grouped, located int) {
	for seed := range uint64(trials) {
		r := testutil.Must(states.Fit(t.Context(), c.draw(seed), states.Options{}))
		var got, want []int
		for snapshot, state := range r.Labels {
			if state != states.NoState {
				got, want = append(got, state), append(want, c.state(snapshot))
			}
		}
		if kmeans.AdjustedRand(got, want) > 0.9 {
			grouped++
		}
		near := func(c states.Change, t int) bool { return max(c.Snapshot-t, t-c.Snapshot) <= 2 }
		if slices.EqualFunc(r.Changes, changes, near) {
			located++
		}
	}
	return grouped, located
}

func TestStationaryNetworksHaveOneStateAndNoChange(t *testing.T) {
	const trials = 10
	wrong := 0
	for _, m := range stationary {
		_, _, either, unusual := falseFindings(t, m, trials)
		if wrong += either; either > 2 || unusual > 4 {
			t.Errorf("%s: of %d trials, %d have states or changes and %d an unusual snapshot",
				m.name, trials, either, unusual)
		}
	}
	if all := trials * len(stationary); 20*wrong > all {
		t.Errorf("%d of %d trials have states or changes", wrong, all)
	}
}

func TestPlantedStatesAndChangesAreRecovered(t *testing.T) {
	const trials = 10
	for _, p := range planted {
		if grouped, located := recoveries(t, p.model, p.changes, trials); min(grouped, located) < trials-1 {
			t.Errorf("%s: of %d trials, %d have the states and %d the changes", p.name, trials, grouped, located)
		}
	}
}

// BenchmarkErrorRates reports the shares, in percent, of as many trials as -benchtime asks for:
//
//	go test ./tnkit/states -run none -bench ErrorRates -benchtime 200x
func BenchmarkErrorRates(b *testing.B) {
	report := func(b *testing.B, count int, unit string) { b.ReportMetric(100*float64(count)/float64(b.N), unit) }
	for _, m := range stationary {
		b.Run("stationary/"+m.name, func(b *testing.B) {
			split, changed, either, unusual := falseFindings(b, m, b.N)
			report(b, split, "%split")
			report(b, changed, "%changed")
			report(b, either, "%either")
			report(b, unusual, "%unusual")
		})
	}
	for _, p := range planted {
		b.Run("planted/"+p.name, func(b *testing.B) {
			grouped, located := recoveries(b, p.model, p.changes, b.N)
			report(b, grouped, "%grouped")
			report(b, located, "%located")
		})
	}
}
