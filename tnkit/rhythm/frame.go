package rhythm

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

const (
	// mostHarmonics is how many harmonics describe the shape of a cycle.
	mostHarmonics = 12
	// cycleSteps is the number of steps per cycle from which a frame merges steps.
	// It leaves four steps for a cycle of the last harmonic.
	cycleSteps = 4 * mostHarmonics
)

// frame is a signal made ready for the regression on one period. Frequencies in
// a frame are in cycles per column.
type frame struct {
	// values has a row per series and a column per step in spans. Each span has
	// lost its own linear trend.
	values *mat.Dense
	spans  []span
	// merged is the number of the signal's steps in a column.
	merged int
	// tiles is the values as [frame.products] reads them, once it has.
	tiles *mat.Dense
}

// newFrame leaves out the gaps that are longer than the period 1/f, since they
// say nothing about it. It returns nil if too little is left.
func newFrame(values *mat.Dense, gaps []span, f float64, merged int) *frame {
	count, length := values.Dims()
	fr := &frame{merged: merged}
	start := 0
	keep := func(end int) {
		const leastSpan = 4 // a trend and prewhitening take three values
		if s := (span{(start + merged - 1) / merged, end / merged}); s.len() >= leastSpan {
			fr.spans = append(fr.spans, s)
		}
	}
	for _, gap := range gaps {
		if float64(gap.len())*f > 1 {
			keep(gap.start)
			start = gap.end
		}
	}
	keep(length)
	if fr.columns() < leastSnapshots {
		return nil
	}
	fr.values = mat.NewDense(count, fr.columns(), nil)
	for i := range count {
		fr.eachSpan(fr.values.RawRowView(i), func(s span, part []float64) {
			sumBlocks(part, values.RawRowView(i)[s.start*merged:], merged)
			detrend(part)
		})
	}
	return fr
}

// mergeFor returns how many steps a frame for frequency f merges.
func mergeFor(f float64) int { return max(1, int(1/(f*cycleSteps))) }

func (fr *frame) columns() (n int) {
	for _, s := range fr.spans {
		n += s.len()
	}
	return n
}

// extent returns the number of columns from the first to the last, gaps included.
func (fr *frame) extent() int { return fr.spans[len(fr.spans)-1].end - fr.spans[0].start }

// eachSpan calls visit with each span and its part of a row.
func (fr *frame) eachSpan(row []float64, visit func(s span, part []float64)) {
	for _, s := range fr.spans {
		visit(s, row[:s.len()])
		row = row[s.len():]
	}
}

// harmonics returns the numbers of the harmonics of f that lie below the Nyquist
// frequency or on it, and leave half of the columns for the noise.
func (fr *frame) harmonics(f float64) []int {
	columns := fr.columns()
	numbers := []int{1}
	for h := 2; h <= min(mostHarmonics, columns/4) && float64(h)*f < 0.5+0.25/float64(columns); h++ {
		numbers = append(numbers, h)
	}
	return numbers
}

// whitened returns the frame of x(t) − φ·x(t−1), where φ is the correlation of
// successive values once the harmonics of f are taken off. The filter keeps a
// sinusoid a sinusoid, and levels the noise, so that slow noise does not leak
// into other frequencies and least squares weighs the harmonics well.
func (fr *frame) whitened(f float64) *frame {
	residual := fr.regress(f, fr.harmonics(f)).residual()
	lagged := 0.0
	for row := range rows(residual) {
		fr.eachSpan(row, func(_ span, part []float64) { lagged += linalg.Dot(part[1:], part[:len(part)-1]) })
	}
	phi := max(0, lagged/(energy(residual)+noiseFloor*energy(fr.values)+math.SmallestNonzeroFloat64))

	white := &frame{merged: fr.merged}
	for _, s := range fr.spans {
		white.spans = append(white.spans, span{s.start + 1, s.end})
	}
	count, _ := fr.values.Dims()
	white.values = mat.NewDense(count, white.columns(), nil)
	for i := range count {
		source := fr.values.RawRowView(i)
		white.eachSpan(white.values.RawRowView(i), func(s span, part []float64) {
			copy(part, source[1:])
			linalg.Axpy(part, -phi, source[:s.len()])
			detrend(part)
			source = source[s.len()+1:]
		})
	}
	return white
}
