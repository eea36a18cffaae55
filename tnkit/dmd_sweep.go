package tnkit

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// steadyShare is the share of a sweep's fits in which an eigenvalue must occur to stay put.
const steadyShare = 0.5

func (s *DMDSweepResult) basis() basis { return basis{s.Network.Provenance(), s.options, s.Cautions} }

// steady returns the number of modes that stay put. They are the first clusters.
func (s *DMDSweepResult) steady() (count int) {
	for count < len(s.Clusters) && s.Clusters[count].Share > steadyShare {
		count++
	}
	return count
}

// Finding says how many modes most fits share.
func (s *DMDSweepResult) Finding() string {
	return fmt.Sprintf("The sweep finds %s in over half of its %s.",
		counted(s.steady(), "mode"), counted(len(s.Fits), "fit"))
}

// Figures returns nothing, since the card holds all the views.
func (s *DMDSweepResult) Figures() []display.Figure { return nil }

// Card summarises the sweep, with its figures and the eigenvalues that most fits share.
func (s *DMDSweepResult) Card() display.Figure {
	stay := s.steady()
	facts := []display.Fact{
		{Name: "Fits", Value: len(s.Fits)},
		{Name: "Delays", Value: fmt.Sprintf("%d to %d", s.Fits[0].Delays, s.Fits[len(s.Fits)-1].Delays)},
		{Name: "Modes in over half of the fits", Value: stay},
	}
	const leastRows, mostRows = 5, 20
	table := s.table(min(max(stay, leastRows), mostRows))
	return s.basis().card("DMD over delays and ranks", facts, s.UnitCircle(), s.Plot(), table).Lead(s.Finding())
}

// UnitCircle draws the eigenvalues of all fits, and rings those that over half of them share.
func (s *DMDSweepResult) UnitCircle() display.Figure {
	sets := []display.Eigenvalues{{Name: "All fits"}, {Name: "In most", Reference: true}}
	for _, fit := range s.Fits {
		sets[0].Values = append(sets[0].Values, fit.Eigenvalues...)
	}
	for _, c := range s.Clusters {
		if c.Share > steadyShare {
			sets[1].Values = append(sets[1].Values, c.Eigenvalue, cmplx.Conj(c.Eigenvalue))
		}
	}
	if len(sets[1].Values) == 0 {
		sets = sets[:1]
	}
	return display.UnitCircle(sets...).Title("Eigenvalues").Interactive()
}

// Plot draws the periods of each fit in a row of their own, coloured by |λ|. A
// period that stays put makes a vertical line.
func (s *DMDSweepResult) Plot() display.Figure {
	unit, factor := s.unit()
	points, names := display.Points{Size: 6}, make([]string, len(s.Fits))
	for i, fit := range s.Fits {
		names[i] = fmt.Sprintf("%d, %d", fit.Delays, len(fit.Eigenvalues))
		for _, z := range fit.Eigenvalues {
			if steps := 2 * math.Pi / cmplx.Phase(z); steps > 0 && steps <= float64(s.Network.Len()) {
				points.X = append(points.X, steps*s.Network.Axis().Width()*factor)
				points.Y = append(points.Y, float64(i))
				points.Values = append(points.Values, cmplx.Abs(z))
			}
		}
	}
	const leastHeight, mostHeight, margin, rowHeight = 300, 900, 90, 17 // pixels
	height := min(max(leastHeight, margin+rowHeight*len(names)), mostHeight)
	return display.Plot(display.Axes{
		X:     display.Axis{Label: "Period (" + unit.Plural() + ")", Log: true},
		Y:     display.Axis{Label: "Delays, rank", Categories: names},
		Color: display.Axis{Label: "|λ|"},
	}, points).Title("Periods of each fit").Size(0, height).Interactive()
}

// unit returns the natural unit of the period that most fits share, and the factor that converts to it.
func (s *DMDSweepResult) unit() (temporal.Unit, float64) {
	for _, c := range s.Clusters {
		if !math.IsNaN(c.Period) {
			return s.Network.Axis().Natural(c.Period)
		}
	}
	return s.Network.Axis().Unit, 1
}

// JSON holds the groups of close eigenvalues as "sweep", with their periods in "unit".
func (s *DMDSweepResult) JSON() map[string]any {
	clusters := make([]map[string]any, len(s.Clusters))
	for k, c := range s.Clusters {
		clusters[k] = map[string]any{"eigenvalue": c.Eigenvalue, "period": c.Period, "share": c.Share,
			"spread": c.Spread}
	}
	return s.basis().object(map[string]any{"sweep": clusters, "unit": s.Network.Axis().Unit.Plural()})
}

// Table lists the groups of close eigenvalues, those that most fits share first.
func (s *DMDSweepResult) Table() display.Figure { return s.table(len(s.Clusters)) }

func (s *DMDSweepResult) table(most int) display.Figure {
	unit, factor := s.unit()
	var rows [][]any
	for _, c := range s.Clusters[:min(most, len(s.Clusters))] {
		rows = append(rows, []any{
			tidy(c.Eigenvalue), c.Period * factor, cmplx.Abs(c.Eigenvalue), display.Percent(c.Share),
			rounded(c.Spread, eigenNoise),
		})
	}
	header := []string{"Eigenvalue", "Period (" + unit.Plural() + ")", "|λ|", "Share of fits", "Spread"}
	return display.Table(header, rows).Title("Eigenvalues that most fits share")
}
