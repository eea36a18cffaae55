package netio

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tnkit/tnkit/internal/text/names"
	"github.com/tnkit/tnkit/tnkit/geo"
)

// regionAttribute is the node attribute that holds regions.
const regionAttribute = "region"

// regionLog notes each region that a node is listed in, with the first line that
// says so.
type regionLog struct {
	names names.Set
	// latest holds, for each node, the number plus 1 of the region last noted.
	latest  []int32
	entries []listing
	seen    map[[2]int32]bool // for the few nodes with more than one spelling
}

type listing struct {
	node, region int32
	at           place
}

// note keeps a listing if it says something new.
func (l *regionLog) note(node int32, name []byte, at place) {
	if int(node) >= len(l.latest) {
		l.latest = append(l.latest, make([]int32, int(node)+1-len(l.latest))...)
	}
	region := l.names.Number(name)
	if l.latest[node] == region+1 || l.seen[[2]int32{node, region}] {
		return
	}
	if l.latest[node] != 0 {
		if l.seen == nil {
			l.seen = map[[2]int32]bool{}
		}
		l.seen[[2]int32{node, region}] = true
	}
	l.latest[node], l.entries = region+1, append(l.entries, listing{node, region, at})
}

// claim is a line's statement that a node lies in a region.
type claim struct {
	node   int32
	region string
	at     place
}

// claims returns the entries, with their nodes renumbered.
func (l *regionLog) claims(number []int32) []claim {
	var regions []string
	for i := range int32(l.names.Len()) {
		regions = append(regions, names.Tidy(l.names.Name(i)))
	}
	claims := make([]claim, len(l.entries))
	for i, e := range l.entries {
		claims[i] = claim{node: number[e.node], region: regions[e.region], at: e.at}
	}
	return claims
}

// settleRegions returns each node's region. Spellings with the same
// [geo.RegionKey] are one region.
func settleRegions(labels []string, claims []claim) ([]string, error) {
	spelling := map[string]string{}
	for _, c := range claims {
		spelling[c.region] = ""
	}
	written := slices.Collect(maps.Keys(spelling))
	respelled := slices.Clone(written)
	geo.Respell(respelled)
	for i, name := range written {
		spelling[name] = respelled[i]
	}
	regions := make([]string, len(labels))
	var disputed []claim
	for _, c := range claims {
		name := spelling[c.region]
		if regions[c.node] == "" {
			regions[c.node] = name
		} else if name != "" && name != regions[c.node] {
			disputed = append(disputed, c)
		}
	}
	if disputed == nil {
		return regions, nil
	}
	node := slices.MinFunc(disputed, func(a, b claim) int { return cmp.Compare(a.node, b.node) }).node
	about := slices.DeleteFunc(claims, func(c claim) bool { return c.node != node || c.region == "" })
	slices.SortFunc(about, func(a, b claim) int { return a.at.compare(b.at) })
	first := about[0]
	second := about[slices.IndexFunc(about, func(c claim) bool { return spelling[c.region] != spelling[first.region] })]
	err := fmt.Errorf("%s is in the region %s on %s and in %s on %s; a node can be in only one",
		quote(labels[node]), quote(first.region), first.at, quote(second.region), second.at)
	if second.at.file.index != tableOfNodes {
		err = fmt.Errorf(`%w (to do without regions, set %s and %s to "-")`,
			err, option("SourceRegion"), option("TargetRegion"))
	}
	return nil, err
}
