package gof_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/simd"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/magnetic"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
	"github.com/tnkit/tnkit/tnkit/walk"
)

var (
	small        = generators.PersistenceOptions{Farms: 8, Days: 4}
	onlyTurnover = []gof.Statistic{gof.Turnover(turnover.Options{})}
	nan          = math.NaN()
)

// rejections returns the share of 200 observations of truth against which the
// default model is rejected. Nineteen replicates make a test of exactly 5%.
func rejections(t *testing.T, truth generators.PersistenceOptions) float64 {
	count := 0.0
	for truth.Seed = range 200 {
		observed := testutil.Must(generators.Persistence(truth))
		if testutil.Must(gof.Fit(t.Context(), observed, generators.PersistenceOptions{}.Draw,
			gof.Options{Replicates: 19, Seed: truth.Seed})).Rejected {
			count++
		}
	}
	t.Logf("%s: %g of 200 trials reject the default model", truth, count)
	return count / 200
}

func TestSizeAndPower(t *testing.T) {
	if size := rejections(t, generators.PersistenceOptions{}); size < 0.02 || size > 0.09 {
		t.Errorf("the true model is rejected in %g of the trials", size)
	}
	if power := rejections(t, generators.PersistenceOptions{Persistence: new(0.5)}); power <= 0.9 {
		t.Errorf("a wrong persistence is rejected in only %g of the trials", power)
	}
}

// carrying returns a network whose one link has the given weights, and none at NaN.
func carrying(values ...float64) *temporal.Network {
	var b temporal.Builder
	for day, v := range values {
		if !math.IsNaN(v) {
			b.Add(day, 0, 1, v)
		}
	}
	return testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(2), Snapshots: len(values)}))
}

var weight = []gof.Statistic{gof.Daily("weight", func(s *temporal.Snapshot) float64 {
	if s.Len() == 0 {
		return nan
	}
	return s.At(0, 1)
})}

// listed is a model that draws the given curves, in any order.
func listed(curves ...[]float64) gof.Model {
	var next atomic.Int64
	return func(*rand.Rand) (*temporal.Network, error) { return carrying(curves[next.Add(1)-1]...), nil }
}

func TestWorkedByHand(t *testing.T) {
	// Continuous ranks from the nearer end, of five:
	//   day 0, values 1 2 3 4 10: 0.882 1.5 2.5 1.857 0.135
	//   day 1, values 4 5 6 7 8:  0.717 1.5 2.5 1.5   0.717
	//   averages, 2.5 3.5 5.5 5.5 8: 0.801 1.333 2 2 0.435
	// so the observation is first in both orders, and the replicate (1, 4) second.
	model := listed([]float64{1, 4}, []float64{2, 5}, []float64{3, 8}, []float64{4, 7})
	r := testutil.Must(gof.Fit(t.Context(), carrying(10, 6), model,
		gof.Options{Replicates: 4, Level: 0.4, Statistics: weight}))
	c := r.Checks[0]
	testutil.Close(t, "p", []float64{r.P, c.P}, []float64{0.2, 0.2}, 0)
	testutil.Close(t, "mean", c.Mean, []float64{2.5, 6}, 0)
	testutil.Close(t, "global envelope", slices.Concat(c.Low, c.High), []float64{2, 5, 4, 8}, 0)
	testutil.Close(t, "pointwise band", slices.Concat(c.PointLow, c.PointHigh), []float64{1, 4, 4, 8}, 0)
	testutil.Close(t, "summaries", []float64{c.Average.Observed, c.Average.Mean, c.Average.Low, c.Average.High,
		c.Deviation, c.Coverage}, []float64{8, 4.25, 3.5, 5.5, 3.75, 0.5}, 0)
	if !r.Rejected || !slices.Equal(c.Outside, []int{0}) {
		t.Errorf("rejected %t, outside at %v", r.Rejected, c.Outside)
	}
	if want := `the average of "weight" is 8, above the model's range of 3.5 to 5.5`; r.Reason != want {
		t.Errorf("the reason is %s", r.Reason)
	}
}

// Whatever the curves, ties and gaps included, if each in turn is the observed
// one then no more than a share α get p ≤ α. That is what makes the test exact.
func TestEveryLevelIsKeptAndEnvelopesAgreeWithTheVerdict(t *testing.T) {
	const networks = 20
	pairs := gof.Statistic{Measure: func(ctx context.Context, net *temporal.Network) ([]gof.Curve, error) {
		curves, err := weight[0].Measure(ctx, net)
		return []gof.Curve{{Name: "pairs", Values: curves[0].Values, Width: 2}}, err
	}}
	for seed := range uint64(30) {
		r, curves := rng.New(seed, 0), make([][]float64, networks)
		for i := range curves {
			for day := range 6 {
				v := math.Round(r.NormFloat64() * []float64{1, 4, 1e6}[seed%3])
				if seed%2 == 1 && r.IntN(6) < day {
					v = nan
				}
				curves[i] = append(curves[i], v)
			}
		}
		var p []float64
		for i, observed := range curves {
			result := testutil.Must(gof.Fit(t.Context(), carrying(observed...),
				listed(slices.Delete(slices.Clone(curves), i, i+1)...),
				gof.Options{Replicates: networks - 1, Level: 0.2, Statistics: append(weight, pairs)}))
			left := result.Checks[0].Escapes() || result.Checks[1].Escapes()
			if left && !result.Rejected || seed%6 == 2 && left != result.Rejected {
				t.Errorf("seed %d: rejected is %t but leaving the envelope is %t", seed, result.Rejected, left)
			}
			if result.Rejected == (result.Reason == "") || strings.Contains(result.Reason, "NaN") {
				t.Errorf("seed %d: rejected is %t, because %s", seed, result.Rejected, result.Reason)
			}
			p = append(p, result.P)
		}
		slices.Sort(p)
		for k, v := range p {
			if least := float64(k+1) / networks; v < least || seed%6 == 2 && v != least {
				t.Fatalf("seed %d: the p-values are %v", seed, p)
			}
		}
	}
}

