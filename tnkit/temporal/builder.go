package temporal

import (
	"errors"
	"fmt"
	"slices"
)

// Builder collects weighted links, in any order, and makes a network of them.
// Its zero value is ready to use.
type Builder struct {
	batches []batch
	open    batch // the batch that Add is filling
	err     error
}

// batch holds links column by column. A nil weight means 1 throughout.
type batch struct {
	t, from, to []int32
	weight      []float64
}

// Add records a link between two node numbers in snapshot t. The weights of
// repeated links add up, to a sum that does not depend on their order.
func (b *Builder) Add(t, from, to int, weight float64) {
	if uint(t) >= MaxSnapshots || uint(from) >= MaxNodes || uint(to) >= MaxNodes {
		b.err = outside(t, from, to)
		return
	}
	o := &b.open
	if len(o.t) == cap(o.t) {
		size := min(max(64, 2*cap(o.t)), 1<<16)
		b.batches = append(b.batches, *o)
		*o = batch{t: make([]int32, 0, size), from: make([]int32, 0, size), to: make([]int32, 0, size)}
	}
	if weight != 1 && o.weight == nil {
		o.weight = slices.Repeat([]float64{1}, cap(o.t))[:len(o.t)]
	}
	o.t, o.from, o.to = append(o.t, int32(t)), append(o.from, int32(from)), append(o.to, int32(to))
	if o.weight != nil {
		o.weight = append(o.weight, weight)
	}
}

// AddAll records the links from[i] → to[i] in snapshots t[i]. A nil weight
// means 1 throughout. The builder takes over the slices and may change them.
func (b *Builder) AddAll(t, from, to []int32, weight []float64) {
	if len(from) != len(t) || len(to) != len(t) || weight != nil && len(weight) != len(t) {
		b.err = errors.New("the snapshots, sources, targets and weights of links differ in number")
		return
	}
	b.batches = append(b.batches, batch{t, from, to, weight})
}

func outside(t, from, to int) error {
	return fmt.Errorf("the link from node %d to node %d in snapshot %d lies outside the network", from, to, t)
}

// Build returns the network and empties the builder. Its time is linear in the
// numbers of links, nodes and snapshots.
func (b *Builder) Build(spec Spec) (*Network, error) {
	batches, err := append(b.batches, b.open), b.err
	*b = Builder{}
	if err == nil {
		err = spec.check()
	}
	if err != nil {
		return nil, err
	}
	sorted, err := partition(spec, batches)
	if err != nil {
		return nil, err
	}
	return sorted.assemble(spec)
}
