package walk

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// tolerance is the total error at which an iteration stops.
	tolerance = 1e-12
	// quickSweeps settle any chain that mixes well.
	quickSweeps = 300
	// A chain that mixes slowly is solved directly if it has at most directStates
	// states. A larger one is iterated until patience moves have been followed.
	directStates = 4000
	patience     = 5e9
	// Below this probability a move can carry the only traffic between two parts
	// of a chain without an iteration noticing it.
	faint = 1e-7
	// Sweeps that have not settled in a quarter of quickSweeps may be cycling. From
	// then on each state keeps the share laziness of its old value, which damps that.
	laziness = 0.2
	// A relative change below roundingError is no change.
	roundingError = 1e-15
	// The rounding error of a sum over all states stays below largestDrift.
	largestDrift = 1e-9
	// Flows are rescaled when they pass hugeFlow, as they may span more than the
	// range of a float.
	hugeFlow = 1e100
	// maxPowerSteps bounds the iteration for a quasi-stationary distribution.
	maxPowerSteps = 1_000_000
)

// move is a transition between two states. A state's moves are taken in
// proportion to their weights.
type move struct {
	from, to int32
	weight   float64
}

// chain lists the moves into state i at positions start[i] to start[i+1].
type chain struct {
	start, from []int32
	weight      []float64
	exit, total []float64 // the weight of each state's moves, without and with self-loops
	rows        []row     // with inner, the moves as split lays them out for sweep
	inner       []inflow
	drift       float64 // the relative growth of the flows in the last sweep
}

func (c *chain) index(moves []move, n int) {
	c.start = append(c.start[:0], make([]int32, n+2)...)
	c.exit, c.total = append(c.exit[:0], make([]float64, n)...), append(c.total[:0], make([]float64, n)...)
	for _, m := range moves {
		if m.from == m.to {
			c.total[m.from] += m.weight
		} else {
			c.exit[m.from] += m.weight
			c.start[m.to+2]++
		}
	}
	for i := range n {
		c.start[i+2] += c.start[i+1]
		c.total[i] += c.exit[i]
	}
	count := int(c.start[n+1])
	c.from, c.weight = slices.Grow(c.from[:0], count)[:count], slices.Grow(c.weight[:0], count)[:count]
	for _, m := range moves {
		if m.from != m.to {
			k := c.start[m.to+1]
			c.from[k], c.weight[k] = m.from, m.weight
			c.start[m.to+1]++
		}
	}
	c.start = c.start[:n+1]
}

// stationary returns the stationary distribution of a chain in which every state
// leads to the last one, or nil if it cannot be found in reasonable time.
//
// It solves for the flow through each state of the chain without its self-loops,
// and then multiplies by the time that a visit lasts. weakest is the lowest
// probability among the moves that hold the chain together.
func (c *chain) stationary(ctx context.Context, moves []move, n int, weakest float64) []float64 {
	c.index(moves, n)
	exit, flow := c.exit, slices.Clone(c.exit) // the flow is exact already if the network is undirected
	for k, i := range c.from {
		if c.weight[k] > 0 {
			c.weight[k] /= exit[i]
		}
	}
	switch {
	case exit[n-1] == 0:
		clear(flow)
		flow[n-1] = 1
		return flow
	case n > directStates:
		if !c.iterate(ctx, flow, quickSweeps+int(patience/float64(len(moves)))) {
			return nil
		}
	case weakest < faint || !c.iterate(ctx, flow, quickSweeps):
		c.eliminate(ctx, flow)
	}
	for i, total := range c.total {
		flow[i] *= total / exit[i]
	}
	if total := sum(flow); total > 0 && !math.IsInf(total, 0) {
		normalise(flow, total)
		return flow
	}
	return nil
}

// row holds a state's moves from and to the last state, and the end of the other
// moves into it.
type row struct {
	fromLast, toLast float64
	end              int
}

type inflow struct {
	from   int32
	weight float64
}

// split sets the last state's moves apart, since restarts tie it to all others.
func (c *chain) split() {
	last := len(c.start) - 2
	rows, inner := append(c.rows[:0], make([]row, last)...), slices.Grow(c.inner[:0], len(c.from))
	for i := range rows {
		for k := c.start[i]; k < c.start[i+1]; k++ {
			if from := c.from[k]; int(from) == last {
				rows[i].fromLast += c.weight[k]
			} else {
				inner = append(inner, inflow{from, c.weight[k]})
			}
		}
		rows[i].end = len(inner)
	}
	for k := c.start[last]; k < c.start[last+1]; k++ {
		rows[c.from[k]].toLast += c.weight[k]
	}
	c.rows, c.inner = rows, inner
}

