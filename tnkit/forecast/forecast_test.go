package forecast_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/forecast"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// star returns an hourly network whose link j, from node 0 to node j, has weight(t, j).
func star(links, snapshots int, weight func(t, j int) float64) *temporal.Network {
	var b temporal.Builder
	for t := range snapshots {
		for j := range links {
			if w := weight(t, j); w != 0 {
				b.Add(t, 0, j, w)
			}
		}
	}
	spec := temporal.Spec{Labels: temporal.Numbered(links), Snapshots: snapshots,
		Axis: temporal.Axis{Unit: temporal.Hour}}
	return testutil.Must(b.Build(spec))
}

// coins returns a star whose links occur independently, with the given chances.
func coins(seed uint64, links, snapshots int, chance func(t, j int) float64) *temporal.Network {
	random := rng.New(seed, 0)
	return star(links, snapshots, func(t, j int) float64 {
		if random.Float64() < chance(t, j) {
			return 1
		}
		return 0
	})
}

func fit(t *testing.T, net *temporal.Network, opts forecast.Options) *forecast.Result {
	t.Helper()
	r, err := forecast.Fit(t.Context(), net, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAPeriodicNetworkIsContinuedExactly(t *testing.T) {
	net := testutil.Must(generators.PeriodicER(generators.PeriodicEROptions{Period: 7, Snapshots: 60}))
	r := fit(t, net, forecast.Options{HoldOut: 10})
	if s := r.HoldOut; s.Skill() != 1 || s.Model.AveragePrecision != 1 || len(r.Doubts) > 0 {
		t.Errorf("%s Doubts: %q", s.Verdict(), r.Doubts)
	}
	future := testutil.Must(r.Chances())
	for step := range r.Options.Steps {
		for link := range net.Snapshot((60 + step) % 7).Edges() {
			if chance := future.Snapshot(step).At(int(link.From), int(link.To)); math.Abs(chance-1) > 1e-9 {
				t.Fatalf("step %d: link %v has chance %g", step+1, link, chance)
			}
		}
	}
	if future.Axis().Start != 60 || fit(t, net, forecast.Options{}).Options.Steps != 7 {
		t.Errorf("the forecast starts at %g, or is not one cycle long by default", future.Axis().Start)
	}
}

func TestChancesAreThoseOfTheModel(t *testing.T) {
	for name, chance := range map[string]func(t, j int) float64{
		"steady": func(_, j int) float64 { return 0.6 / float64(1+j%10) },
		"working weeks": func(t, j int) float64 {
			if t%24 < 8 || t%24 > 17 || t%168 >= 120 {
				return 0.002
			}
			return 0.6 / float64(1+j%10)
		},
		"shifts":   func(t, j int) float64 { return 0.05 + 0.5*float64((t/12+j)%2) },
		"a change": func(t, j int) float64 { return 0.05 + 0.5*float64((t/380+j)%2) },
	} {
		const known, steps = 440, 72 // the forecast runs into a weekend
		r := fit(t, coins(1, 300, known, chance), forecast.Options{Steps: steps})
		misfit, norm := 0.0, 0.0
		for step := range r.All() {
			for j, link := range r.Network.Links() {
				truth := chance(known+step.Number-1, int(link.To))
				miss := step.Chance[j] - truth
				misfit, norm = misfit+miss*miss, norm+truth*truth
			}
		}
		if relative := math.Sqrt(misfit / norm); relative > 1.0/3 {
			t.Errorf("%s: the chances are off by %.0f%%", name, 100*relative)
		}
	}
}

func TestMemoryHelpsTheNextStepAndNothingHurts(t *testing.T) {
	lasting := testutil.Must(generators.DARN(generators.DARNOptions{Snapshots: 200, Density: new(0.1)}))
	s := fit(t, lasting, forecast.Options{HoldOut: 4}).HoldOut
	if s.Model.AveragePrecision < 2*s.Mean.AveragePrecision {
		t.Errorf("lasting links: %s", s.Verdict())
	}
	for seed := range uint64(5) {
		for _, snapshots := range []int{20, 200} {
			net := coins(seed, 400, snapshots, func(_, j int) float64 { return 0.5 / float64(1+j%40) })
			s := fit(t, net, forecast.Options{HoldOut: 8}).HoldOut
			if s.Model.AveragePrecision < 0.95*s.Mean.AveragePrecision || s.Model.RMS > 1.02*s.Mean.RMS {
				t.Errorf("independent snapshots: %s", s.Verdict())
			}
		}
	}
}

func TestADayAndAHalfIsForecastByTheTimeOfDay(t *testing.T) {
	chance := func(t, j int) float64 {
		if t%24 > 9 {
			return 0
		}
		return 0.6 / float64(1+j%10)
	}
	r := fit(t, coins(1, 300, 34, chance), forecast.Options{Steps: 24})
	if night, day := r.Links[5], r.Links[18]; !r.Doubted("under_two_days") || night > 2 || day < 40 {
		t.Errorf("%g links are expected at night and %g by day, of 0 and 53; doubts: %q", night, day, r.Doubts)
	}
}

func TestStepsBeyondTheTrialsRestOnTheWholeRecord(t *testing.T) {
	// Each link keeps its state for six hours, so all that short trials can see favours the last snapshot.
	random, on := rng.New(1, 0), make([]bool, 2000)
	net := star(len(on), 12, func(t, j int) float64 {
		if j < 2 { // these two occur equally often, one early and one late
			on[j] = t/6 == j
		} else if t == 0 || random.IntN(6) == 0 {
			on[j] = random.Float64() < 0.3
		}
		if on[j] {
			return 1
		}
		return 0
	})
	for step := range fit(t, net, forecast.Options{Steps: 40}).All() {
		ratio := step.Chance[1] / step.Chance[0]
		if step.Number == 1 && ratio < 3 || step.Number == 40 && math.Abs(ratio-1) > 0.05 {
			t.Errorf("at step %d the late link is %g times as likely as the early one", step.Number, ratio)
		}
	}
}

func TestAnExpectedWeightAgreesWithItsChance(t *testing.T) {
	random := rng.New(1, 0)
	net := star(200, 60, func(_, j int) float64 {
		if random.IntN(2+j) > 0 {
			return 0
		}
		return math.Min(50, math.Floor(1/random.Float64()))
	})
	for step := range fit(t, net, forecast.Options{Steps: 5}).All() {
		for j, chance := range step.Chance {
			if weight := step.Weight[j]; weight < chance || weight > 50*chance {
				t.Fatalf("weights run from 1 to 50, but a chance of %g comes with a weight of %g", chance, weight)
			}
		}
	}
}

func TestSignedWeightsWithTwoPeriods(t *testing.T) {
	net := testutil.Must(generators.Sinusoids(generators.SinusoidsOptions{Nodes: 10, Periods: []float64{6, 4}}))
	s := fit(t, net, forecast.Options{HoldOut: 12}).HoldOut
	if noise := 0.5 * 10; s.Model.RMS > 1.15*noise || strings.Contains(s.Verdict(), "precision") {
		t.Error(s.Verdict())
	}
}

func TestTheSnapshotsHeldOutAreNotSeen(t *testing.T) {
	withEnd := func(chance float64) []float64 {
		return fit(t, coins(1, 50, 130, func(t, _ int) float64 {
			if t >= 100 {
				return chance
			}
			return 0.1 + 0.4*float64(t%10/5)
		}), forecast.Options{HoldOut: 30}).HoldOut.TotalWeight
	}
	testutil.Close(t, "forecasts", withEnd(0.9), withEnd(0.1), 0)
}

// averagePrecision sorts all forecasts, as scikit-learn's average_precision_score does.
func averagePrecision(ranks []float64, hits []bool) float64 {
	order := make([]int, len(ranks))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(ranks[b], ranks[a]) })
	var sum, found, before float64
	for place, i := range order {
		if hits[i] {
			found++
		}
		if place+1 == len(order) || ranks[order[place+1]] != ranks[i] {
			sum, before = sum+(found-before)*found/float64(place+1), found
		}
	}
	return sum / found
}

