package graph

import (
	"math"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// Stage is what reel.js needs to draw links.
type Stage struct {
	Spots    [][3]float64 `json:"spots"` // x, y and radius
	Looks    []stageLook  `json:"looks"`
	Centre   [2]float64   `json:"centre"`
	MostBend float64      `json:"mostBend"`
	Barb     float64      `json:"barb"`
	Veil     string       `json:"veil"` // the attributes of the dots over idle nodes

	scene   *Scene
	numbers map[look]int // each look's position in Looks
}

type stageLook struct {
	Line  string  `json:"line"` // attributes
	Arrow string  `json:"arrow"`
	Head  float64 `json:"head"`
	Bend  float64 `json:"bend"`
}

// Stage returns the scene's nodes for reel.js.
func (s *Scene) Stage() *Stage {
	centre := s.loopCentre()
	st := &Stage{Centre: [2]float64{centre.X, centre.Y}, MostBend: mostBend, Barb: barb}
	st.scene, st.numbers = s, map[look]int{}
	tenths := func(v float64) float64 { return math.Round(10*v) / 10 }
	for _, n := range s.spots {
		st.Spots = append(st.Spots, [3]float64{tenths(n.X), tenths(n.Y), tenths(n.radius)})
	}
	if s.fade {
		st.Veil = canvas.SVGPaint("stroke", veil) +
			` stroke-linecap="round" stroke-width="` + canvas.Decimal(s.veilSize()) + `"`
	}
	return st
}

// Links returns a position in Looks and two in Spots for each link of a frame,
// and adds the looks that are new.
func (st *Stage) Links(frame *Graph) (triples []int) {
	for _, l := range st.scene.links(frame.edges) {
		if _, known := st.numbers[l.look]; !known {
			st.numbers[l.look] = len(st.Looks)
			st.Looks = append(st.Looks, st.scene.stageLook(l.look))
		}
		triples = append(triples, st.numbers[l.look], l.from, l.to)
	}
	return triples
}

func (s *Scene) stageLook(l look) stageLook {
	style := s.line(l)
	st := stageLook{
		Line:  canvas.SVGPaint("stroke", style.Color) + ` stroke-width="` + canvas.Decimal(style.Width) + `"`,
		Arrow: canvas.SVGPaint("fill", style.Color),
		Head:  s.head(style),
	}
	if style.Dash != nil {
		st.Line += ` stroke-dasharray="` + canvas.Decimal(style.Dash[0]) + " " + canvas.Decimal(style.Dash[1]) + `"`
	}
	if l.bent {
		st.Bend = bend
	}
	return st
}
