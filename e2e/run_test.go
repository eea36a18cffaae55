package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func TestEveryTutorialRuns(t *testing.T) {
	t.Parallel()
	for _, original := range tutorials(t, "") {
		t.Run(filepath.Base(original), func(t *testing.T) {
			u := newUser(t)
			if strings.Contains(readFile(t, original), "datasets.") {
				u.setenv("TNKIT_DATA", testutil.Data(t, "sociopatterns"))
			}
			path := copyTutorial(t, strings.TrimSuffix(filepath.Base(original), ".ipynb"))
			wantIn(t, u.tnkit("run", "--in-place", "--timeout", "5m", path), "ok  ")

			committed := codeCells(t, original)
			for i, cell := range codeCells(t, path) {
				if committed[i].Count != i+1 || cell.pictures() != committed[i].pictures() {
					t.Errorf("code cell %d shows %d pictures, and was committed with %d as run %d",
						i+1, cell.pictures(), committed[i].pictures(), committed[i].Count)
				}
			}
			if size := len(readFile(t, original)); size > 1_500_000 {
				t.Errorf("it takes %d bytes", size)
			}
		})
	}
}

func TestATutorialWithoutItsDataIsSkipped(t *testing.T) {
	u, path := newUser(t), copyTutorial(t, "07-")
	before := readFile(t, path)
	wantIn(t, u.tnkit("run", "--in-place", path), "skipped", "TNKIT_DATA")
	if len(u.takeRequests()) == 0 || readFile(t, path) != before {
		t.Error("it should try the download and leave the notebook as it was")
	}
}

func TestNoOutputIsLost(t *testing.T) {
	u, path := newUser(t), newNotebook(t,
		"%%\nfor i := range 300 { display.Show(display.Text(fmt.Sprintf(\"<%d>\", i))) }",
		`%%
gonbui.DisplayHTML("<b>") // which shares the pipe to the kernel
for range 50 { display.Show(display.Plot(display.Axes{}, display.Line{Y: []float64{1, 3, 2}})) }
os.Exit(0)`)
	u.tnkit("run", "--in-place", path)
	var want string
	for i := range 300 {
		want += fmt.Sprintf("<%d>", i)
	}
	cells := codeCells(t, path)
	if got := cells[0].text(); got != want || cells[1].pictures() != 50 {
		t.Errorf("%d of 50 pictures and these texts arrived: %s", cells[1].pictures(), got)
	}
}

func TestABlankNotebookNeedsNoImports(t *testing.T) {
	u, path := newUser(t), newNotebook(t,
		"var ring = tnkit.Must(generators.PeriodicER(generators.PeriodicEROptions{Nodes: 7}))",
		`%%
fit := tnkit.Must(pod.Fit(context.Background(), ring, pod.Options{Rank: 2}))
fmt.Println(len(fit.Eigenvalues), mat.Det(mat.NewDiagDense(2, []float64{2, 3})), stat.Mean([]float64{1, 2}, nil))
fmt.Println(string(tnkit.Must(os.ReadFile("beside.txt"))))`,
		`%%
plot, bar := plot.New(), charts.NewBar()
plot.Add(plotter.NewFunction(math.Sqrt))
plot.X.Max, plot.X.Min, plot.Y.Max, plot.Y.Min = 1, 0, 1, 0
bar.SetXAxis([]string{"a", "b"}).AddSeries("s", []opts.BarData{{Value: 1}, {Value: 2}})
display.Show(plot, bar)`,
		"import \"gonum.org/v1/gonum/mathext\"\n%%\nfmt.Printf(\"%.2f\", mathext.Beta(1, 4))",
		"%reset go.mod",
		"%%\nfmt.Println(ring.Len() > rand.New(rand.NewPCG(1, 1)).IntN(1))")
	writeFile(t, filepath.Join(filepath.Dir(path), "beside.txt"), "read from its folder")
	u.tnkit("run", "--in-place", path)
	cells := codeCells(t, path)
	wantIn(t, cells[1].text()+cells[3].text()+cells[5].text(), "2 6 1.5\n", "read from its folder", "0.25", "true")
	if cells[2].pictures() != 2 {
		t.Errorf("%d pictures of a gonum plot and a go-echarts chart", cells[2].pictures())
	}
}

