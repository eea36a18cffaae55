package dmd

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/tnkit/doubt"
)

const (
	// leastFree is the number of steps, beyond those that a fit matches anyway, that the default rank needs.
	leastFree = 4
	// roundingShare is the share of the energy below which a misfit is a rounding error.
	roundingShare = 1e-10
	// cancelling is how many times the energy of the data a mode's term must have to be mostly cancelled by others.
	cancelling = 10
)

// free returns the number of steps that the fit could not have matched whatever the data.
func (r *Result) free() int {
	free := r.Len() - r.Options.Delays - 1 - r.Rank()
	if r.Options.Centering == Affine {
		free--
	}
	return free
}

// variation returns the share of the fitted energy that is not the mean's.
func (r *Result) variation() float64 {
	if r.Options.Centering != None {
		return 1
	}
	return max(0, 1-float64(r.Len())*r.data.MeanNorm()/floats.Sum(r.data.Norms()))
}

func (r *Result) addDoubts() {
	r.doubtRank()
	r.doubtFit()
	r.doubtModes()
	r.doubtRhythm()
	r.Cautions = doubt.Join(r.Cautions, r.rhythmCautions())
	if r.HoldOut != nil {
		r.Cautions = doubt.Join(r.Cautions, r.HoldOut.Cautions())
	}
}

// rhythmCautions returns the doubts about the periods that are reported.
func (r *Result) rhythmCautions() doubt.Cautions {
	if len(r.RhythmTest.Rhythms) == 0 {
		return doubt.Cautions{}
	}
	return r.RhythmTest.Cautions
}

func (r *Result) doubtRank() {
	if r.Options.Rank > r.Rank() {
		doubt.Add(r, "rank_lowered", "Rank %d was asked for, but the data have only rank %d.", r.Options.Rank, r.Rank())
	}
	// Shuffled data always keep the mean, which is one direction of an uncentred fit.
	if r.ShuffledRank > r.Options.meanRank() {
		doubt.Add(r, "rank_like_shuffled", "With the links' times shuffled the same rule gives rank %d, so a mode may "+
			"be a heavy link or a busy snapshot and no pattern of links.", r.ShuffledRank)
	}
}

func (r *Result) doubtFit() {
	dropped := 1 - r.Energy
	missed, kept := r.RelativeError*r.RelativeError-dropped, r.variation()-dropped
	switch {
	case r.Rank() == 0 && r.free() < leastFree:
		doubt.Add(r, "few_snapshots", "There are too few snapshots to tell a pattern from noise, so no mode is kept. "+
			"Use narrower bins or fewer delays, or set a rank.")
	case r.Rank() == 0:
		doubt.Add(r, "no_modes", "Nothing stands above the noise, so no mode is kept and the forecast is the mean. "+
			"Delays can bring out a weak pattern.")
	case r.free() <= 0 && r.Options.Centering == Mean && r.Options.Delays == 0:
		doubt.Add(r, "roots_of_unity", "The snapshots are independent, so at this rank, with the mean taken off, "+
			"the eigenvalues are roots of unity whatever the snapshots hold. Lower the rank.")
	case r.free() <= 0:
		doubt.Add(r, "saturated", "At this rank any data would be fitted exactly, noise too, "+
			"so the eigenvalues prove nothing. Lower the rank.")
	case missed > kept/2 && missed > roundingShare && kept > 0:
		hint := "If links rise and fall together, add delays: about as many as a period has snapshots."
		if r.Options.Delays > 0 {
			hint = "The changes may be irregular, or need more delays."
		}
		doubt.Add(r, "poor_fit", "The fit is poor: the modes miss %.0f%% of the variation in the "+
			"directions kept. %s", 100*min(1, missed/kept), hint)
	}
}

func (r *Result) doubtModes() {
	switch {
	case slices.ContainsFunc(r.Modes, func(m Mode) bool { return m.Stability == Growing }):
		doubt.Add(r, "growing_mode", "A mode grows, so long forecasts will diverge.")
	case slices.ContainsFunc(r.Modes, func(m Mode) bool { return m.Stability == Unconfirmed && m.Growth > 0 }):
		doubt.Add(r, "outside_circle", "An eigenvalue lies outside the unit circle, so long forecasts will diverge. "+
			"The data do not bear out that its mode grows: lower the rank or add delays.")
	}
	if r.defective {
		doubt.Add(r, "defective", "The rule is exact but is no sum of modes, as with a polynomial trend, "+
			"so the amplitudes mean little.")
	} else if r.largestTerm > cancelling {
		doubt.Add(r, "modes_cancel", "Some modes are nearly parallel and cancel each other, "+
			"so their amplitudes mean little.")
	}
}

// doubtRhythm names the strongest rhythm if no mode has its period.
func (r *Result) doubtRhythm() {
	carried := len(r.Modes) > 0 && r.Modes[0].Of == 1 && r.Modes[0].Harmonic == 1
	if carried || len(r.RhythmTest.Rhythms) == 0 || r.free() <= 0 {
		return
	}
	// A fit with more delays than this is slow, so the advice is then to widen the bins.
	const mostDelays = 200
	strongest := r.RhythmTest.Rhythms[0]
	delays := int(math.Round(strongest.Clock(r.Network.Axis(), 2).Period / r.Network.Axis().Width()))
	remedy := fmt.Sprintf("Try %d delays.", delays)
	switch {
	case r.Options.Delays >= delays:
		remedy = "It may be spread over links that are each too rare to show it; a network of groups of nodes would."
	case delays > mostDelays:
		remedy = "Use wider bins, and as many delays as a period has snapshots."
	}
	doubt.Add(r, "rhythm_without_mode", "The network has a rhythm of %s, but no mode has that period. %s",
		r.Network.Axis().Format(strongest.Period), remedy)
}
