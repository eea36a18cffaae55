package hybrid

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// The node attributes of a hybrid network.
const (
	// RegionAttribute holds each node's region code.
	RegionAttribute = "region"
	// RoleAttribute is "farm" or "region".
	RoleAttribute = "hybrid role"
)

const farmRole, regionRole = "farm", "region"

// Block is a kind of link, by the roles of its two ends. In an undirected
// network every link between a farm and a region counts as FarmToRegion.
type Block int

// The four blocks. FarmToRegion holds the focal region's exports and
// RegionToFarm its imports.
const (
	FarmToFarm Block = iota
	FarmToRegion
	RegionToFarm
	RegionToRegion
)

// String returns the block's name, such as "farm to region".
func (b Block) String() string {
	names := []string{"farm to farm", "farm to region", "region to farm", "region to region"}
	if b < 0 || int(b) >= len(names) {
		return fmt.Sprintf("block %d", int(b))
	}
	return names[b]
}

// Network is a temporal network of farms and regions. The farms come first; the
// regions follow in the order of their codes, which are their labels.
type Network struct {
	*temporal.Network
	// Focal is the code of the region that the farms lie in.
	Focal string
	// Farm says of each node whether it is a farm.
	Farm []bool
	// Region holds each node's region code.
	Region []string
	// Volumes[b][t] is the total weight of block b in snapshot t, self-loops
	// included.
	Volumes [4][]float64
}

// Block returns the block that a link belongs to.
func (n *Network) Block(link temporal.Link) Block {
	block := FarmToFarm
	if !n.Farm[link.From] {
		block = RegionToFarm
	}
	if !n.Farm[link.To] {
		block++
	}
	return block
}

func describe(net *temporal.Network, focal string) (*Network, error) {
	regions, err := net.Attribute(RegionAttribute)
	if err != nil {
		return nil, err
	}
	const volumeBytes = 4 * 8
	if err := limit.Memory(volumeBytes*float64(net.Len()), "the volumes", "use wider bins"); err != nil {
		return nil, err
	}
	n := &Network{Network: net, Focal: focal, Farm: Farms(net), Region: regions}
	for b := range n.Volumes {
		n.Volumes[b] = make([]float64, net.Len())
	}
	var buf snap.Buffer
	links := net.Links()
	for t := range net.Len() {
		index, weight := snap.Of(net).Row(t, &buf)
		for k, j := range index {
			n.Volumes[n.Block(links[j])][t] += weight[k]
		}
	}
	return n, nil
}

// Mark declares a network to be hybrid already: its first nodes, as many as
// farms, lie in the focal region, and each other node is the region of its label.
// It serves models that generate hybrid networks directly.
func Mark(net *temporal.Network, focal string, farms int) (*temporal.Network, error) {
	if net == nil {
		return nil, errors.New("marking farms needs a network")
	}
	if farms < 1 || farms > net.Nodes() {
		return nil, fmt.Errorf("a hybrid network of %d nodes has 1 to %[1]d farms, not %d", net.Nodes(), farms)
	}
	regions, roles := net.Labels(), slices.Repeat([]string{regionRole}, net.Nodes())
	for i := range farms {
		regions[i], roles[i] = focal, farmRole
	}
	net, err := net.WithAttribute(RegionAttribute, regions)
	if err != nil {
		return nil, err
	}
	return net.WithAttribute(RoleAttribute, roles)
}

// Farms says of each node of a hybrid network whether it is a farm. For any
// other network it returns nil.
func Farms(net *temporal.Network) []bool {
	roles, err := net.Attribute(RoleAttribute)
	if err != nil {
		return nil
	}
	farm := make([]bool, len(roles))
	for i, role := range roles {
		farm[i] = role == farmRole
	}
	return farm
}

// HasRegions reports whether the network's nodes have regions, as [Contract]
// needs.
func HasRegions(net *temporal.Network) bool {
	return net != nil && slices.Contains(net.Attributes(), RegionAttribute)
}

// Is reports whether the network is hybrid.
func Is(net *temporal.Network) bool {
	return net != nil && slices.Contains(net.Attributes(), RoleAttribute)
}

// Focal returns the region that the farms of a hybrid network lie in, and the
// empty text for any other network.
func Focal(net *temporal.Network) string {
	regions, err := net.Attribute(RegionAttribute)
	if farm := slices.Index(Farms(net), true); err == nil && farm >= 0 {
		return regions[farm]
	}
	return ""
}
