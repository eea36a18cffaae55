package kernel

import (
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
		{"known names, once each", "func f() { pod.Fit(mat.A, mat.B, other.C) }", "",
			`; import "x/pod"; import "x/mat"`},
		{"the user's import wins", `import "y/mat/v2"; var _ = mat.A`, "", ""},
		{"the user's alias wins", `import mat "y/z"; var _ = mat.A`, "", ""},
		{"a declared name is no package", "var pod T; var _ = pod.A", "", ""},
		{"nor one declared earlier", "var _ = pod.A", "package main; var x, pod T", ""},
		{"an earlier import carries over", "var _ = id.A", `package main; import id "y/uuid"`, `; import id "y/uuid"`},
		{"half typed", "func f() {\nx := mat.New()\npod.\n}", "", `; import "x/mat"; import "x/pod"`},
		{"a local variable is no package", "func f(pod T) { pod.A() }", "", ""},
		{"text is no code", `var _ = "mat.A" // pod.B`, "", ""},
	} {
		want := "package main" + c.want + "\n" + c.body
		if got := addImports("package main\n"+c.body, c.earlier, someKnown); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", c.name, got, want)
		}
	}
}

func FuzzAddImportsMovesNoLine(f *testing.F) {
	for _, seed := range []string{"", "package", "package main\nvar x = mat.", "package main\nimport (",
		"package main; import \"\"; var _ = a.b"} {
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
		"tnkit": LibraryModule + "/tnkit", "dmd": LibraryModule + "/tnkit/dmd", "mat": "gonum.org/v1/gonum/mat",
		"rand": "",
	} {
		if known[name] != want {
			t.Errorf("%s is %q, want %q", name, known[name], want)
		}
	}
}

func TestTheCellsModuleRequiresTheLibrary(t *testing.T) {
	dir, library := t.TempDir(), filepath.Join(t.TempDir(), "a clone")
	if err := os.Symlink(testutil.Root(t), library); err != nil {
		t.Fatal(err)
	}
	if err := WriteModule(dir, "cell", library); err != nil {
		t.Fatal(err)
	}
	module := testutil.Must(modfile.Parse("go.mod", testutil.Must(os.ReadFile(filepath.Join(dir, "go.mod"))), nil))
	if module.Module.Mod.Path != LibraryModule+"/cell" || len(module.Tool) > 0 || len(module.Replace) != 1 ||
		module.Replace[0].New.Path != library {
		t.Errorf("%s", modfile.Format(module.Syntax))
	}
}
