package local

import (
	"context"
	"math/bits"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// lengthen returns the decomposition by windows of a third of the record, if its
// modes explain the record better than those of h. Under noise only such windows
// tell slow or close modes apart, while short ones see more of those that fade.
// The order is the one asked for, or 0.
func (h *hankel) lengthen(ctx context.Context, order int) (*hankel, error) {
	length := h.samples() / 3
	if length <= h.length {
		return h, nil
	}
	misfit, err := h.misfit(order)
	if err != nil || misfit < 1e-12 {
		return h, err
	}
	modes, confirmed := h.order()
	if !confirmed {
		modes = 0
	}
	var long *hankel
	for modes = max(modes, order); long == nil || 3*modes > 2*len(long.singular) && len(long.singular) < min(usualWindow, length); {
		n, count := length*len(h.scales), min(2*modes+12, length)
		if long, err = h.leading(ctx, mat.NewDense(n, count, RandomState(n*count, 0)), 3); err != nil {
			return nil, err
		}
		long.rounding, long.short = h.rounding, h
		if modes, confirmed = long.order(); !confirmed {
			return h, nil
		}
	}
	if longMisfit, err := long.misfit(order); err != nil || longMisfit >= misfit {
		return h, err
	}
	return long, nil
}

// misfit returns the share of the record that so many modes, or else those that
// stand out, leave unexplained.
func (h *hankel) misfit(order int) (float64, error) {
	if order = min(order, h.rank()); order == 0 {
		var confirmed bool
		if order, confirmed = h.order(); !confirmed {
			return 1, nil
		}
	}
	r, err := h.realise(order)
	if err != nil {
		return 0, err
	}
	_, rest, err := h.amplitudes(r.values)
	return floats.Norm(rest, 2) / floats.Norm(h.data, 2), err
}

// leading is decompose for a few singular vectors alone. It improves a guess at
// them by rounds of subspace iteration, and never forms the windows.
func (r record) leading(ctx context.Context, guess *mat.Dense, rounds int) (*hankel, error) {
	p := len(r.scales)
	n, count := guess.Dims()
	h := &hankel{record: r, length: n / p, rows: r.samples() - n/p + 1, vectors: guess}
	if err := limit.Memory(32*float64(len(r.data))*float64(count), "the fit", "fit a part of the series"); err != nil {
		return nil, err
	}
	size := 1 << bits.Len(uint(len(r.data)-1))
	type scratch struct {
		*fourier.FFT
		signal   []float64
		spectrum []complex128
	}
	workers := make([]scratch, parallel.Workers(count))
	for i := range workers {
		workers[i] = scratch{fourier.NewFFT(size), make([]float64, size), make([]complex128, size/2+1)}
	}
	copy(workers[0].signal, r.data)
	spectrum := workers[0].Coefficients(nil, workers[0].signal)

	// A product with the windows, or with their transpose, is a correlation with
	// the record. Entries of x lie from apart in it, and those of the result to.
	correlate := func(x *mat.Dense, from, to, rows int) (*mat.Dense, error) {
		y := mat.NewDense(rows, count, nil)
		return y, parallel.For(ctx, count, func(worker, j int) error {
			w := workers[worker]
			clear(w.signal)
			for i := range x.RawMatrix().Rows {
				w.signal[i*from] = x.At(i, j) / float64(size)
			}
			for i, z := range w.Coefficients(w.spectrum, w.signal) {
				w.spectrum[i] = spectrum[i] * cmplx.Conj(z)
			}
			w.Sequence(w.signal, w.spectrum)
			for i := range rows {
				y.Set(i, j, w.signal[i*to])
			}
			return nil
		})
	}
	for range rounds {
		x, err := correlate(h.vectors, 1, p, h.rows)
		if err != nil {
			return nil, err
		}
		x, _ = linalg.QR(x)
		if x, err = correlate(x, p, 1, n); err != nil {
			return nil, err
		}
		if h.vectors, h.singular, _, err = linalg.SVD(x); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// partial reports that only the leading singular values are known.
func (h *hankel) partial() bool { return len(h.singular) < min(h.rows, h.length*len(h.scales)) }
