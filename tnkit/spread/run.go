package spread

import (
	"math"
	"slices"
	"sort"

	"github.com/tnkit/tnkit/internal/numerics/rng"
)

// An outbreak lists the nodes that one run infects, in order, seeds first.
type outbreak struct {
	nodes []int32
	// delays are the times of infection, in ticks after the run's start.
	delays []float64
	key    draws
}

// An infection is kept as a node and its delay. The delay is copied while the medians are found.
const bytesPerInfection, bytesPerDelay = 12, 8

// draws is a run's table of uniform numbers, which can be read in any order.
type draws uint64

// uniform returns number i, in [0, 1). It is output i of the generator of Steele, Lea
// and Flood's "Fast splittable pseudorandom number generators" (SplitMix64).
func (d draws) uniform(i int) float64 {
	z := uint64(d) + uint64(i)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return float64((z^z>>31)>>11) / (1 << 53)
}

// infectious returns the time during which a node is infectious, if it is infected
// at the given time. Exposures take the draws from 0 up, and nodes those below.
func (m *model) infectious(key draws, node int32, infected float64, seed bool) (from, until float64) {
	from, until = infected, math.Inf(1)
	if m.latency > 0 && !seed {
		from -= float64(m.latency * math.Log1p(-key.uniform(-2*int(node)-1)))
	}
	if m.strict && !seed && from == infected {
		from = math.Nextafter(from, until)
	}
	if m.recovery > 0 {
		until = from - float64(m.recovery*math.Log1p(-key.uniform(-2*int(node)-2)))
	}
	return from, until
}

// A runner is scratch space for one worker.
type runner struct {
	*model
	control
	// infected[v] is the earliest time of infection found so far, or +Inf.
	infected []float64
	pending  agenda
	current  outbreak
}

func newRunner(m *model, c control) *runner {
	return &runner{model: m, control: c, infected: slices.Repeat([]float64{math.Inf(1)}, m.log.Nodes())}
}

// run simulates outbreak number i. Like Dijkstra's algorithm it settles the nodes in
// order of time, so it looks only at the rows of those that are infected.
func (r *runner) run(i int) outbreak {
	random := rng.New(r.seed, uint64(i))
	o := &r.current
	o.key, o.nodes, o.delays = draws(random.Uint64()), o.nodes[:0], o.delays[:0]
	seeds, start := r.seeds, r.seedTime
	if len(seeds) == 0 {
		seeds = []int32{r.senders[random.IntN(len(r.senders))]}
		sent := r.of(seeds[0])
		start = sent[random.IntN(len(sent))].first
	}
	for _, node := range seeds {
		if r.infected[node] > start {
			r.infected[node], o.nodes, o.delays = start, append(o.nodes, node), append(o.delays, 0)
		}
	}
	for _, node := range o.nodes {
		r.expose(node, true)
	}
	for len(r.pending) > 0 {
		if next := r.pending.pop(); next.time == r.infected[next.node] {
			o.nodes, o.delays = append(o.nodes, next.node), append(o.delays, next.time-start)
			r.expose(next.node, false)
		}
	}
	for _, node := range o.nodes {
		r.infected[node] = math.Inf(1)
	}
	return outbreak{slices.Clone(o.nodes), slices.Clone(o.delays), o.key}
}

// expose schedules the infections that a newly infected node causes.
func (r *runner) expose(node int32, seed bool) {
	key, sent, offset := r.current.key, r.of(node), int(r.start[node])
	from, until := r.infectious(key, node, r.infected[node], seed)
	until = min(until, r.standstill)
	for k := sort.Search(len(sent), func(k int) bool { return sent[k].latest >= from }); k < len(sent); k++ {
		x := &sent[k]
		at := x.first
		if at < from {
			at = from
		}
		if at >= until {
			return
		}
		if at >= r.infected[x.to] || at > x.last || key.uniform(offset+k) >= x.chance {
			continue
		}
		if r.closed == nil || at < r.closeFrom || !r.closed[node] && !r.closed[x.to] {
			r.infected[x.to] = at
			r.pending.push(infection{at, x.to})
		}
	}
}

type infection struct {
	time float64
	node int32
}

// An agenda is a binary heap with the earliest infection first. Unlike
// container/heap, it allocates nothing for an entry.
type agenda []infection

func (a *agenda) push(entry infection) {
	heap := append(*a, entry)
	for i := len(heap) - 1; i > 0 && heap[i].time < heap[(i-1)/2].time; i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], heap[i]
	}
	*a = heap
}

func (a *agenda) pop() infection {
	first, heap := (*a)[0], (*a)[:len(*a)-1]
	(*a)[0] = (*a)[len(heap)]
	for i, child := 0, 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child+1].time < heap[child].time {
			child++
		}
		if heap[i].time <= heap[child].time {
			break
		}
		heap[i], heap[child] = heap[child], heap[i]
	}
	*a = heap
	return first
}
