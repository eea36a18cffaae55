package rhythm

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
)

// tileLength is the number of columns in a tile. The waves are computed for one
// tile only; any other tile needs just a rotation of their phase.
const tileLength = 64

// regression is the least-squares fit of harmonics to a frame, beside the trend of
// each span. Its waves are the cosine and then the sine of each harmonic.
type regression struct {
	frame *frame
	// angles has the radians per column of each harmonic.
	angles []float64
	// coefficients has a row per wave and a column per series.
	coefficients *mat.Dense
	// inverse is that of the normal matrix.
	inverse mat.SymDense
	// explained is the sum of squares of the fit.
	explained float64
}

func (fr *frame) regress(f float64, harmonics []int) *regression {
	r := &regression{frame: fr}
	for _, h := range harmonics {
		r.angles = append(r.angles, 2*math.Pi*f*float64(h))
	}
	var cholesky mat.Cholesky
	cholesky.Factorize(fr.normal(r.angles)) // it is positive definite
	_ = cholesky.InverseTo(&r.inverse)      // its only error is a warning about the condition
	products := fr.products(r.angles)
	r.coefficients = linalg.Mul(&r.inverse, products)
	r.explained = linalg.Dot(r.coefficients.RawMatrix().Data, products.RawMatrix().Data)
	return r
}

// waveSums returns the sums over a span of exp(i·angle·t), and of that times the
// distance of t from the span's middle. The first is Dirichlet's kernel.
func waveSums(angle float64, s span) (sum, moment complex128) {
	angle = math.Remainder(angle, 2*math.Pi)
	n, phase := float64(s.len()), cmplx.Rect(1, angle*float64(s.start+s.end-1)/2)
	if math.Abs(angle*n) < 1e-8 { // the quotients below would be 0/0
		return complex(n, 0) * phase, 0
	}
	sin, cos := math.Sincos(angle / 2)
	sinN, cosN := math.Sincos(n * angle / 2)
	return complex(sinN/sin, 0) * phase, complex(0, (sinN*cos-n*cosN*sin)/(2*sin*sin)) * phase
}

// normal returns the inner products of the waves, once each span's trend is taken off them.
func (fr *frame) normal(angles []float64) *mat.SymDense {
	size := 2 * len(angles)
	normal := mat.NewSymDense(size, nil)
	add := func(i, j int, value float64) { normal.SetSym(i, j, normal.At(i, j)+value) }
	means, slopes := make([]float64, size), make([]float64, size)
	for _, s := range fr.spans {
		for k, a := range angles {
			sum, moment := waveSums(a, s)
			means[2*k], means[2*k+1], slopes[2*k], slopes[2*k+1] = real(sum), imag(sum), real(moment), imag(moment)
			for l, b := range angles[:k+1] {
				plus, _ := waveSums(a+b, s)
				minus, _ := waveSums(a-b, s)
				add(2*k, 2*l, real(minus+plus)/2)
				add(2*k+1, 2*l+1, real(minus-plus)/2)
				if add(2*k+1, 2*l, imag(plus+minus)/2); l < k {
					add(2*k, 2*l+1, imag(plus-minus)/2)
				}
			}
		}
		n := float64(s.len())
		normal.SymRankOne(normal, -1/n, mat.NewVecDense(size, means))
		normal.SymRankOne(normal, -12/(n*(n*n-1)), mat.NewVecDense(size, slopes))
	}
	// The ridge gives no weight to a wave that vanishes, as the sine at the Nyquist frequency does.
	const ridge = 1e-9
	for k := range size {
		add(k, k, ridge*float64(fr.columns()))
	}
	return normal
}

// tileWaves returns the waves over one tile that starts at time 0, a column each.
func tileWaves(angles []float64) *mat.Dense {
	waves := mat.NewDense(tileLength, 2*len(angles), nil)
	for k, angle := range angles {
		z, turn := complex(1, 0), cmplx.Rect(1, angle)
		for t := range tileLength {
			waves.Set(t, 2*k, real(z))
			waves.Set(t, 2*k+1, imag(z))
			z *= turn
		}
	}
	return waves
}

// tileCount returns the number of tiles in one series. Each span begins a new one.
func (fr *frame) tileCount() (count int) {
	for _, s := range fr.spans {
		count += (s.len() + tileLength - 1) / tileLength
	}
	return count
}

