package lab

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	source "github.com/tnkit/tnkit"
	"github.com/tnkit/tnkit/internal/testutil"
)

func newHome(t *testing.T) *Home {
	t.Setenv(HomeEnv, t.TempDir())
	t.Setenv("JUPYTER_DATA_DIR", t.TempDir())
	return testutil.Must(Open(t.Output()))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error %v, want one with %q", err, text)
	}
}

// programs makes the PATH hold these shell scripts and nothing else.
func programs(t *testing.T, scripts map[string]string) {
	dir, path := t.TempDir(), os.Getenv("PATH")
	for name, script := range scripts {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\nPATH='"+path+"'\n"+script), 0o700))
	}
	t.Setenv("PATH", dir)
}

func TestAPartIsMadeOnceAndAgainAfterAFailure(t *testing.T) {
	h := newHome(t)
	var made atomic.Int32
	p := part{title: "a part", dir: h.partDir("part"), file: "file"}
	p.make = func(context.Context) error {
		if exists(p.path()) {
			t.Error("the failed attempt's files are still there")
		}
		err := os.WriteFile(p.path(), nil, 0o600)
		if made.Add(1) == 1 {
			err = errors.New("no luck")
		}
		return err
	}
	wantError(t, h.ensure(t.Context(), p), "setting up a part: no luck")
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if err := h.ensure(t.Context(), p); err != nil {
				t.Error(err)
			}
		})
	}
	if all.Wait(); made.Load() != 2 {
		t.Errorf("made %d times, want 2", made.Load())
	}

	// An interrupt makes the check fail, which is no reason to remove the part.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p.works = func(ctx context.Context) bool { return ctx.Err() == nil }
	if h.ensure(ctx, p) == nil || made.Load() != 2 || !p.whole(t.Context()) {
		t.Error("an interrupted start harmed a whole part")
	}
}

func TestADamagedLibraryIsUnpackedAgain(t *testing.T) {
	h := newHome(t)
	library := h.builtInLibrary()
	check(t, h.ensure(t.Context(), library))
	file := filepath.Join(library.dir, "tnkit", "must.go")
	check(t, os.Remove(file))
	wantError(t, library.finding(t.Context(), "install").Problem, "is damaged")
	check(t, h.ensure(t.Context(), library))
	if !exists(file) || !library.whole(t.Context()) {
		t.Error("the library did not heal")
	}
}

func TestMissingPrerequisitesAreNamed(t *testing.T) {
	h := newHome(t)
	programs(t, nil)
	_, err := h.Prepare(t.Context(), Needs{})
	wantError(t, err, "install Go 1.")
	_, err = h.jupyter(t.Context())
	wantError(t, err, "install Python 3.10 or newer")
}

func TestCondaStandsInForPip(t *testing.T) {
	h := newHome(t)
	programs(t, map[string]string{
		"python3": `[ "$2" = -c ] || { echo "no venv here" >&2; exit 1; }`,
		"conda":   `mkdir -p "$5/bin" && printf '#!/bin/sh\necho 4.6.0' >"$5/bin/python" && chmod +x "$5/bin/python"`,
	})
	python, err := h.jupyter(t.Context())
	if err != nil || !strings.HasPrefix(python, h.Dir) || labVersion(t.Context(), python) != "4.6.0" {
		t.Errorf("Python %s, error %v", python, err)
	}
}

func TestAnOldJupyterLabIsNotUsed(t *testing.T) {
	for version, want := range map[string]bool{"3.6.8": false, "4.0.0": true, "10.1.0": true} {
		t.Run(version, func(t *testing.T) {
			programs(t, map[string]string{"jupyter-lab": "", "python": "echo " + version})
			if used := usersJupyter(t.Context()) != ""; used != want {
				t.Errorf("used: %v", used)
			}
		})
	}
}

func TestAnotherScriptIsNotTakenForECharts(t *testing.T) {
	h := newHome(t)
	programs(t, map[string]string{
		"npm": `for a; do :; done; mkdir -p package/dist && echo 'alert(1)' >package/dist/echarts.min.js &&
			tar czf "echarts-${a#*@}.tgz" package`,
	})
	script := h.echartsScript("python3")
	wantError(t, h.ensure(t.Context(), script), "wrong checksum")
	if exists(script.path()) {
		t.Error("the script was kept")
	}
}

func TestAForeignKernelOfOurNameIsLeftAlone(t *testing.T) {
	h := newHome(t)
	file, theirs := filepath.Join(testutil.Must(userKernelDir()), "kernel.json"), `{"argv": ["mine"]}`
	check(t, update(file, []byte(theirs)))
	_, err := (&Setup{home: h}).Register()
	wantError(t, err, "that tnkit did not make")
	removed, err := h.Uninstall()
	if len(removed) > 0 || err != nil || string(testutil.Must(os.ReadFile(file))) != theirs {
		t.Errorf("removed %v, error %v", removed, err)
	}
}

func TestARegistrationThatNamesWhatIsGone(t *testing.T) {
	h := newHome(t)
	s := &Setup{Library: filepath.Join(h.Dir, "a deleted clone"), spareLibrary: h.Dir, GoNB: t.TempDir()}
	testutil.Must(s.Register())
	check(t, examineRegistration().Problem)
	check(t, os.Remove(s.GoNB))
	wantError(t, examineRegistration().Problem, s.GoNB+", which is gone")
}

func TestWorkspace(t *testing.T) {
	if dir := testutil.Must(Workspace("")); dir != filepath.Join(testutil.Root(t), "notebooks") {
		t.Errorf("in the clone it is %s", dir)
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Chdir(home)
	dir := testutil.Must(Workspace(""))
	first := filepath.Join(dir, FirstTutorial(dir))
	check(t, os.WriteFile(first, []byte("edited"), 0o600))
	testutil.Must(Workspace("tnkit-notebooks"))
	copied, want := testutil.Must(os.ReadDir(dir)), testutil.Must(fs.ReadDir(source.Files, tutorialDir))
	if filepath.Dir(dir) != home || len(copied) != len(want) || string(testutil.Must(os.ReadFile(first))) != "edited" {
		t.Errorf("%s holds %v", dir, copied)
	}
}
