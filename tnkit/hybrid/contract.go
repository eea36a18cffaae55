package hybrid

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Options configures [Contract].
type Options struct {
	// Focal is the code of the region whose holdings stay separate nodes. It may
	// be left out when the network is hybrid already.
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
// The regions are read from the node attribute "region"; letter case and
// surrounding spaces do not matter. A farm that has the name of a region is
// renamed "NAME (farm)". Time and memory are linear in the size of net.
func Contract(ctx context.Context, net *temporal.Network, opts Options) (*Network, error) {
	if net == nil {
		return nil, errors.New("contraction needs a network")
	}
	regions, err := regionsOf(net, opts.Unknown)
	if err != nil {
		return nil, err
	}
	if focal := Focal(net); focal != "" {
		if opts.Focal != "" && fold(opts.Focal) != fold(focal) {
			return nil, fmt.Errorf("the network is already contracted around %q; contract the original around %q", focal, opts.Focal)
		}
		opts.Focal = focal
	}
	codes := slices.Compact(slices.Sorted(slices.Values(regions)))
	at := slices.IndexFunc(codes, func(code string) bool { return fold(code) == fold(opts.Focal) })
	switch {
	case opts.Focal == "":
		return nil, fmt.Errorf("name the focal region; the regions are %s", some(codes, 50))
	case at < 0:
		return nil, fmt.Errorf("no holding lies in the focal region %q; the regions are %s", opts.Focal, some(codes, 50))
	}
	focal := codes[at]
	outer := slices.Delete(codes, at, at+1)

	spec := net.Spec()
	node := make([]int32, net.Nodes())
	var farms []string
	for i, region := range regions {
		if region == focal {
			node[i], farms = int32(len(farms)), append(farms, spec.Labels[i])
		}
	}
	for i, region := range regions {
		if k, found := slices.BinarySearch(outer, region); found {
			node[i] = int32(len(farms) + k)
		}
	}
	spec.Labels = append(distinct(farms, outer), outer...)

	contracted, err := relink(ctx, net, node, spec)
	if err == nil {
		contracted, err = Mark(contracted, focal, len(farms))
	}
	if err != nil {
		return nil, err
	}
	return describe(contracted, focal)
}

// relink moves both ends of every link to their new nodes.
func relink(ctx context.Context, net *temporal.Network, node []int32, spec temporal.Spec) (*temporal.Network, error) {
	type columns struct {
		t, from, to []int32
		weight      []float64
	}
	days, buffers, links := make([]columns, net.Len()), make([]snap.Buffer, parallel.Workers(net.Len())), net.Links()
	err := parallel.For(ctx, net.Len(), func(worker, t int) error {
		index, weight := snap.Of(net).Row(t, &buffers[worker])
		from, to := make([]int32, len(index)), make([]int32, len(index))
		for k, j := range index {
			from[k], to[k] = node[links[j].From], node[links[j].To]
		}
		days[t] = columns{slices.Repeat([]int32{int32(t)}, len(index)), from, to, slices.Clone(weight)}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var b temporal.Builder
	for _, day := range days {
		b.AddAll(day.t, day.from, day.to, day.weight)
	}
	return b.Build(spec)
}

func fold(code string) string { return strings.ToUpper(strings.TrimSpace(code)) }

// regionsOf returns each node's region, in one spelling per region.
func regionsOf(net *temporal.Network, unknown string) ([]string, error) {
	regions, err := net.Attribute(RegionAttribute)
	if err != nil {
		return nil, errors.New("the nodes have no regions; load the shipments with their region columns or with a table of holdings")
	}
	var missing []string
	folded := map[string]string{}
	for i, region := range regions {
		if region = strings.TrimSpace(region); region == "" {
			region = strings.TrimSpace(unknown)
		}
		if region == "" {
			missing = append(missing, net.Label(i))
		}
		if _, seen := folded[region]; !seen {
			folded[region] = fold(region)
		}
		regions[i] = region
	}
	if missing != nil {
		return nil, fmt.Errorf("no region is known for %d of %d holdings: %s; add theirs, or name a region for unknown holdings",
			len(missing), len(regions), some(missing, 5))
	}
	spelling := map[string]string{}
	for _, region := range slices.Backward(slices.Sorted(maps.Keys(folded))) {
		spelling[folded[region]] = region
	}
	for i, region := range regions {
		regions[i] = spelling[folded[region]]
	}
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

// some quotes the first names of a list and counts the others.
func some(names []string, most int) string {
	text := strings.Trim(fmt.Sprintf("%q", names[:min(most, len(names))]), "[]")
	if len(names) > most {
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return text
}
