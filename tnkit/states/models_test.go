package states_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/generators"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// contacts is a model of an hourly record. Pairs meet at rates that follow Pareto's
// law, and each effect that is set multiplies or prolongs the meetings.
type contacts struct {
	nodes, snapshots int
	meetings         float64 // in an hour, on average
	// daily is the depth of a daily rhythm, and office makes it an abrupt one, with
	// almost nothing at night.
	daily  float64
	office bool
	// surges is the standard deviation of the logarithm of the overall activity,
	// which follows an autoregression.
	surges float64
	// lasting is the chance that a meeting goes on for another hour.
	lasting float64
	// hubs is the chance, each hour, that some node writes to a fifth of all nodes.
	hubs float64
	// moody makes each node active only a third of the time, in runs of ten hours.
	moody bool
	// heavy gives each meeting a weight from Pareto's law of index 1.2.
	heavy bool
	// state says which of several divisions into four groups holds in an hour. Pairs
	// within a group meet twenty times as often. Nil means division 0 throughout.
	state func(t int) int
}

func (c contacts) activity(t int) float64 {
	if c.office && (t%24 < 8 || t%24 >= 18) {
		return 0.05
	} else if c.office {
		return 2.3
	}
	return 1 + c.daily*math.Sin(2*math.Pi*float64(t)/24)
}

// cumulativeRates returns the running sums of the pairs' rates under a new division.
func cumulativeRates(r *rand.Rand, pairs [][2]int, rates []float64, nodes int) []float64 {
	order, sums := r.Perm(nodes), slices.Clone(rates)
	for j, pair := range pairs {
		if order[pair[0]]%4 == order[pair[1]]%4 {
			sums[j] *= 20
		}
	}
	return floats.CumSum(sums, sums)
}

func (c contacts) draw(seed uint64) *temporal.Network {
	r := rng.New(seed, 0)
	pareto := func(index float64) float64 { return math.Exp(r.ExpFloat64() / index) }
	var pairs [][2]int
	var rates []float64
	for u := range c.nodes {
		for v := range u {
			pairs, rates = append(pairs, [2]int{u, v}), append(rates, min(pareto(1.2), 300))
		}
	}
	divisions, awake := map[int][]float64{}, make([]bool, c.nodes)
	var b temporal.Builder
	surge := r.NormFloat64()
	for t := -48; t < c.snapshots; t++ { // the first hours are not recorded, so that the record is stationary
		state := 0
		if c.state != nil {
			state = c.state(max(t, 0))
		}
		if divisions[state] == nil {
			divisions[state] = cumulativeRates(r, pairs, rates, c.nodes)
		}
		for u := range awake {
			if t == -48 || r.Float64() < 0.15 {
				awake[u] = !c.moody || r.Float64() < 1.0/3
			}
		}
		add := func(t, u, v int) {
			weight := 1.0
			if c.heavy {
				weight = pareto(1.2)
			}
			if t >= 0 && t < c.snapshots && u != v {
				b.Add(t, u, v, weight)
			}
		}
		surge = 0.9*surge + math.Sqrt(1-0.9*0.9)*r.NormFloat64()
		mean, sums := c.meetings*c.activity(t+48)*math.Exp(c.surges*surge), divisions[state]
		for clock := r.ExpFloat64(); clock < mean; clock += r.ExpFloat64() {
			j, _ := slices.BinarySearch(sums, r.Float64()*sums[len(sums)-1])
			u, v := pairs[j][0], pairs[j][1]
			for hour := t; awake[u] && awake[v] && (hour == t || r.Float64() < c.lasting); hour++ {
				add(hour, u, v)
			}
		}
		if hub := int(pareto(1)) % c.nodes; r.Float64() < c.hubs {
			for range c.nodes / 5 {
				add(t, hub, r.IntN(c.nodes))
			}
		}
	}
	spec := temporal.Spec{Labels: temporal.Numbered(c.nodes), Snapshots: c.snapshots, Undirected: true}
	spec.Axis.Unit = temporal.Hour
	return testutil.Must(b.Build(spec))
}

type model struct {
	name string
	draw func(seed uint64) *temporal.Network
}

