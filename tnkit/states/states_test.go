package states_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/kmeans"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/states"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// drawn returns an undirected network in which each pair has a link with the given chance.
func drawn(nodes, snapshots int, chance func(t, u, v int) float64) *temporal.Network {
	random := rng.New(1, 0)
	var b temporal.Builder
	for t := range snapshots {
		for u := range nodes {
			for v := range u {
				if random.Float64() < chance(t, u, v) {
					b.Add(t, u, v, 1)
				}
			}
		}
	}
	return testutil.Must(
		b.Build(temporal.Spec{Labels: temporal.Numbered(nodes), Snapshots: snapshots, Undirected: true}),
	)
}

func either(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

func fit(t *testing.T, net *temporal.Network) *states.Result {
	return testutil.Must(states.Fit(t.Context(), net, states.Options{}))
}

func changeTimes(r *states.Result) (times []int) {
	for _, change := range r.Changes {
		times = append(times, change.Snapshot)
	}
	return times
}

func TestStatesOfManyKinds(t *testing.T) {
	starts := []int{25, 70, 85}
	state := runs(2, starts...)
	for name, chance := range map[string]func(second bool, u, v int) float64{
		"no noise": func(second bool, u, v int) float64 {
			return either(second && u%3 == v%3 || !second && u/20 == v/20, 1, 0)
		},
		"other nodes": func(second bool, u, v int) float64 {
			return either(second && v >= 20 || !second && u < 20, 0.2, 0)
		},
		"more mixing": func(second bool, u, v int) float64 {
			return either(u/10 == v/10, 0.3, either(second, 0.15, 0.01))
		},
		"a meeting": func(second bool, u, _ int) float64 { return either(second && u < 12, 0.8, 0.05) },
		"a core": func(second bool, u, v int) float64 {
			return either(second, either(v < 6, 0.4, 0.02), either(u/20 == v/20, 0.2, 0.02))
		},
	} {
		r := fit(t, drawn(40, 120, func(t, u, v int) float64 { return chance(state(t) == 1, u, v) }))
		want := make([]int, 120)
		for t := range want {
			want[t] = state(t) + 1
		}
		if !slices.Equal(r.Labels, want) || !slices.Equal(changeTimes(r), starts) || len(r.Unusual) > 0 {
			t.Errorf("%s: states %v, changes %v, unusual %v", name, r.Labels, r.Changes, r.Unusual)
		}
	}
}

func TestARepeatedBlockIsItsStatesAndNoChange(t *testing.T) {
	r := fit(t, testutil.Must(generators.PeriodicER(generators.PeriodicEROptions{Period: 6})))
	for snapshot, state := range r.Labels {
		if state != snapshot%6+1 {
			t.Fatalf("the states are %v", r.Labels)
		}
	}
	if len(r.Changes)+len(r.Unusual) > 0 {
		t.Errorf("changes %v, unusual %v", r.Changes, r.Unusual)
	}
}

func TestMorningsAreChangesOnlyWithoutTheRhythm(t *testing.T) {
	net := contacts{nodes: 60, snapshots: 400, meetings: 80, state: func(t int) int { return t % 50 / 30 }}.draw(1)
	if r := fit(t, net); len(r.Changes) > 0 || math.Round(r.Periods[0]) != 50 {
		t.Errorf("changes %v with the periods %v", changeTimes(r), r.Periods)
	}
	r := testutil.Must(states.Fit(t.Context(), net, states.Options{NoRhythm: true}))
	if got := changeTimes(r); len(got) != 15 || !slices.Equal(got[:3], []int{30, 50, 80}) {
		t.Errorf("without the rhythm the changes are %v", got)
	}
}

func TestMoreOfTheSameIsAChangeAndNoState(t *testing.T) {
	r := fit(t, drawn(40, 240, func(t, _, _ int) float64 {
		return either(t < 150, 0.05, 0.12) * (1 + 0.6*math.Sin(2*math.Pi*float64(t)/12))
	}))
	if len(r.States) != 1 || len(r.Changes) != 1 {
		t.Fatalf("%d states, changes %v", len(r.States), r.Changes)
	}
	c := r.Changes[0]
	if c.Snapshot < 148 || c.Snapshot > 152 || c.Links || !c.Activity || math.Abs(c.After/c.Before-2.4) > 0.2 {
		t.Errorf("the change is %+v", c)
	}
}

func TestUnusualSnapshots(t *testing.T) {
	r := fit(t, drawn(60, 240, func(t, u, v int) float64 {
		usual := either(u/15 == v/15, 0.2, 0.005) * (1 + 0.6*math.Sin(2*math.Pi*float64(t)/24))
		switch t {
		case 42:
			return 5 * usual // at the lowest point of the cycle, so not much above its highest
		case 102:
			return 0
		case 170:
			return 0.06
		}
		return usual
	}))
	var got []states.Unusual
	for _, odd := range r.Unusual {
		got = append(got, states.Unusual{Snapshot: odd.Snapshot, Kind: odd.Kind})
	}
	want := []states.Unusual{{42, states.Busy, 0}, {102, states.Quiet, 0}, {170, states.OtherLinks, 0}}
	if !slices.Equal(got, want) || len(r.States) != 1 || len(r.Changes) > 0 || r.Labels[102] != states.NoState {
		t.Errorf("unusual %v, %d states, changes %v", r.Unusual, len(r.States), r.Changes)
	}
}

func TestASchoolHasLessonsAndBreaks(t *testing.T) {
	path := testutil.Data(t, "sociopatterns/HighSchool2013_proximity_net.csv.gz")
	opts := netio.Options{
		Columns: "time,source,target", Undirected: true,
		Nodes: testutil.Data(t, "sociopatterns/HighSchool2013_metadata.txt"), NodeColumns: "id,class,gender",
	}
	for _, opts.Bin = range []string{"10m", "20m", "1h"} {
		net, _, err := netio.Load(t.Context(), path, opts)
		r := fit(t, testutil.Must(net, err))
		mixes := testutil.Must(r.Mixes("class"))
		// The record opens in a break, and narrow bins also tell lunch from the other breaks.
		lessons := slices.IndexFunc(mixes, func(m states.Mix) bool { return m.Inside > 0.9 })
		if lessons < 1 || lessons != len(mixes)-1 || lessons > 2 || mixes[lessons].Inside < 0.98 || len(r.Changes) > 0 {
			t.Errorf("bins of %s: states %+v, changes %v", opts.Bin, mixes, r.Changes)
		}
	}
}

func TestAnOfficeHasALunchHour(t *testing.T) {
	path := testutil.Data(t, "sociopatterns/workplace_InVS15_tij.dat.gz")
	opts := netio.Options{Columns: "time,source,target", Bin: "1h", Undirected: true}
	net, _, err := netio.Load(t.Context(), path, opts)
	r, atLunch, others := fit(t, testutil.Must(net, err)), 0, 0
	for snapshot, state := range r.Labels {
		if hour := int(net.Axis().Value(snapshot)) % 24; state == 2 && (hour == 12 || hour == 13) {
			atLunch++
		} else if state == 2 {
			others++
		}
	}
	if len(r.States) != 2 || atLunch < 16 || others > 4 { // ten working days have twenty such hours
		t.Errorf("%d states, the second with %d lunch hours and %d others", len(r.States), atLunch, others)
	}
}

func TestMeansAndContrasts(t *testing.T) {
	var b temporal.Builder
	for t := range 6 {
		b.Add(t, 0, 1, 4)
		b.Add(t, 2, 3+t%2, float64(9+t/2))
	}
	net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(5), Snapshots: 7}))
	r := testutil.Must(states.Fit(t.Context(), net, states.Options{States: 2}))
	want := []states.Contrast{{temporal.Link{From: 2, To: 4}, states.Usage{Present: 1, Weight: 10}, states.Usage{}}}
	if got := testutil.Must(r.Contrasts(2, 5)); !slices.Equal(got, want) {
		t.Errorf("the contrasts are %v", got)
	}
	mean := testutil.Must(r.Mean(1))
	testutil.Close(t, "mean", []float64{mean.At(0, 1), mean.At(2, 3), mean.At(2, 4)}, []float64{4, 10, 0}, 1e-12)
	if mix := testutil.Must(r.Mixes(""))[1]; mix != (states.Mix{Leading: "4", Share: 0.25}) {
		t.Errorf("the mix is %+v", mix)
	}
	if !slices.Equal(r.Labels, []int{1, 2, 1, 2, 1, 2, states.NoState}) || r.States[0].Visits != 3 {
		t.Errorf("labels %v, states %v", r.Labels, r.States)
	}
}

