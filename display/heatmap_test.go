package display

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/testutil"
)

// The ends and the middle of the diverging palette.
var darkBlue, nearWhite, darkRed = rgb(0x053061), rgb(0xfdfdfd), rgb(0x67001f)

func (d drawn) cells() image.Image { return opsOf[imageOp](d)[0].image }

func wantCells(t *testing.T, d drawn, want ...color.Color) {
	t.Helper()
	img := d.cells()
	for k, c := range want {
		if got := img.At(k%img.Bounds().Dx(), k/img.Bounds().Dx()); got != c {
			t.Errorf("cell %d is %s, want %s", k, hex(got), hex(c))
		}
	}
}

func TestSignedScalesCentreOnZero(t *testing.T) {
	d := drawnBy(t, Heatmap(mat.NewDense(2, 2, []float64{4, 0, -1, math.Inf(-1)}), HeatmapOptions{}))
	testutil.Close(t, "limits", []float64{d.frame.colors.lo, d.frame.colors.hi}, []float64{-4, 4}, 0)
	wantCells(t, d, darkRed, nearWhite, Diverging.at(3.0/8), missing)
	if a := d.frame.area; math.Abs(a.w-a.h) > 1e-9 || !slices.Contains(d.words(), "n/a") {
		t.Errorf("area %v and words %q, want a square and a key to the missing cell", a, d.words())
	}
}

func TestTheColourBarIsPointedWhereValuesPassItsLimit(t *testing.T) {
	d := drawnBy(t, Heatmap(mat.NewDense(1, 2, []float64{4, -1}), HeatmapOptions{Color: Axis{Min: -2, Max: 2}}))
	if tips := opsOf[fillOp](d); len(tips) != 1 || tips[0].color != darkRed || tips[0].polygons[0][1].y != d.frame.area.y {
		t.Errorf("tips %v, want a red one at the top", tips)
	}
}

func TestHeatmapsWithoutVariation(t *testing.T) {
	wantCells(t, drawnBy(t, Heatmap(mat.NewDense(1, 2, nil), HeatmapOptions{})), paper, paper)
	wantCells(t, drawnBy(t, Heatmap(mat.NewDense(1, 2, nil), HeatmapOptions{Palette: Diverging})), nearWhite, nearWhite)
	d := drawnBy(t, Heatmap(mat.NewDense(1, 2, []float64{nan, nan}), HeatmapOptions{}))
	if wantCells(t, d, missing, missing); !slices.Equal(labelsOf(d.frame.yTicks), []string{"0"}) {
		t.Errorf("the one row has ticks %v", d.frame.yTicks)
	}
}

func TestCoordinatesPutRowZeroAtTheBottom(t *testing.T) {
	d := drawnBy(t, Heatmap(mat.NewDense(2, 1, []float64{-1, 1}), HeatmapOptions{YValues: []float64{10, 20}}))
	wantCells(t, d, darkRed, darkBlue)
	testutil.Close(t, "limits", []float64{d.frame.y.lo, d.frame.y.hi}, []float64{5, 25}, 0)
}

func TestAnglesWrapAndAbsentLinksHaveNone(t *testing.T) {
	d := drawnBy(t, Heatmap(links{2, map[[2]int]float64{{0, 0}: math.Pi, {0, 1}: -math.Pi, {1, 0}: 1e-300}}, HeatmapOptions{Palette: Cyclic}))
	if wantCells(t, d, rgb(0x733957), rgb(0x733957), rgb(0x8fbf7f), paper); !slices.Contains(d.words(), "−π/2") {
		t.Errorf("words %q", d.words())
	}
}

func TestGroupsAreRuledAndNamed(t *testing.T) {
	d := drawnBy(t, Heatmap(mat.NewDense(4, 4, nil), HeatmapOptions{RowGroups: []string{"a", "b", "b", "b"}}))
	if want := []tick{{0.125, "a", ""}, {0.625, "b", ""}}; !slices.Equal(d.frame.yTicks, want) {
		t.Errorf("ticks %v, want %v", d.frame.yTicks, want)
	}
	if rules, a := d.strokes(Gray), d.frame.area; len(rules) != 1 || rules[0][0].y != a.y+a.h/4 {
		t.Errorf("rules %v in %v", rules, a)
	}
}

func TestALargeGridIsOneRaster(t *testing.T) {
	f := Heatmap(mat.NewDense(500, 500, noise(1, 250_000)), HeatmapOptions{})
	if size, elements := drawnBy(t, f).cells().Bounds().Size(), strings.Count(written(t, f, "svg"), "<"); size != image.Pt(500, 500) || elements > 200 {
		t.Errorf("%v cells in %d elements", size, elements)
	}
}

func TestALoneLinkStaysVisible(t *testing.T) {
	for _, n := range []int{500, 100_000} {
		for i := n / 2; i < n/2+4; i++ {
			d := drawnBy(t, Heatmap(links{n, map[[2]int]float64{{i, i - n/4}: 1}}, HeatmapOptions{}))
			img, at, darkest := d.raster(1), d.frame.at(float64(i-n/4), float64(i)), uint8(255)
			for k := range 25 {
				darkest = min(darkest, img.RGBAAt(int(at.x)-2+k%5, int(at.y)-2+k/5).R)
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
	bar := d.frame.colors
	if up, down := bar.share(2), bar.share(-2); up < 0.58 || math.Abs(up+down-1) > 1e-12 || d.cells().At(1, 1) != bar.color(2) {
		t.Errorf("2 and -2 lie at %g and %g of the scale", up, down)
	}
	ticks, _ := bar.barTicks(300)
	if !slices.Contains(ticks, tick{share: bar.share(-100), label: "−100"}) || !slices.Contains(ticks, tick{share: 0.5, label: "0"}) {
		t.Errorf("ticks %v", ticks)
	}
	for name, linear := range map[string]Figure{
		"with limits": Heatmap(m, HeatmapOptions{Color: Axis{Min: -1000, Max: 1000}}),
		"of noise":    Heatmap(mat.NewDense(100, 100, noise(1, 10_000)), HeatmapOptions{}),
	} {
		if drawnBy(t, linear).frame.colors.knee != 0 {
			t.Errorf("a heatmap %s is not linear", name)
		}
	}
}
