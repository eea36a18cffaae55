package canvas

import "slices"

// Label is a text that belongs beside a marker. A marker without a Text only
// keeps other labels off itself.
type Label struct {
	At   Point
	Size float64 // of the marker, across
	Text string
}

// LabelStyle is how labels are set.
var LabelStyle = TextStyle{Size: 10.5}

const (
	mostMarkers = 2000 // that labels keep clear of
	mostLabels  = 60   // more would hide the data
	labelHeight = 11
	// wholeLabel is the width up to which a label is not shortened, if the area
	// is as wide: it holds a quantity with its unit, such as "24.68 hours".
	wholeLabel = 110
)

// Labels writes each label on the first side of its marker where it lies within
// area and covers no other label or marker, and leaves it out if there is none.
// It prefers a side that holds none of the points to avoid.
func (p *Pen) Labels(area Box, labels []Label, avoid []Point) {
	var taken []Box
	for _, l := range labels[:min(len(labels), mostMarkers)] {
		taken = append(taken, Box{X: l.At.X, Y: l.At.Y}.Grown(l.Size/2+2))
	}
	tried := 0
	for _, l := range labels {
		if l.Text == "" || !area.Contains(l.At) {
			continue
		}
		if tried++; tried > mostLabels {
			return
		}
		text := LabelStyle.Fit(l.Text, max(area.W/3, min(wholeLabel, 0.8*area.W)))
		free := slices.DeleteFunc(l.places(LabelStyle.Width(text), area), func(b Box) bool {
			inside := area.Contains(Point{b.X, b.Y}) && area.Contains(Point{b.Right(), b.Bottom()})
			return !inside || slices.ContainsFunc(taken, b.Overlaps)
		})
		if len(free) == 0 {
			continue
		}
		unobstructed := func(b Box) bool { return !slices.ContainsFunc(avoid, b.Grown(3).Contains) }
		b := free[max(0, slices.IndexFunc(free, unobstructed))]
		p.Text(Point{b.X, b.Centre().Y}, text, LabelStyle)
		taken = append(taken, b)
	}
}

// places returns where a text of width w may stand, the best first: to the
// right, further to the right, to the left, above and below. The last two slide
// along to stay within the area.
func (l Label) places(w float64, area Box) []Box {
	const h = labelHeight
	near := l.Size/2 + 3
	far := near + 4
	level := l.At.Y - h/2.0
	centred := max(area.X, min(l.At.X-w/2, area.Right()-w-1))
	return []Box{
		{l.At.X + near, level, w, h}, {l.At.X + far, level, w, h}, {l.At.X - far - w, level, w, h},
		{centred, l.At.Y - far - h, w, h}, {centred, l.At.Y + far, w, h},
	}
}
