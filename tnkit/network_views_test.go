package tnkit

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// written returns a figure in a format.
func written(t testing.TB, f display.Figure, format string) string {
	t.Helper()
	var out bytes.Buffer
	if err := f.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// samePicture fails unless two figures draw the same below their titles.
func samePicture(t *testing.T, what string, got, want display.Figure) {
	t.Helper()
	if written(t, got.Title(""), "svg") != written(t, want, "svg") {
		t.Errorf("%s is not the picture of the values worked out: %v", what, got)
	}
}

func wantInPicture(t *testing.T, f display.Figure, texts ...string) {
	t.Helper()
	svg := written(t, f, "svg")
	for _, text := range texts {
		if !strings.Contains(svg, text) {
			t.Errorf("%v does not show %q", f, text)
		}
	}
}

// scattered returns a network of random links with weights from 1 to heaviest.
func scattered(spec temporal.Spec, perSnapshot, heaviest int) *Network {
	var b temporal.Builder
	r, nodes := rand.New(rand.NewPCG(1, 2)), len(spec.Labels)
	for k := range spec.Snapshots * perSnapshot {
		b.Add(k/perSnapshot, r.IntN(nodes), r.IntN(nodes), float64(1+r.IntN(heaviest)))
	}
	return View(testutil.Must(b.Build(spec)))
}

// threeSteps has a→b and b→c, then nothing, then a negative loop on a.
func threeSteps() *Network {
	var b temporal.Builder
	b.Add(0, 0, 1, 2)
	b.Add(0, 1, 2, 3)
	b.Add(2, 0, 0, -1)
	net := testutil.Must(b.Build(temporal.Spec{Labels: []string{"a", "b", "c"}, Snapshots: 3}))
	return View(testutil.Must(net.WithAttribute("team", []string{"y", "x", "y"})))
}

func TestActivityCountsLinksAndNodes(t *testing.T) {
	samePicture(t, "the activity", threeSteps().Activity(), display.Plot(
		display.Axes{
			X: display.Axis{Label: "Time (steps)"},
			Y: display.Axis{Label: "Number per snapshot", Max: math.NaN()},
		},
		display.Line{
			Name:    "Links",
			Y:       []float64{2, 0, 1},
			Markers: true,
		},
		display.Line{Name: "Active nodes", Y: []float64{3, 0, 1}, Markers: true},
	))
}

func TestHeatmapSortsNodesByGroup(t *testing.T) {
	groups := []string{"x", "y", "y"} // b, a, c
	samePicture(
		t,
		"the heatmap",
		threeSteps().Heatmap(0),
		display.Heatmap(mat.NewDense(3, 3, []float64{0, 0, 3, 2, 0, 0, 0, 0, 0}), display.HeatmapOptions{
			X: display.Axis{
				Label: "Target, by team",
			}, Y: display.Axis{Label: "Source, by team"}, Color: display.Axis{Label: "Weight"},
			Palette: display.Sparse, RowGroups: groups, ColumnGroups: groups}),
	)
}

func TestDrawings(t *testing.T) {
	net := threeSteps()
	wantInPicture(t, net.Drawing(0), "Step 0", "3 nodes and 2 links", ">x<", ">y<")
	wantInPicture(t, net.Drawing(1), "no links")
	wantInPicture(t, net.Drawing(2), "Negative", "stroke-dasharray")
	wantInPicture(t, net.Player(), "Player of 3 frames")
	wantInPicture(
		t,
		scattered(temporal.Spec{Labels: temporal.Numbered(5000), Snapshots: 1}, 3, 1).Drawing(0),
		"6 of 5000 nodes have a link",
		"6 nodes and 3 links",
	)
	for want, f := range map[string]display.Figure{
		"no snapshot 3: they are numbered 0 to 2": net.Drawing(3),
		"no snapshot -1": net.Heatmap(-1),
		`"class"`:        net.Player("class"),
	} {
		if f.Err() == nil || !strings.Contains(f.String(), want) {
			t.Errorf("got %v, want an error with %q", f, want)
		}
	}
}

func TestSimilarityIsTheCosineOfWholeMatrices(t *testing.T) {
	spec := temporal.Spec{Labels: temporal.Numbered(8), Snapshots: 6}
	nets := []*Network{threeSteps()}
	for _, spec.Undirected = range []bool{false, true} {
		nets = append(
			nets,
			scattered(spec, 5, 9),
			scattered(spec, 200, 9),
			View(scattered(spec, 20, 1).Network.Binary()),
		)
	}
	for _, net := range nets {
		product := func(s, t int) float64 {
			var each mat.Dense
			each.MulElem(net.Snapshot(s), net.Snapshot(t))
			return mat.Sum(&each)
		}
		var want []float64
		for k := range net.Len() * net.Len() {
			s, t := k/net.Len(), k%net.Len()
			want = append(want, product(s, t)/math.Sqrt(product(s, s)*product(t, t)))
		}
		testutil.Close(t, net.String(), testutil.Must(net.SimilarityMatrix()).RawMatrix().Data, want, 1e-12)
	}
}

// largeViews are the views of a long network and of a wide one.
func largeViews() map[string]func() display.Figure {
	views := map[string]func() display.Figure{}
	for name, net := range map[string]*Network{
		"20,000 snapshots": scattered(temporal.Spec{
			Labels: temporal.Numbered(50), Snapshots: 20_000, Undirected: true,
		}, 60, 9),
		"100,000 nodes": scattered(temporal.Spec{Labels: temporal.Numbered(100_000), Snapshots: 100}, 10_000, 9),
	} {
		views[name+"/activity"] = net.Activity
		views[name+"/similarity"] = func() display.Figure { return net.Similarity() }
		views[name+"/heatmap"] = func() display.Figure { return net.Heatmap(1) }
		views[name+"/drawing"] = func() display.Figure { return net.Drawing(1) }
		views[name+"/player"] = func() display.Figure { return net.Player() }
	}
	return views
}

func TestLargeNetworksHaveSmallViews(t *testing.T) {
	for name, view := range largeViews() {
		if size := len(written(t, view(), "html")); size > 1_000_000 {
			t.Errorf("%s: %d bytes", name, size)
		}
	}
}

func BenchmarkViews(b *testing.B) {
	for name, view := range largeViews() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(len(written(b, view(), "html"))), "bytes")
			}
		})
	}
}
