package display

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"strings"
)

//go:embed reel.js
var reelJS string

// reel is what reel.js plays. A frame is a list of Lines of SVG, which frames share.
type reel struct {
	Lines  []string    `json:"lines"`
	Frames []reelFrame `json:"frames"`
	Start  int         `json:"start"`
	Note   string      `json:"note"`
	// Stage, if not nil, says how to draw the frames' links over their first line.
	Stage *stage `json:"stage,omitempty"`
}

type reelFrame struct {
	Label string `json:"label"`
	Lines []int  `json:"lines,omitempty"`
	Links []int  `json:"links,omitempty"` // a look and two spots for each
	Note  string `json:"note,omitempty"`
}

// packed returns the reel as gzipped JSON in base 64.
func (r reel) packed() string {
	var packed bytes.Buffer
	zip, _ := gzip.NewWriterLevel(&packed, 4) // a valid level
	_ = json.NewEncoder(zip).Encode(r)        // its numbers are finite, and a buffer takes everything
	_ = zip.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// reel writes the picture of f, and a script that replaces it by the frames and
// their slider. Where the script does not run, there are no dead controls,
// and a note says how to get them.
func (out *page) reel(f Figure, r reel) {
	out.WriteString(`<div><div class="tnkit-player" style="display:inline-block;vertical-align:top;max-width:100%">`)
	out.picture(f)
	if len(r.Frames) > 1 {
		if !out.standalone {
			out.WriteString(`<div class="tnkit-still" style="font-size:0.85em">This is one frame. To play them all, run the cell or trust the notebook.</div>`)
		}
		out.printf(`<script>(%s)(document.currentScript.parentNode,"%s")</script>`, oneLine(reelJS), r.packed())
	}
	out.WriteString(`</div></div>`)
}

// oneLine returns a script without its comments and indentation.
func oneLine(script string) string {
	var lines []string
	for line := range strings.Lines(script) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "//") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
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
