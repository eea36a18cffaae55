package pod_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/netio"
	"github.com/tnkit/tnkit/tnkit/pod"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func flat(m mat.Matrix) []float64 { return mat.DenseCopyOf(m).RawMatrix().Data }

// mapped returns a network with every entry of every matrix changed.
func mapped(net *temporal.Network, change func(w float64) float64) *temporal.Network {
	matrices := make([]mat.Matrix, net.Len())
	for t := range matrices {
		var a mat.Dense
		a.Apply(func(_, _ int, w float64) float64 { return change(w) }, net.Snapshot(t))
		matrices[t] = &a
	}
	return testutil.Must(temporal.FromMatrices(net.Spec(), matrices))
}

func squaredDistance(a, b *temporal.Network) (sum float64) {
	for t := range a.Len() {
		sum += math.Pow(floats.Distance(flat(a.Snapshot(t)), flat(b.Snapshot(t)), 2), 2)
	}
	return sum
}

func TestFixture(t *testing.T) {
	var f struct {
		Input    struct{ Snapshots [][][]float64 }
		Expected struct {
			Mean, Coordinates [][]float64
			Modes             [][][]float64
			Eigenvalues       []float64
			Energy            []float64 `json:"energy_share"`
			SquaredError      []float64 `json:"squared_error"`
		}
	}
	testutil.Fixture(t, "pod", &f)
	var matrices []mat.Matrix
	for _, rows := range f.Input.Snapshots {
		matrices = append(matrices, mat.NewDense(4, 4, slices.Concat(rows...)))
	}
	net := testutil.Must(temporal.FromMatrices(temporal.Spec{}, matrices))
	all := testutil.Must(pod.Fit(t.Context(), net, pod.Options{}))
	testutil.Close(t, "eigenvalues", all.Eigenvalues, f.Expected.Eigenvalues, 1e-9)
	testutil.Close(t, "energy", all.Energy, f.Expected.Energy, 1e-9)
	testutil.Close(t, "mean", flat(all.Mean()), slices.Concat(f.Expected.Mean...), 1e-9)

	r := testutil.Must(pod.Fit(t.Context(), net, pod.Options{Rank: 3}))
	testutil.Close(t, "coordinates", flat(r.Coordinates), slices.Concat(f.Expected.Coordinates...), 1e-9)
	for k, want := range f.Expected.Modes {
		testutil.Close(t, "mode", flat(testutil.Must(r.ModeMatrix(k+1))), slices.Concat(want...), 1e-9)
		rebuilt := testutil.Must(r.Reconstruct(k + 1))
		lost := f.Expected.SquaredError[k]
		testutil.Close(
			t,
			"error, stated and real",
			[]float64{rebuilt.SquaredError, squaredDistance(rebuilt.Network, net)},
			[]float64{lost, lost},
			1e-9,
		)
	}
	testutil.Close(
		t,
		"compression",
		[]float64{testutil.Must(r.Truncation(1)).Compression},
		[]float64{8 * 16.0 / (16 + 16 + 8)},
		1e-12,
	)
}

func TestHighSchoolAgreesWithNumPy(t *testing.T) {
	// The squared singular values, by numpy.linalg.svd, of the 101 centred 327 × 327 matrices.
	want := []float64{
		3983469.341825, 1511915.785863, 1381012.141846, 1141540.394076, 901363.2347202, 771398.5735556, 712834.6275974,
		641265.9211246, 618246.7699456, 520897.7372605, 476645.4615406, 444218.7248855, 389383.3778295, 363988.6730622,
		330534.9539341, 320454.9266703, 286039.5155062, 253446.0970062, 225451.1757514, 208283.7934189, 201838.2344588,
		191644.7514902, 161640.6098019, 148616.817316, 146145.5413327, 141533.452614, 138389.0014296, 132823.6008436,
		116488.5908894, 114613.3472592, 105524.3461304, 101010.4353392, 95112.17414338, 92342.19416917, 90408.84046254,
		84909.6257911, 75734.98888813, 71933.68458897, 54698.32564071, 48903.29932624, 47341.4651215,
	}
	path := testutil.Data(t, "sociopatterns/HighSchool2013_proximity_net.csv.gz")
	net, _, err := netio.Load(
		t.Context(),
		path,
		netio.Options{Columns: "time,source,target", Bin: "1h", Undirected: true},
	)
	if err != nil {
		t.Fatal(err)
	}
	for rank, opts := range map[int]pod.Options{10: {}, len(want): {FullSpectrum: true}} {
		got := testutil.Must(pod.Fit(t.Context(), net, opts)).Eigenvalues
		if len(got) != rank {
			t.Fatalf("%d modes, want %d", len(got), rank)
		}
		testutil.Close(
			t,
			"ratio",
			floats.DivTo(make([]float64, rank), got, want[:rank]),
			slices.Repeat([]float64{1}, rank),
			1e-9,
		)
	}
}

