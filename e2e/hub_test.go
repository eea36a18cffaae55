package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

// The image has the same JupyterHub.
const hubPackage, proxyPackage = "jupyterhub==6.1.1", "configurable-http-proxy@5.1.0"

// python returns the interpreter that has the set-up's JupyterLab.
func python(t *testing.T) string {
	if own, err := exec.LookPath("jupyter-lab"); err == nil {
		beside := filepath.Join(filepath.Dir(testutil.Must(filepath.EvalSymlinks(own))), "python")
		if exec.Command(beside, "-c", "import nbclient, nbconvert, jupyterlab").Run() == nil {
			return beside
		}
	}
	private := testutil.Must(filepath.Glob(filepath.Join(shared.home, "tnkit-jupyter-*", "env", "bin", "python")))
	if len(private) == 0 {
		t.Fatal("the set-up has no JupyterLab")
	}
	return private[0]
}

// installHub returns a folder with JupyterHub and its proxy, which later runs reuse.
func (u *user) installHub(python string) string {
	if _, err := exec.LookPath("npm"); err != nil {
		testutil.Missing(u.t, "npm, which provides JupyterHub's proxy, is not on the PATH")
	}
	dir := filepath.Join(shared.home, hubPackage+" "+proxyPackage)
	mark := filepath.Join(dir, "installed for")
	if previous, _ := os.ReadFile(mark); string(previous) != python {
		u.must(python, "-m", "pip", "install", "--quiet", "--no-compile", "--upgrade", "--target", dir, hubPackage)
		u.must("npm", "install", "--silent", "--no-audit", "--no-fund", "--prefix", dir, proxyPackage)
		writeFile(u.t, mark, python)
	}
	return dir
}

// hub starts a JupyterHub on loopback whose one user has the folder home, and returns the address of its proxy.
func (u *user) hub(home, password string) string {
	python := python(u.t)
	installed := u.installHub(python)
	u.setenv("PYTHONPATH", installed)
	u.dir = u.t.TempDir()
	address := "http://127.0.0.1:" + freePort(u.t)
	type section = map[string]any
	config := map[string]section{
		"JupyterHub": {
			"bind_url": address, "hub_bind_url": "http://127.0.0.1:" + freePort(u.t),
			"authenticator_class": "dummy", "spawner_class": "simple",
			"data_files_path": filepath.Join(installed, "share", "jupyterhub"),
		},
		"ConfigurableHTTPProxy": {
			"api_url": "http://127.0.0.1:" + freePort(u.t),
			"command": []string{filepath.Join(installed, "node_modules", ".bin", "configurable-http-proxy")},
		},
		"DummyAuthenticator":        {"password": password, "allow_all": true},
		"SimpleLocalProcessSpawner": {"home_dir_template": home},
		"Spawner": {
			"cmd":      []string{python, "-m", "jupyterhub.singleuser", "--allow-root"},
			"env_keep": []string{"PATH", "PYTHONPATH", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "GOCACHE"},
			// The user's home is another, in which Go would look for its modules.
			"environment":  section{"GOMODCACHE": u.goEnv("GOMODCACHE"), "GOPROXY": "off"},
			"http_timeout": int(patience.Seconds()),
		},
	}
	file := filepath.Join(u.dir, "hub.json")
	writeFile(u.t, file, string(testutil.Must(json.Marshal(config))))
	printed, ended := u.start(python, "-m", "jupyterhub", "--config", file)
	eventually(u.t, func() bool {
		response, err := http.Get(address + "/hub/login")
		return len(ended) > 0 || err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, "the hub", printed)
	return address
}

func TestChartsAndControlsWorkBehindAHubsLogin(t *testing.T) {
	const password = "only for this test"
	u := newOnlineUser(t)
	path := newNotebook(t, "%%\ndisplay.Show(display.Spectrum([]float64{3, 1}, display.SpectrumOptions{}))", sliderCell)
	u.tnkit("install")
	u.exposeLab()
	labConfig := os.DirFS(filepath.Join(testutil.Root(t), "internal", "lab", "labconfig"))
	if err := os.CopyFS(filepath.Join(u.jupyter, "labconfig"), labConfig); err != nil {
		t.Fatal(err)
	}

	n := notebookTab{newTab(t, u.hub(filepath.Dir(path), password)+"/user/ada/lab/tree/"+filepath.Base(path))}
	n.MustElement("#username_input").MustInput("ada")
	n.MustElement("#password_input").MustInput(password)
	n.MustElement("#login_submit").MustClick()
	// A user whose server does not run is asked whether to start it.
	n.until(`() => window.jupyterapp || document.getElementById('start')?.click()`)
	n.waitReady()

	n.start(0)
	n.until(`s => document.querySelector(s + ' canvas')`, outputs)
	n.wait(0)

	// The hub may be far away.
	n.MustEval(`() => {
		const send = WebSocket.prototype.send;
		WebSocket.prototype.send = function (message) { setTimeout(() => send.call(this, message), 700) };
	}`)
	n.moveSlider(n.startSimulator(1), "1")
}
