package tnkit

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/tnkit/tnkit/display"
)

// steadyShare is the share of a sweep's fits in which an eigenvalue must occur to stay put.
const steadyShare = 0.5

// Card summarises the sweep, with its figures and the eigenvalues that most fits share.
func (s *DMDSweepResult) Card() display.Figure {
	stay := 0
	for stay < len(s.Clusters) && s.Clusters[stay].Share > steadyShare {
		stay++
	}
	facts := []display.Fact{
		{Name: "Fits", Value: len(s.Fits)},
		{Name: "Delays", Value: fmt.Sprintf("%d to %d", s.Fits[0].Delays, s.Fits[len(s.Fits)-1].Delays)},
		{Name: "Modes in over half of the fits", Value: stay},
	}
	return display.Card("DMD over delays and ranks", facts, nil, s.UnitCircle(), s.Plot(), s.table(min(max(stay, 5), 20)))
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
	axis := s.Network.Axis()
	points, names := display.Points{Size: 6}, make([]string, len(s.Fits))
	for i, fit := range s.Fits {
		names[i] = fmt.Sprintf("%d, %d", fit.Delays, len(fit.Eigenvalues))
		for _, z := range fit.Eigenvalues {
			if steps := 2 * math.Pi / cmplx.Phase(z); steps > 0 && steps <= float64(s.Network.Len()) {
				points.X, points.Y = append(points.X, steps*axis.Width()), append(points.Y, float64(i))
				points.Values = append(points.Values, cmplx.Abs(z))
			}
		}
	}
	return display.Plot(display.Axes{
		X:     display.Axis{Label: "Period (" + axis.Unit.Plural() + ")", Log: true},
		Y:     display.Axis{Label: "Delays, rank", Categories: names},
		Color: display.Axis{Label: "|λ|"},
	}, points).Title("Periods of each fit").Size(0, min(max(300, 90+17*len(names)), 900)).Interactive()
}

// Table lists the groups of close eigenvalues, those that most fits share first.
func (s *DMDSweepResult) Table() display.Figure { return s.table(len(s.Clusters)) }

func (s *DMDSweepResult) table(most int) display.Figure {
	var rows [][]any
	for _, c := range s.Clusters[:min(most, len(s.Clusters))] {
		rows = append(rows, []any{tidy(c.Eigenvalue), c.Period, cmplx.Abs(c.Eigenvalue), display.Percent(c.Share), rounded(c.Spread, 1e-12)})
	}
	header := []string{"Eigenvalue", "Period (" + s.Network.Axis().Unit.Plural() + ")", "|λ|", "Share of fits", "Spread"}
	return display.Table(header, rows).Title("Eigenvalues that most fits share")
}
