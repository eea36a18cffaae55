package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display"
	handout "github.com/tnkit/tnkit/display/echarts"
	"github.com/tnkit/tnkit/internal/lab/echarts"
	"github.com/tnkit/tnkit/internal/testutil"
)

// daysOf2019 returns the midnights of a year, and their axis.
func daysOf2019() ([]float64, display.Axis) {
	days := make([]time.Time, 365)
	for i := range days {
		days[i] = time.Date(2019, 1, 1+i, 0, 0, 0, 0, time.UTC)
	}
	return display.Times(days), display.Axis{Label: "Date", Zone: time.UTC}
}

// The charts of yearReport, in their order on the page.
const (
	barChart = iota
	dayHeatmap
	nodeHeatmap
	circleChart
	stripChart
)

// yearReport has a map with its slider above charts of a year, and other charts in a second section.
func yearReport() display.Figure {
	days, dates := daysOf2019()
	counts, seasons := make([]float64, len(days)), make([]string, len(days))
	for i := range counts {
		counts[i], seasons[i] = float64(i), []string{"Cold", "Warm", "Wet"}[i/122]
	}
	square := func(x float64) [][][2]float64 { return [][][2]float64{{{x, 0}, {x + 1, 0}, {x + 1, 1}, {x, 1}}} }
	player := display.Player(3, len(days), func(i int) (string, []display.Edge) {
		return fmt.Sprint("Day ", i), []display.Edge{{From: i % 2, To: 2}}
	}, display.GraphOptions{
		X: []float64{0.2, 0.8, 1.5}, Y: []float64{0.5, 0.2, 0.9}, Names: []string{"Ann", "Bo", "Cy"},
		Kinds: []display.EdgeKind{{Name: "Imports"}},
		Areas: []display.Area{{Rings: square(0), Focus: true, Nodes: []int{0, 1}}, {Rings: square(1), Name: "East"}},
	})
	const nodes = 150
	ids, classes, links := make([]string, nodes), make([]string, nodes), mat.NewDense(nodes, nodes, nil)
	for i := range ids {
		ids[i], classes[i] = fmt.Sprint("id", 1000+i), fmt.Sprint("class", i/50)
		links.Set(i, i, 7)
	}
	names := display.Axis{Categories: ids}
	return display.Report("A year of trade",
		display.Section{Heading: "Flows", Finding: "Trade grows.", Code: "tnkit hybrid FILE", Figures: []display.Figure{
			display.Linked(player, days, display.Row(
				display.Plot(display.Axes{X: dates}, display.Band{Name: "Range", X: days, Low: counts, High: counts},
					display.Bars{Name: "New", X: days, Y: counts}),
				display.Heatmap(mat.NewDense(1, len(days), counts), display.HeatmapOptions{X: dates, XValues: days}))),
		}},
		display.Section{Heading: "Modes", Finding: "It repeats daily.", Figures: []display.Figure{
			display.Card("Modes", []display.Fact{{Name: "Input", Value: strings.Repeat("long/path/", 20)}}, nil,
				display.Heatmap(links, display.HeatmapOptions{X: names, Y: names, RowGroups: classes}),
				display.UnitCircle(display.Eigenvalues{Values: []complex128{0.1i}, Labels: []string{"24 hours"}}),
				display.Plot(display.Axes{X: dates}, display.Strip{Name: "Season", X: days, Groups: seasons})),
		}})
}

// carryECharts lets the pages that the test saves carry ECharts, and returns its path.
func carryECharts(t *testing.T) string {
	if os.Getenv(echarts.FileEnv) == "" {
		if testing.Short() {
			t.Skip("it needs the set-up's copy of ECharts")
		}
		if shared.once.Do(func() { setUp(t) }); !shared.ready {
			t.Fatal("the set-up failed")
		}
		t.Setenv(echarts.FileEnv, only(t, shared.home, filepath.Join("tnkit-echarts-"+echarts.Version, "*.js")))
	}
	return os.Getenv(echarts.FileEnv)
}

