package display

import (
	"encoding/json"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/internal/testutil"
)

// curve is a plotter that moves and scales the canvas.
type curve struct{}

func (curve) Plot(c draw.Canvas, _ *plot.Plot) {
	c.Push()
	defer c.Pop()
	c.Translate(c.Center())
	c.Scale(2, -2)
	var path vg.Path
	path.Move(vg.Point{})
	path.CubeTo(vg.Point{X: 10, Y: 40}, vg.Point{X: 30, Y: 40}, vg.Point{X: 40})
	c.Fill(path)
}

func TestAGonumPlotLooksAsGonumDrawsIt(t *testing.T) {
	p := plot.New()
	p.Title.Text, p.Y.Label.Text = "π and λ", hostile
	wave := plotter.NewFunction(math.Sin)
	wave.Dashes = []vg.Length{4, 2}
	p.Add(
		wave,
		plotter.NewGrid(),
		testutil.Must(plotter.NewScatter(plotter.XYs{{X: 0, Y: -1}, {X: 3, Y: 0.5}, {X: 6, Y: 1}})),
		testutil.Must(
			plotter.NewBarChart(plotter.Values{0.3, 0.6}, 20),
		),
		plotter.NewImage(image.NewGray(image.Rect(0, 0, 2, 2)), 4, 0, 5, 0.5),
		curve{},
	)
	const margin = canvas.Pad * vg.Inch / 96
	theirs := vgimg.NewWith(vgimg.UseWH(480*vg.Inch/96, 320*vg.Inch/96), vgimg.UseDPI(192))
	p.Draw(draw.Crop(draw.New(theirs), margin, -margin, margin, -margin))
	d := drawnBy(t, From(p))
	if diff := difference(
		canvas.Resampled(d.Raster(2), 480, 320),
		theirs.Image(),
	); diff > 15 ||
		!slices.Contains(d.words(), hostile) {
		t.Errorf("the pictures differ by %g of 255; words %q", diff, d.words())
	}
}

func TestAPanicInGonumIsAnError(t *testing.T) {
	p := plot.New()
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{}
	p.Add(testutil.Must(plotter.NewLine(plotter.XYs{{X: 0, Y: 0}, {X: 1, Y: 1}})))
	if err := From(p).Err(); err == nil || !strings.Contains(err.Error(), "greater than 0") {
		t.Errorf("got %v", err)
	}
}

func TestAGoEChartsChartKeepsItsGapsAndGetsAPicture(t *testing.T) {
	line := charts.NewLine()
	line.SetGlobalOptions(charts.WithTitleOpts(opts.Title{Title: "Mine"}))
	data := []opts.LineData{{Value: 0.4}, {Value: nan}, {Value: 0}}
	line.SetXAxis([]string{"a", "b", "c"}).AddSeries(hostile, data)
	f := From(line)
	page := string(sent[json.RawMessage](t, f.fragment()))
	if !strings.Contains(page, `[{"value":0.4},{},{"value":0}]`) || data[1].Value == nil {
		t.Errorf("the data became %v, and the script has %s", data, page)
	}
	d := drawnBy(t, f.body.(userChart).still)
	_, y := d.reach(d.dots(Blue))
	testutil.Close(t, "the dots", []float64{y.Lo, y.Hi}, []float64{0, 0.4}, 1e-9)
	for _, word := range []string{"Mine", hostile, "c"} {
		if !slices.Contains(d.words(), word) {
			t.Errorf("%q is not among %q", word, d.words())
		}
	}
}

func TestGoEChartsTimesAreDates(t *testing.T) {
	line := charts.NewLine()
	line.SetGlobalOptions(charts.WithXAxisOpts(opts.XAxis{Type: "time"}))
	line.AddSeries(
		"s",
		[]opts.LineData{
			{Value: []any{"2019-02-08", "1"}},
			{Value: []any{time.Date(2019, 2, 9, 0, 0, 0, 0, time.UTC), 2}},
		},
	)
	d := drawnBy(t, From(line).body.(userChart).still)
	x, y := d.reach(d.dots(Blue))
	testutil.Close(t, "the dots", []float64{x.Lo, x.Hi, y.Lo, y.Hi}, []float64{1549584000, 1549670400, 1, 2}, 1e-3)
}

func TestOtherGoEChartsChartsShowTheirData(t *testing.T) {
	heat := charts.NewHeatMap()
	heat.SetGlobalOptions(
		charts.WithXAxisOpts(opts.XAxis{Type: "category", Data: []string{"x"}}),
		charts.WithYAxisOpts(opts.YAxis{Type: "category", Data: []string{"y"}}),
	)
	for want, chart := range map[string]any{
		"Bar chart":    charts.NewPie().AddSeries("s", []opts.PieData{{Name: "slice", Value: 1}}),
		"Scatter plot": charts.NewScatter().AddSeries("s", []opts.ScatterData{{Value: []float64{1, nan}}}),
		"Heatmap":      heat.AddSeries("s", []opts.HeatMapData{{Value: [3]any{0, 0, 5}}}),
		"Table of 2 rows": charts.NewGraph().AddSeries("s", []opts.GraphNode{{Name: "a"}, {Name: "b"}},
			[]opts.GraphLink{{Source: "a", Target: "b"}}),
	} {
		if got := From(chart).String(); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACrowdedGonumScatterIsThinnedAndKeepsItsOutlier(t *testing.T) {
	const n = 100_000
	x, y, points := noise(1, n), noise(2, n), make(plotter.XYs, n)
	for i := range points {
		points[i] = plotter.XY{X: x[i], Y: y[i]}
	}
	points[n-1] = plotter.XY{X: 8, Y: 8}
	p, scatter := plot.New(), testutil.Must(plotter.NewScatter(points))
	scatter.Shape = draw.CircleGlyph{}
	p.Add(scatter)
	dots := opsOf[canvas.DotsOp](drawnBy(t, From(p)))
	if last := dots[len(dots)-1].At[0]; len(dots) < 8000 || len(dots) > n/4 || last.X < 460 || last.Y > 20 {
		t.Errorf("%d dots, the last at %v", len(dots), last)
	}
	scatter.Color = canvas.Translucent(Blue, 0.1) // now each one darkens the picture
	if dots := opsOf[canvas.DotsOp](drawnBy(t, From(p))); len(dots) != n {
		t.Errorf("%d translucent dots", len(dots))
	}
}

func TestTinyCellsSideBySideAreNotThinned(t *testing.T) {
	const side = 200
	f := fromGonum(func(c draw.Canvas) {
		for i := range side * side {
			corner := vg.Point{X: vg.Length(i%side) / 2, Y: vg.Length(i/side) / 2}
			c.Fill(vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: 0.5, Y: 0.5})}.Path())
		}
	})
	if cells := len(opsOf[canvas.FillOp](drawnBy(t, f))); cells != side*side {
		t.Errorf("%d cells", cells)
	}
}

func TestAComplexMatrixIsTwoHeatmaps(t *testing.T) {
	words := drawnBy(t, From(mat.NewCDense(1, 3, []complex128{3 + 4i, 1i, 0}))).words()
	for _, want := range []string{"Magnitude", "5", "Phase (radians)", "π"} {
		if !slices.Contains(words, want) {
			t.Errorf("%q is not among %q", want, words)
		}
	}
}

func TestNumbersThatNameCategoriesAreWrittenOut(t *testing.T) {
	bar := charts.NewBar()
	bar.SetXAxis([]int{20240301}).AddSeries("Links", []opts.BarData{{Value: 3}})
	if words := drawnBy(t, From(bar)).words(); !slices.Contains(words, "20240301") {
		t.Error(words)
	}
}
