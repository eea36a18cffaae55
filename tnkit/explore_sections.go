package tnkit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/internal/text/natural"
	"github.com/tnkit/tnkit/tnkit/chains"
	"github.com/tnkit/tnkit/tnkit/events"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// explorer makes the sections of an [Exploration].
type explorer struct {
	// source is what was given, whole its holdings, and net those with a shorter provenance.
	source     Source
	whole, net *Network
}

// A plannedSection leaves the finding to its result, unless it has one of its own.
type plannedSection struct {
	key, heading string
	run          func() (Section, error)
}

// sectionOf returns the section that a call and a command give.
func sectionOf[R Result](call, command string, analyse func() (R, error)) (Section, error) {
	result, err := analyse()
	return Section{Call: call, Command: "tnkit " + command, Result: result}, err
}

// withDefaults returns the section of an analysis with no option set.
func withDefaults[O any, R Result](
	x explorer, call, command string, analyse func(Source, O) (R, error),
) func() (Section, error) {
	return func() (Section, error) {
		return sectionOf(call, command+" FILE", func() (R, error) { return analyse(x.net, *new(O)) })
	}
}

func (x explorer) plan() []plannedSection {
	var reach *chains.Result // counted for one section, and used in the next too
	countChains := func(net Source, opts ChainsOptions) (*ChainsResult, error) {
		result, err := Chains(net, opts)
		if err == nil {
			reach = result.Result
		}
		return result, err
	}
	watchNodes := func(net Source, opts WatchOptions) (*WatchResult, error) { return watchWith(net, reach, opts) }
	plan := []plannedSection{
		{"network", "What was loaded", x.loaded},
		{"bins", "Bin width", x.bins},
		{"activity", "Activity", x.activity},
		{"bursts", "Times between events",
			withDefaults(x, "tnkit.Bursts(net, tnkit.BurstsOptions{})", "bursts", Bursts)},
		{"rhythms", "Rhythms", x.rhythms},
		{"states", "States and changes", withDefaults(x, "tnkit.States(net, tnkit.StatesOptions{})", "states", States)},
		{"modes", "Main modes", x.modes},
		{"clusters", "Clusters", x.clusters},
		{"chains", "Contact chains",
			x.ifQuick(withDefaults(x, "tnkit.Chains(net, tnkit.ChainsOptions{})", "chains", countChains))},
		{"nodes", "Nodes that matter",
			x.ifQuick(withDefaults(x, "tnkit.Watch(net, tnkit.WatchOptions{})", "watch", watchNodes))},
	}
	if !hybrid.HasRegions(x.net.Network) {
		return plan
	}
	if !hybrid.Is(x.net.Network) {
		regions := x.ifQuick(withDefaults(x, "tnkit.Regions(net, tnkit.RegionsOptions{})", "regions", Regions))
		plan = append(plan, plannedSection{"regions", "Regions", regions})
	}
	return append(plan, plannedSection{"hybrid", "Hybrid view", x.hybrid})
}

// quickPaths bounds links times nodes, with which the cost of following all paths grows.
// It is four times that of a million shipments among 50,000 holdings, whose chains take
// from half a second to two.
const quickPaths = 2e11

// ifQuick leaves out a section that follows all paths, where that could take minutes.
func (x explorer) ifQuick(run func() (Section, error)) func() (Section, error) {
	return func() (Section, error) {
		if float64(x.net.census().edges)*float64(x.net.Nodes()) > quickPaths {
			return Section{}, errors.New("following all paths could take minutes here, so run this analysis on its own")
		}
		return run()
	}
}

func (x explorer) loaded() (Section, error) {
	net := *x.whole
	net.Network = net.WithProvenance(withoutBinChoice(net.Provenance()))
	return Section{Call: "display.Show(net)", Command: "tnkit info FILE", Result: receipt{&net}}, nil
}

// A receipt is a network whose card leaves the activity to the section about that.
type receipt struct{ *Network }

func (r receipt) Card() display.Figure { return r.card() }

