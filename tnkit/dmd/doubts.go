package dmd

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// variation returns the share of the fitted energy that is not the mean's.
func (r *Result) variation() float64 {
	if r.Options.Centering != None {
		return 1
	}
	return max(0, 1-float64(r.Len())*r.data.MeanNorm()/floats.Sum(r.data.Norms()))
}

func (r *Result) doubts() (doubts []string) {
	add := func(format string, args ...any) { doubts = append(doubts, fmt.Sprintf(format, args...)) }
	hint := "If links rise and fall together, add delays: about as many as a period has snapshots."
	if r.Options.Delays > 0 {
		hint = "The changes may be irregular, or need more delays."
	}
	if r.Options.Rank > r.Rank() {
		add("Rank %d was asked for, but the data have only rank %d.", r.Options.Rank, r.Rank())
	}
	dropped := 1 - r.Energy
	missed, kept := r.RelativeError*r.RelativeError-dropped, r.variation()-dropped
	switch {
	case r.Rank() == 0 && r.free() < 4:
		add("There are too few snapshots to tell a pattern from noise, so no mode is kept. Use narrower bins or fewer delays, or set a rank.")
	case r.Rank() == 0:
		add("Nothing stands above the noise, so no mode is kept and the forecast is the mean. Delays can bring out a weak rhythm.")
	case r.free() <= 0 && r.Options.Centering == Mean && r.Options.Delays == 0:
		add("At this rank, with the mean taken off, the eigenvalues are roots of unity whatever the data. Lower the rank.")
	case r.free() <= 0:
		add("At this rank any data would be fitted exactly, noise too, so the eigenvalues prove nothing. Lower the rank.")
	case missed > kept/2 && missed > 1e-10 && kept > 0:
		add("The fit is poor: the modes reproduce only %.0f%% of the variation in the directions kept. %s", 100*max(0, 1-missed/kept), hint)
	}
	if doubt := r.missedRhythm(); doubt != "" {
		add("%s", doubt)
	}
	if slices.ContainsFunc(r.Modes, func(m Mode) bool { return m.Stability == Growing }) {
		add("A mode grows, so long forecasts will diverge. If the network does not grow, noise is the likely cause: lower the rank or add delays.")
	}
	if r.defective {
		add("The rule is exact but is no sum of modes, as with a polynomial trend, so the amplitudes mean little.")
	} else if slices.ContainsFunc(r.Modes, func(m Mode) bool { return m.Energy > 10 }) {
		add("Some modes are nearly parallel and cancel each other, so their amplitudes mean little.")
	}
	if s := r.HoldOut; s != nil {
		baseline, name := s.Mean.RMS, "the mean"
		if s.Last.RMS < baseline {
			baseline, name = s.Last.RMS, "repeating the last snapshot"
		}
		if math.IsNaN(s.Model.RMS) {
			add("The forecast overflows on the snapshots held out.")
		} else if s.Model.RMS > 0.995*baseline {
			add("On the snapshots held out, the forecast is no better than %s.", name)
		}
	}
	return doubts
}

// missedRhythm names a rhythm of the total weight when the modes have none.
func (r *Result) missedRhythm() string {
	if len(r.Rhythms()) > 0 {
		return ""
	}
	totals := r.totals()
	if totals == nil {
		return ""
	}
	cycle := strongestCycle(totals)
	if cycle == 0 {
		return ""
	}
	remedy := "The rhythm may be spread over links that are each too rare to show it; a network of groups of nodes would."
	if delays := int(math.Round(cycle)); r.Options.Delays < delays {
		remedy = fmt.Sprintf("Try %d delays.", delays)
	}
	axis := r.Network.Axis()
	return fmt.Sprintf("The total weight rises and falls about every %.4g %s, but no mode bears that out. %s",
		math.Round(10*cycle)/10*axis.Width(), axis.Unit.Plural(), remedy)
}
