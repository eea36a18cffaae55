package dmd

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// automaticRank returns how many directions of S₁ are more than noise. It uses
// only ratios of energies, so the unit of the weights does not matter.
func automaticRank(data *gram.Data, b *gram.Basis, opts Options) int {
	_, links := data.Dims()
	width := links * (opts.Delays + 1)
	rank := len(b.Values)
	// Noise has as many directions as the matrix has room for. Data that span under
	// half of that are free of noise, and all their directions are kept.
	if noiseFree := b.Complete && 2*rank < min(b.Free, width); !noiseFree {
		rank = max(aboveNoise(b, width), predictive(data, b, opts))
	}
	if b.Screened {
		rank = min(rank, gram.ScreenCount)
	}
	return aboveRounding(data, b, wholePairs(b, rank), opts)
}

// aboveNoise returns the last rank, in the first half of the spectrum, whose
// eigenvalue passes the threshold of Gavish and Donoho ("The optimal hard
// threshold for singular values is 4/√3") or stands clear of a level floor.
func aboveNoise(b *gram.Basis, width int) int {
	aspect := float64(min(b.Free, width)) / float64(max(b.Free, width))
	threshold := 2*(aspect+1) + 8*aspect/(aspect+1+math.Sqrt(aspect*aspect+14*aspect+1))
	room := min(b.Free, width)
	if b.Complete {
		room = len(b.Values)
	}
	// excess[i] is the share by which eigenvalue i exceeds its noise level.
	excess := noiseLevels(b)[:min(len(b.Values), room/2)]
	for i, level := range excess {
		excess[i] = b.Values[i]/level*float64(room-i)/float64(b.Free-i) - 1
	}
	for i, own := range slices.Backward(excess) {
		if own > threshold-1 || clearOfFloor(own, excess[i+1:], aspect) {
			return i + 1
		}
	}
	return 0
}

