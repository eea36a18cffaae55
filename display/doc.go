// Package display makes figures, tables and summary cards, and shows them in a
// notebook or saves them as files.
//
// # Figures
//
// A [Figure] is an immutable value. [Plot], [Orbit], [Spectrum], [UnitCircle],
// [Heatmap], [Table], [Card] and [Text] make one, [From] makes one of a
// gonum plot or a go-echarts chart, and [Row], [Column] and [Grid] arrange
// several into one. Constructors copy or summarise their data, so later changes
// to it do not reach the figure.
//
// Pictures are laid out here and recorded as a list of strokes, fills, texts
// and images. That list is written as SVG or PDF, or painted on a gonum/plot
// canvas: see [Figure.Draw]. Interactive charts lay ECharts over the picture.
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
