package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

const (
	// usualWindow is the length of the Hankel matrix's windows in a long record.
	usualWindow = 129
	// maxOrder is the most eigenvalues that a model has.
	maxOrder = 500
	// maxUnconfirmed is the highest order at which a series that shows no order
	// is still taken for the shortest possible record of a system.
	maxUnconfirmed = 20
	// fewestNoisy is the fewest samples in which modes are told from noise.
	fewestNoisy = 10
)

// follower continues series by a fitted model.
type follower interface {
	follow(series [][]float64, steps int) (*mat.Dense, error)
}

// estimate is what series show when no order is imposed on them.
type estimate struct {
	*hankel
	fit *regression
	// system is the matrix pencil of series that are exact but for rounding, or nil.
	system *realisation
}

// newEstimate checks the series, and the delays that were asked for under the given
// name. It fits the series as they are, which suits errors of one size, and with
// their growth or decay divided out, which suits errors in proportion to the values.
// The fit that describes them more briefly is kept.
func newEstimate(ctx context.Context, series [][]float64, delays int, name string) (*estimate, error) {
	p, n := len(series), len(series[0])
	if n < 2 {
		return nil, fmt.Errorf("a fit needs 2 samples at least, and twice the system's order to find it all; "+
			"there are %d", n)
	}
	if most := max(min(n/(p+1), maxOrder/p), 1); delays < 0 || delays > most {
		return nil, fmt.Errorf("with %d samples the %s can be 1 to %d, not %d", n, name, most, delays)
	}
	for _, u := range series {
		if err := dense.CheckFinite("the series", u); err != nil {
			return nil, err
		}
	}
	const copies = 20 // of the series, most of them for the periodogram
	if err := limit.Memory(copies*8*float64(p)*float64(n), "the fit", "fit a part of the series"); err != nil {
		return nil, err
	}
	wanted := max(usualWindow/p, 3, 2*delays+1)
	length := max(min(wanted, n/(p+1)+1), 2)
	var best *estimate
	for _, rate := range slices.Compact([]float64{1, envelopeRate(series)}) {
		h, err := newRecord(series, rate).withRounding(series).decompose(length)
		if err != nil {
			return nil, err
		}
		if h.rank() == 0 {
			continue
		}
		e, err := h.estimate(ctx)
		if err != nil {
			return nil, err
		}
		if best == nil || e.fit.descriptionLength() < best.fit.descriptionLength() {
			best = e
		}
	}
	if best == nil {
		return nil, errors.New("the series is zero throughout, so it shows no mode")
	}
	return best, nil
}

func (h *hankel) estimate(ctx context.Context) (e *estimate, err error) {
	e = &estimate{hankel: h}
	order := h.exactOrder()
	if order == 0 {
		e.fit, err = h.search(ctx)
		return e, err
	}
	if e.system, err = h.realise(order); err != nil {
		return nil, err
	}
	e.fit, err = h.regress(h.modesOf(e.system.values), nil)
	return e, err
}

// follower returns the model that predicts.
func (e *estimate) follower() follower {
	if e.system != nil {
		return e.system
	}
	return e.fit
}

// spectrum returns the eigenvalues of the modes and, for one series, of its noise.
func (e *estimate) spectrum() (Spectrum, error) {
	s := Spectrum{SingularValues: slices.Clone(e.singular), Driven: len(e.fit.noise) > 0}
	dense.Divide(s.SingularValues, e.singular[0])
	s.Residual, s.noiseShare = e.fit.residual(), e.fit.noiseShare()
	if e.system != nil {
		// Powers of a repeated eigenvalue are too alike for least squares, while its windows are not.
		tail := floats.Norm(e.singular[e.fit.order:], 2) / floats.Norm(e.singular, 2)
		if tail < roundingLevel {
			s.Residual, s.noiseShare = min(s.Residual, tail), 0
		}
	}
	var rival autoregression
	var err error
	if e.system == nil && e.fit.order > 0 {
		if rival, err = e.fit.rivalNoise(); err != nil {
			return s, err
		}
	}
	if s.Eigenvalues, s.Errors, err = e.fit.eigenvalues(rival); err != nil {
		return s, err
	}
	if s.Driven && len(e.scales) == 1 {
		err = s.addNoise(e.fit)
	}
	s.sort()
	s.judge()
	return s, err
}

// addNoise adds the roots of the fit's autoregression, but for those that a mode
// already stands for: the same eigenvalue shapes both a transient and the noise.
func (s *Spectrum) addNoise(f *regression) error {
	roots, err := f.noise.roots()
	if err != nil {
		return err
	}
	errs, err := drivenErrors(roots, f.residuals(), len(f.noise), burgRoots)
	if err != nil {
		return err
	}
	for i, root := range roots {
		value, e, known := root*complex(f.rate, 0), errs[i]*f.rate, false
		for j, other := range s.Eigenvalues[:f.order] {
			reach := min(e+s.Errors[j], 2*determinedShare*cmplx.Abs(other))
			known = known || (imag(value) == 0) == (imag(other) == 0) && cmplx.Abs(value-other) <= reach
		}
		if !known {
			s.Eigenvalues, s.Errors = append(s.Eigenvalues, value), append(s.Errors, e)
		}
	}
	return nil
}

// shortest reports that the series may be an exact record of a system, with just
// enough samples to fit it and none to check that. So it is taken, unless a
// smaller model leaves white noise. The m singular values of such noise span a
// factor of about m, while those of further modes keep falling.
func (e *estimate) shortest() bool {
	if e.system != nil || min(e.rank(), e.most()) > maxUnconfirmed {
		return false
	}
	if e.samples() < fewestNoisy || e.fit.order == 0 || len(e.fit.noise) > 0 {
		return true
	}
	const margin = 10
	rest := e.singular[e.fit.order:]
	return rest[0] > margin*float64(len(rest))*rest[len(rest)-1]
}

// predict returns the samples that follow the series, a row for each.
func predict(model follower, series [][]float64, steps int) (*mat.Dense, error) {
	if steps < 1 {
		return nil, fmt.Errorf("a prediction has one step at least, not %d", steps)
	}
	const copies = 3
	err := limit.Memory(copies*8*float64(len(series))*float64(steps), "the prediction", "take fewer steps")
	for _, u := range series {
		err = cmp.Or(err, dense.CheckFinite("the start", u))
	}
	if err != nil {
		return nil, err
	}
	next, err := model.follow(series, steps)
	if err != nil {
		return nil, err
	}
	for k := range steps {
		for i := range series {
			if !dense.Finite(next.At(i, k)) {
				return nil, fmt.Errorf("the prediction overflows at step %d; take fewer steps", k+1)
			}
		}
	}
	return next, nil
}
