package local

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"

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
	// rounding bounds the error of a typical sample that its digits imply.
	rounding float64
}

func newRecord(series [][]float64, rate float64) record {
	p := len(series)
	r := record{data: make([]float64, p*len(series[0])), scales: make([]float64, p), rate: rate}
	for i, u := range series {
		even := make([]float64, len(u))
		for k := range u {
			even[k] = r.grow(u[k], -k)
		}
		r.scales[i] = cmp.Or(dense.Largest(even), 1)
		for k, x := range even {
			r.data[k*p+i] = x / r.scales[i]
		}
	}
	return r
}

// withRounding returns the record of the series with its rounding set.
func (r record) withRounding(series [][]float64) record {
	squares := 0.0
	for i, u := range series {
		for k, bound := range roundingErrors(u) {
			squares += math.Pow(r.grow(bound, -k)/r.scales[i], 2)
		}
	}
	r.rounding = math.Sqrt(squares / float64(len(r.data)))
	return r
}

// grow returns x·rateᵏ, also where rateᵏ alone would overflow.
func (r record) grow(x float64, k int) float64 {
	if r.rate == 1 {
		return x
	}
	return x * math.Pow(r.rate, float64(k/2)) * math.Pow(r.rate, float64(k-k/2))
}

func (r record) samples() int { return len(r.data) / len(r.scales) }

// windows returns stretches of the given length as rows: the transpose of the
// paper's Hankel matrix. Late in a long record it skips starts, irregularly so
// that no two modes fall into step, and never so many that a sample is left out.
func (r record) windows(length int) *mat.Dense {
	p := len(r.scales)
	const rowsPerColumn = 8 // are taken before any start is skipped
	random := rng.New(0, stream.Probe)
	var rows []float64
	for k := 0; k+length <= r.samples(); {
		rows = append(rows, r.data[k*p:(k+length)*p]...)
		longestSkip := min(length, max(k/(rowsPerColumn*length*p), 1))
		k += 1 + random.IntN(longestSkip)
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
	const (
		leastChange = 3      // a factor of 20; less leaves the errors even enough
		underflow   = 1e-290 // smaller numbers soon lose digits
		level       = 1.5    // the peaks of two stretches of the same noise differ by less
	)
	onFloor := n > usualWindow && last < first && middle < level*last
	if !dense.Finite(change) || min(first, last) < underflow || math.Abs(change) < leastChange || onFloor {
		return 1
	}
	return math.Exp(change / float64(n-quarter))
}

// roundingErrors bounds the error of each sample by the digits that the series
// is written with. Whole numbers and numbers of one or two digits count as exact.
func roundingErrors(u []float64) []float64 {
	const fewestDigits, mostDigits = 3, 15 // with more, the text holds all that a float64 does
	digits, decimals := 0, 0
	var text []byte
	for _, x := range u {
		text = strconv.AppendFloat(text[:0], math.Abs(x), 'e', -1, 64)
		mantissa, exponent, _ := bytes.Cut(text, []byte("e"))
		count := max(len(mantissa)-1, 1)
		power, _ := strconv.Atoi(string(exponent))
		digits, decimals = max(digits, count), max(decimals, count-1-power)
		if digits > mostDigits {
			break
		}
	}
	bounds := make([]float64, len(u))
	for k, x := range u {
		bounds[k] = 4 * dense.Epsilon * math.Abs(x) // a few operations have made it
		if fewestDigits <= digits && digits <= mostDigits && decimals > 0 {
			leading := math.Floor(math.Log10(math.Abs(x)))
			bounds[k] = max(bounds[k], math.Pow(10, max(float64(-decimals), leading+1-float64(digits)))/2)
		}
	}
	return bounds
}
