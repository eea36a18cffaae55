package hybrid

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/internal/text/phrase"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Options configures [Contract].
type Options struct {
	// Focal is the region whose holdings stay separate nodes, by its code or its
	// COROP name. It may be left out when the network is hybrid already.
	Focal string
	// Unknown is the region given to holdings that have none. By default such a
	// holding is an error.
	Unknown string
}

// Contract returns the hybrid network of net around the focal region:
//
//	W(a, b) = Σ w(u, v) over all links with φ(u) = a and φ(v) = b,
//
// where φ(u) is u for a holding in the focal region and u's region otherwise.
// The regions are read from the node attribute "region", and all spellings with
// one [geo.RegionKey] are one region. A farm that has the name of a region is
// renamed "NAME (farm)". Time and memory are linear in the size of net.
//
// The result has the provenance of net, and [Holdings] leads back from it.
func Contract(ctx context.Context, net *temporal.Network, opts Options) (*Network, error) {
	c, err := NewContraction(net, opts)
	if err != nil {
		return nil, err
	}
	if Is(net) && slices.IsSorted(c.Node) && net.Nodes() == len(c.spec.Labels) {
		return describe(net, c.Focal) // every node stays as it is
	}
	contracted, err := c.Apply(ctx, net)
	if err != nil {
		return nil, err
	}
	holdings, err := net.WithAttribute(RegionAttribute, c.regions)
	if err != nil {
		return nil, err
	}
	step := "contracted around " + c.Focal
	if opts.Unknown != "" {
		step += fmt.Sprintf(", with holdings of no region in %q", opts.Unknown)
	}
	return describe(contracted.WithProvenance(net.Provenance().Then(step)).WithOrigin(holdings), c.Focal)
}

// Holdings returns the network that net was contracted from, with a region for
// every holding in the spelling that net has. It returns nil if net was not made
// by [Contract], or if its snapshots have been changed since.
func Holdings(net *temporal.Network) *temporal.Network {
	if holdings, changed := net.Origin(); !changed {
		return holdings
	}
	return nil
}

// Contraction is the map φ of [Contract]. It serves any number of networks on
// the same holdings, such as the draws of a null model.
type Contraction struct {
	// Node holds, for each holding, the number of its node in the hybrid network.
	Node []int32
	// Farms is the number of holdings in the focal region. Their nodes come first.
	Farms int
	// Focal is the focal region, in the spelling of [Regions].
	Focal string

	regions []string // of the holdings
	spec    temporal.Spec
}

// How many regions and holdings an error message lists.
const listedRegions, listedHoldings = 50, 5

// NewContraction returns the contraction of a network's nodes.
func NewContraction(net *temporal.Network, opts Options) (*Contraction, error) {
	regions, err := Regions(net, opts.Unknown)
	if err != nil {
		return nil, err
	}
	if focal := Focal(net); focal != "" {
		if opts.Focal != "" && geo.RegionKey(opts.Focal) != geo.RegionKey(focal) {
			return nil, fmt.Errorf("the network is already contracted around %q; contract the original around %q",
				focal, opts.Focal)
		}
		opts.Focal = focal
	}
	codes, focalKey := slices.Compact(slices.Sorted(slices.Values(regions))), geo.RegionKey(opts.Focal)
	at := slices.IndexFunc(codes, func(code string) bool { return geo.RegionKey(code) == focalKey })
	switch {
	case opts.Focal == "":
		return nil, fmt.Errorf("name the focal region; the regions are %s",
			phrase.List("%q", codes, listedRegions))
	case at < 0:
		return nil, fmt.Errorf("no holding lies in the focal region %q; the regions are %s",
			opts.Focal, phrase.List("%q", codes, listedRegions))
	}
	c := &Contraction{Node: make([]int32, net.Nodes()), Focal: codes[at], regions: regions, spec: net.Spec()}
	outer := slices.Delete(codes, at, at+1)

	var farms []string
	for i, region := range regions {
		if region == c.Focal {
			c.Node[i] = int32(len(farms))
			farms = append(farms, c.spec.Labels[i])
		}
	}
	c.Farms = len(farms)
	for i, region := range regions {
		if k, found := slices.BinarySearch(outer, region); found {
			c.Node[i] = int32(c.Farms + k)
		}
	}
	c.spec.Labels = append(distinct(farms, outer), outer...)
	return c, nil
}

