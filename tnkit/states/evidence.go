package states

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// evidenceLevel is the chance that unrelated labels pass the test of one half.
	evidenceLevel = 0.0005
	// leastHalfSeparation is the separation that a half must show, however certain a
	// smaller one is. With a quarter of the links it has about half that of the whole.
	leastHalfSeparation = 1.0
	// The past enters as moving averages over 1, 3, 9, … rows, up to 1/memoryShare of them.
	memoryStep, memoryShare = 3, 8
)

// tellsApart reports whether the series differs between two sets of rows, beyond what
// its own past and a covariate predict. Each column is regressed on exponential
// moving averages of its earlier values, on the covariate and on the set that a row is
// in. Student's test of the last decides, with Bonferroni's correction for the columns.
//
// Where links seldom recur, a column is a spike on a few rows, and one spike in a small
// set would pass that test. So the sets must differ in the column's ranks too.
func (s series) tellsApart(a, b []int, covariate []float64) bool {
	if len(s.columns) == 0 || s.separation(a, b) < leastHalfSeparation {
		return false
	}
	rows := slices.DeleteFunc(slices.Concat(a, b), func(i int) bool { return s.weights[i] == 0 })
	slices.Sort(rows)
	roots, member, given := make([]float64, len(rows)), make([]float64, len(rows)), make([]float64, len(rows))
	inA := s.members(a)
	for n, i := range rows {
		roots[n] = math.Sqrt(s.weights[i])
		given[n] = roots[n] * covariate[i]
		if inA[i] {
			member[n] = roots[n]
		}
	}
	means := s.mean(rows)
	for k, column := range s.columns {
		values := make([]float64, len(rows))
		for n, i := range rows {
			values[n] = column[i] - means[k]
		}
		known := [][]float64{slices.Clone(roots), slices.Clone(given)}
		for memory := 1; memory <= len(rows)/memoryShare; memory *= memoryStep {
			known = append(known, pastAverages(values, roots, memory))
		}
		level := evidenceLevel / float64(len(s.columns))
		if partialP(floats.MulTo(make([]float64, len(rows)), values, roots), slices.Clone(member), known) >= level {
			continue
		}
		scores := normalScores(values)
		floats.Mul(scores, roots)
		if partialP(scores, slices.Clone(member), [][]float64{slices.Clone(roots)}) < level {
			return true
		}
	}
	return false
}

// normalScores returns the normal quantile of each value's rank, as in van der Waerden's test.
func normalScores(values []float64) []float64 {
	sorted, scores := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for n, value := range values {
		below, _ := slices.BinarySearch(sorted, value)
		upTo, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
		scores[n] = distuv.UnitNormal.Quantile(float64(below+upTo+1) / float64(2*len(values)+2))
	}
	return scores
}

// pastAverages returns for each row the weighted mean of the values before it, which
// forgets them over so many rows, times the root of the row's weight.
func pastAverages(values, roots []float64, memory int) []float64 {
	averages, kept := make([]float64, len(values)), 1-1/float64(memory)
	var sum, total float64
	for n, root := range roots {
		if n > 0 {
			averages[n] = root * sum / total
		}
		sum, total = kept*sum+root*root*values[n], kept*total+root*root
	}
	return averages
}

// partialP returns the p-value of x in the regression of y on x and the known vectors.
// It overwrites them all.
func partialP(y, x []float64, known [][]float64) float64 {
	const dependent = 1e-9 // the share of its length that a vector keeps if the earlier ones span it
	vectors := append(known, x, y)
	lengths := make([]float64, len(vectors))
	for n, vector := range vectors {
		lengths[n] = math.Sqrt(floats.Dot(vector, vector))
	}
	remains := func(n int) bool { return math.Sqrt(floats.Dot(vectors[n], vectors[n])) > dependent*lengths[n] }
	for n, vector := range known {
		if !remains(n) {
			continue
		}
		square := floats.Dot(vector, vector)
		for _, later := range vectors[n+1:] {
			floats.AddScaled(later, -floats.Dot(later, vector)/square, vector)
		}
	}
	freedom := float64(len(y) - len(known) - 1)
	if freedom < 1 || !remains(len(known)) || !remains(len(known)+1) {
		return 1
	}
	explained := min(1, math.Pow(floats.Dot(x, y), 2)/(floats.Dot(x, x)*floats.Dot(y, y)))
	return distuv.Beta{Alpha: freedom / 2, Beta: 0.5}.CDF(1 - explained)
}
