// Package gap reads clusters off the slow eigenpairs of a normalised Laplacian:
// their number from the spectral gap, and a vertex's label from its signs.
package gap

const (
	// MaxCount is the largest number of clusters that is read off a spectrum.
	MaxCount = 20
	// Slow is the eigenvalue under which a mode shows that the graph has a narrow cut.
	Slow = 0.2
	// firstGapWeight discounts the gap after 0, which a graph with clusters has too.
	firstGapWeight = 1.0 / 3
)

// Count returns how many of n ascending eigenvalues lie before the widest gap,
// and that gap's width. The gap after 0 is discounted, and does not count if a
// slow mode follows it.
func Count(n int, eigenvalue func(i int) float64) (count int, width float64) {
	count = 1
	for k := 1; k < n; k++ {
		gap := eigenvalue(k) - eigenvalue(k-1)
		if k == 1 {
			if gap < Slow {
				continue
			}
			gap *= firstGapWeight
		}
		if gap > width {
			count, width = k, gap
		}
	}
	return count, width
}

// Signs returns the sign, + or -, of each component after the first, and ? for NaN.
func Signs(components []float64) string {
	label := make([]byte, 0, MaxCount)
	for _, c := range components[1:] {
		switch {
		case c >= 0:
			label = append(label, '+')
		case c < 0:
			label = append(label, '-')
		default:
			label = append(label, '?')
		}
	}
	return string(label)
}
