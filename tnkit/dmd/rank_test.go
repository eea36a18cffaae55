package dmd_test

import (
	"fmt"
	"math"
	"runtime"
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
		r := fit(t, testutil.Must(generators.WhiteER(generators.WhiteEROptions{Snapshots: 25, Seed: seed})), dmd.Options{HoldOut: 5})
		if r.Rank() != 0 || !doubts(r, "no better than the mean") || r.HoldOut.Skill() > 0 {
			t.Errorf("seed %d: rank %d, skill %g, doubts %q", seed, r.Rank(), r.HoldOut.Skill(), r.Doubts)
		}
	}
}

// The test for a rhythm is statistical, so it may err on one in a hundred.
func TestNoiseOfManyKindsClaimsNoPeriod(t *testing.T) {
	fits, claims := 0, 0
	for seed := range uint64(8) {
		random, walk := rng.New(seed, 0), 0.0
		for _, m := range []int{10, 60} {
			for _, net := range []*temporal.Network{
				testutil.Must(generators.WhiteER(generators.WhiteEROptions{Snapshots: m, Density: new(0.02), Seed: seed})),
				testutil.Must(generators.DARN(generators.DARNOptions{Snapshots: m, Seed: seed})),
				testutil.Must(generators.RandomWalk(generators.RandomWalkOptions{Snapshots: m, Seed: seed})),
				star(1, m, steps, func(float64, int) float64 { return random.NormFloat64() }),
				star(1, m, steps, func(float64, int) float64 { walk += random.NormFloat64(); return walk }),
				star(30, m, steps, func(_ float64, j int) float64 { return random.NormFloat64() / float64(j+1) }),
				star(30, m, steps, func(float64, int) float64 { return math.Exp(2 * random.NormFloat64()) }),
			} {
				for _, opts := range []dmd.Options{{}, {Delays: m / 4}, {Centering: dmd.None}} {
					fits++
					if r := fit(t, net, opts); len(r.Rhythms()) > 0 || doubts(r, "rises and falls") {
						claims++
					}
				}
			}
		}
	}
	if claims > fits/100 {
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
	if claims > 2 {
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
			testutil.Close(t, "energy and period", append(got.Rhythms(), got.Energy), append(want.Rhythms(), want.Energy), 1e-6)
		}
	}
}

func TestPeriodicGraphsKeepEveryHarmonic(t *testing.T) {
	for _, c := range [][2]int{{2, 10}, {7, 24}, {20, 30}, {30, 450}, {60, 1300}} {
		r := fit(t, testutil.Must(generators.PeriodicER(generators.PeriodicEROptions{Nodes: 40, Directed: true, Period: c[0], Snapshots: c[1]})), dmd.Options{})
		testutil.SameSpectrum(t, fmt.Sprint(c), r.Eigenvalues, roots(c[0])[1:], 1e-9)
		if len(r.Rhythms()) != c[0]/2 {
			t.Errorf("%v: periods %v", c, r.Rhythms())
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
			testutil.SameSpectrum(t, "as at rank 2", r.Eigenvalues, fit(t, net, dmd.Options{Delays: 2, Rank: 2}).Eigenvalues, 1e-9)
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

func TestRealContactsHaveADailyRhythm(t *testing.T) {
	for _, name := range []string{"workplace_InVS15_tij.dat.gz", "workplace_InVS_tij.dat.zip", "HighSchool2013_proximity_net.csv.gz"} {
		net, _, err := netio.Load(t.Context(), testutil.Data(t, "sociopatterns/"+name), netio.Options{Columns: "time,source,target", Bin: "1h", Undirected: true})
		for _, net := range []*temporal.Network{testutil.Must(net, err), net.Binary()} {
			for _, opts := range []dmd.Options{{Delays: 23}, {Delays: 24}, {Delays: 24, HoldOut: 48}} {
				if opts.HoldOut > 0 && !strings.Contains(name, "InVS15") {
					continue // what is left of the others is too short or too thin
				}
				if periods := fit(t, net, opts).Rhythms(); len(periods) == 0 || math.Abs(periods[0]-24) > 1 {
					t.Errorf("%s, %+v: periods %v", name, opts, periods)
				}
			}
		}
	}
}

func TestARhythmThatNoModeCarriesIsNamed(t *testing.T) {
	net, _, err := netio.Load(t.Context(), testutil.Data(t, "snap/CollegeMsg.txt.gz"), netio.Options{Columns: "source,target,time", Bin: "1h"})
	for delays, remedy := range map[int]string{0: "Try 24 delays", 24: "too rare"} {
		if r := fit(t, testutil.Must(net, err), dmd.Options{Delays: delays}); !doubts(r, "every 24 hours") || !doubts(r, remedy) {
			t.Errorf("%d delays: %q", delays, r.Doubts)
		}
	}
}

func TestAWeakRhythmInAWideNetwork(t *testing.T) {
	for seed := range uint64(2) {
		net := testutil.Must(generators.Shipments(generators.ShipmentsOptions{Holdings: 10_000, Days: 200, PerDay: 600, Seed: seed}))
		// A stack that is no whole number of periods mixes the two frequencies of a
		// pair, and then the period is only good to the resolution of the record.
		for delays, within := range map[int]float64{6: 0.1, 7: 7 * 7 / 200.0, 13: 0.05, 14: 0.1} {
			if periods := fit(t, net, dmd.Options{Delays: delays}).Rhythms(); len(periods) == 0 || math.Abs(periods[0]-7) > within {
				t.Errorf("seed %d, %d delays: periods %v", seed, delays, periods)
			}
		}
	}
}

func TestManyDelaysBuildNoHankelMatrix(t *testing.T) {
	net := testutil.Must(generators.WhiteER(generators.WhiteEROptions{Nodes: 500, Snapshots: 365, Density: new(0.0008), Directed: true}))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fit(t, net, dmd.Options{Delays: 30})
	fit(t, net, dmd.Options{Delays: 30, Rank: 10})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 200e6 {
		t.Errorf("allocated %d MB", allocated/1e6)
	}
}
