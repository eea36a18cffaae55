package pod_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/pod"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// steadyGrowth has one link, which gains 3 at every step.
func steadyGrowth(snapshots int) *pod.Result {
	var b temporal.Builder
	for t := range snapshots {
		b.Add(t, 0, 1, float64(1+3*t))
	}
	net := testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(2), Snapshots: snapshots}))
	return testutil.Must(pod.Fit(context.Background(), net, pod.Options{}))
}

func ExampleResult_Displacement() {
	d, err := steadyGrowth(30).Displacement(pod.DisplacementOptions{})
	fmt.Printf("%.1f τ^%.1f %v\n", d.Scale, d.Exponent, err)
	// Output: 9.0 τ^2.0 <nil>
}

func TestDisplacementKeepsTheEndsOfItsFit(t *testing.T) {
	d := testutil.Must(steadyGrowth(5000).Displacement(pod.DisplacementOptions{From: 3001, To: 3003}))
	testutil.Close(t, "exponent and scale", []float64{d.Exponent, d.Scale}, []float64{2, 9}, 1e-6)
	if len(d.Lags) > 600 {
		t.Errorf("%d lags; long ones should be thinned", len(d.Lags))
	}
	for _, opts := range []pod.DisplacementOptions{{Modes: 2}, {From: 5, To: 5}, {To: 30}, {From: -1}} {
		if _, err := steadyGrowth(30).Displacement(opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
}

func TestDisplacementOverAllModesIsThatOfTheSnapshots(t *testing.T) {
	net := testutil.Must(generators.DARN(generators.DARNOptions{Nodes: 8, Snapshots: 40}))
	r := testutil.Must(pod.Fit(t.Context(), net, pod.Options{FullSpectrum: true}))
	want := make([]float64, 20)
	for i := range want {
		for s := range 39 - i {
			var step mat.Dense
			step.Sub(net.Snapshot(s+i+1), net.Snapshot(s))
			want[i] += math.Pow(mat.Norm(&step, 2), 2) / float64(39-i)
		}
	}
	testutil.Close(t, "MSD", testutil.Must(r.Displacement(pod.DisplacementOptions{Modes: r.Rank()})).MSD, want, 1e-9)
}

func TestAClosedOrbitHasNoExponent(t *testing.T) {
	r := testutil.Must(
		pod.Fit(t.Context(), testutil.Must(generators.PeriodicER(generators.PeriodicEROptions{})), pod.Options{}),
	)
	if d := testutil.Must(r.Displacement(pod.DisplacementOptions{})); !math.IsNaN(d.Exponent) || len(d.Doubts) != 1 {
		t.Errorf("exponent %g with doubts %q", d.Exponent, d.Doubts)
	}
}
