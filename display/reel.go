package display

import (
	_ "embed"

	"github.com/tnkit/tnkit/display/internal/graph"
)

//go:embed reel.js
var reelJS string

// reel is what reel.js plays.
type reel struct {
	// Views holds one view for each size at which the frames are drawn.
	Views  []reelView  `json:"views"`
	Frames []reelFrame `json:"frames"`
	Start  int         `json:"start"`
	Note   string      `json:"note"`
}

// reelView holds the lines of SVG that the frames share.
type reelView struct {
	Media string   `json:"media"` // as that of a variant
	Width float64  `json:"width"`
	Lines []string `json:"lines"`
	// Stage, if not nil, says how to draw a frame's links between the lines.
	Stage *graph.Stage `json:"stage,omitempty"`
}

type reelFrame struct {
	Label string `json:"label"`
	Lines []int  `json:"lines,omitempty"` // positions in the view's lines
	Links []int  `json:"links,omitempty"` // a look and two spots for each
	Note  string `json:"note,omitempty"`
}

func (r reel) call() call {
	c, _ := newCall(reelJS, r) // its numbers are finite
	return c
}

// reel writes the picture of f, and a script that replaces it by the frames and
// their slider. Where the script does not run, there are no dead controls,
// and a note says how to get them.
func (out *page) reel(f Figure, r reel, more ...call) {
	plays := len(r.Frames) > 1
	if plays {
		more = append([]call{r.call()}, more...)
	}
	out.hosted("tnkit-player", func() {
		out.picture(f)
		if plays && !out.standalone {
			out.WriteString(`<div class="tnkit-still" style="font-size:0.85em">` +
				`This is one frame. To play them all, run the cell or trust the notebook.</div>`)
		}
	}, more...)
}

// strideFor returns the step that leaves at most so many frames. A long step
// shares no factor with the usual cycles: one of 24 would show only midnights.
func strideFor(frames, most int) int {
	stride := (frames-1)/max(1, most) + 1
	for stride > 3 && (stride%2 == 0 || stride%3 == 0 || stride%5 == 0 || stride%7 == 0) {
		stride++
	}
	return stride
}

// strideNote says which frames a stride leaves.
func strideNote(frames, stride int) string {
	if stride == 1 {
		return ""
	}
	return "Showing one in " + Format(stride) + " of " + Format(frames) + " frames."
}
