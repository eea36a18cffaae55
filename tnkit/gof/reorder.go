package gof

import (
	"math"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// catalogue recognises replicates that consist of the observed snapshots, as
// those of a shuffle do. Statistics of single snapshots need not be measured again.
type catalogue struct {
	net       *temporal.Network
	farms     []bool
	snapshots map[uint64]int // by hash
}

func newCatalogue(net *temporal.Network) *catalogue {
	c := &catalogue{net, hybrid.Farms(net), make(map[uint64]int, net.Len())}
	var buf snap.Buffer
	for t := range net.Len() {
		c.snapshots[hashRow(snap.Of(net).Row(t, &buf))] = t
	}
	return c
}

// order returns the observed snapshot that each snapshot of net is, or nil if
// one of them is none.
func (c *catalogue) order(net *temporal.Network) []int {
	links, observed := net.Links(), c.net.Links()
	// A network that shares its list of links with the observation has the same nodes too.
	derived := len(links) > 0 && len(observed) > 0 && &links[0] == &observed[0]
	if !derived || !slices.Equal(hybrid.Farms(net), c.farms) {
		return nil
	}
	order := make([]int, net.Len())
	var buf, other snap.Buffer
	for t := range order {
		index, weight := snap.Of(net).Row(t, &buf)
		order[t] = c.snapshots[hashRow(index, weight)]
		if i, w := snap.Of(c.net).Row(order[t], &other); !slices.Equal(i, index) || !slices.Equal(w, weight) {
			return nil
		}
	}
	return order
}

func hashRow(index []int32, weight []float64) (hash uint64) {
	const goldenRatio = 0x9e3779b97f4a7c15 // the multiplier of Fibonacci hashing
	for k, j := range index {
		hash = (hash ^ hash>>32 + uint64(j) + math.Float64bits(weight[k])) * goldenRatio
	}
	return hash
}

// reorder returns curves of one point per snapshot with their points in the given order.
func reorder(curves []Curve, order []int) []Curve {
	curves = slices.Clone(curves)
	for i, c := range curves {
		width, values := max(c.Width, 1), make([]float64, 0, len(c.Values))
		for _, t := range order {
			values = append(values, c.Values[t*width:(t+1)*width]...)
		}
		curves[i].Values = values
	}
	return curves
}
