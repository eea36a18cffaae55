package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/tnkit/tnkit/internal/testutil"
)

var someKnown = map[string]string{"pod": "x/pod", "mat": "x/mat"}

func TestAddImports(t *testing.T) {
	for _, c := range []struct{ name, body, earlier, want string }{
		{"known names, once each", "func f() { pod.Fit(mat.A, mat.B, other.C) }", "", `; import "x/pod"; import "x/mat"`},
		{"the user's import wins", `import "y/mat/v2"; var _ = mat.A`, "", ""},
		{"the user's alias wins", `import mat "y/z"; var _ = mat.A`, "", ""},
		{"a declared name is no package", "var pod T; var _ = pod.A", "", ""},
		{"nor one declared earlier", "var _ = pod.A", "package main; var x, pod T", ""},
		{"an earlier import carries over", "var _ = id.A", `package main; import id "y/uuid"`, `; import id "y/uuid"`},
		{"half typed", "func f() {\nx := mat.New()\npod.\n}", "", `; import "x/mat"; import "x/pod"`},
		{"text is no code", `var _ = "mat.A" // pod.B`, "", ""},
	} {
		want := "package main" + c.want + "\n" + c.body
		if got := addImports("package main\n"+c.body, c.earlier, someKnown); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", c.name, got, want)
		}
	}
}

func FuzzAddImportsMovesNoLine(f *testing.F) {
	for _, seed := range []string{"", "package", "package main\nvar x = mat.", "package main\nimport (", "package main; import \"\"; var _ = a.b"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, source, earlier string) {
		if got := addImports(source, earlier, someKnown); strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Errorf("%q became %q", source, got)
		}
	})
}

func TestKnownPackages(t *testing.T) {
	known := knownPackages(testutil.Root(t))
	for name, want := range map[string]string{
		"tnkit": libraryModule + "/tnkit", "dmd": libraryModule + "/tnkit/dmd", "mat": "gonum.org/v1/gonum/mat", "rand": "",
	} {
		if known[name] != want {
			t.Errorf("%s is %q, want %q", name, known[name], want)
		}
	}
}

func TestOnlyOtherModulesAreFetched(t *testing.T) {
	file := filepath.Join(t.TempDir(), "main.go")
	for imported, want := range map[string]bool{
		"net/http": true, "gonum.org/v1/plot": true, libraryModule + "/display": true,
		"gonum.org/v1/plotly": false, "example.com/m": false,
	} {
		if err := os.WriteFile(file, fmt.Appendf(nil, "package main\nimport %q", imported), 0o600); err != nil {
			t.Fatal(err)
		}
		if importsAreAtHand(file) != want {
			t.Errorf("%s at hand: want %v", imported, want)
		}
	}
}

func TestTheCellsModuleRequiresTheLibrary(t *testing.T) {
	dir, library := t.TempDir(), filepath.Join(t.TempDir(), "a clone")
	if err := os.Symlink(testutil.Root(t), library); err != nil {
		t.Fatal(err)
	}
	if err := writeModule(dir, "cell", library); err != nil {
		t.Fatal(err)
	}
	module := testutil.Must(modfile.Parse("go.mod", testutil.Must(os.ReadFile(filepath.Join(dir, "go.mod"))), nil))
	if module.Module.Mod.Path != "cell" || len(module.Tool) > 0 || len(module.Replace) != 1 || module.Replace[0].New.Path != library {
		t.Errorf("%s", modfile.Format(module.Syntax))
	}
}

func TestRelayMendsChangesAndPassesTheRest(t *testing.T) {
	frame := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	call := frame(`{"jsonrpc":"2.0","method":"initialize","params":{"a":1},"id":1}`)
	change := func(content string) string {
		return frame(`{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":{"uri":"file:///cell/main.go"},"contentChanges":[` + content + `]}}`)
	}
	var kernel struct {
		io.Reader
		io.WriteCloser
	}
	kernel.Reader = strings.NewReader(call + change(`{"range":{},"text":"package main\nvar _ = fmt."}`))
	var gopls bytes.Buffer
	if err := relay(kernel, &gopls, "/cell", testutil.Root(t)); err != nil {
		t.Fatal(err)
	}
	if want := call + change(`{"text":"package main; import \"fmt\"\nvar _ = fmt."}`); gopls.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &gopls, want)
	}
}
