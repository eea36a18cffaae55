package echarts_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/tnkit/tnkit/display"
	"github.com/tnkit/tnkit/display/echarts"
	"github.com/tnkit/tnkit/internal/testutil"
)

func ExampleChart() {
	figure := display.Plot(display.Axes{}, display.Bars{Name: "Links", Y: []float64{3, 5}}).Title("Activity")
	chart, err := echarts.Chart(figure)
	if err != nil {
		fmt.Println(err)
		return
	}
	chart.AddSeries("Trend", []opts.LineData{{Value: []float64{0, 3}}, {Value: []float64{1, 5}}})
	fmt.Println(display.From(chart))
	// Output: [Activity. Bar chart of y against x: Links, Trend]
}

func TestTextStaysTextInGoEChartsOwnPage(t *testing.T) {
	const text = `__f__</script><!--`
	axis := display.Axis{Label: text, Categories: []string{text}}
	figure := display.Plot(display.Axes{X: axis}, display.Points{Name: text, Y: []float64{1}, Labels: []string{text}})
	option := testutil.Must(echarts.Chart(figure.Title(text))).RenderSnippet().Script
	if strings.Count(option, "</script>") != 1 || strings.Contains(option, "<!--") || strings.Contains(option, `":<`) {
		t.Errorf("a text can end the script or run as code: %s", option)
	}
}

func TestOnlyAChartIsHandedOut(t *testing.T) {
	if _, err := echarts.Chart(display.Text("a")); err == nil || !strings.Contains(err.Error(), "not a single chart") {
		t.Errorf("got %v", err)
	}
}