// liveCharts waits until so many charts have their overlay, and returns them.
func liveCharts(p *tab, n int) rod.Elements {
	p.t.Helper()
	p.until(`n => document.querySelectorAll('.tnkit-chart:has(canvas)').length == n`, n)
	return p.MustElements(".tnkit-chart")
}

// wantHint hovers at the values x and y of a chart until it shows a text.
func wantHint(t *testing.T, chart *rod.Element, x, y float64, want string) {
	t.Helper()
	eventually(t, func() bool {
		pointAt(chart, x, y)
		return strings.Contains(chart.MustText(), want)
	}, "the hint", want)
}

// zoomedTexts zooms a chart to a range of percentages, and returns the texts that ECharts then draws.
func zoomedTexts(chart *rod.Element, from, to float64) string {
	return chart.MustEval(`async (start, end) => {
		const view = `+jsView+`;
		view.dispatchAction({type: 'dataZoom', start, end});
		await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
		return view.getZr().storage.getDisplayList(true).map(e => e.style.text).filter(Boolean).join('|');
	}`, from, to).Str()
}

// cursorMiss returns the pixels between the slider's mark in a chart and a value of its x axis.
func cursorMiss(chart *rod.Element, x float64) float64 {
	return math.Abs(chart.MustEval(`async x => {
		const view = `+jsView+`, box = this.lastChild.firstChild.getBoundingClientRect();
		const cursor = [...this.querySelectorAll('.tnkit-cursor')].find(c => c.style.display == 'block');
		const line = cursor.firstChild.getBoundingClientRect();
		return box.left + box.width / view.getWidth() * view.convertToPixel({xAxisIndex: 0}, x) - line.left - 1;
	}`, x).Num())
}

const jsMoveSlider = `day => {
	const slider = document.querySelector('.tnkit-player input');
	slider.value = day;
	slider.dispatchEvent(new Event('input'));
}`

func TestASavedReport(t *testing.T) {
	library := carryECharts(t)
	path := filepath.Join(t.TempDir(), "report.html")
	if err := yearReport().Save(path); err != nil {
		t.Fatal(err)
	}
	p := newTab(t, "file://"+path)
	days, _ := daysOf2019()
	july20 := 1000 * days[200]
	charts := liveCharts(p, 5)

	if title := p.MustInfo().Title; title != "A year of trade" {
		t.Errorf("the tab reads %q", title)
	}
	wantHint(t, charts[barChart], july20, 100, "Date: 2019-07-20\nRange: 200 to 200\nNew: 200")
	wantHint(t, charts[nodeHeatmap], 120, 120, "Row: id1120 (class2)\nColumn: id1120\nValue: 7")
	wantHint(t, charts[circleChart], 0, 0.1, "24 hours")
	wantHint(t, charts[stripChart], july20, 0, "Season: Warm\nDate: 2019-05-03 to 2019-09-01")

	for _, zoom := range []struct {
		chart    int
		from, to float64
		want     string
	}{
		{dayHeatmap, 54, 56, "20 Jul|2019"},
		{nodeHeatmap, 10, 60, "class0|class1"},
		{nodeHeatmap, 78, 82, "id1119|id1120|id1121"},
		{circleChart, 30, 70, "24 hours"},
	} {
		if got := zoomedTexts(charts[zoom.chart], zoom.from, zoom.to); !strings.Contains(got, zoom.want) {
			t.Errorf("chart %d, zoomed, reads %q and not %q", zoom.chart, got, zoom.want)
		}
	}
	wantHint(t, charts[dayHeatmap], july20, 0.05, "Date: 2019-07-20\nValue: 200")

	p.MustEval(jsMoveSlider, 200)
	for _, chart := range charts[:2] { // the second is still zoomed
		if miss := cursorMiss(chart, july20); miss > 1.5 {
			t.Errorf("the slider's mark is %g pixels from its day", miss)
		}
	}
	player := p.MustElement(".tnkit-player svg").MustScrollIntoView()
	box := player.MustShape().Box()
	p.Mouse.MustMoveTo(box.X+0.4*box.Width, box.Y+0.6*box.Height)
	p.until(`() => document.querySelector('.tnkit-hint').innerText == 'East'`)

	checkOnAPhone(t, p, july20)
	checkWithScriptsMoved(t, p, path)
	checkHandedOut(t, p, library)
}

