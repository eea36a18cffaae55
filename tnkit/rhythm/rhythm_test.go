package rhythm_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/rhythm"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func fit(t *testing.T, net *temporal.Network) *rhythm.Result {
	t.Helper()
	r, err := rhythm.Fit(t.Context(), net, rhythm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// wantPeriods checks that the network has these periods, in ascending order, and no other.
func wantPeriods(t *testing.T, what any, net *temporal.Network, tolerance float64, want ...float64) {
	t.Helper()
	got := slices.Sorted(slices.Values(fit(t, net).Periods()))
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a/b-1) <= tolerance }) {
		t.Errorf("%+v: periods %v, want %v", what, got, want)
	}
}

func wave(t int, period, phase float64) float64 { return math.Cos(2*math.Pi*float64(t)/period + phase) }

func TestThePapersModelsKeepTheirPeriods(t *testing.T) {
	for seed := range uint64(3) {
		for _, c := range [][2]int{{2, 20}, {3, 30}, {5, 50}, {7, 24}, {10, 100}, {20, 200}, {20, 30}, {60, 1300}} {
			opts := generators.PeriodicEROptions{Period: c[0], Snapshots: c[1], Seed: seed}
			wantPeriods(t, opts, testutil.Must(generators.PeriodicER(opts)), 1e-12, float64(c[0]))
		}
		for _, c := range []struct{ periods, want []float64 }{
			{[]float64{20, 10}, []float64{20}}, {[]float64{6, 4}, []float64{4, 6}},
			{[]float64{12, 10}, []float64{10, 12}},
			{[]float64{10, 10 * math.Sqrt2}, []float64{10, 10 * math.Sqrt2}}, {[]float64{7.3}, []float64{7.3}},
		} {
			for noise, tolerance := range map[float64]float64{0: 1e-6, 0.5: 2e-3} {
				for _, spread := range []float64{1, 2 * math.Pi} {
					opts := generators.SinusoidsOptions{Nodes: 20, Periods: c.periods, Noise: &noise, Spread: &spread,
						Seed: seed}
					wantPeriods(t, fmt.Sprint(c.periods, noise, spread), testutil.Must(generators.Sinusoids(opts)),
						tolerance, c.want...)
				}
			}
		}
		for _, c := range []struct {
			cycles []int
			want   []float64
		}{
			{[]int{10}, []float64{10}}, {[]int{7, 3}, []float64{3, 7}}, {[]int{6, 4}, []float64{4, 6}},
			{[]int{5, 5}, []float64{5}},
		} {
			opts := generators.PermutationOptions{Cycles: c.cycles, Seed: seed}
			wantPeriods(t, opts, testutil.Must(generators.Permutation(opts)), 1e-12, c.want...)
		}
		wantPeriods(t, "Figure 5", testutil.Must(generators.NoisySinusoid(generators.NoisySinusoidOptions{Seed: seed})),
			1e-3, 10)
	}
}

func TestSignedWeightsDoNotHideARhythmInTheNumberOfLinks(t *testing.T) {
	random := rng.New(1, 0)
	ratings := star(2000, 240, hours, func(t, _ int) float64 {
		if random.Float64() > 0.01*(1+0.5*wave(t, 24, 0)) {
			return 0
		}
		return random.NormFloat64()
	})
	wantPeriods(t, "ratings", ratings, 0.01, 24)
}

func TestDoubtsNameWhatTheTimesCannotShow(t *testing.T) {
	random := rng.New(1, 0)
	for _, c := range []struct {
		snapshots, busyHours int
		want                 []string
	}{{480, 1, []string{"coarse_times"}}, {33, 9, []string{"under_two_days"}}, {480, 9, nil}} {
		r := fit(t, star(modelLinks, c.snapshots, hours, func(t, _ int) float64 {
			if t%24 >= c.busyHours {
				return 0
			}
			return poisson(random, 1)
		}))
		for _, code := range []string{"coarse_times", "under_two_days"} {
			if r.Doubted(code) != slices.Contains(c.want, code) {
				t.Errorf("%+v: the doubts are %q", c, r.Doubts)
			}
		}
	}
}

