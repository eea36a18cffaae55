package rhythm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Spectrum is the periodogram of one signal, by ascending period.
type Spectrum struct {
	// Links tells the summed periodogram of the links from that of the activity.
	Links bool
	// Power is scaled so that white noise has 1 on average. Where periods crowd,
	// each point is the highest of its neighbourhood.
	Periods, Power []float64
	// Noise is the mean power that is left, at each period, once the rhythms are taken off.
	Noise []float64
}

// PowerAt returns the greater power of the two points on either side of a period.
func (s Spectrum) PowerAt(period float64) float64 {
	i, _ := slices.BinarySearch(s.Periods, period)
	return max(s.Power[max(0, i-1)], s.Power[min(i, len(s.Power)-1)])
}

// Spectra returns the periodogram of the activity and then that of the links,
// leaving out one that does not vary.
func (r *Result) Spectra() (spectra []Spectrum) {
	const perOctave = 64 // points at most
	rec := r.record
	for _, sig := range rec.signals {
		sc, floor := newScan(sig), r.noiseOf(sig)
		variance := energy(sig.values) / float64(rec.length)
		s := Spectrum{Links: sig.kind == links}
		for hi := len(sc.power); hi*rec.length > leastCycles*sc.size; {
			lo := min(hi-1, int(float64(hi)*math.Exp2(-1.0/perOctave)))
			k := lo + floats.MaxIdx(sc.power[lo:hi])
			f := float64(k) / float64(sc.size)
			level := floor.around(f).density / variance
			if math.IsInf(level, 0) {
				level = math.NaN()
			}
			s.Periods, s.Power = append(s.Periods, r.width()/f), append(s.Power, sc.power[k]/variance)
			s.Noise = append(s.Noise, level)
			hi = lo
		}
		spectra = append(spectra, s)
	}
	return spectra
}

// noiseOf returns the noise of a signal without the rhythms.
func (r *Result) noiseOf(sig *signal) *noise {
	fr := &frame{values: sig.values, spans: []span{{0, r.record.length}}, merged: 1}
	rest := mat.DenseCopyOf(sig.values)
	var removed []float64
	for _, rhythm := range r.Rhythms {
		f := float64(r.record.merged) / rhythm.Snapshots
		subtract(rest, r.record.gaps, f, rhythm.Harmonics)
		for _, h := range rhythm.Harmonics[:min(len(rhythm.Harmonics), mostHarmonics)] {
			removed = append(removed, f*float64(h))
		}
	}
	return newNoise(fr, rest, removed)
}
