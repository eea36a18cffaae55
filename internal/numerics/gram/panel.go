package gram

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/simd"
)

// A panel holds [simd.PanelWidth] columns, row after row.
type panel []float64

type panelRow = [simd.PanelWidth]float64

func (p panel) row(i int) *panelRow { return (*panelRow)(p[i*simd.PanelWidth:]) }

// fill copies the columns of a from the given one on.
func (p panel) fill(a *mat.Dense, column int) {
	for i := range a.RawMatrix().Rows {
		copy(p.row(i)[:], a.RawRowView(i)[column:])
	}
}

// run is how many numbers of a panel are added at a time, because the vector kernels are
// fast only on long slices.
const run = 64 * simd.PanelWidth

// sum returns the sum of the rows.
func (p panel) sum() (total panelRow) {
	var sums [run]float64
	for part := range slices.Chunk(p, run) {
		linalg.Axpy(sums[:], 1, part)
	}
	for i, sum := range sums {
		total[i%len(total)] += sum
	}
	return total
}

// add adds a multiple of x to every row.
func (p panel) add(by float64, x *panelRow) {
	var copies [run]float64
	for i := range copies {
		copies[i] = x[i%len(x)]
	}
	for part := range slices.Chunk(p, run) {
		linalg.Axpy(part, by, copies[:len(part)])
	}
}

// addScaled adds w·x to a row. It is unrolled, since it takes a third of a product with
// a very sparse network.
func addScaled(to *panelRow, w float64, x *panelRow) {
	for c := 0; c < len(x); c += 4 {
		to[c] += w * x[c]
		to[c+1] += w * x[c+1]
		to[c+2] += w * x[c+2]
		to[c+3] += w * x[c+3]
	}
}
