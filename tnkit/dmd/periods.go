package dmd

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"
)

// Rhythms returns the network's periods, the strongest first. They come from the
// test of package rhythm, so they do not depend on the delays or the rank.
func (r *Result) Rhythms() []float64 { return r.RhythmTest.Periods() }

// matchRhythms gives each harmonic of each rhythm to the mode of greatest energy
// that has its frequency, and puts the modes in their final order.
func (r *Result) matchRhythms() {
	slices.SortStableFunc(r.Modes, func(a, b Mode) int { return cmp.Compare(b.Energy, a.Energy) })
	for _, fundamentals := range []bool{true, false} {
		for k, found := range r.RhythmTest.Rhythms {
			for _, h := range found.Harmonics {
				if (h == 1) != fundamentals {
					continue
				}
				frequency := float64(h) / found.Snapshots
				i := slices.IndexFunc(r.Modes, func(m Mode) bool { return !m.Rhythm && r.hasFrequency(m, frequency) })
				if i >= 0 {
					r.Modes[i].Rhythm, r.Modes[i].Of, r.Modes[i].Harmonic = true, k+1, h
				}
			}
		}
	}
	place := func(m Mode) int {
		switch {
		case m.Harmonic == 1:
			return m.Of
		case m.Rhythm:
			return math.MaxInt - 1
		}
		return math.MaxInt
	}
	slices.SortStableFunc(r.Modes, func(a, b Mode) int { return cmp.Compare(place(a), place(b)) })
}

// hasFrequency reports whether a mode cannot be told from a frequency, in cycles
// per snapshot. The length of the record and the mode's damping both blur it.
func (r *Result) hasFrequency(m Mode, frequency float64) bool {
	const farthest = 0.05 // of the frequency, however blurred the mode is
	modulus, angle := cmplx.Polar(m.Eigenvalue)
	blur := max(0.5/float64(r.Len()), math.Abs(math.Log(modulus))/(2*math.Pi))
	return r.free() > 0 && math.Abs(math.Abs(angle)/(2*math.Pi)-frequency) <= min(blur, farthest*frequency)
}
