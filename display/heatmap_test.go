package display

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/display/internal/axes"
	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/internal/testutil"
)

// The ends and the middle of the diverging palette.
var darkBlue, nearWhite, darkRed = canvas.RGB(0x053061), canvas.RGB(0xfdfdfd), canvas.RGB(0x67001f)

func (d drawn) cells() image.Image { return opsOf[canvas.ImageOp](d)[0].Image }

func wantCells(t *testing.T, d drawn, want ...color.Color) {
	t.Helper()
	img := d.cells()
	for k, c := range want {
		if got := img.At(k%img.Bounds().Dx(), k/img.Bounds().Dx()); got != c {
			t.Errorf("cell %d is %s, want %s", k, canvas.Hex(got), canvas.Hex(c))
		}
	}
}

func TestSignedScalesCentreOnZero(t *testing.T) {
	d := drawnBy(t, Heatmap(mat.NewDense(2, 2, []float64{4, 0, -1, math.Inf(-1)}), HeatmapOptions{}))
	testutil.Close(t, "limits", []float64{d.frame.Colors.Lo, d.frame.Colors.Hi}, []float64{-4, 4}, 0)
	wantCells(t, d, darkRed, nearWhite, Diverging.At(3.0/8), canvas.Missing)
	if a := d.frame.Area; math.Abs(a.W-a.H) > 1e-9 || !slices.Contains(d.words(), "n/a") {
		t.Errorf("area %v and words %q, want a square and a key to the missing cell", a, d.words())
	}
}

func TestTheColourBarIsPointedWhereValuesPassItsLimit(t *testing.T) {
	d := drawnBy(t, Heatmap(mat.NewDense(1, 2, []float64{4, -1}), HeatmapOptions{Color: Axis{Min: -2, Max: 2}}))
	if tips := opsOf[canvas.FillOp](
		d,
	); len(tips) != 1 || tips[0].Color != darkRed ||
		tips[0].Polygons[0][1].Y != d.frame.Area.Y {
		t.Errorf("tips %v, want a red one at the top", tips)
	}
}

func TestHeatmapsWithoutVariation(t *testing.T) {
	wantCells(t, drawnBy(t, Heatmap(mat.NewDense(1, 2, nil), HeatmapOptions{})), canvas.Paper, canvas.Paper)
	wantCells(t, drawnBy(t, Heatmap(mat.NewDense(1, 2, nil), HeatmapOptions{Palette: Diverging})), nearWhite, nearWhite)
	d := drawnBy(t, Heatmap(mat.NewDense(1, 2, []float64{nan, nan}), HeatmapOptions{}))
	if wantCells(t, d, canvas.Missing, canvas.Missing); !slices.Equal(labelsOf(d.frame.YLabels.Ticks), []string{"0"}) {
		t.Errorf("the one row has ticks %v", d.frame.YLabels.Ticks)
	}
}

func TestCoordinatesPutRowZeroAtTheBottom(t *testing.T) {
	d := drawnBy(t, Heatmap(mat.NewDense(2, 1, []float64{-1, 1}), HeatmapOptions{YValues: []float64{10, 20}}))
	wantCells(t, d, darkRed, darkBlue)
	testutil.Close(t, "limits", []float64{d.frame.Y.Lo, d.frame.Y.Hi}, []float64{5, 25}, 0)
}

func TestAnglesWrapAndAbsentLinksHaveNone(t *testing.T) {
	d := drawnBy(
		t,
		Heatmap(
			links{2, map[[2]int]float64{{0, 0}: math.Pi, {0, 1}: -math.Pi, {1, 0}: 1e-300}},
			HeatmapOptions{Palette: Cyclic},
		),
	)
	if wantCells(
		t,
		d,
		canvas.RGB(0x733957),
		canvas.RGB(0x733957),
		canvas.RGB(0x8fbf7f),
		canvas.Paper,
	); !slices.Contains(
		d.words(),
		"−π/2",
	) {
		t.Errorf("words %q", d.words())
	}
}

func TestGroupsAreRuledAndNamed(t *testing.T) {
	d := drawnBy(t, Heatmap(mat.NewDense(4, 4, nil), HeatmapOptions{RowGroups: []string{"a", "b", "b", "b"}}))
	if want := []axes.Tick{
		{Share: 0.125, Label: "a", Below: ""},
		{Share: 0.625, Label: "b", Below: ""},
	}; !slices.Equal(
		d.frame.YLabels.Ticks,
		want,
	) {
		t.Errorf("ticks %v, want %v", d.frame.YLabels.Ticks, want)
	}
	if rules, a := d.strokes(Gray), d.frame.Area; len(rules) != 1 || rules[0][0].Y != a.Y+a.H/4 {
		t.Errorf("rules %v in %v", rules, a)
	}
}

func TestALargeGridIsOneRaster(t *testing.T) {
	f := Heatmap(mat.NewDense(500, 500, noise(1, 250_000)), HeatmapOptions{})
	if size, elements := drawnBy(
		t,
		f,
	).cells().
		Bounds().
		Size(),
		strings.Count(
			written(t, f, "svg"),
			"<",
		); size != image.Pt(500, 500) ||
		elements > 200 {
		t.Errorf("%v cells in %d elements", size, elements)
	}
}

func TestALoneLinkStaysVisible(t *testing.T) {
	for _, n := range []int{500, 100_000} {
		for i := n / 2; i < n/2+4; i++ {
			d := drawnBy(t, Heatmap(links{n, map[[2]int]float64{{i, i - n/4}: 1}}, HeatmapOptions{}))
			img, at, darkest := d.Raster(1), d.frame.At(float64(i-n/4), float64(i)), uint8(255)
			for k := range 25 {
				darkest = min(darkest, img.RGBAAt(int(at.X)-2+k%5, int(at.Y)-2+k/5).R)
			}
			if darkest > 200 {
				t.Errorf("row %d of %d leaves no mark", i, n)
			}
		}
	}
}

func TestAFewHeavyLinksDoNotBlankTheRest(t *testing.T) {
	m := links{100, map[[2]int]float64{{0, 0}: 1000}}
	for i := 1; i < m.n; i++ {
		m.entries[[2]int{i, 1}], m.entries[[2]int{i, 2}] = 2, -2
	}
	d := drawnBy(t, Heatmap(m, HeatmapOptions{}))
	bar := d.frame.Colors
	if up, down := bar.Share(
		2,
	), bar.Share(
		-2,
	); up < 0.58 || math.Abs(up+down-1) > 1e-12 ||
		d.cells().At(1, 1) != bar.Color(2) {
		t.Errorf("2 and -2 lie at %g and %g of the scale", up, down)
	}
	ticks := bar.BarLabels(300).Ticks
	if !slices.Contains(ticks, axes.Tick{Share: bar.Share(-100), Label: "−100"}) ||
		!slices.Contains(ticks, axes.Tick{Share: 0.5, Label: "0"}) {
		t.Errorf("ticks %v", ticks)
	}
	for name, linear := range map[string]Figure{
		"with limits": Heatmap(m, HeatmapOptions{Color: Axis{Min: -1000, Max: 1000}}),
		"of noise":    Heatmap(mat.NewDense(100, 100, noise(1, 10_000)), HeatmapOptions{}),
	} {
		if drawnBy(t, linear).frame.Colors.Knee != 0 {
			t.Errorf("a heatmap %s is not linear", name)
		}
	}
}
