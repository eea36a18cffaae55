package pod

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// spreads returns the participation ratio of each column of link weights.
func (r *Result) spreads(modes *mat.Dense) []float64 {
	links, k := modes.Dims()
	spreads := make([]float64, k)
	for j := range links {
		entries := r.data.Multiplicity(j)
		for k, w := range modes.RawRowView(j) {
			share := entries * w * w
			spreads[k] += share * share
		}
	}
	for k, sum := range spreads {
		spreads[k] = 1 / sum
	}
	return spreads
}

// linkShares returns each link's share of mode k, counted from 0. They add up to 1.
func (r *Result) linkShares(k int) []float64 {
	shares := mat.Col(nil, 0, r.modes(k, k+1))
	for j, w := range shares {
		shares[j] = r.data.Multiplicity(j) * w * w
	}
	return shares
}

// heaviestShare returns the sum of the count largest shares.
func heaviestShare(shares []float64, count int) float64 {
	heaviest, lightest := make([]float64, count), 0
	for _, share := range shares {
		if share > heaviest[lightest] {
			heaviest[lightest] = share
			lightest = floats.MinIdx(heaviest)
		}
	}
	return floats.Sum(heaviest)
}

// GroupShares says how the modes are divided among the groups of a node attribute.
type GroupShares struct {
	// Groups are the attribute's values, and Sizes their numbers of nodes.
	Groups []string
	Sizes  []int
	// Shares has a row per mode and a column per group. Each end of a link gets half
	// of the link's share of the mode, so a row adds up to 1.
	Shares *mat.Dense
	// Inside is the part of Shares that lies on links within the group.
	Inside *mat.Dense
	// PairsInside is the share of all pairs of nodes that lie within a group. A mode
	// that has nothing to do with the groups has about that share inside them.
	PairsInside float64
}

// GroupShares divides each mode among the groups of a node attribute.
func (r *Result) GroupShares(attribute string) (*GroupShares, error) {
	names, groupOf, err := r.Network.Groups(attribute)
	if err != nil {
		return nil, err
	}
	g := &GroupShares{
		Groups: names, Sizes: make([]int, len(names)),
		Shares: mat.NewDense(r.Rank(), len(names), nil), Inside: mat.NewDense(r.Rank(), len(names), nil),
	}
	for _, group := range groupOf {
		g.PairsInside += float64(g.Sizes[group])
		g.Sizes[group]++
	}
	n := float64(len(groupOf))
	g.PairsInside /= n * (n - 1) / 2
	for k := range r.Rank() {
		shares, inside := g.Shares.RawRowView(k), g.Inside.RawRowView(k)
		for j, share := range r.linkShares(k) {
			link := r.Network.Links()[j]
			from, to := groupOf[link.From], groupOf[link.To]
			shares[from] += share / 2
			shares[to] += share / 2
			if from == to {
				inside[from] += share
			}
		}
	}
	return g, nil
}