// clearOfFloor reports whether an excess stands out from those that follow it.
// With far more links than snapshots the eigenvalues of noise are nearly equal,
// and one can stand out long before it reaches the threshold of Gavish and Donoho.
func clearOfFloor(own float64, later []float64, aspect float64) bool {
	// With these values, independent random graphs get rank 0 and the weak weekly
	// pattern of generated shipments is kept; the tests check both.
	const (
		leastLater, mostLater = 4, 8 // excesses that make the floor
		overFloor             = 2.5  // times their median
		leastExcess           = 0.05
	)
	if len(later) < leastLater {
		return false
	}
	sorted := slices.Sorted(slices.Values(later[:min(mostLater, len(later))]))
	floor := (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
	edge := 2 * math.Sqrt(aspect) // the largest excess of noise, by the law of Marchenko and Pastur
	return own > max(2*edge, overFloor*floor, leastExcess)
}

// noiseLevels returns the eigenvalue that each direction would have if it were
// noise. Networks are noisier when they are busy, so that is the energy which
// earlier directions leave in the snapshots on which it lives. A direction that
// describes one burst is then no higher than its level.
func noiseLevels(b *gram.Basis) []float64 {
	const leastFreedom = 1e-9 // of a snapshot that the earlier directions describe in full
	levels := make([]float64, len(b.Values))
	for run, scores := range b.Scores.Rows(0, len(b.Norms)).All() {
		left, leverage := max(0, b.Norms[run.First]-linalg.Dot(scores, scores)), 0.0
		if b.Complete {
			left = 0
		}
		for i, score := range scores {
			leverage += score * score / b.Values[i]
		}
		for i, score := range slices.Backward(scores) {
			share := score * score / b.Values[i]
			left += score * score
			leverage -= share
			levels[i] += float64(run.Len()) * share * left / max(1-leverage, leastFreedom)
		}
	}
	return levels
}

// predictive returns how many directions help to predict the next snapshot, by
// successive F tests. It finds the signal where there are too few links or
// snapshots to show a floor of noise. The tests count all links as one, which
// errs toward a low rank.
func predictive(data *gram.Data, b *gram.Basis, opts Options) int {
	const (
		level     = 1e-3  // of all the tests together
		leastGain = 0.25  // the share of the error that new directions must remove
		exact     = 1e-13 // the share of the energy that rounding leaves unpredicted
	)
	gains, total := predictionGains(data, b, opts)
	k, left := len(b.Values), total
	if opts.Centering == Affine {
		left -= gains[k]
	}
	rank, gained := 0, 0.0
	for next := 1; next <= min(k, b.Free-1); next++ {
		gained += gains[next-1]
		left -= gains[next-1]
		if left < exact*total {
			return exactRank(b, next, opts)
		}
		remaining := min(1, left/(left+gained))
		chance := mathext.RegIncBeta(float64(b.Free-next)/2, float64(next-rank)/2, remaining)
		if chance < level/float64(k) && remaining < 1-leastGain {
			rank, gained = next, 0
		}
	}
	return rank
}

// predictionGains returns the energy of the next snapshots that each direction
// predicts, then that which a constant predicts, and their whole energy.
func predictionGains(data *gram.Data, b *gram.Basis, opts Options) (gains []float64, total float64) {
	rows, k := b.Scores.Dims()
	m, _ := data.Dims()
	steps, first := rows-1, opts.Delays+1
	predictors := b.Scores.Rows(0, steps).Placed(first, m, 1) // V, and then a constant
	squares := append(slices.Clip(b.Values), float64(steps))
	gram.ScaleColumns(predictors.Stored, func(i int) float64 { return 1 / math.Sqrt(squares[i]) })
	_, products := data.Products(predictors)
	for i := range k + 1 {
		gains = append(gains, products.At(i, i))
	}
	return gains, floats.Sum(data.Norms()[first:])
}

// exactRank returns the rank of data that so many directions predict exactly.
// Directions that are too weak to show in that error are kept if they are exact too.
func exactRank(b *gram.Basis, enough int, opts Options) int {
	rank := len(b.Values)
	if !b.Complete || rank >= b.Free {
		return enough
	}
	for rank > enough && !follows(b, rank, opts) {
		rank--
	}
	return rank
}

// wholePairs returns the rank, raised by one if its last direction and the next
// turn into each other, as the sine and cosine of an oscillation do.
func wholePairs(b *gram.Basis, rank int) int {
	if rank == 0 || rank >= len(b.Values) {
		return rank
	}
	rows, _ := b.Scores.Dims()
	two := b.Scores.Columns(rank-1, rank+1)
	step := two.Rows(1, rows).Inner(two.Rows(0, rows-1))
	first, second := b.Values[rank-1], b.Values[rank]
	// For a pure rotation these are the cosine and the squared sine of its angle.
	cosine := (step.At(0, 0)/first + step.At(1, 1)/second) / 2
	sine2 := -step.At(0, 1) * step.At(1, 0) / (first * second)
	if sine2 > max(0, 1-cosine*cosine)/2 {
		return rank + 1
	}
	return rank
}

// automatic reports whether the rank is left to the data.
func (o Options) automatic() bool { return o.Rank == 0 && o.Energy == 0 && !o.FullRank }

// meanRank returns the number of directions that the mean of the snapshots takes.
func (o Options) meanRank() int {
	if o.Centering == None {
		return 1
	}
	return 0
}

// rankRule says how the rank came about. It claims that the directions stand
// above the noise only if shuffled data have none.
func (r *Result) rankRule(b *gram.Basis) string {
	switch rank := len(b.Values); {
	case r.Options.Rank == rank && rank > 0:
		return "as asked"
	case b.Complete:
		return "all that the data have"
	case r.Options.Energy > 0:
		return "by energy"
	case b.Screened && rank >= gram.ScreenCount:
		return "the most that a long record gets unasked"
	case rank == 0:
		return "nothing stands out"
	case r.ShuffledRank < 0:
		return "by the size of the singular values"
	case r.ShuffledRank > r.Options.meanRank():
		return fmt.Sprintf("by the size of the singular values; shuffled data give %d", r.ShuffledRank)
	}
	return "what stands above the noise"
}
