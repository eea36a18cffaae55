package simd

// PanelWidth is the number of columns that [AddOuterProducts] works on.
const PanelWidth = 8

// AddOuterProducts adds Σⱼ aⱼ·aⱼᵀ·src to dst, which both have rows of [PanelWidth]
// numbers. The sparse vector aⱼ has its entries at the positions start[j] to
// start[j+1] of index and weight, in any order, and has at least one. The
// assembly does not check that the indices are rows of dst and src.
func AddOuterProducts(dst, src []float64, start []int, index []int32, weight []float64) {
	vectors := len(start) - 1
	if vectors < 1 {
		return
	}
	_, _ = index[start[vectors]-1], weight[start[vectors]-1]
	if active != portable {
		outerProducts(&dst[0], &src[0], &start[0], vectors, &index[0], &weight[0])
		return
	}
	for j := range vectors {
		rows, weights := index[start[j]:start[j+1]], weight[start[j]:start[j+1]]
		var sum [PanelWidth]float64
		for e, i := range rows {
			for c, x := range (*[PanelWidth]float64)(src[int(i)*PanelWidth:]) {
				sum[c] += weights[e] * x
			}
		}
		for e, i := range rows {
			row := (*[PanelWidth]float64)(dst[int(i)*PanelWidth:])
			for c := range sum {
				row[c] += weights[e] * sum[c]
			}
		}
	}
}
