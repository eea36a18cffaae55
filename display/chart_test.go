package display

import (
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/internal/testutil"
)

func TestNaNIsAGapAndZeroIsSeen(t *testing.T) {
	d := drawnBy(t, Plot(Axes{}, Line{Name: hostile, Y: []float64{0.4, nan, 0}}))
	dots := d.dots(Blue)
	if len(d.strokes(Blue)) != 0 || len(dots) != 2 {
		t.Fatalf("lines %v and dots %v, want two dots alone", d.strokes(Blue), dots)
	}
	x, y := d.read(dots[1])
	testutil.Close(t, "the zero", []float64{x, y}, []float64{2, 0}, 1e-9)
	if d.frame.Area.Bottom()-dots[1].Y < 5 {
		t.Error("the zero lies on the axis")
	}
}

func TestAConstantSeriesGetsAPaddedRange(t *testing.T) {
	d := drawnBy(t, Plot(Axes{}, Line{Y: []float64{1, 1 - 2e-16, nan, 1}}))
	testutil.Close(t, "limits", []float64{d.frame.Y.Lo, d.frame.Y.Hi}, []float64{0.9, 1.1}, 1e-9)
	if lines := d.strokes(Blue); len(lines) != 1 || len(lines[0]) != 2 || len(d.dots(Blue)) != 1 {
		t.Errorf("lines %v and dots %v, want one segment, a gap and a dot", lines, d.dots(Blue))
	}
}

func TestZeroIsMarkedAtTheFloorOfALogAxis(t *testing.T) {
	d := drawnBy(t, Plot(Axes{Y: Axis{Log: true}}, Line{Y: []float64{3, 1, 0}}))
	marks := d.fills(Blue)
	if len(marks) != 1 || marks[0][0].Y != d.frame.Area.Bottom() ||
		d.frame.YLabels.Ticks[0] != (axes.Tick{Label: "≤ 0"}) {
		t.Errorf("marks %v, ticks %v", marks, d.frame.YLabels.Ticks)
	}
	if line := d.strokes(Blue)[0]; d.frame.Area.Bottom()-line[1].Y < 20 {
		t.Errorf("1 is hard to tell from 0: %v", line)
	}
}

func TestBarsStackOnBothSidesOfZero(t *testing.T) {
	d := drawnBy(t, Plot(Axes{},
		Bars{Y: []float64{2, 1}, Stacked: true}, Bars{Y: []float64{-1, nan}, Stacked: true},
		Bars{X: []float64{1, 0}, Y: []float64{-4, 3}, Stacked: true}))
	for layer, want := range [][]float64{{0, 0, 2, 1, 0, 1}, {0, -1, 0}, {1, -4, 0, 0, 2, 5}} {
		var got []float64
		for _, bar := range d.fills(SeriesColor(layer)) {
			x, y := d.reach(bar)
			got = append(got, (x.Lo+x.Hi)/2, y.Lo, y.Hi)
		}
		testutil.Close(t, "centre, bottom and top of each bar", got, want, 1e-9)
	}
}

func TestBarsStandSideBySide(t *testing.T) {
	d := drawnBy(t, Plot(Axes{}, Bars{Y: []float64{2, 1}}, Bars{Y: []float64{3, 3}}))
	first, _ := d.reach(d.fills(Blue)[0])
	second, height := d.reach(d.fills(Orange)[0])
	testutil.Close(
		t,
		"edges",
		[]float64{first.Lo, first.Hi, second.Lo, second.Hi, height.Lo, d.frame.Y.Lo},
		[]float64{-0.4, 0, 0, 0.4, 0, 0},
		1e-9,
	)
}

func TestABandBreaksAtGapsAndSharesItsLinesColour(t *testing.T) {
	d := drawnBy(
		t,
		Plot(Axes{}, Band{Low: []float64{0, 1, nan, 1, 2}, High: []float64{2, 3, 3, 4, 5}}, Line{Y: []float64{1, 2}}),
	)
	parts := d.fills(canvas.Translucent(Blue, shadeOpacity))
	if len(parts) != 2 || len(d.strokes(Blue)) != 1 {
		t.Fatalf("%d parts, %d blue lines", len(parts), len(d.strokes(Blue)))
	}
	x, y := d.reach(parts[1])
	testutil.Close(t, "second part", []float64{x.Lo, x.Hi, y.Lo, y.Hi}, []float64{3, 4, 1, 5}, 1e-9)
}

