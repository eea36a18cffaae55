package tnkit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/geo"
	"github.com/tnkit/tnkit/tnkit/spread"
)

// SpreadOptions describes the outbreaks of [Spread]. It needs a Transmission.
type SpreadOptions = spread.Options

// SpreadResult holds simulated outbreaks, with their figures.
type SpreadResult struct {
	*spread.Result
	setting geography
}

// Spread simulates outbreaks on the rows' own times; see package [spread]. Given a
// contracted network, it takes the holdings.
func Spread(net Source, opts SpreadOptions) (*SpreadResult, error) {
	holdings, result, err := analyseRows("Outbreaks", net,
		func(ctx context.Context, _ *Network, log *events.Log) (*spread.Result, error) {
			return spread.Simulate(ctx, log, opts)
		})
	if err != nil {
		return nil, err
	}
	return &SpreadResult{result, geographyOf(net, holdings)}, nil
}

// On returns the result with its map drawn on the given boundaries.
func (r *SpreadResult) On(boundaries *geo.Map) *SpreadResult {
	return &SpreadResult{r.Result, geography{r.setting.net, boundaries}}
}

func (r *SpreadResult) basis() basis {
	options := r.Options
	if slices.Contains(r.Log.Provenance().Settings, "Start "+options.Start) { // the load has said so
		options.Start = ""
	}
	return rowsBasis(r.Log, options, r.Cautions)
}

// seeded reports whether all runs begin at the same nodes and time.
func (r *SpreadResult) seeded() bool { return len(r.Options.From) > 0 }

func (r *SpreadResult) origin() string {
	if r.seeded() {
		return someOf(r.Options.From)
	}
	return "a random sender"
}

// measures names the control measures.
func (r *SpreadResult) measures() string {
	var parts []string
	if o := r.Options; len(o.Close) > 0 {
		if parts = append(parts, someOf(o.Close)+" closed"); o.CloseFrom != "" {
			parts[0] += " from " + o.CloseFrom
		}
	}
	if r.Options.Standstill != "" {
		parts = append(parts, "a standstill from "+r.Options.Standstill)
	}
	return strings.Join(parts, " and ")
}

// Finding says how large the outbreaks are, and what control changes.
func (r *SpreadResult) Finding() string {
	size := r.Size()
	text := fmt.Sprintf("An outbreak from %s infects on average %s of the %s nodes (%s to %s in nine runs of ten)",
		r.origin(), meanOutOf(size.Mean, r.Log.Nodes()), display.Format(r.Log.Nodes()),
		display.Format(int(size.Low)), display.Format(int(size.High)))
	if r.Controlled != nil {
		text += fmt.Sprintf(", and %s with %s", meanOutOf(r.Controlled.Size().Mean, r.Log.Nodes()), r.measures())
	}
	return text + "."
}

// Card summarises the outbreaks, with their curve, their sizes and the nodes most at risk.
func (r *SpreadResult) Card() display.Figure {
	model := "SI"
	if r.Options.Latency != "" {
		model = "SEI"
	}
	if r.Options.Recovery != "" {
		model += "R"
	}
	trial := "row"
	if r.Options.ByWeight {
		trial = "unit of weight"
	}
	start := "at a random sender, at the time of one of its rows"
	if r.seeded() {
		start = "at " + r.origin() + ", " + timeText(r.Log.Clock(), r.Start)
	}
	facts := []display.Fact{
		{Name: "Model", Value: fmt.Sprintf("%s; each %s transmits with chance %g",
			model, trial, r.Options.Transmission)},
		{Name: "Runs", Value: display.Format(len(r.Sizes)) + ", each beginning " + start},
		{Name: "Rows", Value: display.Format(r.Log.Len()) + ", from " + spanOf(r.Log)},
		{Name: "Size, seeds included", Value: sizeFact(&r.Outcome)},
	}
	if r.Controlled != nil {
		facts = append(facts, display.Fact{Name: "Size under control", Value: sizeFact(r.Controlled)})
	}
	return r.basis().card("Simulated outbreaks", facts, r.Curve(), r.SizeDistribution(), r.MostAtRisk(10)).
		Lead(r.Finding())
}

