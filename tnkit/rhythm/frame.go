package rhythm

import (
	"math"
	"slices"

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

// waves returns the cosine and the sine of each harmonic as rows, detrended as the values are.
func (fr *frame) waves(f float64, harmonics []int) *mat.Dense {
	waves := mat.NewDense(2*len(harmonics), fr.columns(), nil)
	for k, h := range harmonics {
		angle := 2 * math.Pi * f * float64(h)
		sines := waves.RawRowView(2*k + 1)
		fr.eachSpan(waves.RawRowView(2*k), func(s span, cosines []float64) {
			fillWave(cosines, sines, angle, s.start)
			detrend(cosines)
			detrend(sines[:s.len()])
			sines = sines[s.len():]
		})
	}
	return waves
}

// fillWave adds cos(angle·t) and sin(angle·t), for t from start on, to two slices
// of zeros. It doubles the filled part again and again by a rotation, which runs
// on vectors and loses less accuracy than a recurrence.
func fillWave(cosines, sines []float64, angle float64, start int) {
	sines[0], cosines[0] = math.Sincos(angle * float64(start))
	for filled := 1; filled < len(cosines); filled *= 2 {
		n := min(filled, len(cosines)-filled)
		sin, cos := math.Sincos(angle * float64(filled))
		linalg.Axpy(cosines[filled:filled+n], cos, cosines[:n])
		linalg.Axpy(cosines[filled:filled+n], -sin, sines[:n])
		linalg.Axpy(sines[filled:filled+n], sin, cosines[:n])
		linalg.Axpy(sines[filled:filled+n], cos, sines[:n])
	}
}

// regression is the least-squares fit of harmonics to a frame.
type regression struct {
	waves *mat.Dense
	// coefficients has a row per wave and a column per series.
	coefficients *mat.Dense
	// inverse is that of the normal matrix.
	inverse mat.SymDense
	// explained is the sum of squares of the fit.
	explained float64
}

func (fr *frame) regress(f float64, harmonics []int) *regression {
	r := &regression{waves: fr.waves(f, harmonics)}
	count, columns := r.waves.Dims()
	normal := mat.NewSymDense(count, linalg.Mul(r.waves, r.waves.T()).RawMatrix().Data)
	// The ridge gives no weight to a wave that vanishes, as the sine at the Nyquist frequency does.
	const ridge = 1e-9
	for k := range count {
		normal.SetSym(k, k, normal.At(k, k)+ridge*float64(columns))
	}
	var cholesky mat.Cholesky
	cholesky.Factorize(normal)         // it is positive definite
	_ = cholesky.InverseTo(&r.inverse) // its only error is a warning about the condition
	products := linalg.Mul(r.waves, fr.values.T())
	r.coefficients = linalg.Mul(&r.inverse, products)
	r.explained = linalg.Dot(r.coefficients.RawMatrix().Data, products.RawMatrix().Data)
	return r
}

// residual returns what the fit leaves of the values.
func (r *regression) residual(values *mat.Dense) *mat.Dense {
	left := mat.DenseCopyOf(values)
	linalg.MulAdd(left, -1, r.coefficients.T(), r.waves)
	return left
}

// amplitudes returns the complex amplitude of the k-th fitted harmonic in each
// series, scaled so that its expected square is the noise's spectral density if
// there is no rhythm. The sum of their squares is half of what the harmonic adds
// to the explained sum of squares.
func (r *regression) amplitudes(k int) []complex128 {
	cc, cs, ss := r.inverse.At(2*k, 2*k), r.inverse.At(2*k, 2*k+1), r.inverse.At(2*k+1, 2*k+1)
	cosines, sines := r.coefficients.RawRowView(2*k), r.coefficients.RawRowView(2*k+1)
	amplitudes := make([]complex128, len(cosines))
	for i, a := range cosines {
		b := sines[i] - a*cs/cc // the part that is uncorrelated with a
		amplitudes[i] = complex(a/math.Sqrt(2*cc), -b/math.Sqrt(2*(ss-cs*cs/cc)))
	}
	return amplitudes
}

// whitened returns the frame of x(t) − φ·x(t−1), where φ is the correlation of
// successive values once the harmonics of f are taken off. The filter keeps a
// sinusoid a sinusoid, and levels the noise, so that slow noise does not leak
// into other frequencies and least squares weighs the harmonics well.
func (fr *frame) whitened(f float64) *frame {
	residual := fr.regress(f, fr.harmonics(f)).residual(fr.values)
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

// fitted is a cycle that was fitted to a signal, outside the gaps that its frame leaves out.
type fitted struct {
	frame     *frame
	frequency float64
	harmonics []int
	// coefficients are as in [regression].
	coefficients *mat.Dense
}

// subtract takes harmonics of f off the values. It returns them, or nil if there is too little to fit them to.
func subtract(values *mat.Dense, gaps []span, f float64, harmonics []int) *fitted {
	fr := newFrame(values, gaps, f, 1)
	if fr == nil {
		return nil
	}
	harmonics = slices.DeleteFunc(slices.Clone(harmonics), func(h int) bool { return h > mostHarmonics })
	c := &fitted{&frame{spans: fr.spans}, f, harmonics, fr.regress(f, harmonics).coefficients}
	c.addTo(values, -1)
	return c
}

// addTo adds a multiple of the cycle to the values.
func (c *fitted) addTo(values *mat.Dense, multiple float64) {
	waves, offset := c.frame.waves(c.frequency, c.harmonics), 0
	for _, s := range c.frame.spans {
		part := columnsOf(waves, offset, offset+s.len())
		linalg.MulAdd(columnsOf(values, s.start, s.end), multiple, c.coefficients.T(), part)
		offset += s.len()
	}
}