// tilePhases returns exp(i·angle·t) at the start of each tile.
func (fr *frame) tilePhases(angle float64) []complex128 {
	phases, turn := make([]complex128, 0, fr.tileCount()), cmplx.Rect(1, angle*tileLength)
	for _, s := range fr.spans {
		z := cmplx.Rect(1, angle*float64(s.start))
		for t := s.start; t < s.end; t += tileLength {
			phases = append(phases, z)
			z *= turn
		}
	}
	return phases
}

// eachTiled calls visit with each span of each series, and the place of that span among the tiles.
func (fr *frame) eachTiled(values, tiles *mat.Dense, visit func(part, tiled []float64)) {
	data := tiles.RawMatrix().Data
	for row := range rows(values) {
		fr.eachSpan(row, func(_ span, part []float64) {
			visit(part, data[:len(part)])
			data = data[(len(part)+tileLength-1)/tileLength*tileLength:]
		})
	}
}

// products returns the inner product of each wave with each series.
func (fr *frame) products(angles []float64) *mat.Dense {
	series, _ := fr.values.Dims()
	count := fr.tileCount()
	if fr.tiles == nil {
		fr.tiles = mat.NewDense(series*count, tileLength, nil)
		fr.eachTiled(fr.values, fr.tiles, func(part, tiled []float64) { copy(tiled, part) })
	}
	within := linalg.Mul(tileWaves(angles).T(), fr.tiles.T())
	products := mat.NewDense(2*len(angles), series, nil)
	for k, angle := range angles {
		phases := fr.tilePhases(angle)
		for i := range series {
			cosines, sines := within.RawRowView(2 * k)[i*count:], within.RawRowView(2*k + 1)[i*count:]
			var sum complex128
			for tile, phase := range phases {
				sum += phase * complex(cosines[tile], sines[tile])
			}
			products.Set(2*k, i, real(sum))
			products.Set(2*k+1, i, imag(sum))
		}
	}
	return products
}

// combine returns sums of the waves without their trends, with a row for each column of coefficients.
func (r *regression) combine(coefficients *mat.Dense) *mat.Dense {
	fr := r.frame
	waves, series := coefficients.Dims()
	count := fr.tileCount()
	turned := mat.NewDense(waves, series*count, nil)
	for k, angle := range r.angles {
		phases := fr.tilePhases(angle)
		for i := range series {
			own := complex(coefficients.At(2*k, i), -coefficients.At(2*k+1, i))
			cosines, sines := turned.RawRowView(2 * k)[i*count:], turned.RawRowView(2*k + 1)[i*count:]
			for tile, phase := range phases {
				cosines[tile], sines[tile] = real(own*phase), -imag(own*phase)
			}
		}
	}
	sums := mat.NewDense(series, fr.columns(), nil)
	fr.eachTiled(sums, linalg.Mul(turned.T(), tileWaves(r.angles).T()), func(part, tiled []float64) {
		copy(part, tiled)
		detrend(part)
	})
	return sums
}

// residual returns what the fit leaves of the frame's values.
func (r *regression) residual() *mat.Dense {
	var negative mat.Dense
	negative.Scale(-1, r.coefficients)
	left := r.combine(&negative)
	linalg.Axpy(left.RawMatrix().Data, 1, r.frame.values.RawMatrix().Data)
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

// subtract takes harmonics of f off the values, outside the gaps that its frame
// leaves out. It returns their fit, or nil if there is too little to fit them to.
func subtract(values *mat.Dense, gaps []span, f float64, harmonics []int) *regression {
	fr := newFrame(values, gaps, f, 1)
	if fr == nil {
		return nil
	}
	fit := fr.regress(f, slices.DeleteFunc(slices.Clone(harmonics), func(h int) bool { return h > mostHarmonics }))
	fit.frame = &frame{spans: fr.spans} // the values need not be kept
	fit.addTo(values, -1)
	return fit
}

// addTo adds a multiple of the fitted cycle to the signal that the frame was made from.
func (r *regression) addTo(values *mat.Dense, multiple float64) {
	cycle := r.combine(r.coefficients)
	for i := range cycle.RawMatrix().Rows {
		r.frame.eachSpan(cycle.RawRowView(i), func(s span, part []float64) {
			linalg.Axpy(values.RawRowView(i)[s.start:s.end], multiple, part)
		})
	}
}
