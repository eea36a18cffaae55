package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tnkit/tnkit/internal/lab"
	"github.com/tnkit/tnkit/internal/testutil"
)

const module = "github.com/tnkit/tnkit"

// only returns the one path below dir that matches the pattern.
func only(t *testing.T, dir, pattern string) string {
	t.Helper()
	names := testutil.Must(fs.Glob(os.DirFS(dir), pattern))
	if len(names) != 1 {
		t.Fatalf("%s holds %v for %s", dir, names, pattern)
	}
	return filepath.Join(dir, names[0])
}

// The whole life of a set-up, for a user who has a JupyterLab already.
func TestSetUpHealsAndUninstalls(t *testing.T) {
	u, home := newOnlineUser(t), t.TempDir()
	var python string
	for line := range strings.Lines(u.tnkit("install") + u.tnkit("doctor")) {
		if place, ok := strings.CutPrefix(strings.TrimSpace(line), "ok       JupyterLab: "); ok {
			if _, own, ok := strings.Cut(place, ", "); ok {
				python = own
			} else {
				python = filepath.Join(place, "env", "bin", "python")
			}
		}
	}
	u.setenv("PATH", filepath.Dir(python)+string(filepath.ListSeparator)+os.Getenv("PATH"))
	u.setenv(lab.HomeEnv, home)
	theirs := []string{filepath.Join(home, "tnkit-notebooks", "mine.ipynb"),
		filepath.Join(u.jupyter, "kernels", "gonb", "kernel.json")}
	for _, path := range theirs {
		writeFile(t, path, "{}")
	}

	killed := u.command(u.program, "install")
	killed.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, func() bool { return len(testutil.Must(fs.Glob(os.DirFS(home), "tnkit-gonb-*"))) == 2 },
		"GoNB's folder and lock")
	if err := syscall.Kill(-killed.Process.Pid, syscall.SIGKILL); err != nil || killed.Wait() == nil {
		t.Fatal("the set-up was not killed:", err)
	}
	wantIn(t, u.fails("doctor"), "is unfinished", "is not set up", "JupyterLab: your own")

	var both sync.WaitGroup
	var printed [2]string
	for i := range printed {
		both.Go(func() {
			var err error
			if printed[i], err = u.try(u.program, "install", "--jupyter"); err != nil {
				t.Errorf("%v\n%s", err, printed[i])
			}
		})
	}
	both.Wait()
	out := printed[0] + printed[1]
	if strings.Contains(out, "setting up JupyterLab") || !strings.Contains(out, "waiting for another") {
		t.Errorf("two at once should take turns and use the user's JupyterLab:\n%s", out)
	}

	writeFile(t, only(t, home, "tnkit-goimports-*/goimports"), "")
	writeFile(t, only(t, home, "tnkit-echarts-*/*.js"), "alert(1)")
	if out := u.fails("doctor"); strings.Count(out, "is damaged") != 2 {
		t.Errorf("two parts are damaged:\n%s", out)
	}
	u.tnkit("install")
	wantIn(t, u.tnkit("doctor"), "ok       a trial cell")
	wantIn(t, u.must(python, "-m", "jupyter_client.kernelspecapp", "list"),
		filepath.Join(u.jupyter, "kernels", "tnkit"))

	u.tnkit("uninstall")
	only(t, home, "*")
	only(t, u.jupyter, "kernels/*")
	for _, path := range theirs {
		wantIn(t, readFile(t, path), "{}")
	}
	wantIn(t, u.tnkit("uninstall"), "Nothing is set up")
}

// publish commits the working tree to a new git repository and returns its folder.
func (u *user) publish() string {
	u.t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		testutil.Missing(u.t, "git is not on the PATH")
	}
	repository := filepath.Join(u.t.TempDir(), "repository")
	u.must("git", "init", "--quiet", repository)
	git := []string{"--git-dir", filepath.Join(repository, ".git"), "-c", "user.name=tnkit", "-c", "user.email=",
		"-c", "commit.gpgsign=false"}
	u.must("git", append(git, "--work-tree", testutil.Root(u.t), "add", "--all")...)
	u.must("git", append(git, "--work-tree", repository, "commit", "--quiet", "--message", "Copy")...)
	u.must("git", append(git, "tag", "v0.99.0")...)
	return repository
}

