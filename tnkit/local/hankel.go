package local

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
)

const (
	// aboveMedian is the factor by which a singular value must exceed the median of
	// the later ones to be tried as a mode. White noise reaches about 2.9 (Gavish and
	// Donoho, "The optimal hard threshold for singular values is 4/√3").
	aboveMedian = 3.5
	// roundingLevel is the share of the first singular value under which the rest are
	// taken for the rounding of a simulation, which builds up over its steps.
	roundingLevel = 1e-12
	// clearDrop is a ratio of neighbouring singular values that noise all but never gives.
	clearDrop = 1e3
	// zeroShare is the share of the largest singular value that counts as zero in least squares.
	zeroShare = 1e-15
)

// hankel is the singular value decomposition of a record's windows.
type hankel struct {
	record
	length, rows int
	singular     []float64
	vectors      *mat.Dense // the right singular vectors, in columns
}

func (r record) decompose(length int) (*hankel, error) {
	windows := r.windows(length)
	h := &hankel{record: r, length: length, rows: windows.RawMatrix().Rows}
	var err error
	_, h.singular, h.vectors, err = linalg.SVD(linalg.R(windows))
	return h, err
}

// most returns the largest order that the windows can hold.
func (h *hankel) most() int { return min(len(h.singular), (h.length-1)*len(h.scales)) }

// rank counts the singular values that the rounding of the samples, and that of
// the decomposition itself, cannot explain.
func (h *hankel) rank() int {
	entries := float64(h.rows * h.length * len(h.scales))
	cutoff := max(h.rounding*math.Sqrt(entries), 16*dense.Epsilon*h.singular[0])
	if rank := slices.IndexFunc(h.singular, func(s float64) bool { return s <= cutoff }); rank >= 0 {
		return rank
	}
	return len(h.singular)
}

// aboveNoise counts the singular values that stand out from rounding and from those after them.
func (h *hankel) aboveNoise() int {
	s, rank := h.singular, h.rank()
	for order := min(rank, h.most(), len(s)-1); order > 0; order-- {
		rest, factor := s[order:], aboveMedian
		if order < rank { // the fewer are left to judge the noise by, the more a mode must exceed them
			factor *= math.Pow(clearDrop, 1/float64(len(rest)))
		}
		if s[order-1] > factor*rest[(len(rest)-1)/2] {
			return order
		}
	}
	return 0
}

// exactOrder returns the number of modes in series that are exact but for
// rounding, and 0 for noisy ones.
func (h *hankel) exactOrder() int {
	s, order := h.singular, h.aboveNoise()
	// A fringe of faint modes far under the others is rounding that has built up.
	for k := order; k > 0; k-- {
		if s[k-1] > clearDrop*clearDrop*s[k] && s[k] < 100*roundingLevel*s[0] {
			return k
		}
	}
	if order > 0 && (s[order] < roundingLevel*s[0] || order == h.rank() && s[order-1] > clearDrop*s[order]) {
		return order
	}
	return 0
}

// fades reports that the last of so many modes is faint, and not clear of what
// follows. The first singular value is no measure, as a constant can set it.
func (h *hankel) fades(order int) bool {
	s := h.singular
	return 1 < order && order < len(s) && clearDrop*s[order-1] < s[1] && s[order-1] < clearDrop*s[order]
}