func binary(c contacts) func(uint64) *temporal.Network {
	return func(seed uint64) *temporal.Network { return c.draw(seed).Binary() }
}

func darn(snapshots int, memory float64) func(uint64) *temporal.Network {
	return func(seed uint64) *temporal.Network {
		opts := generators.DARNOptions{Snapshots: snapshots, Memory: &memory, Seed: seed}
		return testutil.Must(generators.DARN(opts))
	}
}

// trade is a year of shipments between random holdings, so that links seldom recur.
func trade(holdings, shipments int) func(uint64) *temporal.Network {
	return func(seed uint64) *temporal.Network {
		const days = 365
		r := rng.New(seed, 0)
		var b temporal.Builder
		for range shipments {
			b.Add(r.IntN(days), r.IntN(holdings), r.IntN(holdings), float64(1+r.IntN(200)))
		}
		return testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(holdings), Snapshots: days}))
	}
}

var stationary = []model{
	{"sparse", contacts{nodes: 80, snapshots: 240, meetings: 10}.draw},
	{"short", contacts{nodes: 40, snapshots: 40, meetings: 40, lasting: 0.5}.draw},
	{"bursty", contacts{nodes: 60, snapshots: 240, meetings: 10, surges: 1, lasting: 0.8, heavy: true}.draw},
	{"bursty daily", contacts{
		nodes: 60, snapshots: 336, meetings: 12, daily: 0.9, surges: 0.7, lasting: 0.6, heavy: true,
	}.draw},
	{"office", contacts{nodes: 60, snapshots: 336, meetings: 20, office: true, lasting: 0.3, heavy: true}.draw},
	{"saturated office", binary(contacts{nodes: 30, snapshots: 240, meetings: 200, office: true})},
	{"saturated surges", binary(contacts{nodes: 30, snapshots: 240, meetings: 100, surges: 1})},
	{"hubs", contacts{nodes: 100, snapshots: 240, meetings: 15, daily: 0.5, hubs: 0.3}.draw},
	{"moody nodes", contacts{nodes: 40, snapshots: 240, meetings: 200, moody: true}.draw},
	{"rare repeats", trade(500, 5000)},
	{"rare repeats, few links", trade(150, 1000)},
	{"rare repeats, many links", trade(3000, 30_000)},
	{"some repeats", trade(60, 3000)},
	{"some repeats, many links", trade(120, 12_000)},
	{"white", darn(300, 0)},
	{"memory 0.9", darn(300, 0.9)},
	{"memory 0.99", darn(300, 0.99)},
	{"short memory 0.9", darn(30, 0.9)},
	{"short memory 0.99", darn(60, 0.99)},
}

// runs returns the state that goes through the given ones in turn, with a switch at each start.
func runs(states int, starts ...int) func(int) int {
	return func(t int) int {
		run, _ := slices.BinarySearch(starts, t+1)
		return run % states
	}
}

// planted has the models with states. Those with changes list them.
var planted = []struct {
	name    string
	model   contacts
	changes []int
}{
	{"one change", contacts{nodes: 60, snapshots: 120, meetings: 60, state: runs(2, 70)}, []int{70}},
	{"three states", contacts{
		nodes: 60, snapshots: 240, meetings: 60, heavy: true, surges: 0.5, state: runs(3, 30, 75, 95, 150, 205),
	}, []int{30, 75, 95, 150, 205}},
	{"four in a row", contacts{nodes: 60, snapshots: 60, meetings: 150, state: runs(4, 15, 30, 45)}, []int{15, 30, 45}},
	{"sparse", contacts{nodes: 100, snapshots: 300, meetings: 25, state: runs(2, 90, 220)}, []int{90, 220}},
	{"daily", contacts{
		nodes: 60, snapshots: 480, meetings: 40, daily: 0.8, lasting: 0.2, heavy: true, state: runs(3, 130, 295, 390),
	}, []int{130, 295, 390}},
	{"lessons and breaks", contacts{
		nodes: 60, snapshots: 240, meetings: 60, daily: 0.5, state: func(t int) int { return t % 24 / 18 },
	}, nil},
	{"five at random", contacts{
		nodes: 60, snapshots: 200, meetings: 100, state: func(t int) int { return rng.New(1, uint64(t)).IntN(5) },
	}, nil},
}
