package generators

import (
	"fmt"
	"math/rand/v2"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// pairs numbers the possible links of a model in the order of [temporal.Link.Compare].
type pairs struct {
	nodes, snapshots int
	undirected       bool
	loops            bool
}

// count returns the number of possible links.
func (p pairs) count() int {
	count := p.nodes * (p.nodes - 1)
	if p.undirected {
		count /= 2
	}
	if p.loops {
		count += p.nodes
	}
	return count
}

// check refuses impossible sizes, and a network of more bytes than fit. It
// takes the bytes for each possible link, and for each such link in each snapshot.
func (p pairs) check(perLink, perEntry float64) error {
	if p.nodes < 2 || p.nodes > temporal.MaxNodes || p.snapshots < 1 || p.snapshots > temporal.MaxSnapshots {
		return fmt.Errorf("the model needs 2 to %d nodes and 1 to %d snapshots, not %d and %d",
			temporal.MaxNodes, temporal.MaxSnapshots, p.nodes, p.snapshots)
	}
	bytes := float64(p.count()) * (perLink + perEntry*float64(p.snapshots))
	return limit.Memory(bytes, "the generated network", "use fewer nodes or snapshots")
}

// cursor returns a function from a link's number to the link. The numbers that
// it is given must not decrease.
func (p pairs) cursor() func(k int) temporal.Link {
	from, first := 0, 0 // first is the number of the first link from that node
	return func(k int) temporal.Link {
		for ; ; from++ {
			lowest, width := 0, p.nodes
			if p.undirected {
				lowest, width = from, p.nodes-from
			}
			if !p.loops {
				width--
			}
			if k < first+width {
				to := lowest + k - first
				if !p.loops && to >= from {
					to++
				}
				return temporal.Link{From: int32(from), To: int32(to)}
			}
			first += width
		}
	}
}

func (p pairs) spec() temporal.Spec {
	return temporal.Spec{Labels: temporal.Numbered(p.nodes), Snapshots: p.snapshots, Undirected: p.undirected}
}

// network wraps storage that has a column for every possible link.
func (p pairs) network(storage snap.Matrix) (*temporal.Network, error) {
	links, link := make([]temporal.Link, p.count()), p.cursor()
	for k := range links {
		links[k] = link(k)
	}
	return filled(p.spec(), links, storage)
}

// binary makes a network of bit sets. fill sets the links of snapshot t; it is
// called in order of time and may read the earlier snapshots.
func (p pairs) binary(fill func(b *snap.Bits, t int)) (*temporal.Network, error) {
	if err := p.checkBinary(); err != nil {
		return nil, err
	}
	b, ever := snap.NewBits(p.snapshots, p.count()), snap.NewBits(1, p.count())
	for t := range p.snapshots {
		fill(b, t)
		for w, word := range b.Words(t) {
			ever.Data[w] |= word
		}
	}
	if ever.Count(0) == p.count() {
		return p.network(b)
	}
	// A network holds only the links that occur.
	var buf snap.Buffer
	used, _ := ever.Row(0, &buf)
	links, link, kept := make([]temporal.Link, len(used)), p.cursor(), snap.NewBits(p.snapshots, len(used))
	runs := []int{0} // where in used each run of consecutive links begins, and the end
	for j, k := range used {
		links[j] = link(int(k))
		if j+1 == len(used) || used[j+1] != k+1 {
			runs = append(runs, j+1)
		}
	}
	for t := range p.snapshots {
		from, to := b.Words(t), kept.Words(t)
		for i, end := range runs[1:] {
			copyBits(to, runs[i], from, int(used[runs[i]]), end-runs[i])
		}
	}
	return filled(p.spec(), links, kept)
}

// checkBinary counts a link and its number for each pair, and two bit sets: that of all
// pairs and that of the links that occur.
func (p pairs) checkBinary() error {
	const linkBytes, entryBytes = 8 + 4, 2.0 / 8
	return p.check(linkBytes, entryBytes)
}

func toggle(words []uint64, k int) { words[k>>6] ^= 1 << (k & 63) }

// copyBits copies count bits from position from of src to position to of dst.
func copyBits(dst []uint64, to int, src []uint64, from, count int) {
	for count > 0 {
		n := min(count, 64-to&63, 64-from&63)
		mask := ^uint64(0) >> (64 - n) << (to & 63)
		dst[to>>6] = dst[to>>6]&^mask | src[from>>6]>>(from&63)<<(to&63)&mask
		to, from, count = to+n, from+n, count-n
	}
}

// randomGraph sets each link of snapshot t with the given probability.
func randomGraph(r *rand.Rand, b *snap.Bits, t int, density float64) {
	words := b.Words(t)
	for w := range words {
		words[w] = rng.Coins(r, density)
	}
	if rest := b.Links % 64; rest > 0 {
		words[len(words)-1] &= 1<<rest - 1
	}
}

// probability returns the option's value, or its default if it is nil.
func probability(name string, option *float64, preset float64) (float64, error) {
	if option == nil {
		return preset, nil
	}
	if p := *option; !(p >= 0 && p <= 1) {
		return 0, fmt.Errorf("%s is a probability and must lie in [0, 1], not %g", name, p)
	}
	return *option, nil
}

// filled returns the network whose snapshots are laid out in storage, with column j for links[j].
func filled(spec temporal.Spec, links []temporal.Link, storage snap.Matrix) (*temporal.Network, error) {
	net, err := temporal.FromLinks(spec, links)
	if err != nil {
		return nil, err
	}
	return snap.With(net, storage), nil
}
