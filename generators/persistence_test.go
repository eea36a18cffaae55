package generators_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
	"github.com/tnkit/tnkit/tnkit/walk"
)

func TestPersistenceDefaultRunIsTheSimulators(t *testing.T) {
	var firstWeights []float64
	for seed := range uint64(50) {
		net := testutil.Must(generators.Persistence(generators.PersistenceOptions{Seed: seed}))
		counts := testutil.Must(turnover.Fit(t.Context(), net, turnover.Options{SelfLoops: true}))
		mass := testutil.Must(walk.Fit(t.Context(), net, walk.Options{Unweighted: true}))
		for name, c := range map[string][3]float64{
			"nodes":           {float64(net.Nodes()), 69, 69},
			"links on day 1":  {float64(counts.Edges.Total[0]), 55, 130},
			"links on day 10": {float64(counts.Edges.Total[9]), 190, 315},
			"TEA novelty":     {counts.Edges.Novelty, 0.40, 0.49},
			"TEA persistence": {counts.Edges.Persistence, 0.49, 0.58},
			"TNA novelty":     {counts.Nodes.Novelty, 0.09, 0.135},
			"TNA persistence": {counts.Nodes.Persistence, 0.86, 0.91},
			"farm mass":       {mass.Farm[9], 0.38, 0.70},
		} {
			if !(c[0] >= c[1] && c[0] <= c[2]) {
				t.Errorf("seed %d: %s is %g, outside [%g, %g]", seed, name, c[0], c[1], c[2])
			}
		}
		if slices.ContainsFunc(net.Links(), func(l temporal.Link) bool { return l.From == l.To }) {
			t.Errorf("seed %d has a self-loop", seed)
		}
		for _, w := range net.Snapshot(0).Edges() {
			firstWeights = append(firstWeights, w)
		}
	}
	if mean := stat.Mean(firstWeights, nil); math.Abs(mean-40.5) > 2 || slices.Min(firstWeights) != 1 ||
		slices.Max(firstWeights) != 120 {
		t.Errorf("new weights run from %g to %g with mean %g", slices.Min(firstWeights), slices.Max(firstWeights), mean)
	}
}

func TestPersistenceLinksDependOnTheSeedAndNotTheRegion(t *testing.T) {
	links := func(focal string, seed uint64) []temporal.Link {
		return testutil.Must(generators.Persistence(generators.PersistenceOptions{Focal: focal, Seed: seed})).Links()
	}
	if !slices.Equal(links("CR01", 0), links("utrecht", 0)) || slices.Equal(links("CR01", 0), links("CR01", 1)) {
		t.Error("the links must follow the seed alone, and seed 0 is not seed 1")
	}
}

func TestPersistenceTakesProbabilitiesOfZeroAndOne(t *testing.T) {
	net := testutil.Must(generators.Persistence(generators.PersistenceOptions{
		Farms: 5, Days: 3, Persistence: new(0.0), FarmBirth: new(1.0), OtherBirth: new(0.0),
	}))
	if got := net.EdgeCounts(); !slices.Equal(got, []int{20, 20, 20}) {
		t.Errorf("links per day: %v", got)
	}
}

func TestFitPersistenceRecoversTheProbabilities(t *testing.T) {
	for _, want := range [][3]float64{{0.65, 0.04, 0.015}, {0.2, 0.25, 0.1}, {0, 0.1, 0.02}, {0.95, 0.01, 0.002}} {
		net := testutil.Must(generators.Persistence(generators.PersistenceOptions{
			Farms: 60, Days: 120, Persistence: &want[0], FarmBirth: &want[1], OtherBirth: &want[2], Seed: 1,
		}))
		persistence, farm, other := testutil.Must(generators.FitPersistence(net)).Probabilities()
		testutil.Close(t, "persistence", []float64{persistence}, want[:1], 0.01)
		testutil.Close(t, "births over the true ones", []float64{farm / want[1], other / want[2]}, []float64{1, 1}, 0.1)
	}
}

