package rhythm

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tnkit/tnkit/internal/numerics/linalg"
	"github.com/tnkit/tnkit/internal/numerics/snap"
)

var errSeries = errors.New("a series has no links or groups")

// rhythm returns rhythm k, counted from 1.
func (r *Result) rhythm(k int) (Rhythm, error) {
	if len(r.Rhythms) == 0 {
		return Rhythm{}, fmt.Errorf("there is no rhythm %d: none was found", k)
	}
	if k < 1 || k > len(r.Rhythms) {
		return Rhythm{}, fmt.Errorf("there is no rhythm %d; the rhythms are numbered 1 to %d", k, len(r.Rhythms))
	}
	return r.Rhythms[k-1], nil
}

// Cycle is the average course of a rhythm.
type Cycle struct {
	Clock
	// Groups names the rows of Weight. It is nil for the whole network, which has one row.
	Groups []string
	// Weight has a column for each of the clock's slots, with the mean total weight
	// of its snapshots, or NaN if it has none. A link counts half for the group at each end.
	Weight *mat.Dense
}

// Cycle returns the average cycle of rhythm k, counted from 1, for each group of
// a node attribute, or for the whole network if the attribute is empty. Gaps in
// the record are left out.
func (r *Result) Cycle(k int, attribute string) (*Cycle, error) {
	const mostSlots = 168 // the hours of a week
	rhythm, err := r.rhythm(k)
	if err != nil {
		return nil, err
	}
	if r.Network == nil {
		return nil, errSeries
	}
	c := &Cycle{Clock: rhythm.Clock(r.Axis, mostSlots)}
	groupOf := make([]int, r.Network.Nodes())
	if attribute != "" {
		if c.Groups, groupOf, err = r.Network.Groups(attribute); err != nil {
			return nil, err
		}
	}
	c.Weight = mat.NewDense(max(1, len(c.Groups)), c.Slots, nil)
	counts, links := make([]float64, c.Slots), r.Network.Links()
	var buffer snap.Buffer
	for t := range r.Network.Len() {
		if r.record.inGap(t, rhythm.Snapshots) {
			continue
		}
		slot := c.Slot(t)
		counts[slot]++
		index, weights := snap.Of(r.Network).Row(t, &buffer)
		for e, j := range index {
			c.Weight.RawRowView(groupOf[links[j].From])[slot] += weights[e] / 2
			c.Weight.RawRowView(groupOf[links[j].To])[slot] += weights[e] / 2
		}
	}
	for row := range rows(c.Weight) {
		floats.Div(row, counts)
	}
	return c, nil
}

// inGap reports whether snapshot t lies in a gap that is longer than a period of so many snapshots.
func (rec *record) inGap(t int, period float64) bool {
	for _, gap := range rec.gaps {
		if step := t / rec.merged; step >= gap.start && step < gap.end {
			return float64(gap.len()*rec.merged) > period
		}
	}
	return false
}

// Amplitudes follows the strength of rhythm k over time. It returns the snapshot
// in the middle of each cycle, and the multiple of the average cycle that fits
// that one best. Cycles of a few snapshots are taken several at a time.
func (r *Result) Amplitudes(k int) (snapshots []int, amplitudes []float64, err error) {
	const leastColumns, mostPoints = 6, 1000
	rhythm, err := r.rhythm(k)
	if err != nil {
		return nil, nil, err
	}
	sig := r.record.signals[0]
	if !rhythm.Activity {
		sig = r.record.signals[len(r.record.signals)-1]
	}
	f := float64(r.record.merged) / rhythm.Snapshots
	fr := newFrame(sig.values, nil, f, mergeFor(f))
	f *= float64(fr.merged)
	fit := fr.regress(f, fr.harmonics(f))
	average := fit.combine(fit.coefficients)

	columns := float64(fr.columns())
	length := math.Ceil(max(leastColumns, columns/mostPoints)*f) / f
	for start := 0.0; start+length < columns+0.5; start += length {
		lo, hi := int(math.Round(start)), int(math.Round(start+length))
		overlap, norm := 0.0, 0.0
		for i := range average.RawMatrix().Rows {
			cycle := average.RawRowView(i)[lo:hi]
			floats.AddConst(-floats.Sum(cycle)/float64(len(cycle)), cycle) // so that the level does not count
			overlap, norm = overlap+linalg.Dot(cycle, fr.values.RawRowView(i)[lo:hi]), norm+linalg.Dot(cycle, cycle)
		}
		snapshots = append(snapshots, (lo+hi)*fr.merged*r.record.merged/2)
		amplitudes = append(amplitudes, overlap/norm)
	}
	return snapshots, amplitudes, nil
}

// Carrier says what part a link or a group has in a rhythm.
type Carrier struct {
	// Share is its part of the power that all links have at the period, beyond
	// what the same weights would give at random times.
	Share float64
	// Peak is the phase, as [Clock.Phase] gives it, at which its wave is highest.
	Peak float64

	wave complex128
}

func (c *Carrier) findPeak() {
	cycles := cmplx.Phase(c.wave) / (2 * math.Pi)
	if c.Peak = cycles - math.Floor(cycles); c.Share == 0 {
		c.Peak = math.NaN()
	}
}

// Links returns the part of each of the network's links in rhythm k.
func (r *Result) Links(k int) ([]Carrier, error) {
	rhythm, err := r.rhythm(k)
	if err != nil {
		return nil, err
	}
	if r.Network == nil {
		return nil, errSeries
	}
	clock, snapshots := rhythm.Clock(r.Axis, 2), snap.Of(r.Network)
	carriers := make([]Carrier, len(r.Network.Links()))
	sums, squares := make([]float64, len(carriers)), make([]float64, len(carriers))
	var constant complex128 // the wave of a link of constant weight 1
	var buffer snap.Buffer
	for t := range r.Network.Len() {
		turn := cmplx.Rect(1, 2*math.Pi*clock.Phase(t))
		constant += turn
		index, weights := snapshots.Row(t, &buffer)
		for e, j := range index {
			w := r.record.tempered(weights[e])
			carriers[j].wave += complex(w, 0) * turn
			sums[j], squares[j] = sums[j]+w, squares[j]+w*w
		}
	}
	total, length := 0.0, float64(r.Network.Len())
	for j := range carriers {
		c, mean := &carriers[j], sums[j]/length
		c.wave -= complex(mean, 0) * constant
		c.Share = max(0, abs2(c.wave)-(squares[j]-mean*sums[j]))
		total += c.Share
	}
	for j := range carriers {
		carriers[j].Share /= max(total, math.SmallestNonzeroFloat64)
		carriers[j].findPeak()
	}
	return carriers, nil
}

// Groups returns the part in rhythm k of each group of a node attribute. A link
// counts half for the group at each end.
func (r *Result) Groups(k int, attribute string) (names []string, carriers []Carrier, err error) {
	links, err := r.Links(k)
	if err != nil {
		return nil, nil, err
	}
	names, groupOf, err := r.Network.Groups(attribute)
	if err != nil {
		return nil, nil, err
	}
	carriers = make([]Carrier, len(names))
	for j, link := range r.Network.Links() {
		for _, node := range []int32{link.From, link.To} {
			carriers[groupOf[node]].Share += links[j].Share / 2
			carriers[groupOf[node]].wave += links[j].wave
		}
	}
	for g := range carriers {
		carriers[g].findPeak()
	}
	return names, carriers, nil
}
