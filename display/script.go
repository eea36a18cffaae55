package display

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"
)

//go:embed host.js
var hostJS string

// call is a script with its data. The script is a function of its host element and that data.
type call struct {
	script string
	packed string
}

// newCall packs the data. It reports false if that has no JSON form.
func newCall(script string, data any) (call, bool) {
	encoded, err := json.Marshal(data)
	return call{script, pack(encoded, quickPacking)}, err == nil
}

// quickPacking is the level of gzip that takes a tenth more bytes than the usual one, in a third of the time.
const quickPacking = 4

// pack returns content gzipped and in base 64, in which no text can be read as HTML.
func pack(content []byte, level int) string {
	var packed bytes.Buffer
	zip, _ := gzip.NewWriterLevel(&packed, level) // callers give a valid level
	_, _ = zip.Write(content)                     // a buffer takes everything
	_ = zip.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// newID returns an id that no other element has. Those of a file are counted, so
// that the same figure gives the same file. Outputs share their page, so theirs are random.
func (out *page) newID() string {
	if out.ids++; out.standalone {
		return "tnkit-" + strconv.Itoa(out.ids)
	}
	return "tnkit-" + strconv.FormatUint(rand.Uint64(), 36)
}

// hosted writes what body writes in an element of a class, and then the scripts
// that act on that element. They find it by its id, wherever a front end puts them.
func (out *page) hosted(class string, body func(), calls ...call) {
	id := out.newID()
	out.printf(`<div><div id="%s" class="%s" `, id, class)
	out.WriteString(`style="display:inline-block;position:relative;vertical-align:top;max-width:100%">`)
	body()
	out.WriteString(`</div>`)
	if len(calls) > 0 {
		out.printf(`<script>(%s)("%s"`, oneLine(hostJS), id)
		for _, c := range calls {
			out.printf(`,[%s,"%s"]`, oneLine(c.script), c.packed)
		}
		out.WriteString(`)</script>`)
	}
	out.WriteString(`</div>`)
}

// oneLine returns a script without its comments and indentation.
func oneLine(script string) string {
	var joined strings.Builder
	for line := range strings.Lines(script) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "//") {
			joined.WriteString(line)
		}
	}
	return joined.String()
}