func TestFittedPersistenceDrawsNetworksLikeTheObservedOne(t *testing.T) {
	plain := testutil.Must(generators.WhiteER(generators.WhiteEROptions{Seed: 1}))
	farms := testutil.Must(generators.Persistence(generators.PersistenceOptions{Seed: 1}))
	for _, observed := range []*temporal.Network{plain, farms} {
		drawn := testutil.Must(generators.Persistence(testutil.Must(generators.FitPersistence(observed))))
		if fmt.Sprint(drawn.Spec(), hybrid.Farms(drawn)) != fmt.Sprint(observed.Spec(), hybrid.Farms(observed)) {
			t.Errorf("%v has other nodes or times than %v", drawn, observed)
		}
		for link, w := range observed.Snapshot(0).Edges() {
			if drawn.Snapshot(0).At(int(link.From), int(link.To)) != w {
				t.Fatal("the first snapshot is not the observed one")
			}
		}
		for _, w := range drawn.Snapshot(9).Edges() {
			if observed == plain && w != 1 {
				t.Fatalf("a model of a binary network draws the weight %g", w)
			}
		}
	}
}

func TestShipmentsHaveTheirStatedShape(t *testing.T) {
	net := testutil.Must(generators.Shipments(generators.ShipmentsOptions{Holdings: 8000, Days: 14, Seed: 1}))
	regions := testutil.Must(net.Attribute(hybrid.RegionAttribute))
	var inside, total float64
	daily := make([]float64, 7)
	for day := range net.Len() {
		for link, w := range net.Snapshot(day).Edges() {
			if link.From == link.To {
				t.Fatal("a holding ships to itself")
			}
			if regions[link.From] == regions[link.To] {
				inside += w
			}
			total, daily[day%7] = total+w, daily[day%7]+w
		}
	}
	testutil.Close(t, "share inside a region, Saturday, Sunday, animals over their expected number",
		[]float64{inside / total, daily[5] / daily[0], daily[6] / daily[0], total / (14 * 4000 * 40.5)},
		[]float64{0.4, 0.3, 0.1, 1}, 0.03)
	fickle := testutil.Must(generators.Shipments(generators.ShipmentsOptions{Holdings: 8000, Days: 14,
		Loyalty: new(0.0), Seed: 1}))
	if len(fickle.Links()) < len(net.Links())*5/4 {
		t.Errorf("%d distinct links without loyalty and %d with it", len(fickle.Links()), len(net.Links()))
	}
}

func TestHybridGeneratorsSayWhatIsWrong(t *testing.T) {
	failure := func(_ any, err error) error { return err }
	oneDay := testutil.Must(generators.Persistence(generators.PersistenceOptions{Days: 1}))
	for want, err := range map[string]error{
		"FarmBirth is a probability": failure(generators.Persistence(
			generators.PersistenceOptions{FarmBirth: new(math.NaN())})),
		`not "Paris"`:              failure(generators.Persistence(generators.PersistenceOptions{Focal: "Paris"})),
		"not -1 and 10":            failure(generators.Persistence(generators.PersistenceOptions{Farms: -1})),
		"use fewer farms":          failure(generators.Persistence(generators.PersistenceOptions{Farms: 100_000})),
		"before the last":          failure(generators.FitPersistence(oneDay)),
		"holdings, not 10":         failure(generators.Shipments(generators.ShipmentsOptions{Holdings: 10})),
		"Loyalty is a probability": failure(generators.Shipments(generators.ShipmentsOptions{Loyalty: new(2.0)})),
		"use fewer days":           failure(generators.Shipments(generators.ShipmentsOptions{PerDay: 1e9})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func ExamplePersistence() {
	net, _ := generators.Persistence(generators.PersistenceOptions{Focal: "Utrecht", Persistence: new(0.8), Seed: 1})
	fmt.Println(net.Nodes(), "nodes around", hybrid.Focal(net), "for", net.Len(), "days")
	// Output: 69 nodes around CR17 for 10 days
}

func ExampleFitPersistence() {
	net, _ := generators.Persistence(generators.PersistenceOptions{Days: 365, Persistence: new(0.8), Seed: 1})
	model, _ := generators.FitPersistence(net)
	persistence, farmBirth, otherBirth := model.Probabilities()
	fmt.Printf("%.2f %.2f %.3f\n", persistence, farmBirth, otherBirth)
	// Output: 0.80 0.04 0.015
}

func ExampleShipments() {
	net, _ := generators.Shipments(generators.ShipmentsOptions{Days: 7, Seed: 1})
	regions, _ := net.Attribute("region")
	fmt.Println(net.Nodes(), "holdings from", net.Axis().Label(0), "on;", net.Label(0), "lies in", regions[0])
	// Output: 1600 holdings from 2024-01-01 on; H1 lies in CR01
}
