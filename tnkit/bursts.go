package tnkit

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/bursts"
	"github.com/tnkit/tnkit/tnkit/events"
)

// BurstsOptions configures [Bursts].
type BurstsOptions = bursts.Options

// BurstsResult holds the times between events, with their figures.
type BurstsResult struct{ *bursts.Result }

// Bursts measures the times between each node's events, or each link's, and how bursty
// they are; see package [bursts].
func Bursts(net Source, opts BurstsOptions) (*BurstsResult, error) {
	_, result, err := analyseRows("Times between events", net,
		func(ctx context.Context, _ *Network, log *events.Log) (*bursts.Result, error) {
			return bursts.Fit(ctx, log, opts)
		})
	if err != nil {
		return nil, err
	}
	return &BurstsResult{result}, nil
}

func (r *BurstsResult) basis() basis { return rowsBasis(r.Log, r.Options, r.Cautions) }

func (r *BurstsResult) owner() string {
	if r.Options.ByLink {
		return "link"
	}
	return "node"
}

// Finding gives the median burstiness, and says what it means.
func (r *BurstsResult) Finding() string {
	if r.Measured == 0 {
		return fmt.Sprintf("No %s has the %d events that burstiness needs.", r.owner(), bursts.LeastGaps+1)
	}
	// The median of random series lies within 0.1 of zero, but for its sampling error.
	// One series has a standard deviation of 0.2 at most; this allows two of them.
	verdict, margin := "about as irregular as random ones", 0.1+0.4/math.Sqrt(float64(r.Measured))
	if r.Burstiness > margin {
		verdict = "bursty"
	} else if r.Burstiness < -margin {
		verdict = "more regular than random ones"
	}
	value := strings.Replace(fmt.Sprintf("%.2f", r.Burstiness), "-", "−", 1)
	return fmt.Sprintf("The events of a %s are %s: the median burstiness of %s is %s, "+
		"on a scale from −1 (regular) through 0 (random) to 1.",
		r.owner(), verdict, counted(r.Measured, r.owner()), value)
}

// Card summarises the gaps, with their distribution.
func (r *BurstsResult) Card() display.Figure {
	facts := []display.Fact{
		{Name: "Gaps", Value: display.Format(len(r.Gaps)) + ", of " + counted(len(r.Series), r.owner())},
	}
	if clock := r.Log.Clock(); len(r.Gaps) > 0 {
		facts = append(facts,
			display.Fact{Name: "Median gap", Value: lengthText(clock, r.Gaps[len(r.Gaps)/2])},
			display.Fact{Name: "Longest gap", Value: lengthText(clock, r.Gaps[len(r.Gaps)-1])},
			display.Fact{Name: "Median memory", Value: math.Round(100*r.Memory) / 100})
	}
	return r.basis().card("Times between events", facts, r.Distribution()).Lead(r.Finding())
}

// Figures returns nothing: the card has all.
func (r *BurstsResult) Figures() []display.Figure { return nil }

// Distribution draws the share of the gaps that are at least so long, beside that of
// as many events at random times.
func (r *BurstsResult) Distribution() display.Figure {
	if len(r.Gaps) == 0 {
		return display.Figure{}
	}
	const points = 80
	shortest, longest := r.Gaps[0], r.Gaps[len(r.Gaps)-1]
	scale := lengthScale(r.Log.Clock(), "Gap", math.Sqrt(shortest*longest))
	scale.axis.Log = true
	observed := display.Line{Name: "Observed"}
	random := display.Line{Name: "Random times", Dashed: true, Color: display.Gray}
	for k := range points + 1 {
		gap := min(longest, shortest*math.Pow(longest/shortest, float64(k)/points))
		share, expected := r.Tail(gap)
		if expected*float64(len(r.Gaps)) < 1 {
			expected = math.NaN()
		}
		observed.X = append(observed.X, gap*scale.perTick)
		observed.Y, random.Y = append(observed.Y, share), append(random.Y, expected)
	}
	random.X = observed.X
	return display.Plot(display.Axes{X: scale.axis, Y: display.Axis{Label: "Share at least so long", Log: true}},
		observed, random).Title("Gaps between a " + r.owner() + "'s events").Interactive()
}

// columns gives mean gaps in the unit that suits the median gap.
func (r *BurstsResult) columns() (header, keys []string, row func(k int) []any, unit string) {
	usual := 0.0
	if len(r.Gaps) > 0 {
		usual = r.Gaps[len(r.Gaps)/2]
	}
	scale := lengthScale(r.Log.Clock(), "Mean gap", usual)
	header = []string{"Source", "Target", "Events", scale.axis.Label, "Burstiness", "Memory"}
	keys = []string{"source", "target", "events", "mean_gap", "burstiness", "memory"}
	first := 0
	if !r.Options.ByLink {
		first, header[1], keys[1] = 1, "Node", "node"
	}
	row = func(k int) []any {
		s := r.Series[k]
		source, target := r.Log.Label(int(s.From)), r.Log.Label(int(s.To))
		return []any{source, target, s.Events, s.MeanGap * scale.perTick, s.Burstiness, s.Memory}[first:]
	}
	return header[first:], keys[first:], row, scale.unit.Plural()
}

// Table has a row for each node or link with two events or more.
func (r *BurstsResult) Table() display.Figure {
	header, keys, row, _ := r.columns()
	return display.Table(header, rowsOf(len(r.Series), row)).Keys(keys...)
}

// JSON has the keys burstiness and memory (the medians), series and unit.
func (r *BurstsResult) JSON() map[string]any {
	_, keys, row, unit := r.columns()
	return r.basis().object(map[string]any{
		"burstiness": r.Burstiness, "memory": r.Memory, "series": records{keys, len(r.Series), row}, "unit": unit,
	})
}
