package dmd

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/gram"
	"github.com/tnkit/tnkit/internal/linalg"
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
	m, totals := r.Len(), r.data.Totals()
	floats.AddConst(-floats.Sum(totals)/float64(m), totals)
	energy := floats.Dot(totals, totals)
	if energy > 1e-16*floats.Sum(r.data.Norms())*r.variation() {
		list = append(list, periodogram{m, func(c *mat.Dense) *mat.Dense {
			sums := linalg.Mul(mat.NewDense(1, m, totals), c)
			return linalg.Mul(sums.T(), sums)
		}, max(0, floats.Dot(totals[1:], totals[:m-1])/energy)})
	}
	return append(list, periodogram{length: m, products: func(c *mat.Dense) *mat.Dense {
		_, mutual := r.data.Products(c)
		return mutual
	}})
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
	const reach, falseAlarm = 20, 0.003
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
