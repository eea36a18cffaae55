package tnkit

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/dmd"
)

// Finding says which rhythms the network has, and what the modes make of it.
func (r *DMDResult) Finding() string {
	opening := strings.TrimSuffix(rhythmFinding(r.RhythmTest), ".")
	if r.Rank() == 0 {
		return opening + "; DMD keeps no mode."
	}
	explained := "under 1%"
	if share := 1 - r.RelativeError*r.RelativeError; share >= 0.01 {
		explained = fmt.Sprintf("%.0f%%", 100*share)
	}
	modes, of := fmt.Sprintf("DMD's %d modes reproduce", len(r.Modes)), "the variation"
	if len(r.Modes) == 1 {
		modes = "DMD's one mode reproduces"
	}
	if r.Options.Centering == dmd.None {
		of = "the energy, the mean's included"
	}
	return fmt.Sprintf("%s; %s %s of %s.", opening, modes, explained, of)
}

// Card summarises the decomposition, with its eigenvalues, the scores of its
// forecast if snapshots were held out, and its first modes.
func (r *DMDResult) Card() display.Figure {
	const mostModes, exactFit = 8, 1e-6
	method := string(r.Options.Centering)
	if r.Options.TotalLeastSquares {
		method += ", by total least squares"
	}
	facts := []display.Fact{
		{Name: "Nodes", Value: r.Network.Nodes()},
		snapshotsFact(r.Network.Axis(), r.Len()),
		{Name: "Delays", Value: r.Options.Delays},
		{Name: "Centering", Value: method},
		{Name: "Rank", Value: fmt.Sprintf("%d (%s)", r.Rank(), r.RankRule)},
		{Name: "Energy kept", Value: display.Percent(r.Energy)},
		{Name: "Reconstruction error", Value: display.Percent(rounded(r.RelativeError, exactFit))},
		{Name: "Periods found", Value: periodNames(r.Network.Axis(), r.RhythmTest.Rhythms)},
	}
	var figures []display.Figure
	if r.Rank() > 0 {
		facts = append(facts, display.Fact{Name: "Stability", Value: r.stability()})
		table := r.modeTable(min(mostModes, len(r.Modes)))
		if len(r.Modes) > mostModes {
			table = table.Title(fmt.Sprintf("First %d of %d modes", mostModes, len(r.Modes)))
		}
		figures = append(figures, r.UnitCircle().Interactive(), table)
	}
	if r.HoldOut != nil {
		facts = append(facts, display.Fact{Name: "Forecast", Value: r.HoldOut.Verdict()})
		figures = append(figures, r.ForecastErrors(), r.ForecastScore())
	}
	return r.basis().card("Dynamic mode decomposition", facts, figures...).Lead(r.Finding())
}

// Figures returns the forecast of any snapshots held out, and the first modes with their strongest links.
func (r *DMDResult) Figures() (figures []display.Figure) {
	const mostModes, mostLinks = 3, 10
	if r.HoldOut != nil {
		figures = append(figures, r.ForecastPlot())
	}
	for k := 1; k <= min(mostModes, len(r.Modes)); k++ {
		figures = append(figures, r.Mode(k), r.StrongestLinks(k, mostLinks))
	}
	return figures
}

// eigenNoise is the size below which a part of an eigenvalue, or what follows from it, is a rounding error.
const eigenNoise = 1e-12

// rounded returns 0 for a rounding error.
func rounded(x, noise float64) float64 {
	if math.Abs(x) < noise {
		return 0
	}
	return x
}

func (r *DMDResult) stability() string {
	count := map[dmd.Stability]int{}
	for _, mode := range r.Modes {
		count[mode.Stability]++
	}
	var texts []string
	for _, verdict := range []dmd.Stability{dmd.Growing, dmd.Steady, dmd.Decaying, dmd.Unconfirmed} {
		if count[verdict] > 0 {
			texts = append(texts, fmt.Sprintf("%d %s", count[verdict], verdict))
		}
	}
	text := fmt.Sprintf("%s (tolerance %.2g)", strings.Join(texts, ", "), r.Options.Tolerance)
	if count[dmd.Unconfirmed] > 0 {
		text += "; an unconfirmed mode's size in the data does not follow its eigenvalue"
	}
	return text
}

// Table lists the modes, a conjugate pair in one row. See [dmd.Mode] for its columns.
func (r *DMDResult) Table() display.Figure { return r.modeTable(len(r.Modes)) }

