package display

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/internal/testutil"
)

func TestGroupsTakeColoursInNaturalOrder(t *testing.T) {
	groups := []string{"10", "2", "", "1"}
	d := drawnBy(t, Plot(Axes{X: Axis{Categories: strings.Fields("a b c d")}, Y: Axis{Min: 0.1, Max: 0.9}},
		Points{Y: []float64{0.5, 0.5, 0.5, 0.5}, Groups: groups}))
	for i, c := range []int{2, 1, 7, 0} {
		if x, _ := d.read(d.dots(SeriesColor(c))[0]); math.Abs(x-float64(i)) > 1e-9 {
			t.Errorf("group %q is not in colour %d", groups[i], c)
		}
	}
	drawing := drawnBy(t, Graph(4, nil, GraphOptions{Groups: groups}))
	for name, f := range map[string]drawn{"chart": d, "drawing": drawing} {
		if words := f.words(); !slices.Equal(words[len(words)-3:], []string{"1", "2", "10"}) {
			t.Errorf("the %s's legend is the end of %q", name, words)
		}
	}
	ordered := drawnBy(t, Plot(Axes{GroupOrder: []string{"absent", "10"}}, Points{Y: []float64{1}, Groups: groups[:1]}))
	if len(ordered.dots(Orange)) != 1 || slices.Contains(ordered.words(), "absent") {
		t.Errorf("with an order of groups the words are %q", ordered.words())
	}
}

func TestAStripJoinsNeighboursAndLeavesGaps(t *testing.T) {
	d := drawnBy(
		t,
		Plot(Axes{}, Strip{Name: "State", X: []float64{0, 1, 2, 3, 7}, Groups: []string{"a", "a", "b", "", "a"}}),
	)
	var got []float64
	for _, b := range slices.Concat(d.fills(Blue), d.fills(Orange)) {
		x, _ := d.reach(b)
		got = append(got, x.Lo, x.Hi)
	}
	testutil.Close(t, "stretches", got, []float64{-0.5, 1.5, 6.5, 7.5, 1.5, 2.5}, 1e-9)
	if labels := labelsOf(d.frame.YLabels.Ticks); !slices.Equal(labels, []string{"State"}) || d.H > 120 {
		t.Errorf("the rows are %q in a height of %g", labels, d.H)
	}
}

func TestSegmentsAndSpansLieAtTheirValues(t *testing.T) {
	d := drawnBy(t, Plot(Axes{},
		Spans{From: []float64{1}, To: []float64{2}},
		Segments{X0: []float64{0, nan, 3}, Y0: []float64{1, 1, 5}, X1: []float64{3, 1, 4}, Y1: []float64{5, 1, 2}}))
	var got []float64
	for _, p := range slices.Concat(d.strokes(Blue)...) {
		x, y := d.read(p)
		got = append(got, x, y)
	}
	x, y := d.reach(d.fills(canvas.Translucent(Gray, shadeOpacity))...)
	testutil.Close(t, "segments", got, []float64{0, 1, 3, 5, 3, 5, 4, 2}, 1e-9)
	testutil.Close(t, "span", []float64{x.Lo, x.Hi, y.Lo, y.Hi}, []float64{1, 2, d.frame.Y.Lo, d.frame.Y.Hi}, 1e-9)
}

