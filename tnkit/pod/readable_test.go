package pod_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/null"
	"github.com/tnkit/tnkit/tnkit/pod"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// bursty returns 300 links that switch on and off independently, with weights from
// Pareto's law. The first links, so many of them, also meet together every tenth step.
func bursty(seed uint64, together int) *temporal.Network {
	random := rng.New(seed, 0)
	var b temporal.Builder
	for j := range 300 {
		weight, on := math.Exp(random.ExpFloat64()/3), false
		for t := -20; t < 150; t++ {
			if on = on && random.Float64() < 0.6 || random.Float64() < 0.02; on && t >= 0 {
				b.Add(t, j/20, 20+j%20, weight*math.Exp(random.ExpFloat64()/4))
			}
			if j < together && t >= 0 && t%10 == 0 {
				b.Add(t, j/20, 20+j%20, 3)
			}
		}
	}
	return testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(40), Snapshots: 150}))
}

func shiftTest(t *testing.T, net *temporal.Network) (*pod.Result, *pod.ShiftTest) {
	r := testutil.Must(pod.Fit(t.Context(), net, pod.Options{}))
	return r, testutil.Must(r.ShiftTest(t.Context()))
}

func TestOnlyLinksThatActTogetherExceedTheShiftedNetworks(t *testing.T) {
	const trials = 20
	claimed, found := 0, 0
	for seed := range uint64(trials) {
		if _, test := shiftTest(t, bursty(seed, 0)); slices.Contains(test.Exceeds, true) {
			claimed++
		}
		r, test := shiftTest(t, bursty(seed, 40))
		if k := slices.Index(test.Exceeds, true); k >= 0 && r.Spread[k] > 20 {
			found++
		}
	}
	if claimed > 1 || found < trials-1 {
		t.Errorf("of %d trials, %d claim a mode that is not there and %d find the one that is", trials, claimed, found)
	}
	_, white := shiftTest(t, testutil.Must(generators.DARN(generators.DARNOptions{Snapshots: 200})))
	// The waves are nearly in step, so one mode holds what four share after the shifts.
	_, waves := shiftTest(t, testutil.Must(generators.Sinusoids(generators.SinusoidsOptions{Nodes: 12})))
	if slices.Contains(white.Exceeds, true) || !slices.Equal(waves.Exceeds[:4], []bool{true, false, false, false}) {
		t.Errorf("independent links give %v and waves %v", white.Exceeds, waves.Exceeds)
	}
}

func TestShiftedEnergyIsThatOfTheNullModel(t *testing.T) {
	net := bursty(1, 40)
	_, test := shiftTest(t, net)
	want := make([]float64, 3)
	for number := range test.Copies {
		shifted := testutil.Must(null.Shift(net)(rng.New(0, uint64(number)+1)))
		for k, share := range testutil.Must(pod.Fit(t.Context(), shifted, pod.Options{Rank: 3})).Energy {
			want[k] += share / float64(test.Copies)
		}
	}
	testutil.Close(t, "energy", test.Energy[:3], want, 1e-3)
}

// fourLinks varies along one pattern, with weights 1, 1, 1 and 3, and has every third snapshot empty.
func fourLinks() *temporal.Network {
	var b temporal.Builder
	for t := range 9 {
		for j, weight := range []float64{1, 1, 1, 3} {
			if t%3 > 0 {
				b.Add(t, j, (j+1)%4, weight*float64(t))
			}
		}
	}
	net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(4), Snapshots: 9, Undirected: true}))
	return testutil.Must(net.WithAttribute("team", []string{"a", "a", "b", "b"}))
}

func TestSpreadAndGroupShares(t *testing.T) {
	r := testutil.Must(pod.Fit(t.Context(), fourLinks(), pod.Options{}))
	testutil.Close(t, "spread", r.Spread, []float64{144.0 / 84}, 1e-12)
	g := testutil.Must(r.GroupShares("team"))
	got := slices.Concat(flat(g.Shares), flat(g.Inside), []float64{g.PairsInside})
	testutil.Close(t, "shares", got, []float64{0.5, 0.5, 1.0 / 12, 1.0 / 12, 1.0 / 3}, 1e-12)
}

func TestSnapshotsThatAreLeftOut(t *testing.T) {
	r := testutil.Must(pod.Fit(t.Context(), fourLinks(), pod.Options{SkipEmpty: true, Skip: []int{7, 8}}))
	// The snapshots 1, 2, 4 and 5 remain, around their mean 3.
	testutil.Close(t, "eigenvalues", r.Eigenvalues, []float64{24 * 10}, 1e-12)
	a := mat.Col(nil, 0, r.Coordinates)
	if len(a) != 9 || !math.IsNaN(a[3]) || !math.IsNaN(a[7]) || math.Abs(a[5]-2*math.Sqrt(24)) > 1e-12 {
		t.Errorf("the coordinates are %v", a)
	}
	rebuilt := testutil.Must(r.Reconstruct(1))
	testutil.Close(
		t,
		"rebuilt",
		[]float64{rebuilt.Snapshot(5).At(0, 3), rebuilt.Snapshot(7).At(0, 3)},
		[]float64{15, 0},
		1e-12,
	)
	for want, skip := range map[string][]int{"0 to 8": {9}, "all but 1": {1, 2, 4, 5, 7}} {
		_, err := pod.Fit(t.Context(), fourLinks(), pod.Options{SkipEmpty: true, Skip: skip})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one about %q", err, want)
		}
	}
}

func TestAModeOfFewLinksNamesTheNextRemedy(t *testing.T) {
	var b temporal.Builder
	for j := range 60 {
		b.Add(j%30, j, 60, 1)
	}
	for t := range 15 {
		b.Add(2*t, 0, 1, 100)
	}
	net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(61), Snapshots: 30}))
	for want, net := range map[string]*temporal.Network{
		"Sqrt()": net, "Decompose Binary()": net.Log(), "wider": net.Binary(),
	} {
		r := testutil.Must(pod.Fit(t.Context(), net, pod.Options{}))
		if i := slices.Index(r.DoubtCodes, "few_links"); i < 0 || !strings.Contains(r.Doubts[i], want) {
			t.Errorf("the doubts %q lack %q", r.Doubts, want)
		}
	}
}