// A remark is a section with a sentence, perhaps a figure, and no analysis behind it.
type remark struct {
	finding string
	figure  display.Figure
	keys    map[string]any
}

func (r remark) Finding() string           { return r.finding }
func (r remark) Card() display.Figure      { return r.figure }
func (r remark) Figures() []display.Figure { return nil }
func (r remark) Table() display.Figure     { return display.Figure{} }
func (r remark) JSON() map[string]any      { return basis{}.object(r.keys) }

// medianLinks returns the median number of links in the snapshots that have any.
func (c census) medianLinks() int {
	busy := slices.DeleteFunc(slices.Sorted(slices.Values(c.counts)), func(count int) bool { return count == 0 })
	if len(busy) == 0 {
		return 0
	}
	return busy[len(busy)/2]
}

// fewLinks is the median below which a snapshot is too sparse to have a shape of its own.
const fewLinks = 5

func (x explorer) bins() (Section, error) {
	axis, usual := x.net.Axis(), x.net.census().medianLinks()
	text := fmt.Sprintf("The bin width is %s.", axis.Format(axis.Width()))
	if report := x.whole.Report; report != nil {
		text += " " + cmp.Or(report.BinReason, "It was asked for.")
	}
	text += " A snapshot that is not empty then usually has " + counted(usual, "link")
	if usual < fewLinks {
		text += ", so wider bins would show more of the structure"
	}
	keys := map[string]any{"step": axis.Width(), "unit": axis.Unit.Plural()}
	result := remark{finding: text + ".", keys: keys}
	return Section{Call: "display.Show(net)", Command: "tnkit info FILE", Result: result}, nil
}

func (x explorer) activity() (Section, error) {
	c := x.net.census()
	peak := largest(c.counts)
	text := fmt.Sprintf("The busiest snapshot, at %s, has %s against a usual %s",
		x.net.moment(peak), counted(c.counts[peak], "link"), display.Format(c.medianLinks()))
	if c.counts[peak] == slices.Min(c.counts) {
		text = "Every snapshot has " + counted(c.counts[peak], "link")
	}
	if c.empty > 0 {
		text += fmt.Sprintf(", and there is no link in %s of the %s",
			display.Format(c.empty), counted(len(c.counts), "snapshot"))
	}
	keys := map[string]any{"edges_per_snapshot": c.counts, "busiest": peak}
	figure := x.net.overview()
	if similarity := x.net.Similarity(SimilarityOptions{SkipEmpty: true}); similarity.Err() == nil {
		figure = display.Row(figure, similarity.Title("Similarity of the snapshots"))
	}
	call := "display.Row(net.Activity(), net.Similarity(tnkit.SimilarityOptions{SkipEmpty: true}))"
	return Section{Call: call, Result: remark{text + ".", figure, keys}}, nil
}

// moment writes the start of a snapshot, with its unit if it is no date.
func (n *Network) moment(t int) string {
	if axis := n.Axis(); !axis.Dated() {
		return "time " + axis.Format(axis.Value(t))
	}
	return n.Axis().Label(t)
}

// A cycle is one that the calendar imposes, with the bins in which it is looked for.
type cycle struct {
	bin   string
	unit  temporal.Unit // the bin's width
	count int           // of bins in the cycle
	// widest is the most units that a network's own bins may have to show the cycle well.
	widest float64
}

var calendarCycles = []cycle{{"1h", temporal.Hour, 24, 4}, {"1d", temporal.Day, 7, 1}}

// mostCycleBins is the longest record that is binned again: eleven years by the hour.
const mostCycleBins = 100_000

