package pod

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tnkit/tnkit/internal/system/parallel"
	"github.com/tnkit/tnkit/tnkit/doubt"
)

// DisplacementOptions configures [Result.Displacement].
type DisplacementOptions struct {
	// Modes is how many leading modes span the space in which distances are
	// taken; 0 means the plane of the first two. With every mode of a full
	// spectrum, they are the distances between the snapshots themselves.
	Modes int
	// From and To are the first and the last lag of the fit, in snapshots. By
	// default To is a third of the record and From a tenth of To.
	From, To int
}

// Displacement is the time-averaged mean-square displacement of an orbit,
//
//	MSD(τ) = mean over t of ‖α(t + τ) − α(t)‖²,
//
// with the power law Scale·τ^Exponent fitted to it on logarithmic axes.
type Displacement struct {
	// Lags are counted in snapshots. They are all lags up to 200 and then grow
	// in steps of about 1%, to half the record or to the end of the fit. The
	// MSD is exactly 0 at a lag after which the orbit repeats.
	Lags, MSD []float64
	// Exponent is 1 for diffusion and 2 for straight motion. It and Scale are
	// NaN if the orbit returns exactly to its start within the fitted lags.
	Exponent, Scale float64
	// Modes, From and To are the options, with the defaults filled in.
	Modes, From, To int
	doubt.Cautions
}

const (
	// lagsPerStep makes the step from one lag to the next a hundredth of the lag.
	lagsPerStep = 100
	// nearlyAll is the share of the energy from which the modes left out cannot
	// change the exponent much.
	nearlyAll = 0.99
	// returned is the share of the largest squared distance that counts as none: the
	// square of the coordinates' ten accurate digits.
	returned = 1e-20
)

// Displacement measures how far the orbit moves in a given time.
func (r *Result) Displacement(opts DisplacementOptions) (*Displacement, error) {
	m := r.Network.Len()
	d := &Displacement{Modes: cmp.Or(opts.Modes, min(2, r.Rank())), To: cmp.Or(opts.To, max(m/3, 2))}
	d.From = cmp.Or(opts.From, max(d.To/10, 1))
	if err := r.check(d.Modes); err != nil {
		return nil, err
	}
	if r.Decomposed < m {
		return nil, errors.New("the displacement needs evenly spaced snapshots, so none may be left out of the POD")
	}
	if d.From < 1 || d.From >= d.To || d.To >= m {
		return nil, fmt.Errorf("a fit needs lags with 1 ≤ From < To < %d, the number of snapshots, not %d to %d",
			m, d.From, d.To)
	}
	// The steps are cut short so that From and To are among the lags.
	var first, last int
	for lag := 1; lag <= max(m/2, d.To); {
		d.Lags = append(d.Lags, float64(lag))
		next := lag + max(1, lag/lagsPerStep)
		if lag <= d.From {
			first, next = len(d.Lags)-1, min(next, max(d.From, lag+1))
		}
		if lag <= d.To {
			last, next = len(d.Lags), min(next, max(d.To, lag+1))
		}
		lag = next
	}
	// With the rows end to end, the differences at one lag are those of two slices.
	orbit := make([]float64, 0, m*d.Modes)
	for t := range m {
		orbit = append(orbit, r.Coordinates.RawRowView(t)[:d.Modes]...)
	}
	d.MSD = make([]float64, len(d.Lags))
	parallel.Each(len(d.Lags), func(_, i int) {
		lag, sum := int(d.Lags[i]), 0.0
		for k, later := range orbit[lag*d.Modes:] {
			sum += (later - orbit[k]) * (later - orbit[k])
		}
		d.MSD[i] = sum / float64(m-lag)
	})
	none := returned * floats.Max(d.MSD)
	for i, distance := range d.MSD {
		if distance <= none {
			d.MSD[i] = 0
		}
	}
	d.fit(first, last)
	if held := floats.Sum(r.Energy[:d.Modes]); d.Exponent > 1 && held < nearlyAll {
		doubt.Add(d, "few_modes", "The leading modes keep the slowest changes, which raises the exponent: "+
			"in their plane even an ordinary random walk seems superdiffusive. "+
			"Compare with all modes of a full spectrum.")
	}
	return d, nil
}

// fit fits the power law to the lags at positions first to last.
func (d *Displacement) fit(first, last int) {
	if floats.Min(d.MSD[first:last]) == 0 {
		d.Exponent, d.Scale = math.NaN(), math.NaN()
		doubt.Add(d, "exact_return", "The orbit repeats exactly within the fitted lags, so it follows no power law.")
		return
	}
	var x, y, weight []float64
	for i := first; i < last; i++ {
		x, y = append(x, math.Log(d.Lags[i])), append(y, math.Log(d.MSD[i]))
		weight = append(weight, max(1, math.Floor(d.Lags[i]/lagsPerStep))) // the lags that it stands for
	}
	intercept, slope := stat.LinearRegression(x, y, weight, false)
	d.Exponent, d.Scale = slope, math.Exp(intercept)
}
