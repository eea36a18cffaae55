package rhythm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Harmonic h helps to place the period if its p-value is at most harmonicLevel/h².
// It weighs h² times as much as the fundamental, and so does the harm if it is noise.
const harmonicLevel = 0.02

// estimate is a frequency with its 95% confidence interval, and the harmonics that it rests on.
type estimate struct {
	frequency, low, high float64
	harmonics            []int
}

func (e estimate) width() float64 { return e.high - e.low }

// estimate returns the frequency near f at which the harmonics that stand above
// the noise explain most, in cycles per step of the signal. It leaves out the
// harmonics that another rhythm has taken.
func (fr *frame) estimate(f float64, taken func(harmonic int) bool) estimate {
	columns, merged := float64(fr.columns()), float64(fr.merged)
	if fr.atNyquist(f) {
		return estimate{0.5, 0.5 - 0.5/columns, 0.5, []int{1}}
	}
	// A peak is as wide as the longest span resolves. Gaps cut it into fringes, of
	// which the wrong one may be the highest, so then all of it is searched.
	longest := slices.MaxFunc(fr.spans, func(a, b span) int { return a.len() - b.len() })
	reach := 0.5 / float64(longest.len())
	f, _ = fr.maximise(f, reach, []int{1})

	tests := fr.test(f, mostHarmonics)
	if len(fr.spans) == 1 {
		reach = min(reach, 2*fr.spectralMargin(tests[:1]))
	}
	used := slices.DeleteFunc(tests, func(h harmonic) bool {
		return h.number > 1 && (h.p > harmonicLevel/square(float64(h.number)) || taken(h.number))
	})
	numbers := numbers(used)
	f, curve := fr.maximise(f, reach, numbers)
	margin := fr.spectralMargin(used)
	if blocks, ok := fr.jackknifeMargin(f, used); ok {
		// The jackknife rests on few blocks, and is sometimes far too narrow by chance, so the
		// steadier spectral margin bounds it. Not so for many series: a burst that they share
		// widens that margin and hardly moves the estimate.
		const leastShare = 0.75
		if series, _ := fr.values.Dims(); series == 1 {
			blocks = max(blocks, leastShare*margin)
		}
		margin = blocks
	}
	margin = min(margin, 1/float64(longest.len()))
	e := estimate{frequency: f, low: f - margin, high: f + margin}
	// Any other frequency that fits as well as the interval's ends belongs to the interval.
	if len(curve) > 0 {
		edge := (fr.regress(e.low, numbers).explained + fr.regress(e.high, numbers).explained) / 2
		for _, other := range curve {
			if other.power > edge {
				e.low, e.high = min(e.low, other.frequency-margin), max(e.high, other.frequency+margin)
			}
		}
	}
	return estimate{e.frequency / merged, max(e.low, f/2) / merged, min(e.high, 0.5) / merged, numbers}
}

// maximise returns the frequency, within reach of f, at which the harmonics
// explain most. It also returns the other local maxima that it met.
func (fr *frame) maximise(f, reach float64, harmonics []int) (best float64, others []peak) {
	const (
		perPeak  = 4  // grid points across half of the narrowest peak
		mostGrid = 64 // on either side
	)
	explained := func(f float64) float64 { return fr.regress(f, harmonics).explained }
	step := 1 / float64(perPeak*fr.extent()*slices.Max(harmonics))
	side := min(int(reach/step), mostGrid)
	step = max(step, reach/(mostGrid+1))
	if side > 0 {
		grid := floats.Span(make([]float64, 2*side+1), f-float64(side)*step, f+float64(side)*step)
		heights := make([]float64, len(grid))
		for i, at := range grid {
			heights[i] = explained(min(at, 0.5))
		}
		top := floats.MaxIdx(heights)
		for i := 1; i+1 < len(grid); i++ {
			if i != top && heights[i] > heights[i-1] && heights[i] > heights[i+1] {
				others = append(others, peak{grid[i], heights[i]})
			}
		}
		f = grid[top]
	}
	// Parabolas on ever closer points converge quadratically. Two place the peak to a
	// hundred-thousandth of its width, which is enough unless there is hardly any noise.
	const closer, nearlyAll = 16, 0.99
	for round, top := 0, 0.0; round < 2 || round == 2 && top > nearlyAll*energy(fr.values); round++ {
		top = explained(f)
		f = min(0.5, f+step*vertex(explained(f-step), top, explained(f+step)))
		step /= closer
	}
	return f, others
}

// spectralMargin returns half the width of the frequency's 95% interval. It is the
// sandwich variance of the least-squares estimate, which for one sinusoid of
// amplitude A in white noise is 24σ²/(A²T³) in radians.
func (fr *frame) spectralMargin(tests []harmonic) float64 {
	// Times are those of the columns, so that gaps count.
	count, sum, squares := float64(fr.columns()), 0.0, 0.0
	for _, s := range fr.spans {
		n, middle := float64(s.len()), float64(s.start+s.end)/2
		sum, squares = sum+n*middle, squares+n*(middle*middle+(n*n-1)/12)
	}
	timeVariance := squares/count - square(sum/count)

	curvature, score, scoreVariance := 0.0, 0.0, 0.0
	for _, h := range tests {
		if h.noise.samples == 0 {
			continue
		}
		weight := square(float64(h.number))
		curvature += weight * max(0, h.power-h.noise.density)
		// Fitting the frequency takes one degree of freedom from the noise beside the line.
		freedom := max(1, 2*h.noise.samples-1)
		own := weight * h.noise.along(h.amplitudes) * (freedom + 1) / freedom
		score, scoreVariance = score+own, scoreVariance+own*own/freedom
	}
	if curvature == 0 {
		return math.Inf(1)
	}
	if score == 0 {
		return 0
	}
	student := distuv.StudentsT{Sigma: 1, Nu: score * score / scoreVariance} // Satterthwaite's degrees of freedom
	return student.Quantile(0.975) * math.Sqrt(score/(2*timeVariance)) / curvature / (2 * math.Pi)
}

func numbers(tests []harmonic) (list []int) {
	for _, h := range tests {
		list = append(list, h.number)
	}
	return list
}