// rhythms uses hourly or daily bins where the network's own would hide the day or the week.
func (x explorer) rhythms() (Section, error) {
	axis := x.net.Axis()
	for _, c := range calendarCycles {
		width := axis.Width() * axis.Unit.Seconds() / c.unit.Seconds()
		if width <= c.widest || width*float64(x.net.Len()) > mostCycleBins {
			continue
		}
		if log, err := x.net.Events(); err == nil && c.resolvedBy(log) {
			call := fmt.Sprintf("tnkit.Rhythms(tnkit.Must(tnkit.FromEvents(tnkit.Must(net.Events()), %q)), "+
				"tnkit.RhythmOptions{})", c.bin)
			return sectionOf(call, "rhythms FILE --bin "+c.bin, func() (*RhythmResult, error) {
				finer, err := FromEvents(log, c.bin)
				if err != nil {
					return nil, err
				}
				return Rhythms(finer, RhythmOptions{})
			})
		}
	}
	return withDefaults(x, "tnkit.Rhythms(net, tnkit.RhythmOptions{})", "rhythms", Rhythms)()
}

// resolvedBy reports whether a log's times are finer than the cycle: some rows start in
// neighbouring bins, and in more than two parts of the cycle. Mere dates take two hours of
// the day at most, even where a time zone with summer time has shifted them.
func (c cycle) resolvedBy(log *events.Log) bool {
	parts, neighbours, previous := map[int]bool{}, false, 0
	for i := range log.Len() {
		bin := int(log.Clock().In(log.At(i).Start-log.At(0).Start, c.unit))
		parts[bin%c.count], neighbours, previous = true, neighbours || bin == previous+1, bin
		if neighbours && len(parts) > 2 {
			return true
		}
	}
	return false
}

// clusters leaves out the vertices' signs, and counts each link as 1 where some weights are negative.
func (x explorer) clusters() (Section, error) {
	net, name, flags := x.net, "net", "--groups-only"
	for _, weight := range x.net.Aggregate().Edges() {
		if weight < 0 {
			net, name, flags = x.net.Binary(), "net.Binary()", flags+" --binary"
			break
		}
	}
	return sectionOf("tnkit.Cluster("+name+", tnkit.ClusterOptions{GroupsOnly: true})", "cluster FILE "+flags,
		func() (*ClusterResult, error) { return Cluster(net, ClusterOptions{GroupsOnly: true}) })
}

// modes takes the square root of the weights where a few heavy links make up a leading mode.
func (x explorer) modes() (Section, error) {
	section, err := withDefaults(x, "tnkit.POD(net, tnkit.PODOptions{})", "pod", POD)()
	if err != nil || !section.Result.(*PODResult).Doubted("few_links") {
		return section, err
	}
	return sectionOf("tnkit.POD(net.Sqrt(), tnkit.PODOptions{})", "pod FILE --sqrt", func() (*PODResult, error) {
		return POD(x.net.Sqrt(), PODOptions{})
	})
}

// hybrid keeps the focal region of a hybrid network. Otherwise it takes the region with
// most links among its own holdings, where the farms have most to show.
func (x explorer) hybrid() (Section, error) {
	opts, why := HybridOptions{Focal: hybrid.Focal(x.source.Temporal())}, ""
	regions := geography{net: x.net}.regions()
	if opts.Focal == "" {
		within := map[string]int{}
		for _, link := range x.net.Links() {
			if link.From != link.To && regions[link.From] == regions[link.To] && regions[link.From] != noRegion {
				within[regions[link.From]]++
			}
		}
		opts.Focal = slices.MaxFunc(natural.Distinct(regions),
			func(a, b string) int { return cmp.Compare(within[a], within[b]) })
		why = fmt.Sprintf(" The focal region, %q, is the one with most links among its own holdings.", opts.Focal)
	}
	call := fmt.Sprintf("tnkit.Hybrid(net, tnkit.HybridOptions{Focal: %q})", opts.Focal)
	if slices.Contains(regions, noRegion) {
		opts.Unknown = noRegion
		call = fmt.Sprintf("tnkit.Hybrid(net, tnkit.HybridOptions{Focal: %q, Unknown: %q})", opts.Focal, noRegion)
	}
	section, err := sectionOf(call, "hybrid FILE --focal REGION",
		func() (*HybridResult, error) { return Hybrid(x.net, opts) })
	if err == nil {
		section.Finding = section.Result.Finding() + why
	}
	return section, err
}
