// Command pictures draws the README's pictures. Run it from the repository's root.
package main

import (
	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit"
	"github.com/tnkit/tnkit/tnkit/datasets"
)

func save(name string, height int, panels ...display.Figure) {
	tnkit.Check(display.Row(panels...).Size(900, height).Save("docs/pictures/" + name + ".png"))
}

func main() {
	office := tnkit.Must(datasets.Workplace(tnkit.LoadOptions{Bin: "20m"}))
	cycles := tnkit.Must(tnkit.Rhythms(office, tnkit.RhythmOptions{}))
	states := tnkit.Must(tnkit.States(office, tnkit.StatesOptions{}))
	save("overview", 290, cycles.Periodogram(), states.Timeline())

	life := tnkit.Must(tnkit.POD(tnkit.Must(generators.Life(generators.LifeOptions{Seed: 1})), tnkit.PODOptions{}))
	country := tnkit.Must(generators.Shipments(generators.ShipmentsOptions{Seed: 1}))
	hybrid := tnkit.Must(tnkit.Hybrid(country, tnkit.HybridOptions{Focal: "CR12"}))
	save("gallery", 380,
		life.Orbit().Title("Orbit of the Game of Life"), hybrid.Network.Map(1).Title("Shipments around Twente"))
}
