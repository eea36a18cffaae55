package tnkit

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/cluster"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// hidingSystem has the eigenvalues ±√0.57 and −½, of which x1 misses the last.
func hidingSystem() *local.System {
	return Must(local.FromRows([][]float64{{0.5, -0.4, 0.4}, {-0.4, -0.5, 0}, {0.4, 0, -0.5}}))
}

func ExampleLocalize() {
	system := Must(local.FromRows([][]float64{{0.5, 1}, {0, 0.25}}))
	for _, verdict := range Must(Localize(system)).Verdicts {
		fmt.Println(verdict.Localizable, len(verdict.Hidden))
	}
	// Output:
	// true 0
	// false 1
}

func ExampleLocal() {
	fit := Must(Local([]float64{8, 4, 2, 1}, LocalOptions{}))
	fmt.Printf("%.2f %v\n", fit.Eigenvalues, fit.Determined)
	// Output: [(0.50+0.00i)] [true]
}

func ExampleLocalBlock() {
	system := Must(local.FromRows([][]float64{{0.9, 0}, {0, 0.5}}))
	fit := Must(LocalBlock(Must(system.Simulate([]float64{1, 1}, 10)), LocalBlockOptions{}))
	fmt.Printf("%.2f\n", fit.Eigenvalues)
	// Output: [(0.90+0.00i) (0.50+0.00i)]
}

func ExampleCluster() {
	graph := Must(generators.BlockModel(generators.BlockModelOptions{Seed: 1}))
	result := Must(Must(Cluster(graph, ClusterOptions{})).Checked())
	fmt.Println(result.Clusters(), result.Reference.Match)
	// Output: 3 1
}

func TestDependencyGraphPointsFromReadToReader(t *testing.T) {
	system := Must(local.FromRows([][]float64{{1, 2}, {0, 3}}))
	want := display.Graph(2, []display.Edge{{From: 1, To: 0}},
		display.GraphOptions{Directed: true, Labels: []string{"x1", "x2"}})
	samePicture(t, "dependency graph", DependencyGraph(system), want)
}

func TestLocalizeViews(t *testing.T) {
	result := Must(Localize(hidingSystem()))
	wantInPicture(t, result.Card(), "2 of 3 tested", "Not localizable", "Hautus margin", "x3")
	if row := strings.Split(written(t, result.Table(), "csv"), "\n")[1]; !strings.HasPrefix(row, "x1,false,1,") ||
		!strings.Contains(row, "0.5") {
		t.Errorf("row %q", row)
	}
}

func TestLocalViews(t *testing.T) {
	system := hidingSystem()
	states := Must(system.Simulate(local.RandomState(3, 1), 30))
	fit := Must(Local(states.RawRowView(0)[:20], LocalOptions{Order: 3}))
	wantInPicture(t, fit.Card(), "2 of 3", "Not determined", "Hankel matrix", "no negative weight")
	samePicture(t, "circle", fit.Circle(1i), display.UnitCircle(
		display.Eigenvalues{Name: "True", Values: []complex128{1i}, Reference: true},
		display.Eigenvalues{Name: "Determined", Values: fit.Eigenvalues[:2]},
		display.Eigenvalues{Name: "Not determined", Values: fit.Eigenvalues[2:]}))
	wantInPicture(t, fit.Forecast(10, states.RawRowView(0)...), "True series", "Prediction")
	wantInPicture(t, fit.Eigenvector(1, states), "λ = 0.755")
	wantInPicture(t, Trajectories(system, states, 2), "x3")
	block := Must(LocalBlock(states, LocalBlockOptions{}))
	wantInPicture(t, display.Column(block.Card(), block.Forecast(5)), "3 of 3", "Series 3")
	for i, f := range []display.Figure{fit.Forecast(0), block.Forecast(-1), fit.Eigenvector(4, states),
		Trajectories(system, states, 3)} {
		if f.Err() == nil {
			t.Errorf("mistake %d made a figure", i)
		}
	}
}

