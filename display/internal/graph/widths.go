package graph

import (
	"math"
)

// widthScale turns the magnitude of a weight into one of a few line widths.
type widthScale struct {
	label  string
	lo, hi float64 // the smallest positive magnitude, and the largest
}

const widthSteps = 8

func (s widthScale) varies() bool { return s.hi > s.lo*(1+1e-9) }

// logarithmic reports whether the weights span too much for square roots.
func (s widthScale) logarithmic() bool { return s.hi > 2000*s.lo }

// step returns the weight's step, from 0 to widthSteps-1.
func (s widthScale) step(weight float64) int {
	if !s.varies() {
		return 2
	}
	f := math.Sqrt
	if s.logarithmic() {
		f = math.Log
	}
	// Weights that hardly differ do not take the whole range of widths.
	share := (f(max(math.Abs(weight), s.lo)) - f(s.lo)) / (f(max(s.hi, min(4*s.lo, math.MaxFloat64))) - f(s.lo))
	return int(share*(widthSteps-1) + 0.5)
}

// samples returns the weights that the legend shows: round ones, if the range has them.
func (s widthScale) samples() []float64 {
	if !s.varies() {
		return nil
	}
	oneDigit := func(v float64, round func(float64) float64) float64 {
		unit := math.Pow(10, math.Floor(math.Log10(v)))
		return unit * round(math.Round(1e9*(v/unit))/1e9)
	}
	lo, hi := oneDigit(s.lo, math.Ceil), oneDigit(s.hi, math.Floor)
	if !(hi >= 2*lo) {
		return []float64{s.lo, s.hi}
	}
	middle := oneDigit(hi/3, math.Round)
	if s.logarithmic() {
		middle = oneDigit(math.Sqrt(lo)*math.Sqrt(hi), math.Round)
	}
	if !(middle > 2*lo) {
		return []float64{lo, hi}
	}
	return []float64{lo, middle, hi}
}
