// Package bursts measures the times between the events of each node or link.
//
// With r the ratio of the standard deviation of n gaps to their mean, burstiness is
//
//	B = (√(n+1)·r − √(n−1)) / ((√(n+1) − 2)·r + √(n−1)),
//
// which is −1 for regular events, about 0 for random ones and 1 for a single burst,
// whatever n: E.-K. Kim and H.-H. Jo, "Measuring burstiness for finite event
// sequences". Memory is the correlation of each gap with the next: K.-I. Goh and
// A.-L. Barabási, "Burstiness and memory in complex systems".
package bursts

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/numerics/buckets"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/events"
)

// Options says whose events are taken. By default they are each node's, sent or received.
type Options struct {
	// ByLink takes each link's events instead.
	ByLink bool
}

// Series describes the events of one node or link. Rows that start at the same time
// are one event. Times are in ticks of the log's clock.
type Series struct {
	// From is the node, or the link's source. To is its target, or the node again.
	From, To int32
	Events   int
	MeanGap  float64
	// Burstiness and Memory are NaN for fewer than [LeastGaps] gaps.
	Burstiness, Memory float64
}

// LeastGaps is the shortest series that gets a burstiness. For five random gaps its
// standard deviation is already about 0.2.
const LeastGaps = 5

// Result holds the times between events.
type Result struct {
	// Log is the log that was given.
	Log *events.Log
	// Options are those that were given.
	Options Options
	// Series has an entry for each node or link with two events or more.
	Series []Series
	// Gaps holds the gaps of all of them, ascending, in ticks.
	Gaps []float64
	// Burstiness and Memory are the medians over the Measured series that have one.
	Burstiness, Memory float64
	Measured           int
	doubt.Cautions
}

// coarseGaps is the mean gap, in units of the shortest, below which rounding matters:
// it lowers the burstiness of random events by over 0.1.
const coarseGaps = 3

// Fit finds the gaps between the starts of the rows.
func Fit(ctx context.Context, log *events.Log, opts Options) (*Result, error) {
	if log == nil {
		return nil, errors.New("the log is nil")
	}
	const bytesPerRow = 64
	if err := limit.Memory(bytesPerRow*float64(log.Len()), "the gaps", "keep a shorter time"); err != nil {
		return nil, err
	}
	r := &Result{Log: log, Options: opts}
	rows := log.Rows()
	if opts.ByLink {
		r.Gaps = make([]float64, 0, log.Len())
		r.addLinks(rows)
	} else {
		r.Gaps = make([]float64, 0, 2*log.Len())
		ends := [2][]int32{rows.From, rows.To}
		byNode := buckets.New(log.Nodes(), 2*log.Len(), func(i int) int32 { return ends[i%2][i/2] })
		for node := range int32(log.Nodes()) {
			r.add(node, node, byNode.Of(node), func(i int32) events.Time { return rows.Start[i/2] })
		}
	}
	slices.Sort(r.Gaps)
	r.Burstiness, r.Measured = r.median(func(s Series) float64 { return s.Burstiness })
	r.Memory, _ = r.median(func(s Series) float64 { return s.Memory })
	usual, _ := r.median(func(s Series) float64 { return s.MeanGap })
	if r.Measured > 0 && usual < coarseGaps*r.Gaps[0] {
		doubt.Add(r, "coarse_times", "Most gaps are only a few times the step of the rows' times, "+
			"which makes events look more regular than they are.")
	}
	return r, ctx.Err()
}

func (r *Result) addLinks(rows events.Rows) {
	n := r.Log.Nodes()
	byTarget := buckets.New(n, len(rows.To), func(i int) int32 { return rows.To[i] }).Items
	order := buckets.New(n, len(byTarget), func(k int) int32 { return rows.From[byTarget[k]] }).Items
	for at, k := range order {
		order[at] = byTarget[k]
	}
	for len(order) > 0 {
		from, to, count := rows.From[order[0]], rows.To[order[0]], 1
		for count < len(order) && rows.From[order[count]] == from && rows.To[order[count]] == to {
			count++
		}
		r.add(from, to, order[:count], func(i int32) events.Time { return rows.Start[i] })
		order = order[count:]
	}
}

// add measures one series, whose items are in order of time.
func (r *Result) add(from, to int32, items []int32, time func(item int32) events.Time) {
	before := len(r.Gaps)
	for k := 1; k < len(items); k++ {
		if gap := time(items[k]) - time(items[k-1]); gap > 0 {
			r.Gaps = append(r.Gaps, float64(gap))
		}
	}
	gaps := r.Gaps[before:]
	if len(gaps) == 0 {
		return
	}
	mean, deviation := stat.PopMeanStdDev(gaps, nil)
	s := Series{From: from, To: to, Events: len(gaps) + 1, MeanGap: mean, Burstiness: math.NaN(), Memory: math.NaN()}
	if n := float64(len(gaps)); n >= LeastGaps {
		ratio, above, below := deviation/mean, math.Sqrt(n+1), math.Sqrt(n-1)
		s.Burstiness = (above*ratio - below) / ((above-2)*ratio + below)
		s.Memory = stat.Correlation(gaps[1:], gaps[:len(gaps)-1], nil)
	}
	r.Series = append(r.Series, s)
}

// median returns the median of the values that are defined, or NaN, and their number.
func (r *Result) median(value func(Series) float64) (float64, int) {
	var values []float64
	for _, s := range r.Series {
		if v := value(s); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	if len(values) == 0 {
		return math.NaN(), 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2, len(values)
}

// Tail returns the share of the gaps that are at least so long, and the share that
// would be if each series had its events at random between its first and its last.
func (r *Result) Tail(gap float64) (observed, random float64) {
	shorter, _ := slices.BinarySearch(r.Gaps, gap)
	for _, s := range r.Series {
		n := float64(s.Events - 1)
		if rest := 1 - gap/(n*s.MeanGap); rest >= 0 {
			random += n * math.Pow(rest, n-1)
		}
	}
	total := float64(len(r.Gaps))
	return 1 - float64(shorter)/total, random / total
}
