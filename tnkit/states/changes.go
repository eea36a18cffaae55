package states

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

const (
	// A change is a step of more than changeScore usual differences in the whole, and
	// halfChangeScore in both halves. BenchmarkErrorRates measures what they let through.
	changeScore, halfChangeScore = 7.0, 4.0
	// activityScore is lower, since the activity is one series and not the largest of twelve.
	activityScore = 6.0
	// switchScore is enough where the state changes as well.
	switchScore = 4.5
	// A step must involve fewestLinks links. The switches of fewer are far from Gaussian,
	// and pass any threshold by chance in a network that hardly changes.
	fewestLinks = 8
	// lastingRows is the least number of rows on each side over which a change must hold.
	lastingRows = 5
	// A change of activity must hold over 1/activityShare of the record, since the
	// halves share the bursts of the whole and cannot tell them from a change.
	activityShare = 16
)

// Change is a lasting difference between the snapshots before one and from it on.
type Change struct {
	// Snapshot is the first one after the change, counted from 0.
	Snapshot int
	// Links reports that other links are active afterwards, and Activity that there
	// are more or fewer. At least one is set.
	Links, Activity bool
	// Before and After are the mean numbers of links in a snapshot, back to the
	// previous change and on to the next.
	Before, After float64
	// Score is the size of the step, in units of the usual difference between
	// neighbouring stretches of the record.
	Score float64
}

// detector finds changes and unusual snapshots.
type detector struct {
	whole  *view
	halves *halves
	// periods are those of the rhythms, in snapshots and ascending.
	periods []float64
	// snapshots is the length of the record.
	snapshots int
	scans     map[*view]*scan
}

// newDetector analyses a network, whose snapshots with links are at the given times.
func newDetector(ctx context.Context, net *temporal.Network, times []int, periods []float64) (*detector, error) {
	whole, err := newView(ctx, net, times, func(temporal.Link) bool { return true })
	return &detector{whole, &halves{ctx: ctx, net: net, times: times}, periods, net.Len(), map[*view]*scan{}}, err
}

func (d *detector) withoutRhythms(s series) series {
	for _, period := range d.periods {
		s = s.withoutCycle(period)
	}
	return s
}

// scanOf returns the scan of a view that has columns.
func (d *detector) scanOf(v *view) *scan {
	if d.scans[v] == nil {
		d.scans[v] = newScan(d.withoutRhythms(v.series), v.leastDeviation()*math.Sqrt(slices.Max(v.weights)))
	}
	return d.scans[v]
}

// cycle returns the snapshots that a change must outlast: the longest period of which
// the record has several, or else the shortest, or 1 without a rhythm.
func (d *detector) cycle() int {
	cycle := 1.0
	for i, period := range d.periods {
		if i == 0 || fewestCycles*period <= float64(d.snapshots) {
			cycle = period
		}
	}
	return int(math.Round(cycle))
}

// sides returns the rows before a step and from it on, over which it must hold. They
// cover whole cycles, so what is left of a rhythm cancels between them.
func (d *detector) sides(c *scan, s step) (before, after []int) {
	rows, cycle := max(lastingRows, 1<<s.level), d.cycle()
	whole := func(snapshots int) int { return (snapshots + cycle - 1) / cycle * cycle }
	t := c.times[s.row]
	first, last := c.times[max(s.row-rows, 0)], c.times[min(s.row+rows, len(c.times))-1]
	return c.span(c.rowAt(t-whole(t-first)), s.row), c.span(s.row, c.rowAt(t+whole(last+1-t)))
}

// A confirmation is a further test of a step, given the rows on its two sides.
type confirmation func(s step, before, after []int) bool

// steps returns the steps that hold, in order of time. Short windows go first, and
// a window that reaches an earlier find is passed over.
func (d *detector) steps(c *scan, firstLevel int, threshold float64, holds confirmation) []step {
	peaks := make([][]step, max(0, len(c.scales)-firstLevel))
	parallel.Each(len(peaks), func(_, n int) { peaks[n] = c.peaks(firstLevel+n, threshold) })
	var found []step
	for _, s := range slices.Concat(peaks...) {
		before, after := d.sides(c, s)
		t, cycle := c.times[s.row], d.cycle()
		if min(len(before), len(after)) < fewestMembers || t < cycle || t+cycle > d.snapshots {
			continue
		}
		reached := func(other step) bool { return before[0] < other.row && other.row <= after[len(after)-1] }
		if !slices.ContainsFunc(found, reached) && c.lasts(s, threshold, before, after) && holds(s, before, after) {
			found = append(found, s)
		}
	}
	slices.SortFunc(found, func(a, b step) int { return a.row - b.row })
	for n, s := range found {
		const windows = 4 // the windows on each side from which the two means are taken
		reach := max(lastingRows, 1<<s.level)
		lo, hi := max(s.row-windows*reach, 0), min(s.row+windows*reach, len(c.times))
		if n > 0 {
			lo = max(lo, found[n-1].row)
		}
		if n+1 < len(found) {
			hi = min(hi, found[n+1].row)
		}
		found[n].row = c.locate(s.row, reach, lo, hi)
	}
	return found
}

