package local

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/rng"
	"github.com/tnkit/tnkit/tnkit/local/internal/dense"
	"github.com/tnkit/tnkit/tnkit/local/internal/stream"
)

// record holds series that were sampled together, in units that even out their
// errors: sample k of series i is divided by scales[i]·rateᵏ.
type record struct {
	data   []float64 // all series at time 0, then at time 1, and so on
	scales []float64
	rate   float64
}

func newRecord(series [][]float64, rate float64) record {
	p := len(series)
	r := record{make([]float64, p*len(series[0])), make([]float64, p), rate}
	for i, u := range series {
		even := slices.Clone(u)
		for k := 0; k < len(u) && rate != 1; k++ {
			even[k] = r.grow(u[k], -k)
		}
		r.scales[i] = cmp.Or(dense.Largest(even), 1)
		for k, x := range even {
			r.data[k*p+i] = x / r.scales[i]
		}
	}
	return r
}

// grow returns x·rateᵏ, also where rateᵏ alone would overflow.
func (r record) grow(x float64, k int) float64 {
	return x * math.Pow(r.rate, float64(k/2)) * math.Pow(r.rate, float64(k-k/2))
}

func (r record) samples() int { return len(r.data) / len(r.scales) }

// windows returns stretches of the given length as rows: the transpose of the
// paper's Hankel matrix. Late in a long record it skips starts, irregularly so
// that no two modes fall into step, and never so many that a sample is left out.
func (r record) windows(length int) *mat.Dense {
	p := len(r.scales)
	random := rng.New(0, stream.Probe)
	var rows []float64
	for k := 0; k+length <= r.samples(); k += 1 + random.IntN(min(length, max(k/(8*length*p), 1))) {
		rows = append(rows, r.data[k*p:(k+length)*p]...)
	}
	return mat.NewDense(len(rows)/(length*p), length*p, rows)
}

// envelopeRate returns the factor by which the series grow in a step, rounded
// to 1 if they change little from the first quarter to the last, or have sunk
// to a floor of noise.
func envelopeRate(series [][]float64) float64 {
	n := len(series[0])
	quarter := max(n/4, 1)
	var first, middle, last float64
	for _, u := range series {
		first, last = max(first, dense.Largest(u[:quarter])), max(last, dense.Largest(u[n-quarter:]))
		middle = max(middle, dense.Largest(u[n/2:n-quarter]))
	}
	change := math.Log(last) - math.Log(first)
	if !dense.Finite(change) || min(first, last) < 1e-290 || math.Abs(change) < 3 || n > usualWindow && last < first && middle < 1.5*last {
		return 1
	}
	return math.Exp(change / float64(n-quarter))
}

// roundingErrors bounds the error of each sample by the digits that the series
// is written with. Whole numbers and numbers of one or two digits count as exact.
func roundingErrors(u []float64) []float64 {
	digits, decimals := 0, 0
	var text []byte
	for _, x := range u {
		text = strconv.AppendFloat(text[:0], math.Abs(x), 'e', -1, 64)
		mantissa, exponent, _ := bytes.Cut(text, []byte("e"))
		count := max(len(mantissa)-1, 1)
		power, _ := strconv.Atoi(string(exponent))
		if digits, decimals = max(digits, count), max(decimals, count-1-power); digits > 15 {
			break
		}
	}
	bounds := make([]float64, len(u))
	for k, x := range u {
		bounds[k] = 4 * dense.Epsilon * math.Abs(x)
		if 3 <= digits && digits <= 15 && decimals > 0 {
			leading := math.Floor(math.Log10(math.Abs(x)))
			bounds[k] = max(bounds[k], math.Pow(10, max(float64(-decimals), leading+1-float64(digits)))/2)
		}
	}
	return bounds
}

// hankel is the singular value decomposition of a record's windows.
type hankel struct {
	record
	length, rows int
	singular     []float64
	vectors      *mat.Dense // the right singular vectors, in columns
	rounding     float64    // bounds the error of a typical sample
	short        *hankel    // the decomposition by short windows, if these are long
}

func (r record) decompose(length int) (*hankel, error) {
	windows := r.windows(length)
	h := &hankel{record: r, length: length, rows: windows.RawMatrix().Rows}
	var err error
	_, h.singular, h.vectors, err = linalg.SVD(linalg.R(windows))
	return h, err
}