// checkOnAPhone loads the report again on a touch screen of 390 pixels.
func checkOnAPhone(t *testing.T, p *tab, july20 float64) {
	p.MustSetViewport(390, 800, 2, true)
	if err := (proto.EmulationSetTouchEmulationEnabled{Enabled: true}).Call(p); err != nil {
		t.Fatal(err)
	}
	p.MustReload().MustWaitLoad()
	charts := liveCharts(p, 5)
	if width := p.MustEval(`() => document.documentElement.scrollWidth`).Int(); width > 390 {
		t.Errorf("the page is %d pixels wide", width)
	}
	scale := p.MustEval(`() => Math.min(
		...[...document.querySelectorAll('img')].map(i => i.getBoundingClientRect().width / i.naturalWidth),
		document.querySelector('.tnkit-player svg').getScreenCTM().a)`).Num()
	if scale < 0.95 {
		t.Errorf("a picture and its legend shrink to %g of their size", scale)
	}
	p.MustEval(jsMoveSlider, 200)
	if miss := cursorMiss(charts[barChart], july20); miss > 1.5 {
		t.Errorf("on a phone the slider's mark is %g pixels from its day", miss)
	}

	charts[nodeHeatmap].MustEval(`() => this.scrollIntoView({block: 'center'})`)
	box, before := charts[nodeHeatmap].MustShape().Box(), p.MustEval(`() => scrollY`).Num()
	finger := &proto.InputTouchPoint{X: box.X + box.Width/2, Y: box.Y + box.Height/3}
	p.Touch.MustStart(finger)
	for range 10 {
		finger.Y += 15
		p.Touch.MustMove(finger)
	}
	p.Touch.MustEnd()
	p.until(`before => scrollY < before - 50`, before)
	p.MustSetViewport(1400, 1000, 1, false)
}

// checkWithScriptsMoved shows the report as VS Code shows an output: it sets the
// HTML, and then appends a copy of each script to the whole.
func checkWithScriptsMoved(t *testing.T, p *tab, path string) {
	blank := filepath.Join(t.TempDir(), "blank.html")
	writeFile(t, blank, `<!DOCTYPE html><meta charset="utf-8"><div id="output"></div>`)
	p.MustNavigate("file://" + blank).MustWaitLoad()
	_, body, _ := strings.Cut(readFile(t, path), "<main>")
	p.MustEval(`html => {
		output.innerHTML = html;
		for (const {text} of output.querySelectorAll('script:not([type])')) {
			output.appendChild(Object.assign(document.createElement('script'), {text})).remove();
		}
	}`, body)
	wantHint(t, liveCharts(p, 5)[circleChart], 0, 0.1, "24 hours")
	p.until(`() => document.querySelector('.tnkit-player input') && !document.querySelector('#output > div')`)
}

// checkHandedOut shows a chart through go-echarts' own page.
func checkHandedOut(t *testing.T, p *tab, library string) {
	names := display.Axis{Label: figureLabel, Categories: []string{"Ann", "__f__'" + figureLabel}}
	chart := testutil.Must(handout.Chart(display.Plot(display.Axes{X: names, Y: display.Axis{Log: true}},
		display.Band{Low: []float64{1, 2}, High: []float64{3, 4}},
		display.Bars{Name: "__f__" + figureLabel, Y: []float64{3, 500}})))
	chart.AssetsHost = ""
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "echarts.min.js"), readFile(t, library))
	writeFile(t, filepath.Join(dir, "own.html"), string(chart.RenderContent()))
	p.MustNavigate("file://" + filepath.Join(dir, "own.html")).MustWaitLoad()
	p.until(`() => {
		const view = echarts.getInstanceByDom(document.querySelector('.item'));
		const [x, y] = view.convertToPixel({gridIndex: 0}, [1, 100]);
		view.dispatchAction({type: 'showTip', x, y});
		return document.body.innerText.includes('$x$: 500');
	}`)
	if p.MustEval(`() => 'ran' in window`).Bool() {
		t.Error("a label ran as a script")
	}
}
