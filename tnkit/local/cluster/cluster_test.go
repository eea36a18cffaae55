package cluster_test

import (
	"context"
	"errors"
	"math"
	"math/cmplx"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/local"
	"github.com/tnkit/tnkit/tnkit/local/cluster"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func must[T any](v T, err error) T { return testutil.Must(v, err) }

func flat(a mat.Matrix) []float64 { return mat.DenseCopyOf(a).RawMatrix().Data }

func graphOf(adjacency mat.Matrix) *temporal.Network {
	return must(temporal.FromMatrices(temporal.Spec{Undirected: true}, []mat.Matrix{adjacency}))
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want one with %q", err, want)
	}
}

func blocks(n int, seed uint64) *temporal.Network {
	return must(generators.BlockModel(generators.BlockModelOptions{Nodes: n, Seed: seed}))
}

func sparseBlocks(n int, seed uint64) *temporal.Network {
	return must(generators.BlockModel(generators.BlockModelOptions{
		Nodes: n, Inside: 24 / float64(n), Across: 3 / float64(n), AcrossWeight: 0.5, Seed: seed}))
}

// denseComponents returns the three smallest eigenvalues of L and ξ(ξ·start) for
// each, from gonum's dense solver.
func denseComponents(graph *temporal.Network, start []float64) ([]float64, *mat.Dense) {
	n := graph.Nodes()
	w := mat.DenseCopyOf(graph.Aggregate())
	var l, vectors mat.Dense
	l.Apply(func(i, j int, v float64) float64 {
		if i == j {
			return 1
		}
		return -v / math.Sqrt(floats.Sum(w.RawRowView(i))*floats.Sum(w.RawRowView(j)))
	}, w)
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(n, flat(&l)), true)
	eigen.VectorsTo(&vectors)
	var components mat.Dense
	components.Apply(func(_, j int, v float64) float64 { return v * floats.Dot(mat.Col(nil, j, &vectors), start) },
		vectors.Slice(0, n, 0, 3))
	return eigen.Values(nil)[:3], &components
}

func TestWaveFindsTheExactEigenpairs(t *testing.T) {
	for seed := range uint64(40) {
		graph := blocks(30, seed)
		values, components := denseComponents(graph, local.RandomState(30, seed))
		c := must(cluster.Run(t.Context(), graph, cluster.Options{Samples: 120, Seed: seed}))
		for _, v := range c.Vertices {
			testutil.Close(t, "eigenvalues", v.Eigenvalues, values, 1e-6)
		}
		testutil.Close(t, "components", flat(c.Components()), flat(components), 1e-6)
		exact := must(c.Exact(t.Context()))
		testutil.Close(t, "exact components", flat(exact.Components), flat(components), 1e-8)
		if exact.Match != 1 {
			t.Errorf("seed %d: %g of the vertices have the exact signs", seed, exact.Match)
		}
	}
}

func TestPrintedDynamicsWorksOnlyOnTinyGraphs(t *testing.T) {
	for _, c := range []struct {
		dynamics       local.Dynamics
		n, least, most int
	}{{local.Printed, 9, 6, 10}, {local.Printed, 30, 0, 0}, {local.Diffusion, 30, 10, 10}} {
		right := 0
		for seed := range uint64(10) {
			result := must(cluster.Run(t.Context(), blocks(c.n, seed),
				cluster.Options{Dynamics: c.dynamics, Clusters: 3, Seed: seed}))
			if must(result.Exact(t.Context())).Match == 1 {
				right++
			} else if result.Doubts == nil {
				t.Errorf("%v on %d vertices, seed %d: wrong signs and no doubt", c.dynamics, c.n, seed)
			}
		}
		if right < c.least || right > c.most {
			t.Errorf("%v on %d vertices: right in %d of 10 graphs", c.dynamics, c.n, right)
		}
	}
}

func TestTenThousandVerticesFindTheExactSigns(t *testing.T) {
	c := must(cluster.Run(t.Context(), sparseBlocks(10_000, 0), cluster.Options{Samples: 120}))
	exact := must(c.Exact(t.Context()))
	t.Logf("%.2f%% exact signs", 100*exact.Match)
	if len(c.Eigenvalues) != 3 || exact.Match < 0.99 {
		t.Errorf("%d clusters, %g of the vertices with the exact signs", len(c.Eigenvalues), exact.Match)
	}
	testutil.Close(t, "eigenvalues", c.Eigenvalues, exact.Eigenvalues, 1e-6)
}