func TestNeitherWorkersNorUnitsMatter(t *testing.T) {
	net := planted[1].model.draw(1)
	want := fit(t, net)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if got := fit(t, net); !reflect.DeepEqual(got, want) {
		t.Error("one worker gives another result")
	}
	for _, unit := range []float64{1e-200, -1e200} {
		var b temporal.Builder
		for t := range net.Len() {
			for link, weight := range net.Snapshot(t).Edges() {
				b.Add(t, int(link.From), int(link.To), unit*weight)
			}
		}
		got := fit(t, testutil.Must(b.Build(net.Spec())))
		if kmeans.AdjustedRand(got.Labels, want.Labels) < 1 || !slices.Equal(changeTimes(got), changeTimes(want)) {
			t.Errorf("weights times %g give the changes %v", unit, changeTimes(got))
		}
	}
}

func TestTinyNetworksGiveAnAnswer(t *testing.T) {
	for nodes := 2; nodes < 9; nodes += 2 {
		for _, snapshots := range []int{1, 2, 3, 7, 12, 60} {
			for _, chance := range []float64{0.02, 0.5, 1} {
				net := drawn(nodes, snapshots, func(t, u, _ int) float64 { return either(t == 0 && u == 1, 1, chance) })
				if r := fit(t, net); len(r.States) != 1 || len(r.Changes) > 0 {
					t.Errorf("%v at chance %g: states %v, changes %v", net, chance, r.Labels, r.Changes)
				}
			}
		}
	}
}

