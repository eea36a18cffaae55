package display

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/internal/testutil"
)

// assortment has figures whose text competes for room.
func assortment() map[string]Figure {
	long := strings.Repeat("A long name ", 12)
	names, days := make([]string, 40), make([]float64, 40)
	var lines []Layer
	for i := range names {
		names[i], days[i] = "Region "+Format(i), 1.55e9+86400*float64(i)
		lines = append(lines, Line{Name: names[i], Y: []float64{0, 1e6 * float64(i)}})
	}
	x, y := noise(1, 40), noise(2, 40)
	return map[string]Figure{
		"legend": Plot(Axes{X: Axis{Label: long}, Y: Axis{Label: long}}, lines...).Title(long),
		"dates": Plot(
			Axes{X: Axis{Label: "Date", Zone: time.UTC}, Y: Axis{Log: true}},
			Bars{X: days, Y: y},
		).Caption(long),
		"labels": Plot(Axes{}, Points{X: x, Y: y, Labels: names}),
		"orbit":  Orbit(x, y, OrbitOptions{X: Axis{Label: "ξ₁"}, Times: days, Time: Axis{Zone: time.UTC}}),
		"heatmap": Heatmap(
			mat.NewDense(40, 40, noise(3, 1600)),
			HeatmapOptions{X: Axis{Categories: names}, RowGroups: names, Color: Axis{Label: long}},
		),
		"card": Card(long, []Fact{{long, long}}, []string{long}, Table(names[:3], [][]any{{long, 1, nan}})),
	}
}

func TestTextStaysOnThePageAndApart(t *testing.T) {
	for name, f := range assortment() {
		for _, width := range []int{0, 324, 900} {
			wantLegible(t, name+" at width "+Format(width), drawnBy(t, f.Size(width, 0)))
		}
	}
}

// wantLegible checks that no text leaves the page or covers another.
func wantLegible(t *testing.T, name string, d drawn) {
	t.Helper()
	texts := opsOf[canvas.TextOp](d)
	for i, o := range texts {
		b := bounds(o)
		if b.X < 0 || b.Y < 0 || b.Right() > d.W || b.Bottom() > d.H {
			t.Errorf("%s: %q leaves the page", name, o.Text)
		}
		for _, other := range texts[:i] {
			slanted := o.Angle == math.Pi/4 && other.Angle == o.Angle
			if slanted && math.Abs(b.Right()-bounds(other).Right()) > 15 {
				continue // their boxes overlap, but not their letters
			}
			if b.Overlaps(bounds(other)) {
				t.Errorf("%s: %q covers %q", name, o.Text, other.Text)
			}
		}
	}
}

func TestTheAxesOfPanelsLineUp(t *testing.T) {
	bare, busy := Plot(
		Axes{},
		Line{Y: []float64{1, 2}},
	), Plot(
		Axes{X: Axis{Label: "x"}, Y: Axis{Label: "y"}},
		Line{Name: "a", Y: []float64{1, 2e4}},
	).Title("Busy")
	var frames [][]canvas.Point
	for _, o := range opsOf[canvas.StrokeOp](drawnBy(t, Grid(2, busy, bare, bare))) {
		if o.Color == canvas.AxisLine.Color {
			frames = append(frames, o.Paths[0])
		}
	}
	a, beside, below := frames[0], frames[1], frames[2]
	testutil.Close(
		t,
		"top, bottom, left and right",
		[]float64{beside[0].Y, beside[2].Y, below[0].X, below[2].X},
		[]float64{a[0].Y, a[2].Y, a[0].X, a[2].X},
		1e-9,
	)
}

func TestPanelsAreLetteredInReadingOrder(t *testing.T) {
	panel := Plot(Axes{})
	words := drawnBy(t, Column(Row(panel, Figure{}, panel), Text("note"), panel).Lettered()).words()
	if letters := slices.DeleteFunc(
		words,
		func(w string) bool { return len(w) > 1 || w < "A" || w > "Z" },
	); !slices.Equal(
		letters,
		[]string{"A", "B", "C"},
	) {
		t.Errorf("letters %q", letters)
	}
}

func TestRowsFitThePageUnlessSized(t *testing.T) {
	panel := Plot(Axes{})
	for want, f := range map[float64]Figure{
		960: Row(panel, panel), pageWidth: Row(panel, panel, panel),
		1560: Row(panel, panel, panel.Size(600, 0)), 648: Row(panel, panel).Size(648, 0),
	} {
		if w, _ := f.extent(); math.Abs(w-want) > 1e-9 {
			t.Errorf("width %g, want %g", w, want)
		}
	}
}
