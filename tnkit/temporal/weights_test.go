package temporal_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// twoLinks has 0 → 1 and 1 → 0 in the first of so many snapshots.
func twoLinks(snapshots int, forth, back float64) *temporal.Network {
	var b temporal.Builder
	b.Add(0, 0, 1, forth)
	b.Add(0, 1, 0, back)
	return testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(2), Snapshots: snapshots}))
}

func TestDampedWeightsInEveryLayout(t *testing.T) {
	for _, snapshots := range []int{2, 100} {
		weighted, binary := twoLinks(snapshots, 9, -4), twoLinks(snapshots, 1, 1)
		var got []float64
		for _, net := range []*temporal.Network{weighted.Sqrt(), weighted.Log(), binary.Sqrt(), binary.Log()} {
			got = append(got, net.Snapshot(0).At(0, 1), net.Snapshot(0).At(1, 0), float64(net.Snapshot(1).Len()))
		}
		want := []float64{3, -2, 0, math.Log(10), -math.Log(5), 0, 1, 1, 0, math.Ln2, math.Ln2, 0}
		testutil.Close(t, "weights", got, want, 1e-15)
	}
}

func TestTransformsRecordThemselves(t *testing.T) {
	net := twoLinks(8, 9, 4).WithProvenance(temporal.Provenance{Input: "a.csv", Weights: "the number of rows"})
	net = testutil.Must(net.WithAttribute("team", []string{"red", "red"}))
	net = testutil.Must(testutil.Must(net.Window(0, 6)).Coarsen(2))
	net = testutil.Must(testutil.Must(net.Where("team", "red")).Symmetrised())
	got := net.Sqrt().Provenance()
	want := []string{"from 0 until 6", "coarsened by 2", "nodes whose team is red", "symmetrised", "square root"}
	if !slices.Equal(got.Settings, want) || got.Input != "a.csv" ||
		got.Weights != "the square root of the number of rows" {
		t.Errorf("the provenance is %+v", got)
	}
}

func TestNumbersOutOfRangeNameTheRange(t *testing.T) {
	net := twoLinks(8, 1, 1)
	for want, call := range map[string]func(){
		"there is no snapshot 8: they are numbered 0 to 7": func() { net.Snapshot(8) },
		"there is no node -1: they are numbered 0 to 1":    func() { net.Label(-1) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			call()
		}()
	}
}

func TestTypedNilsAreErrors(t *testing.T) {
	_, matrices := temporal.FromMatrices(temporal.Spec{}, []mat.Matrix{(*mat.Dense)(nil)})
	_, graphs := temporal.FromGraphs(temporal.Axis{}, []graph.Graph{(*simple.DirectedGraph)(nil)})
	_, attributes := twoLinks(1, 1, 1).WithAttributesOf(nil)
	if matrices == nil || graphs == nil || attributes == nil {
		t.Errorf("the errors are %v, %v and %v", matrices, graphs, attributes)
	}
}
