package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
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
		step{mayFail + `var net = tnkit.Must(tnkit.Load("misspelt.csv", tnkit.LoadOptions{}))`,
			`tnkit: .*misspelt.csv.*my work.*`},
		step{"var _, _ = fmt.Print(\"once \")\n%%\nnet := 3\nfmt.Print(net)", "once 3"},
		step{mayFail + "%%\nfmt.Print(net.Len())", `tnkit: .*misspelt.csv.*`},
		step{"var seven = tnkit.Lazy(func() (int, error) { return 7, nil })\n" +
			"var twice = 2 * seven()\n%%\nfmt.Print(twice)", "14"},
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

		// A file counts even where the network that was loaded from it is the same.
		step{"!touch in.csv\n" + show, "computed 4 1"},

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
func (w words) Twice() int { return twice }
var twice = 2 * count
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
		step{mayFail + "fmt.Println(1)",
			`\./main.go:\d+:1: expected declaration, found fmt\. Put a line with %% above.*`},
		step{"%%\npod, size := tnkit.PODOptions{}, 1\nfmt.Print(pod.Rank + size)", "1"},
		step{mayFail + "%%\npod.Mode(size)",
			`[^#]*undefined: pod.Mode\. [^\n]*"var pod = …".*"var size = …" above the %%\.`},
		step{mayFail + "var lazy = tnkit.Lazy(os.Getwd)\n%%\ndisplay.Show(lazy)",
			`tnkit: [^\n]*\(\)[^\n]*\nexit status 1`},
		step{mayFail + "%%\ntnkit.Must(os.ReadFile(\"absent\"))",
			`tnkit: open absent: [^\n]*my work[^\n]*\nexit status 1`},
		step{"!tnkit version", "tnkit .*GoNB.*"},
		step{"//go:debug panicnil=1\n%%\ndefer func() { fmt.Print(recover()) }()\npanic(nil)", "<nil>"},
		step{"%test\nfunc TestOne(t *testing.T) { t.Log(\"ran\") }", `.*ran.*PASS`},
		step{"%goflags -tags=mine\n" + slowly + "var one = slowly(1)", `.*computed`},
		step{"%%\nfmt.Print(one)", "1"},
	)
}

// A result that gains a closure, or whatever else cannot be copied, fails this test.
func TestEveryKindOfResultIsKept(t *testing.T) {
	const declarations = slowly + `
func result[R tnkit.Result](r R, err error) tnkit.Result { return tnkit.Must(r, err) }

func analyse() []tnkit.Result {
	net := tnkit.Must(tnkit.Load("in.csv", tnkit.LoadOptions{Bin: "1d", Zone: "Europe/Amsterdam"}))
	model := generators.PersistenceOptions{Days: 30, Seed: 1}
	farms := tnkit.Must(generators.Persistence(model))
	national := tnkit.Must(generators.Shipments(generators.ShipmentsOptions{Days: 5, PerDay: 200}))
	twente := tnkit.Must(tnkit.Contract(national, tnkit.ContractOptions{Focal: "Twente"}))
	return []tnkit.Result{
		result(tnkit.POD(net, tnkit.PODOptions{})),
		result(tnkit.DMD(net, tnkit.DMDOptions{Delays: 2})),
		result(tnkit.Rhythms(net, tnkit.RhythmOptions{})),
		result(tnkit.States(net, tnkit.StatesOptions{})),
		result(tnkit.Forecast(net, tnkit.ForecastOptions{})),
		result(tnkit.Cluster(net, tnkit.ClusterOptions{})),
		result(tnkit.Local([]float64{1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1, 0}, tnkit.LocalOptions{})),
		result(tnkit.Bursts(net, tnkit.BurstsOptions{})),
		result(tnkit.Chains(net, tnkit.ChainsOptions{})),
		result(tnkit.Trace(net, "n1", tnkit.ChainsOptions{})),
		result(tnkit.Spread(net, tnkit.SpreadOptions{From: []string{"n1"}, Transmission: 0.5})),
		result(tnkit.Regions(national, tnkit.RegionsOptions{})),
		result(tnkit.Hybrid(twente, tnkit.HybridOptions{})),
		result(tnkit.GOF(farms, model.Draw, tnkit.GOFOptions{})),
	}
}

var results = slowly(analyse())
`
	// The first cell writes what the results say, and the second compares what their copies say.
	const describe = `
func describe() (all []byte) {
	for _, r := range results {
		object := tnkit.Must(json.Marshal(r.JSON()))
		all = fmt.Appendln(all, r.Finding(), r.Card(), r.Table(), r.Figures(), string(object))
	}
	return all
}
%%
tnkit.Check(os.WriteFile("said", describe(), 0o600))`
	contacts := "time,source,target\n"
	for i := range 600 {
		day := time.Date(2024, 3, 1+i/10, 9, i%10, 0, 0, time.UTC)
		contacts += fmt.Sprintf("%s,n%d,n%d\n", day.Format(time.DateTime), i%7, 7+i*i%5)
	}
	newUser(t).runSteps(map[string]string{"in.csv": contacts},
		step{declarations + describe, "computed"},
		step{"%%\nfmt.Print(bytes.Equal(describe(), tnkit.Must(os.ReadFile(\"said\"))))", "true"})
}
