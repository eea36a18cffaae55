package temporal_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

func ExampleBuilder() {
	var b temporal.Builder
	b.Add(0, 0, 1, 3)
	b.Add(0, 1, 0, 2)
	b.Add(2, 1, 2, 1)
	net, err := b.Build(
		temporal.Spec{
			Labels:     []string{"ann", "bo", "cy"},
			Snapshots:  3,
			Undirected: true,
			Axis:       temporal.Axis{Unit: temporal.Day},
		},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(net)
	fmt.Println(net.EdgeCounts(), net.Snapshot(0).At(1, 0))
	// Output:
	// undirected temporal network: 3 nodes, 3 snapshots of 1 day, 2 distinct links
	// [1 0 1] 5
}

func ExampleFromMatrices() {
	net, err := temporal.FromMatrices(temporal.Spec{}, []mat.Matrix{
		mat.NewDense(2, 2, []float64{0, 1, 0, 0}),
		mat.NewDense(2, 2, []float64{0, 2, 4, 0}),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Formatted(net.Aggregate()))
	// Output:
	// ⎡0  3⎤
	// ⎣4  0⎦
}

func ExampleFromGraphs() {
	g := simple.NewUndirectedGraph()
	g.SetEdge(simple.Edge{F: simple.Node(1), T: simple.Node(2)})
	g.AddNode(simple.Node(3))
	net, err := temporal.FromGraphs(temporal.Axis{}, []graph.Graph{g, simple.NewUndirectedGraph()})
	if err != nil {
		log.Fatal(err)
	}
	for t := range net.Len() {
		fmt.Println(len(topo.ConnectedComponents(net.Snapshot(t).Graph().(graph.Undirected))), "components")
	}
	// Output:
	// 2 components
	// 3 components
}
