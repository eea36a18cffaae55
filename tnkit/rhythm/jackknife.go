package rhythm

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

const (
	// The jackknife cuts the record into leastBlocks to mostBlocks blocks of whole cycles.
	leastBlocks, mostBlocks = 8, 24
	// A phase that wanders slowly makes neighbouring blocks err alike. So the jackknife
	// is repeated on longBlocks blocks, and that counts if its variance is more than
	// wandering times as high, as it is by chance in about one record in ten.
	longBlocks, wandering = 6, 2.5
)

// block is a part of a record. Near the fitted frequency, shifting the cycle by
// s columns changes the block's sum of squares by weight·s² − 2·score·s.
type block struct{ time, score, weight float64 }

// jackknifeMargin returns half the width of the frequency's 95% interval, from
// how the estimate moves when each block of cycles is left out in turn. Unlike
// [frame.spectralMargin] it allows for a rhythm whose strength changes and whose
// phase wanders. It reports false if there are too few cycles.
func (fr *frame) jackknifeMargin(f float64, tests []harmonic) (float64, bool) {
	blocks := fr.blocks(f, tests)
	if len(blocks) < leastBlocks {
		return 0, false
	}
	count, variance := len(blocks), jackknife(blocks, len(blocks))
	if long := jackknife(blocks, longBlocks); count >= 2*longBlocks && long > wandering*variance {
		count, variance = longBlocks, long
	}
	student := distuv.StudentsT{Sigma: 1, Nu: float64(count - 2)}
	return student.Quantile(0.975) * f * math.Sqrt(variance), !math.IsNaN(variance)
}

// jackknife returns the variance of the slope of the blocks' shifts over time, which
// is the relative error of the frequency. It leaves out each of so many runs of
// blocks in turn. The result is NaN if the rest does not always fix a slope.
func jackknife(blocks []block, runs int) float64 {
	slopes := make([]float64, runs)
	for out := range slopes {
		var weight, first, second, score, moment float64
		for i, b := range blocks {
			if i*runs/len(blocks) != out {
				weight += b.weight
				first += b.weight * b.time
				second += b.weight * b.time * b.time
				score += b.score
				moment += b.score * b.time
			}
		}
		spread := second - first*first/weight
		if !(weight > 0 && spread > 0) {
			return math.NaN()
		}
		slopes[out] = (moment - score*first/weight) / spread
	}
	floats.AddConst(-floats.Sum(slopes)/float64(runs), slopes)
	return float64(runs-1) / float64(runs) * floats.Dot(slopes, slopes)
}

func (fr *frame) blocks(f float64, tests []harmonic) (blocks []block) {
	fit := fr.regress(f, numbers(tests))
	residual := fit.residual()
	// The first derivative of the fitted cycle, and its second with the sign changed,
	// are sums of the same waves. The second counts only what is not noise.
	rank, series := fit.coefficients.Dims()
	first, second := mat.NewDense(rank, series, nil), mat.NewDense(rank, series, nil)
	for k, h := range tests {
		speed := 2 * math.Pi * f * float64(h.number)
		signal := max(0, 1-h.noise.density/h.power)
		cosines, sines := fit.coefficients.RawRowView(2*k), fit.coefficients.RawRowView(2*k+1)
		floats.ScaleTo(first.RawRowView(2*k), speed, sines)
		floats.ScaleTo(first.RawRowView(2*k+1), -speed, cosines)
		floats.ScaleTo(second.RawRowView(2*k), signal*speed*speed, cosines)
		floats.ScaleTo(second.RawRowView(2*k+1), signal*speed*speed, sines)
	}
	slopes, bends := fit.combine(first), fit.combine(second)

	cycles := math.Ceil(float64(fr.columns()) * f / mostBlocks)
	offset := 0
	for _, s := range fr.spans {
		count := max(1, int(float64(s.len())*f/cycles+0.5))
		for i := range count {
			lo, hi := int(float64(i)*cycles/f), int(float64(i+1)*cycles/f)
			if i == count-1 {
				hi = s.len()
			}
			b := block{time: float64(s.start) + float64(lo+hi)/2}
			for k := range series {
				part := func(m *mat.Dense) []float64 { return m.RawRowView(k)[offset+lo : offset+hi] }
				b.score += linalg.Dot(part(slopes), part(residual))
				b.weight += linalg.Dot(part(bends), part(fr.values))
			}
			blocks = append(blocks, b)
		}
		offset += s.len()
	}
	return blocks
}
