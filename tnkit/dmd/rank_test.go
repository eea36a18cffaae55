package dmd_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/dmd"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func TestIndependentGraphsAreForecastNoBetterThanByTheirMean(t *testing.T) {
	for seed := range uint64(20) {
		r := fit(t, testutil.Must(generators.WhiteER(generators.WhiteEROptions{Snapshots: 25, Seed: seed})),
			dmd.Options{HoldOut: 5})
		if r.Rank() != 0 || !doubts(r, "no better than the mean") || r.HoldOut.Skill() > 0 {
			t.Errorf("seed %d: rank %d, skill %g, doubts %q", seed, r.Rank(), r.HoldOut.Skill(), r.Doubts)
		}
	}
}

// The test for a rhythm is statistical, and may err on one record in fifty.
func TestNoiseOfManyKindsClaimsNoPeriod(t *testing.T) {
	fits, claims := 0, 0
	for seed := range uint64(8) {
		random, walk := rng.New(seed, 0), 0.0
		for _, m := range []int{10, 60} {
			for _, net := range []*temporal.Network{
				testutil.Must(generators.WhiteER(generators.WhiteEROptions{Snapshots: m, Density: new(0.02),
					Seed: seed})),
				testutil.Must(generators.DARN(generators.DARNOptions{Snapshots: m, Seed: seed})),
				testutil.Must(generators.RandomWalk(generators.RandomWalkOptions{Snapshots: m, Seed: seed})),
				star(1, m, steps, func(float64, int) float64 { return random.NormFloat64() }),
				star(1, m, steps, func(float64, int) float64 { walk += random.NormFloat64(); return walk }),
				star(30, m, steps, func(_ float64, j int) float64 { return random.NormFloat64() / float64(j+1) }),
				star(30, m, steps, func(float64, int) float64 { return math.Exp(2 * random.NormFloat64()) }),
			} {
				for _, opts := range []dmd.Options{{}, {Delays: m / 4}, {Centering: dmd.None}} {
					fits++
					if r := fit(t, net, opts); len(r.Rhythms()) > 0 {
						claims++
					}
				}
			}
		}
	}
	if claims > fits/50 {
		t.Errorf("%d of %d fits to noise claim a period", claims, fits)
	}
}

func TestARandomWalkWithDelaysClaimsNoPeriod(t *testing.T) {
	claims := 0
	for seed := range uint64(200) {
		random, walk := rng.New(seed, 0), 0.0
		net := star(1, 80, steps, func(float64, int) float64 { walk += random.NormFloat64(); return walk })
		claims += min(1, len(fit(t, net, dmd.Options{Delays: 20}).Rhythms()))
	}
	if claims > 200/20 {
		t.Errorf("%d of 200 fits claim a period", claims)
	}
}

func TestUnitsAndOffsetsChangeNothing(t *testing.T) {
	for _, noise := range []float64{0, 0.3} {
		in := func(unit, offset float64) *dmd.Result {
			random := rng.New(1, 0)
			return fit(t, star(150, 90, steps, func(t float64, j int) float64 {
				return offset + unit*(math.Cos(2*math.Pi*t/7+float64(j))+noise*random.NormFloat64())
			}), dmd.Options{Delays: 2})
		}
		want := in(1, 0)
		testutil.Close(t, "period", want.Rhythms(), []float64{7}, 0.01)
		testutil.SameSpectrum(t, "eigenvalues", want.Eigenvalues, pair(1, 7), 0.002)
		for _, c := range [][2]float64{{1e-12, 0}, {1e12, 0}, {1, 1e9}} {
			got := in(c[0], c[1])
			testutil.SameSpectrum(t, fmt.Sprint(c), got.Eigenvalues, want.Eigenvalues, 1e-7)
			testutil.Close(t, "energies", []float64{got.Energy, got.Modes[0].Energy},
				[]float64{want.Energy, want.Modes[0].Energy}, 1e-6)
			testutil.Close(t, "period", got.Rhythms(), want.Rhythms(), 1e-3)
		}
	}
}

