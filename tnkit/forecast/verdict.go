package forecast

import (
	"fmt"
	"math"
	"strconv"

	"github.com/tnkit/tnkit/tnkit/doubt"
)

const (
	// digits is how many significant digits of a score are printed. Scores that print the same are equal.
	digits = 4
	// roundingError is the error, relative to that of forecasting no links, below which a forecast is exact.
	roundingError = 1e-9
	// slightGain is the relative gain over a baseline that one stretch of snapshots can show by chance.
	slightGain = 0.01
)

// Error returns the root mean square error of one of the score's forecasts, with rounding errors as 0.
func (s *Score) Error(e Errors) float64 {
	if e.RMS < roundingError*s.Empty.RMS {
		return 0
	}
	return e.RMS
}

// Closest returns the baseline with the least error.
func (s *Score) Closest() Errors { return s.best(func(e Errors) float64 { return -e.RMS }) }

// MostPrecise returns the baseline with the highest average precision.
func (s *Score) MostPrecise() Errors {
	return s.best(func(e Errors) float64 { return e.AveragePrecision })
}

func (s *Score) best(merit func(Errors) float64) Errors {
	best := s.Mean
	for _, e := range s.Baselines() {
		if merit(e) > merit(best) {
			best = e
		}
	}
	return best
}

// Skill returns the share of the closest baseline's squared error that the model
// removes. It is 1 for a perfect forecast, and 0 or less for a useless one.
func (s *Score) Skill() float64 {
	if s.Error(s.Model) == 0 {
		return 1
	}
	ratio := s.Model.RMS / s.Error(s.Closest())
	return defined(1 - ratio*ratio)
}

// ranksLinks reports whether average precision says anything: some links occur in
// the snapshots held out, and some do not.
func (s *Score) ranksLinks() bool { return s.Empty.AveragePrecision < 1 }

// rounded returns x to so many significant digits.
func rounded(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // its input is a number
	return x
}

func printed(x float64) float64 { return rounded(x, digits) }

// comparison sets one score of the model against that of the best baseline, both as they are printed.
type comparison struct {
	model, baseline float64
	name            string
}

func (s *Score) comparisons() (precision, distance comparison) {
	p, d := s.MostPrecise(), s.Closest()
	return comparison{printed(s.Model.AveragePrecision), printed(p.AveragePrecision), p.Name},
		comparison{printed(s.Error(s.Model)), printed(s.Error(d)), d.Name}
}

// rival names the baseline after "better than".
func (c comparison) rival() string {
	if c.name == noLinks {
		return "a forecast of " + noLinks
	}
	return c.name
}

func (c comparison) String() string {
	ratio, relation := c.model/c.baseline, ""
	switch {
	case c.model == c.baseline:
		return fmt.Sprintf("%s, the same as for the best baseline (%s)", number(c.model), c.name)
	case c.baseline == 0:
		relation = "above"
	case ratio >= 1.5:
		relation = fmt.Sprintf("%g times", rounded(ratio, 2))
	case ratio > 1:
		relation = fmt.Sprintf("%.2g%% above", 100*(ratio-1))
	default:
		relation = fmt.Sprintf("%g%% below", rounded(100*(1-ratio), 2))
	}
	return fmt.Sprintf("%s, %s that of the best baseline (%s, %s)", number(c.model), relation, c.name,
		number(c.baseline))
}

func number(x float64) string { return strconv.FormatFloat(x, 'g', 8, 64) }

// Verdict says in a sentence how the forecast compares with the best baselines.
func (s *Score) Verdict() string {
	opening := fmt.Sprintf("On the %d snapshots held out", len(s.TotalWeight))
	if len(s.TotalWeight) == 1 {
		opening = "On the snapshot held out"
	}
	precision, distance := s.comparisons()
	switch {
	case math.IsNaN(s.Model.RMS):
		return opening + ", the forecast overflows."
	case s.ranksLinks():
		return fmt.Sprintf("%s, the forecast's average precision is %v, and its error is %v.", opening, precision,
			distance)
	}
	return fmt.Sprintf("%s, the forecast's error is %v.", opening, distance)
}

// Cautions returns the doubts that the score casts on the forecast.
func (s *Score) Cautions() (c doubt.Cautions) {
	const opening = "On the snapshots held out, "
	precision, distance := s.comparisons()
	if math.IsNaN(s.Model.RMS) {
		doubt.Add(&c, "forecast_overflows", "The forecast overflows on the snapshots held out.")
		return c
	}
	if math.IsNaN(s.Empty.AveragePrecision) {
		doubt.Add(&c, "empty_hold_out",
			"The snapshots held out have no links, so the scores say little. Hold out more.")
		return c
	}
	if s.ranksLinks() && precision.model < 1 && precision.model <= precision.baseline {
		doubt.Add(&c, "no_better_precision", opening+"the forecast ranks the links no better than %s.",
			precision.rival())
	}
	switch {
	case distance.model == 0:
	case distance.model >= distance.baseline:
		doubt.Add(&c, "no_better_error", opening+"the forecast of the weights is no better than %s.", distance.rival())
	case distance.model > (1-slightGain)*distance.baseline:
		doubt.Add(&c, "slight_gain", opening+"the forecast of the weights beats %s by under %g%%, which may be chance.",
			distance.rival(), 100*slightGain)
	}
	return c
}
