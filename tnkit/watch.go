package tnkit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/spread"
	"github.com/tnkit/tnkit/tnkit/watch"
)

// WatchOptions configures [Watch].
type WatchOptions = watch.Options

// WatchResult holds the measures of each node and the sentinels, with their figures.
type WatchResult struct{ *watch.Result }

// Watch says which nodes to watch. It gives each node's partners, volume, contact chains,
// π-mass and outside trade, and chooses the sentinels that detect most outbreaks; see
// package [watch]. Given a contracted network, it takes the holdings of its focal region.
func Watch(net Source, opts WatchOptions) (*WatchResult, error) { return watchWith(net, nil, opts) }

// watchWith takes the chains from reach, unless that is nil.
func watchWith(net Source, reach *chains.Result, opts WatchOptions) (*WatchResult, error) {
	if h, ok := net.(*HybridNetwork); ok && h != nil {
		opts.Focal = cmp.Or(opts.Focal, h.Focal)
	}
	_, result, err := analyseRows("Sentinels", net,
		func(ctx context.Context, holdings *Network, log *events.Log) (*watch.Result, error) {
			return watch.NodesWith(ctx, holdings.Network, log, reach, opts)
		})
	if err != nil {
		return nil, err
	}
	return &WatchResult{result}, nil
}

func (r *WatchResult) basis() basis { return basis{r.Log.Provenance(), r.Options, r.Cautions} }

func (r *WatchResult) names(nodes []int32) []string {
	return rowsOf(len(nodes), func(k int) string { return r.Log.Label(int(nodes[k])) })
}

// SentinelNames returns the names of the sentinels, in the order of their choice.
func (r *WatchResult) SentinelNames() []string { return r.names(r.Sentinels.Nodes) }

// scored reports whether there are sentinels, and outbreaks to score them on.
func (r *WatchResult) scored() bool { return len(r.Sentinels.Nodes) > 0 && r.Sentinels.Outbreaks > 0 }

