package simd

// PanelWidth is the number of columns that [InnerProducts] and [AddOuterProducts] work on.
const PanelWidth = 8

// InnerProducts sets row j of dst to aⱼᵀ·src. Both have rows of [PanelWidth] numbers.
// The sparse vector aⱼ has its entries at the positions start[j] to start[j+1] of
// index and weight, in any order. The assembly does not check that the indices are
// rows of src.
func InnerProducts(dst, src []float64, start []int, index []int32, weight []float64) {
	vectors := len(start) - 1
	dst = dst[:vectors*PanelWidth]
	if forAssembly(start, index, weight) {
		innerProducts(&dst[0], &src[0], &start[0], vectors, &index[0], &weight[0])
		return
	}
	for j := range vectors {
		sum := innerProduct(src, index[start[j]:start[j+1]], weight[start[j]:])
		copy(dst[j*PanelWidth:], sum[:])
	}
}

// AddOuterProducts adds Σⱼ aⱼ·aⱼᵀ·src to dst, with the arguments of [InnerProducts].
func AddOuterProducts(dst, src []float64, start []int, index []int32, weight []float64) {
	vectors := len(start) - 1
	if forAssembly(start, index, weight) {
		outerProducts(&dst[0], &src[0], &start[0], vectors, &index[0], &weight[0])
		return
	}
	for j := range vectors {
		rows, weights := index[start[j]:start[j+1]], weight[start[j]:start[j+1]]
		sum := innerProduct(src, rows, weights)
		for e, i := range rows {
			row := (*[PanelWidth]float64)(dst[int(i)*PanelWidth:])
			for c := range sum {
				row[c] += weights[e] * sum[c]
			}
		}
	}
}

// forAssembly reports whether assembly is in use and the sparse vectors have entries.
func forAssembly(start []int, index []int32, weight []float64) bool {
	end := start[len(start)-1]
	_, _ = index[:end], weight[:end]
	return active != portable && end > start[0]
}

func innerProduct(src []float64, rows []int32, weights []float64) (sum [PanelWidth]float64) {
	for e, i := range rows {
		for c, x := range (*[PanelWidth]float64)(src[int(i)*PanelWidth:]) {
			sum[c] += weights[e] * x
		}
	}
	return sum
}
