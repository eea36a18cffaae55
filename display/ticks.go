package display

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// tick is a mark on an axis. A minor one has no label.
type tick struct {
	share float64
	label string
	below string // a second line, such as the date below an hour
}

var tickStyle = textStyle{size: 11}

// ticks returns as many round ticks as fit an axis of that length without
// crowding. Labels lie along the axis if it is horizontal.
func (s *scale) ticks(length float64, horizontal bool) []tick {
	if len(s.Categories) > 0 {
		return s.categoryTicks(length, horizontal)
	}
	spacing := 34.0
	if horizontal {
		spacing = 46
	} else if s.Zone != nil {
		spacing = 60 // its labels take two lines
	}
	var ticks []tick
	for most := max(length/spacing, 2.5); most >= 1; most /= 1.25 {
		fewer := s.ticksUpTo(most)
		if len(fewer) == 0 {
			break
		}
		if ticks = fewer; !horizontal || !crowded(ticks, length, 10) {
			break
		}
	}
	// Rounding can leave one label or two, from which a scale is hard to read.
	for closer := 1.25; closer <= 2 && labelled(ticks) < 3; closer += 0.25 {
		if more := s.ticksUpTo(closer * length / spacing); labelled(more) > labelled(ticks) && (!horizontal || !crowded(more, length, 10)) {
			ticks = more
		}
	}
	return ticks
}

func labelled(ticks []tick) (n int) {
	for _, t := range ticks {
		n += min(1, len(t.label))
	}
	return n
}

// ticksUpTo returns ticks that part the axis into about most steps, or fewer.
func (s *scale) ticksUpTo(most float64) []tick {
	switch {
	case s.Log:
		return s.logTicks(most)
	case s.knee > 0:
		return s.kneeTicks(most)
	case s.Zone != nil && max(-s.lo, s.hi) < 1e12:
		return s.dateTicks(most)
	}
	return s.linearTicks(most)
}

// crowded reports whether labels along an axis of that length come closer than gap.
func crowded(ticks []tick, length, gap float64) bool {
	for _, line := range []func(tick) string{func(t tick) string { return t.label }, func(t tick) string { return t.below }} {
		end := math.Inf(-1)
		for _, t := range ticks {
			if half := tickStyle.width(line(t)) / 2; half > 0 {
				if t.share*length-half < end+gap {
					return true
				}
				end = t.share*length + half
			}
		}
	}
	return false
}

// nameRoom returns how far apart names must be. Along a horizontal axis they may be slanted.
func nameRoom(horizontal bool) float64 {
	if horizontal {
		return tickStyle.size * math.Sqrt2
	}
	return tickStyle.size + 1
}

func (s *scale) categoryTicks(length float64, horizontal bool) (ticks []tick) {
	room := nameRoom(horizontal)
	if !slices.ContainsFunc(s.Categories, func(name string) bool { return len(name) > 4 || strings.Trim(name, "0123456789") != "" }) {
		if room = 20; horizontal { // numbers need not all be there, and then stand upright
			room = tickStyle.width(s.Categories[len(s.Categories)-1]) + 12
		}
	}
	every := int(math.Ceil(min(s.hi-s.lo, 1e9) * room / length))
	if every > 2 {
		step, _ := roundStep(float64(every))
		every = int(step)
	}
	for i := 0; i < len(s.Categories); i += max(every, 1) {
		if t := s.share(float64(i)); t >= 0 && t <= 1 {
			ticks = append(ticks, tick{share: t, label: s.Categories[i]})
		}
	}
	return ticks
}

// roundStep returns the least of 1, 2, 5, 10, 20 and so on that is at least
// rough, and its power of ten.
func roundStep(rough float64) (step float64, power int) {
	power = int(math.Floor(math.Log10(rough)))
	for _, m := range []float64{1, 2, 5} {
		if step = m * math.Pow10(power); step >= rough*(1-1e-9) {
			return step, power
		}
	}
	return math.Pow10(power + 1), power + 1
}

func (s *scale) linearTicks(most float64) (ticks []tick) {
	lo, hi := s.ends()
	rough := min(hi/most-lo/most, 1e308)
	if s.whole && hi-lo >= 1 {
		rough = max(rough, 1)
	}
	if !(rough > 0) {
		return nil
	}
	step, power := roundStep(rough)
	first := math.Ceil(lo/step - 1e-9)
	for i := 0.0; i <= most+1 && first+i <= hi/step+1e-9; i++ {
		v := (first + i) * step
		ticks = append(ticks, tick{share: s.share(v), label: s.number(v, power, max(math.Abs(lo), math.Abs(hi)))})
	}
	return ticks
}

// number labels v down to a power of ten, in the notation that suits an axis
// whose values reach size.
func (s *scale) number(v float64, power int, size float64) string {
	unit := ""
	if s.Percent {
		v, size, power, unit = 100*v, 100*size, power+2, "%"
	}
	var text string
	switch {
	case v == 0:
		text = "0"
	case size >= 1e7 && power >= 4 || size < 1e-3:
		digits := int(math.Floor(math.Log10(math.Abs(v))+1e-9)) - power
		text = tidyExponent(strconv.FormatFloat(v, 'e', min(max(digits, 0), 16), 64))
	default:
		text = strconv.FormatFloat(v, 'f', max(0, -power), 64)
		if size >= 1e4 && math.Abs(v) >= 1e3 && math.Abs(v) < 1e4 && power >= 0 {
			text = text[:len(text)-3] + "," + text[len(text)-3:] // like its neighbours
		} else {
			text = grouped(text)
		}
	}
	return strings.ReplaceAll(text, "-", "−") + unit
}

