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

// Workplace2013Credit names the source of [Workplace2013]. Cite it with any result.
const Workplace2013Credit = `M. Génois and others, "Data on face-to-face contacts in an office building suggest a ` +
	`low-cost vaccination strategy based on community linkers", Network Science 3, 326 (2015); ` +
	"SocioPatterns collaboration, www.sociopatterns.org; CC0"

const socioPatterns = "https://raw.githubusercontent.com/SocioPatterns/sociopatterns/" +
	"c92d75db116825459a0428811422a9ce39acdc1e/assets/data/"

var workplace = collection{
	address: socioPatterns,
	folder:  "sociopatterns",
	links:   file{"workplace_InVS15_tij.dat.gz", "339eb090d506d750f38a2c1ac6aca76c00c55b462f9dea325933d8b7bc260871"},
	nodes:   file{"workplace_InVS15_metadata.txt", "e78d9f582975d28f1d151dbb77d7f4479de143d29c372c95c83941d41d0d8b45"},
	columns: "id,department",
	credit:  WorkplaceCredit,
}

var workplace2013 = collection{
	address: socioPatterns,
	folder:  "sociopatterns",
	links:   file{"workplace_InVS_tij.dat.zip", "bf818f7e819864e134c90ed82f2cda6ca9d9548d43fe4d05002ac068c91258c0"},
	nodes:   file{"workplace_InVS_metadata.txt", "4a62b35fa54376b29425731e1a13e73138f09e3c8ff6b04823103e20a99af8f0"},
	columns: "id,department",
	origin:  "2013-06-24",
	credit:  Workplace2013Credit,
}

// Workplace returns the face-to-face contacts of 217 people in a French office
// building over two weeks of 2015, recorded every 20 seconds by wearable sensors.
//
// The network is undirected, its weights count 20-second contacts, and its nodes
// have the attribute "department". Time runs from the midnight before the first
// day and has no dates. Of the options, Bin (by default "1h"), Binary, Start and
// End are of use. The download is 243 kB.
func Workplace(options tnkit.LoadOptions) (*tnkit.Network, error) { return workplace.load(options) }

// Workplace2013 is [Workplace] for an earlier study in the same building: 92 people
// over two weeks from Monday 24 June 2013. Its times are dates, as the building's
// clocks showed them. The download is 31 kB.
func Workplace2013(options tnkit.LoadOptions) (*tnkit.Network, error) {
	return workplace2013.load(options)
}

// collection is a SocioPatterns contact list with its table of nodes.
type collection struct {
	address, folder string
	links, nodes    file
	columns, credit string
	// origin is the date of time 0, if it is known.
	origin string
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
	o.Layout, o.Bin, o.Origin = "sociopatterns", cmp.Or(o.Bin, "1h"), cmp.Or(o.Origin, c.origin)
	net, err := tnkit.Load(links, o)
	if err == nil {
		net.Report.Credit = c.credit
	}
	return net, err
}
