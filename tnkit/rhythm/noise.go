package rhythm

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/quantile"
)

const (
	// The noise at f is read from f/bandRatio to f·bandRatio, and at most
	// bandReach resolved frequencies away. Over such a band the spectra of
	// autoregressive, long-memory and Poisson noise are close to a power law.
	bandRatio, bandReach = 4, 32
	// A hump is where the power within nearReach resolved frequencies is over one
	// standard error above the power law.
	nearReach = 5
	// outlier is the multiple of the noise level at which a neighbour's power is
	// capped, since it may be a line itself. Noise exceeds it once in 400 times.
	outlier = 6
	// The power law's exponent lies between these.
	steepestFall, steepestRise = -4, 2
	// noiseFloor is the least noise level, as a share of the signal's variance. It
	// keeps the rounding errors of exact data from passing for rhythms.
	noiseFloor = 1e-8
)

// noise is the Fourier transform of what a regression leaves of a frame.
type noise struct {
	frame *frame
	// removed are the frequencies that the regression took off.
	removed []float64
	// coefficients[k*series+i] belongs to series i and to k/size cycles per column.
	coefficients []complex128
	size, series int
	floor        float64
}

func newNoise(fr *frame, residual *mat.Dense, removed []float64) *noise {
	series, columns := residual.Dims()
	n := &noise{frame: fr, removed: removed, series: series, size: paddedSize(fr.spans[len(fr.spans)-1].end)}
	if len(removed) > 0 && removed[0]*float64(columns) < bandReach { // a narrow band needs a finer grid
		n.size *= 2
	}
	n.floor = noiseFloor*energy(fr.values)/float64(columns) + math.SmallestNonzeroFloat64
	n.coefficients = make([]complex128, (n.size/2+1)*series)
	scale := 1 / math.Sqrt(float64(columns))
	transform(residual, fr.spans, n.size, func(i int, coefficients []complex128) {
		for k, z := range coefficients {
			n.coefficients[k*series+i] = complex(scale*real(z), scale*imag(z))
		}
	})
	return n
}

// exposure returns the share of the noise at frequency f that is left after the
// trends and the harmonics were fitted: one less the leverage of that frequency.
func (n *noise) exposure(f float64) float64 {
	columns, leverage := float64(n.frame.columns()), 0.0
	for _, s := range n.frame.spans {
		x := math.Pi * f * float64(s.len())
		sin, cos := math.Sincos(x)
		leverage += float64(s.len()) / columns * (square(sin/x) + 3*square((sin-x*cos)/(x*x)))
	}
	const reach = 8 // resolved frequencies, beyond which a line's leverage is under 0.2%
	for _, line := range n.removed {
		offset := f - line
		if math.Abs(offset)*columns > reach {
			continue
		}
		var window complex128
		for _, s := range n.frame.spans {
			height := float64(s.len())
			if x := math.Pi * offset; x != 0 {
				height = math.Sin(x*height) / math.Sin(x)
			}
			window += cmplx.Rect(height/columns, math.Pi*offset*float64(s.start+s.end))
		}
		leverage += abs2(window)
	}
	return max(0, 1-leverage)
}

// level is the noise at one frequency.
type level struct {
	// density is the expected power, summed over the series.
	density float64
	// samples is the number of independent periodogram values that would give it as precisely.
	samples float64
	// hump is the ratio of the power nearby to the density if f lies on a hump, and otherwise 1.
	hump float64
	// scatter is the standard deviation of the power about the fit, relative to the fit.
	scatter float64
	// neighbours has two rows, the real and the imaginary parts, for each frequency
	// nearby. Their Gram matrix is the covariance of the series' noise, with trace 1.
	neighbours *mat.Dense
}

// around fits a power law to the noise near f. The level has no samples if the band is too narrow.
func (n *noise) around(f float64) level {
	perResolved := float64(n.size) / float64(n.frame.columns())
	centre := f * float64(n.size)
	lo := max(centre/bandRatio, centre-bandReach*perResolved, 0.5*perResolved)
	hi := min(centre*bandRatio, centre+bandReach*perResolved, float64(n.size/2))
	stride := max(1, int(perResolved/2))
	var b band
	var grid []int
	for k := int(math.Ceil(lo)); k <= int(hi); k += stride {
		const leastExposure = 0.05 // below it the leverage's own error counts
		if exposure := n.exposure(float64(k) / float64(n.size)); exposure > leastExposure {
			power := 0.0
			for _, z := range n.coefficients[k*n.series:][:n.series] {
				power += abs2(z)
			}
			grid = append(grid, k)
			b = append(b, ordinate{x: math.Log(float64(k) / centre), power: power + exposure*n.floor,
				exposure: exposure})
		}
	}
	if len(b) < 3 {
		return level{density: math.Inf(1), hump: 1}
	}
	density, slope, samples := b.fit()
	l := level{density: density, hump: 1, samples: samples * float64(stride) / perResolved}

	l.neighbours = mat.NewDense(2*len(b), n.series, nil)
	deviations := make([]float64, len(b))
	var nearPower, nearExposure float64
	for j, o := range b {
		fitted := density * math.Exp(slope*o.x)
		deviations[j] = math.Abs(o.power/(o.exposure*fitted) - 1)
		if math.Abs(float64(grid[j])-centre) <= nearReach*perResolved {
			nearPower, nearExposure = nearPower+min(o.power/fitted, outlier), nearExposure+o.exposure
		}
		scale := 1 / math.Sqrt(max(fitted, o.power/outlier))
		for i, z := range n.coefficients[grid[j]*n.series:][:n.series] {
			l.neighbours.Set(2*j, i, scale*real(z))
			l.neighbours.Set(2*j+1, i, scale*imag(z))
		}
	}
	if near := nearExposure * float64(stride) / perResolved; nearPower > nearExposure*(1+1/math.Sqrt(near)) {
		l.hump = nearPower / nearExposure
	}
	l.scatter = quantile.Median(deviations) / quartile
	if sum := energy(l.neighbours); sum > 0 {
		floats.Scale(1/math.Sqrt(sum), l.neighbours.RawMatrix().Data)
	}
	return l
}

