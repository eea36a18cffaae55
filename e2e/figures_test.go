package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/tnkit/tnkit/internal/lab/echarts"
)

// The label would set window.ran if it were ever taken for HTML.
const figureCell = `%%
label, nan := "A&B </script><img src=x onerror=ran=1> $x$", math.NaN()
names := display.Axis{Categories: []string{"Ann", label}}
own := charts.NewBar()
own.SetGlobalOptions(charts.WithTitleOpts(opts.Title{Title: label}),
	charts.WithTooltipOpts(opts.Tooltip{Trigger: "axis"}))
own.SetXAxis([]string{"a", "b", "c"}).AddSeries(label, []opts.BarData{{Value: nan}, {Value: 7.5}, {Value: 0}})
card := display.Card(label, []display.Fact{{Name: "Label", Value: label}}, []string{"A doubt."},
	display.Plot(display.Axes{}, display.Line{Name: label, Y: []float64{0.4, nan, 0, 0.25, 0.1}}).Interactive(),
	display.Heatmap(mat.NewDense(2, 2, []float64{1, -2, nan, 3}),
		display.HeatmapOptions{X: names, Y: names}).Interactive(),
	display.From(own),
	display.Table([]string{"Name", "Share"}, [][]any{{label, display.Percent(0.5)}}))
display.Show(card)
tnkit.Check(card.Save("card.html"))`

const figureLabel = "A&B </script><img src=x onerror=ran=1> $x$"

// jsView is the ECharts instance of a chart's element.
const jsView = `(await tnkitECharts).getInstanceByDom(this.lastChild)`

// pointAt moves the mouse to where a chart shows the values x and y.
func pointAt(chart *rod.Element, x, y float64) {
	chart.MustScrollIntoView()
	at := chart.MustEval(`async (x, y) => {
		const view = `+jsView+`, box = this.lastChild.firstChild.getBoundingClientRect();
		const zoom = box.width / view.getWidth();
		const [left, top] = view.convertToPixel({gridIndex: 0}, [x, y]);
		return [box.left + zoom * left, box.top + zoom * top];
	}`, x, y).Arr()
	chart.Page().Mouse.MustMoveTo(at[0].Num()+1, at[1].Num()).MustMoveTo(at[0].Num(), at[1].Num())
}

// exploreCard hovers over the charts of figureCell and zooms one of them.
func exploreCard(t *testing.T, p *tab) {
	t.Helper()
	p.until(`() => [...document.querySelectorAll('.tnkit-chart')].filter(c => c.querySelector('canvas')).length == 3`)
	charts := p.MustElements(".tnkit-chart")
	for _, hover := range []struct {
		chart int
		x, y  float64
		want  string
	}{
		{2, 1, 3, figureLabel + "7.5"},
		{1, 1, 0, "Row: AnnColumn: " + figureLabel + "Value: -2"},
		{0, 1, 0.2, figureLabel + ": –"},
		{0, 2, 0.2, figureLabel + ": 0"},
	} {
		eventually(t, func() bool {
			pointAt(charts[hover.chart], hover.x, hover.y)
			return strings.Contains(strings.ReplaceAll(charts[hover.chart].MustText(), "\n", ""), hover.want)
		}, "the hint", hover.want)
	}
	zoomed := func() bool {
		return charts[0].MustEval(`async () => ` + jsView + `.getOption().dataZoom[0].start > 0 &&
			this.querySelector('canvas').style.opacity == 1`).Bool()
	}
	if zoomed() {
		t.Error("the chart begins zoomed")
	}
	if err := p.Keyboard.Press(input.ControlLeft); err != nil {
		t.Fatal(err)
	}
	p.Mouse.MustScroll(0, -240)
	if err := p.Keyboard.Release(input.ControlLeft); err != nil {
		t.Fatal(err)
	}
	eventually(t, zoomed, "Ctrl and the wheel to zoom")
	if err := p.Mouse.Click(proto.InputMouseButtonLeft, 2); err != nil {
		t.Fatal(err)
	}
	eventually(t, func() bool { return !zoomed() }, "a double click to zoom out")
	if p.MustEval(`() => 'ran' in window`).Bool() {
		t.Error("a label ran as a script")
	}
}