func TestScoresAreThoseOfTheirDefinitions(t *testing.T) {
	const links, known, steps, period = 30, 60, 14, 6
	random := rng.New(1, 0)
	var weights [known + steps][links]float64
	net := star(links, known+steps, func(t, j int) float64 {
		if t == 0 || random.Float64() < 0.1+0.7*float64(t%period/4) {
			weights[t][j] = float64(1 + random.IntN(3))
		}
		return weights[t][j]
	})
	count, sum := make([]float64, links), make([]float64, links)
	for _, row := range weights[:known] {
		for j, w := range row {
			count[j], sum[j] = count[j]+min(w, 1), sum[j]+w
		}
	}
	model := func(step, j int) (float64, float64) { return float64((step + j) % 4), float64(j % 3) }
	s := testutil.Must(forecast.Evaluate(t.Context(), net, steps, func(step int, likelihood, weight []float64) {
		for j := range links {
			likelihood[j], weight[j] = model(step, j)
		}
	}))
	copied := func(t, j int) (float64, float64) { return min(weights[t][j], 1), weights[t][j] }
	for got, define := range map[*forecast.Errors]func(step, j int) (rank, weight float64){
		&s.Model:  model,
		&s.Empty:  func(int, int) (float64, float64) { return 0, 0 },
		&s.Last:   func(_, j int) (float64, float64) { return copied(known-1, j) },
		&s.Period: func(step, j int) (float64, float64) { return copied(known-period+step%period, j) },
		&s.Mean:   func(_, j int) (float64, float64) { return count[j], sum[j] / known },
		&s.Seen:   func(_, j int) (float64, float64) { return 1, sum[j] / count[j] },
	} {
		var ranks, misses []float64
		var hits []bool
		for i := range steps * links {
			rank, weight := define(i/links, i%links)
			truth := weights[known+i/links][i%links]
			ranks, hits, misses = append(ranks, rank), append(hits, truth > 0), append(misses, weight-truth)
		}
		want := []float64{averagePrecision(ranks, hits), floats.Norm(misses, 2) / math.Sqrt(steps)}
		testutil.Close(t, got.Name, []float64{got.AveragePrecision, got.RMS}, want, 1e-12)
	}
}

