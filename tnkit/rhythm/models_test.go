package rhythm_test

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tnkit/tnkit/internal/testutil"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

var hours = temporal.Axis{Unit: temporal.Hour}

// star returns a network whose link j, from node 0 to node j, has weight(t, j).
func star(links, snapshots int, axis temporal.Axis, weight func(t, j int) float64) *temporal.Network {
	var b temporal.Builder
	for t := range snapshots {
		for j := range links {
			if w := weight(t, j); w != 0 {
				b.Add(t, 0, j, w)
			}
		}
	}
	return testutil.Must(b.Build(temporal.Spec{Labels: temporal.Numbered(links), Snapshots: snapshots, Axis: axis}))
}

func poisson(random *rand.Rand, mean float64) float64 {
	if mean <= 0 {
		return 0
	}
	return distuv.Poisson{Lambda: mean, Src: random}.Rand()
}

// A process returns the rate of link j in snapshot t. It is asked in the order of time.
type process func(t, j int) float64

const modelLinks = 40

// logAutoregression returns exp(spread·x), where x is a first-order autoregression of variance 1.
func logAutoregression(random *rand.Rand, snapshots int, memory, spread float64) []float64 {
	rates, x := make([]float64, snapshots), random.NormFloat64()
	for t := range rates {
		x = memory*x + math.Sqrt(1-memory*memory)*random.NormFloat64()
		rates[t] = math.Exp(spread * x)
	}
	return rates
}

// paretoSwitch is on and off for spells of Pareto length, which gives it a long memory.
func paretoSwitch(random *rand.Rand, snapshots int, off float64) []float64 {
	var rates []float64
	for on := random.IntN(2) == 0; len(rates) < snapshots; on = !on {
		for range int(min(float64(snapshots)/3, math.Pow(1-random.Float64(), -1/1.3))) {
			rates = append(rates, map[bool]float64{true: 2, false: off}[on])
		}
	}
	return rates
}

func shared(rates []float64) process { return func(t, _ int) float64 { return rates[t] } }

func separate(draw func() []float64) process {
	var rates [modelLinks][]float64
	for j := range rates {
		rates[j] = draw()
	}
	return func(t, j int) float64 { return rates[j][t] }
}

// backgrounds are kinds of activity that have no rhythm.
var backgrounds = []struct {
	name string
	draw func(random *rand.Rand, snapshots int) process
}{
	{"steady", func(*rand.Rand, int) process { return func(int, int) float64 { return 1 } }},
	{"short bursts", func(r *rand.Rand, m int) process { return shared(logAutoregression(r, m, 0.5, 1)) }},
	{"long bursts", func(r *rand.Rand, m int) process { return shared(logAutoregression(r, m, 0.9, 1)) }},
	{"drift", func(r *rand.Rand, m int) process { return shared(logAutoregression(r, m, 0.99, 0.7)) }},
	{"Pareto spells", func(r *rand.Rand, m int) process { return shared(paretoSwitch(r, m, 0.3)) }},
	{"bursts by link", func(r *rand.Rand, m int) process {
		return separate(func() []float64 { return logAutoregression(r, m, 0.8, 1.2) })
	}},
	{"spells by link", func(r *rand.Rand, m int) process {
		return separate(func() []float64 { return paretoSwitch(r, m, 0) })
	}},
	{"spells of one length", func(r *rand.Rand, m int) process {
		const length = 8
		return separate(func() []float64 {
			rates := make([]float64, m+length)
			for range m / 20 {
				floats.AddConst(4, rates[r.IntN(m):][:length])
			}
			return rates[length:]
		})
	}},
	{"self-exciting", func(r *rand.Rand, m int) process {
		rates, excitement := make([]float64, m), 0.0
		for t := range rates {
			events := poisson(r, 1+excitement)
			rates[t], excitement = events/5, 0.6*excitement+0.4*0.8*events
		}
		return shared(rates)
	}},
	{"growth", func(r *rand.Rand, m int) process {
		rates := logAutoregression(r, m, 0.7, 0.5)
		return func(t, _ int) float64 { return rates[t] * math.Exp(4*float64(t)/float64(m)-2.5) }
	}},
	{"a gap", func(r *rand.Rand, m int) process {
		rates := logAutoregression(r, m, 0.7, 0.5)
		clear(rates[m/3 : m/3+m/4])
		return shared(rates)
	}},
}

// sample draws counts for links of unequal frequency, at the process's rate times a cycle.
func sample(random *rand.Rand, snapshots int, axis temporal.Axis, rate, cycle process) *temporal.Network {
	return star(modelLinks, snapshots, axis, func(t, j int) float64 {
		return poisson(random, rate(t, j)*cycle(t, j)*4/float64(j+2))
	})
}

func flat(int, int) float64 { return 1 }

// cycles are kinds of rhythm, as functions of the phase from 0 to 1 and of the link.
var cycles = []struct {
	name  string
	shape func(phase float64, j int) float64
}{
	{"a wave", func(phase float64, _ int) float64 { return 1 + 0.8*math.Cos(2*math.Pi*phase) }},
	{"office hours", func(phase float64, _ int) float64 {
		return 0.05 + 2.5/(1+math.Exp(-12*(math.Cos(2*math.Pi*phase)-0.3)))
	}},
	{"moving links", func(phase float64, j int) float64 {
		return 1 + 0.9*math.Cos(2*math.Pi*(phase+float64(j)*0.382))
	}},
}