func TestPeriodicGraphsKeepEveryHarmonic(t *testing.T) {
	for _, c := range [][2]int{{2, 10}, {7, 24}, {20, 30}, {30, 450}, {60, 1300}} {
		r := fit(t, testutil.Must(generators.PeriodicER(generators.PeriodicEROptions{Nodes: 40, Directed: true,
			Period: c[0], Snapshots: c[1]})), dmd.Options{})
		testutil.SameSpectrum(t, fmt.Sprint(c), r.Eigenvalues, roots(c[0])[1:], 1e-9)
		unmatched := slices.ContainsFunc(r.Modes, func(m dmd.Mode) bool { return !m.Rhythm })
		if !slices.Equal(r.Rhythms(), []float64{float64(c[0])}) || r.Modes[0].Harmonic != 1 || unmatched {
			t.Errorf("%v: periods %v, modes %+v", c, r.Rhythms(), r.Modes)
		}
	}
}

func TestLongRecordsGetTheSameRankFromARoughLook(t *testing.T) {
	for _, c := range []struct {
		amplitude, noise float64
		want             []complex128
	}{{0, 1, nil}, {0.15, 1, pair(1, 12)}, {1, 0, pair(1, 12)}} {
		random := rng.New(1, 0)
		net := star(450, 1300, steps, func(t float64, j int) float64 {
			return c.amplitude*math.Cos(2*math.Pi*t/12+float64(j)) + c.noise*random.NormFloat64()
		})
		r := fit(t, net, dmd.Options{Delays: 2})
		testutil.SameSpectrum(t, fmt.Sprint(c), r.Eigenvalues, c.want, 0.05)
		if c.want != nil {
			testutil.SameSpectrum(t, "as at rank 2", r.Eigenvalues,
				fit(t, net, dmd.Options{Delays: 2, Rank: 2}).Eigenvalues, 1e-9)
		}
	}
}

func TestTheDefaultRankOfALongRecordIsBounded(t *testing.T) {
	net := testutil.Must(generators.DARN(generators.DARNOptions{Nodes: 40, Snapshots: 1300, Directed: true}))
	if r := fit(t, net, dmd.Options{}); r.Rank() < 32 || r.Rank() > 33 || !strings.Contains(r.RankRule, "long record") {
		t.Errorf("rank %d, %s", r.Rank(), r.RankRule)
	}
}

func TestRankByEnergySplitsNoOscillation(t *testing.T) {
	net := star(30, 70, steps, func(t float64, j int) float64 {
		return math.Cos(2*math.Pi*t/7+float64(j)) + 0.3*math.Cos(2*math.Pi*t/5+float64(j*j))
	})
	for share, rank := range map[float64]int{0.2: 2, 0.9: 2, 0.93: 4, 1: 4} {
		if r := fit(t, net, dmd.Options{Energy: share}); r.Rank() != rank {
			t.Errorf("share %g: rank %d, want %d", share, r.Rank(), rank)
		}
	}
}

func load(t *testing.T, name string, opts netio.Options) *temporal.Network {
	t.Helper()
	net, _, err := netio.Load(t.Context(), testutil.Data(t, name), opts)
	return testutil.Must(net, err)
}

func TestPeriodsOfRealContactsDoNotDependOnTheDelays(t *testing.T) {
	for _, name := range []string{
		"workplace_InVS15_tij.dat.gz", "workplace_InVS_tij.dat.zip", "HighSchool2013_proximity_net.csv.gz",
	} {
		net := load(t, "sociopatterns/"+name, netio.Options{Columns: "time,source,target", Bin: "1h", Undirected: true})
		want := fit(t, net, dmd.Options{}).Rhythms()
		testutil.Close(t, name, want, []float64{24}, 0.24)
		for _, opts := range []dmd.Options{{Delays: 24}, {Delays: 48, HoldOut: 24}} {
			testutil.Close(t, name, fit(t, net, opts).Rhythms(), want, 0)
		}
	}
}

func TestAWeekendIsNotTheDecayOfTheDay(t *testing.T) {
	hourly := netio.Options{Columns: "time,source,target", Bin: "1h", Undirected: true}
	r := fit(t, load(t, "sociopatterns/workplace_InVS15_tij.dat.gz", hourly), dmd.Options{Delays: 48, HoldOut: 72})
	for _, mode := range r.Modes {
		if mode.Stability == dmd.Decaying && mode.Period > 5 && mode.Harmonic > 0 {
			t.Errorf("harmonic %d of the day is said to decay", mode.Harmonic)
		}
	}
}

