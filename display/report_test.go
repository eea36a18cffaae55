package display

import (
	"encoding/binary"
	"image/png"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/tnkit/tnkit/internal/testutil"
)

func smallReport(text string) Figure {
	card := Card("Rhythms", []Fact{{"Period", 24}}, nil, Plot(Axes{}, Line{Y: []float64{1, 2}})).Lead("It repeats.")
	return Report(text,
		Section{Heading: "Rhythms", Finding: "It repeats.", Code: "tnkit rhythms " + text, Figures: []Figure{card}},
		Section{Heading: text, Finding: text}).Lead("Two findings.").Caption("The end.")
}

func TestAReportPrintsAsText(t *testing.T) {
	want := "Title\nTwo findings.\n\nRhythms\nIt repeats.\n  Period  24\n\n" +
		"This section alone: tnkit rhythms Title\n\n\n" +
		"Title\nTitle\nThe end."
	if got := smallReport("Title").String(); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAReportListsItsFindingsAndLinksToThem(t *testing.T) {
	const text = `"'></title><script>1</script><u>`
	f := smallReport(text)
	for _, page := range []string{written(t, f, "html"), f.fragment()} {
		links, sections := elements(page, "a"), elements(page, "section")
		if len(links) != 2 || len(sections) != 2 || strings.Contains(page, "<u>") {
			t.Fatalf("%d links to %d sections, or text became markup", len(links), len(sections))
		}
		for i, link := range links {
			if attributeOf(link, "href") != "#"+attributeOf(sections[i], "id") {
				t.Errorf("link %d leads to %s", i, attributeOf(link, "href"))
			}
		}
		if n := strings.Count(page, "It repeats."); n != 2 {
			t.Errorf("the finding stands %d times, not in the contents and in its section", n)
		}
	}
	if n := len(elements(f.fragment(), "script")); n != 1 {
		t.Errorf("%d charts are interactive", n)
	}
	if words := drawnBy(t, f).words(); !slices.Contains(words, "It repeats.") {
		t.Errorf("the picture reads %q", words)
	}
}

func TestTabsHaveShortTitles(t *testing.T) {
	chart := Plot(Axes{Y: Axis{Label: "Links"}})
	for want, f := range map[string]Figure{
		"A report":                 smallReport("A report"),
		"Modes":                    Column(Row(chart, chart.Title("Modes")), chart.Title("Later")),
		"Chart of Links against x": Grid(2, Row(chart, chart), chart),
	} {
		if got := elements(written(t, f, "html"), "title")[0].FirstChild.Data; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACardOpensWithItsLeadAndBreaksALongPath(t *testing.T) {
	path := strings.Repeat("folder/", 40)
	f := Card("Fit", []Fact{{"Input", path}}, nil).Lead("It fits.")
	words, page := drawnBy(t, f).words(), f.fragment()
	if !slices.Equal(words[:3], []string{"Fit", "It fits.", "Input"}) || strings.Join(words[3:], "") != path {
		t.Errorf("the picture reads %q", words)
	}
	if lead := strings.Index(page, "It fits."); lead < 0 || lead > strings.Index(page, "Input") {
		t.Errorf("the lead is not above the facts in %s", page)
	}
}

func TestFilesHaveKeysWhereReadersHaveHeadings(t *testing.T) {
	f := Table([]string{"Links that persist"}, [][]any{{3}}).Keys("tea_persist")
	for format, want := range map[string]string{
		"csv": "tea_persist\n3\n", "json": "[\n{\"tea_persist\":3}\n]\n",
		"txt": "  Links that persist\n                   3\n",
	} {
		if got := written(t, f, format); got != want {
			t.Errorf("%s: got %q", format, got)
		}
	}
}

func TestPNGFilesHaveTheirResolution(t *testing.T) {
	f := Plot(Axes{}).Size(192, 96)
	for dpi, f := range map[int]Figure{300: f, 600: f.DPI(600)} {
		file := written(t, f, "png")
		size := testutil.Must(png.DecodeConfig(strings.NewReader(file)))
		_, chunk, _ := strings.Cut(file, "pHYs")
		stated := int(0.0254 * float64(binary.BigEndian.Uint32([]byte(chunk))))
		if size.Width != 2*dpi || size.Height != dpi || stated != dpi {
			t.Errorf("two inches by one at %d dpi measure %d × %d and state %d", dpi, size.Width, size.Height, stated)
		}
	}
}

func TestMistakesInDocumentsAreErrors(t *testing.T) {
	chart := Plot(Axes{})
	for want, f := range map[string]Figure{
		"at least one section":     Report("Empty"),
		"at least 1 column":        Report("", Section{Figures: []Figure{Grid(0)}}),
		"only a table has keys":    chart.Keys("a"),
		"1 columns but 2 keys":     Table([]string{"a"}, nil).Keys("a", "b"),
		"24 to 2400 dots":          chart.DPI(0),
		"lower its DPI":            chart.Size(4000, 4000).DPI(600),
		"only a player":            Linked(chart, nil, chart),
		"2 frames but 1 positions": Linked(Animation(2, func(int) Figure { return chart }), []float64{0}, chart),
	} {
		if err := f.Write(io.Discard, "png"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
