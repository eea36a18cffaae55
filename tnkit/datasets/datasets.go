// Package datasets gives public data sets by name.
//
// A file is taken from the folder that TNKIT_DATA names, or else downloaded once
// into the user's cache folder. Either way its SHA-256 sum is checked.
//
// This is a package of its own so that only the cells that import it link an
// HTTP client.
package datasets

import (
	"cmp"
	"context"
	"os"
	"os/signal"

	"github.com/tnkit/tnkit/tnkit"
)

// WorkplaceCredit names the source of [Workplace]. Cite it with any result.
const WorkplaceCredit = `M. Génois and A. Barrat, "Can co-location be used as a proxy for face-to-face contacts?", ` +
	"EPJ Data Science 7, 11 (2018); SocioPatterns collaboration, www.sociopatterns.org; CC0"

var workplace = collection{
	address: "https://raw.githubusercontent.com/SocioPatterns/sociopatterns/c92d75db116825459a0428811422a9ce39acdc1e/assets/data/",
	folder:  "sociopatterns",
	links:   file{"workplace_InVS15_tij.dat.gz", "339eb090d506d750f38a2c1ac6aca76c00c55b462f9dea325933d8b7bc260871"},
	nodes:   file{"workplace_InVS15_metadata.txt", "e78d9f582975d28f1d151dbb77d7f4479de143d29c372c95c83941d41d0d8b45"},
	columns: "id,department",
	credit:  WorkplaceCredit,
}

// Workplace returns the face-to-face contacts of 217 people in a French office
// building over two weeks of 2015, recorded every 20 seconds by wearable sensors.
//
// The network is undirected, its weights count 20-second contacts, and its nodes
// have the attribute "department". Time runs from the midnight before the first
// day and has no dates. Of the options, Bin (by default "1h"), Binary, Start and
// End are of use. The download is 243 kB.
func Workplace(options tnkit.LoadOptions) (*tnkit.Network, error) { return workplace.load(options) }

// collection is a SocioPatterns contact list with its table of nodes.
type collection struct {
	address, folder string
	links, nodes    file
	columns, credit string
}

func (c collection) load(o tnkit.LoadOptions) (*tnkit.Network, error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	links, err := c.find(ctx, c.links)
	if err != nil {
		return nil, err
	}
	if o.Nodes == "" {
		if o.Nodes, err = c.find(ctx, c.nodes); err != nil {
			return nil, err
		}
		o.NodeColumns = c.columns
	}
	o.Layout, o.Bin = "sociopatterns", cmp.Or(o.Bin, "1h")
	net, err := tnkit.Load(links, o)
	if err == nil {
		net.Report.Credit = c.credit
	}
	return net, err
}
