package rhythm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/tnkit/doubt"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// DefaultLevel is the corrected p-value up to which a rhythm is claimed by default.
const DefaultLevel = 0.02

const (
	// leastCycles is how often a period must fit into the record. With fewer
	// cycles it cannot be told from a trend.
	leastCycles = 2
	// leastSnapshots leaves the noise level some degrees of freedom beside a trend and a sinusoid.
	leastSnapshots = 8
	// fewCycles is the number of cycles below which a rhythm's interval rests on little.
	fewCycles = 3
	// unevenSteps is the share by which the steps of a calendar differ, as months do in bins of a week.
	unevenSteps = 0.15
)

// Options configures [Fit].
type Options struct {
	// Level is the chance, at most, that a record without a rhythm is said to
	// have one. 0 means [DefaultLevel].
	Level float64
}

// Rhythm is a period with all its harmonics.
type Rhythm struct {
	// Period is in the unit of the network's axis. Low and High bound its 95%
	// confidence interval, and equal it if the network repeats exactly.
	Period, Low, High float64
	// Snapshots is the period as a number of snapshots, which need not be whole.
	Snapshots float64
	// Calendar names the calendar's period that the data cannot tell from this one, if any.
	Calendar Calendar
	// Harmonics lists the harmonics that stand above the noise, 1 being the period itself.
	Harmonics []int
	// P is the chance that noise alone gives so clear a peak at any period.
	P float64
	// Activity reports that the total activity has the rhythm. Links reports that
	// links have it beyond what the total accounts for.
	Activity, Links bool
	// Share is the part of the variance about the trend that the rhythm explains:
	// of the activity if that has the rhythm, and otherwise of the links.
	Share float64
}

// strength orders the rhythms.
func (r Rhythm) strength() float64 {
	if r.Activity {
		return 1 + r.Share
	}
	return r.Share
}

// Result holds the rhythms of a network or of a series. Its fields must not be changed.
type Result struct {
	// Network is the network that was tested, or nil for a series.
	Network *temporal.Network
	// Axis is the time axis.
	Axis temporal.Axis
	// Options are those of the fit, with Level filled in.
	Options Options
	// Rhythms are in descending order of Share, those of the activity first.
	Rhythms []Rhythm
	// Shortest and Longest bound the periods that were searched. Both are NaN if
	// the record is too short for a test.
	Shortest, Longest float64
	doubt.Cautions

	record *record
}

// Periods returns the period of each rhythm.
func (r *Result) Periods() []float64 {
	periods := make([]float64, len(r.Rhythms))
	for k, rhythm := range r.Rhythms {
		periods[k] = rhythm.Period
	}
	return periods
}

// Fit tests a network for rhythms. A network that is too short or does not vary
// has none, and a doubt says so. The cost is one pass over the links and a few
// Fourier transforms; no matrix of snapshots by snapshots is built.
func Fit(ctx context.Context, net *temporal.Network, opts Options) (*Result, error) {
	if net == nil {
		return nil, errors.New("the test for rhythms needs a network")
	}
	return fit(ctx, &Result{Network: net, Axis: net.Axis(), Options: opts, record: networkRecord(net)})
}

// FitSeries tests a series of finite numbers, as it is, for rhythms.
func FitSeries(ctx context.Context, series []float64, axis temporal.Axis, opts Options) (*Result, error) {
	if t := slices.IndexFunc(series, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); t >= 0 {
		return nil, fmt.Errorf("value %d of the series is %g; the test for rhythms needs finite numbers", t, series[t])
	}
	return fit(ctx, &Result{Axis: axis, Options: opts, record: seriesRecord(series)})
}

func fit(ctx context.Context, r *Result) (*Result, error) {
	if level := r.Options.Level; !(level >= 0 && level < 1) {
		return nil, fmt.Errorf("the level is a chance between 0 and 1, such as 0.01, not %g", level)
	}
	r.Options.Level = cmp.Or(r.Options.Level, DefaultLevel)
	rec := r.record
	r.Shortest, r.Longest = math.NaN(), math.NaN()
	if rec.length < leastSnapshots {
		doubt.Add(r, "few_snapshots", "A test for rhythms needs at least %d snapshots. Use narrower bins.",
			leastSnapshots)
		return r, nil
	}
	width := r.width()
	r.Shortest, r.Longest = 2*width, float64(rec.length)/leastCycles*width
	if len(rec.signals) == 0 {
		doubt.Add(r, "no_variation", "Apart from a steady trend nothing changes, so there is no rhythm to find.")
		return r, nil
	}
	lines, err := newSearch(rec, calendarFrequencies(r.Axis.Unit, width), r.Options.Level).run(ctx)
	if err != nil {
		return nil, err
	}
	for _, l := range lines {
		rhythm := Rhythm{
			Period: width / l.frequency, Low: width / l.high, High: width / l.low,
			Snapshots: float64(rec.merged) / l.frequency, Harmonics: l.harmonics,
			P: l.p, Activity: l.seen[activity], Links: l.seen[links], Share: l.share,
		}
		rhythm.Calendar = calendarOf(rhythm, r.Axis.Unit)
		r.Rhythms = append(r.Rhythms, rhythm)
	}
	slices.SortStableFunc(r.Rhythms, func(a, b Rhythm) int { return cmp.Compare(b.strength(), a.strength()) })
	r.addDoubts()
	return r, nil
}

// width returns the length of one step of the signals, in the axis's unit.
func (r *Result) width() float64 { return r.Axis.Width() * float64(r.record.merged) }

func (r *Result) addDoubts() {
	if r.record.merged > 1 {
		doubt.Add(r, "merged_snapshots",
			"There are so many snapshots that the test for rhythms merged them %d at a time. "+
				"A period under %s would be missed or seem longer; to look for one, take a part of the record.",
			r.record.merged, r.Axis.Format(r.Shortest))
	}
	if day := Day.Length(r.Axis.Unit); r.Longest < day && day <= leastCycles*r.Longest && r.Shortest <= day &&
		!slices.ContainsFunc(r.Rhythms, func(found Rhythm) bool { return found.Calendar == Day }) {
		doubt.Add(r, "under_two_days", "The record is shorter than two days, so a daily rhythm could not be tested.")
	}
	for _, rhythm := range r.Rhythms {
		if spacing := float64(r.record.spacing) * r.width(); math.Abs(spacing/rhythm.Period-1) < unevenSteps {
			doubt.Add(r, "coarse_times", "Links occur only once in each cycle of %s, so that period may be no more "+
				"than the step in which times were recorded. If so, use bins of that width.",
				r.Axis.Format(rhythm.Period))
		}
		if cycles := r.Longest * leastCycles / rhythm.Period; cycles < fewCycles && rhythm.Low < rhythm.High {
			doubt.Add(r, "few_cycles", "The record holds only %.1f cycles of %s, so that period is rough.",
				cycles, r.Axis.Format(rhythm.Period))
		}
		// The calendar's period may lie just outside a 95% interval by chance, but seldom twice as far out.
		period := rhythm.Clock(r.Axis, 2).Period
		if width := rhythm.High - rhythm.Low; width > 0 && math.Abs(period-rhythm.Period) > width {
			doubt.Add(r, "shifting_cycle", "A period is close to a %s but not quite one: its cycle shifts over the "+
				"record, as it does when clocks or habits change.", rhythm.Calendar)
		}
	}
}
