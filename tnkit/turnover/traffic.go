package turnover

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Traffic is the matrix of the temporal edge traffic (TET) plot of F. Poursafaei and
// others, "Towards better evaluation for dynamic link prediction": the links, in order
// of their first appearance and then of their last, against time.
type Traffic struct {
	// Presence has a row for each block of links and a column for each block of
	// snapshots. An entry is the share of the block's cells in which the link is present.
	Presence *mat.Dense
	// Links and Snapshots are the sizes of a block.
	Links, Snapshots int
}

// TrafficOf returns a network's traffic in at most size × size blocks. It is nil for
// a network without links.
func TrafficOf(net *temporal.Network, size int) *Traffic {
	type life struct{ link, first, last int }
	lives := slices.Repeat([]life{{first: -1}}, len(net.Links()))
	var buffer snap.Buffer
	for t := range net.Len() {
		index, _ := snap.Of(net).Row(t, &buffer)
		for _, j := range index {
			if lives[j].first < 0 {
				lives[j] = life{link: int(j), first: t}
			}
			lives[j].last = t
		}
	}
	rank := make([]int, len(lives))
	lives = slices.DeleteFunc(lives, func(l life) bool { return l.first < 0 })
	if len(lives) == 0 {
		return nil
	}
	slices.SortFunc(lives, func(a, b life) int { return cmp.Or(a.first-b.first, a.last-b.last, a.link-b.link) })
	for k, l := range lives {
		rank[l.link] = k
	}
	blocks := func(count, each int) int { return (count + each - 1) / each }
	r := &Traffic{Links: blocks(len(lives), size), Snapshots: blocks(net.Len(), size)}
	r.Presence = mat.NewDense(blocks(len(lives), r.Links), blocks(net.Len(), r.Snapshots), nil)
	for t := range net.Len() {
		index, _ := snap.Of(net).Row(t, &buffer)
		for _, j := range index {
			r.Presence.RawRowView(rank[j] / r.Links)[t/r.Snapshots]++
		}
	}
	r.Presence.Apply(func(row, column int, count float64) float64 {
		return count / float64(min(r.Links, len(lives)-row*r.Links)*min(r.Snapshots, net.Len()-column*r.Snapshots))
	}, r.Presence)
	return r
}
