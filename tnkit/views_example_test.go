package tnkit_test

import (
	"fmt"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

func ExampleNetwork_SimilarityMatrix() {
	var b temporal.Builder
	b.Add(0, 0, 1, 3)
	b.Add(0, 1, 2, 4)
	b.Add(1, 0, 1, 1)
	net := tnkit.View(tnkit.Must(b.Build(temporal.Spec{Labels: []string{"a", "b", "c"}, Snapshots: 2})))
	fmt.Printf("%.2f\n", tnkit.Must(net.SimilarityMatrix()).At(0, 1))
	// Output: 0.60
}

func ExampleNetwork_Player() {
	model := generators.PersistenceOptions{Farms: 3, FarmBirth: new(1.0), OtherBirth: new(0.0)}
	net := tnkit.View(tnkit.Must(generators.Persistence(model)))
	fmt.Println(net.Player()) // in a notebook, display.Show(net.Player())
	// Output: [Player of 10 frames. Day 1. Node-link drawing of 42 nodes and 6 links]
}

func ExampleHybridNetwork_On() {
	model := generators.PersistenceOptions{Farms: 3, FarmBirth: new(1.0), OtherBirth: new(0.0)}
	net := tnkit.Must(generators.Persistence(model))
	boundaries := geo.Netherlands() // or geo.Load a GeoJSON file
	fmt.Println(tnkit.Must(tnkit.Contract(net, tnkit.ContractOptions{})).On(boundaries).Map(0))
	// Output: [Flows: Day 1. Map of 42 nodes and 6 links]
}

func ExampleSimulator() {
	model := generators.PersistenceOptions{Focal: "Twente", Persistence: new(0.8)}
	tnkit.Simulator(tnkit.SimulatorOptions{Model: model})
}
