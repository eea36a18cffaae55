package local

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

const (
	// samplesPerEigenvalue is the least that a model of a noisy series may have.
	samplesPerEigenvalue = 4
	// samplesPerParameter is the least that a model with memory in its noise may have.
	samplesPerParameter = 6
	// headSamples is the start of a record on which the Hankel matrix's modes are tried.
	headSamples = 4096
	// hankelOrders is the number of orders that are tried beside the highest.
	hankelOrders = 3
	// maxPeaks bounds the eigenvalues that come from peaks of the periodogram.
	maxPeaks = 32
	// patience is the number of times that peaks are added without a gain. The
	// autoregression can imitate one line until its neighbour is removed too.
	patience = 2
	// polishRounds bounds the rounds of [regression.polished]. A round that gains
	// less than settledScore, which is one standard error, is the last.
	polishRounds, settledScore = 8, 1
)

// parameterCost is what a parameter must gain in −2 log-likelihood, in a record of n
// samples. It is half as much again as in Schwarz's criterion, because the best of n
// frequencies gains 2 ln n in pure noise; a pair of modes then costs 6 ln n.
func parameterCost(n int) float64 { return 1.5 * math.Log(float64(n)) }

// pairParameters counts those of a pair of modes: a complex eigenvalue and its amplitude.
const pairParameters = 4

// search returns the model of a noisy record with the lowest score that it finds.
// The Hankel matrix proposes modes, above all those that fade, and the periodogram
// those that last. Each is kept only if it pays for its parameters.
func (h *hankel) search(ctx context.Context) (*regression, error) {
	modes, err := h.bestPencil(ctx)
	if err != nil {
		return nil, err
	}
	current, err := h.polished(ctx, modes, math.Inf(1))
	if err != nil {
		return nil, err
	}
	best, err := current.pruned(ctx)
	if err != nil {
		return nil, err
	}
	most := min(best.order+maxPeaks, h.samples()/samplesPerEigenvalue)
	current = best
	for failures := 0; failures < patience; {
		peaks := current.peaks()
		if current.order+2*len(peaks) > most {
			break
		}
		if current, err = h.polished(ctx, slices.Concat(current.modes, peaks), best.score()); err != nil {
			return nil, err
		}
		lean, err := current.pruned(ctx)
		if err != nil {
			return nil, err
		}
		failures++
		if lean.score() < best.score()-parameterCost(h.samples()) {
			best, current, failures = lean, lean, 0
		}
	}
	return best.simplified(ctx)
}

// simplified tries the regression without its least determined mode, or with one
// real mode in place of that pair, as long as that lowers the score. Unlike
// [regression.pruned] it lets the other modes move to make up for the loss.
func (f *regression) simplified(ctx context.Context) (*regression, error) {
	if f.order == 0 {
		return f, nil
	}
	_, errs, err := f.linearise(0)
	if err != nil {
		return nil, err
	}
	j, modes := floats.MaxIdx(errs), slices.Clone(f.modes)
	if modes[j].width() == 2 {
		modes[j] = mode(complex(real(modes[j]), 0))
	} else {
		modes = slices.Delete(modes, j, j+1)
	}
	g, err := f.polished(ctx, modes, f.score())
	if err != nil || g.score() >= f.score() {
		return f, err
	}
	return g.simplified(ctx)
}

// bestPencil returns the modes that describe the head of the record best, of those
// that the matrix pencil gives at a few orders. They may be none.
func (h *hankel) bestPencil(ctx context.Context) ([]mode, error) {
	head := h.record
	head.data = head.data[:min(h.samples(), headSamples)*len(h.scales)]
	best, err := head.polished(ctx, nil, math.Inf(1))
	if err != nil {
		return nil, err
	}
	for _, order := range h.likelyOrders() {
		system, err := h.realise(order)
		if err != nil {
			return nil, err
		}
		f, err := head.polished(ctx, h.modesOf(system.values), best.score())
		if err == nil {
			f, err = f.pruned(ctx)
		}
		if err != nil {
			return nil, err
		}
		if f.score() < best.score() {
			best = f
		}
	}
	return best.modes, nil
}

// likelyOrders returns, ascending, the orders after which the singular values drop
// most, and the highest that stands out.
func (h *hankel) likelyOrders() []int {
	highest := min(h.aboveNoise(), h.samples()/samplesPerEigenvalue*len(h.scales), h.samples()/2)
	if highest == 0 {
		return nil
	}
	orders := make([]int, highest)
	for i := range orders {
		orders[i] = i + 1
	}
	drop := func(order int) float64 { return h.singular[order-1] / h.singular[order] }
	slices.SortStableFunc(orders, func(a, b int) int { return cmp.Compare(drop(b), drop(a)) })
	orders = append(orders[:min(highest, hankelOrders)], highest)
	slices.Sort(orders)
	return slices.Compact(orders)
}

