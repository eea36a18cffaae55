package turnover

import (
	"context"
	"errors"
	"math"

	"github.com/tnkit/tnkit/internal/numerics/snap"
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
	// Edges is the TEA and Nodes the TNA.
	Edges, Nodes Series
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

// Fit counts the turnover of every snapshot, in one pass over the links.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Result, error) {
	if net == nil {
		return nil, errors.New("turnover needs a network")
	}
	links := net.Links()
	edges, nodes := newCounter(len(links), net.Len()), newCounter(net.Nodes(), net.Len())
	var buf snap.Buffer
	for t := range net.Len() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		index, _ := snap.Of(net).Row(t, &buf)
		for _, j := range index {
			if link := links[j]; link.From != link.To || opts.SelfLoops {
				edges.see(j, t)
				nodes.see(link.From, t)
				nodes.see(link.To, t)
			}
		}
		edges.close(t)
		nodes.close(t)
	}
	return &Result{Axis: net.Axis(), Edges: edges.finish(), Nodes: nodes.finish()}, nil
}

type counter struct {
	Series
	after []int32 // one past the last snapshot that held each item, or 0
	seen  [4]int  // the snapshot's sightings: repeated, persisting, reactivated and new
}

func newCounter(items, snapshots int) *counter {
	counts := func() []int { return make([]int, snapshots) }
	return &counter{
		Series: Series{Total: counts(), Persist: counts(), New: counts(), Reactivated: counts(), Churn: counts()},
		after:  make([]int32, items),
	}
}

// see compiles without branches, which the processor could not foresee here.
func (c *counter) see(item int32, t int) {
	after := int(c.after[item])
	kind := min(t+1-after, 2)
	if after == 0 {
		kind = 3
	}
	c.seen[kind&3]++
	c.after[item] = int32(t + 1)
}

func (c *counter) close(t int) {
	c.Persist[t], c.Reactivated[t], c.New[t], c.seen = c.seen[1], c.seen[2], c.seen[3], [4]int{}
	c.Total[t] = c.Persist[t] + c.New[t] + c.Reactivated[t]
	if t > 0 {
		c.Churn[t] = c.Total[t-1] - c.Persist[t]
	}
}

func (c *counter) finish() Series {
	c.Novelty, c.Persistence = meanDefined(c.DailyNovelty()), meanDefined(c.DailyPersistence())
	return c.Series
}

func meanDefined(values []float64) float64 {
	var sum, count float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum, count = sum+v, count+1
		}
	}
	return sum / count
}