func TestErrorsSayWhatIsNeeded(t *testing.T) {
	good := stationary[1].draw(0)
	for _, c := range []struct {
		want string
		net  *temporal.Network
		opts states.Options
	}{
		{"needs a network", nil, states.Options{}},
		{"no links", drawn(3, 3, func(_, _, _ int) float64 { return 0 }), states.Options{}},
		{"1 to 12, not 13", good, states.Options{States: 13}},
		{"2 to 20 hours, not 24", good, states.Options{Periods: []float64{24}}},
		{"not both", good, states.Options{Periods: []float64{4}, NoRhythm: true}},
	} {
		if _, err := states.Fit(t.Context(), c.net, c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("error %v, want one about %q", err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := states.Fit(ctx, good, states.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
	t.Setenv("TNKIT_MEMORY_GB", "1e-5")
	if _, err := states.Fit(t.Context(), good, states.Options{}); !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("over the memory limit: %v", err)
	}
}

func TestFaintStatesThatLastShowInRuns(t *testing.T) {
	r := fit(t, drawn(50, 200, func(t, u, v int) float64 {
		return either(t < 121 && u%2 == v%2 || t >= 121 && u/25 == v/25, 0.15, 0.08)
	}))
	if len(r.States) != 2 || len(r.Changes) != 1 || math.Abs(float64(r.Changes[0].Snapshot-121)) > 2 {
		t.Errorf("states %v, changes %v, doubts %q", r.States, r.Changes, r.Doubts)
	}
}

func TestChangesInUnderTwoDaysAreDoubted(t *testing.T) {
	for snapshots, want := range map[int]bool{40: true, 60: false} {
		net := contacts{nodes: 60, snapshots: snapshots, meetings: 150, state: runs(2, 20)}.draw(1)
		r := testutil.Must(states.Fit(t.Context(), net, states.Options{}))
		if len(r.Changes) != 1 || r.Doubted("under_two_days") != want {
			t.Errorf("%d hours: changes %v, doubts %q", snapshots, r.Changes, r.Doubts)
		}
	}
}