// analyse decomposes the series in the units that suit their errors: as they
// are, which suits errors of one size, or with their growth or decay divided out,
// which suits errors in proportion to the values.
func analyse(series [][]float64, length int) (*hankel, error) {
	bounds := make([][]float64, len(series))
	for i, u := range series {
		bounds[i] = roundingErrors(u)
	}
	var best *hankel
	for _, rate := range slices.Compact([]float64{1, envelopeRate(series)}) {
		h, err := newRecord(series, rate).decompose(length)
		if err != nil {
			return nil, err
		}
		errs := newRecord(bounds, rate)
		for i, e := range errs.data {
			e *= errs.scales[i%len(series)] / h.scales[i%len(series)]
			h.rounding += e * e / float64(len(errs.data))
		}
		h.rounding = math.Sqrt(h.rounding)
		if best == nil || h.clearer(best) {
			best = h
		}
	}
	return best, nil
}

// clearer compares two decompositions of the same series. In the wrong units
// rounding hides modes, and noise, being uneven, passes for more of them.
func (h *hankel) clearer(other *hankel) bool {
	order, confirmed := h.order()
	otherOrder, otherConfirmed := other.order()
	switch {
	case confirmed != otherConfirmed:
		return confirmed
	case order == otherOrder:
		noise := func(h *hankel) float64 {
			return math.Log(h.noise(order)) + math.Log(slices.Max(h.scales)) + math.Log(h.rate)*float64(h.samples())/2
		}
		return noise(h) < noise(other)
	case h.exact(order) && other.exact(otherOrder):
		return order > otherOrder
	}
	return order < otherOrder
}

// exact reports that what so many modes leave is mostly rounding.
func (h *hankel) exact(order int) bool { return 2*h.rank() <= order+len(h.singular) }

// most returns the largest order that the windows can hold.
func (h *hankel) most() int { return min(len(h.singular), (h.length-1)*len(h.scales)) }

// rank counts the singular values that rounding cannot explain.
func (h *hankel) rank() int {
	cutoff := max(h.rounding*math.Sqrt(float64(h.rows*h.length*len(h.scales))), 16*dense.Epsilon*h.singular[0])
	if rank := slices.IndexFunc(h.singular, func(s float64) bool { return s <= cutoff }); rank >= 0 {
		return rank
	}
	return len(h.singular)
}

// order counts the singular values that stand out from rounding and from noise,
// and reports whether any are left over to show the size of those.
func (h *hankel) order() (order int, confirmed bool) {
	s, rank := h.singular, h.rank()
	// Noise gives singular values of one size. The fewer are left to judge
	// that by, the more a mode must exceed them.
	for order = min(rank, h.most(), len(s)-1); order > 0; order-- {
		rest, caution := s[order:], 1e3
		if h.partial() { // many more follow
			caution = 1
		} else if order == rank { // the rest is as small as rounding should make it
			caution = 30
		}
		if order == rank && rest[0] < 1e-12*s[0] || s[order-1] > 3.5*math.Pow(caution, 1/float64(len(rest)))*rest[(len(rest)-1)/2] {
			break
		}
	}
	// In the shortest record of a system the rest is no noise. It is too little to
	// tell, or large, or keeps falling.
	shortest := rank == len(s) && h.rows < h.length && h.rows <= maxUnconfirmed &&
		(rank > 2 && rank-order <= 2 || s[order] > s[0]/20 || s[order] > 10*float64(rank-order)*s[rank-1])
	if order == 0 || shortest {
		return min(rank, h.most()), false
	}
	// A fringe of faint modes far under the others is rounding that has built up.
	for k := order - 1; k > 0; k-- {
		if s[k-1] > 1e6*s[k] && s[k] < 1e-10*s[0] {
			return k, true
		}
	}
	return order, true
}

// fades reports that the last of so many modes is faint, and not clear of what
// follows. The first singular value is no measure, as a constant can set it.
func (h *hankel) fades(order int) bool {
	s := h.singular
	return 1 < order && order < len(s) && s[order-1] < 1e-3*s[1] && s[order-1] < 1e3*s[order]
}

// noise returns the standard deviation of what the given number of modes leave
// of a sample.
func (h *hankel) noise(order int) float64 {
	if n := float64(len(h.data)); h.partial() { // white noise that would give the next singular value
		return max(2*h.singular[order]/math.Sqrt(n*math.Log(n)), h.rounding/2)
	}
	free := float64(max(h.rows-order, 1) * max(h.length*len(h.scales)-order, 1))
	return max(floats.Norm(h.singular[order:], 2)/math.Sqrt(free), h.rounding/2)
}
