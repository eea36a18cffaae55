package forecast

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

const (
	// A blend is tried from mostOrigins points in the record, or from fewer, down to
	// leastOrigins, if they would read more than originBudget values together.
	leastOrigins, mostOrigins, originBudget = 4, 24, 4e6
	// pooling is the weight of the other steps' errors in the coefficients for one
	// range of steps, which may have met few links itself.
	pooling = 0.25
	// hedging is the weight of the plain mean of the averages in a blend that
	// explains nothing. It falls to 0 as the blend becomes exact.
	hedging = 0.2
	// A blend that leaves less than the share nearlyExact unexplained is trusted beyond its trials.
	nearlyExact = 0.1
)

// blend is a weighted sum of averages.
type blend struct {
	*averages
	// coefficients has a row for each range of steps: 1, 2 to 3, 4 to 7 and so on.
	coefficients [][]float64
	// loss is the squared error in the trials.
	loss float64
	// unexplained is that error as a share of the error of forecasting nothing.
	unexplained float64
}

func stepRange(step int) int { return bits.Len(uint(step+1)) - 1 }

// bestBlend returns the blend, of one for each cycle, that did best in the trials.
func bestBlend(ctx context.Context, h *history, cycles []*cycle, steps int) (best *blend, err error) {
	first := 1
	for _, c := range cycles {
		if c != nil { // the averages over a slot need a whole cycle
			first = max(first, int(math.Ceil(c.snapshots)))
		}
	}
	origins := trialOrigins(h, min(max(first, h.known/3), h.known-1))
	for _, c := range cycles {
		b := &blend{averages: newAverages(h, c)}
		if err := b.fit(ctx, origins, steps); err != nil {
			return nil, err
		}
		if best == nil || b.loss < best.loss {
			best = b
		}
	}
	best.moveTo(h.known)
	return best, nil
}

// trialOrigins returns snapshots from first on, closer together toward the end of
// the record. The golden ratio keeps them from falling in step with any rhythm.
func trialOrigins(h *history, first int) (origins []int) {
	values := 0
	for t := range h.known {
		values += h.values.Count(t)
	}
	for i := range max(leastOrigins, min(mostOrigins, originBudget/(values+1))) {
		_, spread := math.Modf(float64(i+1) * math.Phi)
		origins = append(origins, h.known-1-int(math.Pow(spread, 1.5)*float64(h.known-first)))
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

func (b *blend) fit(ctx context.Context, origins []int, steps int) error {
	size := len(b.halfLives)
	ranges, all := b.newProblems(steps), newLeastSquares(size)
	for _, origin := range origins {
		if err := ctx.Err(); err != nil {
			return err
		}
		trial, scale := b.try(origin, min(steps, b.known-origin)), 0.0
		for _, own := range trial {
			scale += own.scale()
		}
		if !b.level || scale == 0 {
			scale = 1
		}
		for i, own := range trial {
			ranges[i].add(1/scale, own)
		}
	}
	for _, own := range ranges {
		all.add(1, own)
	}
	for i, own := range ranges {
		pooled := newLeastSquares(size)
		pooled.add(1, own)
		pooled.add(pooling/float64(len(ranges)), all)
		x := pooled.solve(!b.level)
		hedge, unexplained := 1.0, 1.0
		if pooled.total > 0 {
			unexplained = min(1, pooled.loss(x)/pooled.total)
			hedge = hedging * unexplained
		}
		floats.Scale(1-hedge, x)
		floats.AddConst(hedge/float64(size), x)
		// Short trials favour short memories, which say little about steps that few trials reach.
		beyond := min(1, math.Exp2(float64(i))/float64(b.known-origins[0]))
		b.lengthenMemory(x, beyond*beyond*min(1, unexplained/nearlyExact))
		b.coefficients, b.loss = append(b.coefficients, x), b.loss+own.loss(x)
	}
	b.unexplained = min(1, b.loss/(all.total+math.SmallestNonzeroFloat64))
	return nil
}

// lengthenMemory moves a share of the coefficients of the averages that forget to the one that does not.
func (b *blend) lengthenMemory(x []float64, share float64) {
	forgetting := x[:b.general-1]
	x[b.general-1] += share * floats.Sum(forgetting)
	floats.Scale(1-share, forgetting)
}

// newProblems returns an empty problem for each range of steps.
func (b *blend) newProblems(steps int) []*leastSquares {
	problems := make([]*leastSquares, stepRange(steps-1)+1)
	for i := range problems {
		problems[i] = newLeastSquares(len(b.rates))
	}
	return problems
}

// try forecasts so many steps from an origin, and returns the problem of each range of steps.
func (b *blend) try(origin, steps int) []*leastSquares {
	ranges := b.newProblems(steps)
	b.moveTo(origin)
	size := len(b.rates)
	products := make([]float64, size*size)
	for k, row := range b.rates[:b.general] {
		for l, other := range b.rates[:k+1] {
			products[k*size+l] = linalg.Dot(row, other)
		}
	}
	var targets []int
	for t := origin; t < origin+steps; t++ {
		if b.exposure[t] > 0 {
			targets = append(targets, t)
		}
	}
	if b.cycle != nil {
		slices.SortStableFunc(targets, func(s, t int) int { return cmp.Compare(b.cycle.slot[s], b.cycle.slot[t]) })
	}
	for _, t := range targets {
		if b.cycle != nil && b.cycle.slot[t] != b.slot {
			b.lookAt(t)
			b.slotProducts(products)
		}
		problem, exposure := ranges[stepRange(t-origin)], b.exposure[t]
		floats.AddScaled(problem.normal, exposure*exposure, products)
		index, values := b.values.Row(t, &b.buffer)
		for e, j := range index {
			value := b.value(values[e])
			problem.total += value * value
			for k, row := range b.rates {
				problem.target[k] += exposure * value * row[j]
			}
		}
	}
	return ranges
}

// slotProducts fills in the inner products of the averages over a slot with all others.
func (b *blend) slotProducts(products []float64) {
	for k := b.general; k < len(b.rates); k++ {
		for l, other := range b.rates[:k+1] {
			sum := 0.0
			for _, j := range b.touched {
				sum += b.rates[k][j] * other[j]
			}
			products[k*len(b.rates)+l] = sum
		}
	}
}

// predictor returns a function that fills dst with the forecast for snapshot t.
// It is for use by one goroutine.
func (b *blend) predictor() func(t int, dst []float64) {
	a := b.fork()
	return func(t int, dst []float64) {
		a.lookAt(t)
		clear(dst)
		for k, x := range b.coefficients[stepRange(t-b.known)] {
			linalg.Axpy(dst, x*a.exposure[t], a.rates[k])
		}
	}
}
