package display

import (
	"slices"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/graph"
	"github.com/tnkit/tnkit/display/internal/thin"
	"github.com/tnkit/tnkit/display/internal/words"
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
	stride := playerStride(frames, frame)
	counts := make([]int, (frames-1)/stride+1)
	g, err := graph.New(nodes, opts, len(counts), func(k int) []Edge {
		_, edges := frame(k * stride)
		counts[k] = len(edges)
		return edges
	})
	if err != nil {
		return Failure(err)
	}
	p, total := &player{total: frames, stride: stride}, 0
	most := min(g.MostEdges(), thin.EvenShare(counts, mostEdgesHeld))
	for k, count := range counts {
		label, edges := frame(k * stride)
		p.frames = append(p.frames, g.Frame(label, edges, most))
		total += count
	}
	p.start = slices.IndexFunc(counts, func(n int) bool { return n*len(counts) >= total })
	p.drawing = drawing{p.frames[p.start]}
	return Figure{body: p, interactive: len(opts.Names) > 0}
}

// mostEdgesHeld keeps a player's output under a megabyte.
const mostEdgesHeld = 75_000

// playerStride returns the step between the frames that a player keeps. It
// estimates the edges in a frame from a sample of frames.
func playerStride(frames int, frame func(int) (string, []Edge)) int {
	const (
		probes       = 32
		fewestFrames = 400       // every day of a year stays, with fewer edges if need be
		mostFrames   = 5000      // more than a slider has positions
		mostRead     = 6_000_000 // edges, which take about a second to read
	)
	seen, probed := 1, 0
	for i, step := 0, strideFor(frames, probes); i < frames && seen < mostRead/8; i += step {
		_, edges := frame(i)
		seen += len(edges)
		probed++
	}
	held := max(fewestFrames, mostEdgesHeld*probed/seen)
	read := max(probes/4, mostRead*probed/seen)
	return strideFor(frames, min(mostFrames, held, read))
}

// player is the drawing of the frame that it starts at, and all the others.
type player struct {
	drawing
	frames        []*graph.Graph
	start         int
	total, stride int // it holds one in stride of so many frames
}

func (p *player) describe() string {
	return "Player of " + words.Counted(len(p.frames), "frame") + ". " + p.Describe()
}

func (p *player) frameCount() (frames, stride int) { return p.total, p.stride }

// html sends the parts of the picture that all frames share once, and for each
// frame only its links, which the script draws between those parts.
func (p *player) html(out *page, f Figure) {
	r := reel{Start: p.start, Note: strideNote(p.total, p.stride), Frames: make([]reelFrame, len(p.frames))}
	for _, v := range out.variants(f) {
		view := p.view(v)
		for i, frame := range p.frames { // every stage numbers the links alike
			r.Frames[i] = reelFrame{Label: frame.Label, Note: frame.Note(), Links: view.Stage.Links(frame)}
		}
		r.Views = append(r.Views, view)
	}
	out.reel(f, r, p.hints(out, f)...)
}

// view returns what lies below the links, what lies between them and the veil
// over idle nodes, and the note.
func (p *player) view(v variant) reelView {
	var s *graph.Scene
	var belowLinks int
	w, h := p.size(v.width)
	v.body = picture{w: w, h: h, paint: func(pen *canvas.Pen, b canvas.Box) {
		s = p.Layout(b)
		s.DrawGround(pen, b)
		belowLinks = len(pen.Ops)
		s.DrawNodes(pen)
	}}
	pen := v.record()
	belowVeil := len(pen.Ops)
	s.DrawNote(pen, "…") // the last element, whose text the script sets
	return reelView{Media: v.media, Width: pen.W, Lines: pen.SplitSVG(belowLinks, belowVeil), Stage: s.Stage()}
}