// ordinate is a periodogram value whose mean is exposure·density·exp(slope·x).
type ordinate struct{ x, power, exposure float64 }

type band []ordinate

// fit maximises Whittle's likelihood by Fisher scoring, with outliers capped. It
// also returns how many values of full exposure at x = 0 would be as informative.
func (b band) fit() (density, slope, samples float64) {
	total, mean, variance := 0.0, 0.0, 0.0
	for _, o := range b {
		total, mean, density = total+o.exposure, mean+o.exposure*o.x, density+o.power
	}
	mean, density = mean/total, density/total
	for _, o := range b {
		variance += o.exposure * square(o.x-mean) / total
	}
	// While iterating, the density is that at the mean x, where it is uncorrelated with the slope.
	const mostSteps, settled = 60, 1e-3
	for range mostSteps {
		sum, moment := 0.0, 0.0
		for _, o := range b {
			ratio := min(o.power/(density*math.Exp(slope*(o.x-mean))), outlier)
			sum, moment = sum+ratio, moment+ratio*(o.x-mean)
		}
		before := slope
		// Half steps keep the iteration from overshooting where the power is far from a power law.
		slope = max(steepestFall, min(steepestRise, slope+moment/sum/variance/2))
		density *= sum / total
		if math.Abs(sum/total-1)+math.Abs(slope-before) < settled {
			break
		}
	}
	return density * math.Exp(-slope*mean), slope, total / (1 + mean*mean/variance)
}

// dimensions returns a number of independent series whose summed power is at
// least as variable as the noise: the trace of its covariance over the largest
// eigenvalue. It is fewer if the power scatters more than so many would, as where
// links of a fixed duration put ripples in the spectrum (overdispersion).
func (l level) dimensions() float64 {
	_, series := l.neighbours.Dims()
	if series == 1 {
		return 1
	}
	covariance := linalg.Mul(l.neighbours.T(), l.neighbours)
	// The 16th root of the trace of the 16th power bounds the largest eigenvalue closely from above.
	for range 3 {
		covariance = linalg.Mul(covariance, covariance)
	}
	return max(1, min(float64(series), math.Pow(energy(covariance), -1.0/16), 1/square(l.scatter)))
}

// along returns the noise's power in the direction of the amplitudes, times their power.
func (l level) along(amplitudes []complex128) float64 {
	parts := mat.NewDense(len(amplitudes), 2, nil)
	for i, z := range amplitudes {
		parts.SetRow(i, []float64{real(z), imag(z)})
	}
	return l.density * energy(linalg.Mul(l.neighbours, parts))
}

// chance returns the p-value of so much power at one frequency, from the F distribution.
func (l level) chance(power float64, nyquist bool) float64 {
	if l.samples == 0 || !(power > l.density) {
		return 1
	}
	dimensions := l.dimensions()
	own, ratio := dimensions, power/l.density
	if nyquist { // there is a cosine and no sine
		own /= 2
	}
	return mathext.RegIncBeta(l.samples*dimensions, own, l.samples/(l.samples+ratio))
}

// harmonic is the outcome of the F-test at one harmonic.
type harmonic struct {
	number     int
	amplitudes []complex128
	power, p   float64
	noise      level
}

// test fits the harmonics of f, and tests the first count of them against the noise that is left.
func (fr *frame) test(f float64, count int) []harmonic {
	numbers := fr.harmonics(f)
	fit := fr.regress(f, numbers)
	removed := make([]float64, len(numbers))
	for k, h := range numbers {
		removed[k] = f * float64(h)
	}
	left := newNoise(fr, fit.residual(), removed)
	tests := make([]harmonic, min(count, len(numbers)))
	for k := range tests {
		h := harmonic{number: numbers[k], amplitudes: fit.amplitudes(k), noise: left.around(removed[k])}
		for _, z := range h.amplitudes {
			h.power += abs2(z)
		}
		h.p = h.noise.chance(h.power, fr.atNyquist(removed[k]))
		tests[k] = h
	}
	return tests
}

// atNyquist reports whether the frame cannot tell f from ½ cycle per column.
func (fr *frame) atNyquist(f float64) bool { return (0.5-f)*float64(fr.columns()) < 0.25 }
