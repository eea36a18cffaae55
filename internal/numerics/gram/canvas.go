package gram

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/internal/system/limit"
	"github.com/tnkit/tnkit/internal/system/parallel"
)

// Canvas is a sequence of snapshots that is being put together from modes.
type Canvas struct{ *snap.Dense }

// NewCanvas returns so many copies of the link weights base. If they are too
// large, its error names what they were for, and the remedy.
func NewCanvas(snapshots int, base []float64, what, remedy string) (Canvas, error) {
	what = fmt.Sprintf("%s, %d snapshots of %d weights each,", what, snapshots, len(base))
	if err := limit.Memory(8*float64(snapshots)*float64(len(base)), what, remedy); err != nil {
		return Canvas{}, err
	}
	c := Canvas{snap.NewDense(snapshots, len(base))}
	parallel.Each(snapshots, func(_, t int) { copy(c.Values(t), base) })
	return c, nil
}

// Add adds modes, which have a row per link, with a row of coefficients per snapshot.
func (c Canvas) Add(coefficients, modes *mat.Dense) {
	linalg.MulAdd(mat.NewDense(c.Snapshots, c.Links, c.Data), 1, coefficients, modes.T())
}