func TestThePapersIrregularModelsHaveNone(t *testing.T) {
	claims := 0
	for seed := range uint64(10) {
		for _, net := range []*temporal.Network{
			testutil.Must(generators.WhiteER(generators.WhiteEROptions{Snapshots: 25, Seed: seed})),
			testutil.Must(generators.DARN(generators.DARNOptions{Seed: seed})),
			testutil.Must(generators.DARN(generators.DARNOptions{Order: 12, Seed: seed})),
			testutil.Must(generators.RandomWalk(generators.RandomWalkOptions{Snapshots: 200, Seed: seed})),
			testutil.Must(generators.Logistic(generators.LogisticOptions{Seed: seed})),
		} {
			claims += min(1, len(fit(t, net).Rhythms))
		}
	}
	if claims > 2 {
		t.Errorf("%d of 50 records were given a rhythm", claims)
	}
}

// office is the rate at an hour counted from Monday's midnight.
func office(hour, weekend float64) float64 {
	rate := 0.02
	if h := math.Mod(hour, 24); h >= 8 && h < 17 {
		rate = 3
	}
	if math.Mod(hour, 168) >= 120 {
		rate *= weekend
	}
	return rate
}

func TestRecordsAsTheyCome(t *testing.T) {
	working := func(t, _ int) float64 { return office(float64(t), 0) }
	daily := func(t, _ int) float64 { return office(float64(t), 1) }
	for _, c := range []struct {
		name      string
		snapshots int
		axis      temporal.Axis
		cycle     process
		want      []float64
	}{
		{"a conference", 60, hours, daily, []float64{24}},
		{"one weekend", 280, hours, working, []float64{24}},
		{"working weeks", 6 * 168, hours, working, []float64{24, 168}},
		{"working weeks without a unit", 6 * 168, temporal.Axis{}, working, []float64{24, 168}},
		{"quiet weekends", 4 * 168, hours, func(t, _ int) float64 {
			return office(float64(t), 0.3)
		}, []float64{24, 168}},
		{"two rush hours", 400, hours, func(t, _ int) float64 {
			return 2 + wave(t, 12, 0) + 0.6*wave(t, 24, 1)
		}, []float64{24}},
		{"two visits, far apart", 1000, hours, func(t, j int) float64 {
			return map[bool]float64{true: daily(t, j)}[t < 120 || t >= 880]
		}, []float64{24}},
		{"growth", 500, hours, func(t, j int) float64 {
			return daily(t, j) * math.Exp(float64(t-400)/100)
		}, []float64{24}},
		{"months", 48, temporal.Axis{Unit: temporal.Month}, func(t, _ int) float64 {
			return 3 + 2.5*wave(t, 12, 0)
		}, []float64{12}},
		{"days in bins of 5 hours", 300, temporal.Axis{Step: 5, Unit: temporal.Hour}, func(t, _ int) (sum float64) {
			for hour := range 5 {
				sum += office(float64(5*t+hour), 1)
			}
			return sum
		}, []float64{24}},
		{"jumps between bins", 400, temporal.Axis{}, func(t, _ int) float64 {
			return office(float64(t)*24/7.3, 1)
		}, []float64{7.3}},
		{"a market day", 300, temporal.Axis{}, func(t, _ int) float64 {
			return 0.2 + 8*float64((t%30)/29)
		}, []float64{30}},
		{"odd and even", 100, temporal.Axis{}, func(t, _ int) float64 { return 0.3 + 2*float64(t%2) }, []float64{2}},
		{"two shifts", 200, hours, func(t, j int) float64 {
			return 1 + wave(t, 24, math.Pi*float64(j%2))
		}, []float64{24}},
	} {
		wrong := 0
		const trials = 6 // each may find a second, false period one time in fifty
		for seed := range uint64(trials) {
			random := rng.New(seed, 0)
			net := sample(random, c.snapshots, c.axis, shared(logAutoregression(random, c.snapshots, 0.7, 0.3)),
				c.cycle)
			if seed%2 == 1 {
				net = net.Binary()
			}
			got := slices.Sorted(slices.Values(fit(t, net).Periods()))
			if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a/b-1) < 0.04 }) {
				t.Logf("%s, seed %d: periods %v, want %v", c.name, seed, got, c.want)
				wrong++
			}
		}
		if wrong > 1 {
			t.Errorf("%s: wrong in %d of %d trials", c.name, wrong, trials)
		}
	}
}

