package local

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

const (
	// maxMemory is the highest order that is chosen for the noise.
	maxMemory = 32
	// memoryLookAhead is the number of further orders that are tried after the best so far.
	memoryLookAhead = 8
)

// autoregression describes noise with memory, e(k) = φ₁e(k−1) + … + φ_q e(k−q) plus
// an independent innovation. It holds the partial autocorrelations at the lags 1
// to q, which lie between −1 and 1. White noise has none.
type autoregression []float64

// burg fits one autoregression to all the series by Burg's method, and overwrites
// them. It adds orders until it has the most, or until stop returns true.
func burg(series [][]float64, most int, stop func(autoregression) bool) autoregression {
	// These hold the errors of predicting each sample from those before it, and from those after it.
	forward, backward := slices.Clone(series), make([][]float64, len(series))
	for i, e := range series {
		dense.Divide(e, cmp.Or(floats.Norm(e, 2), 1))
		backward[i] = slices.Clone(e)
	}
	var a autoregression
	for len(a) < most && (stop == nil || !stop(a)) {
		var cross, power float64
		for i := range series {
			f, b := forward[i][1:], backward[i][:len(backward[i])-1]
			forward[i], backward[i] = f, b
			cross += 2 * linalg.Dot(f, b)
			power += linalg.Dot(f, f) + linalg.Dot(b, b)
		}
		// A correlation of ±1 would leave no innovation.
		partial := min(max(cross/cmp.Or(power, 1), -1+dense.Epsilon), 1-dense.Epsilon)
		for i, f := range forward {
			for k, b := range backward[i] {
				f[k], backward[i][k] = f[k]-partial*b, b-partial*f[k]
			}
		}
		a = append(a, partial)
	}
	return a
}

// chooseMemory is [burg] with the order that minimises the information criterion,
// up to the most.
func chooseMemory(series [][]float64, most int) autoregression {
	p, n := float64(len(series)), len(series[0])
	order, least := 0, 0.0
	score := func(a autoregression) bool {
		logVariance := 0.0
		for _, partial := range a {
			logVariance += math.Log1p(-partial * partial)
		}
		value := p*(float64(n)*logVariance+a.logDeterminant()) + parameterCost(n)*float64(len(a))
		if value < least {
			order, least = len(a), value
		}
		return len(a) >= order+memoryLookAhead
	}
	a := burg(series, min(maxMemory, most), score)
	score(a)
	return a[:order]
}

// logDeterminant returns that of the noise's covariance, for innovations of variance 1.
func (a autoregression) logDeterminant() (sum float64) {
	for lag, partial := range a {
		sum -= float64(lag+1) * math.Log1p(-partial*partial)
	}
	return sum
}

// weights returns φ₁ to φ_q, by Levinson's recursion.
func (a autoregression) weights() []float64 {
	var phi []float64
	for _, partial := range a {
		reversed := slices.Clone(phi)
		slices.Reverse(reversed)
		floats.AddScaled(phi, -partial, reversed)
		phi = append(phi, partial)
	}
	return phi
}

// roots returns the eigenvalues of the system that the innovations drive.
func (a autoregression) roots() ([]complex128, error) {
	if len(a) == 0 {
		return nil, nil
	}
	phi := a.weights()
	slices.Reverse(phi)
	return dense.Eigenvalues(companion(mat.NewDense(1, len(phi), phi)))
}

// whitener turns noise into its innovations.
type whitener struct {
	// weights[k] predicts a sample from the k before it, and scales[k] brings the
	// error of that to the size of an innovation.
	weights [][]float64
	scales  []float64
}

func (a autoregression) whitener() whitener {
	w := whitener{make([][]float64, len(a)+1), make([]float64, len(a)+1)}
	scale := 1.0
	for k := len(a); k >= 0; k-- {
		w.weights[k], w.scales[k] = a[:k].weights(), scale
		if k > 0 {
			scale *= math.Sqrt(1 - a[k-1]*a[k-1])
		}
	}
	return w
}

// apply writes the innovations of the last len(dst) samples of x to dst. Before
// those, x has as many samples as the order, or all since the record's start.
func (w whitener) apply(dst, x []float64) {
	order, history := len(w.scales)-1, len(x)-len(dst)
	copy(dst, x[history:])
	k := history
	for ; k < min(order, len(x)); k++ { // the record's first samples have a shorter past
		for lag, phi := range w.weights[k] {
			dst[k-history] -= phi * x[k-1-lag]
		}
		dst[k-history] *= w.scales[k]
	}
	for lag := 0; lag < order && k < len(x); lag++ {
		linalg.Axpy(dst[k-history:], -w.weights[order][lag], x[k-1-lag:len(x)-1-lag])
	}
}

// forecast returns the expected noise in the steps after e.
func (a autoregression) forecast(e []float64, steps int) []float64 {
	phi := a[:min(len(a), len(e))].weights()
	slices.Reverse(phi)
	next := slices.Concat(e[len(e)-len(phi):], make([]float64, steps))
	for k := range steps {
		next[k+len(phi)] = floats.Dot(phi, next[k:k+len(phi)])
	}
	return next[len(phi):]
}
