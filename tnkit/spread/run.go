package spread

import (
	"math"
	"slices"
	"sort"

	"github.com/tnkit/tnkit/internal/numerics/rng"
)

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
	*o = outbreak{o.nodes[:0], o.delays[:0], o.counts[:0], draws(random.Uint64())}
	seeds, start := r.seeds, r.seedTime
	if len(seeds) == 0 {
		seeds = []int32{r.senders[random.IntN(len(r.senders))]}
		sent := r.of(seeds[0])
		start = sent[random.IntN(len(sent))].first
	}
	for _, node := range seeds {
		if r.infected[node] > start {
			r.infected[node] = start
			o.add(node, 0)
		}
	}
	for _, node := range o.nodes {
		r.expose(infection{start, node, r.start[node]}, true)
	}
	for len(r.pending) > 0 {
		if next := r.pending.pop(); next.time == r.infected[next.node] {
			o.add(next.node, next.time-start)
			r.expose(next, false)
		}
	}
	for _, node := range o.nodes {
		r.infected[node] = math.Inf(1)
	}
	return outbreak{slices.Clone(o.nodes), slices.Clone(o.delays), slices.Clone(o.counts), o.key}
}

// expose schedules the infections that a newly infected node causes.
func (r *runner) expose(by infection, seed bool) {
	node, key := by.node, r.current.key
	sent, offset, k := r.exposures[by.onward:r.start[node+1]], int(by.onward), 0
	from, until := r.infectious(key, node, by.time, seed)
	until = min(until, r.standstill)
	if len(sent) > 0 && sent[0].latest < from {
		k = sort.Search(len(sent), func(k int) bool { return sent[k].latest >= from })
	}
	for ; k < len(sent); k++ {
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
			r.pending.push(infection{at, x.to, x.onward})
		}
	}
}

// An infection comes too late for the exposures that its node sends before number onward.
type infection struct {
	time         float64
	node, onward int32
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
