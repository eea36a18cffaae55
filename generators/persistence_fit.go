package generators

import (
	"errors"

	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// observation is what a fitted model keeps of the network it was fitted to.
type observation struct {
	persistenceStage
	net *temporal.Network
}

// FitPersistence returns the [Persistence] model that fits an observed network
// best: its three probabilities have the greatest likelihood given the first
// snapshot. Self-loops are ignored. If the network is not hybrid, all its nodes
// count as farms and only FarmBirth matters.
//
// Networks drawn from the fitted model have the observed nodes and time axis.
// They start from the observed first snapshot, because real records do not start
// empty, and a new link takes the weight of a random observed new link of its
// block. If no observed link changes its weight, as in a binary network, no drawn
// one does. The probabilities may be changed before drawing.
func FitPersistence(source temporal.Source) (PersistenceOptions, error) {
	net := temporal.NetworkOf(source)
	if net == nil {
		return PersistenceOptions{}, errors.New("fitting a model needs a network")
	}
	o := &observation{persistenceStage{spec: net.Spec(), steady: true, firstBirth: 1}, net}
	farm := hybrid.Farms(net)
	o.divide(func(node int) bool { return farm == nil || farm[node] })

	var farms, others transitions
	class := [4]*transitions{&farms, &others, &others, &others}
	var yesterday, today []weightedLink
	for t := range net.Len() {
		yesterday, today = today, yesterday[:0]
		k := 0
		for link, weight := range net.Snapshot(t).Edges() {
			if link.From == link.To {
				continue
			}
			today = append(today, weightedLink{link, weight})
			for k < len(yesterday) && yesterday[k].Compare(link) < 0 {
				k++
			}
			b := o.block(link)
			if k < len(yesterday) && yesterday[k].Link == link {
				class[b].stayed++
				o.steady = o.steady && weight == yesterday[k].weight
				continue
			}
			o.weights[b] = append(o.weights[b], weight)
			if t > 0 {
				class[b].born++
			}
		}
		for _, l := range yesterday {
			class[o.block(l.Link)].present++
		}
		if t == 0 {
			o.first = append(o.first, today...)
		}
	}
	if farms.present+others.present == 0 {
		return PersistenceOptions{}, errors.New("to fit a persistence, " +
			"the network needs a link between two nodes in a snapshot before the last")
	}
	pairDays := func(nodes float64) float64 {
		pairs := nodes * (nodes - 1)
		if !net.Directed() {
			pairs /= 2
		}
		return pairs * float64(net.Len()-1)
	}
	farms.absent = pairDays(o.sizes[0]) - farms.present
	others.absent = pairDays(float64(net.Nodes())) - pairDays(o.sizes[0]) - others.present

	// A link that stayed either survived or was dropped and born again. The EM
	// algorithm splits the count between the two until the split is consistent.
	persistence, births := 0.5, [2]float64{0.5, 0.5}
	const mostSteps, negligible = 100_000, 1e-12
	for range mostSteps {
		survived, before := 0.0, births
		for i, c := range []transitions{farms, others} {
			s := 0.0
			if c.stayed > 0 {
				s = c.stayed * persistence / (persistence + (1-persistence)*births[i])
			}
			survived, births[i] = survived+s, 0
			if chances := c.absent + c.present - s; chances > 0 {
				births[i] = min(1, (c.born+c.stayed-s)/chances)
			}
		}
		next := survived / (farms.present + others.present)
		if next == persistence && births == before {
			break
		}
		persistence = next
	}
	if persistence < negligible { // the iteration nears an estimate of 0 without reaching it
		persistence = 0
	}
	return PersistenceOptions{
		Persistence: &persistence, FarmBirth: &births[0], OtherBirth: &births[1], observed: o,
	}, nil
}

// transitions counts pairs of nodes over all days but the last: those with a
// link and those without, and how many of each had a link the next day.
type transitions struct{ present, absent, stayed, born float64 }