func TestClaimsAboutRealMessagesHold(t *testing.T) {
	daily := netio.Options{Columns: "source,target,time", Bin: "1d"}
	r := fit(t, load(t, "snap/CollegeMsg.txt.gz", daily), dmd.Options{})
	energy := 0.0
	for _, mode := range r.Modes {
		energy += mode.Energy
	}
	if strings.Contains(r.RankRule, "noise") || r.ShuffledRank < 1 || energy > 1 {
		t.Errorf("rank %d (%s), energy %g", r.Rank(), r.RankRule, energy)
	}
	if r := fit(t, r.Network, dmd.Options{Delays: 7, HoldOut: 28}); r.HoldOut.Skill() > 0 || !doubts(r, "no links") {
		t.Errorf("skill %g, doubts %q", r.HoldOut.Skill(), r.Doubts)
	}
	mail := testutil.Must(load(t, "snap/email-Eu-core-temporal.txt.gz", daily).Window(0, 525))
	if week := fit(t, mail, dmd.Options{Delays: 7}).Modes[0]; !week.Rhythm || week.Stability == dmd.Decaying {
		t.Errorf("the week: %+v", week)
	}
}

func TestTheRankIsAboveTheNoiseOnlyIfShuffledDataHaveNone(t *testing.T) {
	random := rng.New(1, 0)
	for _, sparse := range []bool{false, true} {
		for heavy, claim := range map[float64]bool{1: true, 30: false} {
			r := fit(t, star(300, 80, steps, func(t float64, j int) float64 {
				weight := 1.5*math.Cos(2*math.Pi*t/7+float64(j)) + random.NormFloat64()
				switch {
				case j == 0:
					return heavy * random.NormFloat64()
				case sparse && weight < 1.5:
					return 0
				}
				return weight
			}), dmd.Options{})
			if strings.Contains(r.RankRule, "above the noise") != claim || r.Doubted("rank_like_shuffled") == claim {
				t.Errorf("sparse %v, heavy link %g: rank %d (%s)", sparse, heavy, r.Rank(), r.RankRule)
			}
		}
	}
}

func TestARhythmThatNoModeCarriesIsNamed(t *testing.T) {
	net, _, err := netio.Load(t.Context(), testutil.Data(t, "snap/CollegeMsg.txt.gz"),
		netio.Options{Columns: "source,target,time", Bin: "1h"})
	for delays, remedy := range map[int]string{0: "Try 24 delays", 24: "too rare"} {
		r := fit(t, testutil.Must(net, err), dmd.Options{Delays: delays})
		if !r.Doubted("rhythm_without_mode") || !doubts(r, remedy) {
			t.Errorf("%d delays: %q", delays, r.Doubts)
		}
	}
}

func TestAWeakRhythmInAWideNetwork(t *testing.T) {
	for seed := range uint64(2) {
		net := testutil.Must(generators.Shipments(generators.ShipmentsOptions{Holdings: 10_000, Days: 200, PerDay: 600,
			Seed: seed}))
		// A stack that is no whole number of periods mixes the two frequencies of a
		// pair, and then the period is only good to the resolution of the record.
		for delays, within := range map[int]float64{6: 0.1, 7: 7 * 7 / 200.0, 13: 0.05, 14: 0.1} {
			periods := fit(t, net, dmd.Options{Delays: delays}).Rhythms()
			if len(periods) == 0 || math.Abs(periods[0]-7) > within {
				t.Errorf("seed %d, %d delays: periods %v", seed, delays, periods)
			}
		}
	}
}

func TestManyDelaysBuildNoHankelMatrix(t *testing.T) {
	net := testutil.Must(generators.WhiteER(generators.WhiteEROptions{Nodes: 500, Snapshots: 365, Density: new(0.0008),
		Directed: true}))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fit(t, net, dmd.Options{Delays: 30})
	fit(t, net, dmd.Options{Delays: 30, Rank: 10})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 200e6 {
		t.Errorf("allocated %d MB", allocated/1e6)
	}
}
