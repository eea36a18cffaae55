package dmd

import (
	"context"
	"math"
	"math/cmplx"
	"slices"
	"sync"
)

// Rhythms returns the periods that the data bear out, the strongest first.
func (r *Result) Rhythms() []float64 {
	var periods []float64
	for _, mode := range r.Modes {
		if mode.Rhythm {
			periods = append(periods, mode.Period)
		}
	}
	return periods
}

// free returns the number of steps that the fit could not have matched whatever the data.
func (r *Result) free() int {
	free := r.Len() - r.Options.Delays - 1 - r.Rank()
	if r.Options.Centering == Affine {
		free--
	}
	return free
}

// findRhythms decides which periods to claim. The modes are in the order of their energy.
func (r *Result) findRhythms(ctx context.Context) error {
	m := float64(r.Len())
	bin := 2 * math.Pi / m
	missed := r.RelativeError * r.RelativeError
	var claimed []float64
	spectra := sync.OnceValue(r.periodograms)
	for i, mode := range r.Modes {
		if err := ctx.Err(); err != nil {
			return err
		}
		angle, rate := math.Abs(cmplx.Phase(mode.Eigenvalue)), math.Abs(math.Log(cmplx.Abs(mode.Eigenvalue)))
		near := func(other float64) bool { return math.Abs(other-angle) < max(bin, 3*rate) }
		rhythm := false
		switch {
		case angle < bin/10 || mode.Energy < 1e-10*r.variation() || rate > 10: // no oscillation, or a rounding error
		case missed < 1e-10 && mode.Residual < 1e-5 && r.free() > 0: // an exact fit
			rhythm = true
		case angle < 1.8*bin: // short of two cycles, a period cannot be told from a trend
		case mode.Energy > 100*missed && 4*r.Rank() < r.free(): // a close fit with few modes
			rhythm = true
		case rate*2*math.Pi/angle < math.Log(4) && !slices.ContainsFunc(claimed, near): // a quarter outlasts a cycle
			rhythm = slices.ContainsFunc(spectra(), func(p periodogram) bool { return p.peaks(angle, max(bin, rate)) })
		}
		if r.Modes[i].Rhythm = rhythm; rhythm {
			claimed = append(claimed, angle)
		}
	}
	return nil
}
