package display

import (
	"bytes"
	"math"
	"slices"
)

// Player draws a graph whose edges change, under a time slider and a Play button
// that need no running kernel. Nodes keep their places, and are pale while they
// have no edge. Where scripts do not run, and saved in any format but HTML, it
// is the picture of the first frame with at least the average number of edges.
//
// frame returns the label and the edges of a frame. It may be called more than
// once for a number, and in any order, and may reuse its slice.
//
// A player holds 75,000 edges. Beyond that it keeps the heaviest of each frame
// and, of more than 400 frames, evenly spaced ones. It then says so.
func Player(nodes, frames int, frame func(i int) (label string, edges []Edge), opts GraphOptions) Figure {
	if frames < 1 || frame == nil {
		return failuref("a player needs at least one frame and a function that makes it")
	}
	const probes, fewestFrames, mostFrames, mostHeld, mostRead = 32, 400, 5000, 75_000, 6_000_000
	seen, probed := 1, 0
	for i, stride := 0, strideFor(frames, probes); i < frames && seen < mostRead/8; i += stride {
		_, edges := frame(i)
		seen, probed = seen+len(edges), probed+1
	}
	stride := strideFor(frames, min(mostFrames, max(fewestFrames, mostHeld*probed/seen), max(probes/4, mostRead*probed/seen)))

	counts := make([]int, (frames-1)/stride+1)
	g, err := newGraph(nodes, opts, len(counts), func(k int) []Edge {
		_, edges := frame(k * stride)
		counts[k] = len(edges)
		return edges
	})
	if err != nil {
		return Failure(err)
	}
	g.fade = len(g.areas) == 0
	p, total := &player{note: strideNote(frames, stride)}, 0
	most := min(g.mostEdges(), evenShare(counts, mostHeld))
	for k, count := range counts {
		label, edges := frame(k * stride)
		shown := g.showing(edges, most)
		shown.label = printable(label)
		p.frames, total = append(p.frames, shown), total+count
	}
	p.start = slices.IndexFunc(counts, func(n int) bool { return n*len(counts) >= total })
	p.graph = p.frames[p.start]
	return Figure{body: p}
}

// evenShare returns the limit on each count that keeps their sum within total.
func evenShare(counts []int, total int) int {
	for i, n := range slices.Sorted(slices.Values(counts)) {
		if share := total / (len(counts) - i); n > share {
			return share
		}
		total -= n
	}
	return math.MaxInt
}

// player is the graph of the frame that it starts at, and all the others.
type player struct {
	*graph
	frames []*graph
	start  int
	note   string
}

func (p *player) describe() string {
	return "Player of " + counted(len(p.frames), "frame") + ". " + p.graph.describe()
}

// stage is what reel.js needs to draw links.
type stage struct {
	Spots    [][3]float64 `json:"spots"` // x, y and radius
	Looks    []stageLook  `json:"looks"`
	Centre   [2]float64   `json:"centre"`
	MostBend float64      `json:"mostBend"`
	Barb     float64      `json:"barb"`
	Veil     string       `json:"veil"` // the attributes of the dots over idle nodes
}

type stageLook struct {
	Line  string  `json:"line"` // attributes
	Arrow string  `json:"arrow"`
	Head  float64 `json:"head"`
	Bend  float64 `json:"bend"`
}

func (p *player) html(out *page, f Figure) {
	var s *scene
	var ground int // the operations below the links
	still := f
	w, h := p.size(f.width)
	still.body = picture{w: w, h: h, paint: func(pen *pen, b box) {
		s = p.layout(b)
		s.drawGround(pen, b)
		ground = len(pen.ops)
		s.drawNodes(pen)
	}}
	drawing := still.record()
	nodes := len(drawing.ops)
	s.drawNote(drawing, "…") // the last element, whose text the script sets

	r := reel{Start: p.start, Note: p.note, Stage: s.stage()}
	whole, from := drawing.svg(""), 0
	for _, ops := range []int{ground, nodes} {
		part := pen{w: drawing.w, h: drawing.h, ops: drawing.ops[:ops]}
		to := bytes.LastIndex(part.svg(""), []byte("</svg>"))
		r.Lines, from = append(r.Lines, string(whole[from:to])), to
	}
	r.Lines = append(r.Lines, string(whole[from:]))

	looks := map[look]int{}
	for _, frame := range p.frames {
		next := reelFrame{Label: frame.label, Note: frame.note()}
		for _, l := range s.links(frame.edges) {
			if _, known := looks[l.look]; !known {
				looks[l.look], r.Stage.Looks = len(looks), append(r.Stage.Looks, s.stageLook(l.look))
			}
			next.Links = append(next.Links, looks[l.look], l.from, l.to)
		}
		r.Frames = append(r.Frames, next)
	}
	out.reel(f, r)
}

func (s *scene) stage() *stage {
	st := &stage{Centre: [2]float64{s.area.centre().x, s.area.centre().y + 1}, MostBend: mostBend, Barb: barb}
	tenths := func(v float64) float64 { return math.Round(10*v) / 10 }
	for _, n := range s.spots {
		st.Spots = append(st.Spots, [3]float64{tenths(n.x), tenths(n.y), tenths(n.radius)})
	}
	if s.fade {
		st.Veil = svgPaint("stroke", veil) + ` stroke-linecap="round" stroke-width="` + decimal(s.veilSize()) + `"`
	}
	return st
}

func (s *scene) stageLook(l look) stageLook {
	style := s.line(l)
	st := stageLook{
		Line:  svgPaint("stroke", style.color) + ` stroke-width="` + decimal(style.width) + `"`,
		Arrow: svgPaint("fill", style.color),
		Head:  s.head(style),
	}
	if style.dash != nil {
		st.Line += ` stroke-dasharray="` + decimal(style.dash[0]) + " " + decimal(style.dash[1]) + `"`
	}
	if l.bent {
		st.Bend = bend
	}
	return st
}
