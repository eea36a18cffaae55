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
		"%%\nfor i := 0; ; i++ { fmt.Println(\"line\", i); time.Sleep(time.Millisecond) }",
		"var network = tnkit.Must(generators.PeriodicER(generators.PeriodicEROptions{}))\n%%\nfmt.Println(\"alive\")",
		"%%\n"))

	// An interrupt stops a cell that prints fast, and the cells that wait behind it.
	n.MustEval(`() => {
		window.streamMessages = 0;
		` + jsKernel + `.iopubMessage.connect((_, message) => streamMessages += message.header.msg_type == 'stream');
		jupyterapp.commands.execute('notebook:run-all-cells');
	}`)
	n.waitForText(n.output(0), "line 2000")
	n.do("kernelmenu:interrupt")
	n.wait(0)
	n.wait(1)
	printed, messages := strings.Count(n.output(0).MustText(), "line "), n.MustEval(`() => streamMessages`).Int()
	if wantIn(t, n.output(0).MustText(), "interrupted"); messages > printed/10 || n.output(1).MustText() != "" {
		t.Errorf("%d lines took %d messages, and the next cell printed %q", printed, messages, n.output(1).MustText())
	}

	// So does an error, even one that is found at once.
	statuses := n.MustEval(`async () => {
		const kernel = ` + jsKernel + `;
		const run = async code => (await kernel.requestExecute({code, stop_on_error: true}).done).content.status;
		const together = await Promise.all(['var = 1', '%%', '%%'].map(run));
		return together.join() + ' ' + await run('%%');
	}`).Str()
	wantIn(t, statuses, "error,aborted,aborted ok")

	n.start(1)
	n.wait(1)
	wantIn(t, n.output(1).MustText(), "alive")

	for code, want := range map[string]string{
		"%%\ndisplay.Heat":                      "Heatmap",
		"%%\ntnkit.":                            "Must",
		"%%\nf := display.Text(\"a\")\nf.":      "Caption",
		"%%\nnetwork.":                          "Len",
		"%%\ndisplay.Show(mat.NewD":             "NewDense",
		"%%\nfmt.Print(\"Súdwest 🐄\", mat.NewD": "NewDense",
	} {
		// gopls answers with nothing while it is still reading the library.
		n.until(`async (code, want) => {
			const {content} = await `+jsKernel+`.requestComplete({code, cursor_pos: [...code].length});
			return content.matches.includes(want) && [...code][content.cursor_start - 1] == '.';
		}`, code, want)
	}
	n.until(`async code => {
		const {content} = await `+jsKernel+`.requestInspect({code, cursor_pos: code.indexOf('how'), detail_level: 0});
		return content.data['text/markdown'].includes('func display.Show');
	}`, "%%\n_ = \"ééééééééé\"; display.Show(1)")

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
	eventually(t, func() bool { return strings.Contains(s.transcript.String(), "opening file://") },
		"the browser to be called")
	wantIn(t, s.transcript.String(), "/lab/tree/01-", filepath.Join(testutil.Root(t), "notebooks"))
	for query, want := range map[string]int{
		"": http.StatusForbidden, "?token=wrong": http.StatusForbidden, "?token=" + s.token: http.StatusOK,
	} {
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
