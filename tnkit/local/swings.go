package local

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// neighbours is the number of frequencies on each side of a slow mode at which the noise is measured.
const neighbours = 8

// swings marks the slow oscillations of a noisy series that only imitate changes of
// its level. The fitted noise cannot expose them, since their periods are longer than
// its memory. Each must therefore pay for its parameters against the power that the
// series has beside its frequency. Those that do are taken out of the series, and
// the others are then tried again.
func (f *regression) swings() []bool {
	suspect := make([]bool, len(f.modes))
	for j, m := range f.modes {
		suspect[j] = m.width() == 2 && 2*math.Pi/cmplx.Phase(complex128(m)) > maxMemory
	}
	if !slices.Contains(suspect, true) || len(f.noise) == 0 && f.noiseShare() <= poorFit {
		return make([]bool, len(f.modes))
	}
	swing := slices.Clone(suspect)
	for i, background := range f.residuals() {
		for j, stands := range f.standOut(suspect, i, background) {
			swing[j] = swing[j] && !stands
		}
	}
	return swing
}

// standOut marks the suspect modes that stand out in series i. It overwrites its residuals.
func (f *regression) standOut(suspect []bool, i int, residuals []float64) []bool {
	background, own := residuals, make([]float64, len(residuals))
	for j := range f.modes {
		if suspect[j] {
			floats.Add(background, f.part(own, j, i))
		}
	}
	stands := make([]bool, len(f.modes))
	for found := true; found; {
		found = false
		for j, m := range f.modes {
			if !suspect[j] || stands[j] {
				continue
			}
			floats.Sub(background, f.part(own, j, i))
			// A mode's energy over the noise's power is its gain in −2 log-likelihood.
			gain := floats.Dot(own, own) / powerBeside(background, cmplx.Phase(complex128(m)))
			if stands[j] = gain > pairParameters*parameterCost(len(own)); stands[j] {
				found = true
			} else {
				floats.Add(background, own)
			}
		}
	}
	return stands
}

// part fills dst with what mode j adds to series i, and returns it.
func (f *regression) part(dst []float64, j, i int) []float64 {
	column := 0
	for _, m := range f.modes[:j] {
		column += m.width()
	}
	m, powers := f.modes[j], make([]complex128, chunkSamples)
	amplitude := f.amplitude(column, m, i)
	for from := 0; from < len(dst); from += chunkSamples {
		chunk := powers[:min(chunkSamples, len(dst)-from)]
		m.powers(chunk, from-m.origin(len(dst)))
		for k, power := range chunk {
			dst[from+k] = real(amplitude * power)
		}
	}
	return dst
}

// powerBeside estimates the spectrum of u at an angle, from the median of its periodogram
// at the neighbouring frequencies. It takes the higher of two estimates: for a flat spectrum,
// and for one that falls with the square of the frequency, as that of steps does.
func powerBeside(u []float64, angle float64) float64 {
	spacing := 2 * math.Pi / float64(len(u))
	var flat, falling []float64
	for j := -neighbours; j <= neighbours; j++ {
		beside := angle + float64(j)*spacing
		if j == 0 || beside < spacing || beside > math.Pi { // the level takes up what is slower than one cycle
			continue
		}
		var sum complex128
		turn := cmplx.Rect(1, beside)
		for _, x := range u {
			sum = sum*turn + complex(x, 0)
		}
		power, ratio := real(sum*cmplx.Conj(sum))/float64(len(u)), beside/angle
		flat, falling = append(flat, power), append(falling, power*ratio*ratio)
	}
	if len(flat) == 0 {
		return math.Inf(1)
	}
	slices.Sort(flat)
	slices.Sort(falling)
	// A periodogram is exponentially distributed, so its median is ln 2 of its mean.
	return max(flat[len(flat)/2], falling[len(flat)/2]) / math.Ln2
}