func TestMillionsOfEmptySnapshots(t *testing.T) {
	const seconds = 30 * 86400
	random := rng.New(1, 0)
	var b temporal.Builder
	for range 3000 {
		if second := random.IntN(seconds); 3*random.Float64() < office(float64(second)/3600, 1) {
			b.Add(second, random.IntN(9), 9+random.IntN(9), 1)
		}
	}
	spec := temporal.Spec{Labels: temporal.Numbered(18), Snapshots: seconds, Axis: temporal.Axis{Unit: temporal.Second}}
	r := fit(t, testutil.Must(b.Build(spec)))
	if len(r.Rhythms) != 1 || r.Rhythms[0].Calendar != rhythm.Day || !r.Doubted("merged_snapshots") {
		t.Errorf("rhythms %+v, doubts %q", r.Rhythms, r.Doubts)
	}
}

func TestUnitsOfWeightChangeNothing(t *testing.T) {
	in := func(unit float64) rhythm.Rhythm {
		random := rng.New(1, 0)
		return fit(t, star(50, 90, hours, func(t, j int) float64 {
			return unit * (wave(t, 7, float64(j)) + random.NormFloat64())
		})).Rhythms[0]
	}
	want := in(1)
	for _, unit := range []float64{1e-200, 1e200, -1} {
		got := in(unit)
		testutil.Close(t, fmt.Sprint(unit), []float64{got.Period, got.Low, got.Share},
			[]float64{want.Period, want.Low, want.Share}, 1e-7)
	}
}

// The Cramér–Rao bound for a sinusoid in white noise is 24σ²/(A²T³), in squared radians per step.
func TestTheIntervalOfASinusoidIsAsNarrowAsCanBe(t *testing.T) {
	const length, period, trials = 600, 11.3, 20
	width := 0.0
	for seed := range uint64(trials) {
		random, series := rng.New(seed, 0), make([]float64, length)
		for t := range series {
			series[t] = wave(t, period, 1) + random.NormFloat64()
		}
		r := testutil.Must(rhythm.FitSeries(t.Context(), series, temporal.Axis{}, rhythm.Options{})).Rhythms[0]
		width += (r.High - r.Low) / trials
	}
	bound := 2 * 1.96 * math.Sqrt(24.0/(length*length*length)) * period * period / (2 * math.Pi)
	if width < 0.9*bound || width > 1.5*bound {
		t.Errorf("the mean width is %g and the bound %g", width, bound)
	}
}

func TestDescriptions(t *testing.T) {
	// Link 1 peaks at 15:00 with four times the power of link 2, which peaks at 03:00. Both double after day 10.
	axis := temporal.Axis{Unit: temporal.Hour, Origin: time.Date(2024, 1, 1, 6, 0, 0, 0, time.UTC)}
	net := star(3, 480, axis, func(t, j int) float64 {
		root := 10 + []float64{0, 2, -1}[j]*float64(1+t/240)*wave(t+6-15, 24, 0)
		return root * root
	})
	r := fit(t, testutil.Must(net.WithAttribute("side", []string{"hub", "day", "night"})))
	links := testutil.Must(r.Links(1))
	testutil.Close(t, "shares and peaks",
		[]float64{links[0].Share, links[1].Share, 24 * links[1].Peak, 24 * links[2].Peak},
		[]float64{0, 0.8, 15, 3}, 1e-6)
	names, groups, err := r.Groups(1, "side")
	if err != nil || names[2] != "night" || math.Abs(groups[2].Share-0.1) > 1e-6 {
		t.Errorf("groups %v, %+v, %v", names, groups, err)
	}
	cycle := testutil.Must(r.Cycle(1, "side"))
	testutil.Close(t, "the day's group at 15:00", cycle.Weight.RawRowView(0)[15:16], []float64{(12*12 + 14*14) / 4},
		1e-9)
	_, amplitudes, _ := r.Amplitudes(1)
	testutil.Close(t, "amplitudes", []float64{amplitudes[2], amplitudes[17]}, []float64{2.0 / 3, 4.0 / 3}, 0.01)
	s := r.Spectra()[0]
	top := slices.Index(s.Power, slices.Max(s.Power))
	if math.Abs(s.Periods[top]-24) > 0.3 || s.Noise[top] > s.Power[top]/100 {
		t.Errorf("the peak is at %g with power %g over noise %g", s.Periods[top], s.Power[top], s.Noise[top])
	}
	if _, err := r.Cycle(len(r.Rhythms)+1, ""); err == nil {
		t.Error("a rhythm that does not exist has a cycle")
	}
}

