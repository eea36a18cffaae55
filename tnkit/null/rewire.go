package null

import (
	"math/rand/v2"
	"slices"

	"github.com/tnkit/tnkit/tnkit/temporal"
)

// sweeps is how often each link starts a swap.
const sweeps = 10

// Rewire returns the degree-preserving null model, which asks whether it matters
// who is linked to whom. In each snapshot separately, pairs of links exchange
// their targets unless that would repeat a link or make a self-loop.
//
// It conserves each snapshot's self-loops, its list of weights, and every node's
// in- and out-degree. In a directed network it conserves out-strengths too.
//
// For a contracted network it rewires the holdings, and then contracts them.
func Rewire(source temporal.Source) Model {
	return modelOf(source, func(net *temporal.Network) Model { return onHoldings(net, rewire) })
}

func rewire(net *temporal.Network) Model {
	return func(r *rand.Rand) (*temporal.Network, error) {
		var (
			builder temporal.Builder
			links   []temporal.Link
			weights []float64
		)
		present := newLinkSet(net)
		for t := range net.Len() {
			links, weights = links[:0], weights[:0]
			for link, weight := range net.Snapshot(t).Edges() {
				if link.From == link.To {
					builder.Add(t, int(link.From), int(link.To), weight)
					continue
				}
				links, weights = append(links, link), append(weights, weight)
				present.toggle(present.key(link))
			}
			for range sweeps {
				sweep(r, links, present)
			}
			for k, link := range links {
				builder.Add(t, int(link.From), int(link.To), weights[k])
				present.toggle(present.key(link))
			}
		}
		rewired, err := builder.Build(net.Spec())
		if err != nil {
			return nil, err
		}
		return rewired.WithProvenance(net.Provenance()).WithAttributesOf(net)
	}
}

// sweep offers each link a swap with a random other.
func sweep(r *rand.Rand, links []temporal.Link, present *linkSet) {
	var picks [128]int
	for batch := range slices.Chunk(links, len(picks)) {
		for i := range batch {
			picks[i] = r.IntN(2 * len(links))
		}
		for _, pick := range picks[:len(batch)] {
			// Reading all partners first lets the processor fetch them from memory at once.
			present.touched += links[pick/2].To
		}
		for i, pick := range picks[:len(batch)] {
			present.swap(&batch[i], &links[pick/2], pick%2 == 0)
		}
	}
}