// switches returns the steps from one lasting run of a state to a clearly different one.
// The halves have confirmed the states already, with all their snapshots, so a lower
// score will do to tell a step from a drift.
// States that come and go all the time have long runs by chance, and give none.
func (d *detector) switches(labels []int) (steps []step) {
	c, starts := d.scanOf(d.whole), []int{0}
	for i := 1; i <= len(labels); i++ {
		if i == len(labels) || labels[i] != labels[i-1] {
			starts = append(starts, i)
		}
	}
	if len(labels) < lastingRows*(len(starts)-1) {
		return nil
	}
	isLasting := func(run []int) bool {
		return len(run) >= lastingRows && c.times[run[len(run)-1]]-c.times[run[0]] >= d.cycle()
	}
	for n := 1; n+1 < len(starts); n++ {
		before, after := counting(starts[n-1], starts[n]), counting(starts[n], starts[n+1])
		if isLasting(before) && isLasting(after) && d.whole.separation(before, after) > clearSeparation {
			s := step{row: starts[n]}
			for level := range c.scales {
				score, _ := c.score(s.row, level)
				s.score = max(s.score, score)
			}
			if s.score > switchScore {
				steps = append(steps, s)
			}
		}
	}
	return steps
}

// linksInStep returns the effective number of links by which the two windows of a step differ.
func (v *view) linksInStep(s step) float64 {
	var differences []float64
	place := map[int32]int{}
	for side, rows := range [][]int{v.span(s.row-1<<s.level, s.row), v.span(s.row, s.row+1<<s.level)} {
		for _, p := range v.pool(rows) {
			n, ok := place[p.link]
			if !ok {
				n, place[p.link], differences = len(differences), len(differences), append(differences, 0)
			}
			differences[n] += float64(2*side-1) * p.sum / float64(len(rows))
		}
	}
	floats.Mul(differences, differences)
	return math.Pow(floats.Sum(differences), 2) / floats.Dot(differences, differences)
}

// linkSteps returns the steps to other links that both halves show.
func (d *detector) linkSteps() []step {
	return d.steps(d.scanOf(d.whole), 1, changeScore, func(s step, before, after []int) bool {
		return d.whole.linksInStep(s) >= fewestLinks && d.halves.confirm(func(half *view) bool {
			return len(half.columns) > 0 && d.scanOf(half).lasts(s, halfChangeScore, before, after)
		}) && !d.whole.onlyBusier(before, after)
	})
}

// linkChanges returns the moments from which other links are active: the steps, and the switches of state.
func (d *detector) linkChanges(steps []step, labels []int) (changes []Change) {
	for _, s := range d.switches(labels) {
		isNear := func(other step) bool {
			return max(other.row-s.row, s.row-other.row) < max(lastingRows, 1<<other.level)
		}
		if !slices.ContainsFunc(steps, isNear) {
			steps = append(steps, s)
		}
	}
	for _, s := range steps {
		changes = append(changes, Change{Snapshot: d.whole.times[s.row], Links: true, Score: s.score})
	}
	return changes
}

// withActivityChanges adds the changes of activity to those of links, and sorts them by time.
func (d *detector) withActivityChanges(changes []Change, activity *scan) []Change {
	always := func(step, []int, []int) bool { return true }
	firstLevel := max(2, bits.Len(uint(d.snapshots/activityShare))-1)
	for _, s := range d.steps(activity, firstLevel, activityScore, always) {
		isNear := func(c Change) bool { return c.Links && 2*max(c.Snapshot-s.row, s.row-c.Snapshot) <= 1<<s.level }
		if n := slices.IndexFunc(changes, isNear); n >= 0 {
			changes[n].Activity = true
		} else {
			changes = append(changes, Change{Snapshot: s.row, Activity: true, Score: s.score})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return a.Snapshot - b.Snapshot })
	return changes
}