func TestModesAreOrthonormalAndRebuildTheNetwork(t *testing.T) {
	sparse := generators.WhiteEROptions{Nodes: 50, Snapshots: 60, Density: new(0.005), Directed: true}
	undirected := generators.SinusoidsOptions{Nodes: 6, Snapshots: 300, Undirected: true}
	weakNoise := generators.SinusoidsOptions{Nodes: 20, Snapshots: 60, Noise: new(1e-8)}
	for name, net := range map[string]*temporal.Network{
		"binary":     testutil.Must(generators.WhiteER(generators.WhiteEROptions{Nodes: 20, Snapshots: 90})),
		"sparse":     testutil.Must(generators.WhiteER(sparse)),
		"undirected": testutil.Must(generators.Sinusoids(undirected)),
		"weak noise": testutil.Must(generators.Sinusoids(weakNoise)),
	} {
		r := testutil.Must(pod.Fit(t.Context(), net, pod.Options{FullSpectrum: true}))
		modes := mat.NewDense(r.Rank(), net.Nodes()*net.Nodes(), nil)
		for k := range r.Rank() {
			mode := flat(testutil.Must(r.ModeMatrix(k + 1)))
			if modes.SetRow(k, mode); floats.Max(mode) < -floats.Min(mode)*(1-1e-6) {
				t.Errorf("%s: the largest entry of mode %d is negative", name, k+1)
			}
		}
		var products mat.Dense
		products.Mul(modes, modes.T())
		testutil.Close(
			t,
			name+": products",
			flat(&products),
			flat(mat.NewDiagDense(r.Rank(), slices.Repeat([]float64{1}, r.Rank()))),
			1e-6,
		)
		testutil.Close(t, name+": projection", flat(testutil.Must(r.Project(net))), flat(r.Coordinates), 1e-10)
		if lost := squaredDistance(testutil.Must(r.Reconstruct(r.Rank())).Network, net); !(lost < 1e-20*r.Total) {
			t.Errorf("%s: all modes miss %g of %g", name, lost, r.Total)
		}
	}
}

func TestUnitsAndOffsetsChangeNothing(t *testing.T) {
	for _, noise := range []float64{0, 0.5} {
		net := testutil.Must(generators.Sinusoids(generators.SinusoidsOptions{Nodes: 15, Noise: &noise}))
		want := testutil.Must(pod.Fit(t.Context(), net, pod.Options{}))
		for _, c := range [][2]float64{{1e-12, 0}, {1e12, 0}, {1, 1e9}} {
			got := testutil.Must(
				pod.Fit(t.Context(), mapped(net, func(w float64) float64 { return c[0]*w + c[1] }), pod.Options{}),
			)
			testutil.Close(t, "energy", got.Energy, want.Energy, 1e-7)
		}
	}
}

func TestRankByEnergy(t *testing.T) {
	net := testutil.Must(generators.WhiteER(generators.WhiteEROptions{Nodes: 12, Snapshots: 450}))
	for _, share := range []float64{0.01, 0.6, 1} {
		r := testutil.Must(pod.Fit(t.Context(), net, pod.Options{Energy: share}))
		if held := floats.Sum(r.Energy); held < share-1e-9 || held-r.Energy[r.Rank()-1] >= share {
			t.Errorf("%d modes hold %g for a share of %g", r.Rank(), held, share)
		}
	}
}

func TestProjectionMatchesNodesByName(t *testing.T) {
	read := func(text string, undirected bool) *temporal.Network {
		net, _, err := netio.Read(
			t.Context(),
			strings.NewReader("time,source,target,weight\n"+text),
			netio.Options{Bin: "1", Undirected: undirected},
		)
		return testutil.Must(net, err)
	}
	r := testutil.Must(pod.Fit(t.Context(), read("0,b,c,1\n1,b,c,3\n", true), pod.Options{}))
	got := testutil.Must(r.Project(read("0,c,a,9\n0,c,b,5\n1,a,b,1\n", true)))
	testutil.Close(t, "coordinates", flat(got), []float64{3 * math.Sqrt2, -2 * math.Sqrt2}, 1e-12)
	if got.SharedNodes != 2 || got.SharedLinks != 1 || got.SharedWeight != 5.0/15 || !got.Doubted("little_shared") {
		t.Errorf("the networks share %+v", got)
	}
	for want, other := range map[string]*temporal.Network{
		"no node name": read("0,x,y,1\n", true), "directed": read("0,b,c,1\n", false),
	} {
		if _, err := r.Project(other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one about %q", err, want)
		}
	}
}

func TestErrorsSayWhatIsNeeded(t *testing.T) {
	periodic := func(period, snapshots int) *temporal.Network {
		return testutil.Must(generators.PeriodicER(generators.PeriodicEROptions{Period: period, Snapshots: snapshots}))
	}
	good := periodic(3, 9)
	for _, c := range []struct {
		want string
		net  *temporal.Network
		opts pod.Options
	}{
		{"no variation", periodic(1, 10), pod.Options{}},
		{"no variation", mapped(good, func(float64) float64 { return 0 }), pod.Options{}},
		{"at least 2 snapshots", periodic(1, 1), pod.Options{}},
		{"needs a network", nil, pod.Options{}},
		{"not -1", good, pod.Options{Rank: -1}},
		{"between 0 and 1", good, pod.Options{Energy: 90}},
		{"only one of", good, pod.Options{Rank: 2, FullSpectrum: true}},
	} {
		if _, err := pod.Fit(t.Context(), c.net, c.opts); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("error %v, want one about %q", err, c.want)
		}
	}
	r := testutil.Must(pod.Fit(t.Context(), good, pod.Options{Rank: 5}))
	if _, err := r.ModeMatrix(3); err == nil || !strings.Contains(err.Error(), "1 to 2") ||
		!strings.Contains(r.Doubts[0], "only 2") {
		t.Errorf("error %v, doubts %q", err, r.Doubts)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pod.Fit(ctx, good, pod.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
	t.Setenv("TNKIT_MEMORY_GB", "1e-7")
	if _, err := r.Reconstruct(1); !errors.Is(err, limit.ErrTooLarge) {
		t.Errorf("over the memory limit: %v", err)
	}
}
