package tnkit_test

import (
	"fmt"
	"strings"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit"
)

func ExampleHybrid() {
	national := tnkit.Must(generators.Shipments(generators.ShipmentsOptions{Days: 7, Seed: 1}))
	r := tnkit.Must(tnkit.Hybrid(national, tnkit.HybridOptions{Focal: "Utrecht"}))
	fmt.Println(r.Network.Focal, "has", r.Network.Nodes()-39, "farms")
	fmt.Println(len(r.Turnover.Edges.New), len(r.Walk.Farm), len(r.Magnetic.Values), "days of each family")
	// Output:
	// CR17 has 40 farms
	// 7 7 7 days of each family
}

// twoDays has a cycle through two farms and a region, which then breaks.
func twoDays() *tnkit.HybridNetwork {
	shipments := tnkit.Must(tnkit.Read(strings.NewReader(`date,source,target,source_region,target_region
2024-03-01,a,b,East,East
2024-03-01,b,x,East,West
2024-03-01,y,a,West,East
2024-03-02,a,b,East,East
`), tnkit.LoadOptions{Bin: "1d"}))
	return tnkit.Must(tnkit.Contract(shipments, tnkit.ContractOptions{Focal: "East"}))
}

func ExampleContract() {
	net := twoDays()
	fmt.Println(net.Labels(), net.Farm)
	// Output: [a b West] [true true false]
}

func ExampleTurnover() {
	links := tnkit.Must(tnkit.Turnover(twoDays(), tnkit.TurnoverOptions{})).Edges
	fmt.Println("new", links.New, "persist", links.Persist, "churn", links.Churn)
	// Output: new [3 0] persist [0 1] churn [0 2]
}

func ExampleWalk() {
	fmt.Printf("%.3f\n", tnkit.Must(tnkit.Walk(twoDays(), tnkit.WalkOptions{})).Farm)
	// Output: [0.667 1.000]
}

func ExampleMagnetic() {
	fmt.Printf("%.3f\n", tnkit.Must(tnkit.Magnetic(twoDays(), tnkit.MagneticOptions{})).Values)
	// Output: [[0.134 1.000 1.866] [2.000]]
}
