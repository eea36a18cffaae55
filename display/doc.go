// Package display makes figures, tables and summary cards, and shows them in a
// notebook or saves them as files.
//
// # Figures
//
// A [Figure] is an immutable value. [Plot], [Orbit], [Spectrum], [UnitCircle],
// [Heatmap], [Graph], [Table], [Card] and [Text] make one, [From] makes one of a
// gonum plot or a go-echarts chart, and [Row], [Column], [Grid] and [Report] arrange
// several into one. Constructors copy or summarise their data, so later changes
// to it do not reach the figure.
//
// # gonum/plot and go-echarts
//
// The layers of a chart are gonum plotters, and a chart takes any other: see
// [Layer] and [Figure.Add]. [Figure.Gonum] hands a chart out as a gonum plot, and
// package [github.com/tnkit/tnkit/display/echarts] as a go-echarts chart.
// Interactive charts lay ECharts over their picture.
//
// # Missing values and mistakes
//
// NaN and infinities are gaps. A figure that cannot be made, such as a line
// with more x than y values, carries an error: [Figure.Err] and [Figure.Save]
// return it and [Show] fails the cell with it.
//
// # Large data
//
// Series are thinned to what the picture can resolve, keeping their extremes,
// and large matrices are pooled, so a figure stays small whatever its data.
package display
