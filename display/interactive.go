package display

import (
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"os"
	"sync"

	"github.com/tnkit/tnkit/internal/lab/echarts"
)

//go:embed interactive.js
var interactiveJS string

// explorable is content that ECharts can draw.
type explorable interface {
	// explore returns what interactive.js needs to draw the content, which lies
	// at b in a figure of that size, or nil if it has to stay a picture.
	explore(b box, w, h float64) any
}

// interactive writes the picture of a chart and a script that lays ECharts over
// it. Wherever the script does not run or finds no ECharts, the picture stays.
func (out *page) interactive(f Figure, body explorable) {
	w, h := f.extent()
	var encoded []byte
	if !out.standalone || localECharts() != "" {
		if chart := body.explore(f.inner(box{0, 0, w, h}), w, h); chart != nil {
			encoded, _ = json.Marshal(chart) // escapes <, > and &; without it the picture stays
		}
	}
	if len(encoded) == 0 || len(encoded) > out.allowance(w, h) {
		out.picture(f)
		return
	}
	source := map[string]string{"integrity": echarts.Integrity, "local": echarts.LocalPath, "public": echarts.PublicURL, "ours": echarts.PageOption}
	where, _ := json.Marshal(source)
	if out.standalone {
		where = []byte("null")
		if !out.hasECharts {
			out.printf(`<script id="tnkit-echarts" type="text/plain">%s</script>`, localECharts())
		}
		out.hasECharts = true
	}
	out.WriteString(`<div><div class="tnkit-chart" style="display:inline-block;vertical-align:top;max-width:100%">`)
	out.picture(f)
	out.printf("<script>(%s)(document.currentScript.parentNode,%s,%s)</script></div></div>", oneLine(interactiveJS), where, encoded)
}

// localECharts returns this machine's copy of ECharts, gzipped and in base 64,
// or "" if it has none that matches the checksum.
var localECharts = sync.OnceValue(readECharts)

func readECharts() string {
	script, err := os.ReadFile(os.Getenv(echarts.FileEnv))
	sum := sha512.Sum384(script)
	if err != nil || "sha384-"+base64.StdEncoding.EncodeToString(sum[:]) != echarts.Integrity {
		return ""
	}
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, _ = zip.Write(script) // a buffer takes everything
	_ = zip.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}