func sizeFact(o *spread.Outcome) string {
	size := o.Size()
	return fmt.Sprintf("mean %s, median %s, largest %s",
		display.Format(roughly(size.Mean)), display.Format(int(size.Median)), display.Format(slices.Max(o.Sizes)))
}

// Figures returns the number infectious, if nodes recover, and the map, if they have places.
func (r *SpreadResult) Figures() (figures []display.Figure) {
	if r.Options.Recovery != "" {
		figures = append(figures, r.Infectious())
	}
	if r.setting.known() {
		figures = append(figures, r.Map())
	}
	return figures
}

// columns describes the table of nodes, whose times are written by the given function.
func (r *SpreadResult) columns(time func(events.Clock, events.Time) any) (header, keys []string, row func(int) []any) {
	clock := r.Log.Clock()
	delays := lengthScale(clock, "Usual delay", float64(r.Duration()))
	header, keys = []string{"Node", "Chance of infection", delays.axis.Label}, []string{"node", "probability", "delay"}
	if r.seeded() {
		header, keys = append(header, "Usual time"), append(keys, "time")
	}
	if r.Controlled != nil {
		header, keys = append(header, "Chance under control"), append(keys, "controlled_probability")
	}
	return header, keys, func(i int) []any {
		var delay, at any
		if r.Delay[i] >= 0 {
			delay, at = delays.at(r.Delay[i]), time(clock, r.Start+r.Delay[i])
		}
		row := []any{r.Log.Label(i), display.Percent(r.Probability[i]), delay}
		if r.seeded() {
			row = append(row, at)
		}
		if r.Controlled != nil {
			row = append(row, display.Percent(r.Controlled.Probability[i]))
		}
		return row
	}
}

// Table lists each node's chance of infection, and the median time of it.
func (r *SpreadResult) Table() display.Figure {
	header, keys, row := r.columns(timeCell)
	return display.Table(header, rowsOf(r.Log.Nodes(), row)).Keys(keys...)
}

// MostAtRisk lists the nodes, other than the seeds, that are most often infected.
func (r *SpreadResult) MostAtRisk(count int) display.Figure {
	nodes := slices.DeleteFunc(r.atRisk(), func(i int32) bool {
		return r.Delay[i] == 0 && slices.Contains(r.Options.From, r.Log.Label(int(i)))
	})
	if len(nodes) == 0 {
		return display.Figure{}
	}
	header, keys, row := r.columns(timeCell)
	return display.Table(header, rowsOf(min(count, len(nodes)), func(k int) []any { return row(int(nodes[k])) })).
		Keys(keys...).Title("Most at risk")
}

// atRisk lists the nodes that some run infects, the likeliest and soonest first.
func (r *SpreadResult) atRisk() (nodes []int32) {
	for i, chance := range r.Probability {
		if chance > 0 {
			nodes = append(nodes, int32(i))
		}
	}
	slices.SortStableFunc(nodes, func(a, b int32) int {
		return cmp.Or(cmp.Compare(r.Probability[b], r.Probability[a]), cmp.Compare(r.Delay[a], r.Delay[b]))
	})
	return nodes
}

// JSON has the keys nodes, sizes and unit (of the delays), and controlled_sizes under control.
func (r *SpreadResult) JSON() map[string]any {
	_, keys, row := r.columns(timeValue)
	object := map[string]any{
		"nodes": records{keys, r.Log.Nodes(), row}, "sizes": r.Sizes,
		"unit": lengthScale(r.Log.Clock(), "", float64(r.Duration())).unit.Plural(),
	}
	if r.Controlled != nil {
		object["controlled_sizes"] = r.Controlled.Sizes
	}
	return r.basis().object(object)
}
