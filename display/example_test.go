package display_test

import (
	"fmt"
	"math"
	"os"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/tnkit/tnkit/display"
)

func ExamplePlot() {
	monday := time.Date(2019, 2, 4, 0, 0, 0, 0, time.UTC)
	days := display.Times([]time.Time{monday, monday.AddDate(0, 0, 1), monday.AddDate(0, 0, 2)})
	f := display.Plot(display.Axes{X: display.Axis{Label: "Date", Zone: time.UTC}, Y: display.Axis{Label: "Links"}},
		display.Band{Name: "Expected", X: days, Low: []float64{8, 9, 8}, High: []float64{14, 15, 14}},
		display.Line{Name: "Observed", X: days, Y: []float64{12, math.NaN(), 17}},
	).Title("Activity")
	fmt.Println(f)
	// Output: [Activity. Line chart of Links against Date: Expected, Observed]
}

func ExampleOrbit() {
	fmt.Println(display.Orbit([]float64{1, 0, -1, 0}, []float64{0, 1, 0, -1},
		display.OrbitOptions{X: display.Axis{Label: "Mode 1"}, Y: display.Axis{Label: "Mode 2"}}))
	// Output: [Orbit of Mode 2 against Mode 1, coloured by Time]
}

func ExampleSpectrum() {
	fmt.Println(
		display.Spectrum(
			[]float64{0.6, 0.3, 0.1},
			display.SpectrumOptions{Y: display.Axis{Label: "Energy", Percent: true}},
		),
	)
	// Output: [Spectrum of Energy against Mode]
}

func ExampleUnitCircle() {
	fmt.Println(display.UnitCircle(
		display.Eigenvalues{Name: "Exact", Values: []complex128{1i, -1i}, Reference: true},
		display.Eigenvalues{Name: "Fitted", Values: []complex128{0.98i, -0.98i}}))
	// Output: [Unit circle and eigenvalues in a plot of Im λ against Re λ: Exact, Fitted]
}

func ExampleHeatmap() {
	names := display.Axis{Categories: []string{"Ann", "Bo"}}
	fmt.Println(display.Heatmap(mat.NewDense(2, 2, []float64{0, 3, -1, 0}),
		display.HeatmapOptions{X: names, Y: names, Color: display.Axis{Label: "Weight"}}))
	// Output: [Heatmap of Weight, 2 rows by 2 columns, on a scale from -3 to 3]
}

func ExampleTable() {
	f := display.Table([]string{"Link", "Share"}, [][]any{{"=1+1", display.Percent(0.125)}, {"Bo", math.NaN()}})
	_ = f.Write(os.Stdout, "csv")
	_ = f.Write(os.Stdout, "json")
	// Output:
	// Link,Share
	// '=1+1,0.125
	// Bo,
	// [
	// {"Link":"=1+1","Share":0.125},
	// {"Link":"Bo","Share":null}
	// ]
}

func ExampleCard() {
	fmt.Println(
		display.Card("Fit", []display.Fact{{Name: "Nodes", Value: 12000}, {Name: "Error", Value: display.Percent(0.4)}},
			[]string{"The fit is poor."}),
	)
	// Output:
	// Fit
	//   Nodes  12,000
	//   Error  40%
	//   Caution: The fit is poor.
}

func ExampleRow() {
	panel := display.Plot(display.Axes{}, display.Bars{Y: []float64{1, 2}})
	fmt.Println(display.Row(panel.Title("Before"), panel.Title("After")).Lettered().Size(648, 240))
	// Output:
	// [Before. Bar chart of y against x]
	//
	// [After. Bar chart of y against x]
}

func ExampleFrom() {
	fmt.Println(display.From(plot.New()).Title("My own"))
	// Output: [My own. A gonum plot]
}

func ExampleFigure_Save() {
	f := display.Plot(display.Axes{}, display.Line{X: []float64{1, 2, 3}, Y: []float64{1, 4}})
	fmt.Println(f.Save("line.pdf"))
	// Output: cannot save line.pdf: cannot draw the line: it has 3 X values for 2 points
}

func ExampleFormat() {
	fmt.Println(
		display.Format(math.Pi),
		display.Format(1234567),
		display.Format(display.Percent(0.25)),
		display.Format(math.NaN()),
	)
	// Output: 3.142 1,234,567 25% –
}
