package temporal

import (
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// NodeTotal sums up one node over all snapshots. In an undirected network the
// values by direction equal Degree and Strength.
type NodeTotal struct {
	// Degree counts the other nodes with which the node ever has a link, InDegree
	// those that link to it, and OutDegree those to which it links.
	Degree, InDegree, OutDegree int
	// Strength is the sum of the weights of its links, in which a self-loop counts
	// twice. InStrength and OutStrength sum those that end and that begin at it.
	Strength, InStrength, OutStrength float64
	// Activity counts the snapshots in which it has a link. First and Last are the
	// first and the last of them, or −1.
	Activity, First, Last int
}

// NodeTotals returns the totals of each node, in one pass over the links.
func (n *Network) NodeTotals() []NodeTotal {
	totals := slices.Repeat([]NodeTotal{{First: -1, Last: -1}}, n.Nodes())
	n.countPartners(totals)
	var buffer snap.Buffer
	for t := range n.Len() {
		index, weights := snap.Of(n).Row(t, &buffer)
		for k, j := range index {
			from, to := &totals[n.links[j].From], &totals[n.links[j].To]
			from.OutStrength += weights[k]
			to.InStrength += weights[k]
			from.activeIn(t)
			to.activeIn(t)
		}
	}
	for i := range totals {
		total := &totals[i]
		total.Strength = total.InStrength + total.OutStrength
		if n.undirected {
			total.InDegree, total.OutDegree = total.Degree, total.Degree
			total.InStrength, total.OutStrength = total.Strength, total.Strength
		}
	}
	return totals
}

func (n *Network) countPartners(totals []NodeTotal) {
	for _, link := range n.links {
		if link.From == link.To {
			continue
		}
		totals[link.From].OutDegree++
		totals[link.To].InDegree++
		if link.From > link.To {
			if _, mutual := slices.BinarySearchFunc(n.links, Link{link.To, link.From}, Link.Compare); mutual {
				continue // the reverse link has counted these partners
			}
		}
		totals[link.From].Degree++
		totals[link.To].Degree++
	}
}

// activeIn notes a link in snapshot t. The snapshots come in order.
func (total *NodeTotal) activeIn(t int) {
	if total.First < 0 {
		total.First = t
	}
	if total.Last != t {
		total.Last = t
		total.Activity++
	}
}