// polished fits the noise to what the modes leave, and the modes by a Gauss–Newton
// step under that noise, in turn. It gives up when at its present pace it would
// not get below the rival's score.
func (r record) polished(ctx context.Context, modes []mode, rival float64) (*regression, error) {
	best, err := r.regress(modes, nil)
	if err != nil {
		return nil, err
	}
	for round := range polishRounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		before := best.score()
		// With many parameters, modes and noise together can imitate any series.
		spare := len(r.data)/samplesPerParameter - best.order*(1+len(r.scales))
		noise := chooseMemory(best.residuals(), min(spare, r.samples()/samplesPerParameter))
		// The standard error of a partial autocorrelation is 1/√n at most.
		if len(noise) != len(best.noise) || floats.Distance(noise, best.noise, 2) > 1/math.Sqrt(float64(len(r.data))) {
			f, err := r.regress(best.modes, noise)
			if err != nil {
				return nil, err
			}
			if f.score() < before {
				best = f
			}
		}
		if best.order == 0 {
			break
		}
		if best, err = best.stepped(); err != nil {
			return nil, err
		}
		gain := before - best.score()
		if gain < settledScore || best.score()-gain*float64(polishRounds-round) > rival {
			break
		}
	}
	return best, nil
}

// stepped returns the regression after a Gauss–Newton step, or after a more damped
// one if that fails, or f itself if both do.
func (f *regression) stepped() (*regression, error) {
	// To first order, a step lowers the score by at most the part of the series that lies in
	// the span of the derivatives. If that is negligible, the fit has converged.
	r, reducible := f.order, 0.0
	for i := range f.scales {
		reducible += math.Pow(mat.Norm(f.triangle.Slice(r, 2*r, 2*r+i, 2*r+i+1), 2), 2) / f.variance(i)
	}
	if reducible < settledScore {
		return f, nil
	}
	for _, damping := range []float64{3, 100} {
		steps, _, err := f.linearise(damping)
		if err != nil {
			return nil, err
		}
		modes := slices.Clone(f.modes)
		for j, m := range modes {
			if z := complex128(m) * cmplx.Exp(steps[j]); dense.Finite(cmplx.Abs(z)) {
				modes[j] = mode(complex(real(z), math.Abs(imag(z))))
			}
		}
		if g, err := f.regress(modes, f.noise); err != nil || g.score() < f.score() {
			return g, err
		}
	}
	return f, nil
}

// pruned returns the regression without the modes that do not pay for their parameters.
func (f *regression) pruned(ctx context.Context) (*regression, error) {
	lean := f
	for j := len(f.modes) - 1; j >= 0; j-- {
		g, err := lean.without(j)
		if err != nil {
			return nil, err
		}
		if g.score() < lean.score() {
			lean = g
		}
	}
	if lean == f {
		return f, nil
	}
	polished, err := f.polished(ctx, lean.modes, math.Inf(1))
	if err != nil || polished.score() < lean.score() {
		return polished, err
	}
	return lean, nil
}

// peaks returns the undamped mode at the highest peak in the periodogram of the
// innovations, and that of the residuals if it is another.
func (f *regression) peaks() []mode {
	residuals := f.residuals()
	n := f.samples()
	// Padding to half as long again puts every frequency within a sixth of a turn of a bin.
	size := 1 << bits.Len(uint(n+n/2))
	fft, padded, spectrum := fourier.NewFFT(size), make([]float64, size), make([]complex128, size/2+1)
	power := make([]float64, len(spectrum))
	highest := func(noise autoregression) int {
		clear(power)
		for i, e := range residuals {
			noise.whitener().apply(padded[:n], e)
			for bin, z := range fft.Coefficients(spectrum, padded) {
				power[bin] += (real(z)*real(z) + imag(z)*imag(z)) / f.variance(i)
			}
		}
		return floats.MaxIdx(power)
	}
	bins := []int{highest(f.noise)}
	if len(f.noise) > 0 {
		if bin := highest(nil); max(bin-bins[0], bins[0]-bin) > size/n {
			bins = append(bins, bin)
		}
	}
	modes := make([]mode, len(bins))
	for i, bin := range bins {
		modes[i] = mode(cmplx.Rect(1, 2*math.Pi*float64(bin)/float64(size)))
		if bin == size/2 {
			modes[i] = -1
		}
	}
	return modes
}
