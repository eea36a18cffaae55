package generators_test

import (
	"fmt"
	"log"
	"math"
	"slices"
	"testing"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/testutil"
)

func ExampleBlockModel() {
	graph, err := generators.BlockModel(generators.BlockModelOptions{Nodes: 7, Blocks: 2, Inside: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(graph.EdgeCounts())
	fmt.Println(graph.Attribute("block"))
	// Output:
	// [9]
	// [1 1 1 2 2 2 2] <nil>
}

func TestBlockModelHasItsDensitiesAndWeights(t *testing.T) {
	graph := testutil.Must(generators.BlockModel(generators.BlockModelOptions{Nodes: 300, Seed: 1}))
	links := map[float64]float64{}
	for link, weight := range graph.Aggregate().Edges() {
		if links[weight]++; link.From == link.To || (link.From/100 == link.To/100) != (weight == 1) {
			t.Fatalf("link %v has weight %g", link, weight)
		}
	}
	testutil.Close(t, "densities", []float64{links[1] / (3 * 4950), links[0.2] / 30_000}, []float64{0.7, 0.15}, 0.015)
}

func TestBlockModelRefusesBadOptions(t *testing.T) {
	for _, opts := range []generators.BlockModelOptions{{Nodes: 2}, {Blocks: -1}, {Inside: 2}, {Across: math.NaN()},
		{AcrossWeight: -1}, {Nodes: 1e6}} {
		if _, err := generators.BlockModel(opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
}

func TestBlockModelWithSizes(t *testing.T) {
	net := testutil.Must(generators.BlockModel(generators.BlockModelOptions{Sizes: []int{2, 4}, Inside: 1}))
	blocks := testutil.Must(net.Attribute("block"))
	if len(net.Links()) != 1+6 || !slices.Equal(blocks, []string{"1", "1", "2", "2", "2", "2"}) {
		t.Errorf("links %v, blocks %v", net.Links(), blocks)
	}
	for _, opts := range []generators.BlockModelOptions{{Sizes: []int{3, 0}}, {Sizes: []int{3}, Nodes: 3}} {
		if _, err := generators.BlockModel(opts); err == nil {
			t.Errorf("%+v was accepted", opts)
		}
	}
}
