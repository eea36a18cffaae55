// Command pictures draws the README's pictures. Run it from the repository's root.
package main

import (
	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit"
)

func save(name string, height int, panels ...display.Figure) {
	tnkit.Check(display.Row(panels...).Size(900, height).Save("docs/pictures/" + name + ".png"))
}

func main() {
	life := tnkit.Must(tnkit.POD(tnkit.Must(generators.Life(generators.LifeOptions{Seed: 1})), tnkit.PODOptions{}))
	country := tnkit.Must(generators.Shipments(generators.ShipmentsOptions{Seed: 1}))
	hybrid := tnkit.Must(tnkit.Hybrid(country, tnkit.HybridOptions{Focal: "CR12"}))
	save("overview", 380, life.Orbit().Title("Orbit of the Game of Life"), hybrid.Network.Map(1).Title("Shipments around Twente"))

	permutation := generators.PermutationOptions{Cycles: []int{7, 3}, Seed: 1}
	_, roots, err := permutation.Operator()
	tnkit.Check(err)
	dmd := tnkit.Must(tnkit.DMD(tnkit.Must(generators.Permutation(permutation)), tnkit.DMDOptions{Centering: "none"}))
	blocks := tnkit.Must(generators.BlockModel(generators.BlockModelOptions{Seed: 1}))
	save("gallery", 310, dmd.UnitCircle(roots...), tnkit.Must(tnkit.Cluster(blocks, tnkit.ClusterOptions{})).Drawing(), hybrid.Turnover.TEA())
}