func TestRulesCrossTheChartAndStayInView(t *testing.T) {
	d := drawnBy(t, Plot(Axes{}, Line{Y: []float64{0, 1}}, HLine{Y: 5, Color: Red}, VLine{X: -2, Color: Green}))
	across, y := d.reach(d.strokes(Red)...)
	x, up := d.reach(d.strokes(Green)...)
	testutil.Close(
		t,
		"rules",
		[]float64{y.Lo, y.Hi, x.Lo, x.Hi, across.Hi, up.Lo},
		[]float64{5, 5, -2, -2, d.frame.X.Hi, d.frame.Y.Lo},
		1e-9,
	)
}

func TestLimitsCutLinesOff(t *testing.T) {
	d := drawnBy(t, Plot(Axes{Y: Axis{Min: 0, Max: 1}}, Line{Y: []float64{0, 4}}))
	x, y := d.reach(d.strokes(Blue)...)
	testutil.Close(t, "end", []float64{x.Hi, y.Hi}, []float64{0.25, 1}, 1e-4)
}

func TestTheUnitCircleIsRoundAtAnySize(t *testing.T) {
	for _, size := range [][2]int{{0, 0}, {900, 200}, {200, 600}} {
		d := drawnBy(
			t,
			UnitCircle(
				Eigenvalues{Values: []complex128{1i}, Reference: true},
				Eigenvalues{Values: []complex128{1i, 3}},
			).Size(size[0], size[1]),
		)
		centre, top := d.frame.At(0, 0), d.dots(Blue)[0]
		for _, p := range d.strokes(Gray)[0] {
			testutil.Close(
				t,
				"radius",
				[]float64{math.Hypot(p.X-centre.X, p.Y-centre.Y)},
				[]float64{centre.Y - top.Y},
				1e-6,
			)
		}
		if x, y := d.reach(d.strokes(Black)...); !(x.Lo < 0 && x.Hi > 0 && y.Lo < 1 && y.Hi > 1) {
			t.Errorf("size %v: no ring around the reference", size)
		}
	}
}

func TestAnOrbitIsColouredByTime(t *testing.T) {
	d := drawnBy(t, Orbit([]float64{0, 1, 2}, []float64{5, 7, 6}, OrbitOptions{Times: []float64{10, 20, 30}}))
	for i, c := range []uint32{0x440154, 0x21918c, 0xfde725} { // viridis at 0, ½ and 1
		x, _ := d.read(d.dots(canvas.RGB(c))[0])
		testutil.Close(t, "x", []float64{x}, []float64{float64(i)}, 1e-9)
	}
	if words := d.words(); !slices.Contains(words, "Time") || !slices.Contains(words, "30") {
		t.Errorf("no colour bar among %q", words)
	}
}

func TestAPeriodicOrbitShowsEveryLap(t *testing.T) {
	x, y := slices.Repeat([]float64{0, 1, 2}, 10), slices.Repeat([]float64{5, 7, 6}, 10)
	d := drawnBy(t, Orbit(x, y, OrbitOptions{}))
	var rings []canvas.DotsOp
	for _, o := range opsOf[canvas.DotsOp](d) {
		if o.At[0] == d.frame.At(0, 5) {
			rings = append(rings, o)
		}
	}
	first, last := rings[0], rings[len(rings)-1]
	if first.Color != Sequential.At(0) || last.Color != Sequential.At(27.0/29) || first.Diameter < 3*last.Diameter {
		t.Errorf("the first place has %v", rings)
	}
}

func TestASpectrumAddsUp(t *testing.T) {
	d := drawnBy(t, Spectrum([]float64{0.5, 0.25, 0.125}, SpectrumOptions{Cumulative: true}))
	x, y := d.reach(d.strokes(Orange)...)
	testutil.Close(t, "the running total", []float64{x.Lo, x.Hi, y.Lo, y.Hi}, []float64{1, 3, 0.5, 0.875}, 1e-9)
}

func TestThinningKeepsSpikesAndOutliers(t *testing.T) {
	x, y := noise(1, 100_000), noise(2, 100_000)
	y[31_415], y[77_777] = 50, -40
	for name, layer := range map[string]Layer{
		"line": Line{Y: y}, "path": Line{X: x, Y: y}, "points": Points{X: x, Y: y},
		"bars": Bars{Y: y}, "band": Band{Low: y, High: y},
	} {
		d := drawnBy(t, Plot(Axes{}, layer))
		paths := slices.Concat(
			d.strokes(Blue),
			d.fills(Blue),
			d.fills(canvas.Translucent(Blue, shadeOpacity)),
			[][]canvas.Point{d.dots(Blue)},
		)
		_, reach := d.reach(paths...)
		testutil.Close(t, name, []float64{reach.Lo, reach.Hi}, []float64{-40, 50}, 1e-9)
		if n := canvas.Corners(paths); n > 12_000 {
			t.Errorf("%s: %d points are drawn", name, n)
		}
	}
}

