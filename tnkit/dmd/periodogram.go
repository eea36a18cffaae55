package dmd

import (
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// A periodogram is ‖f(ω)‖², with f(ω) = Σₜ (x(t) − ⟨x⟩)·exp(iωt), for a series
// of numbers or of networks. It does not depend on the fit.
type periodogram struct {
	length int
	// products returns the inner products of the sums Σₜ c[t][k]·x(t).
	products func(c *mat.Dense) *mat.Dense
	// memory is the correlation of successive values of x.
	memory float64
}

// periodograms returns that of the network's total weight, unless it is
// constant, and that of the whole network.
func (r *Result) periodograms() (list []periodogram) {
	if totals := r.totals(); totals != nil {
		list = append(list, ofSeries(totals))
	}
	return append(list, periodogram{length: r.Len(), memory: max(0, r.data.Memory()), products: func(c *mat.Dense) *mat.Dense {
		_, mutual := r.data.Products(c)
		return mutual
	}})
}

// totals returns the rank of each snapshot's total weight, counted from the
// middle, or nil if all are the same. Ranks keep one burst from drowning a rhythm.
func (r *Result) totals() []float64 {
	totals := r.data.Totals()
	floats.AddConst(-floats.Sum(totals)/float64(len(totals)), totals)
	if floats.Dot(totals, totals) <= 1e-16*floats.Sum(r.data.Norms())*r.variation() {
		return nil
	}
	sorted := slices.Sorted(slices.Values(totals))
	tie := 1e-9 * (sorted[len(sorted)-1] - sorted[0])
	for t, total := range totals {
		lo, _ := slices.BinarySearch(sorted, total-tie)
		hi, _ := slices.BinarySearch(sorted, total+tie)
		totals[t] = float64(lo+hi-len(sorted)) / 2
	}
	return totals
}

// ofSeries returns the periodogram of a series of mean zero.
func ofSeries(x []float64) periodogram {
	return periodogram{len(x), func(c *mat.Dense) *mat.Dense {
		sums := linalg.Mul(mat.NewDense(1, len(x), x), c)
		return linalg.Mul(sums.T(), sums)
	}, max(0, floats.Dot(x[1:], x[:len(x)-1])/floats.Dot(x, x))}
}

// strongestCycle returns the period, in steps, of the most powerful peak in the
// periodogram of a series of mean zero, or 0 if noise explains it.
// The series must hold three cycles.
func strongestCycle(x []float64) float64 {
	padded := make([]float64, 8<<bits.Len(uint(len(x))))
	copy(padded, x)
	step, bin := 2*math.Pi/float64(len(padded)), 2*math.Pi/float64(len(x))
	p := ofSeries(x)
	var power []float64
	for k, f := range fourier.NewFFT(len(padded)).Coefficients(nil, padded) {
		power = append(power, abs2(f)*cmplx.Abs(1-cmplx.Rect(p.memory, step*float64(k)))) // half levelled: neither drift nor a harmonic wins
	}
	clear(power[:min(len(power), int(3*bin/step)+1)])
	k := floats.MaxIdx(power)
	if k == 0 || !p.peaks(step*float64(k), bin) {
		return 0
	}
	return float64(len(padded)) / float64(k)
}

// at returns the power at each angle, and the mean squared cosine between the
// f of all angles but the first. The power is that of x(t) − memory·x(t−1),
// whose noise is nearly level.
func (p periodogram) at(angles []float64) (power []float64, cosines float64) {
	waves := mat.NewDense(p.length, 2*len(angles), nil)
	for k, angle := range angles {
		z, turn := complex(1, 0), cmplx.Rect(1, angle)
		for t := range p.length {
			waves.Set(t, 2*k, real(z))
			waves.Set(t, 2*k+1, imag(z))
			z *= turn
		}
	}
	gram.Centre(waves, p.length)
	g := p.products(waves)
	inner := func(k, l int) complex128 {
		return complex(g.At(2*k, 2*l)+g.At(2*k+1, 2*l+1), g.At(2*k, 2*l+1)-g.At(2*k+1, 2*l))
	}
	const tiny = 1e-300
	for k, angle := range angles {
		power = append(power, real(inner(k, k))*abs2(1-cmplx.Rect(p.memory, angle)))
		for l := 1; l < k; l++ {
			cosines += min(1, (abs2(inner(k, l))+tiny)/(math.Abs(real(inner(k, k))*real(inner(l, l)))+tiny))
		}
	}
	return power, cosines / float64((len(angles)-1)*(len(angles)-2)/2)
}

// peaks reports whether the periodogram is higher near an angle than noise of a
// smooth spectrum would make it. The level of that noise is read at angles a
// spacing apart on either side.
func (p periodogram) peaks(angle, spacing float64) bool {
	const reach, falseAlarm = 20, 0.002
	var angles []float64
	for k := -2; k <= 2; k++ {
		angles = append(angles, min(angle+float64(k)*spacing/5, math.Pi))
	}
	power, _ := p.at(angles)
	angle = angles[floats.MaxIdx(power)]

	angles, below := []float64{angle}, 0
	for k := -reach; k <= reach; k++ {
		if w := angle + float64(k)*spacing; k != 0 && w > math.Pi/float64(p.length) && w < math.Pi {
			if angles = append(angles, w); k < 0 {
				below++
			}
		}
	}
	if below == 0 || len(angles) < 4 {
		return false
	}
	power, cosines := p.at(angles)
	peak, around := power[0], power[1:]

	// Noise in a single direction has an exponential periodogram, which seldom
	// exceeds so many medians at any angle. Noise in many directions is steadier,
	// and its cosines are smaller. A median is worth fewer samples than a mean.
	samples := 0.7 * float64(len(around))
	excess := samples * (math.Pow(falseAlarm/float64(p.length), -1/samples) - 1) / math.Ln2 * math.Sqrt(cosines)
	slower := median(around[max(0, below-3):below]) // noise with a memory falls with frequency
	return peak > (1+excess)*median(around) && peak > (1+excess/2)*slower
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
