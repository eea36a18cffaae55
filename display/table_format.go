package display

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tnkit/tnkit/display/internal/canvas"
	"github.com/tnkit/tnkit/display/internal/words"
)

// formatColumn writes values as [Format] does, but gives numbers of a similar
// size equally many decimal places, and times the same form.
func formatColumn(values []any) []string {
	texts, places, clock := make([]string, len(values)), 0, false
	var sizes canvas.Extent
	for i, value := range values {
		texts[i] = Format(value)
		if v, unit, ok := fraction(value); ok {
			_, decimals, _ := strings.Cut(strings.TrimSuffix(texts[i], unit), ".")
			if places = max(places, len(decimals)); strings.Contains(texts[i], "e") {
				places = math.MaxInt
			}
			sizes.Add(math.Abs(v))
		} else if _, ok := value.(time.Time); ok {
			clock = clock || len(texts[i]) > len(time.DateOnly)
		}
	}
	const mostPlaces, mostRatio = 6, 200 // beyond these, common places would pad the large numbers with false digits
	alike := places <= mostPlaces && sizes.Hi <= mostRatio*sizes.Least
	for i, value := range values {
		if v, unit, ok := fraction(value); ok && alike {
			texts[i] = words.Grouped(strconv.FormatFloat(cmp.Or(v, 0), 'f', places, 64)) + unit // -0 loses its sign
		} else if _, ok := value.(time.Time); ok && clock && len(texts[i]) == len(time.DateOnly) {
			texts[i] += " 00:00"
		}
	}
	return texts
}

// fraction returns a finite float64 or Percent as the number that is shown.
func fraction(value any) (v float64, unit string, ok bool) {
	if share, ok := value.(Percent); ok {
		return 100 * float64(share), "%", canvas.Finite(100 * float64(share))
	}
	v, ok = value.(float64)
	return v, "", ok && canvas.Finite(v)
}
