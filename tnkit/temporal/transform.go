package temporal

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// Window returns snapshots from to to−1, on the same nodes.
func (n *Network) Window(from, to int) (*Network, error) {
	if from < 0 || from >= to || to > n.Len() {
		return nil, fmt.Errorf("a window needs 0 ≤ from < to ≤ %d, not %d and %d", n.Len(), from, to)
	}
	spec := n.Spec()
	spec.Snapshots, spec.Axis = to-from, n.axis.Shift(from)
	step := fmt.Sprintf("from %s until %s", n.axis.Label(from), n.axis.Label(to))
	return n.transformed(step, spec, from, to, func(b *Builder, t int, l Link, w float64) {
		b.Add(t-from, int(l.From), int(l.To), w)
	})
}

// Between returns the [Network.Window] of the snapshots that begin at or after
// start and before end. On a dated axis both are dates in its zone, such as
// "2019-03-01" or "2019-03-01 12:00", and otherwise numbers in its unit. An empty
// one leaves that side open.
func (n *Network) Between(start, end string) (*Network, error) {
	bounds := [2]int{0, n.Len()}
	for i, text := range []string{start, end} {
		if text == "" {
			continue
		}
		reached, err := n.axis.reached(text)
		if err != nil {
			return nil, err
		}
		bounds[i] = sort.Search(n.Len(), reached)
	}
	if bounds[0] >= bounds[1] {
		return nil, fmt.Errorf("no snapshot begins between %q and %q; they begin from %s to %s",
			start, end, n.axis.Label(0), n.axis.Label(n.Len()-1))
	}
	return n.Window(bounds[0], bounds[1])
}

// Subset returns the named nodes, in the order given, with the links among
// them and their attributes.
func (n *Network) Subset(labels ...string) (*Network, error) {
	return n.subset(fmt.Sprintf("%d of %d nodes", len(labels), n.Nodes()), labels)
}

func (n *Network) subset(step string, labels []string) (*Network, error) {
	known := make(map[string]int, n.Nodes())
	for i, label := range n.labels {
		known[label] = i
	}
	number := slices.Repeat([]int{-1}, n.Nodes())
	for k, label := range labels {
		i, ok := known[label]
		if !ok {
			return nil, fmt.Errorf("no node is named %q", label)
		}
		number[i] = k
	}
	spec := n.Spec()
	spec.Labels = labels
	subset, err := n.transformed(step, spec, 0, n.Len(), func(b *Builder, t int, l Link, w float64) {
		if from, to := number[l.From], number[l.To]; from >= 0 && to >= 0 {
			b.Add(t, from, to, w)
		}
	})
	if err != nil {
		return nil, err
	}
	subset.attributes = map[string][]string{}
	for name, values := range n.attributes {
		kept := make([]string, len(labels))
		for k, label := range labels {
			kept[k] = values[known[label]]
		}
		subset.attributes[name] = kept
	}
	return subset, nil
}

// Where returns the [Network.Subset] of the nodes whose attribute has one of
// the values.
func (n *Network) Where(attribute string, values ...string) (*Network, error) {
	have, err := n.Attribute(attribute)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 {
		return nil, errors.New("choosing nodes by attribute needs at least one value")
	}
	for _, value := range values {
		if !slices.Contains(have, value) {
			return nil, fmt.Errorf("no node has the %s %q", attribute, value)
		}
	}
	var labels []string
	for i, value := range have {
		if slices.Contains(values, value) {
			labels = append(labels, n.labels[i])
		}
	}
	return n.subset("nodes whose "+attribute+" is "+strings.Join(values, " or "), labels)
}

// Coarsen returns the network whose snapshots are the sums of every factor
// consecutive ones, counted from the first. The last may cover fewer.
func (n *Network) Coarsen(factor int) (*Network, error) {
	if factor < 1 || factor > MaxSnapshots {
		return nil, fmt.Errorf("snapshots are merged in groups of 1 to %d, not %d", MaxSnapshots, factor)
	}
	spec := n.Spec()
	spec.Snapshots, spec.Axis.Step = (n.Len()+factor-1)/factor, n.axis.Width()*float64(factor)
	step := fmt.Sprintf("coarsened by %d", factor)
	return n.transformed(step, spec, 0, n.Len(), func(b *Builder, t int, l Link, w float64) {
		b.Add(t/factor, int(l.From), int(l.To), w)
	})
}

// Symmetrised returns the undirected network in which the weights of (u, v)
// and (v, u) are added. A self-loop keeps its weight, and an undirected network
// is returned as it is. It fails only if a sum overflows.
func (n *Network) Symmetrised() (*Network, error) {
	if n.undirected {
		return n, nil
	}
	spec := n.Spec()
	spec.Undirected = true
	return n.transformed("symmetrised", spec, 0, n.Len(), func(b *Builder, t int, l Link, w float64) {
		b.Add(t, int(l.From), int(l.To), w)
	})
}

// Remaining returns the numbers of the snapshots that are left when those in skip,
// and the empty ones if skipEmpty is set, are left out.
func (n *Network) Remaining(skipEmpty bool, skip []int) ([]int, error) {
	skipped := make([]bool, n.Len())
	for _, t := range skip {
		if t < 0 || t >= n.Len() {
			return nil, rangeError{"snapshot", t, n.Len()}
		}
		skipped[t] = true
	}
	var remaining []int
	for t := range skipped {
		if !skipped[t] && (!skipEmpty || snap.Of(n).Count(t) > 0) {
			remaining = append(remaining, t)
		}
	}
	return remaining, nil
}

// adder puts a link of snapshot t into the network that is being built.
type adder func(b *Builder, t int, l Link, weight float64)

// transformed is rebuild for a step that the provenance records.
func (n *Network) transformed(step string, spec Spec, from, to int, add adder) (*Network, error) {
	return n.WithProvenance(n.provenance.Then(step)).rebuild(spec, from, to, add)
}

// rebuild passes the links of snapshots from to to−1 through add, and gives the
// result n's attributes and provenance.
func (n *Network) rebuild(spec Spec, from, to int, add adder) (*Network, error) {
	var b Builder
	var buf snap.Buffer
	for t := from; t < to; t++ {
		index, weight := snap.Of(n).Row(t, &buf)
		for k, j := range index {
			add(&b, t, n.links[j], weight[k])
		}
	}
	built, err := b.Build(spec)
	if err == nil {
		built.attributes, built.provenance = n.attributes, n.provenance
	}
	return built, err
}
