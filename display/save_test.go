package display

import (
	"encoding/base64"
	"encoding/xml"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/internal/testutil"
)

// filter returns what a program makes of input.
func filter(t *testing.T, input string, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		testutil.Missing(t, program+" is not on the PATH")
	}
	cmd := exec.Command(program, args...)
	cmd.Stdin = strings.NewReader(input)
	return string(testutil.Must(cmd.Output()))
}

func svgTexts(t *testing.T, svg string) []string {
	t.Helper()
	var parsed struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(svg), &parsed); err != nil {
		t.Fatal(err)
	}
	return parsed.Texts
}

// elements returns the elements of a page that have a name.
func elements(page, name string) (found []*html.Node) {
	for n := range testutil.Must(html.Parse(strings.NewReader(page))).Descendants() {
		if n.Type == html.ElementNode && n.Data == name {
			found = append(found, n)
		}
	}
	return found
}

func attributeOf(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func TestLabelsStayLiteralInEveryFormat(t *testing.T) {
	const title = "π and λ"
	f := Plot(Axes{}, Line{Name: hostile, Y: []float64{0.4, nan, 0}}).Title(title).Caption("nul\x00 and \xff")
	img := elements(written(t, f, "html"), "img")[0]
	embedded := testutil.Must(
		base64.StdEncoding.DecodeString(strings.TrimPrefix(attributeOf(img, "src"), "data:image/svg+xml;base64,")),
	)
	for format, text := range map[string]string{
		"svg":  strings.Join(svgTexts(t, written(t, f, "svg")), "\n"),
		"html": strings.Join(svgTexts(t, string(embedded)), "\n"),
		"alt":  attributeOf(img, "alt"),
		"txt":  written(t, f, "txt"),
		"pdf":  filter(t, written(t, f, "pdf"), "pdftotext", "-", "-"),
	} {
		if !strings.Contains(text, hostile) || !strings.Contains(text, title) {
			t.Errorf("%s has %q", format, text)
		}
	}
}

func TestTextNeverBecomesMarkup(t *testing.T) {
	const s = `"'></script></title><script>1</script><!--<u>`
	axis := Axis{Label: s, Categories: []string{s}}
	f := Card(
		s,
		[]Fact{{s, s}},
		[]string{s},
		Text(s),
		From([]string{s}),
		Table([]string{s}, [][]any{{s}}).Title(s).Caption(s),
		Plot(Axes{X: axis}, Points{Name: s, Y: []float64{1}, Labels: []string{s}}).Alt(s),
		Heatmap(
			mat.NewDense(1, 1, []float64{1}),
			HeatmapOptions{X: axis, RowGroups: []string{s}, Color: Axis{Label: s}},
		),
	).Interactive()
	for page, scripts := range map[string]int{f.fragment(): 2, written(t, Text(s).Title(s), "html"): 0} {
		if n := len(
			elements(page, "script"),
		); n != scripts || strings.Contains(page, "<u>") ||
			strings.Contains(page, "<!--") {
			t.Errorf("%d scripts, want %d, in %.2000s", n, scripts, page)
		}
	}
	if got := elements(f.fragment(), "td")[0].FirstChild.Data; got != s {
		t.Errorf("a cell reads %q", got)
	}
}

func TestLettersThatTheFontLacksLeaveAMark(t *testing.T) {
	if got := opsOf[canvas.TextOp](drawnBy(t, Text("πλ‖≈ ⟨東😀⟩")))[0].Legible(); got != "πλ‖≈ ‹□□›" {
		t.Errorf("got %q", got)
	}
}

// difference returns the greatest difference in the mean of a channel, between
// blocks of 8 × 8 pixels of two images.
func difference(a, b image.Image) (most float64) {
	w, h := a.Bounds().Dx()/8, a.Bounds().Dy()/8
	other := canvas.Resampled(b, w, h)
	for i, v := range canvas.Resampled(a, w, h).Pix {
		most = max(most, math.Abs(float64(v)-float64(other.Pix[i])))
	}
	return most
}

// gonum, librsvg and Poppler draw the picture that our PNG file holds.
func TestFormatsAgree(t *testing.T) {
	if filter(t, "", "fc-list", "Liberation Sans") == "" {
		testutil.Missing(t, "librsvg needs the font Liberation Sans to draw the same letters")
	}
	x, y := counting(0, 40), noise(1, 40)
	f := Row(
		Plot(
			Axes{Y: Axis{Label: "π and λ"}},
			Band{Low: y, High: x},
			Bars{Y: y},
			Line{Y: x, Dashed: true},
			Points{X: y, Y: x},
			Points{Y: y, Shape: Ring},
		),
		Heatmap(mat.NewDense(2, 3, []float64{1, -1, nan, 0, 2, 0.5}), HeatmapOptions{}),
	).Title("Title").Size(640, 240)
	decode := func(file string) image.Image { return testutil.Must(png.Decode(strings.NewReader(file))) }
	ours := decode(written(t, f, "png"))
	if size := ours.Bounds().Size(); size != image.Pt(2000, 750) {
		t.Errorf("the PNG file measures %v", size)
	}
	gonum := vgimg.NewWith(vgimg.UseWH(640*vg.Inch/96, 240*vg.Inch/96), vgimg.UseDPI(288))
	f.Draw(draw.New(gonum))
	for name, theirs := range map[string]image.Image{
		"gonum": gonum.Image(),
		"svg":   decode(filter(t, written(t, f, "svg"), "rsvg-convert", "--zoom=3")),
		"pdf":   decode(filter(t, written(t, f, "pdf"), "pdftoppm", "-png", "-r", "288")),
	} {
		if d := difference(canvas.Resampled(ours, 640, 240), theirs); d > 25 {
			t.Errorf("%s differs by %g of 255", name, d)
		}
	}
}

func TestTheSameFigureGivesTheSameFile(t *testing.T) {
	f := Row(assortment()["orbit"], assortment()["heatmap"]).Size(500, 200)
	for _, format := range []string{"svg", "png", "pdf", "html"} {
		if first := written(t, f, format); written(t, f, format) != first {
			t.Errorf("two %s files differ", format)
		}
	}
}

func TestAFailedSaveLeavesTheFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a b.JSON")
	if err := Table([]string{"a"}, [][]any{{1}}).Save(path); err != nil {
		t.Fatal(err)
	}
	for _, f := range []Figure{{}, Plot(Axes{}), Grid(0), Table([]string{"a", "a"}, nil)} {
		if f.Save(path) == nil {
			t.Errorf("%v was saved", f)
		}
	}
	if err := Text(
		"a",
	).Save(filepath.Join(dir, "a.jpg")); err == nil ||
		!strings.Contains(err.Error(), "svg, png, pdf") {
		t.Errorf("an unknown format gave %v", err)
	}
	if got := string(
		testutil.Must(os.ReadFile(path)),
	); got != "[\n{\"a\":1}\n]\n" ||
		!slices.Equal(testutil.Must(filepath.Glob(dir+"/*")), []string{path}) {
		t.Errorf("the file holds %q, or has company", got)
	}
}
