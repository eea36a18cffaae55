package tnkit

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/gof"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// doubtedShipments returns shipments that came from the named file with one doubt.
func doubtedShipments(input, code string) *Network {
	net := Must(generators.Shipments(generators.ShipmentsOptions{Holdings: 200, Days: 24, PerDay: 40}))
	provenance := temporal.Provenance{Input: input, Weights: "the number of pigs"}
	doubt.Add(&provenance, code, "A row of %s is odd.", input)
	return View(net.WithProvenance(provenance))
}

func TestEveryResultCarriesTheCautionsOfItsLoad(t *testing.T) {
	net := doubtedShipments("moves.csv", "odd_row")
	node := net.Label(int(net.Links()[0].From))
	modes := Must(POD(net, PODOptions{}))
	rebuilt := Must(modes.Reconstruct(2))
	region := Must(Hybrid(net, HybridOptions{Focal: Must(net.Attribute("region"))[0]}))
	few, shards := GOFOptions{Replicates: 19}, t.TempDir()
	Must(GOFShard(region.Network, gof.Shuffle(region.Network), few, 1, 1, shards))

	for name, result := range map[string]interface{ Card() display.Figure }{
		"network":        net,
		"derived":        Must(net.Coarsen(2)).Sqrt(),
		"POD":            modes,
		"projection":     Must(modes.Project(net)),
		"displacement":   Must(modes.Displacement(DisplacementOptions{})),
		"reconstruction": View(rebuilt),
		"DMD":            Must(DMD(net, DMDOptions{})),
		"sweep":          Must(DMDSweep(net, DMDSweepOptions{})),
		"rhythms":        Must(Rhythms(net, RhythmOptions{})),
		"states":         Must(States(net, StatesOptions{})),
		"forecast":       Must(Forecast(net, ForecastOptions{})),
		"cluster":        Must(Cluster(net, ClusterOptions{})),
		"bursts":         Must(Bursts(net, BurstsOptions{})),
		"chains":         Must(Chains(net, ChainsOptions{})),
		"trace":          Must(Trace(net, node, ChainsOptions{})),
		"spread":         Must(Spread(net, SpreadOptions{From: []string{node}, Transmission: 0.5, Runs: 10})),
		"watch":          Must(Watch(net, WatchOptions{})),
		"regions":        Must(Regions(net, RegionsOptions{})),
		"hybrid":         region,
		"contracted":     region.Network,
		"turnover":       region.Turnover,
		"walk":           region.Walk,
		"spectra":        region.Magnetic,
		"test":           Must(GOF(net, gof.Shuffle(net), few)),
		"merged test":    Must(MergeGOF(shards)),
	} {
		forms := map[string]string{"card": result.Card().String()}
		if whole, ok := result.(Result); ok {
			forms["JSON"] = string(Must(json.Marshal(whole.JSON())))
		}
		for form, text := range forms {
			if !strings.Contains(text, "A row of moves.csv is odd.") || !strings.Contains(text, "number of pigs") {
				t.Errorf("%s: the %s lacks the doubt or the weights:\n%.800s", name, form, text)
			}
		}
		if _, network := result.(Source); network {
			continue // its doubts are in its provenance
		}
		if own, ok := result.(interface{ Doubted(string) bool }); !ok || !own.Doubted("odd_row") {
			t.Errorf("%s: Doubts lacks the load's doubt", name)
		}
	}
}

func TestAProjectionCarriesTheCautionsOfBothNetworks(t *testing.T) {
	modes := Must(POD(doubtedShipments("2023.csv", "odd_row"), PODOptions{}))
	p := Must(modes.Project(doubtedShipments("2024.csv", "other_row")))
	if !p.Doubted("odd_row") || !p.Doubted("other_row") {
		t.Errorf("the doubts are %q", p.Doubts)
	}
	wantText(t, p.Card(), "Modes of", "A row of 2023.csv is odd.", "A row of 2024.csv is odd.")
}
