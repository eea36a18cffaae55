package tnkit

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/pod"
)

// Finding says which modes stand out from links that act independently.
func (r *PODResult) Finding() string {
	test, err := r.ShiftTest()
	if err != nil {
		return fmt.Sprintf("Mode 1 holds %s of the variation, and could not be tested: %v.", percent(r.Energy[0]), err)
	}
	first := fmt.Sprintf("is spread over %s and holds %s of the variation, against %s when each link is "+
		"shifted in time", spreadWords(r.Spread[0]), percent(r.Energy[0]), percent(test.Energy[0]))
	modes, subject := exceedingModes(test), "No mode stands"
	if len(modes) == 1 {
		subject = fmt.Sprintf("Mode %d stands", modes[0])
	} else if len(modes) > 1 {
		subject = fmt.Sprintf("Modes %s stand", numberRanges(modes))
	}
	if len(modes) > 0 && !test.Exceeds[0] {
		return "Mode 1 does not stand out from links that act independently: it " + first + ". " + subject + " out."
	}
	return subject + " out from links that act independently: mode 1 " + first + "."
}

func wholeLinks(spread float64) int { return int(math.Round(spread)) }

func spreadWords(spread float64) string {
	if wholeLinks(spread) == 1 {
		return "only one link"
	}
	return "about " + display.Format(wholeLinks(spread)) + " links"
}

// exceedingModes returns the numbers of the modes that exceed the shifted networks'.
func exceedingModes(test *pod.ShiftTest) (modes []int) {
	for k, exceeds := range test.Exceeds {
		if exceeds {
			modes = append(modes, k+1)
		}
	}
	return modes
}

// numberRanges writes ascending numbers as "1 to 4, 6 and 7".
func numberRanges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		run := 1
		for run < len(numbers) && numbers[run] == numbers[0]+run {
			run++
		}
		if run > 2 {
			parts, numbers = append(parts, fmt.Sprintf("%d to %d", numbers[0], numbers[run-1])), numbers[run:]
		} else {
			parts, numbers = append(parts, strconv.Itoa(numbers[0])), numbers[1:]
		}
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

// Card summarises the decomposition, with its orbit and its spectrum.
func (r *PODResult) Card() display.Figure {
	snapshots := snapshotsFact(r.Network.Axis(), r.Network.Len())
	if leftOut := r.Network.Len() - r.Decomposed; leftOut > 0 {
		snapshots.Value = fmt.Sprintf("%v; %s left out", snapshots.Value, display.Format(leftOut))
	}
	facts := []display.Fact{
		{Name: "Nodes", Value: r.Network.Nodes()},
		snapshots,
		{Name: "Distinct links", Value: len(r.Network.Links())},
		{Name: "Modes", Value: r.Rank()},
	}
	add := func(name string, value any) { facts = append(facts, display.Fact{Name: name, Value: value}) }
	add("Energy in mode 1", display.Percent(r.Energy[0]))
	if r.Rank() > 2 {
		add("Energy in modes 1 and 2", display.Percent(r.Energy[0]+r.Energy[1]))
	}
	if r.Rank() > 1 {
		add(fmt.Sprintf("Energy in %d modes", r.Rank()), display.Percent(floats.Sum(r.Energy)))
	}
	add("Links in each mode", r.spreadList())
	spectrum := r.Spectrum()
	if test, err := r.ShiftTest(); err == nil { // the finding reports an error
		above := "none"
		if modes := exceedingModes(test); len(modes) > 0 {
			above = numberRanges(modes)
		}
		add("Modes above shifted links", fmt.Sprintf("%s, of %d tested", above, len(test.Exceeds)))
		spectrum = r.ShiftedSpectrum()
	}
	return r.basis().card("Proper orthogonal decomposition", facts, r.Orbit(), spectrum).Lead(r.Finding())
}

func (r *PODResult) spreadList() string {
	var counts []string
	for _, spread := range r.Spread[:min(r.Rank(), pod.DefaultRank)] {
		counts = append(counts, display.Format(wholeLinks(spread)))
	}
	if r.Rank() > len(counts) {
		counts = append(counts, "…")
	}
	return strings.Join(counts, "; ")
}

// Figures returns the coordinates over time, the mean, and the first three modes.
func (r *PODResult) Figures() []display.Figure {
	figures := []display.Figure{display.Row(r.Timeline(), r.MeanNetwork())}
	if attributes := grouping(r.Network, nil); attributes != nil {
		figures = append(figures, r.GroupShares(attributes[0]))
	}
	for _, k := range leadingModes(r.Rank()) {
		figures = append(figures, r.Mode(k), r.StrongestLinks(k, listedLinks))
	}
	return figures
}

// Table lists the modes: their energy, the error and the compression of a
// reconstruction that stops at each, their spread, and the result of the shift test.
func (r *PODResult) Table() display.Figure {
	test, err := r.ShiftTest()
	if err != nil {
		test = new(pod.ShiftTest) // the finding reports the error
	}
	rows, sum := make([][]any, r.Rank()), 0.0
	for k, share := range r.Energy {
		cut, _ := r.Truncation(k + 1) // the rank is in range
		sum = math.Min(sum+share, 1)
		shifted, exceeds := math.NaN(), "not tested"
		if k < len(test.Exceeds) {
			shifted, exceeds = test.Energy[k], map[bool]string{true: "yes", false: "no"}[test.Exceeds[k]]
		}
		rows[k] = []any{
			k + 1, r.Eigenvalues[k], display.Percent(share), display.Percent(sum), display.Percent(cut.RelativeError),
			cut.Compression, wholeLinks(r.Spread[k]), display.Percent(shifted), exceeds,
		}
	}
	return display.Table([]string{
		"Mode", "Eigenvalue", "Energy", "Cumulative", "Error left", "Compression", "Links", "When shifted", "Exceeds",
	}, rows).Title("Modes")
}

// JSON returns the object that "tnkit pod --json" prints.
func (r *PODResult) JSON() map[string]any {
	keys := map[string]any{
		"eigenvalues": r.Eigenvalues, "energy": r.Energy, "coordinates": jsonRows{r.Coordinates},
		"total": r.Total,
		"rank":  r.Rank(), "nodes": r.Network.Nodes(), "snapshots": r.Network.Len(), "spread": r.Spread,
		"finding": r.Finding(), "shifted_energy": nil, "exceeds": nil,
	}
	if test, err := r.ShiftTest(); err == nil { // the finding reports an error
		keys["shifted_energy"], keys["exceeds"] = test.Energy, test.Exceeds
	}
	return r.basis().object(keys)
}
