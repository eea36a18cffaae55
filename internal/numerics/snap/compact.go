package snap

import "slices"

// Compact returns the same snapshots in the layout that suits them: bit sets
// when they are binary and at least 1/32 full, where those are smaller than an
// index list, and dense rows when they are weighted and at least half full.
func Compact(s *Sparse) Matrix {
	m, links := s.Dims()
	if !slices.ContainsFunc(s.Weight, func(w float64) bool { return w != 1 }) {
		s = &Sparse{Links: links, Start: s.Start, Index: s.Index}
	}
	fill := float64(len(s.Index)) / (float64(m) * float64(links))
	var buf Buffer
	switch {
	case s.Weight == nil && fill >= 1.0/32:
		b := NewBits(m, links)
		for t := range m {
			words := b.Words(t)
			for _, j := range s.Index[s.Start[t]:s.Start[t+1]] {
				words[j/64] |= 1 << (j % 64)
			}
		}
		return b
	case fill >= 0.5 && !slices.Contains(s.Weight, 0):
		d := NewDense(m, links)
		for t := range m {
			index, weight := s.Row(t, &buf)
			values := d.Values(t)
			for k, j := range index {
				values[j] = weight[k]
			}
		}
		return d
	}
	return s
}
