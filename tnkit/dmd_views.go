package tnkit

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/dmd"
)

// Card summarises the decomposition, with its eigenvalues, the errors of its
// forecast if snapshots were held out, and its first modes.
func (r *DMDResult) Card() display.Figure {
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
		{Name: "Reconstruction error", Value: display.Percent(rounded(r.RelativeError, 1e-6))},
		{Name: "Periods found", Value: r.periods()},
	}
	var figures []display.Figure
	if r.Rank() > 0 {
		facts = append(facts, display.Fact{Name: "Stability", Value: r.stability()})
		figures = append(figures, r.UnitCircle().Interactive())
	}
	if s := r.HoldOut; s != nil {
		facts = append(facts, display.Fact{Name: "Forecast error", Value: fmt.Sprintf("%s on %d snapshots held out (last snapshot: %s, mean: %s)",
			display.Format(s.Model.RMS), r.Options.HoldOut, display.Format(s.Last.RMS), display.Format(s.Mean.RMS))})
		figures = append(figures, r.ForecastErrors())
	}
	const most = 8
	if r.Rank() > 0 {
		table := r.modeTable(min(most, len(r.Modes)))
		if len(r.Modes) > most {
			table = table.Title(fmt.Sprintf("First %d of %d modes", most, len(r.Modes)))
		}
		figures = append(figures, table)
	}
	return display.Card("Dynamic mode decomposition", facts, r.Doubts, figures...)
}

// rounded returns 0 for a rounding error.
func rounded(x, noise float64) float64 {
	if math.Abs(x) < noise {
		return 0
	}
	return x
}

func (r *DMDResult) periods() string {
	const most = 5
	var texts []string
	periods := r.Rhythms()
	for _, period := range periods[:min(most, len(periods))] {
		texts = append(texts, r.Network.Axis().Unit.Format(period))
	}
	if len(periods) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(periods)-most))
	}
	return cmp.Or(strings.Join(texts, ", "), "none")
}

func (r *DMDResult) stability() string {
	count := map[dmd.Stability]int{}
	for _, mode := range r.Modes {
		count[mode.Stability]++
	}
	var texts []string
	for _, verdict := range []dmd.Stability{dmd.Growing, dmd.Steady, dmd.Decaying} {
		if count[verdict] > 0 {
			texts = append(texts, fmt.Sprintf("%d %s", count[verdict], verdict))
		}
	}
	return fmt.Sprintf("%s (tolerance %.2g)", strings.Join(texts, ", "), r.Options.Tolerance)
}

// Table lists the modes, a conjugate pair in one row. See [dmd.Mode] for its columns.
func (r *DMDResult) Table() display.Figure { return r.modeTable(len(r.Modes)) }

func (r *DMDResult) modeTable(count int) display.Figure {
	axis := r.Network.Axis()
	units := axis.Unit.Plural()
	header := []string{"Mode", "Eigenvalue", "Period (" + units + ")", "Rhythm", "Half-life (" + units + ")",
		"Growth per " + strings.TrimSuffix(units, "s"), "Stability", "Amplitude", "Energy", "Residual"}
	var rows [][]any
	for k, m := range r.Modes[:count] {
		rows = append(rows, []any{k + 1, tidy(m.Eigenvalue), m.Period, m.Rhythm, m.HalfLife, rounded(m.Growth, 1e-12/axis.Width()),
			string(m.Stability), m.Amplitude, display.Percent(m.Energy), rounded(m.Residual, 1e-12)})
	}
	return display.Table(header, rows).Title("Modes")
}

func tidy(z complex128) complex128 { return complex(rounded(real(z), 1e-13), rounded(imag(z), 1e-13)) }

// UnitCircle draws the eigenvalues in the complex plane. Those that grow have a
// marker of their own, and so have rhythms, which are labelled with their period.
// A reference spectrum, such as that of a known operator, is drawn as rings in
// place of those labels. Call Interactive on the figure for hover and zoom.
func (r *DMDResult) UnitCircle(reference ...complex128) display.Figure {
	rhythms, others, growing := display.Eigenvalues{Name: "Rhythm"}, display.Eigenvalues{Name: "Other"}, display.Eigenvalues{Name: "Growing"}
	for _, mode := range r.Modes {
		set, label := &others, ""
		if mode.Rhythm && len(reference) == 0 {
			set, label = &rhythms, r.Network.Axis().Unit.Format(mode.Period)
		}
		if mode.Stability == dmd.Growing {
			set = &growing
		}
		set.Values, set.Labels = append(set.Values, mode.Eigenvalue), append(set.Labels, label)
		if imag(mode.Eigenvalue) != 0 {
			set.Values, set.Labels = append(set.Values, cmplx.Conj(mode.Eigenvalue)), append(set.Labels, "")
		}
	}
	if len(rhythms.Values) == 0 {
		others.Name = "Steady or decaying"
	}
	sets := []display.Eigenvalues{rhythms, others, growing, {Name: "Reference", Values: reference, Reference: true}}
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
		return snapshotHeatmap(signed, opts, groupBy).Title(fmt.Sprintf("%s (λ = %s)", title, display.Format(real(mode.Eigenvalue))))
	}
	return display.Row(
		snapshotHeatmap(magnitude, display.HeatmapOptions{Color: display.Axis{Label: "Magnitude"}}, groupBy).Title("Magnitude"),
		snapshotHeatmap(phase, display.HeatmapOptions{Color: display.Axis{Label: "Phase (radians)"}, Palette: display.Cyclic}, groupBy).Title("Phase"),
	).Title(fmt.Sprintf("%s, of period %s", title, r.Network.Axis().Unit.Format(mode.Period)))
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
