package rhythm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tnkit/tnkit/internal/numerics/quantile"
)

// quartile is the median absolute value of a standard normal variable.
const quartile = 0.674

// scan is the periodogram of a whole signal, on a grid at least twice as fine as
// the record resolves. It proposes candidates; [frame.test] decides on them.
type scan struct {
	// power[k] is the power at k/size cycles per step.
	power        []float64
	size, length int
	// centres are grid positions, and medians the median power around each.
	centres, medians []float64
	// spread is the standard deviation of the cube root of power over its median.
	// The cube root makes a gamma variable nearly normal (Wilson and Hilferty).
	spread float64
}

func newScan(sig *signal) *scan {
	count, length := sig.values.Dims()
	s := &scan{size: paddedSize(2 * length), length: length}
	if count == 1 && length < mostSteps/8 { // a finer grid costs little
		s.size *= 2
	}
	s.power = make([]float64, s.size/2+1)
	transform(sig.values, []span{{0, length}}, s.size, func(_ int, coefficients []complex128) {
		for k, z := range coefficients {
			s.power[k] += abs2(z) / float64(length)
		}
	})
	s.findMedians()
	return s
}

// findMedians divides the grid into bands that widen with frequency, and reads
// the median and the spread of the power from them.
func (s *scan) findMedians() {
	const (
		leastBand  = 6   // resolved frequencies
		mostSample = 128 // values read from one band
	)
	resolved := s.size / s.length
	var deviations []float64
	for lo := resolved; lo < len(s.power); {
		hi := lo + max(leastBand*resolved, lo/4)
		if hi+leastBand*resolved > len(s.power) {
			hi = len(s.power)
		}
		var sample []float64
		for k := lo; k < hi; k += 1 + (hi-lo)/mostSample {
			sample = append(sample, s.power[k])
		}
		middle := max(quantile.Median(sample), math.SmallestNonzeroFloat64)
		for _, power := range sample {
			deviations = append(deviations, math.Abs(math.Cbrt(power/middle)-1))
		}
		s.centres, s.medians = append(s.centres, float64(lo+hi)/2), append(s.medians, middle)
		lo = hi
	}
	// No spread exceeds that of a single exponential variable.
	const exponentialSpread = 0.37
	s.spread = min(quantile.Median(deviations)/quartile, exponentialSpread)
}

// at returns the greatest power within a quarter of the resolution of frequency f.
func (s *scan) at(f float64) float64 {
	k, reach := alias(f)*float64(s.size), float64(s.size)/float64(4*s.length)
	lo, hi := int(math.Round(max(0, k-reach))), int(math.Round(k+reach))
	return slices.Max(s.power[lo:min(hi+1, len(s.power))])
}

// chance returns a rough p-value, not corrected for any search, of so much power at f.
func (s *scan) chance(f, power float64) float64 {
	k := f * float64(s.size)
	i, _ := slices.BinarySearch(s.centres, k)
	middle := s.medians[min(i, len(s.medians)-1)]
	if i > 0 && i < len(s.medians) {
		along := (k - s.centres[i-1]) / (s.centres[i] - s.centres[i-1])
		middle = s.medians[i-1] + along*(middle-s.medians[i-1])
	}
	if power <= middle {
		return 1
	}
	return distuv.UnitNormal.Survival((math.Cbrt(power/middle) - 1) / s.spread)
}

// rises reports whether the power at f is at least twice the lower quartile of that
// within an octave. It is a lenient test that harmonics nearby do not upset.
func (s *scan) rises(f float64) bool {
	k := int(f * float64(s.size))
	around := slices.Sorted(slices.Values(s.power[k/2 : min(2*k+1, len(s.power))]))
	return s.at(f) >= 2*around[len(around)/4]
}

// peak is a local maximum of a periodogram.
type peak struct{ frequency, power float64 }

// peaks returns the local maxima from frequency lowest on, each placed by a parabola.
func (s *scan) peaks(lowest float64) (list []peak) {
	last := len(s.power) - 1
	for k := max(1, int(lowest*float64(s.size))); k <= last; k++ {
		left, top, right := s.power[k-1], s.power[k], s.power[min(k+1, 2*last-k-1)]
		if top > left && top >= right {
			shift := vertex(math.Sqrt(left), math.Sqrt(top), math.Sqrt(right))
			list = append(list, peak{(float64(k) + shift) / float64(s.size), top})
		}
	}
	return list
}

// vertex returns where the parabola through values at −1, 0 and 1 peaks within
// that range, or 0 if it opens upward.
func vertex(left, middle, right float64) float64 {
	if bend := 2*middle - left - right; bend > 0 {
		return max(-1, min(1, (right-left)/(2*bend)))
	}
	return 0
}
