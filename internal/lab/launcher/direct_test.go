package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestDirectBuildsFollowEveryEdit(t *testing.T) {
	goProgram := filepath.Join(strings.TrimSpace(string(testutil.Must(exec.Command("go", "env", "GOROOT").Output()))), "bin", "go")
	t.Chdir(t.TempDir())
	t.Setenv("GOFLAGS", "")
	const cell = "package main\nimport \"lib\"\nfunc main() { print(lib.Word) }"
	write := func(name, content string) {
		if os.MkdirAll(filepath.Dir(name), 0o700) != nil || os.WriteFile(name, []byte(content), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	write("go.mod", "module cell\ngo 1.26\nrequire lib v0.0.0\nreplace lib => ./lib")
	write("lib/go.mod", "module lib\ngo 1.26")
	write("lib/lib.go", "package lib\nconst Word = \"one\"")
	write("lib/data/word", "embedded")
	for _, step := range []struct{ file, content, want string }{
		{"main.go", cell, "one"},
		{"main.go", cell + "\nfunc init() { print(1) }", "1one"},
		{"lib/lib.go", "package lib\nimport _ \"embed\"\n//go:embed data/word\nvar Word string", "1embedded"},
		{"lib/data/word", "changed", "1changed"},
		{"main.go", "package main\nimport (\"lib\"; \"strings\")\nfunc main() { print(strings.ToUpper(lib.Word)) }", "CHANGED"},
		{"main.go", cell + "\nvar broken int = true", ""},
		{"main.go", cell, "changed"},
		{"more.go", "package main\nfunc init() { print(2) }", ""},
	} {
		write(step.file, step.content)
		got := ""
		if buildDirectly(goProgram, "cell") == nil {
			got = string(testutil.Must(exec.Command("./cell").CombinedOutput()))
		}
		if got != step.want {
			t.Errorf("after %s became %q, it printed %q, want %q", step.file, step.content, got, step.want)
		}
	}
}
