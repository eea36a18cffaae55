package tnkit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/hybrid"
	"github.com/tnkit/tnkit/tnkit/temporal"
	"github.com/tnkit/tnkit/tnkit/turnover"
)

// Card summarises the network, with its map and the volumes of its blocks.
func (h *HybridNetwork) Card() display.Figure {
	c := h.clock()
	return basis{provenance: h.Provenance()}.card("Hybrid network", h.facts(), h.above(c, h.volume(c).figure(unmarked)))
}

// Card summarises the turnover, with its charts.
func (r *TurnoverResult) Card() display.Figure {
	c := r.clock()
	charts := figures(append([]timeChart{r.tea(c), r.tna(c)}, r.blockCharts(c)...), unmarked)
	return r.basis.card("Turnover", r.facts(), panels(2, slices.Insert(charts, 1, r.TET())...)).Lead(r.Finding())
}

// Card summarises the walk, with its mass over time.
func (r *WalkResult) Card() display.Figure {
	return r.basis.card("Random walk", r.facts(), r.Mass()).Lead(r.Finding())
}

// Card summarises the spectra, with their heatmap and their zeros.
func (r *MagneticResult) Card() display.Figure {
	return r.basis.card("Magnetic Laplacian", r.facts(), r.Heatmap(), r.ZeroCounts()).Lead(r.Finding())
}

// Card summarises the network and its statistics, with the dashboard.
func (r *HybridResult) Card() display.Figure {
	facts := []display.Fact{snapshotsFact(r.Turnover.Axis, len(r.Walk.Size))}
	if r.Network != nil {
		facts = r.Network.facts()
	}
	facts = slices.Concat(facts, r.Turnover.facts(), r.Walk.facts(), r.Magnetic.facts())
	return r.basis.card(r.title(), facts, r.dashboard()).Lead(r.Finding())
}

func (r *HybridResult) title() string {
	if r.Network == nil {
		return "Turnover, walk and spectrum"
	}
	return "Hybrid network around " + r.Network.focalName()
}

// Finding says what share of the trade the farms have, and how lasting it is.
func (r *HybridResult) Finding() string {
	mass := definedMean(r.Walk.Farm)
	if math.IsNaN(mass) {
		return r.Turnover.Finding()
	}
	text := fmt.Sprintf("On average the farms of %s hold %s of a random walk's mass and %s of the weight that it "+
		"follows", r.Network.focalName(), percent(mass), percent(definedMean(r.Walk.FarmShare)))
	if r.Turnover.linked() > 1 {
		text += ", and " + r.Turnover.persistence()
	}
	return text + "."
}

// Finding says what share of the links persist.
func (r *TurnoverResult) Finding() string {
	switch linked := r.linked(); {
	case linked == 0 && r.Blocks != nil:
		return "After contraction no snapshot has a link between two nodes."
	case linked == 0:
		return "No snapshot has a link between two nodes."
	case linked == 1:
		return "Only one snapshot has links, so none can persist."
	}
	return "On average " + r.persistence() + "."
}

// linked returns the number of snapshots that have links.
func (r *TurnoverResult) linked() (count int) {
	for _, links := range r.Edges.Total {
		count += min(links, 1)
	}
	return count
}

// persistence is the clause on how many links persist. In a short record it says
// that the first snapshot, where nothing can persist, is part of the mean.
func (r *TurnoverResult) persistence() string {
	const shortRecord = 20 // below this, the first snapshot lowers the mean by over 5%
	if linked := r.linked(); linked < shortRecord {
		return fmt.Sprintf("%s (the first of the %d snapshots with links counts as all new)",
			r.persistingShares(), linked)
	}
	return r.persistingShares()
}

// persistingShares compares the first and the last block that have links, which are
// usually the links between farms and those between regions. Without blocks it
// gives the persistence and the novelty of all links.
func (r *TurnoverResult) persistingShares() string {
	var shares []string
	for b, part := range r.Blocks {
		if part.Total > 0 {
			shares = append(shares, fmt.Sprintf("%s of the links from %v", percent(part.Persistence), hybrid.Block(b)))
		}
	}
	switch len(shares) {
	case 0:
		return fmt.Sprintf("%s of a snapshot's links persist from the one before, and %s are new",
			percent(r.Edges.Persistence), percent(r.Edges.Novelty))
	case 1:
		return shares[0] + " persist from the snapshot before"
	}
	return shares[0] + " persist from the snapshot before, against " + shares[len(shares)-1]
}

// Finding compares the mass on the farms with their share of the weight.
func (r *WalkResult) Finding() string {
	if mass := definedMean(r.Farm); !math.IsNaN(mass) {
		return fmt.Sprintf("On average the walk spends %s of its time on the farms, which have %s of the weight.",
			percent(mass), percent(definedMean(r.FarmShare)))
	}
	return fmt.Sprintf("The walk is defined in %d of %d snapshots.", r.defined(), len(r.Size))
}

