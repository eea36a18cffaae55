package kmeans

// AdjustedRand returns the adjusted Rand index of two groupings of the same points
// (Hubert and Arabie, "Comparing partitions"). It is 1 if they are the same but for
// the groups' names, and 0 on average if they are unrelated.
func AdjustedRand[A, B comparable](a []A, b []B) float64 {
	type cell struct {
		a A
		b B
	}
	sizesA, sizesB, sizesBoth := map[A]int{}, map[B]int{}, map[cell]int{}
	var pairsA, pairsB, pairsBoth float64 // the pairs of points that share a group
	for i := range a {
		both := cell{a[i], b[i]}
		pairsA += float64(sizesA[a[i]])
		pairsB += float64(sizesB[b[i]])
		pairsBoth += float64(sizesBoth[both])
		sizesA[a[i]]++
		sizesB[b[i]]++
		sizesBoth[both]++
	}
	if pairsA == pairsBoth && pairsB == pairsBoth {
		return 1
	}
	n := float64(len(a))
	expected := pairsA * pairsB / (n * (n - 1) / 2)
	return (pairsBoth - expected) / ((pairsA+pairsB)/2 - expected)
}