// One curve of a year is at fault, beside another with many more points.
func TestAYearShowsOneWildDayAndASlightBias(t *testing.T) {
	noise := func(r *rand.Rand) []float64 {
		values := make([]float64, 365+1000)
		for day := range values {
			values[day] = r.NormFloat64()
		}
		return values
	}
	split := gof.Statistic{Measure: func(_ context.Context, net *temporal.Network) ([]gof.Curve, error) {
		values := make([]float64, net.Len())
		for day := range values {
			values[day] = net.Snapshot(day).At(0, 1)
		}
		return []gof.Curve{{Name: "year", Values: values[:365]}, {Name: "other", Values: values[365:]}}, nil
	}}
	model := func(r *rand.Rand) (*temporal.Network, error) { return carrying(noise(r)...), nil }
	test := func(observed []float64) *gof.Result {
		return testutil.Must(gof.Fit(t.Context(), carrying(observed...), model,
			gof.Options{Replicates: 199, Statistics: []gof.Statistic{split}}))
	}
	observed := noise(rng.New(1, 0))
	observed[100] = 30
	if r := test(observed); !r.Rejected || !slices.Contains(r.Checks[0].Outside, 100) {
		t.Errorf("one wild day: p = %g, outside at %v", r.P, r.Checks[0].Outside)
	}
	observed = noise(rng.New(1, 0))
	floats.AddConst(0.3, observed[:365])
	if r := test(observed); !r.Rejected || r.Checks[0].Average.Observed <= r.Checks[0].Average.High {
		t.Errorf("a slight bias: p = %g, average %+v", r.P, r.Checks[0].Average)
	}
}

func TestSpectralDistanceIsThatOfTheSpectra(t *testing.T) {
	observed, other := testutil.Must(generators.Persistence(small)), testutil.Must(small.Draw(rng.New(1, 0)))
	opts := magnetic.Options{K: 10}
	apart := testutil.Must(testutil.Must(magnetic.Fit(t.Context(), observed,
		opts)).Distances(testutil.Must(magnetic.Fit(t.Context(), other, opts))))
	r := testutil.Must(gof.Fit(t.Context(), observed, func(*rand.Rand) (*temporal.Network, error) { return other, nil },
		gof.Options{Replicates: 3, Statistics: []gof.Statistic{gof.Spectrum(opts)}}))
	mean := 0.0
	for day := range apart {
		apart[day] *= 0.75 // the observation is a quarter of the mean
		mean += apart[day] / 4
	}
	testutil.Close(t, "distances", append(r.Checks[0].Observed, r.Checks[0].Average.Observed), append(apart, mean),
		1e-8)
}

func TestResultDependsOnTheSeedAndNotOnTheWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	observed := testutil.Must(generators.Persistence(small))
	run := func(workers int, seed uint64) string {
		runtime.GOMAXPROCS(workers)
		return fmt.Sprint(testutil.Must(gof.Fit(t.Context(), observed, small.Draw,
			gof.Options{Replicates: 30, Seed: seed})).Checks)
	}
	if one := run(1, 0); one != run(5, 0) || one == run(5, 1) {
		t.Error("the result must follow the seed alone")
	}
	first := testutil.Must(gof.Fit(t.Context(), observed, small.Draw, gof.Options{Replicates: 1}))
	if first.Checks[1].Deviation == 0 {
		t.Error("the first replicate repeats the observation that was made from the same seed")
	}
}

func TestPValuesDoNotDependOnTheInstructionSet(t *testing.T) {
	var model generators.PersistenceOptions
	observed, results := testutil.Must(generators.Persistence(model)), map[string]string{}
	for name := range simd.Variants() {
		r := testutil.Must(gof.Fit(t.Context(), observed, model.Draw, gof.Options{Replicates: 99}))
		text := fmt.Sprint(r.P)
		for _, c := range r.Checks {
			text += fmt.Sprint(" ", c.P)
		}
		results[text] = name
	}
	if len(results) != 1 {
		t.Errorf("the p-values differ: %q", results)
	}
}