func TestOddInputs(t *testing.T) {
	for code, net := range map[string]*temporal.Network{
		"few_snapshots": star(2, 5, hours, func(t, _ int) float64 { return float64(t % 2) }),
		"no_variation":  star(2, 50, hours, flat),
	} {
		if r := fit(t, net); len(r.Rhythms) > 0 || !r.Doubted(code) {
			t.Errorf("%s: %+v", code, r)
		}
	}
	wantPeriods(t, "a trend", star(4, 40, hours, func(t, j int) float64 { return float64(j + t + j%2*t*t) }), 0)
	wantPeriods(t, "a step", star(4, 90, hours, func(t, j int) float64 { return float64(1 + j*(t/50)) }), 0)
	wantPeriods(t, "three events", star(1, 41, hours, func(t, _ int) float64 { return float64((t + 19) % 20 / 19) }), 0)
	for seed := range uint64(400) {
		random := rng.New(seed, 0)
		r := fit(t, star(1+random.IntN(3), 6+random.IntN(30), hours, func(t, _ int) float64 {
			return float64(random.IntN(2+int(seed%5))/(1+int(seed%5)) + t%int(1+seed%4)*int(seed%3))
		}))
		r.Spectra()
		for k, found := range r.Rhythms {
			_, _, err := r.Amplitudes(k + 1)
			if err != nil ||
				!(found.Low <= found.Period && found.Period <= found.High && found.P <= rhythm.DefaultLevel) {
				t.Errorf("seed %d: %+v, %v", seed, found, err)
			}
		}
	}
	if _, err := rhythm.FitSeries(t.Context(), []float64{1, math.NaN()}, hours, rhythm.Options{}); err == nil {
		t.Error("NaN was accepted")
	}
	net := star(2, 50, hours, func(t, _ int) float64 { return wave(t, 7, 0) })
	if _, err := rhythm.Fit(t.Context(), net, rhythm.Options{Level: 5}); err == nil {
		t.Error("a level of 5 was accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := rhythm.Fit(ctx, net, rhythm.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
}

func TestRealRecords(t *testing.T) {
	const contacts, messages = "time,source,target", "source,target,time"
	day := map[string][]float64{"1h": {24}, "20m": {1440}, "10m": {1440}}
	for _, c := range []struct {
		file, columns string
		want          map[string][]float64
	}{
		{"sociopatterns/HighSchool2013_proximity_net.csv.gz", contacts, day},
		{"sociopatterns/workplace_InVS15_tij.dat.gz", contacts, day},
		{"sociopatterns/workplace_InVS_tij.dat.zip", contacts, day},
		{"sociopatterns/ht2009_contact_list.dat.gz", contacts, day},
		{"snap/CollegeMsg.txt.gz", messages, map[string][]float64{"1h": {24, 168}, "1d": {7}}},
		{"snap/email-Eu-core-temporal.txt.gz", messages, map[string][]float64{"1d": {7}, "1w": nil}},
		{"konect/out.radoslaw_email.gz", "",
			map[string][]float64{"1h": {24, 168}, "5h": {24, 168}, "1d": {7}, "2d": {7}}},
		{"livestock/epicontacttrace_transfers.csv.gz", "", map[string][]float64{"1d": {7}}},
		{"snap/soc-sign-bitcoinalpha.csv.gz", "source,target,weight,time", map[string][]float64{"1w": nil}},
	} {
		for bin, want := range c.want {
			opts := netio.Options{Columns: c.columns, Bin: bin, Undirected: c.columns == contacts}
			net, _, err := netio.Load(t.Context(), testutil.Data(t, c.file), opts)
			wantPeriods(t, c.file+" "+bin, testutil.Must(net, err), 0.01, want...)
		}
	}
}
