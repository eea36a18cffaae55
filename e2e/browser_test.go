package e2e

import (
	"context"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/tnkit/tnkit/internal/testutil"
)

// A tab is a page in a Chromium of its own that can reach loopback alone. The
// test fails if the page asks for anything beyond.
type tab struct {
	*rod.Page
	t *testing.T

	mu       sync.Mutex
	requests []*url.URL
}

// newTab opens an address, such as "file://" + path.
func newTab(t *testing.T, address string) *tab {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		testutil.Missing(t, "chromium is not on the PATH")
	}
	chromium := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("no-proxy-server").Set("disable-component-update").
		Set("host-resolver-rules", "MAP * ~NOTFOUND , EXCLUDE 127.0.0.1")
	browser := rod.New().ControlURL(chromium.MustLaunch()).MustConnect()
	p := &tab{Page: browser.MustPage().MustSetViewport(1400, 1000, 1, false), t: t}
	p.Page = p.Timeout(2 * patience).WithPanic(func(failure any) { t.Helper(); t.Fatal(failure) })
	go p.EachEvent(func(e *proto.NetworkRequestWillBeSent) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if asked, err := url.Parse(e.Request.URL); err == nil && asked.Host != "" {
			p.requests = append(p.requests, asked)
		}
	})()
	go p.EachEvent(func(*proto.PageJavascriptDialogOpening) { // a page with unsaved changes asks before it is left
		_ = proto.PageHandleJavaScriptDialog{Accept: true}.Call(p)
	})()
	t.Cleanup(func() {
		screenshot(p, strings.ReplaceAll(t.Name(), "/", "-"))
		if browser.Close() != nil {
			chromium.Kill()
		}
		chromium.Cleanup()
		for _, asked := range p.takeRequests() {
			if asked.Hostname() != "127.0.0.1" {
				t.Errorf("the page asked for %s", asked)
			}
		}
	})
	p.MustNavigate(address).MustWaitLoad()
	return p
}

// screenshot saves a picture of the page, if TNKIT_SCREENSHOTS names a folder for them.
func screenshot(p *tab, name string) {
	if dir := os.Getenv("TNKIT_SCREENSHOTS"); dir != "" {
		if png, err := p.Context(context.Background()).Timeout(patience).Screenshot(false, nil); err == nil {
			writeFile(p.t, filepath.Join(dir, name+".png"), string(png))
		}
	}
}

// takeRequests returns what the page has asked for so far, which then no longer fails the test.
func (p *tab) takeRequests() (requests []*url.URL) {
	p.mu.Lock()
	defer p.mu.Unlock()
	requests, p.requests = p.requests, nil
	return requests
}

// until waits for a JavaScript function to return something true.
func (p *tab) until(function string, args ...any) {
	p.t.Helper()
	eventually(p.t, func() bool {
		result, err := p.Eval(`async (...args) => !!await (`+function+`)(...args)`, args...)
		return err == nil && result.Value.Bool()
	}, function, args)
}

// pictures counts the images below selector that are decoded and take up room.
func (p *tab) pictures(selector string) int {
	return p.MustEval(`s => [...document.querySelectorAll(s + ' img')]
		.filter(i => i.naturalWidth > 50 && i.width > 50).length`, selector).Int()
}

// A server is a running "tnkit lab".
type server struct {
	t          *testing.T
	base       string // such as http://127.0.0.1:8888
	token      string
	transcript *transcript
}

var printedAddress = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/\S*\?token=(\w+)\s`)

func freePort(t *testing.T) string {
	free := testutil.Must(net.Listen("tcp", "127.0.0.1:0"))
	if err := free.Close(); err != nil {
		t.Fatal(err)
	}
	return strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
}

// exposeLab lets tests drive JupyterLab through its commands, and look at cells that are scrolled out of sight.
func (u *user) exposeLab() {
	const exposed = `{"LabApp": {"expose_app_in_browser": true}}`
	writeFile(u.t, filepath.Join(u.jupyter, "jupyter_lab_config.json"), exposed)
	settings := filepath.Join(u.jupyter, "lab", "user-settings", "@jupyterlab", "notebook-extension")
	writeFile(u.t, filepath.Join(settings, "tracker.jupyterlab-settings"), `{"windowingMode": "none"}`)
}

// lab starts "tnkit lab" with the arguments, until the test ends.
func (u *user) lab(args ...string) *server {
	u.t.Helper()
	u.exposeLab()
	u.setenv("BROWSER", "echo opening %s")
	port := freePort(u.t) // servers that start together would pick the same one
	printed, ended := u.start(u.program, append([]string{"lab", "--port", port}, args...)...)
	s := &server{t: u.t, transcript: printed}
	eventually(u.t, func() bool { return len(ended) > 0 || printedAddress.MatchString(printed.String()) },
		"the address")
	address := printedAddress.FindStringSubmatch(s.transcript.String())
	if address == nil {
		u.t.Fatal("tnkit lab ended")
	}
	s.base, s.token = address[1], address[2]
	return s
}

// A notebookTab shows a notebook in JupyterLab. Its cells are numbered from 0,
// and only code cells count.
type notebookTab struct{ *tab }

// These are the notebook's panel, its kernel and its code cells, in JavaScript.
const (
	jsPanel  = `jupyterapp.shell.currentWidget`
	jsKernel = jsPanel + `.sessionContext.session.kernel`
	jsCells  = jsPanel + `.content.widgets.filter(c => c.model.type == 'code')`
)

// open starts JupyterLab on the notebook's folder and shows the notebook, with its kernel ready.
func (u *user) open(path string) notebookTab {
	u.t.Helper()
	s := u.lab("--no-browser", path)
	n := notebookTab{newTab(u.t, s.base+"/?token="+s.token)}
	n.waitReady()
	return n
}

func (n notebookTab) waitReady() {
	n.t.Helper()
	n.until(`async () => await ` + jsKernel + `.info && !document.getElementById('jupyterlab-splash')`)
}

// do gives one of JupyterLab's commands, such as "kernelmenu:interrupt", and waits for its end.
func (n notebookTab) do(command string) {
	n.t.Helper()
	n.MustEval(`async id => { await jupyterapp.commands.execute(id) }`, command)
}

// runAll runs every cell to its end. None may fail.
func (n notebookTab) runAll() {
	n.t.Helper()
	n.do("notebook:run-all-cells")
	failure := n.MustEval(`() => ` + jsCells + `
		.find(c => c.model.outputs.toJSON().some(o => o.output_type == 'error'))?.node.innerText ?? ''`).Str()
	if failure != "" {
		n.t.Fatalf("a cell failed:\n%s", failure)
	}
}

// start runs a cell and does not wait, so that its widgets can be used.
func (n notebookTab) start(cell int) {
	n.t.Helper()
	n.MustEval(`i => {
		const notebook = `+jsPanel+`.content;
		notebook.activeCellIndex = notebook.widgets.indexOf(`+jsCells+`[i]);
		jupyterapp.commands.execute('notebook:run-cell');
	}`, cell)
}

// wait returns when the cell has ended.
func (n notebookTab) wait(cell int) {
	n.t.Helper()
	n.until(`i => `+jsCells+`[i].model.executionState == 'idle'`, cell)
}

// output returns the element that holds a cell's outputs.
func (n notebookTab) output(cell int) *rod.Element {
	n.t.Helper()
	return n.MustElementByJS(`i => `+jsCells+`[i].outputArea.node`, cell)
}

// reload saves the notebook and loads the page again.
func (n notebookTab) reload() {
	n.t.Helper()
	n.do("docmanager:save")
	n.MustReload().MustWaitLoad()
	n.waitReady()
}