func TestOtherModulesResolveOnline(t *testing.T) {
	u, path := newOnlineUser(t), newNotebook(t,
		"import \"github.com/google/uuid\"\n%%\ndisplay.Show(display.Text(uuid.Nil.String()))",
		"%%\nfmt.Println(len(uuid.NewString()))",
		"import \"github.com/janpfeifer/gonb/gonbui/plotly\"\n%%\nfmt.Println(plotly.PlotlySrc)")
	u.tnkit("run", "--in-place", path)
	cells := codeCells(t, path)
	wantIn(t, cells[0].text()+cells[1].text()+cells[2].text(), "00000000-0000", "36", "plotly-")
}

func TestRunReportsFailuresAndWritesNothing(t *testing.T) {
	u := newUser(t)
	undefined := newNotebook(t, "var a = 1", "%%\nfmt.Println(a + b)")
	absent := newNotebook(t, "%%\ntnkit.Must(tnkit.Load(\"absent.csv\", tnkit.LoadOptions{}))")
	notebooks := map[string]string{
		undefined: `code cell 2 failed:\nCell\[2\]: Line 2: undefined: b\b`,
		absent:    `code cell 1 failed:\n.*absent.csv`,
	}
	text := filepath.Join(t.TempDir(), "text.ipynb")
	writeFile(t, text, "not JSON")
	notebooks[text] = "this is not a notebook"
	args, before := []string{"run", "--in-place", "--html"}, map[string]string{}
	for path := range notebooks {
		args, before[path] = append(args, path), readFile(t, path)
	}
	out := u.fails(args...)
	for path, want := range notebooks {
		if !regexp.MustCompile(regexp.QuoteMeta(path)+": "+want).MatchString(out) ||
			strings.Contains(out, "goroutine") {
			t.Errorf("no plain report %q in:\n%s", want, out)
		}
		if readFile(t, path) != before[path] || len(testutil.Must(os.ReadDir(filepath.Dir(path)))) != 1 {
			t.Errorf("%s was changed or got company", path)
		}
	}
	wantIn(t, u.fails("run", "--timeout", "1s", newNotebook(t, "%%\ntime.Sleep(time.Hour)")), "ran for more than 1 s")
}

func TestAnExportShowsItsFiguresOffline(t *testing.T) {
	u, path := newUser(t), newNotebook(t, `%%
pod := tnkit.Must(tnkit.POD(tnkit.Must(generators.PeriodicER(generators.PeriodicEROptions{})), tnkit.PODOptions{}))
display.Show(pod.Orbit(), pod.Spectrum())
tnkit.Check(pod.Spectrum().Save("spectrum.html"))`)
	before := readFile(t, path)
	if u.tnkit("run", "--html", path); readFile(t, path) != before {
		t.Error("the notebook was changed")
	}
	page := newTab(t, "file://"+filepath.Join(filepath.Dir(path), "spectrum.html"))
	page.until(`() => document.querySelector('canvas')`)
	if asked := page.takeRequests(); len(asked) > 0 {
		t.Errorf("a saved figure asked for %v", asked)
	}
	page.MustNavigate("file://" + strings.TrimSuffix(path, ".ipynb") + ".html").MustWaitLoad()
	if n := page.pictures(outputs); n != 2 {
		t.Errorf("the export shows %d pictures of 2", n)
	}
	page.takeRequests() // an export asks the web for MathJax and ECharts, and does without
}

func TestRunReplacesOnlyItsOwnPage(t *testing.T) {
	u := newUser(t)
	saving := newNotebook(t, "%%\ntnkit.Check(display.Text(\"my report\").Save(\"blank.html\"))")
	page := strings.TrimSuffix(saving, ".ipynb") + ".html"
	for range 2 { // the page is saved during the run, and is then there before it
		wantIn(t, u.fails("run", "--html", saving), "FAILED", "would replace "+page)
		if content := readFile(t, page); !strings.Contains(content, "my report") || strings.Contains(content, "Save") {
			t.Fatal("the notebook's own page was replaced")
		}
	}

	plain := newNotebook(t, "var first = 1")
	u.tnkit("run", "--html", plain)
	writeFile(t, plain, strings.Replace(readFile(t, plain), "first", "second", 1))
	u.tnkit("run", "--html", plain)
	wantIn(t, readFile(t, strings.TrimSuffix(plain, ".ipynb")+".html"), ">second<")
}

func TestAFailedSaveFailsTheRun(t *testing.T) {
	path := newNotebook(t, "%%\ndisplay.Text(\"a\").Save(\"no such folder/a.html\")\nfmt.Println(\"went on\")")
	out := newUser(t).fails("run", path)
	if wantIn(t, out, "FAILED", "no such folder/a.html"); strings.Contains(out, "ok  ") {
		t.Errorf("it printed %s", out)
	}
}
