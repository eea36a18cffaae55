package local

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/stream"
)

// refit is a variation on a fit. Noise is added to the samples if it is positive.
type refit struct {
	length, order int
	noise         float64
}

// errors returns [Spectrum.Errors] for the eigenvalues that h gave. The
// samples err by noise, and the first of them by early on top.
func (h *hankel) errors(ctx context.Context, values []complex128, noise, early float64) ([]float64, error) {
	p, order := len(h.scales), len(values)
	refits := []refit{
		{h.length, order, 2 * noise},
		{min(max(h.length*3/4, (order+p-1)/p+2), h.length), order, 2 * noise},
		{h.length, min(order+1, h.most()), 0},
		{h.length, min(order+2, h.most()), 0},
	}
	crowding := 0.25
	if h.fades(order) {
		refits, crowding = append(refits, refit{h.length, order - 1, 0}), 1
	}
	moved := make([]*realisation, len(refits))
	err := parallel.For(ctx, len(refits), func(_, i int) (err error) {
		other := h
		if refits[i].noise > 0 {
			if other, err = h.shake(ctx, refits[i], early, uint64(i)); err != nil {
				return err
			}
		}
		moved[i], err = other.realise(refits[i].order)
		return err
	})
	if err != nil {
		return nil, err
	}
	errs := make([]float64, order)
	for i, value := range values {
		e := 16 * dense.Epsilon * cmplx.Abs(value)
		for _, other := range moved {
			e = max(e, 3*dense.Nearest(value, other.values))
		}
		// Two modes at λ ± δ pass for one at λ in every refit. They differ from it
		// as much as a shift by δ² times the steps for which the mode lasts beside
		// the largest.
		merged := math.Sqrt(crowding * e * math.Abs(cmplx.Abs(values[0])-cmplx.Abs(value)))
		if imag(value) != 0 { // close neighbours are rarer in the plane than on a line
			merged /= 4
		}
		errs[i] = max(e, merged)
		// Long windows take the peaks of coloured noise for modes. Unlike a mode,
		// a peak moves by more than its own width.
		if h.partial() && e > math.Abs(h.rate-cmplx.Abs(value))+math.Pi*h.rate/float64(h.samples()) {
			errs[i] = math.Inf(1)
		}
	}
	if h.short != nil {
		err = h.short.checkFading(ctx, values, errs)
	}
	return errs, err
}

// checkFading raises the errors of those eigenvalues whose modes fade within a
// window of h to what h itself knows of them. Longer windows only add noise there.
func (h *hankel) checkFading(ctx context.Context, values []complex128, errs []float64) error {
	fades := func(value complex128) bool { return math.Pow(cmplx.Abs(value)/h.rate, float64(h.length)) < 0.01 }
	if !slices.ContainsFunc(values, fades) {
		return nil
	}
	order, _ := h.order()
	r, err := h.realise(order)
	if err != nil {
		return err
	}
	own, err := h.spectrum(ctx, r)
	if err != nil {
		return err
	}
	for i, value := range values {
		least := math.Inf(1)
		for j, other := range r.values {
			least = min(least, cmplx.Abs(value-other)+own.Errors[j])
		}
		if fades(value) {
			errs[i] = max(errs[i], least)
		}
	}
	return nil
}

// shake decomposes the record with noise added.
func (h *hankel) shake(ctx context.Context, r refit, early float64, seed uint64) (*hankel, error) {
	shaken, random := h.record, rng.New(seed, stream.Probe)
	shaken.data = slices.Clone(h.data)
	for k := range shaken.data {
		shaken.data[k] += (r.noise + early/float64(k/len(h.scales)+1)) * random.NormFloat64()
	}
	if h.partial() {
		return shaken.leading(ctx, h.vectors.Slice(0, r.length*len(h.scales), 0, r.order).(*mat.Dense), 1)
	}
	return shaken.decompose(r.length)
}
