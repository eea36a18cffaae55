package axes

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"github.com/tnkit/tnkit/display/internal/words"
)

// roundStep returns the least of 1, 2, 5, 10, 20 and so on that is at least
// rough, and its power of ten.
func roundStep(rough float64) (step float64, power int) {
	power = int(math.Floor(math.Log10(rough)))
	for _, m := range []float64{1, 2, 5} {
		if step = m * math.Pow10(power); step >= rough*(1-slack) {
			return step, power
		}
	}
	return math.Pow10(power + 1), power + 1
}

// linearTicks marks the multiples of a round step.
func (s *Scale) linearTicks(steps float64) (ticks []plot.Tick) {
	lo, hi := s.Ends()
	rough := min(hi/steps-lo/steps, 1e308)
	if s.Whole && math.Ceil(lo) <= hi {
		rough = max(rough, 1)
	}
	if !(rough > 0) {
		return nil
	}
	step, power := roundStep(rough)
	first, size := math.Ceil(lo/step-slack), max(math.Abs(lo), math.Abs(hi))
	for i := 0.0; i <= steps+1 && first+i <= hi/step+slack; i++ {
		v := (first + i) * step
		ticks = append(ticks, plot.Tick{Value: v, Label: s.number(v, power, size)})
	}
	return ticks
}

// number labels v down to a power of ten, in the notation that suits an axis
// whose values reach size.
func (s *Scale) number(v float64, power int, size float64) string {
	unit := ""
	if s.Percent {
		v, size, power, unit = 100*v, 100*size, power+2, "%"
	}
	var text string
	switch {
	case v == 0:
		text = "0"
	case size >= 1e7 && power >= 4 || size < 1e-3: // mostly zeros, unless written with an exponent
		digits := int(math.Floor(math.Log10(math.Abs(v))+slack)) - power
		text = words.TidyExponent(strconv.FormatFloat(v, 'e', min(max(digits, 0), 16), 64))
	case size >= 1e4 && math.Abs(v) >= 1e3 && math.Abs(v) < 1e4 && power >= 0: // 5,000 beside 10,000
		text = strconv.FormatFloat(v, 'f', 0, 64)
		text = text[:len(text)-3] + "," + text[len(text)-3:]
	default:
		text = words.Grouped(strconv.FormatFloat(v, 'f', max(0, -power), 64))
	}
	return strings.ReplaceAll(text, "-", "−") + unit
}

// logTicks marks powers of ten, and the floor if values lie there.
func (s *Scale) logTicks(steps float64) (ticks []plot.Tick) {
	const fewestDecades = 0.8 // a shorter axis might hold no power of ten, nor twice or five times one
	if s.Hi-s.Lo < fewestDecades {
		ticks = s.linearTicks(steps)
	} else {
		ticks = s.decadeTicks(steps)
	}
	if !s.Floored {
		return ticks
	}
	for len(ticks) > 0 && s.Share(ticks[0].Value) < 0.45/steps { // within half a step of the floor's label
		ticks = ticks[1:]
	}
	return append([]plot.Tick{{Value: 0, Label: "≤ 0"}}, ticks...)
}

// decadeTicks marks powers of ten. On an axis of few decades it marks their
// multiples too, and labels 2 and 5 where there is room.
func (s *Scale) decadeTicks(steps float64) (ticks []plot.Tick) {
	const mostSubdivided = 7 // decades
	decades := s.Hi - s.Lo
	every, _ := roundStep(max(1, decades/steps/1.3))
	positional := s.Lo > -4 && s.Hi < 5 || s.Percent && s.Lo > -7 && s.Hi < 3 // 0.01 and 1000, not 10⁻² and 10³
	twoAndFive := decades < 2 || positional && 3.4*decades <= steps
	multiples := 1
	if decades <= mostSubdivided && every == 1 {
		multiples = 9
	}
	const farthest = 400 // beyond the powers of ten that a float64 holds
	for exponent := math.Ceil(max(s.Lo-1, -farthest)/every) * every; exponent <= min(s.Hi+slack, farthest); {
		power := int(exponent)
		exponent += every
		for m := 1; m <= multiples; m++ {
			t := plot.Tick{Value: float64(m) * math.Pow10(power)}
			switch labelled := m == 1 || twoAndFive && (m == 2 || m == 5); {
			case !labelled:
			case positional:
				t.Label = s.number(t.Value, power, max(t.Value, 1))
			case m == 1:
				t.Label = "10" + superscript(power)
			default:
				t.Label = strconv.Itoa(m) + "×10" + superscript(power)
			}
			if t.Value > 0 && s.shows(t.Value) {
				ticks = append(ticks, t)
			}
		}
	}
	return ticks
}

// kneeTicks marks zero, and the powers of ten that are far enough from it with their multiples.
func (s *Scale) kneeTicks(steps float64) []plot.Tick {
	ticks, size := []plot.Tick{{Label: "0"}}, max(s.Hi, -s.Lo)
	for power := int(math.Floor(math.Log10(s.Knee))); math.Pow10(power) <= size; power++ {
		for m := 1.0; m < 10; m++ {
			for _, v := range []float64{m * math.Pow10(power), -m * math.Pow10(power)} {
				t := plot.Tick{Value: v}
				if m == 1 && math.Abs(s.Share(v)-s.Share(0)) > 0.4/steps {
					t.Label = s.number(v, power, size)
				}
				if s.shows(v) && (t.Label != "" || math.Abs(v) >= s.Knee) {
					ticks = append(ticks, t)
				}
			}
		}
	}
	return ticks
}

func superscript(n int) string {
	return strings.Map(func(r rune) rune {
		return []rune("⁻⁰¹²³⁴⁵⁶⁷⁸⁹")[strings.IndexRune("-0123456789", r)]
	}, strconv.Itoa(n))
}