func TestNationalReplicatesAreContractedLikeTheObservation(t *testing.T) {
	model := generators.ShipmentsOptions{Holdings: 200, Days: 5}
	contract := func(r *rand.Rand) (*temporal.Network, error) {
		return testutil.Must(hybrid.Contract(t.Context(), testutil.Must(model.Draw(r)),
			hybrid.Options{Focal: "CR07"})).Network, nil
	}
	observed, opts := testutil.Must(contract(rng.New(0, 0))), gof.Options{Replicates: 9}
	if got, want := testutil.Must(gof.Fit(t.Context(), observed, model.Draw, opts)), testutil.Must(gof.Fit(t.Context(),
		observed, contract, opts)); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestDoubts(t *testing.T) {
	observed := testutil.Must(generators.Persistence(small))
	never := gof.Daily("never", func(*temporal.Snapshot) float64 { return nan })
	for want, r := range map[string]*gof.Result{
		"fewer than 19 replicates": testutil.Must(gof.Fit(t.Context(), observed, small.Draw,
			gof.Options{Replicates: 18, Statistics: onlyTurnover})),
		"nothing: links, active nodes": testutil.Must(gof.Fit(t.Context(), observed, gof.Rewire(observed),
			gof.Options{Replicates: 19, Statistics: onlyTurnover})),
		"nothing: never, never (2).": testutil.Must(gof.Fit(t.Context(), observed, small.Draw,
			gof.Options{Replicates: 19, Statistics: append(onlyTurnover, never, never)})),
		"replicates: weight (1 of 2)": testutil.Must(gof.Fit(t.Context(), carrying(nan, 1),
			listed([]float64{1, 2}, []float64{3, 4}), gof.Options{Replicates: 2, Statistics: weight})),
	} {
		if !strings.Contains(strings.Join(r.Doubts, " "), want) {
			t.Errorf("doubts %q, want %q", r.Doubts, want)
		}
	}
}

func TestFitSaysWhatIsWrong(t *testing.T) {
	farms, plain := testutil.Must(generators.Persistence(small)), carrying(1, 2, 3, 4)
	always := func(net *temporal.Network, err error) gof.Model {
		return func(*rand.Rand) (*temporal.Network, error) { return net, err }
	}
	perNode := gof.Statistic{Name: "per node",
		Measure: func(_ context.Context, net *temporal.Network) ([]gof.Curve, error) {
			return []gof.Curve{{Values: make([]float64, net.Nodes())}}, nil
		}}
	only := func(s gof.Statistic) gof.Options { return gof.Options{Statistics: []gof.Statistic{s}} }
	for want, c := range map[string]struct {
		observed *temporal.Network
		model    gof.Model
		opts     gof.Options
	}{
		"and a model":           {farms, nil, gof.Options{}},
		"replicates, not -1":    {farms, small.Draw, gof.Options{Replicates: -1}},
		"use fewer replicates":  {farms, small.Draw, gof.Options{Replicates: 9e6}},
		"as 0.05 does, not 5":   {farms, small.Draw, gof.Options{Level: 5}},
		"replicate 1: no luck":  {farms, always(nil, errors.New("no luck")), gof.Options{}},
		"returned no network":   {farms, always(nil, nil), gof.Options{}},
		"drew 10 snapshots":     {farms, generators.PersistenceOptions{}.Draw, gof.Options{}},
		"both be directed":      {plain, always(plain.Symmetrised()), gof.Options{}},
		"contract it first":     {plain, small.Draw, gof.Options{}},
		"nodes have no regions": {farms, always(plain, nil), gof.Options{}},
		"need a hybrid network": {plain, always(plain, nil), only(gof.FarmMass(walk.Options{}))},
		"no function":           {plain, always(plain, nil), only(gof.Statistic{})},
		"[{per node 48 0}]":     {farms, generators.PersistenceOptions{Farms: 9, Days: 4}.Draw, only(perNode)},
		"infinite at position 0": {plain, always(plain, nil),
			only(gof.Daily("∞", func(*temporal.Snapshot) float64 { return math.Inf(1) }))},
		"nothing can be tested": {carrying(nan), always(carrying(1), nil), only(weight[0])},
	} {
		if _, err := gof.Fit(t.Context(), c.observed, c.model, c.opts); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	interrupting := func(r *rand.Rand) (*temporal.Network, error) {
		cancel()
		return small.Draw(r)
	}
	if _, err := gof.Fit(ctx, farms, interrupting, gof.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted test returns %v", err)
	}
}

func BenchmarkDefaultModel(b *testing.B) {
	var model generators.PersistenceOptions
	observed := testutil.Must(generators.Persistence(model))
	for b.Loop() {
		testutil.Must(gof.Fit(b.Context(), observed, model.Draw, gof.Options{Replicates: 1000}))
	}
}

func BenchmarkDenseFarms(b *testing.B) {
	model := generators.PersistenceOptions{Farms: 3000, Days: 12}
	observed := testutil.Must(generators.Persistence(model))
	for b.Loop() {
		testutil.Must(gof.Fit(b.Context(), observed, model.Draw, gof.Options{Replicates: 2}))
	}
}
