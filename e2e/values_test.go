package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A step is a cell, and a regular expression for all that it should print.
type step struct{ source, want string }

// runSteps runs the cells as one notebook, beside the files, and returns its folder.
func (u *user) runSteps(files map[string]string, steps ...step) string {
	u.t.Helper()
	var sources []string
	for _, s := range steps {
		sources = append(sources, s.source)
	}
	path := newNotebook(u.t, sources...)
	for name, content := range files {
		writeFile(u.t, filepath.Join(filepath.Dir(path), name), content)
	}
	u.tnkit("run", "--in-place", path)
	for i, cell := range codeCells(u.t, path) {
		if got := strings.TrimSpace(cell.text()); !regexp.MustCompile(`(?s)^` + steps[i].want + `$`).MatchString(got) {
			u.t.Errorf("cell %d:\n%s\nprinted %q, want %q", i+1, steps[i].source, got, steps[i].want)
		}
	}
	return filepath.Dir(path)
}

// slowly declares a function that makes a value slow, and says when it is computed.
const slowly = `func slowly[T any](value T) T {
	fmt.Print("computed ")
	time.Sleep(1050 * time.Millisecond)
	return value
}
`

const threeContacts = "time,source,target\n1,a,b\n2,b,c\n3,a,c\n"

func TestAVariableIsEvaluatedOnlyWhereItIsUsed(t *testing.T) {
	newUser(t).runSteps(nil,
		step{mayFail + `var net = tnkit.Must(tnkit.Load("misspelt.csv", tnkit.LoadOptions{}))`, `tnkit: .*misspelt.csv.*`},
		step{"var _, _ = fmt.Print(\"once \")\n%%\nnet := 3\nfmt.Print(net)", "once 3"},
		step{mayFail + "%%\nfmt.Print(net.Len())", `tnkit: .*misspelt.csv.*`},
		step{"var seven = tnkit.Lazy(func() (int, error) { return 7, nil })\nvar twice = 2 * seven()\n%%\nfmt.Print(twice)", "14"},
		// The old declaration of twice no longer compiles, and that stops only cells that use it.
		step{"var seven = 8\n%%\nfmt.Print(seven)", "8"},
	)
}

func TestASlowValueIsKeptAndNeverStale(t *testing.T) {
	const show = "%%\nfmt.Print(net.Len(), \" \", len(fit.Eigenvalues))"
	dir := newUser(t).runSteps(map[string]string{"in.csv": threeContacts},
		step{slowly + `var options = tnkit.PODOptions{Rank: 2}
var net = tnkit.Must(tnkit.Load("in.csv", tnkit.LoadOptions{}))
var fit = slowly(tnkit.Must(tnkit.POD(net, options)))
` + show, "computed 3 2"},
		step{"%%\ndisplay.Show(fit)", `Proper orthogonal.*`},
		step{"var options = tnkit.PODOptions{Rank: 1}", ""},
		step{show, "computed 3 1"},
		step{"!echo 4,a,b >> in.csv", ""},
		step{show, "computed 4 1"},
		step{"!touch unrelated.txt\n" + show, "4 1"},

		// The input is protected even where it is not read again.
		step{`var loaded = slowly(tnkit.Must(tnkit.Load("in.csv", tnkit.LoadOptions{})))`, "computed"},
		step{mayFail + "%%\ntnkit.Check(loaded.Save(\"in.csv\"))", `tnkit: .*read as input.*`},
	)
	wantIn(t, readFile(t, filepath.Join(dir, "in.csv")), threeContacts)
}

func TestAUsersOwnSlowCodeIsKeptAndNeverStale(t *testing.T) {
	const show = "%%\nfmt.Print(all, all.Show(2), count)"
	newUser(t).runSteps(map[string]string{"parts/1": "a"},
		step{slowly + `type words struct { list []string; Show func(int) string; extra any }
type note struct{ when time.Time }
func (w words) String() string { return fmt.Sprint(w.list, w.extra.(*note).when.Location() == time.Local) }
func read() (w words, n int) {
	for _, name := range tnkit.Must(filepath.Glob("parts/*")) {
		w.list = append(w.list, string(tnkit.Must(os.ReadFile(name))))
	}
	w.Show, w.extra = strconv.Itoa, &note{time.Now()}
	return slowly(w), len(w.list)
}
var all, count = read()`, "computed"},
		step{show, `\[a\] true21`},
		step{"!printf b > parts/2\n" + show, `computed \[a b\] true22`},
		step{"!printf c > parts/2\n" + show, `computed \[a c\] true22`},
		step{show, `\[a c\] true22`},

		// A value follows a variable that is drawn afresh in each cell.
		step{"var drawn = rand.Float64()\nvar copied = slowly(drawn)", "computed"},
		step{"%%\nfmt.Print(copied == drawn)", "computed true"},

		step{"var adder = slowly(func(n int) func() int { return func() int { n++; return n } }(1))",
			"computed tnkit: adder is computed again in each cell that uses it, because it holds a function.*"},
		step{"%%\nfmt.Print(adder())", "computed 2"},
	)
}

func TestErrorsSayWhatToDo(t *testing.T) {
	u := newUser(t)
	// The user's own modules need these, and cells must do without them.
	workspace := filepath.Join(t.TempDir(), "go.work")
	writeFile(t, workspace, "go 1.26\n")
	u.setenv("GOWORK", workspace)
	u.setenv("GOFLAGS", "-mod=vendor")
	u.runSteps(nil,
		step{mayFail + "fmt.Println(1)", `\./main.go:\d+:1: expected declaration, found fmt\. Put a line with %% above.*`},
		step{"%%\npod, size := tnkit.PODOptions{}, 1\nfmt.Print(pod.Rank + size)", "1"},
		step{mayFail + "%%\npod.Mode(size)", `[^#]*undefined: pod.Mode\. [^\n]*"var pod = …".*"var size = …" above the %%\.`},
		step{mayFail + "var lazy = tnkit.Lazy(os.Getwd)\n%%\ndisplay.Show(lazy)", `tnkit: [^\n]*\(\)[^\n]*\nexit status 1`},
		step{mayFail + "%%\ntnkit.Must(os.ReadFile(\"absent\"))", `tnkit: open absent: [^\n]*my work[^\n]*\nexit status 1`},
		step{"!tnkit version", "tnkit .*GoNB.*"},
		step{"//go:debug panicnil=1\n%%\ndefer func() { fmt.Print(recover()) }()\npanic(nil)", "<nil>"},
		step{"%test\nfunc TestOne(t *testing.T) { t.Log(\"ran\") }", `.*ran.*PASS`},
		step{"%goflags -tags=mine\n" + slowly + "var one = slowly(1)", `.*computed`},
		step{"%%\nfmt.Print(one)", "1"},
	)
}
