// Package quantile finds order statistics by Hoare's selection, in time that is linear
// on average. Its functions reorder the values, of which none may be NaN.
package quantile

import "math"

// Median returns the middle value, the upper one of an even number, or NaN if there is none.
func Median(values []float64) float64 { return Of(values, 0.5) }

// Of returns the value at the share q of the sorted values, or NaN if there are none.
func Of(values []float64, q float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	return Select(values, min(int(q*float64(len(values))), len(values)-1))
}

// Select returns the value that sorting would put at place k.
func Select(values []float64, k int) float64 {
	for lo, hi := 0, len(values)-1; lo < hi; {
		pivot, i, j := values[k], lo, hi
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for pivot < values[j] {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			lo = i
		}
		if k < i {
			hi = j
		}
	}
	return values[k]
}
