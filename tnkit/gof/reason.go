package gof

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// reason says why the model is rejected. The curve that it describes is the one in
// which the observation is most extreme, by the order that decides the test.
func (r *Result) reason(samples []*sample) string {
	worst := -1
	for c, s := range samples {
		if !math.IsNaN(r.Checks[c].P) && (worst < 0 || s.depths[0].compare(samples[worst].depths[0]) < 0) {
			worst = c
		}
	}
	text := r.departure(&r.Checks[worst], samples[worst].averageDecides)
	var others []string
	for c := range r.Checks {
		// A curve with more points than there are replicates leaves the envelope of
		// a rejected model somewhere by chance, so it must also fail by itself.
		if c != worst && r.Checks[c].Escapes() && r.Checks[c].P <= r.Level {
			others = append(others, r.Checks[c].Name)
		}
	}
	if others != nil {
		text += "; it also fails in " + strings.Join(others, ", ")
	}
	return text
}

// departure says how a curve differs from the model's: by its average if that
// leaves the envelope or is the more extreme, and otherwise at its farthest point.
func (r *Result) departure(c *Check, averageDecides bool) string {
	a := c.Average
	if len(c.Outside) == 0 && averageDecides || c.AverageEscapes() && c.Over == "" || len(c.Observed) == 1 {
		comparison := against(a.Observed, a.Mean, a.Low, a.High)
		return fmt.Sprintf("the average of %q is %s, %s", c.Name, number(a.Observed), comparison)
	}
	farthest, most := 0, math.Inf(-1)
	for t, observed := range c.Observed {
		if len(c.Outside) > 0 {
			if _, outside := slices.BinarySearch(c.Outside, t); !outside {
				continue
			}
		}
		if distance := math.Abs(observed-c.Mean[t]) / (c.PointHigh[t] - c.PointLow[t]); distance > most {
			farthest, most = t, distance
		}
	}
	observed := c.Observed[farthest]
	text := fmt.Sprintf("%q is %s %s, %s", c.Name, number(observed), r.place(c, farthest),
		against(observed, c.Mean[farthest], c.Low[farthest], c.High[farthest]))
	if len(c.Outside) > 1 {
		text += fmt.Sprintf(", and lies outside the envelope at %d of %d points", len(c.Outside), len(c.Observed))
	}
	return text
}

// place names point t of a curve.
func (r *Result) place(c *Check, t int) string {
	switch {
	case c.Over != "":
		return fmt.Sprintf("at a %s of %s", c.Over, r.Axis.Format(float64(c.First+t)*r.Axis.Width()))
	case len(c.Observed) != r.Snapshots:
		return fmt.Sprintf("at position %d", t)
	case r.Axis.Dated():
		return "on " + r.Axis.Label(t)
	}
	return "at time " + r.Axis.Label(t)
}

// against compares an observed value with the model's envelope.
func against(observed, mean, low, high float64) string {
	side := "above"
	if observed < mean {
		side = "below"
	}
	switch {
	case math.IsNaN(low) || observed >= low && observed <= high:
		return fmt.Sprintf("%s the model's mean of %s", side, number(mean))
	case number(low) == number(high):
		return fmt.Sprintf("%s the model's %s", side, number(low))
	}
	return fmt.Sprintf("%s the model's range of %s to %s", side, number(low), number(high))
}

// number writes four significant digits, and all the digits before the point.
func number(x float64) string {
	if math.Abs(x) >= 1000 && math.Abs(x) < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}