func (r *DMDResult) modeTable(count int) display.Figure {
	axis := r.Network.Axis()
	typical := axis.Width()
	if len(r.Modes) > 0 && r.Modes[0].Rhythm {
		typical = r.Modes[0].Period
	}
	unit, factor := axis.Natural(typical)
	units := unit.Plural()
	header := []string{
		"Mode", "Eigenvalue", "Period (" + units + ")", "Rhythm", "Half-life (" + units + ")",
		"Growth per " + strings.TrimSuffix(units, "s"), "Stability", "Amplitude", "Energy", "Residual",
	}
	var rows [][]any
	for k, m := range r.Modes[:count] {
		var isRhythm any = m.Rhythm
		if m.Harmonic > 1 {
			isRhythm = "harmonic"
		}
		rows = append(rows, []any{
			k + 1, tidy(m.Eigenvalue), m.Period * factor, isRhythm, m.HalfLife * factor,
			rounded(m.Growth, eigenNoise/axis.Width()) / factor, string(m.Stability), m.Amplitude,
			display.Percent(m.Energy), rounded(m.Residual, eigenNoise),
		})
	}
	return display.Table(header, rows).Title("Modes")
}

func tidy(z complex128) complex128 {
	return complex(rounded(real(z), eigenNoise), rounded(imag(z), eigenNoise))
}

// UnitCircle draws the eigenvalues in the complex plane. Those outside the circle
// have a marker of their own, and so have rhythms, which are labelled with their
// period. A reference spectrum, such as that of a known operator, is drawn as rings
// in place of those labels. Call Interactive on the figure for hover and zoom.
func (r *DMDResult) UnitCircle(reference ...complex128) display.Figure {
	rhythms, harmonics := display.Eigenvalues{Name: "Rhythm"}, display.Eigenvalues{Name: "Harmonic"}
	others, outside := display.Eigenvalues{Name: "Other"}, display.Eigenvalues{Name: "Outside"}
	for _, mode := range r.Modes {
		set, label := &others, ""
		switch {
		case !mode.Rhythm || len(reference) > 0:
		case mode.Harmonic == 1:
			set, label = &rhythms, periodName(r.Network.Axis(), r.Rhythms()[mode.Of-1])
		default:
			set = &harmonics
		}
		if mode.Stability != dmd.Steady && mode.Growth > 0 {
			set = &outside
		}
		set.Values, set.Labels = append(set.Values, mode.Eigenvalue), append(set.Labels, label)
		if imag(mode.Eigenvalue) != 0 {
			set.Values, set.Labels = append(set.Values, cmplx.Conj(mode.Eigenvalue)), append(set.Labels, "")
		}
	}
	if len(rhythms.Values)+len(harmonics.Values) == 0 {
		others.Name = "On or inside"
	}
	rings := display.Eigenvalues{Name: "Reference", Values: reference, Reference: true}
	sets := []display.Eigenvalues{rhythms, harmonics, others, outside, rings}
	sets = slices.DeleteFunc(sets, func(s display.Eigenvalues) bool { return len(s.Values) == 0 })
	return display.UnitCircle(sets...).Title("Eigenvalues")
}

// Mode draws mode k as two adjacency matrices: how strongly each link takes
// part, and its phase. A link of greater phase peaks earlier. A real mode is one
// matrix of signed weights. Nodes are sorted as in [Network.Heatmap].
func (r *DMDResult) Mode(k int, groupBy ...string) display.Figure {
	magnitude, phase, err := r.ModePolar(k)
	if err != nil {
		return display.Failure(err)
	}
	mode, title := r.Modes[k-1], fmt.Sprintf("Mode %d", k)
	if imag(mode.Eigenvalue) == 0 {
		signed, _, _ := r.ModeMatrix(k) // the mode exists
		opts := display.HeatmapOptions{Color: display.Axis{Label: "Weight in the mode"}, Palette: display.Diverging}
		title = fmt.Sprintf("%s (λ = %s)", title, display.Format(real(mode.Eigenvalue)))
		return snapshotHeatmap(signed, opts, groupBy).Title(title)
	}
	sizes := display.HeatmapOptions{Color: display.Axis{Label: "Magnitude"}}
	angles := display.HeatmapOptions{Color: display.Axis{Label: "Phase (radians)"}, Palette: display.Cyclic}
	title += ", of period " + r.Network.Axis().Format(mode.Period)
	if !mode.Rhythm {
		title += " (no rhythm of the data)"
	}
	return display.Row(
		snapshotHeatmap(magnitude, sizes, groupBy).Title("Magnitude"),
		snapshotHeatmap(phase, angles, groupBy).Title("Phase"),
	).Title(title)
}

// StrongestLinks lists by name the count links of greatest magnitude in mode k,
// with the share of the mode's squared norm that each holds.
func (r *DMDResult) StrongestLinks(k, count int) display.Figure {
	magnitude, _, err := r.ModePolar(k)
	if err != nil {
		return display.Failure(err)
	}
	return strongestLinks(magnitude, count, "Magnitude").Title(fmt.Sprintf("Strongest links of mode %d", k))
}