func TestCountsAndDaysHaveWholeTicks(t *testing.T) {
	day, dates := 1551398400.0, Axis{Zone: time.UTC} // 1 March 2019
	for want, f := range map[string]Figure{
		"1":                Spectrum([]float64{0.7}, SpectrumOptions{}),
		"1 2":              Spectrum([]float64{0.7, 0.2}, SpectrumOptions{Y: Axis{Log: true}}),
		"2 3 4":            Plot(Axes{}, Points{X: []float64{3}, Y: []float64{1}}),
		"1 Mar/2019":       Plot(Axes{X: dates}, Bars{X: []float64{day}, Y: []float64{1}}),
		"1 Mar/2019 2 Mar": Plot(Axes{X: dates}, Line{X: []float64{day, day + 86400}, Y: []float64{1, 2}}),
		"09:30/1 Mar 2019 09:40 09:50 10:00 10:10 10:20 10:30": Plot(Axes{X: dates},
			Bars{X: []float64{day + 10*3600}, Y: []float64{1}}),
	} {
		if got := strings.Join(labelsOf(drawnBy(t, f).frame.XLabels.Ticks), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFigureForAPaperKeepsItsLabels(t *testing.T) {
	var groups, want []string
	for g, size := range []int{30, 2, 3, 25, 40, 1, 30, 35, 4, 20, 30, 6} {
		want = append(want, fmt.Sprint("Dept ", g))
		groups = append(groups, slices.Repeat(want[g:], size)...)
	}
	d := drawnBy(t, Row(
		UnitCircle(Eigenvalues{Name: "Rhythm", Values: []complex128{0.96 + 0.25i}, Labels: []string{"24.68 hours"}}),
		Heatmap(mat.NewDense(len(groups), len(groups), nil), HeatmapOptions{RowGroups: groups, ColumnGroups: groups}),
	).Lettered().Size(648, 240))
	text := strings.Join(d.words(), "|") + "|"
	for _, name := range want {
		if strings.Count(text, name+"|") != 2 {
			t.Errorf("%q does not name a row and a column in %s", name, text)
		}
	}
	if !strings.Contains(text, "24.68 hours") {
		t.Errorf("the period is cut in %s", text)
	}
	wantLegible(t, "a figure for a paper", d)
}

// hints returns what hovering can show in a figure.
func hints(t *testing.T, f Figure) (texts []string) {
	t.Helper()
	for _, s := range testutil.Must(f.ECharts()).Series {
		for _, item := range s.Data {
			if !s.Silent {
				texts = append(texts, item.Name)
			}
		}
	}
	return texts
}

func TestHoverNamesWhatItShows(t *testing.T) {
	dates, day := Axis{Label: "Date", Zone: time.FixedZone("", 3600)}, []float64{1551394800} // 1 March 2019 there
	names := make([]string, 1000)
	for i := range names {
		names[i] = fmt.Sprint("n", i)
	}
	stacked := Bars{Name: "New", X: day, Y: []float64{2}, Stacked: true}
	for want, f := range map[string]Figure{
		"Date: 2019-03-01\nNew: 2": Plot(Axes{X: dates}, stacked, stacked, VLine{X: day[0]}),
		"0\nShare: 25%":            Plot(Axes{Y: Axis{Label: "Share", Percent: true}}, Line{Y: []float64{0.25}}),
		"0\ny: 0":                  Plot(Axes{Y: Axis{Log: true}}, Points{Y: []float64{0}}),
		"State: a\nAnn\n0\ny: 1.23457": Plot(Axes{},
			Points{Name: "State", Y: []float64{1.234567}, Labels: []string{"Ann"}, Groups: []string{"a"}}),
		"Row: n7 to n13\nColumn: 0 to 6\nValue, at its strongest: -3": Heatmap(
			links{1000, map[[2]int]float64{{7, 1}: -3}}, HeatmapOptions{Y: Axis{Categories: names}}),
	} {
		got := hints(t, f)
		if len(slices.Compact(got)) != 1 || got[0] != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheInteractiveChartHoldsTheValues(t *testing.T) {
	option := testutil.Must(Plot(Axes{X: Axis{Zone: time.FixedZone("", 3600)}},
		Line{X: []float64{0, 60, 120}, Y: []float64{0.4, nan, 0}}).ECharts())
	var got []any
	for _, item := range option.Series[0].Data {
		got = append(got, item.Value.([]any)...)
	}
	if want := []any{3.6e6, 0.4, 3.66e6, nil, 3.72e6, 0.0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
