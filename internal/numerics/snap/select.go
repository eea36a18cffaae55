package snap

// Select returns the given snapshots of m, in the same layout.
func Select(m Matrix, snapshots []int) Matrix {
	switch m := m.(type) {
	case *Bits:
		out := NewBits(len(snapshots), m.Links)
		for i, t := range snapshots {
			copy(out.Words(i), m.Words(t))
		}
		return out
	case *Dense:
		out := NewDense(len(snapshots), m.Links)
		for i, t := range snapshots {
			copy(out.Values(i), m.Values(t))
		}
		return out
	}
	s := m.(*Sparse)
	out := &Sparse{Links: s.Links, Start: make([]int, 1, len(snapshots)+1)}
	for _, t := range snapshots {
		out.Index = append(out.Index, s.Index[s.Start[t]:s.Start[t+1]]...)
		if s.Weight != nil {
			out.Weight = append(out.Weight, s.Weight[s.Start[t]:s.Start[t+1]]...)
		}
		out.Start = append(out.Start, len(out.Index))
	}
	return out
}
