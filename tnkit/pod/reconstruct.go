package pod

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/tnkit/tnkit/internal/numerics/gram"
	"github.com/tnkit/tnkit/internal/numerics/snap"
	"github.com/tnkit/tnkit/tnkit/temporal"
)

// Truncation says what keeping only the leading modes loses and saves.
type Truncation struct {
	// Rank is the number of modes kept.
	Rank int
	// SquaredError is Σₜ ‖A(t) − Â(t)‖², the sum of the eigenvalues left out.
	SquaredError float64
	// RelativeError is √(SquaredError / Total): 1 for the mean alone, 0 for a perfect copy.
	RelativeError float64
	// Compression is the number of weights in the network, one for each snapshot
	// and each link that ever occurs, over the number in the mean, the modes and
	// the coordinates.
	Compression float64
}

// Truncation describes the reconstruction from so many modes without building
// it. Rank 0 leaves the mean alone.
func (r *Result) Truncation(rank int) (Truncation, error) {
	if rank < 0 || rank > r.Rank() {
		return Truncation{}, fmt.Errorf("a reconstruction can use 0 to %d modes, not %d", r.Rank(), rank)
	}
	lost := floats.Sum(r.Eigenvalues[rank:])
	if !r.Complete {
		lost += max(0, r.Total-floats.Sum(r.Eigenvalues))
	}
	m, links := float64(r.Decomposed), float64(len(r.Network.Links()))
	return Truncation{
		Rank: rank, SquaredError: lost, RelativeError: math.Sqrt(lost / r.Total),
		Compression: m * links / (links + float64(rank)*(links+m)),
	}, nil
}

// Reconstruction is a network rebuilt from the mean and the leading modes. Its
// weights are real numbers, also where the original was binary.
type Reconstruction struct {
	*temporal.Network
	Truncation
}

func (r *Result) leftOut(t int) bool { return math.IsNaN(r.Coordinates.At(t, 0)) }

// Reconstruct rebuilds the network from so many modes. The result has a weight
// for every snapshot and link, and is refused if that is too large. Snapshots that
// were left out stay empty.
func (r *Result) Reconstruct(rank int) (*Reconstruction, error) {
	truncation, err := r.Truncation(rank)
	if err != nil {
		return nil, err
	}
	const remedy = "decompose fewer nodes or snapshots"
	out, err := gram.NewCanvas(r.Network.Len(), r.data.Mean(), "the reconstruction", remedy)
	if err != nil {
		return nil, err
	}
	for lo := 0; lo < rank; lo += r.data.Batch() {
		hi := min(lo+r.data.Batch(), rank)
		out.Add(gram.Columns(r.Coordinates, lo, hi), r.modes(lo, hi))
	}
	for t := range r.Network.Len() {
		if r.leftOut(t) {
			clear(out.Values(t))
		}
	}
	provenance := r.Network.Provenance().Then(fmt.Sprintf("rebuilt by POD at rank %d", rank))
	return &Reconstruction{snap.With(r.Network, out.Dense).WithProvenance(provenance), truncation}, nil
}
