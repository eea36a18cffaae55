package dmd

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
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
	if !b.Complete || 2*rank >= min(b.Free, width) { // noise would fill the room
		rank = max(aboveNoise(b, width), predictive(data, b, opts))
	}
	if b.Screened {
		rank = min(rank, gram.ScreenCount)
	}
	return aboveRounding(data, b, wholePairs(b, rank), opts)
}

// aboveNoise returns the last rank, in the first half of the spectrum, whose
// singular value passes the threshold of Gavish and Donoho (IEEE Trans. Inf.
// Theory 60, 2014). With far more links than snapshots the noise is so level
// that less will do: twice as far out as its edge, and well above the next values.
func aboveNoise(b *gram.Basis, width int) int {
	aspect := float64(min(b.Free, width)) / float64(max(b.Free, width))
	threshold := 2*(aspect+1) + 8*aspect/(aspect+1+math.Sqrt(aspect*aspect+14*aspect+1))
	room := min(b.Free, width)
	if b.Complete {
		room = len(b.Values)
	}
	excess := noiseLevels(b)[:min(len(b.Values), room/2)]
	for i, level := range excess {
		excess[i] = b.Values[i]/level*float64(room-i)/float64(b.Free-i) - 1
	}
	for i, own := range slices.Backward(excess) {
		next := excess[i+1 : min(i+9, len(excess))]
		if own > threshold-1 || len(next) >= 4 && own > max(4*math.Sqrt(aspect), 2.5*median(next), 0.05) {
			return i + 1
		}
	}
	return 0
}

// noiseLevels returns the eigenvalue that each direction would have if it were
// noise. Networks are noisier when they are busy, so that is the energy which
// earlier directions leave in the snapshots on which it lives. A direction that
// describes one burst is then no higher than its level.
func noiseLevels(b *gram.Basis) []float64 {
	levels := make([]float64, len(b.Values))
	for t, norm := range b.Norms {
		scores := b.Scores.RawRowView(t)
		left, leverage := max(0, norm-linalg.Dot(scores, scores)), 0.0
		if b.Complete {
			left = 0
		}
		for i, score := range scores {
			leverage += score * score / b.Values[i]
		}
		for i, score := range slices.Backward(scores) {
			share := score * score / b.Values[i]
			left, leverage = left+score*score, leverage-share
			levels[i] += share * left / max(1-leverage, 1e-9)
		}
	}
	return levels
}

// predictive returns how many directions help to predict the next snapshot, by
// successive F tests. It finds the signal where there are too few links or
// snapshots to show a floor of noise. The tests count all links as one, and ask
// that a quarter of the error go, which errs toward a low rank.
func predictive(data *gram.Data, b *gram.Basis, opts Options) int {
	rows, k := b.Scores.Dims()
	m, _ := data.Dims()
	steps, first := rows-1, opts.Delays+1
	c := mat.NewDense(m, k+1, nil) // V, and then a constant
	for t := range steps {
		row := c.RawRowView(first + t)
		for i, score := range b.Scores.RawRowView(t) {
			row[i] = score / math.Sqrt(b.Values[i])
		}
		row[k] = 1 / math.Sqrt(float64(steps))
	}
	_, gains := data.Products(c)
	total, free := floats.Sum(data.Norms()[first:]), b.Free
	left := total
	if opts.Centering == Affine {
		left -= gains.At(k, k)
	}
	rank, gained := 0, 0.0
	for next := 1; next <= min(k, free-1); next++ {
		gained, left = gained+gains.At(next-1, next-1), left-gains.At(next-1, next-1)
		if left < 1e-13*total { // the prediction is exact
			if !b.Complete || k >= free {
				return next
			}
			for k > next && !follows(b, k, opts) { // weaker directions may be exact too
				k--
			}
			return k
		}
		chance := mathext.RegIncBeta(float64(free-next)/2, float64(next-rank)/2, min(1, left/(left+gained)))
		if chance < 1e-3/float64(k) && gained > left/3 {
			rank, gained = next, 0
		}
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
	two := gram.Columns(b.Scores, rank-1, rank+1)
	step := linalg.Mul(gram.Rows(two, 1, rows).T(), gram.Rows(two, 0, rows-1))
	first, second := b.Values[rank-1], b.Values[rank]
	cosine := (step.At(0, 0)/first + step.At(1, 1)/second) / 2
	sine2 := -step.At(0, 1) * step.At(1, 0) / (first * second)
	if sine2 > max(0, 1-cosine*cosine)/2 {
		return rank + 1
	}
	return rank
}

func (o Options) rankRule(b *gram.Basis) string {
	switch {
	case o.Rank == len(b.Values) && o.Rank > 0:
		return "as asked"
	case b.Complete:
		return "all that the data have"
	case b.Screened && len(b.Values) >= gram.ScreenCount:
		return "the most that a long record gets unasked"
	case o.Energy > 0:
		return "by energy"
	}
	return "what stands above the noise"
}
