package generators

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

const maxHoldings = 10_000_000

// The made-up country, as [Shipments] describes it.
const (
	defaultHoldings, defaultShipmentDays, defaultLoyalty = 1600, 28, 0.7
	homeShare, reachKm                                   = 0.4, 40
	saturday, sunday                                     = 0.3, 0.1
	// shipmentBytes is the memory for one shipment while the network is built.
	shipmentBytes = 80
)

// ShipmentsOptions configures [Shipments].
type ShipmentsOptions struct {
	// Holdings is the number of holdings in the country (1,600), at least 80. They
	// are shared equally among the 40 COROP regions.
	Holdings int
	// Days is the number of days (28), from Monday 1 January 2024.
	Days int
	// PerDay is the mean number of shipments a day; by default one for every two
	// holdings.
	PerDay int
	// Loyalty is the probability that a shipment goes to one of its sender's three
	// regular partners (0.7). Write new(0.0) for none.
	Loyalty *float64
	// Seed selects the random network.
	Seed uint64
}

// Shipments returns made-up livestock movements between the holdings of the
// Netherlands. Each node has its COROP code as the attribute "region", ready for
// contraction.
//
// Holdings send and receive in proportion to a log-normal size. A partner lies
// in the sender's own region with probability 0.4, and otherwise in a region
// whose chance falls by a factor e every 40 km. Saturdays have 30% of a weekday's
// shipments and Sundays 10%. A shipment holds 1 + ⌊120 u²⌋ animals, with u uniform.
func Shipments(opts ShipmentsOptions) (*temporal.Network, error) {
	return opts.Draw(rng.New(opts.Seed, 0))
}

// Draw is [Shipments] with r in place of the seed. The method value opts.Draw is
// a model for a goodness-of-fit test.
func (o ShipmentsOptions) Draw(r *rand.Rand) (*temporal.Network, error) {
	places := geo.COROP()
	holdings, days := cmp.Or(o.Holdings, defaultHoldings), cmp.Or(o.Days, defaultShipmentDays)
	loyalty, err := probability("Loyalty", o.Loyalty, defaultLoyalty)
	perDay := float64(cmp.Or(o.PerDay, holdings/2))
	switch {
	case holdings < 2*len(places) || holdings > maxHoldings:
		return nil, fmt.Errorf("the country needs %d to %d holdings, not %d", 2*len(places), maxHoldings, holdings)
	case days < 1 || days > temporal.MaxSnapshots || perDay < 0:
		return nil, fmt.Errorf("shipments need 1 to %d days and a positive number a day, not %d and %g",
			temporal.MaxSnapshots, days, perDay)
	case err != nil:
		return nil, err
	}
	if err := limit.Memory(shipmentBytes*perDay*float64(days), "the shipments", "use fewer days or shipments"); err !=
		nil {
		return nil, err
	}

	// Holding i lies in region i mod 40, as its member number i / 40.
	labels, regions := make([]string, holdings), make([]string, holdings)
	var senders lottery
	members := make([]lottery, len(places))
	for i := range holdings {
		labels[i], regions[i] = "H"+strconv.Itoa(i+1), places[i%len(places)].Code
		size := math.Exp(r.NormFloat64())
		senders.add(size)
		members[i%len(places)].add(size)
	}
	neighbours := gravity(places)
	partner := func(from int) int {
		for {
			region := from % len(places)
			if r.Float64() >= homeShare {
				region = neighbours[region].draw(r)
			}
			if to := members[region].draw(r)*len(places) + region; to != from {
				return to
			}
		}
	}
	regular := make([][3]int, holdings)
	for i := range regular {
		regular[i] = [3]int{partner(i), partner(i), partner(i)}
	}

	var b temporal.Builder
	week, due, sent := [7]float64{1, 1, 1, 1, 1, saturday, sunday}, 0.0, 0.0
	for t := range days {
		for due += perDay * week[t%7] * 7 / (5 + saturday + sunday); sent < math.Round(due); sent++ {
			from := senders.draw(r)
			to := regular[from][r.IntN(3)]
			if r.Float64() >= loyalty {
				to = partner(from)
			}
			b.Add(t, from, to, shipmentSize(r.Float64()))
		}
	}
	axis := temporal.Axis{Unit: temporal.Day, Origin: time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)}
	net, err := b.Build(temporal.Spec{Labels: labels, Snapshots: days, Axis: axis})
	if err != nil {
		return nil, err
	}
	return net.WithAttribute(hybrid.RegionAttribute, regions)
}

// shipmentSize turns a uniform number into 1 to 120 animals, 40.5 on average.
func shipmentSize(u float64) float64 { return 1 + math.Floor(120*u*u) }

// gravity returns, for each place, the chances of trading with the others.
func gravity(places []geo.Place) []lottery {
	const kmPerDegree = 111.2
	chances := make([]lottery, len(places))
	for i, a := range places {
		for j, b := range places {
			km := kmPerDegree * math.Hypot(a.Lat-b.Lat, (a.Lon-b.Lon)*math.Cos(a.Lat*math.Pi/180))
			if i == j {
				km = math.Inf(1)
			}
			chances[i].add(math.Exp(-km / reachKm))
		}
	}
	return chances
}

// lottery draws an index in proportion to its weight.
type lottery struct {
	below []float64 // the weight of all earlier indices
	total float64
}

func (l *lottery) add(weight float64) { l.below, l.total = append(l.below, l.total), l.total+weight }

func (l *lottery) draw(r *rand.Rand) int {
	after, _ := slices.BinarySearch(l.below, (1-r.Float64())*l.total)
	return after - 1
}
