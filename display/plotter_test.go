package display

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/internal/testutil"
)

// gonumMark is what every layer of this package is to gonum/plot.
type gonumMark interface {
	plot.Plotter
	plot.DataRanger
	plot.Thumbnailer
}

func TestLayersGiveGonumTheirRanges(t *testing.T) {
	x, y, inf := []float64{2, 4, 6}, []float64{-1, nan, 5}, math.Inf(1)
	for _, c := range []struct {
		mark gonumMark
		want [4]float64
	}{
		{Line{X: x, Y: y}, [4]float64{2, 6, -1, 5}},
		{Points{Y: y}, [4]float64{0, 2, -1, 5}},
		{Bars{X: x, Y: x}, [4]float64{1, 7, 0, 6}},
		{Band{X: x, Low: y, High: x}, [4]float64{2, 6, -1, 6}},
		{Segments{X0: x, Y0: y, X1: y, Y1: x}, [4]float64{-1, 6, -1, 6}},
		{Spans{From: y, To: x}, [4]float64{-1, 6, inf, -inf}},
		{Strip{X: x, Groups: []string{"a", "b", "a"}}, [4]float64{1, 7, inf, -inf}},
		{HLine{Y: 3}, [4]float64{inf, -inf, 3, 3}},
		{VLine{X: 3}, [4]float64{3, 3, inf, -inf}},
	} {
		var got [4]float64
		if got[0], got[1], got[2], got[3] = c.mark.DataRange(); got != c.want {
			t.Errorf("%T spans %v, want %v", c.mark, got, c.want)
		}
	}
}

// gonum's own line is the independent answer, on each kind of scale and on gonum's own canvas.
func TestOurLineLiesOnGonumsInAnyPlot(t *testing.T) {
	x, y := []float64{1, 2, 5, 9}, []float64{3, 80, 1, 20}
	theirs := testutil.Must(plotter.NewLine(plotter.XYs{{X: 1, Y: 3}, {X: 2, Y: 80}, {X: 5, Y: 1}, {X: 9, Y: 20}}))
	theirs.Color, theirs.Width = Blue, canvas.Length(3)
	for _, scale := range []plot.Normalizer{
		plot.LinearScale{}, plot.LogScale{}, plot.InvertedScale{Normalizer: plot.LogScale{}},
	} {
		paint := func(line plot.Plotter) *vgimg.Canvas {
			p, c := plot.New(), vgimg.New(300, 200)
			p.X.Scale, p.Y.Scale = scale, scale
			p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0.5, 10, 0.5, 100
			p.Add(struct{ plot.Plotter }{line}) // this hides the padding that gonum's line asks for
			p.Draw(draw.New(c))
			return c
		}
		if d := difference(paint(Line{X: x, Y: y, Width: 3}).Image(), paint(theirs).Image()); d > 1 {
			t.Errorf("on a %T the lines differ by %g of 255", scale, d)
		}
	}
}

func TestAChartTakesAGonumPlotter(t *testing.T) {
	scatter := testutil.Must(plotter.NewScatter(plotter.XYs{{X: 7, Y: -3}}))
	scatter.Shape, scatter.Color = draw.CircleGlyph{}, Red
	before := Plot(Axes{}, Line{Y: []float64{0, 1}})
	d := drawnBy(t, before.Add(scatter))
	x, y := d.read(d.dots(Red)[0])
	testutil.Close(t, "gonum's point", []float64{x, y}, []float64{7, -3}, 1e-9)
	if len(d.strokes(Blue)) != 1 || len(drawnBy(t, before).dots(Red)) != 0 {
		t.Error("the line is lost, or the first figure has changed")
	}
}

func TestAHandedOutPlotCanBeExtendedAndShownAgain(t *testing.T) {
	days := []float64{1551398400, 1551484800, 1551571200} // 1 to 3 March 2019
	f := Plot(Axes{X: Axis{Label: "Date", Zone: time.UTC}, Color: Axis{Label: "Heat"}},
		Points{Name: "Ours", X: days, Y: []float64{1, nan, 2}, Values: []float64{0, 1, 2}}).Title("Both")
	p := testutil.Must(f.Gonum())
	added := testutil.Must(plotter.NewScatter(plotter.XYs{{X: days[2], Y: 2}, {X: days[2] + 86400, Y: 9}}))
	added.Shape, added.Color = draw.CircleGlyph{}, Red
	p.Add(added)
	p.Legend.Add("Theirs", added)

	d := drawnBy(t, From(p))
	for _, want := range []string{"Both", "Date", "1 Mar", "4 Mar", "2019", "8", "Heat", "Ours", "Theirs"} {
		if !slices.Contains(d.words(), want) {
			t.Errorf("%q is not among %q", want, d.words())
		}
	}
	first := map[any]canvas.Point{}
	for _, o := range slices.Backward(opsOf[canvas.DotsOp](d)) {
		first[o.Color] = o.At[0]
	}
	if ours, theirs := first[Sequential.At(1)], first[Red]; ours.Minus(theirs).Length() > 1e-6 || ours.X == 0 {
		t.Errorf("one point lies at %v for our plotter and at %v for gonum's", ours, theirs)
	}
}

func TestAHandedOutHeatmapIsCroppedByNewLimits(t *testing.T) {
	p := testutil.Must(Heatmap(mat.NewDense(2, 3, []float64{0, 0, 4, 0, 0, -4}), HeatmapOptions{}).Gonum())
	p.X.Min = 1.5
	img := drawnBy(t, From(p)).cells()
	if b := img.Bounds(); b.Dx() != 1 || img.At(b.Min.X, 0) != darkRed || img.At(b.Min.X, 1) != darkBlue {
		t.Errorf("the cells in view are %v", b)
	}
}

func TestMistakesWithLayersAreErrors(t *testing.T) {
	_, noAxes := Text("a").Gonum()
	for want, f := range map[string]Figure{
		"not a single chart":         Failure(noAxes),
		"so it has no axes":          Row(Plot(Axes{})).Add(HLine{}),
		"a nil pointer":              Plot(Axes{}, (*Line)(nil)),
		"cannot draw this plot: odd": Plot(Axes{}, panicking{}),
		"must ascend":                Plot(Axes{}, Strip{X: []float64{2, 1}, Groups: []string{"a", "b"}}),
		"0 Y0 values for 1":          Plot(Axes{}, Segments{X0: []float64{1}}),
		"0 To values for 1":          Plot(Axes{}, Spans{From: []float64{1}}),
		"Values or Groups": Plot(Axes{},
			Points{Y: []float64{1}, Values: []float64{1}, Groups: []string{"a"}}),
	} {
		if f.Err() == nil || !strings.Contains(f.Err().Error(), want) {
			t.Errorf("got %v, want an error with %q", f.Err(), want)
		}
	}
}

type panicking struct{}

func (panicking) Plot(draw.Canvas, *plot.Plot) { panic("odd") }
