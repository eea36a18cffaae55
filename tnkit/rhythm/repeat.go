package rhythm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// sameValue is the difference, as a share of the largest value, within which two values are equal.
	sameValue = 1e-11
	// An exact repeat must cover leastRepeated of the record, which allows for a
	// transient at its start. At least leastOverlap of a cycle must come again, with
	// leastChanges changes in it, so that it is no coincidence.
	leastRepeated, leastOverlap, leastChanges = 0.75, 0.5, 12
)

// findRepeat returns a copy of the last cycle of series that repeat exactly, and
// otherwise nil. The largest value must be 1.
func findRepeat(series *mat.Dense) *mat.Dense {
	count, length := series.Dims()
	same := func(s, t int) bool { // counted back from the end
		for i := range count {
			if math.Abs(series.At(i, length-1-s)-series.At(i, length-1-t)) > sameValue {
				return false
			}
		}
		return true
	}
	// border[t] is the length of the longest proper prefix that ends at step t (Knuth, Morris and Pratt).
	border := make([]int, length)
	for t := 1; t < length; t++ {
		k := border[t-1]
		for k > 0 && !same(t, k) {
			k = border[k-1]
		}
		if same(t, k) {
			border[t] = k + 1
		}
	}
	for covered := length; float64(covered) >= leastRepeated*float64(length); covered-- {
		overlap := border[covered-1]
		if lag := covered - overlap; float64(overlap) >= leastOverlap*float64(lag) {
			if lag < 2 || changes(columnsOf(series, length-overlap, length)) < leastChanges {
				return nil
			}
			return mat.DenseCopyOf(columnsOf(series, length-lag, length))
		}
	}
	return nil
}

// changes counts the values that differ from the one before.
func changes(series *mat.Dense) (count int) {
	for row := range rows(series) {
		for t := 1; t < len(row); t++ {
			if math.Abs(row[t]-row[t-1]) > sameValue {
				count++
			}
		}
	}
	return count
}

// exactLines returns the lines of a record that repeats exactly. There is no noise
// to test against, and the Fourier series of one cycle has all the lines. Those
// that are no harmonic of another, or are the calendar's, are the rhythms.
func (s *search) exactLines() (lines []*line) {
	const faint = 0.01 // of the strongest line: rounding and the square root make weaker ones
	_, steps := s.repeat.Dims()
	power, fft := make([]float64, steps/2+1), fourier.NewFFT(steps)
	for row := range rows(s.repeat) {
		for k, z := range fft.Coefficients(nil, row) {
			power[k] += abs2(z)
		}
	}
	power[0] = 0
	least := faint * floats.Max(power)

	var fundamentals []int
	for k, own := range power {
		divides := func(lower int) bool { return k%lower == 0 }
		f := float64(k) / float64(steps)
		if own > least && (!slices.ContainsFunc(fundamentals, divides) || math.Abs(s.onCalendar(f)/f-1) < 1e-9) {
			fundamentals = append(fundamentals, k)
		}
	}
	if len(fundamentals) > mostRhythms {
		fundamentals = []int{1}
	}
	for _, k := range fundamentals {
		f := float64(k) / float64(steps)
		l := &line{estimate: estimate{f, f, f, []int{1}}, share: power[k]}
		for h := 2; h*k < len(power); h++ {
			if power[h*k] > noiseFloor*least {
				l.harmonics, l.share = append(l.harmonics, h), l.share+power[h*k]
			}
		}
		l.share /= floats.Sum(power)
		for _, c := range s.channels {
			l.seen[c.kind] = c.scan.at(f) > faint*floats.Max(c.scan.power) || len(fundamentals) == 1
		}
		lines = append(lines, l)
	}
	return lines
}