// sweep updates each state in turn, keeping a share of its old value, and returns
// the relative change.
//
// In a large chain the probabilities add up to 1 only to about 1e-13, so the flows
// grow or shrink by that much in every sweep for ever. That does not change the
// distribution, so the last sweep's drift is left out of the change.
func (c *chain) sweep(x []float64, keep float64) float64 {
	var change, gain, total, next float64
	rows, inner, last, drift, k := c.rows, c.inner, x[len(c.rows)], c.drift, uint(0)
	for i := range rows {
		r := &rows[i]
		flow := r.fromLast * last
		for upTo := inner[:r.end]; k < uint(len(upTo)); k++ {
			flow += upTo[k].weight * x[upTo[k].from]
		}
		if keep != 0 {
			flow += keep * (x[i] - flow)
		}
		change += math.Abs(flow - x[i] - drift*flow)
		gain += flow - x[i]
		total += flow
		next += r.toLast * flow
		x[i] = flow
	}
	next += keep * (last - next)
	x[len(c.rows)] = next
	c.drift = (gain + next - last) / (total + next)
	if math.Abs(c.drift) > largestDrift {
		c.drift = 0
	}
	return (change + math.Abs(next-last-drift*next)) / (total + next)
}

// iterate improves x by Gauss-Seidel sweeps and reports whether it settled.
func (c *chain) iterate(ctx context.Context, x []float64, sweeps int) bool {
	normalise(x, sum(x))
	var progress convergence
	c.split()
	c.drift = 0
	for sweep := range sweeps {
		keep := 0.0
		if sweep >= quickSweeps/4 {
			if ctx.Err() != nil {
				return false
			}
			keep = laziness
		}
		if progress.settled(c.sweep(x, keep)) {
			return true
		}
	}
	return false
}

// convergence judges an iteration by its changes. If they shrink by a factor r,
// the remaining error is about change/(1 − r).
type convergence struct{ last float64 }

func (c *convergence) settled(change float64) bool {
	rate := change / c.last
	c.last = change
	return change < roundingError || change < tolerance*(1-rate)
}

// eliminate writes the stationary distribution, up to a factor, to x. It is the
// method of Grassmann, Taksar and Heyman, which never subtracts and so stays
// accurate however weakly the parts of the chain are coupled.
func (c *chain) eliminate(ctx context.Context, x []float64) {
	n := len(x)
	// States with few moves go first, which keeps the matrix sparse for longer.
	order, place := make([]int, n), make([]int, n)
	for i := range order {
		order[i] = i
	}
	inflows := func(i int) int { return int(c.start[i+1] - c.start[i]) }
	slices.SortStableFunc(order[:n-1], func(i, j int) int { return inflows(i) - inflows(j) })
	for k, i := range order {
		place[i] = k
	}
	p := make([]float64, n*n)
	for i := range n {
		for k := c.start[i]; k < c.start[i+1]; k++ {
			p[place[c.from[k]]*n+place[i]] += c.weight[k]
		}
	}
	for k := 0; k < n-1 && ctx.Err() == nil; k++ {
		row := p[k*n+k+1 : (k+1)*n]
		exit := sum(row)
		for i := k + 1; i < n; i++ {
			if p[i*n+k] != 0 {
				p[i*n+k] /= exit
				floats.AddScaled(p[i*n+k+1:(i+1)*n], p[i*n+k], row)
			}
		}
	}
	flow := make([]float64, n)
	flow[n-1] = 1
	for i := n - 1; i >= 0; i-- {
		if flow[i] > hugeFlow {
			normalise(flow, flow[i])
		}
		floats.AddScaled(flow[:i], flow[i], p[i*n:i*n+i])
	}
	for k, i := range order {
		x[i] = flow[k]
	}
}

// quasiStationary returns the dominant left eigenvector of a leaking chain, or
// nil if it cannot be found in reasonable time. staying and leaving hold each
// state's total weight inside and outside the chain.
func quasiStationary(ctx context.Context, moves []move, staying, leaving []float64) []float64 {
	for k, m := range moves {
		moves[k].weight /= staying[m.from] + leaving[m.from]
	}
	x, next := slices.Repeat([]float64{1 / float64(len(staying))}, len(staying)), make([]float64, len(staying))
	var progress convergence
	for sweep := 0; sweep < min(maxPowerSteps, patience/len(moves)) && ctx.Err() == nil; sweep++ {
		clear(next)
		for _, m := range moves {
			next[m.to] += m.weight * x[m.from]
		}
		floats.AddScaled(next, sum(next)/2, x) // waiting, in proportion to the survivors, breaks cycles
		normalise(next, sum(next))
		x, next = next, x
		if progress.settled(floats.Distance(x, next, 1)) {
			return x
		}
	}
	return nil
}

// sum adds in a fixed order, so its rounding does not depend on where x lies in
// memory.
func sum(x []float64) (total float64) {
	for _, v := range x {
		total += v
	}
	return total
}

func normalise(x []float64, total float64) {
	for i := range x {
		x[i] /= total
	}
}
