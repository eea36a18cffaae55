package temporal

import (
	"fmt"

	"github.com/tnkit/tnkit/internal/snap"
)

// Builder collects weighted links, in any order, and makes a network of them.
// Its zero value is ready to use.
type Builder struct {
	entries []entry
	err     error
}

type entry struct {
	link   Link
	t      int32
	weight float64
}

// Add records a link between two node numbers in snapshot t. The weights of
// repeated links add up.
func (b *Builder) Add(t, from, to int, weight float64) {
	if uint(t) >= MaxSnapshots || uint(from) >= MaxNodes || uint(to) >= MaxNodes {
		b.err = outside(t, from, to)
		return
	}
	b.entries = append(b.entries, entry{Link{int32(from), int32(to)}, int32(t), weight})
}

func outside(t, from, to int) error {
	return fmt.Errorf("the link from node %d to node %d in snapshot %d lies outside the network", from, to, t)
}

// Build returns the network and empties the builder. Its time is linear in the
// numbers of links, nodes and snapshots.
func (b *Builder) Build(spec Spec) (*Network, error) {
	entries, err := b.entries, b.err
	*b = Builder{}
	if err == nil {
		err = spec.check()
	}
	if err != nil {
		return nil, err
	}
	n := len(spec.Labels)
	for i := range entries {
		e := &entries[i]
		if int(e.t) >= spec.Snapshots || int(max(e.link.From, e.link.To)) >= n {
			return nil, outside(int(e.t), int(e.link.From), int(e.link.To))
		}
		if spec.Undirected && e.link.From > e.link.To {
			e.link = Link{e.link.To, e.link.From}
		}
	}
	scratch := make([]entry, len(entries))
	countingSort(scratch, entries, n, func(e *entry) int32 { return e.link.To })
	countingSort(entries, scratch, n, func(e *entry) int32 { return e.link.From })

	// Number the links; from here on, link.From holds that number.
	var links []Link
	for i := range entries {
		if len(links) == 0 || links[len(links)-1] != entries[i].link {
			links = append(links, entries[i].link)
		}
		entries[i].link = Link{From: int32(len(links) - 1)}
	}
	countingSort(scratch, entries, spec.Snapshots, func(e *entry) int32 { return e.t })

	s := &snap.Sparse{Links: len(links), Start: make([]int, spec.Snapshots+1)}
	for i, e := range scratch {
		if i == 0 || scratch[i-1].t != e.t || scratch[i-1].link != e.link {
			s.Index, s.Weight = append(s.Index, e.link.From), append(s.Weight, 0)
			s.Start[e.t+1]++
		}
		sum := &s.Weight[len(s.Weight)-1]
		if *sum += e.weight; !finite(*sum) {
			return nil, spec.weightError(int(e.t), links[e.link.From], *sum)
		}
	}
	for t := range spec.Snapshots {
		s.Start[t+1] += s.Start[t]
	}
	return spec.network(links, snap.Compact(s)), nil
}

// countingSort writes src to dst in the stable order of a key below buckets.
func countingSort(dst, src []entry, buckets int, key func(*entry) int32) {
	next := make([]int, buckets+1)
	for i := range src {
		next[key(&src[i])+1]++
	}
	for k := range buckets {
		next[k+1] += next[k]
	}
	for i := range src {
		k := key(&src[i])
		dst[next[k]] = src[i]
		next[k]++
	}
}