func TestTheCommandOutlivesItsSource(t *testing.T) {
	u := newOnlineUser(t)
	repository, modules, bin := u.publish(), t.TempDir(), t.TempDir()

	// This module comes from git into a cache of its own, and the others from the usual cache.
	installer := &user{t: t, dir: bin, env: append(u.env,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+repository+".insteadOf",
		"GIT_CONFIG_VALUE_0=https://"+module,
		"GOPRIVATE="+module, "GOFLAGS=-modcacherw", "GOMODCACHE="+modules, "GOBIN="+bin, "GOSUMDB=off",
		"GOPROXY=file://"+strings.TrimSpace(u.must("go", "env", "GOMODCACHE"))+"/cache/download")}
	installer.must("go", "install", module+"/cmd/tnkit@v0.99.0")
	for _, dir := range []string{repository, modules} {
		if err := os.RemoveAll(dir); err != nil {
			t.Fatal(err)
		}
	}

	built := u.tnkit("version")
	u.program, u.dir = filepath.Join(bin, "tnkit"), t.TempDir()
	_, library, _ := strings.Cut(built, ",")
	wantIn(t, u.tnkit("version"), "tnkit v0.99.0,"+library)

	first := filepath.Base(tutorials(t, "01-")[0])
	second := filepath.Base(tutorials(t, "02-")[0])
	writeFile(t, filepath.Join(u.dir, "my notes", second), "edited")
	u.lab("--no-browser", "my notes")
	if copied := testutil.Must(fs.Glob(os.DirFS(u.dir), "*/*.ipynb")); len(copied) != len(tutorials(t, "")) {
		t.Errorf("the folder holds %v", copied)
	}
	if readFile(t, filepath.Join(u.dir, "my notes", second)) != "edited" {
		t.Error("an edit was overwritten")
	}
	wantIn(t, u.tnkit("run", filepath.Join("my notes", first)), "ok  ")
}

func TestAKernelOutlivesItsClone(t *testing.T) {
	u := newUser(t)
	clone := filepath.Join(t.TempDir(), "a clone")
	u.must("git", "clone", "--quiet", u.publish(), clone)
	u.program, u.dir = filepath.Join(t.TempDir(), "tnkit"), clone
	u.must("go", "build", "-o", u.program, "./cmd/tnkit")

	writeFile(t, filepath.Join(clone, "tnkit", "extra", "extra.go"),
		"package extra\n\nconst Word = \"from the clone\"\n")
	path := newNotebook(t, "%%\nfmt.Println(extra.Word)")
	u.tnkit("run", "--in-place", path)
	wantIn(t, codeCells(t, path)[0].text(), "from the clone")
	u.tnkit("install")

	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	u.dir = t.TempDir()
	wantIn(t, u.tnkit("doctor"), "ok       a trial cell", "ok       the registration")
}

func TestAnotherModuleLinksNoPlotting(t *testing.T) {
	u := newUser(t)
	u.dir = t.TempDir()
	root := testutil.Root(t)
	_, requirements, _ := strings.Cut(readFile(t, filepath.Join(root, "go.mod")), "\n")
	writeFile(t, filepath.Join(u.dir, "go.mod"), "module study\n"+requirements)
	writeFile(t, filepath.Join(u.dir, "go.sum"), readFile(t, filepath.Join(root, "go.sum")))
	u.must("go", "mod", "edit", "-require", module+"@v0.0.0", "-replace", module+"="+root)

	program := "package main\nimport (\"context\"; \"fmt\"; " +
		"\"" + module + "/generators\"; \"" + module + "/tnkit/pod\")\n"
	for _, name := range strings.Fields("temporal netio dmd local hybrid turnover walk magnetic gof geo") {
		program += "import _ \"" + module + "/tnkit/" + name + "\"\n"
	}
	writeFile(t, filepath.Join(u.dir, "main.go"), program+`func main() {
	network, _ := generators.PeriodicER(generators.PeriodicEROptions{})
	fit, err := pod.Fit(context.Background(), network, pod.Options{Rank: 3})
	fmt.Println(len(fit.Eigenvalues), err)
}`)
	wantIn(t, u.must("go", "run", "."), "3 <nil>")
	linked := u.must("go", "list", "-deps", ".")
	for _, heavy := range []string{"janpfeifer", "gonum.org/v1/plot", "echarts", "cobra", "tnkit/display"} {
		if strings.Contains(linked, heavy) {
			t.Errorf("the method packages link %s", heavy)
		}
	}
}
