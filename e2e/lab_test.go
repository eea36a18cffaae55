package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/tnkit/tnkit/internal/testutil"
)

const outputs = ".jp-OutputArea"

func TestABlankNotebookCompletesAndStops(t *testing.T) {
	n := newUser(t).open(newNotebook(t,
		"%%\nfmt.Println(\"working\")\ntime.Sleep(time.Hour)",
		"var network = tnkit.Must(generators.PeriodicER(generators.PeriodicEROptions{}))\n%%\nfmt.Println(\"alive\")",
		"%%\n"))

	n.start(0)
	eventually(t, func() bool { return strings.Contains(n.output(0).MustText(), "working") }, "the cell to start")
	n.do("kernelmenu:interrupt")
	n.wait(0)
	n.start(1)
	n.wait(1)
	wantIn(t, n.output(1).MustText(), "alive")

	for code, want := range map[string]string{
		"%%\ndisplay.Heat":                 "Heatmap",
		"%%\ntnkit.":                       "Must",
		"%%\nf := display.Text(\"a\")\nf.": "Caption",
		"%%\nnetwork.":                     "Len",
		"%%\ndisplay.Show(mat.NewD":        "NewDense",
	} {
		// gopls answers with nothing while it is still reading the library.
		n.until(`async (code, want) => (await `+jsKernel+`.requestComplete({code, cursor_pos: code.length})).content.matches.includes(want)`, code, want)
	}
	n.until(`async code => (await `+jsKernel+`.requestInspect({code, cursor_pos: 14, detail_level: 0})).content.data['text/markdown'].includes('func display.Show')`,
		"%%\ndisplay.Show(1)")

	n.MustElements(".jp-CodeCell .cm-content")[2].MustClick()
	n.Keyboard.MustType(input.PageDown)
	n.MustInsertText("display.Sp")
	n.Keyboard.MustType(input.Tab)
	n.until(`() => document.querySelector('.jp-Completer')?.innerText.includes('Spectrum')`)
}

func TestLabOpensTheTutorialsOnLoopbackWithAToken(t *testing.T) {
	u := newUser(t)
	writeFile(t, filepath.Join(u.jupyter, "jupyter_server_config.json"),
		`{"ServerApp": {"ip": "127.0.0.2", "token": ""}, "IdentityProvider": {"token": ""}}`)
	s := u.lab()
	eventually(t, func() bool { return strings.Contains(s.transcript.String(), "opening file://") }, "the browser to be called")
	wantIn(t, s.transcript.String(), "/lab/tree/01-", filepath.Join(testutil.Root(t), "notebooks"))
	for query, want := range map[string]int{"": http.StatusForbidden, "?token=wrong": http.StatusForbidden, "?token=" + s.token: http.StatusOK} {
		response := testutil.Must(http.Get(s.base + "/api/contents" + query))
		if err := response.Body.Close(); err != nil || response.StatusCode != want {
			t.Errorf("with %q: status %d, want %d (%v)", query, response.StatusCode, want, err)
		}
	}
	records := testutil.Must(filepath.Glob(filepath.Join(u.jupyter, "runtime", "jpserver-*.json")))
	wantIn(t, readFile(t, records[0]), `"hostname": "127.0.0.1"`)
	if strings.Contains(s.transcript.String(), "setting up") {
		t.Errorf("a second start set something up:\n%s", s.transcript)
	}
}

func TestTheFirstTutorialShowsItsFigures(t *testing.T) {
	u, path := newUser(t), copyTutorial(t, "01-")
	want := 0
	for _, cell := range codeCells(t, path) {
		for _, output := range cell.Outputs {
			want += strings.Count(string(output.Data["text/html"]), "<img ")
		}
	}
	if want < 3 {
		t.Fatalf("it is committed with %d figures", want)
	}
	n := u.open(path)
	seen := func(state string, live bool) {
		t.Helper()
		eventually(t, func() bool { return n.pictures(outputs) == want }, want, "figures", state)
		if live {
			n.until(`s => document.querySelector(s + ' canvas')`, outputs)
		} else if n.MustHas(outputs + " canvas") {
			t.Errorf("a script ran %s", state)
		}
	}
	seen("in the untrusted notebook", false)
	n.do("notebook:clear-all-cell-outputs")
	eventually(t, func() bool { return n.pictures(outputs) == 0 }, "empty outputs")
	n.runAll()
	seen("after running", true)
	n.reload()
	seen("after a reload", true)
}