func TestChartsAnswerThePointerAndKeepTextAsText(t *testing.T) {
	path := newNotebook(t, figureCell)
	n := newUser(t).open(path)
	n.runAll()
	exploreCard(t, n.tab)
	if got := n.output(0).MustElement("td").MustText(); got != figureLabel {
		t.Errorf("the card reads %q", got)
	}

	saved := "file://" + filepath.Join(filepath.Dir(path), "card.html")
	n.do("docmanager:save")
	n.MustNavigate(saved).MustWaitLoad()
	exploreCard(t, n.tab)
	for _, asked := range n.takeRequests() {
		if asked.Hostname() != "127.0.0.1" {
			t.Errorf("the page asked for %s", asked)
		}
	}

	// Elsewhere an output takes ECharts from a public address, here a mock, but only the pinned version.
	foreign := filepath.Join(t.TempDir(), "foreign.html")
	writeFile(t, foreign, `<meta charset="utf-8">`+string(codeCells(t, path)[0].Outputs[0].Data["text/html"]))
	script := readFile(t, only(t, shared.home, filepath.Join("tnkit-echarts-"+echarts.Version, "*.js")))
	for body, live := range map[string]bool{script: true, script + ";window.ran=1": false} {
		mock := n.HijackRequests().MustAdd(echarts.PublicURL, func(h *rod.Hijack) {
			h.Response.SetHeader("Access-Control-Allow-Origin", "*", "Cache-Control", "no-store").SetBody(body)
		})
		go mock.Run()
		n.MustNavigate("file://" + foreign).MustWaitLoad()
		n.until(`live => live ? document.querySelector('canvas') : !window.tnkitECharts`, live)
		if n.pictures("body") != 3 || n.MustEval(`() => 'ran' in window`).Bool() {
			t.Errorf("with the right script %v: a picture is lost, or the wrong script ran", live)
		}
		mock.MustStop()
	}
	if asked := n.takeRequests(); !slices.ContainsFunc(
		asked,
		func(u *url.URL) bool { return u.String() == echarts.PublicURL },
	) {
		t.Error("the public address was not asked")
	}

	checkBehindALogin(t, n.tab, string(codeCells(t, path)[0].Outputs[0].Data["text/html"]), script)

	if err := (proto.EmulationSetScriptExecutionDisabled{Value: true}).Call(n); err != nil {
		t.Fatal(err)
	}
	n.MustNavigate(saved) // without scripts no listener hears the load event, so the page is asked
	eventually(t, func() bool { return n.MustEval(`() => document.readyState`).Str() == "complete" }, "the page")
	if pictures := n.pictures("body"); pictures != 3 || n.MustHas("canvas") {
		t.Errorf("without scripts the page shows %d pictures of 3", pictures)
	}
}

// checkBehindALogin serves an output as JupyterHub does, which gives ECharts only
// to a request that repeats the _xsrf cookie in a header.
func checkBehindALogin(t *testing.T, p *tab, output, script string) {
	const token = "2|abc=="
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/user/ann/"+echarts.LocalPath:
			w.Header().Set("Set-Cookie", "_xsrf="+token)
			fmt.Fprintf(w, `<!DOCTYPE html><meta charset="utf-8"><script id="jupyter-config-data" type="text/plain">`+
				`{"baseUrl": "/user/ann/", %q: true}</script>%s`, echarts.PageOption, output)
		case r.Header.Get("X-XSRFToken") == token:
			fmt.Fprint(w, script)
		default:
			http.Error(w, "log in", http.StatusForbidden)
		}
	}))
	defer hub.Close()
	p.MustNavigate(hub.URL + "/user/ann/lab").MustWaitLoad()
	liveCharts(p, 3)
}
