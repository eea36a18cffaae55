package temporal

import (
	"cmp"
	"slices"

	"github.com/tnkit/tnkit/internal/text/natural"
)

// NoValue names the group of the nodes that have no value of an attribute.
const NoValue = "(none)"

// Groups returns the distinct values of a node attribute, sorted with 2 before 10,
// and the place of each node's value among them.
// Nodes without a value form the group [NoValue].
func (n *Network) Groups(attribute string) (names []string, groupOf []int, err error) {
	values, err := n.Attribute(attribute)
	if err != nil {
		return nil, nil, err
	}
	for i, value := range values {
		values[i] = cmp.Or(value, NoValue)
	}
	names = natural.Distinct(values)
	groupOf = make([]int, len(values))
	for i, value := range values {
		groupOf[i], _ = slices.BinarySearchFunc(names, value, natural.Compare)
	}
	return names, groupOf, nil
}

// Group returns the network between the [Network.Groups] of an attribute. Each
// group is a node, and the weight from one to another is the sum of the weights
// between their members. The links within a group become its self-loop. The
// result keeps the attributes on which the members of every group agree.
func (n *Network) Group(attribute string) (*Network, error) {
	names, groupOf, err := n.Groups(attribute)
	if err != nil {
		return nil, err
	}
	spec := n.Spec()
	spec.Labels = names
	step := "grouped by " + attribute
	grouped, err := n.transformed(step, spec, 0, n.Len(), func(b *Builder, t int, l Link, w float64) {
		b.Add(t, groupOf[l.From], groupOf[l.To], w)
	})
	if err != nil {
		return nil, err
	}
	grouped.attributes = map[string][]string{}
	for name, values := range n.attributes {
		if shared, ok := sharedValues(values, groupOf, len(names)); ok {
			grouped.attributes[name] = shared
		}
	}
	if weights := n.provenance.Weights; weights != "" {
		grouped.provenance.Weights = weights + ", summed over the members' links"
	}
	return grouped, nil
}

// sharedValues returns each group's value, if all its members have the same.
func sharedValues(values []string, groupOf []int, groups int) (shared []string, ok bool) {
	shared = make([]string, groups)
	for i, value := range values {
		shared[groupOf[i]] = value
	}
	for i, value := range values {
		if shared[groupOf[i]] != value {
			return nil, false
		}
	}
	return shared, true
}
