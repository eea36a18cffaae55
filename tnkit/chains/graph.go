package chains

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tnkit/tnkit/internal/numerics/buckets"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/events"
)

// Options says which paths count. The zero value takes all rows, lets rows of
// equal time follow one another, and sets no limit on waiting.
type Options struct {
	// Start and End bound the window of time, End excluded. They are dates such as
	// "2024-03-01" or, for rows without dates, numbers.
	Start, End string
	// Strict requires each step to be later than the one before.
	Strict bool
	// Wait is the longest time from the end of one row to the start of the next,
	// such as "14d". A path may come back to a node, and may then wait again.
	Wait string
}

// A moment numbers the times that matter to a path. Moment 2k is the log's k-th
// distinct time, and moment 2k+1 stands for all times between that and the next.
type moment = int32

// An arc is a row in one direction. It can be crossed from its first moment to its last.
type arc struct {
	from, to    int32
	first, last moment
}

func (a arc) lasts() bool { return a.first != a.last }

// graph holds a window's rows as arcs, without self-loops and repeated rows.
type graph struct {
	log    *events.Log
	arcs   []arc // in order of their first moments
	times  []events.Time
	strict bool
	// wait is the longest wait, or negative if there is no limit.
	wait events.Time
	// horizon[m] is the latest first moment of an arc that can follow one whose last
	// moment is m. It is nil if waiting has no limit.
	horizon []moment
}

// bytesPerRow is the memory that a row takes as two arcs, their times and an index.
const bytesPerRow = 64

func newGraph(log *events.Log, opts Options) (*graph, error) {
	log, err := log.Window(opts.Start, opts.End)
	if err != nil {
		return nil, err
	}
	g := &graph{log: log, strict: opts.Strict, wait: -1}
	if opts.Wait != "" {
		if g.wait, err = log.Clock().Length(opts.Wait); err != nil {
			return nil, fmt.Errorf("the longest wait: %w", err)
		}
	}
	if err := checkMemory(log.Len()); err != nil {
		return nil, err
	}
	g.fill(log.Rows(), log.Distinct())
	return g, nil
}

func checkMemory(rows int) error {
	return limit.Memory(bytesPerRow*float64(rows), "the paths", "choose a shorter window")
}

// fill makes the arcs of the chosen rows, which are in order of their start.
func (g *graph) fill(rows events.Rows, chosen []int32) {
	count := len(chosen)
	if !g.log.Directed() {
		count *= 2
	}
	g.times, g.arcs = distinctTimes(rows, chosen), make([]arc, 0, count)
	k := 0
	for _, i := range chosen {
		if rows.From[i] == rows.To[i] {
			continue
		}
		start := rows.Start[i]
		for g.times[k] < start {
			k++
		}
		a := arc{rows.From[i], rows.To[i], moment(2 * k), moment(2 * k)}
		if g.log.Lasting() && rows.End[i] > start {
			end, _ := slices.BinarySearch(g.times, rows.End[i])
			a.last = moment(2*end - 1)
		}
		g.arcs = append(g.arcs, a)
		if !g.log.Directed() {
			g.arcs = append(g.arcs, arc{a.to, a.from, a.first, a.last})
		}
	}
	g.findHorizons()
}

// shuffled returns the graph in which the log's distinct rows have exchanged their starts
// at random, as they do in null.ShuffleTimes. The starts stay in order and the links
// move among them, so nothing has to be sorted.
func (g *graph) shuffled(distinct []int32, random *rand.Rand) (*graph, error) {
	if err := checkMemory(g.log.Len()); err != nil {
		return nil, err
	}
	places := slices.Clone(distinct)
	random.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
	old := g.log.Rows()
	rows := events.Rows{
		From: make([]int32, len(old.From)), To: make([]int32, len(old.To)),
		Start: old.Start, End: slices.Clone(old.End),
	}
	for k, i := range distinct {
		at := places[k]
		if rows.From[at], rows.To[at] = old.From[i], old.To[i]; rows.End != nil {
			rows.End[at] = old.Start[at] + old.End[i] - old.Start[i]
		}
	}
	other := *g
	other.fill(rows, distinct)
	return &other, nil
}

// distinctTimes returns the times at which the chosen rows start or end, ascending.
func distinctTimes(rows events.Rows, chosen []int32) []events.Time {
	times := make([]events.Time, 0, len(chosen))
	for _, i := range chosen {
		if start := rows.Start[i]; len(times) == 0 || start != times[len(times)-1] {
			times = append(times, start)
		}
	}
	if rows.End == nil {
		return times
	}
	for _, i := range chosen {
		times = append(times, rows.End[i])
	}
	slices.Sort(times)
	return slices.Compact(times)
}

func (g *graph) moments() int { return 2*len(g.times) - 1 }

func (g *graph) findHorizons() {
	if g.wait < 0 {
		return
	}
	g.horizon = make([]moment, g.moments())
	k := 0
	for m := range g.horizon {
		end := g.times[(m+1)/2]
		for k+1 < len(g.times) && g.times[k+1]-end <= g.wait {
			k++
		}
		g.horizon[m] = moment(2*k + 1)
	}
}

// reversed returns the graph in which time and every arc run backward.
func (g *graph) reversed() *graph {
	r := *g
	r.times = make([]events.Time, len(g.times))
	for k, t := range g.times {
		r.times[len(g.times)-1-k] = -t
	}
	final := moment(g.moments() - 1)
	order := buckets.New(g.moments(), len(g.arcs), func(i int) int32 { return final - g.arcs[i].last })
	r.arcs = make([]arc, len(g.arcs))
	for k, i := range order.Items {
		a := g.arcs[i]
		r.arcs[k] = arc{a.to, a.from, final - a.last, final - a.first}
	}
	r.findHorizons()
	return &r
}
