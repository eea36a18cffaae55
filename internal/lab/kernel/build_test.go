package kernel

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

// notebook is a builder in a new module that requires the library.
type notebook struct {
	Builder
	t *testing.T
}

func newNotebook(t *testing.T) *notebook {
	t.Setenv("GOFLAGS", "-buildvcs=false")
	n := &notebook{Builder{Dir: t.TempDir()}, t}
	if err := WriteModule(n.Dir, "cell", testutil.Root(t)); err != nil {
		t.Fatal(err)
	}
	return n
}

func (n *notebook) write(name, content string) {
	path := filepath.Join(n.Dir, name)
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil {
		n.t.Fatal("cannot write", name)
	}
}

// run returns what the program prints, or else the compiler's messages.
func (n *notebook) run(own ...string) string {
	program := filepath.Join(n.Dir, "cell")
	cell := Cell{File: filepath.Join(n.Dir, "main.go"), Own: own, Program: program,
		Command: []string{"build", "-o", program}}
	printed, err := n.Build(cell)
	if err == nil {
		printed, _ = exec.Command(program).CombinedOutput()
	}
	return string(printed)
}

func TestBuildsFollowEveryEdit(t *testing.T) {
	const imports = "package main\nimport \"" + LibraryModule + "/cell/lib\"\n"
	const cell = imports + "func main() { print(lib.Word) }"
	const loop = `package main
func main() {
	var last func() int
	for i := 0; i < 1; i++ { last = func() int { return i } }
	print("i is ", last())
}`
	n := newNotebook(t)
	n.write("lib/lib.go", "package lib\nconst Word = \"one\"")
	n.write("lib/data/word", "embedded")
	for _, step := range []struct{ file, content, want string }{
		{"main.go", cell, "one"},
		{"main.go", cell + "\nfunc init() { print(1) }", "1one"},
		{"lib/lib.go", "package lib\nimport _ \"embed\"\n//go:embed data/word\nvar Word string", "1embedded"},
		{"lib/data/word", "changed", "1changed"},
		{"main.go", imports + "import \"runtime\"\nfunc main() { print(runtime.GOROOT() != \"\") }", "true"},
		{"main.go", cell + "\nfunc init() { var broken int = true }", "main.go:4:32: cannot use true"},
		{"main.go", loop, "i is 0"},
		{"main.go", "//go:build go1.21\n" + loop, "i is 1"},
		{"main.go", cell + "\nvar two = 2", "changed"},
		{"more.go", "package main\nfunc init() { print(two) }", "2changed"},
	} {
		n.write(step.file, step.content)
		if got := n.run(); !strings.Contains(got, step.want) {
			t.Errorf("after %s became %q, it printed %q, want %q", step.file, step.content, got, step.want)
		}
	}
}

func TestTheLanguageIsThatOfTheModule(t *testing.T) {
	n := newNotebook(t)
	n.write("main.go", "package main\nfunc main() {}")
	p := testutil.Must(n.currentPlan(nil, nil))
	p.language = "go1.21" // the library's own requirement keeps go.mod from saying so
	n.write("main.go", "package main\nfunc main() { for range 3 {} }")
	if n.buildDirectly(p, Cell{File: "main.go", Program: "cell"}) == nil {
		t.Error("a loop over an integer compiled as Go 1.21")
	}
}

func TestOnlyWhatACellUsesIsEvaluated(t *testing.T) {
	n := newNotebook(t)
	n.write("main.go", `package main
import ("flag"; "os"; . "strings")
type T struct{ unused int }
type Generic[E any] struct{}
const (first = iota; second)
var (
	own = say("own")
	viaFunction, _ = say("viaFunction"), 0
	viaMethod = say("viaMethod")
	unused = say(ToUpper(os.Args[99]))
	shadowed = say("shadowed")
	outdated = say(1, 2)
	_ = flag.Int(say("flag"), 0, "")
)
func say(word string) string { print(word, " "); return word }
func helper() string { return viaFunction }
func idle() string { return unused }
func (Generic[E]) idle() string { return viaMethod }
func main() {
	shadowed := T{}
	_, _, _, _ = shadowed.unused, helper, Generic[int]{}, second
}`)
	if got, want := n.run("own"), "own viaFunction viaMethod flag "; got != want {
		t.Errorf("it printed %q, want %q", got, want)
	}
}