const (
	// batchLinks is how many links a worker moves at a time.
	batchLinks = 1 << 14
	// bytesPerLink covers a link in a batch, in the builder's sort and in the result.
	bytesPerLink = 56
)

// Apply contracts a network that has the nodes of the one given to
// [NewContraction], in the same order.
func (c *Contraction) Apply(ctx context.Context, net *temporal.Network) (*temporal.Network, error) {
	if net.Nodes() != len(c.Node) {
		return nil, fmt.Errorf("the contraction is one of %d holdings, not %d", len(c.Node), net.Nodes())
	}
	batches, total := []batch{{}}, 0
	for t := range net.Len() {
		if batches[len(batches)-1].links >= batchLinks {
			batches = append(batches, batch{first: t})
		}
		last, count := &batches[len(batches)-1], snap.Of(net).Count(t)
		last.end, last.links = t+1, last.links+count
		total += count
	}
	if err := limit.Memory(bytesPerLink*float64(total), "the contraction", "use a shorter record"); err != nil {
		return nil, err
	}
	err := parallel.For(ctx, len(batches), func(_, i int) error {
		batches[i].fill(net, c.Node)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var builder temporal.Builder
	for _, b := range batches {
		builder.AddAll(b.t, b.from, b.to, b.weight)
	}
	spec := c.spec
	spec.Snapshots, spec.Axis, spec.Undirected = net.Len(), net.Axis(), !net.Directed()
	contracted, err := builder.Build(spec)
	if err != nil {
		return nil, err
	}
	return Mark(contracted, c.Focal, c.Farms)
}

// batch holds the links of snapshots first to end−1, with their ends moved.
type batch struct {
	first, end, links int
	t, from, to       []int32
	weight            []float64
}

func (b *batch) fill(net *temporal.Network, node []int32) {
	b.t, b.from, b.to = make([]int32, b.links), make([]int32, b.links), make([]int32, b.links)
	b.weight = make([]float64, 0, b.links)
	var buf snap.Buffer
	links := net.Links()
	for t := b.first; t < b.end; t++ {
		index, weight := snap.Of(net).Row(t, &buf)
		for k, j := range index {
			at := len(b.weight) + k
			b.t[at], b.from[at], b.to[at] = int32(t), node[links[j].From], node[links[j].To]
		}
		b.weight = append(b.weight, weight...)
	}
}

// Regions returns each node's region, in one spelling per region. Holdings that
// have none are put in the region unknown, or are an error if that is empty.
func Regions(net *temporal.Network, unknown string) ([]string, error) {
	if net == nil {
		return nil, errors.New("contraction needs a network")
	}
	regions, err := net.Attribute(RegionAttribute)
	if err != nil {
		return nil, errors.New("the nodes have no regions; " +
			"load the shipments with their region columns or with a table of holdings")
	}
	var missing []string
	for i := range regions {
		if strings.TrimSpace(regions[i]) == "" {
			regions[i] = strings.TrimSpace(unknown)
		}
		if regions[i] == "" {
			missing = append(missing, net.Label(i))
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("no region is known for %d of %d holdings: %s; "+
			"add theirs, or name a region for unknown holdings",
			len(missing), len(regions), phrase.List("%q", missing, listedHoldings))
	}
	geo.Respell(regions)
	return regions, nil
}

// distinct renames the farms that have the name of one of the sorted regions.
func distinct(farms, regions []string) []string {
	taken := map[string]bool{}
	for _, name := range slices.Concat(farms, regions) {
		taken[name] = true
	}
	for i, name := range farms {
		if _, clash := slices.BinarySearch(regions, name); clash {
			for taken[name] {
				name += " (farm)"
			}
			farms[i], taken[name] = name, true
		}
	}
	return farms
}