func TestWaveBearsNoise(t *testing.T) {
	for seed := range uint64(5) {
		c := must(cluster.Fit(t.Context(), blocks(30, seed), cluster.Options{Noise: 1e-6, Seed: seed}))
		if match := must(c.Exact(t.Context())).Match; c.Clusters() != 3 || match != 1 {
			t.Errorf("seed %d: %d clusters, match %g", seed, len(c.Eigenvalues), match)
		}
	}
}

func TestAVertexNeedsOnlyItsOwnSamples(t *testing.T) {
	graph := blocks(45, 1)
	c := must(cluster.Fit(t.Context(), graph, cluster.Options{}))
	for v, want := range c.Vertices {
		if got := must(local.Listen(c.Series.RawRowView(v), local.Protocol{})); !reflect.DeepEqual(got, want) {
			t.Errorf("vertex %d alone finds %+v, in the graph %+v", v, got, want)
		}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	if again := must(cluster.Fit(t.Context(), graph, cluster.Options{})); !reflect.DeepEqual(again.Vertices,
		c.Vertices) || !slices.Equal(again.Groups, c.Groups) {
		t.Error("the result depends on the number of workers")
	}
}

func TestGatherFindsThePlantedBlocks(t *testing.T) {
	for _, count := range []int{2, 3, 5} {
		for seed := range uint64(3) {
			graph := must(generators.BlockModel(generators.BlockModelOptions{Nodes: 20 * count, Blocks: count,
				Seed: seed}))
			for v, group := range must(cluster.Fit(t.Context(), graph, cluster.Options{Seed: seed})).Gather() {
				if group != v/20 {
					t.Fatalf("%d blocks, seed %d: vertex %d is in group %d", count, seed, v, group)
				}
			}
		}
	}
}

func TestSnapshotsAddUpAndPartsStayApart(t *testing.T) {
	var b temporal.Builder
	for link, w := range blocks(30, 1).Aggregate().Edges() {
		b.Add(0, int(link.From), int(link.To), w/4)
		b.Add(1, int(link.To), int(link.From), 3*w/4)
	}
	b.Add(0, 30, 31, 1) // a separate pair; node 32 has only a self-loop
	b.Add(1, 32, 32, 1)
	c := must(cluster.Fit(t.Context(), must(b.Build(temporal.Spec{Labels: temporal.Numbered(33), Snapshots: 2})),
		cluster.Options{}))
	values, _ := denseComponents(blocks(30, 1), make([]float64, 30))
	testutil.Close(t, "eigenvalues", c.Eigenvalues, values, 1e-8)
	if got := c.Gather(); !slices.Equal(got[29:], []int{2, 3, 3, 4}) ||
		!strings.Contains(strings.Join(c.Doubts, ""), "3 of the 33") {
		t.Errorf("groups %v, doubts %q", got, c.Doubts)
	}
}

func TestIdenticalClustersAreAllFound(t *testing.T) {
	for _, count := range []int{2, 3, 4, 6} {
		var b temporal.Builder
		for u := range 8 * count { // a ring of cliques
			for v := u / 8 * 8; v < u; v++ {
				b.Add(0, u, v, 1)
			}
			if u%8 == 0 {
				b.Add(0, u, (u+9)%(8*count), 1)
			}
		}
		graph := must(b.Build(temporal.Spec{Labels: temporal.Numbered(8 * count), Snapshots: 1, Undirected: true}))
		c := must(cluster.Fit(t.Context(), graph, cluster.Options{}))
		for v, group := range c.Gather() {
			if group != v/8 || strings.Contains(strings.Join(c.Doubts, ""), "symmetry") != (count > 2) {
				t.Fatalf("%d cliques: groups %v, doubts %q", count, c.Gather(), c.Doubts)
			}
		}
	}
}

func TestAGraphWithoutClustersHasOne(t *testing.T) {
	graph := must(generators.BlockModel(generators.BlockModelOptions{Nodes: 60, Blocks: 1}))
	if c := must(cluster.Fit(t.Context(), graph, cluster.Options{})); c.Clusters() != 1 || slices.Max(c.Groups) != 0 {
		t.Errorf("%d clusters: %v", c.Clusters(), c.Groups)
	}
	star := mat.NewDense(20, 20, nil)
	for v := 1; v < 20; v++ {
		star.Set(0, v, 1)
		star.Set(v, 0, 1)
	}
	if c := must(cluster.Fit(t.Context(), graphOf(star), cluster.Options{})); slices.Max(c.Groups) != 0 ||
		c.Doubts != nil {
		t.Errorf("a star: groups %v, doubts %q", c.Groups, c.Doubts)
	}
}

func TestWaveSystem(t *testing.T) {
	const n = 12
	graph := blocks(n, 1)
	s := must(local.WaveSystem(graph, 1.4))
	var cosines, want []complex128
	for _, value := range must(s.Eigenvalues()) {
		testutil.Close(t, "modulus", []float64{cmplx.Abs(value)}, []float64{1}, 1e-6)
		cosines = append(cosines, complex(real(value), 0))
	}
	for _, mu := range must(must(local.Laplacian(graph)).Eigenvalues()) {
		want = append(want, 1-1.96*mu/2, 1-1.96*mu/2)
	}
	testutil.SameSpectrum(t, "cos ω", cosines, want, 1e-6)

	x := local.RandomState(n, 0)
	rest := must(s.Simulate(slices.Concat(x, x), 10_000))
	pushed := must(s.Simulate(local.RandomState(2*n, 0), 10_000))
	if a, b := mat.Norm(rest.ColView(9999), 2), mat.Norm(pushed.ColView(9999), 2); a > 30 || b < 300 {
		t.Errorf("after 10,000 steps the norm is %g from rest and %g otherwise", a, b)
	}
	c := must(cluster.Fit(t.Context(), graph, cluster.Options{Samples: 50}))
	testutil.Close(t, "series", flat(c.Series), flat(rest.Slice(0, n, 0, 50)), 1e-10)
}

func TestClusterRefusesBadInput(t *testing.T) {
	graph := blocks(9, 1)
	for want, opts := range map[string]cluster.Options{
		"wave speed": {Speed: 1.5}, "samples": {Samples: 3}, "noise": {Noise: math.NaN()}, "dynamics": {Dynamics: 7},
		"too few for 10": {Clusters: 10}, "not -1": {Clusters: -1}, "start has 2": {Start: []float64{1, 2}},
		"start is zero": {Start: make([]float64, 9)},
	} {
		_, err := cluster.Fit(t.Context(), graph, opts)
		wantError(t, err, want)
	}
	_, err := cluster.Fit(t.Context(), graphOf(mat.NewDense(2, 2, []float64{0, -1, -1, 0})), cluster.Options{})
	wantError(t, err, `from "0" to "1"`)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := cluster.Fit(ctx, graph, cluster.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
}

func TestWaveClusteringFixture(t *testing.T) {
	var f struct {
		Input struct {
			Adjacency [][]float64
			C         float64
			X0        []float64
			Samples   int
		}
		Expected struct {
			Eigenvalues []float64 `json:"laplacian_eigenvalues"`
			Signal      []float64 `json:"signal_at_vertex_0"`
			Components  [][]float64
			Signs       []string
			Clusters    []int
		}
	}
	testutil.Fixture(t, "wave_clustering", &f)
	want := f.Expected
	c := must(cluster.Fit(t.Context(), graphOf(must(local.FromRows(f.Input.Adjacency))),
		cluster.Options{Speed: f.Input.C, Start: f.Input.X0, Samples: f.Input.Samples}))
	testutil.Close(t, "signal", c.Series.RawRowView(0), want.Signal, 1e-10)
	for v, vertex := range c.Vertices {
		testutil.Close(t, "eigenvalues", vertex.Eigenvalues, want.Eigenvalues[:3], 1e-6)
		testutil.Close(t, "components", vertex.Components[1:], want.Components[v], 1e-6)
		if vertex.Label != want.Signs[v] {
			t.Errorf("vertex %d has label %s, want %s", v, vertex.Label, want.Signs[v])
		}
	}
	if !slices.Equal(c.SignGroups, want.Clusters) || !slices.Equal(c.Groups, want.Clusters) || c.Doubts != nil {
		t.Errorf("by signs %v, gathered %v, doubts %q", c.SignGroups, c.Groups, c.Doubts)
	}
}
