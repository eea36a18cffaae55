package echart

import (
	"crypto/sha512"
	_ "embed"
	"encoding/base64"
	"os"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/internal/lab/echarts"
)

// OverlayJS is a function of a host element and an [Overlay].
//
//go:embed overlay.js
var OverlayJS string

// Overlay is what [OverlayJS] needs to lay ECharts over the picture of a chart.
type Overlay struct {
	// Source is nil in a page that carries the library itself.
	Source *Source `json:"source"`
	// Series are shared by the views. They are nil for a chart of the user's own.
	Series []Series `json:"series"`
	// Views holds one view for each size at which the picture is drawn.
	Views []View `json:"views"`
}

// Source says where a notebook's page finds the library: see package [echarts].
type Source struct {
	Integrity  string `json:"integrity"`
	Local      string `json:"local"`
	Public     string `json:"public"`
	PageOption string `json:"pageOption"`
}

// NotebookSource returns the source for the outputs of a notebook.
func NotebookSource() *Source {
	return &Source{echarts.Integrity, echarts.LocalPath, echarts.PublicURL, echarts.PageOption}
}

// View places a chart on one picture.
type View struct {
	// Media is the CSS media query under which the picture shows, or empty for the usual picture.
	Media string `json:"media"`
	// Box is where ECharts lies on a picture of that Width.
	Box   canvas.Box `json:"box"`
	Width float64    `json:"width"`
	// Option is an [Option], or the option of a chart of the user's own.
	Option any `json:"option"`
	// Cover is the part of the picture that is hidden while the chart is zoomed.
	// The title, the legend and the colour bar lie outside it.
	Cover canvas.Box `json:"cover"`
	// Groups are those of the x axis and the y axis.
	Groups [2][]axes.Group `json:"groups"`
}

// NewView returns the view of a frame that lies at b in a picture of that size.
func NewView(f *axes.Frame, series []Series, b canvas.Box, w, h float64) View {
	const overhang = 6 // of the top tick's label
	cover := canvas.Rect(0, f.Area.Y-overhang, w, b.Bottom()-f.Area.Y+overhang)
	if f.Colors != nil {
		cover.W = f.Area.Right() + axes.BarGap - 1
	}
	v := View{Box: canvas.Rect(0, 0, w, h), Width: w, Option: Encoder{Frame: f}.Option(series), Cover: cover}
	for i, s := range []axes.Scale{f.X, f.Y} {
		if s.Zone == nil {
			v.Groups[i] = s.Groups
		}
	}
	return v
}

// Library returns this machine's copy of ECharts, or nil if it has none that matches the checksum.
func Library() []byte {
	script, err := os.ReadFile(os.Getenv(echarts.FileEnv))
	sum := sha512.Sum384(script)
	if err != nil || "sha384-"+base64.StdEncoding.EncodeToString(sum[:]) != echarts.Integrity {
		return nil
	}
	return script
}
