package turnover

import (
	"context"
	"errors"

	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Options configures [Fit].
type Options struct {
	// SelfLoops counts a link from a node to itself, and makes that node active.
	SelfLoops bool
}

// Result holds the turnover of a network.
type Result struct {
	// Axis is the network's time axis.
	Axis temporal.Axis
	// Edges is the TEA and Nodes the TNA of the whole network.
	Edges, Nodes Series
	// Blocks holds the TEA of each [hybrid.Block] of links. It is nil unless the
	// network is hybrid. The links between regions are often the most numerous and
	// the most persistent, and then they dominate Edges.
	Blocks []*Part
	// Farms is the TNA of the farms alone, or nil unless the network is hybrid.
	Farms *Part
	// Holdings is the TEA of the links between all holdings before contraction, or
	// nil if [hybrid.Holdings] knows of none.
	Holdings *Part
	doubt.Cautions
}

// Series holds one count per snapshot, with Total = Persist + New + Reactivated.
// In the first snapshot everything is new.
type Series struct {
	Total, Persist, New, Reactivated, Churn []int
	// Novelty and Persistence are the means of New/Total and Persist/Total over
	// the snapshots that are not empty, the first included.
	Novelty, Persistence float64
}

// DailyNovelty returns New/Total for each snapshot, and NaN for an empty one.
func (s Series) DailyNovelty() []float64 { return s.share(s.New) }

// DailyPersistence returns Persist/Total for each snapshot, and NaN for an empty one.
func (s Series) DailyPersistence() []float64 { return s.share(s.Persist) }

func (s Series) share(part []int) []float64 {
	shares := make([]float64, len(part))
	for t, count := range part {
		shares[t] = float64(count) / float64(s.Total[t])
	}
	return shares
}

// At returns the counts of snapshot t.
func (s Series) At(t int) Counts { return Counts{s.Persist[t], s.New[t], s.Reactivated[t], s.Churn[t]} }

// Counts divides the links or the nodes of one snapshot by their history.
type Counts struct{ Persist, New, Reactivated, Churn int }

// Total returns how many are present.
func (c Counts) Total() int { return c.Persist + c.New + c.Reactivated }

// seriesBytes is the size of the two [Series] of a result, for each snapshot.
const seriesBytes = 2 * 5 * 8

// Fit counts the turnover of every snapshot, in one pass over the links.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Result, error) {
	if net == nil {
		return nil, errors.New("turnover needs a network")
	}
	if err := limit.Memory(seriesBytes*float64(net.Len()), "the turnover", "use wider bins"); err != nil {
		return nil, err
	}
	farm := hybrid.Farms(net)
	edges, nodes, err := count(ctx, net, farm, opts)
	if err != nil {
		return nil, err
	}
	r := &Result{Axis: net.Axis(), Edges: series(net.Len(), edges), Nodes: series(net.Len(), nodes)}
	if farm != nil {
		r.Blocks, r.Farms = edges, nodes[0]
	}
	if holdings := hybrid.Holdings(net); holdings != nil {
		if edges, _, err = count(ctx, holdings, nil, opts); err != nil {
			return nil, err
		}
		r.Holdings = edges[0]
	}
	return r, nil
}

// count returns the turnover of the links of each block, and that of the farms
// and of the regions. If farm is nil, every node is a farm.
func count(ctx context.Context, net *temporal.Network, farm []bool, opts Options) (edges, nodes []*Part, err error) {
	links := net.Links()
	side := make([]uint8, net.Nodes()) // 0 for a farm and 1 for a region
	for i, is := range farm {
		if !is {
			side[i] = 1
		}
	}
	ofLinks, ofNodes := newCounter(len(links)), newCounter(net.Nodes())
	var buf snap.Buffer
	for t := range net.Len() {
		index, _ := snap.Of(net).Row(t, &buf)
		if len(index) == 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		for _, j := range index {
			if link := links[j]; link.From != link.To || opts.SelfLoops {
				from, to := side[link.From], side[link.To]
				ofLinks.see(j, 2*from+to, t) // the number of its hybrid.Block
				ofNodes.see(link.From, from, t)
				ofNodes.see(link.To, to, t)
			}
		}
		ofLinks.close(t)
		ofNodes.close(t)
	}
	return ofLinks.finish(), ofNodes.finish(), nil
}

// series adds parts up.
func series(snapshots int, parts []*Part) Series {
	counts := func() []int { return make([]int, snapshots) }
	s := Series{Total: counts(), Persist: counts(), New: counts(), Reactivated: counts(), Churn: counts()}
	for _, part := range parts {
		for _, d := range part.days {
			s.Total[d.t] += d.total()
			s.Persist[d.t] += int(d.persist)
			s.New[d.t] += int(d.first)
			s.Reactivated[d.t] += int(d.reactivated)
		}
	}
	days := 0.0
	for t, total := range s.Total {
		if t > 0 {
			s.Churn[t] = s.Total[t-1] - s.Persist[t]
		}
		if total > 0 {
			days++
			s.Novelty += float64(s.New[t]) / float64(total)
			s.Persistence += float64(s.Persist[t]) / float64(total)
		}
	}
	s.Novelty, s.Persistence = s.Novelty/days, s.Persistence/days
	return s
}
