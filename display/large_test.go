package display

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/tnkit/tnkit/internal/testutil"
)

func noise(seed uint64, n int) []float64 {
	r, values := rand.New(rand.NewPCG(seed, 0)), make([]float64, n)
	for i := range values {
		values[i] = r.NormFloat64()
	}
	return values
}

// links is a sparse square matrix that may only be read through its entries.
type links struct {
	n       int
	entries map[[2]int]float64
}

func (m links) Dims() (int, int)    { return m.n, m.n }
func (m links) At(int, int) float64 { panic("a sparse matrix was read cell by cell") }
func (m links) T() mat.Matrix       { return mat.Transpose{Matrix: m} }
func (m links) DoNonZero(visit func(i, j int, v float64)) {
	for at, v := range m.entries {
		visit(at[0], at[1], v)
	}
}

// largeFigures makes figures of data that is hard to compress, n points to a series.
func largeFigures(n int) map[string]func() Figure {
	x, y := noise(1, n), noise(2, n)
	gappy := noise(3, n)
	for i, v := range gappy {
		if v > 1 {
			gappy[i] = math.NaN()
		}
	}
	side := int(math.Sqrt(float64(n)))
	sparse, names := links{100_000, map[[2]int]float64{}}, make([]string, 100_000)
	for i, r := 0, rand.New(rand.NewPCG(4, 0)); i < n/2; i++ {
		sparse.entries[[2]int{r.IntN(sparse.n), r.IntN(sparse.n)}] = y[i]
	}
	for i := range names {
		names[i] = "node " + strconv.Itoa(i)
	}
	many := func(count int, layer func(y []float64, name string) Layer) func() Figure {
		return func() Figure {
			var layers []Layer
			for i := range count {
				layers = append(layers, layer(y[i*(n/count):][:n/count], names[i]))
			}
			return Plot(Axes{}, layers...)
		}
	}
	line := func(y []float64, name string) Layer { return Line{Name: name, Y: y} }
	return map[string]func() Figure{
		"line":       many(1, line),
		"12 lines":   many(12, line),
		"2000 lines": many(2000, line),
		"dashed gaps": func() Figure {
			return Plot(Axes{}, Line{Y: gappy, Dashed: true, Step: true}, Line{Y: x, Dashed: true})
		},
		"stacked": many(4, func(y []float64, name string) Layer { return Bars{Name: name, Y: y, Stacked: true} }),
		"strip": func() Figure {
			groups := make([]string, n)
			for i, v := range x {
				groups[i] = names[int(math.Abs(2*v))]
			}
			return Plot(Axes{}, Strip{Groups: groups})
		},
		"segments": func() Figure {
			return Plot(Axes{}, Spans{From: x, To: y}, Segments{X0: x, Y0: y, X1: y, Y1: gappy})
		},
		"band":     func() Figure { return Plot(Axes{}, Band{Low: x, High: gappy}) },
		"scatter":  func() Figure { return Plot(Axes{}, Points{X: x, Y: y}, Points{X: y, Y: x, Shape: Ring}) },
		"orbit":    func() Figure { return Orbit(x, y, OrbitOptions{}) },
		"spectrum": func() Figure { return Spectrum(y, SpectrumOptions{Y: Axis{Log: true}}) },
		"heatmap":  func() Figure { return Heatmap(mat.NewDense(side, side, y[:side*side]), HeatmapOptions{}) },
		"panels": func() Figure {
			heatmap := Heatmap(mat.NewDense(side, side, y[:side*side]), HeatmapOptions{})
			return Grid(2, heatmap, heatmap, Orbit(x, y, OrbitOptions{}), many(12, line)())
		},
		"gonum": func() Figure {
			p, points := plot.New(), make(plotter.XYs, n/10)
			for i := range points {
				points[i] = plotter.XY{X: x[i], Y: y[i]}
			}
			p.Add(testutil.Must(plotter.NewScatter(points)))
			return From(p)
		},
		"one word": func() Figure { return Row(Text(strings.Repeat("w", n)), Plot(Axes{})) },
		"text":     func() Figure { return Text(strings.Repeat("A line of text.\n", n)) },
		"sparse": func() Figure {
			return Heatmap(sparse, HeatmapOptions{X: Axis{Categories: names}, RowGroups: names})
		},
	}
}

func TestLargeDataMakesSmallFigures(t *testing.T) {
	const megabyte = 1_000_000
	for name, figure := range largeFigures(100_000) {
		f := figure().Interactive()
		output := f.bundle()
		size := len(output.HTML) + len(output.Text) + len(output.PNG)*4/3
		if size > megabyte {
			t.Errorf("%s: the notebook output has %d bytes", name, size)
		}
		for _, format := range []string{"svg", "pdf"} {
			var file bytes.Buffer
			if err := f.Write(&file, format); err != nil || file.Len() > megabyte {
				t.Errorf("%s as %s: %d bytes, error %v", name, format, file.Len(), err)
			}
		}
	}
}

// BenchmarkShow times the output of a typical cell.
func BenchmarkShow(b *testing.B) {
	x, y := noise(1, 200), noise(2, 200)
	for b.Loop() {
		Card(
			"POD",
			[]Fact{{"Nodes", 200}},
			nil,
			Orbit(x, y, OrbitOptions{}),
			Spectrum(x[:10], SpectrumOptions{Cumulative: true}),
		).bundle()
	}
}

func BenchmarkLarge(b *testing.B) {
	for name, figure := range largeFigures(2_000_000) {
		b.Run(name+"/notebook", func(b *testing.B) {
			for b.Loop() {
				figure().Interactive().bundle()
			}
		})
		b.Run(name+"/png", func(b *testing.B) {
			for b.Loop() {
				_ = figure().Write(io.Discard, "png")
			}
		})
	}
}

func TestPanelsShareAnOutputByArea(t *testing.T) {
	small := Plot(Axes{}, Line{Y: noise(1, 10)}).Size(200, 200)
	out := Column(Text("A card"), small.Size(600, 600), Row(small, small, small)).output()
	if large, little := out.allowance(600, 600), out.allowance(200, 200); large < 8*little || large+3*little > 340_000 {
		t.Errorf("the large panel may take %d bytes, and each small one %d", large, little)
	}
}