func (s *scale) logTicks(most float64) (ticks []tick) {
	decades := s.hi - s.lo
	if decades < 0.8 {
		ticks = s.linearTicks(most)
	} else {
		every, _ := roundStep(max(1, decades/most/1.3))
		plain := s.lo > -4 && s.hi < 5 || s.Percent && s.lo > -7 && s.hi < 3
		for power := math.Floor(s.lo/every) * every; power <= s.hi+1e-9; power += every {
			for m := 1; m == 1 || m < 10 && decades <= 7 && every == 1; m++ {
				v := float64(m) * math.Pow10(int(power))
				t := tick{share: s.share(v)}
				switch labelled := m == 1 || (m == 2 || m == 5) && (decades < 2 || plain && 3.4*decades <= most); {
				case !labelled:
				case plain:
					t.label = s.number(v, int(power), max(v, 1))
				case m == 1:
					t.label = "10" + superscript(int(power))
				default:
					t.label = strconv.Itoa(m) + "×10" + superscript(int(power))
				}
				if v > 0 && t.share > -1e-9 && t.share < 1+1e-9 {
					ticks = append(ticks, t)
				}
			}
		}
	}
	if s.floored {
		for len(ticks) > 0 && ticks[0].share < 0.45/most {
			ticks = ticks[1:]
		}
		ticks = append([]tick{{label: "≤ 0"}}, ticks...)
	}
	return ticks
}

// kneeTicks marks zero and the powers of ten that are far enough from it.
func (s *scale) kneeTicks(most float64) []tick {
	ticks := []tick{{share: s.share(0), label: "0"}}
	for power := int(math.Floor(math.Log10(s.knee))); math.Pow10(power) <= max(s.hi, -s.lo); power++ {
		for m := 1.0; m < 10; m++ {
			for _, v := range []float64{m * math.Pow10(power), -m * math.Pow10(power)} {
				t := tick{share: s.share(v)}
				if m == 1 && math.Abs(t.share-ticks[0].share) > 0.4/most {
					t.label = s.number(v, power, max(s.hi, -s.lo))
				}
				if t.share >= 0 && t.share <= 1 && (t.label != "" || math.Abs(v) >= s.knee) {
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

// dateTicks follows the calendar and the clock of the axis's zone. The second
// line of a label appears where it changes.
func (s *scale) dateTicks(most float64) (ticks []tick) {
	const minute, hour, day, month, year = 60, 3600, 86400, 2629800, 31557600
	rough := (s.hi - s.lo) / most
	if s.hi-s.lo >= 3*day { // enough midnights, and daily data has no noon
		rough = max(rough, day)
	}
	step, _ := roundStep(rough / year)
	step *= year
	for _, candidate := range []float64{1, 2, 5, 10, 15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
		hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 7 * day, 14 * day, month, 2 * month, 3 * month, 6 * month, year} {
		if candidate >= rough {
			step = candidate
			break
		}
	}
	start := time.Unix(int64(math.Floor(s.lo)), 0).In(s.Zone)
	y, m, d := start.Date()
	var nth func(i int) time.Time
	var label, below string
	switch {
	case rough < 0.5:
		step, _ = roundStep(max(rough, 1e-6))
		skip := int((s.lo - math.Floor(s.lo)) / step)
		nth = func(i int) time.Time { return start.Add(time.Duration(skip+i) * time.Duration(math.Round(step*1e9))) }
		label, below = "15:04:05.999999", "2 Jan 2006"
	case step < day:
		n := int(step)
		first := (start.Hour()*hour + start.Minute()*minute + start.Second()) / n * n
		nth = func(i int) time.Time { return time.Date(y, m, d, 0, 0, first+i*n, 0, s.Zone) }
		if step <= hour { // short steps go on through an hour that the clocks repeat
			origin := start.Add(-time.Duration((start.Minute()*minute+start.Second())%n) * time.Second)
			nth = func(i int) time.Time { return origin.Add(time.Duration(i*n) * time.Second) }
		}
		if label, below = "15:04", "2 Jan 2006"; step < minute {
			label = "15:04:05"
		}
	case step < month:
		if step >= 7*day {
			d -= (int(start.Weekday()) + 6) % 7 // back to Monday
			if time.Date(y, m, d, 0, 0, 0, 0, s.Zone).Before(start) {
				d += 7
			}
		}
		nth = func(i int) time.Time { return time.Date(y, m, d+i*int(step/day), 0, 0, 0, 0, s.Zone) }
		label, below = "2 Jan", "2006"
	case step < year:
		nth = func(i int) time.Time { return time.Date(y, time.Month(1+i*int(step/month)), 1, 0, 0, 0, 0, s.Zone) }
		label, below = "Jan", "2006"
	default:
		n := int(math.Round(step / year))
		nth = func(i int) time.Time { return time.Date((y/n+i)*n, 1, 1, 0, 0, 0, 0, s.Zone) }
		label = "2006"
	}
	last := ""
	for i := 0; ; i++ {
		at := nth(i)
		t := tick{share: s.share(Times([]time.Time{at})[0]), label: at.Format(label)}
		if t.share > 1+1e-9 {
			return ticks
		}
		if t.share >= -1e-9 {
			if second := at.Format(below); second != last {
				t.below, last = second, second
			}
			ticks = append(ticks, t)
		}
	}
}