func TestVerdictsAgreeWithTheNumbers(t *testing.T) {
	far := forecast.Errors{Name: "far", RMS: 500, AveragePrecision: 0.01}
	for _, c := range []struct {
		model float64
		says  string
		code  string
	}{
		{171.5, "171.5, 0.23% below that of the best baseline (the mean, 171.9)", "slight_gain"},
		{171.904, "171.9, the same as for the best baseline (the mean)", "no_better_error"},
		{180, "180, 4.7% above", "no_better_error"},
		{100, "100, 42% below", ""},
	} {
		s := forecast.Score{
			Model: forecast.Errors{RMS: c.model, AveragePrecision: 0.3}, TotalWeight: make([]float64, 3),
			Mean:  forecast.Errors{Name: "the mean", RMS: 171.9, AveragePrecision: 0.1},
			Empty: far, Last: far, Seen: far, Period: forecast.Errors{RMS: math.NaN(), AveragePrecision: math.NaN()},
		}
		verdict, codes := s.Verdict(), strings.Join(s.Cautions().DoubtCodes, "")
		if !strings.Contains(verdict, c.says) || !strings.Contains(verdict, "0.3, 3 times") || codes != c.code {
			t.Errorf("%s Codes: %s", verdict, codes)
		}
	}
}

func TestRealRecordsAreForecastBetterThanByTheirMean(t *testing.T) {
	const contacts, messages = "time,source,target", "source,target,time"
	for _, c := range []struct {
		file, columns, bin string
		end, holdOut       int
		ratio              float64
	}{
		{"sociopatterns/HighSchool2013_proximity_net.csv.gz", contacts, "1h", 0, 24, 1.4},
		{"sociopatterns/workplace_InVS15_tij.dat.gz", contacts, "1h", 0, 48, 1.4},
		{"sociopatterns/workplace_InVS_tij.dat.zip", contacts, "1h", 0, 48, 1.4},
		{"snap/email-Eu-core-temporal.txt.gz", messages, "1d", 520, 14, 1.4},
		{"konect/out.radoslaw_email.gz", "", "1d", 0, 14, 1.4},
		{"livestock/epicontacttrace_transfers.csv.gz", "", "1d", 0, 14, 0.9},
		{"snap/CollegeMsg.txt.gz", messages, "1d", 0, 28, 0.9},
	} {
		opts := netio.Options{Columns: c.columns, Bin: c.bin, Undirected: c.columns == contacts}
		net, _, err := netio.Load(t.Context(), testutil.Data(t, c.file), opts)
		net = testutil.Must(testutil.Must(net, err).Window(0, cmp.Or(c.end, net.Len())))
		s := fit(t, net, forecast.Options{HoldOut: c.holdOut, Steps: 1}).HoldOut
		if s.Model.AveragePrecision < c.ratio*s.Mean.AveragePrecision || s.Model.RMS > 1.01*s.Mean.RMS {
			t.Errorf("%s: %s", c.file, s.Verdict())
		}
	}
}

func TestTinyNetworksGetChances(t *testing.T) {
	for seed := range uint64(200) {
		random := rng.New(seed, 0)
		net := star(1+random.IntN(3), 3+random.IntN(20), func(t, _ int) float64 {
			return float64(random.IntN(4)/3*(random.IntN(5)-int(seed%2)*2) + t%2*int(seed%3))
		})
		r, err := forecast.Fit(t.Context(), net, forecast.Options{HoldOut: random.IntN(2), Steps: 5})
		if err != nil {
			if len(net.Links()) > 0 {
				t.Errorf("seed %d: %v", seed, err)
			}
			continue
		}
		for step := range r.All() {
			if !(floats.Min(step.Chance) >= 0 && floats.Max(step.Chance) <= 1) || floats.HasNaN(step.Weight) {
				t.Errorf("seed %d: %+v", seed, step)
			}
		}
	}
}

func TestErrorsSayWhatIsNeeded(t *testing.T) {
	net := coins(1, 5, 20, func(int, int) float64 { return 0.5 })
	for want, opts := range map[string]forecast.Options{
		"not -1": {Steps: -1}, "0 to 18 can be held out": {HoldOut: 19},
	} {
		if _, err := forecast.Fit(t.Context(), net, opts); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("error %v, want one about %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := forecast.Fit(ctx, net, forecast.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
}