func TestClusterViews(t *testing.T) {
	graph := testutil.Must(generators.BlockModel(generators.BlockModelOptions{Seed: 1}))
	result := Must(Must(Cluster(graph, ClusterOptions{})).Checked())
	wantInPicture(t, result.Card(), "Vertices with the exact signs", "100%", "Weak link", "Exact")
	wantInPicture(t, result.GatheredDrawing(), "Group 3")
	wantInPicture(t, result.Eigenvectors(), "Eigenvector 2", "Eigenvector 3")
	if last := strings.Split(written(t, result.Table(), "csv"), "\n")[30]; strings.Split(last, ",")[1] != "3" ||
		result.Eigenvectors(4).Err() == nil {
		t.Errorf("last row %q", last)
	}

	six := Must(generators.BlockModel(generators.BlockModelOptions{Nodes: 120, Blocks: 6}))
	wantInPicture(t, Must(Cluster(six, ClusterOptions{})).Card(), "Group 6", "Sign patterns")

	var b temporal.Builder
	b.Add(0, 0, 1, 1)
	b.Add(0, 1, 0, 1)
	pair := Must(Cluster(Must(b.Build(temporal.Spec{Labels: temporal.Numbered(3), Snapshots: 1})), ClusterOptions{}))
	wantInPicture(t, display.Column(pair.Card(), pair.Eigenvectors(), pair.GatheredDrawing(), pair.Table()),
		"1 of the 3 vertices", "Eigenvector 1")
}

func TestLocalFindings(t *testing.T) {
	wave, walk := local.RandomState(400, 1), local.RandomState(400, 2)
	for k := 1; k < len(wave); k++ {
		wave[k] = math.Cos(2*math.Pi*float64(k)/24) + 0.01*wave[k]
		walk[k] += 0.8 * walk[k-1]
	}
	blocks := Must(generators.BlockModel(generators.BlockModelOptions{Sizes: []int{15, 30}}))
	random := Must(generators.BlockModel(generators.BlockModelOptions{Blocks: 1}))
	pair := mat.NewDense(2, 6, []float64{1, 0, -1, 0, 1, 0, 0, 1, 0, -1, 0, 1})
	for want, result := range map[string]Result{
		"a period of 24 steps":  Must(Local(wave, LocalOptions{})),
		"Noise drives":          Must(Local(walk, LocalOptions{})),
		"2 of the model's 2":    Must(LocalBlock(pair, LocalBlockOptions{})),
		"not localizable at x1": Must(Localize(hidingSystem(), 0)),
		"falls into 2 groups":   Must(Cluster(blocks, ClusterOptions{})),
		`follow "block"`:        Must(Cluster(blocks, ClusterOptions{Clusters: 2})),
		"is one group":          Must(Cluster(random, ClusterOptions{})),
	} {
		if !strings.Contains(result.Finding(), want) {
			t.Errorf("finding %q, want %q in it", result.Finding(), want)
		}
		if _, err := json.Marshal(result.JSON()); err != nil {
			t.Errorf("%s: %v", want, err)
		}
		wantInPicture(t, display.Column(append(result.Figures(), result.Card(), result.Table())...))
	}
}

func TestOneColourMeansNotLocalizable(t *testing.T) {
	nowhere := Must(Localize(Must(local.FromRows([][]float64{{1, 0}, {0, 1}}))))
	samePicture(t, "drawing", nowhere.Drawing(), display.Graph(2, nil, display.GraphOptions{
		Directed: true, Labels: []string{"x1", "x2"},
		Groups: []string{notLocalizable, notLocalizable}, GroupOrder: []string{localizable, notLocalizable},
	}))
}

func TestGroupsOnlyGivesTheSameGroupsAndNoSigns(t *testing.T) {
	graph := Must(generators.BlockModel(generators.BlockModelOptions{Sizes: []int{15, 30, 45}, Seed: 1}))
	r := Must(Cluster(graph, ClusterOptions{GroupsOnly: true}))
	if whole := Must(Cluster(graph, ClusterOptions{})); !slices.Equal(r.Groups, whole.Groups) || r.Samples() != 0 {
		t.Errorf("%d samples gave the groups %v, want %v", r.Samples(), r.Groups, whole.Groups)
	}
	wantInPicture(t, r.Card(), "Group 3")
	if _, err := json.Marshal(r.JSON()); err != nil || r.Table().Err() != nil || len(r.Figures()) != 1 {
		t.Errorf("JSON: %v; table: %v", err, r.Table().Err())
	}
	_, unchecked := r.Checked()
	for _, err := range []error{unchecked, r.Drawing().Err(), r.Spectrum().Err(), r.Eigenvectors().Err()} {
		if !errors.Is(err, cluster.ErrNoSigns) {
			t.Errorf("a view of the signs gave %v", err)
		}
	}
}
