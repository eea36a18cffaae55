package temporal

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
)

// Link is a pair of node numbers. In an undirected network From ≤ To.
type Link struct{ From, To int32 }

// Compare orders links by source and then by target, as [cmp.Compare] does.
func (l Link) Compare(other Link) int {
	return cmp.Or(cmp.Compare(l.From, other.From), cmp.Compare(l.To, other.To))
}

// Network is a sequence of weighted graphs on one set of labelled nodes.
type Network struct {
	labels     []string
	undirected bool
	axis       Axis
	attributes map[string][]string
	links      []Link
	provenance Provenance
	stored
}

// stored lets Network embed its snapshots without exporting them.
type stored = snap.Store

// Source is anything that holds a temporal network, such as a [*Network] or a
// type that embeds one.
type Source interface {
	Temporal() *Network
}

// Temporal returns n itself. It lets functions accept both a network and any
// type that embeds one.
func (n *Network) Temporal() *Network { return n }

// Nodes returns the number of nodes.
func (n *Network) Nodes() int { return len(n.labels) }

// Len returns the number of snapshots, empty ones included.
func (n *Network) Len() int {
	m, _ := snap.Of(n).Dims()
	return m
}

// Directed reports whether (u, v) and (v, u) are different links.
func (n *Network) Directed() bool { return !n.undirected }

// Axis returns the time axis.
func (n *Network) Axis() Axis { return n.axis }

// Label returns the name of node i. Like an index out of range, a number outside
// 0 to Nodes()−1 is a mistake in the program and panics, with the range.
func (n *Network) Label(i int) string {
	if uint(i) >= uint(len(n.labels)) {
		panic(rangeError{"node", i, len(n.labels)})
	}
	return n.labels[i]
}

// rangeError says that a numbered thing does not exist.
type rangeError struct {
	what          string
	number, count int
}

func (e rangeError) Error() string {
	return fmt.Sprintf("there is no %s %d: they are numbered 0 to %d", e.what, e.number, e.count-1)
}

// Labels returns the names of all nodes.
func (n *Network) Labels() []string { return slices.Clone(n.labels) }

// Links returns every link that occurs in some snapshot, in the order of
// [Link.Compare]. The slice is the network's own and must not be changed.
func (n *Network) Links() []Link { return n.links }

// EdgeCounts returns the number of links in each snapshot. An undirected link
// counts once.
func (n *Network) EdgeCounts() []int {
	counts := make([]int, n.Len())
	for t := range counts {
		counts[t] = snap.Of(n).Count(t)
	}
	return counts
}

// Spec returns the description from which a network of this shape is built.
func (n *Network) Spec() Spec {
	return Spec{Labels: n.Labels(), Snapshots: n.Len(), Undirected: n.undirected, Axis: n.axis}
}

// WithAxis returns the network on another time axis.
func (n *Network) WithAxis(axis Axis) *Network {
	with := *n
	with.axis = axis
	return &with
}

// Attributes returns the names of the node attributes, sorted.
func (n *Network) Attributes() []string { return slices.Sorted(maps.Keys(n.attributes)) }

// Attribute returns each node's value of the named attribute. A node without
// one has the empty text.
func (n *Network) Attribute(name string) ([]string, error) {
	values, ok := n.attributes[name]
	if !ok {
		return nil, fmt.Errorf("the nodes have no attribute %q; they have %q", name, n.Attributes())
	}
	return slices.Clone(values), nil
}

// WithAttribute returns the network with one more node attribute, given as a
// value per node. It replaces an attribute of the same name.
func (n *Network) WithAttribute(name string, values []string) (*Network, error) {
	if len(values) != n.Nodes() {
		return nil, fmt.Errorf("attribute %q has %d values for %d nodes", name, len(values), n.Nodes())
	}
	with := *n
	with.attributes = map[string][]string{}
	maps.Copy(with.attributes, n.attributes)
	with.attributes[name] = slices.Clone(values)
	return &with, nil
}

// String describes the network in one line.
func (n *Network) String() string {
	kind := "directed"
	if n.undirected {
		kind = "undirected"
	}
	return fmt.Sprintf("%s temporal network: %d nodes, %d snapshots of %s, %d distinct links",
		kind, n.Nodes(), n.Len(), n.axis.Unit.Format(n.axis.Width()), len(n.links))
}