// Finding gives the number of zeros and the smallest eigenvalue above them.
func (r *MagneticResult) Finding() string {
	zeros, smallest := r.means()
	if math.IsNaN(zeros) {
		return "No snapshot has a link between two nodes."
	}
	text := "The mean number of pieces without circulation in a snapshot with links is " + display.Format(zeros)
	if !math.IsNaN(smallest) {
		text += ", and the smallest eigenvalue above 0 averages " + display.Format(smallest)
	}
	return text + "."
}

func snapshotsFact(axis temporal.Axis, snapshots int) display.Fact {
	first, last := strings.ToLower(snapshotName(axis, 0)), strings.ToLower(snapshotName(axis, snapshots-1))
	value := fmt.Sprintf("%s, from %s to %s", display.Format(snapshots), first, last)
	return display.Fact{Name: "Snapshots", Value: value}
}

// focalName returns the focal region with its name, where a map gives one.
func (h *HybridNetwork) focalName() string {
	if atlas := (geography{h.Contracted(), h.boundaries}).atlas(); atlas != nil {
		if k, found := atlas.Find(h.Focal); found {
			return regionName(atlas.Regions[k])
		}
	}
	return h.Focal
}

// facts describe the contraction, on the network's card and on that of [Hybrid].
func (h *HybridNetwork) facts() []display.Fact {
	farms := 0
	for _, farm := range h.Farm {
		if farm {
			farms++
		}
	}
	facts := []display.Fact{
		{Name: "Focal region", Value: h.focalName()},
		{Name: "Farms", Value: farms},
		{Name: "Other regions", Value: h.Nodes() - farms},
		snapshotsFact(h.Axis(), h.Len()),
	}
	for b, volume := range h.Volumes {
		facts = append(facts, display.Fact{Name: "Weight, " + hybrid.Block(b).String(), Value: floats.Sum(volume)})
	}
	return append(facts, h.costFacts()...)
}

func (r *TurnoverResult) facts() (facts []display.Fact) {
	add := func(name string, novelty, persistence float64) {
		if !math.IsNaN(novelty) {
			value := fmt.Sprintf("novelty %s, persistence %s", percent(novelty), percent(persistence))
			facts = append(facts, display.Fact{Name: name, Value: value})
		}
	}
	addPart := func(name string, part *turnover.Part) {
		if part != nil {
			add(name, part.Novelty, part.Persistence)
		}
	}
	for b, part := range r.Blocks {
		addPart("Links, "+hybrid.Block(b).String(), part)
	}
	add("All links (TEA)", r.Edges.Novelty, r.Edges.Persistence)
	addPart("Links before contraction", r.Holdings)
	addPart("Active farms", r.Farms)
	add("All active nodes (TNA)", r.Nodes.Novelty, r.Nodes.Persistence)
	return facts
}

// defined returns the number of snapshots in which the walk is defined.
func (r *WalkResult) defined() (count int) {
	for _, size := range r.Size {
		count += min(size, 1)
	}
	return count
}

func (r *WalkResult) facts() []display.Fact {
	facts := []display.Fact{{Name: "Walk", Value: fmt.Sprintf("%s, defined in %s of %s snapshots",
		r.name(), display.Format(r.defined()), display.Format(len(r.Size)))}}
	if r.hasFarms {
		facts = append(facts,
			display.Fact{Name: "Mean mass on farms", Value: definedMean(r.Farm)},
			display.Fact{Name: "Farms' mean share of the weight", Value: definedMean(r.FarmShare)})
	}
	if r.leaks() {
		facts = append(facts, display.Fact{Name: "Mean leak per step", Value: definedMean(r.Leak)})
	}
	return facts
}

func (r *MagneticResult) facts() []display.Fact {
	kept := "eigenvalues above 0"
	if r.KeepZeros {
		kept = "eigenvalues"
	}
	zeros, smallest := r.means()
	return []display.Fact{
		{Name: "Magnetic spectrum", Value: fmt.Sprintf("up to %s %s a snapshot, at q = %s",
			display.Format(r.K), kept, display.Format(r.Charge))},
		{Name: "Mean number of zeros", Value: zeros},
		{Name: "Mean smallest eigenvalue above 0", Value: smallest},
	}
}

// means returns the mean number of zeros of the snapshots that have a spectrum,
// and the mean of the smallest eigenvalue above 0 where that was kept.
func (r *MagneticResult) means() (zeros, smallest float64) {
	var spectra, found float64
	for t, values := range r.Values {
		if r.Nodes[t] == 0 {
			continue
		}
		spectra++
		zeros += float64(r.Zeros[t])
		if r.KeepZeros {
			values = values[min(r.Zeros[t], len(values)):]
		}
		if len(values) > 0 {
			found++
			smallest += values[0]
		}
	}
	return zeros / spectra, smallest / found
}

// definedMean returns the mean of the values that are not NaN.
func definedMean(values []float64) float64 {
	var sum, count float64
	for _, v := range values {
		if !math.IsNaN(v) {
			sum += v
			count++
		}
	}
	return sum / count
}
