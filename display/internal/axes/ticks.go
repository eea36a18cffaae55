package axes

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"

	"github.com/tnkit/tnkit/display/internal/canvas"
)

// Ticker chooses as many round ticks as fit an axis without crowding. A label
// may have a second line, such as the date below an hour.
type Ticker struct {
	Scale Scale
	// Length is that of the axis, in pixels.
	Length float64
	// Horizontal says that the labels lie along the axis.
	Horizontal bool
}

// tickStyle is how the labels of ticks and legends are set.
var tickStyle = canvas.TextStyle{Size: 11}

// Ticks returns the ticks between two values. It makes a Ticker a gonum/plot Ticker.
func (t Ticker) Ticks(lo, hi float64) []plot.Tick {
	t.Scale = t.Scale.between(lo, hi)
	switch {
	case len(t.Scale.Groups) > 0:
		return t.groupTicks()
	case len(t.Scale.Categories) > 0:
		return t.categoryTicks()
	}
	return t.valueTicks()
}

// valueTicks starts from the usual spacing, and widens it while labels crowd.
func (t Ticker) valueTicks() (ticks []plot.Tick) {
	spacing := 34.0 // pixels between ticks
	if t.Horizontal {
		spacing = 46
	} else if t.Scale.Zone != nil {
		spacing = 60 // its labels take two lines
	}
	const gap = 10 // pixels between labels
	fit := func(ticks []plot.Tick) bool { return !t.Horizontal || !crowded(t.Scale.place(ticks), t.Length, gap) }
	for steps := max(t.Length/spacing, 2.5); steps >= 1; steps /= 1.25 {
		fewer := t.Scale.ticksUpTo(steps)
		if len(fewer) == 0 {
			break
		}
		if ticks = fewer; fit(ticks) {
			break
		}
	}
	// Rounding can leave one label or two, from which a scale is hard to read.
	for closer := 1.25; closer <= 2 && labelled(ticks) < 3; closer += 0.25 {
		if more := t.Scale.ticksUpTo(closer * t.Length / spacing); labelled(more) > labelled(ticks) && fit(more) {
			ticks = more
		}
	}
	return ticks
}

func labelled(ticks []plot.Tick) (n int) {
	for _, t := range ticks {
		if !t.IsMinor() {
			n++
		}
	}
	return n
}

// ticksUpTo returns ticks that part the axis into about so many steps, or fewer.
func (s *Scale) ticksUpTo(steps float64) []plot.Tick {
	switch {
	case s.Log:
		return s.logTicks(steps)
	case s.Knee > 0:
		return s.kneeTicks(steps)
	case s.Zone != nil && max(-s.Lo, s.Hi) < 4*lastDate:
		return s.dateTicks(steps)
	}
	return s.linearTicks(steps)
}

// categoryTicks names every category, or every second, fifth, tenth and so on.
func (t Ticker) categoryTicks() (ticks []plot.Tick) {
	s := &t.Scale
	isWord := func(name string) bool { return len(name) > 4 || strings.Trim(name, "0123456789") != "" }
	var room float64 // pixels from one name to the next
	switch named := slices.ContainsFunc(s.Categories, isWord); {
	case named && t.Horizontal:
		room = slantedRoom
	case named:
		room = stackedRoom
	case t.Horizontal: // short numbers need not all be there, and then stay level
		room = tickStyle.Width(s.Categories[len(s.Categories)-1]) + 12
	default:
		room = 20
	}
	every := math.Ceil(min(s.Hi-s.Lo, 1e9) * room / t.Length)
	if every > 2 {
		every, _ = roundStep(every)
	}
	for i := 0; i < len(s.Categories); i += max(int(every), 1) {
		if s.shows(float64(i)) {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: s.Categories[i]})
		}
	}
	return ticks
}

// The pixels from one name to the next: at 45°, side by side like lines of text,
// and the same in the smallest type that is still legible (6 points).
const slantedRoom, stackedRoom, leastRoom = 11 * math.Sqrt2, 12, 8.5

// groupTicks names every group at its middle. Where there are more than the
// smallest type can fit, it names the largest that stand clear of each other.
func (t Ticker) groupTicks() (ticks []plot.Tick) {
	s := &t.Scale
	groups := slices.DeleteFunc(slices.Clone(s.Groups), func(g Group) bool { return !s.shows((g.From + g.To) / 2) })
	all := float64(len(groups)-1)*leastRoom <= t.Length
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Compare(float32(b.To-b.From), float32(a.To-a.From)) // sizes that are equal but for rounding tie
	})
	for _, g := range groups {
		middle := (g.From + g.To) / 2
		near := func(other plot.Tick) bool {
			return math.Abs(s.Share(other.Value)-s.Share(middle))*t.Length < slantedRoom
		}
		if all || !slices.ContainsFunc(ticks, near) {
			ticks = append(ticks, plot.Tick{Value: middle, Label: g.Name})
		}
	}
	slices.SortFunc(ticks, func(a, b plot.Tick) int { return cmp.Compare(a.Value, b.Value) })
	return ticks
}

// slack is the rounding error that is forgiven in shares and ratios.
const slack = 1e-9

// shows reports whether v lies between the ends of the axis.
func (s *Scale) shows(v float64) bool {
	share := s.Share(v)
	return share >= -slack && share <= 1+slack
}

// Tick is a tick at its place on an axis. A minor one has no label.
type Tick struct {
	Share float64
	Label string
	Below string  // the label's second line
	shift float64 // pixels by which the label has moved along the axis, to make room
}

// Fitting returns the ticks of a [Ticker] at their places.
func (s *Scale) Fitting(length float64, horizontal bool) []Tick {
	return s.place(Ticker{*s, length, horizontal}.Ticks(s.Ends()))
}

func (s *Scale) place(ticks []plot.Tick) []Tick {
	placed := make([]Tick, len(ticks))
	for i, t := range ticks {
		placed[i].Share = s.Share(t.Value)
		placed[i].Label, placed[i].Below, _ = strings.Cut(t.Label, "\n")
	}
	return placed
}

// crowded reports whether labels along an axis of that length come closer than gap.
func crowded(ticks []Tick, length, gap float64) bool {
	ends := [2]float64{math.Inf(-1), math.Inf(-1)} // of the last label on each line
	for _, t := range ticks {
		for line, text := range [2]string{t.Label, t.Below} {
			if half := tickStyle.Width(text) / 2; half > 0 {
				if t.Share*length-half < ends[line]+gap {
					return true
				}
				ends[line] = t.Share*length + half
			}
		}
	}
	return false
}

// spread shifts labels along an axis of that length until they are room apart.
// It takes the mean of pushing them forwards and pushing them backwards.
func spread(ticks []Tick, length, room float64) {
	n := len(ticks)
	forwards, backwards := make([]float64, n), make([]float64, n)
	for i, last := 0, math.Inf(-1); i < n; i++ {
		last = min(max(ticks[i].Share*length, last+room), length-float64(n-1-i)*room)
		forwards[i] = last
	}
	for i, last := n-1, math.Inf(1); i >= 0; i-- {
		last = max(min(ticks[i].Share*length, last-room), float64(i)*room)
		backwards[i] = last
	}
	for i := range ticks {
		ticks[i].shift = (forwards[i]+backwards[i])/2 - ticks[i].Share*length
	}
}
