package graph

import (
	"cmp"
	_ "embed"
	"math"
	"slices"

	"github.com/tnkit/tnkit/display/internal/words"
)

// HintsJS is a function of a host element and a list of [HintView], which names what is under the pointer.
//
//go:embed hints.js
var HintsJS string

// HintView holds the hints of one picture.
type HintView struct {
	// Media is the CSS media query under which the picture shows, or empty for the usual picture.
	Media string  `json:"media"`
	Width float64 `json:"width"`
	Hints []Hint  `json:"hints"`
}

// Hint is the text for a point of a picture.
type Hint struct {
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
	Text string  `json:"text"`
	// Rings, if there are any, are the outlines within which the text shows instead.
	Rings [][][2]float64 `json:"rings,omitempty"`
}

// Hints returns those of the nodes and areas that have something to say.
func (s *Scene) Hints() (hints []Hint) {
	for _, n := range s.spots {
		if n.hint != "" {
			hints = append(hints, Hint{X: math.Round(n.X), Y: math.Round(n.Y), Text: n.hint})
		}
	}
	for i, a := range s.areas {
		hint := Hint{Text: a.Name}
		if len(s.areaValues) > 0 {
			hint.Text = words.JoinFilled("\n", a.Name, s.valueHint(s.areaValues[i]))
		}
		for _, ring := range outlines(a, s.toMap) {
			corners := make([][2]float64, len(ring))
			for k, p := range ring {
				corners[k] = [2]float64{math.Round(p.X), math.Round(p.Y)}
			}
			hint.Rings = append(hint.Rings, slices.Compact(corners))
		}
		if hint.Text != "" && hint.Rings != nil {
			hints = append(hints, hint)
		}
	}
	return hints
}

// valueHint is the line of a hint that gives a value of the colour scale.
func (g *Graph) valueHint(v float64) string {
	return cmp.Or(g.colors.Label, "Value") + ": " + g.colors.Format(v)
}