func TestFiguresCopyTheirData(t *testing.T) {
	y, names := []float64{1, 2}, []string{"a", "b"}
	f := Row(
		Plot(Axes{X: Axis{Categories: names}}, Bars{Y: y, Stacked: true}, Bars{Y: y, Stacked: true}),
		Heatmap(mat.NewDense(1, 2, y), HeatmapOptions{}),
	)
	before := written(t, f, "svg")
	if y[1] != 2 {
		t.Errorf("stacking changed the data to %v", y)
	}
	if y[0], names[0] = 9, "z"; written(t, f, "svg") != before {
		t.Error("the figure changed with its data")
	}
}

func TestMistakesAreErrors(t *testing.T) {
	one := mat.NewDense(1, 1, nil)
	for want, f := range map[string]Figure{
		`line "a": it has 1 X values for 2 points`: Plot(Axes{}, Line{Name: "a", X: []float64{1}, Y: []float64{1, 2}}),
		"0 Low values for 1":                       Plot(Axes{}, Band{High: []float64{1}}),
		"Min must be below Max":                    Plot(Axes{X: Axis{Min: 2, Max: 1}}),
		"must be positive":                         Plot(Axes{Y: Axis{Log: true, Min: -1, Max: 1}}),
		"cannot be logarithmic":                    Plot(Axes{X: Axis{Log: true, Zone: time.UTC}}),
		"80 to 4000":                               Text("a").Size(5000, 0),
		"not nil":                                  Heatmap(nil, HeatmapOptions{}),
		"at least one cell":                        Heatmap(&mat.Dense{}, HeatmapOptions{}),
		"1 rows but 2 groups":                      Heatmap(one, HeatmapOptions{RowGroups: []string{"a", "b"}}),
		"row 1 of the table has 2 values":          Card("", nil, nil, Table([]string{"a"}, [][]any{{1, 2}})),
		"at least 1 column":                        Grid(0),
		"*mat.Dense is nil":                        From((*mat.Dense)(nil)),
	} {
		if err := Row(
			Text("fine"),
			f,
		).Title("x").
			Write(io.Discard, "svg"); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// Whatever the numbers, a chart has finite coordinates, distinct tick labels and a form for ECharts.
func TestExtremeNumbers(t *testing.T) {
	extremes := []float64{
		0,
		1,
		-1,
		1 + 2e-16,
		1e-310,
		5e-324,
		1e-20,
		1e9,
		1e9 + 1,
		1e18,
		1e300,
		math.MaxFloat64,
		-math.MaxFloat64,
		nan,
		math.Inf(1),
		math.Inf(-1),
	}
	r, images := rand.New(rand.NewPCG(1, 0)), regexp.MustCompile(`base64,[^"]*`)
	for range 400 {
		n := r.IntN(4)
		some := func() (values []float64) {
			for range n {
				values = append(values, extremes[r.IntN(len(extremes))])
			}
			return values
		}
		axis := func() Axis { return []Axis{{}, {}, {Log: true}, {Zone: time.UTC}, {Percent: true}}[r.IntN(5)] }
		x, y, z := some(), some(), some()
		frame := Axes{X: axis(), Y: axis(), Color: axis(), Equal: r.IntN(4) == 0}
		f := Plot(
			frame,
			Line{X: x, Y: y},
			Points{X: x, Y: y, Values: z},
			Bars{X: x, Y: y, Stacked: true},
			Bars{X: x, Y: z, Stacked: true},
			Band{X: x, Low: y, High: z},
			Spans{From: x, To: y},
			Segments{X0: x, Y0: y, X1: z, Y1: x},
		)
		if n > 0 && r.IntN(4) == 0 {
			f = Heatmap(
				mat.NewDense(1, n, z),
				HeatmapOptions{X: frame.X, XValues: x, Color: frame.Color, Palette: Palette(r.IntN(5))},
			)
		}
		d := drawnBy(t, f)
		svg, labels := string(d.SVG("")), labelsOf(d.frame.YLabels.Ticks)
		d.Raster(0.1)
		option, err := f.ECharts()
		if err == nil {
			_, err = json.Marshal(option)
		}
		svg = images.ReplaceAllString(svg, "")
		if err != nil || strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") ||
			len(slices.Compact(slices.Clone(labels))) < len(labels) {
			t.Fatalf("x %v, y %v, z %v on %+v: labels %q, error %v", x, y, z, frame, labels, err)
		}
	}
}