// detected writes the share that all the nodes detect. It is 100% only if they miss nothing.
func detected(d spread.Detection) string {
	const nearlyAll = 0.999
	share := d.Share[len(d.Share)-1]
	if share < 1 {
		share = min(share, nearlyAll)
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// saturated is the share of the outbreaks above which one node makes a choice pointless.
const saturated = 0.9

// Finding names the busiest node, and says what the sentinels detect beside the busiest nodes.
func (r *WatchResult) Finding() string {
	busiest := slices.MaxFunc(r.Nodes, func(a, b watch.Node) int { return cmp.Compare(a.Volume(), b.Volume()) })
	lead := fmt.Sprintf("Node %q is the busiest", r.Log.Label(int(busiest.Number)))
	outbreaks := "the simulated outbreaks"
	if r.Focal != "" {
		lead, outbreaks = lead+" in "+r.Focal, outbreaks+" that touch the region"
	}
	switch {
	case !r.scored():
		return lead + ", and too few simulated outbreaks spread to choose sentinels."
	case r.Busiest.Share[0] >= saturated:
		return fmt.Sprintf("%s, and %s spread so widely that it alone detects %.0f%% of them; "+
			"a lower Transmission would tell the nodes apart.", lead, outbreaks, math.Floor(100*r.Busiest.Share[0]))
	}
	return fmt.Sprintf("%s, and watching %s (%s) detects %s of %s, against %s for as many of the busiest nodes.",
		lead, counted(len(r.Sentinels.Nodes), "sentinel"), someOf(r.SentinelNames()), detected(r.Sentinels), outbreaks,
		detected(r.Busiest))
}

// Card shows what the sentinels detect, and the first rows of the table.
func (r *WatchResult) Card() display.Figure {
	facts := []display.Fact{{Name: "Outbreaks", Value: fmt.Sprintf(
		"%s from random senders; each row transmits with chance %g",
		display.Format(r.Runs), cmp.Or(r.Options.Transmission, 1))}}
	if r.scored() {
		facts = append(facts,
			display.Fact{Name: "Scored on", Value: counted(r.Sentinels.Outbreaks, "outbreak") +
				" that left their seed, and were not used in the choice"},
			display.Fact{Name: "Infected by detection", Value: fmt.Sprintf(
				"a median of %s with the sentinels, and %s with the busiest nodes",
				display.Format(r.Sentinels.SizeWhenDetected), display.Format(r.Busiest.SizeWhenDetected))})
	}
	const leastRows = 15
	header, keys, row := r.columns()
	shown := min(max(leastRows, len(r.Sentinels.Nodes)), len(r.Nodes))
	table := display.Table(header, rowsOf(shown, row)).Keys(keys...).Title("The sentinels, and then the busiest nodes")
	return r.basis().card("Nodes to watch", facts, r.Detection(), table).Lead(r.Finding())
}

// Figures returns nothing: the card has all.
func (r *WatchResult) Figures() []display.Figure { return nil }

// Detection draws the share of the outbreaks that the first sentinels detect, and the
// share that as many of the busiest nodes do.
func (r *WatchResult) Detection() display.Figure {
	if !r.scored() {
		return display.Figure{}
	}
	x := rowsOf(len(r.Sentinels.Nodes)+1, func(k int) float64 { return float64(k) })
	return display.Plot(display.Axes{
		X: display.Axis{Label: "Nodes watched"}, Y: display.Axis{Label: "Outbreaks detected", Percent: true},
	},
		display.Line{Name: "Sentinels", X: x, Y: append([]float64{0}, r.Sentinels.Share...), Markers: true},
		display.Line{Name: "Busiest nodes", X: x, Y: append([]float64{0}, r.Busiest.Share...), Markers: true},
	).Title("Detection").Interactive()
}

// columns leaves out those about regions if the nodes have none.
func (r *WatchResult) columns() (header, keys []string, row func(k int) []any) {
	header = []string{
		"Node", "Sentinel", "Partners in", "Partners out", "Volume in", "Volume out", "Ingoing chain", "Outgoing chain",
		"π-mass", "Days active", "Region", "Regular outside partners", "Import pressure",
	}
	keys = []string{
		"node", "sentinel", "in_degree", "out_degree", "in_volume", "out_volume", "in_chain", "out_chain",
		"mass", "days_active", "region", "regular_outside_partners", "import_pressure",
	}
	count := len(keys)
	if r.Nodes[0].Region == "" {
		count = slices.Index(keys, "region")
	}
	return header[:count], keys[:count], func(k int) []any {
		var rank any
		if k < len(r.Sentinels.Nodes) {
			rank = k + 1
		}
		n := r.Nodes[k]
		return []any{
			r.Log.Label(int(n.Number)), rank, n.InDegree, n.OutDegree, n.InVolume, n.OutVolume, n.InChain, n.OutChain,
			display.Percent(n.Mass), n.DaysActive, n.Region, n.RegularPartners, n.ImportPressure,
		}[:count]
	}
}

// Table lists the nodes by name: the sentinels, and then the others by volume.
func (r *WatchResult) Table() display.Figure {
	header, keys, row := r.columns()
	return display.Table(header, rowsOf(len(r.Nodes), row)).Keys(keys...)
}

// JSON has the keys nodes, sentinels, busiest, runs and focal.
func (r *WatchResult) JSON() map[string]any {
	_, keys, row := r.columns()
	object := map[string]any{"nodes": records{keys, len(r.Nodes), row}, "runs": r.Runs, "focal": r.Focal}
	for key, d := range map[string]spread.Detection{"sentinels": r.Sentinels, "busiest": r.Busiest} {
		object[key] = map[string]any{
			"nodes": r.names(d.Nodes), "detected": d.Share, "outbreaks": d.Outbreaks,
			"size_when_detected": d.SizeWhenDetected,
		}
	}
	return r.basis().object(object)
}
